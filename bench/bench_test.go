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
	for _, w := range compared() {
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
	for _, w := range slices.Concat(workload.Varying, workload.Holdout) {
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
	sum := summary{rows: []report.Group{{Name: "sample-row", Values: []float64{1, 2, 3}}}, mean: [3]float64{77, 2, 3}}
	s := &session{headline: map[string]summary{"varying": sum, "fixed": sum}}
	sections := map[string]string{}
	want := map[string][]string{"README.md": {"77.0x"}, "docs/performance.svg": {"sample-row"}}
	for _, set := range sets {
		sections[set.name] = "tables of " + set.name
		want["docs/performance.md"] = append(want["docs/performance.md"], sections[set.name])
	}
	if err := s.write(root, sections); err != nil {
		t.Fatal(err)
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

// benchmarkSet names its benchmarks workload/call, as in Varying/log/Append.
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

func BenchmarkVarying(b *testing.B) { benchmarkSet(b, workload.Varying) }

func BenchmarkFixed(b *testing.B) { benchmarkSet(b, workload.Fixed) }
