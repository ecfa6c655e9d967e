package main

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cdr/cdr/bench/measure"
	"github.com/cdr/cdr/bench/peer"
	"github.com/cdr/cdr/bench/report"
	"github.com/cdr/cdr/bench/workload"
)

func must[T any](v T, err error) func(testing.TB) T {
	return func(tb testing.TB) T {
		tb.Helper()
		if _, missing := errors.AsType[*peer.MissingError](err); missing && os.Getenv("CI") == "" {
			tb.Skip(err)
		}
		if err != nil {
			tb.Fatal(err)
		}
		return v
	}
}

func skipIfShort(t *testing.T) {
	if testing.Short() {
		t.Skip("builds and runs peer programs")
	}
}

// finish checks that a peer, which has agreed on the payloads, does its jobs and exits.
func finish(t *testing.T, p *peer.Process, jobs ...string) {
	t.Helper()
	for _, job := range jobs {
		must(p.Case(job).Timed(2))(t)
	}
	if err := p.Close(); err != nil {
		t.Error(err)
	}
}

func TestPeersAgreeOnBytes(t *testing.T) {
	skipIfShort(t)
	for _, w := range workload.All() {
		t.Run(w.Name, func(t *testing.T) {
			finish(t, must(startRival(w, must(w.Load())(t)))(t), jobs[:]...)
		})
	}
}

func TestDifferentBytesAreNoticed(t *testing.T) {
	skipIfShort(t)
	w := workload.Named("imu")[0]
	batch := must(w.Load())(t)
	finish(t, must(startRival(w, batch))(t))
	batch.Payloads()[0][4+8+4+len("imu_link\x00")] = 0xff // padding, which the peer writes back as zero
	if _, err := startRival(w, batch); err == nil || !strings.Contains(err.Error(), "we wrote") {
		t.Errorf("got %v, want a mismatch", err)
	}
}

func TestTwinsServeWithAVX512Off(t *testing.T) {
	skipIfShort(t)
	program, w := must(buildTwin(t.TempDir(), ".."))(t), workload.Named("log")[0]
	err := withTwins(program.withoutAVX512(w), program.roomy(w), func(a, b *measure.Remote) error {
		r, err := measure.Config{Rounds: 1, Round: 1}.Compare(a.Case("marshal", w.Rotation), b.Case("fresh", w.Rotation))
		if err == nil && (r[0].Bytes == 0 || r[1].Bytes == 0) {
			t.Errorf("got %+v, want allocations in both", r)
		}
		return err
	})
	if err != nil {
		t.Error(err)
	}
}

func TestScriptsAgreeOnJSON(t *testing.T) {
	skipIfShort(t)
	for _, w := range workload.Named("joints", "markers") {
		d := must(loadJSON(w))(t)
		for i, name := range []string{"rosbags", "foxglove"} {
			t.Run(w.Name+"/"+name, func(t *testing.T) {
				finish(t, must(d.startScript(i))(t), "json")
			})
		}
	}
}

func TestFixedWorkloadSizes(t *testing.T) {
	got := map[string]int{}
	for _, w := range workload.Fixed {
		got[w.Name] = len(must(w.Load())(t).Payloads()[0])
	}
	want := map[string]int{
		"pod": 52, "imu": 324, "joints": 580, "tf": 1932, "path": 72028, "diag": 5972,
		"points": 240012, "scan": 8700, "cloud": 2097293, "scan-be": 8700,
	}
	delete(got, "mutable") // its size depends on the choice of length codes
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestRotationsVaryAndAreSeeded(t *testing.T) {
	for _, w := range slices.Concat(workload.Tuning, workload.Unseen) {
		load := func() []string {
			return mapped(must(w.Load())(t).Payloads(), func(p []byte) string { return string(p) })
		}
		payloads := load()
		if !slices.Equal(payloads, load()) {
			t.Errorf("%s: two loads differ", w.Name)
		}
		slices.Sort(payloads)
		if n := len(slices.Compact(payloads)); n < 128 {
			t.Errorf("%s: only %d different messages", w.Name, n)
		}
	}
}

func TestWriteFillsTheDocuments(t *testing.T) {
	root := t.TempDir()
	if err := errors.Join(os.CopyFS(filepath.Join(root, "docs"), os.DirFS("../docs")),
		os.WriteFile(filepath.Join(root, "README.md"), must(os.ReadFile("../README.md"))(t), 0o644)); err != nil {
		t.Fatal(err)
	}
	duels := mapped([]float64{0.5, 2, 77}, func(speedUp float64) duel {
		return duel{Name: "sample-row", speedUps: []float64{speedUp, 1, 1, 1}, narrow: []float64{7, 7, 7}}
	})
	s := &session{
		duels:         map[string][]duel{"unseen": duels, "tuning": duels, "fixed": duels},
		tables:        map[string][]report.Table{"matrix": {{Header: []string{"sample-matrix"}}}},
		binarySummary: "sample-binary",
	}
	if err := s.write(root); err != nil {
		t.Fatal(err)
	}
	want := map[string][]string{ // the mean is the cube root of 0.5 * 2 * 10
		"README.md":            {"2.2x", "7.0x", "2.0x", "0.50x"},
		"docs/performance.svg": {"sample-row"},
		"docs/performance.md":  {"77.0x", "2.2x / 2.0x / 0.50x", "sample-matrix", "sample-binary"},
	}
	for name, texts := range want {
		for _, text := range texts {
			if !strings.Contains(string(must(os.ReadFile(filepath.Join(root, name)))(t)), text) {
				t.Errorf("%s lacks %q", name, text)
			}
		}
	}
}

func benchmark(b *testing.B, name string, c measure.Case) {
	b.Run(name, func(b *testing.B) {
		b.ReportAllocs()
		if err := c.Loop(b.N); err != nil {
			b.Fatal(err)
		}
	})
}

// benchmarkSet names its benchmarks workload/call, as in Tuning/log/Append.
func benchmarkSet(b *testing.B, set []workload.Workload) {
	for _, w := range set {
		b.Run(w.Name, func(b *testing.B) {
			batch := must(w.Load())(b)
			for _, c := range calls {
				benchmark(b, c.name, c.of(batch))
			}
		})
	}
}

func BenchmarkTuning(b *testing.B) { benchmarkSet(b, workload.Tuning) }

func BenchmarkFixed(b *testing.B) { benchmarkSet(b, workload.Fixed) }
