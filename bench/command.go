package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/cdr/cdr/bench/measure"
	"github.com/cdr/cdr/bench/report"
	"github.com/cdr/cdr/bench/workload"
)

// command is the path of the built cdr command.
type command string

// buildCommand builds the command in dir, with the dependencies of its own module.
func buildCommand(dir string) (command, error) {
	path := filepath.Join(dir, "cdr.exe") // Windows needs the suffix, and others do not mind
	return command(path), goCommand("-C", "..", "build", "-o", path, "./cmd/cdr")
}

// run returns the Case of one whole run, from start to exit, with output discarded.
func (c command) run(input []byte, args ...string) measure.Case {
	return measure.Case{Timed: func(n int) (time.Duration, error) {
		start := time.Now()
		for range n {
			cmd := exec.Command(string(c), args...)
			cmd.Stdin, cmd.Stderr = bytes.NewReader(input), os.Stderr
			if err := cmd.Run(); err != nil {
				return 0, fmt.Errorf("cdr %s: %w", args[0], err)
			}
		}
		return time.Since(start), nil
	}}
}

func commandTables(s *session) ([]report.Table, error) {
	dir, err := os.MkdirTemp("", "cdr-bench")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	cdr, err := buildCommand(dir)
	if err != nil {
		return nil, err
	}
	const total = 2 << 20
	columns := []string{"decode one", "explain one", "messages", "decode, each", "encode, each", "decode 10x as many"}
	set := workload.Named("odometry", "log", "markers", "path")
	table, err := s.rowPerWorkload("The command, with `--hex`: ns, start-up included", columns, set, func(w workload.Workload) ([]string, error) {
		d, err := loadJSON(w)
		if err != nil {
			return nil, err
		}
		lines := total / int(meanSize(d.structs))
		var hex, json []byte
		for line := range lines {
			i := line % len(d.texts)
			hex, json = fmt.Appendf(hex, "%x\n", d.payloads[i]), fmt.Appendf(json, "%s\n", d.texts[i])
		}
		one := fmt.Appendf(nil, "%x\n", d.payloads[0])
		run := func(input []byte, verb string) measure.Case {
			return cdr.run(input, verb, "--hex", "--type", d.codec.Type().Name)
		}
		r, err := s.halved().Compare(run(one, "decode"), run(one, "explain"), run(hex, "decode"), run(json, "encode"), run(bytes.Repeat(hex, 10), "decode"))
		if err != nil {
			return nil, err
		}
		return []string{times(r[0]), times(r[1]), fmt.Sprint(lines), report.Number(r[2].Ns / float64(lines)),
			report.Number(r[3].Ns / float64(lines)), timeRatio(r[4], r[2])}, nil
	})
	return []report.Table{table}, err
}
