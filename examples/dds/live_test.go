package main

import (
	"context"
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/cdr/cdr/examples/dds/cyclone"
	"github.com/cdr/cdr/ros2/std_msgs"
	"github.com/cdr/cdr/xtypes"
)

// patience only ends a test that has failed, so it can be long.
const patience = time.Minute

// join gives each test a domain of its own, whose ports lie below the ephemeral ones.
func join(t *testing.T, test uint32) (*cyclone.Participant, uint32) {
	domain := 20 + uint32(os.Getpid())%20*4 + test
	p := must(cyclone.Join(domain, cyclone.Loopback))(t)
	t.Cleanup(func() { check(t, p.Close()) })
	return p, domain
}

var cycloneHome = flag.String("cyclone-11", "", "also run against the Cyclone DDS 11 that is installed in this `folder`")

type peer struct {
	dialect xtypes.Dialect
	build   [][]string
}

func TestPeers(t *testing.T) {
	compileC := []string{"cc", "-o", "peer", "cyclone.c", "demo.c", "-lddsc"}
	peers := []peer{
		{xtypes.Cyclone010, [][]string{{"idlc", "demo.idl"}, compileC}},
		{xtypes.FastDDS, [][]string{{"fastddsgen", "-cs", "demo.idl"}, {"c++", "-o", "peer", "fastdds.cpp", "-lfastrtps", "-lfastcdr"}}},
	}
	if home := *cycloneHome; home != "" {
		peers = append(peers, peer{xtypes.Cyclone, [][]string{
			{home + "/bin/idlc", "demo.idl"}, append(compileC, "-I"+home+"/include", "-L"+home+"/lib", "-Wl,-rpath,"+home+"/lib"),
		}})
	}
	for i, peer := range peers {
		t.Run(peer.dialect.String(), func(t *testing.T) {
			t.Parallel()
			program := build(t, peer.build)
			p, domain := join(t, uint32(i))
			start(t, program, domain)
			t.Run("older peer", func(t *testing.T) { exchangeReadings(t, p, peer.dialect) })
			t.Run("newer peer", func(t *testing.T) { exchangeFirstVersion(t, p, peer.dialect) })
			t.Run("ROS 2 names", func(t *testing.T) { exchangeChatter(t, p) })
		})
	}
}

func exchangeReadings(t *testing.T, p *cyclone.Participant, d xtypes.Dialect) {
	e := connect(t, must(p.Topic[Reading]("readings", d))(t), must(p.Topic[Reading]("answers", d))(t),
		&Reading{Level: Level{Kind: 1}}, func(r *Reading) bool { return r.Source.ID == 0 })
	dock, short, yard := Source{ID: 7, Site: "dock"}, Source{ID: 9, Site: "x"}, Source{ID: 7, Site: "the yard behind the dock"}
	fragmented := slices.Repeat([]string{strings.Repeat("x", 200)}, 90)
	for _, test := range []struct {
		sent Reading
		read string
	}{
		{Reading{Source: dock, Quality: 3, Level: Level{Kind: 1, Analog: -21.5}, Tags: []string{"a", "bc"}, Note: "new"}, "7 dock 3 1:-21.5 2 bc"},
		{Reading{Source: yard, Quality: 100, Level: Level{Kind: 2, Digital: true}}, "7 the yard behind the dock 100 2:1 0 -"},
		{Reading{Source: short, Level: Level{Kind: 1}}, "9 x 0 1:0 0 -"},
		{Reading{Source: dock, Level: Level{Kind: 2}, Tags: fragmented}, "7 dock 0 2:0 90 xxxxxxxx"},
	} {
		check(t, e.writer.Write(&test.sent))
		answer := Reading{Source: test.sent.Source, Quality: 2 * test.sent.Quality, Level: test.sent.Level, Tags: []string{test.read}}
		e.expect(t, cyclone.Sample[Reading]{Value: answer})
	}
	for _, source := range []Source{yard, short, dock} {
		check(t, e.writer.Dispose(&Reading{Source: source}))
		e.expect(t, cyclone.Sample[Reading]{Value: Reading{Source: source}, KeyOnly: true, Gone: true})
	}
}

// firstReading is older than the peers' type: it has no tags.
type firstReading struct {
	_       struct{} `cdr:"appendable,name=demo::Reading"`
	Source  Source   `cdr:"key"`
	Quality uint8
	Level   Level
}

// The peer's answers to a current writer reach a reader of the first version.
func exchangeFirstVersion(t *testing.T, p *cyclone.Participant, d xtypes.Dialect) {
	e := connect(t, must(p.Topic[Reading]("readings", d))(t), must(p.Topic[firstReading]("answers", d))(t),
		&Reading{Level: Level{Kind: 1}}, func(r *firstReading) bool { return r.Source.ID == 0 })
	source, level := Source{ID: 8, Site: "gate"}, Level{Kind: 1, Analog: 0.25}
	check(t, e.writer.Write(&Reading{Source: source, Quality: 4, Level: level}))
	e.expect(t, cyclone.Sample[firstReading]{Value: firstReading{Source: source, Quality: 8, Level: level}})
}

func exchangeChatter(t *testing.T, p *cyclone.Participant) {
	e := connect(t, must(p.ROSTopic[std_msgs.String]("/chatter"))(t), must(p.ROSTopic[std_msgs.String]("/answers"))(t),
		&std_msgs.String{}, func(s *std_msgs.String) bool { return s.Data == "heard " })
	check(t, e.writer.Write(&std_msgs.String{Data: "héllo"}))
	e.expect(t, cyclone.Sample[std_msgs.String]{Value: std_msgs.String{Data: "heard héllo"}})
}

// Within a process, endpoints match and deliver before the call returns.
func TestOnlyABestEffortReaderHearsABestEffortWriter(t *testing.T) {
	p, _ := join(t, 3)
	topic := must(p.ROSTopic[std_msgs.String]("/scan"))(t)
	reliable := must(topic.Reader())(t)
	topic.BestEffort = true
	unreliable := must(topic.Reader())(t)
	check(t, must(topic.Writer())(t).Write(&std_msgs.String{Data: "near"}))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if got, err := unreliable.Take(ctx); err != nil || got.Value.Data != "near" {
		t.Errorf("the best-effort reader takes %+v, %v", got, err)
	}
	if got, err := reliable.Take(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("the reliable reader takes %+v, %v", got, err)
	}
}

// firstLine ends a context once something is written to it.
type firstLine struct {
	text string
	done context.CancelFunc
}

func (f *firstLine) Write(line []byte) (int, error) {
	f.text = string(line)
	f.done()
	return len(line), nil
}

func TestTheCommandHearsItself(t *testing.T) {
	p, _ := join(t, 3)
	for want, talk := range map[string]func(context.Context, *firstLine) error{
		"Analog:21.5":   func(ctx context.Context, out *firstLine) error { return readings(ctx, p, xtypes.Cyclone010, out) },
		"hello from Go": func(ctx context.Context, out *firstLine) error { return chatter(ctx, p, out) },
	} {
		ctx, cancel := context.WithTimeout(t.Context(), patience)
		out := firstLine{done: cancel}
		check(t, talk(ctx, &out))
		if !strings.Contains(out.text, want) {
			t.Errorf("printed %q, want %q in it", out.text, want)
		}
	}
}

// echo is a writer to a peer, and a reader of its answers.
type echo[W, R any] struct {
	writer  *cyclone.Writer[W]
	reader  *cyclone.Reader[R]
	isProbe func(*R) bool
}

// connect sends a probe until it is answered, since only that shows all four endpoints matched.
func connect[W, R any](t *testing.T, out *cyclone.Topic[W], in *cyclone.Topic[R], probe *W, isProbe func(*R) bool) echo[W, R] {
	e := echo[W, R]{must(out.Writer())(t), must(in.Reader())(t), isProbe}
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	check(t, e.writer.AwaitReader(ctx))
	for {
		check(t, e.writer.Write(probe))
		briefly, cancel := context.WithTimeout(ctx, 100*time.Millisecond)
		_, err := e.reader.Take(briefly)
		cancel()
		if ctx.Err() != nil || !errors.Is(err, context.DeadlineExceeded) {
			check(t, err)
			return e
		}
	}
}

func (e echo[W, R]) expect(t *testing.T, want cyclone.Sample[R]) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	got := must(e.reader.Take(ctx))(t)
	for e.isProbe(&got.Value) {
		got = must(e.reader.Take(ctx))(t)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// build runs commands on a copy of testdata, and returns the peer that they make. It skips
// the test if one is missing, but not in CI.
func build(t *testing.T, commands [][]string) string {
	dir := t.TempDir()
	check(t, os.CopyFS(dir, os.DirFS("testdata")))
	for _, words := range commands {
		cmd := exec.CommandContext(t.Context(), words[0], words[1:]...)
		cmd.Dir = dir
		out, err := cmd.CombinedOutput()
		if errors.Is(err, exec.ErrNotFound) && os.Getenv("CI") == "" {
			t.Skipf("peer missing: %v", err)
		}
		if err != nil {
			t.Fatalf("%s: %v\n%s", cmd, err, out)
		}
	}
	return filepath.Join(dir, "peer")
}

// start runs a peer until the test ends. It leaves with its standard input, so also if the test dies.
func start(t *testing.T, program string, domain uint32) {
	cmd := exec.CommandContext(t.Context(), program, strconv.Itoa(int(domain)))
	cmd.Env = []string{"CYCLONEDDS_URI=" + cyclone.Loopback} // and no profile of Fast DDS
	cmd.Dir, cmd.Stdout, cmd.Stderr = filepath.Dir(program), t.Output(), t.Output()
	cmd.Cancel, cmd.WaitDelay = must(cmd.StdinPipe())(t).Close, patience
	check(t, cmd.Start())
	t.Cleanup(func() {
		if err := cmd.Wait(); !errors.Is(err, context.Canceled) {
			t.Errorf("the peer ended with %v", err)
		}
	})
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// must(f())(t) is the result of f, which may not fail.
func must[T any](v T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		check(t, err)
		return v
	}
}
