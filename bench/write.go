package main

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/cdr/cdr/bench/report"
	"github.com/cdr/cdr/bench/workload"
)

var jobTitles = []string{"encode", "decode, reused value", "decode, fresh value"}

// write puts a run's sections into the documents under root. The headline and the
// chart change only when the run holds both of the sets that they show.
func (s *session) write(root string, sections map[string]string) error {
	for name, sum := range s.headline {
		if slices.ContainsFunc(sum.rows, func(g report.Group) bool { return math.IsNaN(g.Values[0]) }) {
			return fmt.Errorf("nothing written: %s lacks a peer", name)
		}
	}
	sections["machine"] = s.machine()
	sections["workloads"] = workloadTable().String()
	varying, fixed := s.headline["varying"], s.headline["fixed"]
	if varying.rows != nil && fixed.rows != nil {
		sections["headline"] = s.headlineTable().String()
		if err := rewrite(filepath.Join(root, "README.md"), map[string]string{"headline": sections["headline"]}); err != nil {
			return err
		}
		chart := report.Chart{
			Title:  "Speed-up over Fast-CDR (Cyclone DDS for XCDR2) on varying messages",
			Series: jobTitles,
			Groups: append([]report.Group{{Name: "geometric mean", Values: varying.mean[:]}}, varying.rows...),
		}
		if err := os.WriteFile(filepath.Join(root, "docs", "performance.svg"), []byte(chart.SVG()), 0o644); err != nil {
			return err
		}
	}
	return rewrite(filepath.Join(root, "docs", "performance.md"), sections)
}

func rewrite(path string, sections map[string]string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	page := string(data)
	for name, body := range sections {
		if page, err = report.ReplaceSection(page, name, body); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
	}
	return os.WriteFile(path, []byte(page), 0o644)
}

func (s *session) headlineTable() report.Table {
	table := report.Table{Header: append([]string{"speed-up over C++, geometric mean"}, jobTitles...)}
	for _, row := range [][2]string{
		{"varying", "%d shapes, messages that vary"},
		{"holdout", "%d other shapes, held out from tuning"},
		{"fixed", "%d workloads, one message repeated"},
	} {
		if sum, ok := s.headline[row[0]]; ok {
			table.Add(fmt.Sprintf(row[1], len(sum.rows)), report.Ratio(sum.mean[0]), report.Ratio(sum.mean[1]), report.Ratio(sum.mean[2]))
		}
	}
	return table
}

func workloadTable() report.Table {
	table := report.Table{Header: []string{"workload", "message"}}
	for _, w := range slices.Concat(compared(), workload.Keyed) {
		if w.Bulk {
			w.About += "; bulk"
		}
		table.Add(w.Name, w.About)
	}
	return table
}

// machine describes the hardware and the tools, as far as the system tells.
func (s *session) machine() string {
	facts := []string{fmt.Sprintf("%d cores", runtime.NumCPU()), runtime.GOOS + "/" + runtime.GOARCH, runtime.Version()}
	cpuinfo, _ := os.ReadFile("/proc/cpuinfo")
	if cpu := regexp.MustCompile(`cpu family\s*: (.*)\nmodel\s*: (.*)\nmodel name\s*: (.*)`).FindSubmatch(cpuinfo); cpu != nil {
		facts[0] = fmt.Sprintf("%s (family %s, model %s), %s", cpu[3], cpu[1], cpu[2], facts[0])
	}
	// The bulk kernels choose by these.
	if vectors := regexp.MustCompile(`\b(avx2|avx512vbmi)\b`).FindAllString(string(cpuinfo), -1); vectors != nil {
		slices.Sort(vectors)
		facts[0] += ", " + strings.Join(slices.Compact(vectors), " and ")
	}
	versions, _ := exec.Command("dpkg-query", "-W", "-f", "${Package} ${source:Upstream-Version}\n", "libfastcdr-dev", "cyclonedds-dev").Output()
	if compiler, err := exec.Command("g++", "-dumpfullversion").Output(); err == nil {
		versions = append(versions, "g++ "+string(compiler)...)
	}
	for line := range strings.Lines(string(versions)) {
		facts = append(facts, strings.TrimSpace(line))
	}
	return fmt.Sprintf("%s. The fastest of %d rounds of at least %v.", strings.Join(facts, "; "), s.Rounds, s.Round)
}
