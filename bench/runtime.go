package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"reflect"
	"strings"
	"sync"
	"time"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/bench/measure"
	"github.com/cdr/cdr/bench/report"
	"github.com/cdr/cdr/bench/workload"
)

// together returns the Case in which each of several goroutines does the n
// operations. Each makes its own buffers, so that they share no cache line.
func together(goroutines int, own func() measure.Case) measure.Case {
	return measure.Case{Step: own().Step, Loop: func(n int) error {
		errs := make([]error, goroutines)
		var wg sync.WaitGroup
		for i := range errs {
			wg.Go(func() { errs[i] = own().Loop(n) })
		}
		wg.Wait()
		return errors.Join(errs...)
	}}
}

func parallelTables(s *session) ([]report.Table, error) {
	set := workload.Named("pod", "imu", "mutable", "twist", "odometry", "log")
	table, err := s.rowPerWorkload("Two goroutines: throughput as a multiple of one's", []string{"encode", "decode", "copy"}, set, func(w workload.Workload) ([]string, error) {
		b, err := w.Load()
		if err != nil {
			return nil, err
		}
		decode := func() measure.Case { return b.Unmarshal() }
		long := measure.Config{Rounds: s.Rounds, Round: 4 * s.Round} // so that waking a core does not count
		r, err := long.Compare(together(1, b.Append), together(2, b.Append), together(1, decode), together(2, decode),
			together(1, b.Copy), together(2, b.Copy))
		if err != nil {
			return nil, err
		}
		return mapped([]int{0, 2, 4}, func(i int) string { return report.Ratio(2 * r[i].Ns / r[i+1].Ns) }), nil
	})
	return []report.Table{table}, err
}

// firstUseVariable makes this program time its first use of one workload's type.
// Plans last as long as the process, so each round needs a new one.
const firstUseVariable = "CDR_BENCH_FIRST_USE"

func printFirstUse(name string) error {
	v := reflect.New(workload.Named(name)[0].Go).Interface()
	start := time.Now()
	payload, err := cdr.Marshal(v)
	if err == nil {
		err = cdr.Unmarshal(payload, v)
	}
	fmt.Println(time.Since(start))
	return err
}

func firstUseTables(s *session) ([]report.Table, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	once := measure.Config{Rounds: s.Rounds, Round: 1}
	set := workload.Named("pod", "imu", "mutable", "diagnostics", "parameters", "markers")
	table, err := s.columnPerWorkload("First use of a type, in a new process", []string{"Marshal and Unmarshal, ns"}, set, func(w workload.Workload) ([]string, error) {
		r, err := once.Compare(measure.Case{Timed: func(int) (time.Duration, error) {
			cmd := exec.Command(self)
			cmd.Env, cmd.Stderr = append(os.Environ(), firstUseVariable+"="+w.Name), os.Stderr
			out, err := cmd.Output()
			if err != nil {
				return 0, err
			}
			return time.ParseDuration(strings.TrimSpace(string(out)))
		}})
		return []string{times(r...)}, err
	})
	return []report.Table{table}, err
}
