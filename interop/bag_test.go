package interop

import (
	"encoding/json/v2"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/ncruces/go-sqlite3"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/bag"
	"github.com/cdr/cdr/dynamic"
	"github.com/cdr/cdr/ros2/geometry_msgs"
	"github.com/cdr/cdr/ros2/rmw_dds_common"
	"github.com/cdr/cdr/ros2/rosbag2_interfaces"
	"github.com/cdr/cdr/ros2/sensor_msgs"
	"github.com/cdr/cdr/ros2/shape_msgs"
	"github.com/cdr/cdr/ros2/visualization_msgs"
	"github.com/cdr/cdr/xtypes"
)

// recorded is a message as the peers print it.
type recorded struct {
	Bag     string `json:"bag"`
	Topic   string `json:"topic"`
	LogTime int64  `json:"log_time"`
	Message any    `json:"message"`
}

// The peers show the placeholder of an empty message, which we do not.
var withoutPlaceholders = cmpopts.IgnoreMapEntries(func(name string, _ any) bool { return name == xtypes.PlaceholderName })

func failOn(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// bagPeer runs a peer's script, and returns the messages that it prints.
type bagPeer func(t *testing.T, verb, path string) []recorded

func peerTool(t *testing.T, path string) string {
	cache, err := os.UserCacheDir()
	failOn(t, err)
	path = filepath.Join(cache, "cdr-bench", path)
	require(t, path)
	return path
}

func rosbags(t *testing.T, verb, path string) []recorded {
	return parseRecorded(t, run(t, ".", "", peerTool(t, "rosbags/bin/python"), "testdata/bag/peer.py", verb, path))
}

func mcapCore(t *testing.T, verb, path string) []recorded {
	require(t, "node")
	t.Setenv("NODE_PATH", filepath.Dir(filepath.Dir(peerTool(t, "node_modules/@mcap/core"))))
	return parseRecorded(t, run(t, ".", "", "node", "testdata/bag/peer.cjs", verb, path))
}

func parseRecorded(t *testing.T, lines string) (messages []recorded) {
	for line := range strings.Lines(lines) {
		var m recorded
		failOn(t, json.Unmarshal([]byte(line), &m))
		messages = append(messages, m)
	}
	return messages
}

func openBag(t *testing.T, path string) *bag.Bag {
	t.Helper()
	b, err := bag.Open(path)
	failOn(t, err)
	t.Cleanup(func() { failOn(t, b.Close()) })
	return b
}

// readRecorded returns the messages as we read them.
func readRecorded(t *testing.T, path string) (messages []recorded) {
	t.Helper()
	b := openBag(t, path)
	for m, err := range b.Messages() {
		failOn(t, err)
		text, err := m.AppendJSON(nil)
		failOn(t, err)
		r := recorded{Topic: m.Topic, LogTime: m.LogTime.UnixNano()}
		failOn(t, json.Unmarshal(text, &r.Message))
		messages = append(messages, r)
	}
	if info, err := b.Info(); err != nil || info.Messages != uint64(len(messages)) {
		t.Errorf("%s: the count is %d, with %v, but there are %d messages", path, info.Messages, err, len(messages))
	}
	return messages
}

// writtenBy has a peer write its recordings, and returns their messages by path.
func writtenBy(t *testing.T, peer bagPeer) (dir string, messages map[string][]recorded) {
	dir, messages = t.TempDir(), map[string][]recorded{}
	for _, m := range peer(t, "write", dir) {
		name := m.Bag
		m.Bag = ""
		messages[name] = append(messages[name], m)
	}
	if len(messages) < 7 {
		t.Fatalf("the peer wrote only %d recordings", len(messages))
	}
	return dir, messages
}

func compareRecorded(t *testing.T, what string, want, got []recorded) {
	t.Helper()
	if diff := cmp.Diff(want, got, withoutPlaceholders); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func saveCopy(t *testing.T, path string, filters ...bag.Filter) string {
	t.Helper()
	output := filepath.Join(t.TempDir(), "copy.mcap")
	_, err := openBag(t, path).Save(t.Context(), output, filters)
	failOn(t, err)
	return output
}

func TestBagsFromRosbags(t *testing.T) {
	dir, written := writtenBy(t, rosbags)
	for name, want := range written {
		compareRecorded(t, name, want, readRecorded(t, filepath.Join(dir, name)))
	}

	// Before Iron, a database has no definitions. Each release has every standard type here.
	for _, release := range []string{"jazzy", "humble", "galactic"} {
		path := filepath.Join(dir, release, release+".db3")
		readStandardTypes(t, openBag(t, path), written[release])
		conn, err := sqlite3.Open(path)
		failOn(t, err)
		const nonStandard = "/libstatistics_collector/msg/DummyMessage"
		failOn(t, errors.Join(conn.Exec(`DROP TABLE message_definitions; UPDATE topics SET type_description_hash = '';
			DELETE FROM messages WHERE topic_id IN (SELECT id FROM topics WHERE name = '`+nonStandard+`')`), conn.Close()))
		want := slices.DeleteFunc(written[release], func(m recorded) bool { return m.Topic == nonStandard })
		compareRecorded(t, release+" without definitions", want, readRecorded(t, path))
		readStandardTypes(t, openBag(t, path), want)
		if release == "humble" {
			want = slices.DeleteFunc(want, func(m recorded) bool { return !strings.HasPrefix(m.Topic, "/sensor_msgs/") })
			var topics []string
			for _, m := range want {
				topics = append(topics, m.Topic)
			}
			compareRecorded(t, "Humble's, converted", want, mcapCore(t, "read", saveCopy(t, path, bag.Topics(topics...))))
		}
	}
}

// readStandardTypes covers each type that has changed since Galactic.
func readStandardTypes(t *testing.T, b *bag.Bag, want []recorded) {
	readStandard[sensor_msgs.PointCloud2](t, b, want)
	readStandard[sensor_msgs.Range](t, b, want)
	readStandard[rmw_dds_common.ParticipantEntitiesInfo](t, b, want)
	readStandard[shape_msgs.SolidPrimitive](t, b, want)
	readStandard[visualization_msgs.MarkerArray](t, b, want)
	if _, err := b.Channels(bag.Topics("/rosbag2_interfaces/msg/ReadSplitEvent")); err == nil { // since Humble
		readStandard[rosbag2_interfaces.ReadSplitEvent](t, b, want)
		readStandard[rosbag2_interfaces.WriteSplitEvent](t, b, want)
	}
}

// readStandard reads the topic that is named after T into it, and compares what it holds
// with the peer's value, in the members that the peer's release has.
func readStandard[T any](t *testing.T, b *bag.Bag, all []recorded) {
	t.Helper()
	typ, err := cdr.TypeFor[T]()
	failOn(t, err)
	codec, err := dynamic.New(typ)
	failOn(t, err)
	topic := "/" + strings.ReplaceAll(typ.Name, "::", "/")
	want := all[slices.IndexFunc(all, func(m recorded) bool { return m.Topic == topic })].Message.(map[string]any)
	var got map[string]any
	for r, err := range b.Read[T](topic) {
		payload, marshalErr := cdr.Marshal(&r.Value)
		text, jsonErr := codec.AppendJSON(nil, payload)
		failOn(t, errors.Join(err, marshalErr, jsonErr, json.Unmarshal(text, &got)))
	}
	if diff := cmp.Diff(withoutZeros(want), withoutZeros(got)); diff != "" {
		t.Errorf("%s (-want +got):\n%s", topic, diff)
	}
}

// withoutZeros returns a JSON value without its zeros, which stand where a release has no member.
func withoutZeros(value any) any {
	parts := map[string]any{}
	switch value := value.(type) {
	case map[string]any:
		maps.Copy(parts, value)
	case []any:
		for i, element := range value {
			parts[strconv.Itoa(i)] = element
		}
	default:
		if value == 0.0 || value == "" || value == false {
			return nil
		}
		return value
	}
	for name, part := range parts {
		parts[name] = withoutZeros(part)
	}
	maps.DeleteFunc(parts, func(_ string, part any) bool { return part == nil })
	if len(parts) == 0 {
		return nil
	}
	return parts
}

func TestBagsFromMcapCore(t *testing.T) {
	dir, written := writtenBy(t, mcapCore)
	for name, want := range written {
		compareRecorded(t, name, want, readRecorded(t, filepath.Join(dir, name)))
	}
	want := append(written["no_summary.mcap"],
		recorded{Topic: "attachment map", LogTime: 5, Message: map[string]any{"data": []any{1.0, 2.0}}},
		recorded{Topic: "metadata robot", Message: map[string]any{"serial": "42"}})
	compareRecorded(t, "a copy", want, mcapCore(t, "read", saveCopy(t, filepath.Join(dir, "no_summary.mcap"))))
}

func TestPeersReadOurBags(t *testing.T) {
	type wheel struct{ Speed float32 }
	type rover struct {
		Name   string `cdr:"bound=8"`
		Wheels []wheel
		Pose   geometry_msgs.Point
	}
	path := filepath.Join(t.TempDir(), "run.mcap")
	for _, c := range []struct {
		peer        bagPeer
		compression bag.Compression
	}{{rosbags, bag.Zstd}, {rosbags, bag.LZ4}, {rosbags, bag.Uncompressed}, {mcapCore, bag.Zstd}, {mcapCore, bag.Uncompressed}} {
		w, err := bag.Create(path, bag.Compress(c.compression), bag.Overwrite())
		failOn(t, err)
		for i := range 12 {
			at := time.Unix(1_700_000_000, int64(i*5%12*3))
			failOn(t, errors.Join(
				w.Write("/rover", at, rover{"rover", make([]wheel, i), geometry_msgs.Point{X: float64(i)}}),
				w.Write("/tf_static", at.Add(1), geometry_msgs.TransformStamped{ChildFrameID: strings.Repeat("x", i*20_000)}),
				w.Write("/fix", at.Add(2), sensor_msgs.NavSatFix{Latitude: 48.125})))
		}
		failOn(t, w.Close())
		got := c.peer(t, "read", path)
		if len(got) != 36 {
			t.Fatalf("%s: the peer read %d messages", c.compression, len(got))
		}
		compareRecorded(t, string(c.compression), readRecorded(t, path), got)
	}

	channels, err := openBag(t, path).Channels()
	failOn(t, err)
	var hashes []recorded
	for _, c := range channels {
		hashes = append(hashes, recorded{Topic: c.Topic, Message: c.Metadata["topic_type_hash"]})
	}
	compareRecorded(t, "hashes", rosbags(t, "hash", path), hashes)
}
