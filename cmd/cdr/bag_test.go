package main

import (
	"bytes"
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/cdr/cdr/bag"
	"github.com/cdr/cdr/ros2/std_msgs"
)

// writeRecordings makes run.mcap, and damaged and cut copies of it, in the working directory.
func writeRecordings(t *testing.T) {
	var file bytes.Buffer
	w, err := bag.NewWriter(&file, bag.Compress(bag.Uncompressed))
	if err != nil {
		t.Fatal(err)
	}
	at := func(seconds int64) time.Time { return time.Unix(1_700_000_000+seconds, 0) }
	err = errors.Join(
		w.Write("/chatter", at(0), std_msgs.String{Data: "first"}),
		w.WriteMessage(bag.Message{Channel: &bag.Channel{Topic: "/\x1b[2J", Encoding: "json"}, LogTime: at(1), Data: []byte("{}")}),
		w.Flush(),
		w.Write("/chatter", at(2), std_msgs.String{Data: "second"}),
		w.Close())
	if err != nil {
		t.Fatal(err)
	}
	whole := file.String()
	writeFile(t, "run.mcap", whole)
	writeFile(t, "cut.mcap", whole[:strings.Index(whole, "second")])
	writeFile(t, "damaged.mcap", strings.Replace(whole, "first", "First", 1))

	w, err = bag.Create("custom.mcap")
	if err != nil {
		t.Fatal(err)
	}
	custom := &bag.Channel{Topic: "/level", Type: "tank_msgs/msg/Level"}
	if err := errors.Join(w.WriteMessage(bag.Message{Channel: custom, LogTime: at(0), Data: []byte{0, 1, 0, 0, 9}}), w.Close()); err != nil {
		t.Fatal(err)
	}
	writeFile(t, "ws/tank_msgs/msg/Level.msg", "uint8 percent\n")
}

func TestBagCommands(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("AMENT_PREFIX_PATH", "")
	writeRecordings(t)
	const (
		first  = `{"topic":"/chatter","log_time":1700000000000000000,"message":{"data":"first"}}` + "\n"
		second = `{"topic":"/chatter","log_time":1700000002000000000,"message":{"data":"second"}}` + "\n"
	)
	// The steps run in order. An output that starts with "..." is a part of the whole.
	for _, c := range []struct {
		args     string
		code     int
		out, err string
	}{
		{"bag info run.mcap", 0, `.../chatter    2         1.0  std_msgs/msg/String`, ""},
		{"bag info run.mcap --json", 0, `...{"name":"/chatter","type":"std_msgs/msg/String","messages":2,"encoding":"cdr"}],"start_time":1700000000000000000,`, ""},
		{"bag info cut.mcap", 1, "...messages:  2\n", "cut short"},
		{"bag info absent.mcap", 2, "", "absent.mcap"},
		{"bag info ws/tank_msgs/msg/Level.msg", 2, "", "neither MCAP nor SQLite"},
		{"bag echo run.mcap", 0, first + second, `encoded as "json"`},
		{"bag echo run.mcap /\x1b[2J", 1, "", `encoded as "json"`},
		{"bag echo run.mcap chatter -n 1", 0, first, ""},
		{"bag echo run.mcap /chatter --start 1s", 0, second, ""},
		{"bag echo run.mcap /chatter --end -1s", 0, first, ""},
		{"bag echo run.mcap /chatter --start 1", 2, "", "--start: the time 1 is in 1970"},
		{"bag echo run.mcap /chatter --start 2s --end 1s", 2, "", "--end 1s is before --start 2s"},
		{"bag echo", 2, "", "usage: cdr bag echo BAG"},
		{"bag info run.mcap", 0, "... kB)", ""},
		{"bag filter run.mcap -o out.db3", 2, "", "only MCAP"},
		{"bag filter run.mcap -o -", 2, "", "must be a file"},
		{"bag echo run.mcap /chat", 2, "", `it does have "/chatter"`},
		{"bag echo run.mcap /chatter --fields data --csv", 0, "log_time,data\n1700000000000000000,first\n1700000002000000000,second\n", ""},
		{"bag echo run.mcap --csv", 2, "", "CSV holds one topic"},
		{"bag echo run.mcap /chatter --fields date", 2, "", "it has data"},
		{"bag echo cut.mcap /chatter", 1, first, "cut short"},
		{"bag echo damaged.mcap /chatter", 1, second, "fails its CRC"},
		{"bag echo run.mcap --max-memory 100", 2, "", "raise --max-memory"},
		{"bag echo custom.mcap", 1, "", "name a folder that has it with -I"},
		{"bag echo custom.mcap -I ws", 0, `..."message":{"percent":9}`, ""},
		{"bag explain run.mcap /chatter --index 1", 0, `..."second"`, ""},
		{"bag explain run.mcap /chatter --index 2", 2, "", "no message 2"},
		{"bag filter run.mcap -o out.mcap /chatter --start 1s", 0, "", ""},
		{"bag echo out.mcap", 0, second, ""},
		{"bag filter cut.mcap -o out.mcap", 2, "", "--force"},
		{"bag filter cut.mcap -o out.mcap --force /chatter", 0, "", "cut short"},
		{"bag echo out.mcap", 0, first, ""},
		{"bag filter out.mcap -o ./out.mcap --force", 2, "", "the recording itself"},
		{"bag filter damaged.mcap -o rest.mcap", 1, "", "--skip-damaged"},
		{"bag filter damaged.mcap -o rest.mcap --skip-damaged", 0, "", "fails its CRC"},
		{"bag filter custom.mcap -o defined.mcap -I ws", 0, "", ""},
		{"bag echo defined.mcap", 0, `..."message":{"percent":9}`, ""},
		{"__complete bag echo run.mcap /", 0, "/chatter\n:4\n", "Completion ended"},
		{"__complete bag info run.mcap /", 0, ":4\n", "Completion ended"},
	} {
		got := command("", strings.Fields(c.args)...)
		part, isPart := strings.CutPrefix(c.out, "...")
		outIsRight := got.out == c.out || isPart && strings.Contains(got.out, part)
		errIsRight := strings.Contains(got.err, c.err) && (c.err != "" || got.err == "")
		if got.code != c.code || !outIsRight || !errIsRight || strings.Contains(got.out+got.err, "\x1b") {
			t.Errorf("%q: got %d, %q, %q; want %d, %q, %q", c.args, got.code, got.out, got.err, c.code, c.out, c.err)
		}
	}
}

func TestBagEchoEndsQuietlyAtAClosedPipe(t *testing.T) {
	t.Chdir(t.TempDir())
	writeRecordings(t)
	reader, writer, err := os.Pipe()
	if err := errors.Join(err, reader.Close()); err != nil {
		t.Fatal(err)
	}
	var stderr strings.Builder
	code := run([]string{"bag", "echo", "run.mcap", "/chatter"}, nil, writer, &stderr)
	if err := writer.Close(); code != 0 || stderr.Len() > 0 || err != nil {
		t.Errorf("got %d, %q, %v", code, &stderr, err)
	}
}

func TestProgressBar(t *testing.T) {
	var out strings.Builder
	newProgressBar(&out).show(0.1) // no terminal
	bar := progressBar{out: &out}
	bar.show(0.5)
	bar.hide()
	bar.show(1)
	if want := "\r[===============               ]  50%\r" + strings.Repeat(" ", 37) + "\r"; out.String() != want {
		t.Errorf("got %q, want %q", &out, want)
	}
}
