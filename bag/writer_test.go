package bag_test

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/bag"
	"github.com/cdr/cdr/ros2/std_msgs"
)

type wheel struct{ Speed float32 }

type rover struct {
	Stamp  time.Time
	Wheels []wheel
}

type spareWheel struct {
	wheel
	Next []wheel
}

type ddsState struct {
	_       struct{} `cdr:"mutable,name=vehicle::State"`
	Battery *float32 `cdr:"optional"`
}

func TestWriteDescribesTheType(t *testing.T) {
	for _, c := range []struct {
		value                any
		name, encoding, json string
	}{
		{&std_msgs.String{Data: "hi"}, "std_msgs/msg/String", "ros2msg", `{"data":"hi"}`},
		{std_msgs.Empty{}, "std_msgs/msg/Empty", "ros2msg", `{}`},
		{rover{time.Unix(1, 2), []wheel{{3}}}, "go_msgs/msg/Rover", "ros2msg", `{"stamp":{"sec":1,"nanosec":2},"wheels":[{"speed":3.0}]}`},
		{spareWheel{wheel{1}, []wheel{{2}}}, "go_msgs/msg/SpareWheel", "ros2msg", `{"speed":1.0,"next":[{"speed":2.0}]}`},
		{ddsState{Battery: new(float32(0.5))}, "vehicle::State", "omgidl", `{"battery":0.5}`},
	} {
		var file bytes.Buffer
		w := must(bag.NewWriter(&file))
		check(t, errors.Join(w.Write("/a", time.Unix(5, 0), c.value), w.Close()))
		var got []string
		for m, err := range openBytes(t, file.Bytes()).Messages() {
			check(t, err)
			got = append(got, m.Channel.Type, m.Channel.SchemaEncoding, string(must(m.AppendJSON(nil))))
		}
		if diff := cmp.Diff([]string{c.name, c.encoding, c.json}, got); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
	}
}

func TestTheDialectIsRecorded(t *testing.T) {
	type untagged struct {
		Text string `cdr:"as=wstring"`
	}
	type tagged struct {
		_    struct{} `cdr:"mutable,dialect=fastdds"`
		Text string   `cdr:"as=wstring"`
	}
	for _, c := range []struct {
		value any
		opts  []cdr.Option
	}{
		{tagged{Text: "ab"}, nil},
		{tagged{Text: "ab"}, []cdr.Option{cdr.Cyclone}},
		{untagged{"ab"}, []cdr.Option{cdr.Cyclone, cdr.FastDDS}},
	} {
		var file bytes.Buffer
		w := must(bag.NewWriter(&file, bag.PayloadOptions(c.opts...)))
		check(t, errors.Join(w.Write("/a", time.Unix(5, 0), c.value), w.Close()))
		var got []string
		for m, err := range openBytes(t, file.Bytes()).Messages() {
			var v untagged
			text, jsonErr := m.AppendJSON(nil)
			check(t, errors.Join(err, jsonErr, m.Unmarshal(&v)))
			got = append(got, string(text), v.Text)
		}
		if diff := cmp.Diff([]string{`{"text":"ab"}`, "ab"}, got); diff != "" {
			t.Errorf("%T (-want +got):\n%s", c.value, diff)
		}
	}
}

func TestWriterRefusesWhatCouldNotBeRead(t *testing.T) {
	for _, c := range []struct {
		value  any
		option cdr.Option
		want   string
	}{
		{struct{ N int32 }{}, cdr.XCDR1, "needs a name"},
		{wheel{}, cdr.NoHeader, "with its header"},
		{wheel{}, cdr.Packed, "with its header"},
	} {
		err := must(bag.NewWriter(new(bytes.Buffer), bag.PayloadOptions(c.option))).Write("/a", time.Unix(5, 0), c.value)
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestLatchedTopicsMayLackTheSlash(t *testing.T) {
	var file bytes.Buffer
	w := must(bag.NewWriter(&file, bag.Latched("map", "/urdf")))
	for _, topic := range []string{"/map", "/odom", "/tf_static", "urdf"} {
		check(t, w.Write(topic, time.Unix(5, 0), wheel{}))
	}
	check(t, w.Close())
	var got []string
	for _, c := range must(openBytes(t, file.Bytes()).Channels()) {
		if strings.Contains(c.Metadata["offered_qos_profiles"], "durability: 1") {
			got = append(got, c.Topic)
		}
	}
	if diff := cmp.Diff([]string{"/map", "/tf_static", "urdf"}, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestWriterGoesOnAfterABadValue(t *testing.T) {
	var file bytes.Buffer
	w := must(bag.NewWriter(&file))
	at := time.Unix(0, 7)
	check(t, w.Write("/a", at, wheel{}))
	for want, err := range map[string]error{
		"holds bag_test.wheel, not bag_test.rover": w.Write("/a", at, rover{}),
		"outside the years":                        w.Write("/b", time.Time{}, wheel{}),
		"must be a struct":                         w.Write("/b", at, []byte{1}),
		"nil":                                      w.Write("/b", at, nil),
		"no Channel":                               w.WriteMessage(bag.Message{Topic: "/b"}),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	check(t, errors.Join(w.Write("/a", at, &wheel{}), w.Close(), w.Close()))
	if err := w.Write("/a", at, wheel{}); !errors.Is(err, fs.ErrClosed) {
		t.Errorf("after Close: got %v", err)
	}
	want := []bag.TopicInfo{{Name: "/a", Type: "go_msgs/msg/Wheel", Messages: 2, Encoding: "cdr"}}
	if diff := cmp.Diff(want, must(openBytes(t, file.Bytes()).Info()).Topics); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestConcurrentUse(t *testing.T) {
	var file bytes.Buffer
	w := must(bag.NewWriter(&file))
	topics := []string{"/a", "/b", "/c"}
	var group sync.WaitGroup
	for _, topic := range topics {
		group.Go(func() {
			for i := range 200 {
				if err := errors.Join(w.Write(topic, time.Unix(int64(i), 0), wheel{float32(i)}), w.Flush()); err != nil {
					t.Error(err)
				}
			}
		})
	}
	group.Wait()
	check(t, w.Close())
	b := openBytes(t, file.Bytes())
	for _, topic := range topics {
		group.Go(func() {
			count := 0
			for r, err := range b.Read[wheel](topic) {
				if err == nil && r.Value.Speed == float32(count) {
					count++
				}
			}
			if count != 200 {
				t.Errorf("%s has %d right messages", topic, count)
			}
		})
	}
	group.Wait()
}

func TestCreateKeepsAnExistingFile(t *testing.T) {
	path := save(t, filepath.Join(t.TempDir(), "run.mcap"), []byte("precious"))
	if _, err := bag.Create(path); !errors.Is(err, fs.ErrExist) || string(must(os.ReadFile(path))) != "precious" {
		t.Fatalf("got %v", err)
	}
	w := must(bag.Create(path, bag.Overwrite()))
	check(t, errors.Join(w.Write("/a", time.Unix(0, 1), wheel{}), w.Flush()))
	// The writer is still open, as if its program had died.
	if got, errs := readAll(open(t, path)); len(got) != 1 || !errors.Is(errors.Join(errs...), bag.ErrTruncated) {
		t.Errorf("got %v and %v", got, errs)
	}
	check(t, w.Close())
}

func TestSave(t *testing.T) {
	samples := randomSamples(10, 9, 20, 0)
	samples[4].Data = "to be damaged"
	whole := written(t, samples, 3, bag.Compress(bag.Uncompressed))
	damaged := bytes.Replace(whole, []byte("damaged"), []byte("dAmaged"), 1)
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for _, c := range []struct {
		name, output string
		input        []byte
		ctx          context.Context
		opts         []bag.Option
		want         []sample
		faults       int
		err          string
	}{
		{"whole", "out.mcap", whole, t.Context(), nil, samples, 0, ""},
		{"cut", "out.mcap", whole[:bytes.Index(whole, []byte("damaged"))], t.Context(), nil, samples[:4], 1, ""},
		{"damaged", "out.mcap", damaged, t.Context(), nil, nil, 0, "bag.SkipDamaged"},
		{"damage skipped", "out.mcap", damaged, t.Context(), []bag.Option{bag.SkipDamaged()}, slices.Concat(samples[:3], samples[6:]), 1, ""},
		{"interrupted", "other.mcap", whole, cancelled, []bag.Option{bag.Overwrite()}, nil, 0, "canceled"},
		{"onto another file", "other.mcap", whole, t.Context(), nil, nil, 0, "exists"},
		{"onto another file if told", "other.mcap", whole, t.Context(), []bag.Option{bag.Overwrite()}, samples, 0, ""},
		{"onto the input", "in.mcap", whole, t.Context(), []bag.Option{bag.Overwrite()}, nil, 0, "the recording itself"},
		{"onto a link to the input", "link.mcap", whole, t.Context(), []bag.Option{bag.Overwrite()}, nil, 0, "the recording itself"},
		{"without a name", "", whole, t.Context(), nil, nil, 0, "is empty"},
		{"onto a folder", ".", whole, t.Context(), []bag.Option{bag.Overwrite()}, nil, 0, "regular file"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			save(t, "other.mcap", []byte("precious"))
			check(t, os.Link(save(t, "in.mcap", c.input), "link.mcap"))
			before := snapshot(".")
			saved, err := open(t, "in.mcap").Save(c.ctx, c.output, nil, c.opts...)
			if c.err != "" {
				if err == nil || !strings.Contains(err.Error(), c.err) || !cmp.Equal(before, snapshot(".")) {
					t.Errorf("got %v, want %q and no change to the folder", err, c.err)
				}
				return
			}
			check(t, err)
			if diff := cmp.Diff(c.want, readClean(t, open(t, c.output))); diff != "" || len(saved.Faults) != c.faults || saved.Messages != uint64(len(c.want)) {
				t.Errorf("got %v; (-want +got):\n%s", saved, diff)
			}
		})
	}
}

func TestSaveKeepsAFilePrivate(t *testing.T) {
	path := filepath.Join(t.TempDir(), "out.mcap")
	check(t, os.WriteFile(path, []byte("old"), 0o600))
	want := must(os.Stat(path)).Mode()
	must(openBytes(t, written(t, nil, 1)).Save(t.Context(), path, nil, bag.Overwrite()))
	if got := must(os.Stat(path)).Mode(); got != want {
		t.Errorf("the mode is %v, want %v", got, want)
	}
}

func TestSaveCompletesAnOldDatabase(t *testing.T) {
	path := filepath.Join(t.TempDir(), "out.mcap")
	old := openBytes(t, database(t, []sample{{"/a", 1, string(must(cdr.Marshal(std_msgs.String{})))}}, false))
	must(old.Save(t.Context(), path, []bag.Filter{bag.Topics("/a")}))
	c := must(open(t, path).Channels())[0]
	got := []string{c.Type, c.SchemaEncoding, c.Schema, c.Metadata["topic_type_hash"]}
	want := []string{"std_msgs/msg/String", "ros2msg", "string data\n", "RIHS01_df668c740482bbd48fb39d76a70dfd4bd59db1288021743503259e948f6b1a18"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
