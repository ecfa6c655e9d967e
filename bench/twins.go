package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/cdr/cdr/bench/measure"
	"github.com/cdr/cdr/bench/report"
	"github.com/cdr/cdr/bench/workload"
)

// twin is the path of a build of ./twin.
type twin string

func goCommand(args ...string) error {
	if out, err := exec.Command("go", args...).CombinedOutput(); err != nil {
		return fmt.Errorf("go %s: %w\n%s", strings.Join(args, " "), err, out)
	}
	return nil
}

// buildTwin builds ./twin in a new folder under dir, against the library in a checkout.
func buildTwin(dir, checkout string) (twin, error) {
	dir, err := os.MkdirTemp(dir, "twin")
	if err != nil {
		return "", err
	}
	checkout, err = filepath.Abs(checkout)
	if err != nil {
		return "", err
	}
	for _, name := range []string{"go.mod", "go.sum"} {
		data, err := os.ReadFile(name)
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, name), data, 0o644)
		}
		if err != nil {
			return "", err
		}
	}
	module, path := filepath.Join(dir, "go.mod"), filepath.Join(dir, "twin.exe")
	if err := goCommand("mod", "edit", "-replace", "github.com/cdr/cdr="+checkout, module); err != nil {
		return "", err
	}
	return twin(path), goCommand("build", "-mod=mod", "-modfile", module, "-o", path, "./twin")
}

func (t twin) command(w workload.Workload, flags ...string) *exec.Cmd {
	return exec.Command(string(t), append(flags, w.Name)...)
}

// roomy adds live heap, beside which a round that allocates need not be long.
func (t twin) roomy(w workload.Workload) *exec.Cmd { return t.command(w, "-live", "64") }

// withoutAVX512 turns AVX-512 off for the runtime and for golang.org/x/sys/cpu, in
// which no feature implies another.
func (t twin) withoutAVX512(w workload.Workload) *exec.Cmd {
	settings := "GODEBUG=cpu.avx512=off"
	for feature := range strings.FieldsSeq("f cd er pf vl bw dq ifma vbmi vnniw 4fmaps vpopcntdq vpclmulqdq vnni gfni vaes vbmi2 bitalg bf16") {
		settings += ",cpu.avx512" + feature + "=off"
	}
	cmd := t.command(w, "-no-avx512")
	cmd.Env = append(os.Environ(), settings)
	return cmd
}

// withTwins starts two twins for the time of a comparison.
func withTwins(first, second *exec.Cmd, compare func(a, b *measure.Remote) error) error {
	a, err := measure.Start(first)
	if err != nil {
		return err
	}
	b, err := measure.Start(second)
	if err != nil {
		return errors.Join(err, a.Close())
	}
	return errors.Join(compare(a, b), a.Close(), b.Close())
}

// baseTable compares two builds of the library, each in a process of its own with 64 MiB live.
func (s *session) baseTable(title string, set []workload.Workload, ours, base twin) (report.Table, error) {
	brief := measure.Config{Rounds: 8 * s.Rounds, Round: s.Round / 8} // so that some escape a busy machine
	names := append(jobs[:], "marshal")
	ratios := make([][]float64, len(names))
	table, err := s.rowPerWorkload(title+": speed-up over "+s.base, append(names, "this tree, ns", "base, ns"), set, func(w workload.Workload) (row []string, err error) {
		var r []measure.Result
		err = withTwins(ours.roomy(w), base.roomy(w), func(a, b *measure.Remote) error {
			var cases []measure.Case
			for _, name := range names {
				cases = append(cases, a.Case(name, w.Rotation), b.Case(name, w.Rotation))
			}
			r, err = brief.Compare(cases...)
			return err
		})
		if err != nil {
			return nil, err
		}
		var now, before []measure.Result
		for i := range names {
			now, before = append(now, r[2*i]), append(before, r[2*i+1])
			ratios[i] = append(ratios[i], before[i].Ns/now[i].Ns)
			row = append(row, timeRatio(before[i], now[i]))
		}
		return append(row, times(now...), times(before...)), nil
	})
	addMeans(&table, ratios)
	return table, err
}
