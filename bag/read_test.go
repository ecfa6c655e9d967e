package bag_test

import (
	"bytes"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/bag"
)

const header = "\x00\x01\x00\x00"

// reads returns each record's value, or what its error says.
func reads[T any](b *bag.Bag, topic string) (got []string) {
	var values []*T
	for r, err := range b.Read[T](topic) {
		if err != nil {
			got = append(got, err.Error())
		} else {
			values = append(values, &r.Value)
		}
	}
	for _, v := range values { // late, to show that they were the caller's to keep
		got = append(got, fmt.Sprint(*v))
	}
	return got
}

func TestRead(t *testing.T) {
	b := openBytes(t, mcapFile(true, nil,
		// One topic has two versions of its type.
		schemaRecord(1, "tank/msg/Level", "ros2msg", "uint8 percent\nuint8[] history"), channelRecord(1, 1, "/level"),
		schemaRecord(2, "tank/msg/Level", "ros2msg", "uint8[] history\nbool is_low\nuint8 percent"), channelRecord(2, 2, "/level"),
		schemaRecord(3, "tank/msg/Valve", "unknown", ""), channelRecord(3, 3, "/valve"),
		schemaRecord(4, "tank/msg/Pump", "ros2msg", "not a } definition"), channelRecord(4, 4, "/pump"),
		record(4, uint16(5), uint16(0), "/notes", "json", ""),
		messageRecord(1, 1, header+"\x09\x00\x00\x00\x01\x00\x00\x00\x07"),
		messageRecord(2, 2, header+"\x01\x00\x00\x00\x08\x01\x05"),
		messageRecord(1, 3, header+"\x09"),
		messageRecord(3, 4, header+"\x01"), messageRecord(3, 5, header+"\x00"),
		messageRecord(4, 6, header), messageRecord(5, 7, "{}"), messageRecord(5, 8, "{}")))
	type level struct {
		Percent float64
		History []uint8
	}
	type valve struct {
		_      struct{} `cdr:"name=tank/msg/Valve"`
		IsOpen bool
	}
	for _, c := range []struct{ got, want []string }{
		{reads[struct{ Percent int32 }](b, "level"), []string{`"/level" at 3`, "{9}", "{5}"}},
		{reads[struct{ History []uint8 }](b, "/level"), []string{`"/level" at 3`, "{[7]}", "{[8]}"}},
		{reads[struct{ IsLow bool }](b, "/level"), []string{"is_low", "{true}"}},
		{reads[valve](b, "/valve"), []string{"{{} true}", "{{} false}"}},
		{reads[level](b, "/valve"), []string{`no definition of "tank/msg/Valve"`}},
		{reads[level](b, "/pump"), []string{"no usable definition"}},
		{reads[level](b, "/notes"), []string{`encoded as "json"`}},
		{reads[level](b, "/lev"), []string{`it does have "/level"`}},
	} {
		matches := len(c.got) == len(c.want)
		for i := 0; matches && i < len(c.want); i++ {
			matches = strings.Contains(c.got[i], c.want[i])
		}
		if !matches {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}

func TestWhereDefinitionsComeFrom(t *testing.T) {
	dir := t.TempDir()
	save(t, filepath.Join(dir, "std_msgs/msg/UInt8.msg"), []byte("uint8 from_folder"))
	for _, c := range []struct {
		format, text string
		dirs         []string
		want         string
	}{
		{"ros2msg", "uint8 recorded", []string{dir}, `{"recorded":1}`},
		{"ros2idl", strings.Repeat("=", 80) + "\nIDL: std_msgs/msg/UInt8\nmodule std_msgs { module msg { struct UInt8 { uint8 idl; }; }; };", nil, `{"idl":1}`},
		{"ros2msg", "", []string{dir}, `{}`},
		{"", "", []string{dir}, `{"from_folder":1}`},
		{"ros2msg", "broken }", []string{dir}, `{"from_folder":1}`},
		{"unknown", "", nil, `{"data":1}`},
	} {
		file := mcapFile(true, nil, schemaRecord(1, "std_msgs/msg/UInt8", c.format, c.text), channelRecord(1, 1, "/a"), messageRecord(1, 1, header+"\x01"))
		var got []string
		for m, err := range openBytes(t, file, bag.SearchDirs(c.dirs...)).Messages() {
			check(t, err)
			got = append(got, must(m.Decode()).String())
		}
		if diff := cmp.Diff([]string{c.want}, got); diff != "" {
			t.Errorf("%s %q (-want +got):\n%s", c.format, c.text, diff)
		}
	}
}

func TestPayloadErrorsKeepTheirCause(t *testing.T) {
	for m, err := range openBytes(t, written(t, []sample{{"/a", 1, header}}, 1)).Messages() {
		check(t, err)
		if _, err := m.Decode(); !errors.Is(err, cdr.ErrTruncated) || errors.Is(err, bag.ErrTruncated) {
			t.Errorf("got %v", err)
		}
	}
}

func TestRecordsLastUnderZeroCopy(t *testing.T) {
	type frame struct{ Data []uint8 }
	var file bytes.Buffer
	var want, got []frame
	w := must(bag.NewWriter(&file))
	for i := range 20 {
		want = append(want, frame{bytes.Repeat([]byte{byte(i)}, 100)})
		check(t, errors.Join(w.Write("/a", time.Unix(int64(i), 0), want[i]), w.Flush()))
	}
	check(t, w.Close())
	for r, err := range openBytes(t, file.Bytes(), bag.PayloadOptions(cdr.ZeroCopy)).Read[frame]("/a") {
		check(t, err)
		got = append(got, r.Value)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestMarshalingLinksNoneOfTheLibraries(t *testing.T) {
	list := exec.Command("go", "list", "-deps", "-f", "{{with .Module}}{{.Path}}{{end}}", "..", "../ros2/...")
	got := slices.Compact(slices.Sorted(strings.FieldsSeq(string(must(list.Output())))))
	want := []string{"github.com/modern-go/reflect2", "github.com/cdr/cdr", "golang.org/x/exp", "golang.org/x/sys"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("modules (-want +got):\n%s", diff)
	}
}

func TestMessagesAreTheCallersToKeep(t *testing.T) {
	var samples []sample
	for i := range int64(60) { // some share a block, some have their own, and some fill their chunk
		size := []int{0, 100, 3000, 5000, 100, 600 << 10}[i%6]
		samples = append(samples, sample{"/a", i, strings.Repeat(string(rune('A'+i)), size)})
	}
	for name, file := range map[string][]byte{"MCAP": written(t, samples, 4), "SQLite": database(t, samples, true)} {
		var kept []bag.Message
		for m, err := range openBytes(t, file).Messages() {
			check(t, err)
			kept = append(kept, m)
		}
		for i, m := range kept {
			_ = append(m.Data, "must not reach the next"...)
			if sampleOf(m) != samples[i] {
				t.Errorf("%s: message %d has changed", name, i)
			}
		}
	}
}
