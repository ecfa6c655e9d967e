package bag_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/bag"
	"github.com/cdr/cdr/ros2/geometry_msgs"
	"github.com/cdr/cdr/ros2/nav_msgs"
	"github.com/cdr/cdr/ros2/rcl_interfaces"
	"github.com/cdr/cdr/ros2/sensor_msgs"
	"github.com/cdr/cdr/ros2/tf2_msgs"
)

const publicBags = "../../shared/ros2/bags"

type expectedTopic struct {
	Name     string `json:"name"`
	Type     string `json:"type"`
	Messages uint64 `json:"messages"`
	First    *int64 `json:"first_log_time"`
	Last     *int64 `json:"last_log_time"`
	SHA256   string `json:"sha256"`
}

type expectedBag struct {
	Path     string          `json:"path"`
	Messages uint64          `json:"messages"`
	Topics   []expectedTopic `json:"topics"`
}

// expectedBags returns what other readers find in the public recordings.
func expectedBags(t *testing.T) []expectedBag {
	text, err := os.ReadFile(filepath.Join(publicBags, "expected.jsonl"))
	if err != nil {
		t.Skip("the public recordings are absent")
	}
	var bags []expectedBag
	for in := jsontext.NewDecoder(bytes.NewReader(text)); in.PeekKind() != 0; {
		var want expectedBag
		check(t, json.UnmarshalDecode(in, &want))
		bags = append(bags, want)
	}
	return bags
}

func summarize(t *testing.T, b *bag.Bag) (uint64, []expectedTopic) {
	all := readClean(t, b)
	if !slices.Equal(all, inOrder(all)) {
		t.Error("the messages are out of order")
	}
	info, err := b.Info()
	check(t, err)
	if len(all) > 0 && (info.Start.UnixNano() != all[0].Time || info.End.UnixNano() != all[len(all)-1].Time) {
		t.Errorf("the times are %v to %v, but the messages' %d to %d", info.Start, info.End, all[0].Time, all[len(all)-1].Time)
	}
	var topics []expectedTopic
	for _, topic := range info.Topics {
		samples := slices.DeleteFunc(slices.Clone(all), func(s sample) bool { return s.Topic != topic.Name })
		if !slices.Equal(samples, readClean(t, b, bag.Topics(topic.Name))) {
			t.Errorf("%s differs when it is read alone", topic.Name)
		}
		sum := sha256.New()
		for _, s := range samples {
			sum.Write([]byte(s.Data))
		}
		got := expectedTopic{Name: topic.Name, Type: topic.Type, Messages: topic.Messages, SHA256: fmt.Sprintf("%x", sum.Sum(nil))}
		if len(samples) > 0 {
			got.First, got.Last = &samples[0].Time, &samples[len(samples)-1].Time
		}
		topics = append(topics, got)
	}
	return info.Messages, topics
}

func TestPublicRecordings(t *testing.T) {
	for _, want := range expectedBags(t) {
		t.Run(want.Path, func(t *testing.T) {
			b := open(t, filepath.Join(publicBags, want.Path))
			got := expectedBag{Path: want.Path}
			got.Messages, got.Topics = summarize(t, b)
			if diff := cmp.Diff(want, got); diff != "" {
				t.Fatalf("(-want +got):\n%s", diff)
			}

			path := filepath.Join(t.TempDir(), "copy.mcap")
			_, err := b.Save(t.Context(), path, nil)
			check(t, err)
			got.Messages, got.Topics = summarize(t, open(t, path))
			// A copy completes old names of types.
			sameType := cmp.Comparer(func(a, b string) bool {
				return strings.Replace(a, "/msg/", "/", 1) == strings.Replace(b, "/msg/", "/", 1)
			})
			if diff := cmp.Diff(want, got, sameType); diff != "" {
				t.Errorf("the copy (-want +got):\n%s", diff)
			}
		})
	}
}

func TestPublicRecordingsDecode(t *testing.T) {
	// These lack a definition, or have a wrong one.
	undecodable := map[string][]string{
		"dashing_cdr_test":     {"/array_topic", "/test_topic"},
		"foxy_cdr_test":        {"/array_topic", "/test_topic"},
		"humble_gazebo":        {"/performance_metrics"},
		"humble_radar":         {"/sensing/radar/front_left/nebula_packets"},
		"talker_db3":           {"/rosout"},
		"test_bad_schema.mcap": {"/bad/data"},
	}
	for _, want := range expectedBags(t) {
		original, path := open(t, filepath.Join(publicBags, want.Path)), filepath.Join(t.TempDir(), "copy.mcap")
		must(original.Save(t.Context(), path, nil))
		for _, b := range []*bag.Bag{original, open(t, path)} {
			var failed []string
			for m, err := range b.Messages() {
				check(t, err)
				if _, err := m.Decode(); err != nil && !errors.Is(err, bag.ErrEncoding) {
					failed = append(failed, m.Topic)
				}
			}
			slices.Sort(failed)
			if diff := cmp.Diff(undecodable[want.Path], slices.Compact(failed)); diff != "" {
				t.Errorf("%s: topics that fail (-want +got):\n%s", want.Path, diff)
			}
		}
	}
}

// readsAs checks that a topic's records in T encode to the values that were recorded.
func readsAs[T any](t *testing.T, path, topic string) {
	t.Helper()
	b := open(t, filepath.Join(publicBags, path))
	codec := must(must(b.Channels(bag.Topics(topic)))[0].Codec())
	var want, got []string
	for _, s := range readClean(t, b, bag.Topics(topic)) {
		want = append(want, string(must(codec.AppendJSON(nil, []byte(s.Data)))))
	}
	for r, err := range b.Read[T](topic) {
		check(t, err)
		got = append(got, string(must(codec.AppendJSON(nil, must(cdr.Marshal(&r.Value))))))
	}
	if len(want) == 0 || !slices.Equal(want, got) {
		t.Errorf("%s %s: the %d records differ from the %d messages", path, topic, len(got), len(want))
	}
}

func TestPublicRecordingsInStandardTypes(t *testing.T) {
	expectedBags(t)
	readsAs[sensor_msgs.Imu](t, "humble_gazebo", "/imu")
	readsAs[sensor_msgs.LaserScan](t, "humble_gazebo", "/scan")
	readsAs[nav_msgs.Odometry](t, "humble_gazebo", "/odom")
	readsAs[tf2_msgs.TFMessage](t, "humble_gazebo", "/tf")
	readsAs[rcl_interfaces.Log](t, "humble_gazebo", "/rosout")
	readsAs[rcl_interfaces.ParameterEvent](t, "humble_gazebo", "/parameter_events")
	readsAs[geometry_msgs.Twist](t, "jazzy_turtlesim", "/turtle1/cmd_vel")
	readsAs[rcl_interfaces.Log](t, "file_compression", "/rosout")
}
