package main

import (
	"fmt"
	"os"
	"os/exec"
	"strings"

	"github.com/cdr/cdr/bench/report"
)

// matrixTables returns the summary that ./matrix prints of its main calls.
func matrixTables(s *session) ([]report.Table, error) {
	cmd := exec.Command("go", "run", "./matrix", "-summary", "-rounds", fmt.Sprint(s.halved().Rounds), "/(Marshal|Unmarshal|Append|Reuse)$|/vs-")
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, err
	}
	var rows [][]string
	for line := range strings.Lines(string(out)) {
		rows = append(rows, mapped(strings.Split(strings.Trim(line, "|\n"), "|"), strings.TrimSpace))
	}
	return []report.Table{{Header: rows[0], Rows: rows[2:]}}, nil
}
