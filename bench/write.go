package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/cdr/cdr/bench/measure"
	"github.com/cdr/cdr/bench/report"
)

// published are the sets that the documents show.
var published = []string{"tuning", "unseen", "fixed", "matrix", "binary"}

// write puts the results of the published sets into the documents under root.
func (s *session) write(root string) error {
	unseen, tuning, fixed := s.duels["unseen"], s.duels["tuning"], s.duels["fixed"]
	if unseen == nil || tuning == nil || fixed == nil {
		return errors.New("nothing written: a peer is missing")
	}
	headline := summaryTable("speed-up over C++, held out", unseen).String()
	chart := report.Chart{
		Title:  "Speed-up over Fast-CDR (Cyclone DDS for XCDR2) on held-out messages",
		Series: columnTitles[:len(jobs)],
		Groups: []report.Group{{Name: "geometric mean", Values: byColumn(unseen, speedUps, cappedMean)[:len(jobs)]}},
	}
	for _, d := range unseen {
		chart.Groups = append(chart.Groups, report.Group{Name: d.Name, Values: d.speedUps[:len(jobs)]})
	}
	return errors.Join(
		rewrite(filepath.Join(root, "README.md"), map[string]string{"headline": headline}),
		os.WriteFile(filepath.Join(root, "docs", "performance.svg"), []byte(chart.SVG()), 0o644),
		rewrite(filepath.Join(root, "docs", "performance.md"), map[string]string{
			"headline": headline + "\n" + s.machine(),
			"unseen":   shapeTable(unseen).String(),
			"tuned":    meanTable(tuning, fixed).String(),
			"matrix":   s.tables["matrix"][0].String() + "\n" + s.binarySummary,
		}))
}

func shapeTable(duels []duel) report.Table {
	table := report.Table{Header: slices.Concat([]string{"shape", "message", "bytes"}, jobs[:], []string{"fresh, 64 MiB live", "AVX-512 off", "our ns"})}
	for _, d := range duels {
		table.Add(slices.Concat([]string{d.Name, d.About, report.Number(d.size)}, mapped(d.speedUps, report.Ratio),
			[]string{report.Join(report.Ratio, d.narrow...), times(d.ours...)})...)
	}
	return table
}

func meanTable(tuning, fixed []duel) report.Table {
	table := report.Table{Header: append([]string{"tuned to: geometric mean / median / worst"}, columnTitles...)}
	add := func(name string, duels []duel) {
		mean, median, worst := byColumn(duels, speedUps, cappedMean), byColumn(duels, speedUps, measure.Median), byColumn(duels, speedUps, slices.Min)
		row := []string{fmt.Sprintf(name, len(duels))}
		for i := range mean {
			row = append(row, report.Join(report.Ratio, mean[i], median[i], worst[i]))
		}
		table.Add(row...)
	}
	add("%d shapes, messages that vary", tuning)
	add("%d shapes, one message repeated", fixed)
	return table
}

func rewrite(path string, sections map[string]string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	page := string(data)
	for name, body := range sections {
		page, err = report.ReplaceSection(page, name, body)
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
	}
	return os.WriteFile(path, []byte(page), 0o644)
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
