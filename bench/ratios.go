package main

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/cdr/cdr/bench/measure"
	"github.com/cdr/cdr/bench/report"
	"github.com/cdr/cdr/bench/workload"
)

// jobs are what is timed against C and C++, as the peers name them.
var jobs = [3]string{"encode", "decode", "fresh"}

// jobCases returns our side of each job.
func jobCases(b workload.Batch) [3]measure.Case {
	return [3]measure.Case{b.Append(), b.Unmarshal(), b.Fresh()}
}

// columnTitles are the jobs, and then the last again beside a larger heap.
var columnTitles = []string{"encode", "decode, reused value", "decode, fresh value", "fresh, 64 MiB live"}

// mostCounted is the most that one workload counts for in a mean, so that the few
// which we merely copy do not carry it.
const mostCounted = 10

// duel is one workload's results.
type duel struct {
	workload.Workload
	ours, theirs []measure.Result // by job
	speedUps     []float64        // by column
	narrow       []float64        // speed-ups without AVX-512, by job
	size         float64
}

// ratioSet returns the tables of workloads against C and C++, or against the -base build.
func ratioSet(name string, set []workload.Workload) func(*session) ([]report.Table, error) {
	return func(s *session) ([]report.Table, error) {
		dir, err := os.MkdirTemp("", "cdr-bench")
		if err != nil {
			return nil, err
		}
		defer func() { _ = os.RemoveAll(dir) }()
		ours, err := buildTwin(dir, "..")
		if err != nil {
			return nil, err
		}
		if s.base == "" {
			return s.ratioTables(name, set, ours)
		}
		base, err := buildTwin(dir, s.base)
		if err != nil {
			return nil, err
		}
		table, err := s.baseTable(name, set, ours, base)
		return []report.Table{table}, err
	}
}

func (s *session) ratioTables(name string, set []workload.Workload, t twin) ([]report.Table, error) {
	var duels []duel
	var notes []string
	columns := slices.Concat([]string{"bytes"}, jobs[:], []string{"fresh, 64 MiB live", "AVX-512 off", "cdr, ns", "peer, ns", "allocations"})
	table, err := s.rowPerWorkload(name+": speed-up over the peer; then encode / decode / fresh", columns, set, func(w workload.Workload) ([]string, error) {
		d, err := s.duel(w, t, &notes)
		duels = append(duels, d)
		allocs := mapped(d.ours, func(r measure.Result) float64 { return r.Allocs })
		return slices.Concat([]string{report.Number(d.size)}, mapped(d.speedUps, report.Ratio), []string{
			report.Join(report.Ratio, d.narrow...), times(d.ours...), times(d.theirs...), report.Join(report.Number, allocs...),
		}), err
	})
	table.Notes = notes
	if err != nil || notes != nil || duels == nil || s.noPeers {
		return []report.Table{table}, err
	}
	s.duels[name] = duels
	return []report.Table{table, summaryTable(name, duels)}, nil
}

// duel times a workload here, in the peer, and in two twins, all in alternating rounds.
func (s *session) duel(w workload.Workload, t twin, notes *[]string) (d duel, err error) {
	batch, err := w.Load()
	if err != nil {
		return d, err
	}
	rival, err := s.rival(w, batch, notes)
	if err != nil {
		return d, err
	}
	var r []measure.Result
	err = withTwins(t.withoutAVX512(w), t.roomy(w), func(narrow, roomy *measure.Remote) error {
		var cases []measure.Case
		for j, ours := range jobCases(batch) {
			cases = append(cases, ours, rival.Case(jobs[j]), narrow.Case(jobs[j], w.Rotation))
		}
		r, err = s.Compare(append(cases, roomy.Case("fresh", w.Rotation))...)
		return err
	})
	err = errors.Join(err, rival.Close())
	if err != nil {
		return d, err
	}
	d = duel{Workload: w, size: meanSize(batch)}
	last := len(r) - 1
	for job := range slices.Chunk(r[:last], 3) {
		ours, theirs, narrow := job[0], job[1], job[2]
		d.ours, d.theirs = append(d.ours, ours), append(d.theirs, theirs)
		d.speedUps, d.narrow = append(d.speedUps, theirs.Ns/ours.Ns), append(d.narrow, theirs.Ns/narrow.Ns)
	}
	d.speedUps = append(d.speedUps, d.theirs[len(jobs)-1].Ns/r[last].Ns)
	return d, nil
}

// byColumn returns a statistic of each column of some figures of the duels.
func byColumn(duels []duel, figures func(duel) []float64, statistic func([]float64) float64) []float64 {
	results := make([]float64, len(figures(duels[0])))
	for i := range results {
		results[i] = statistic(mapped(duels, func(d duel) float64 { return figures(d)[i] }))
	}
	return results
}

func cappedMean(speedUps []float64) float64 {
	return measure.GeoMean(mapped(speedUps, func(v float64) float64 { return min(v, mostCounted) }))
}

func speedUps(d duel) []float64 { return d.speedUps }

func summaryTable(title string, duels []duel) report.Table {
	table := report.Table{Header: append([]string{fmt.Sprintf("%s, %d shapes", title, len(duels))}, columnTitles...)}
	add := func(name string, figures []float64) {
		table.Add(append([]string{name}, mapped(figures, report.Ratio)...)...)
	}
	add(fmt.Sprintf("geometric mean, each at most %dx", mostCounted), byColumn(duels, speedUps, cappedMean))
	add("the same, AVX-512 off", byColumn(duels, func(d duel) []float64 { return d.narrow }, cappedMean))
	add("median", byColumn(duels, speedUps, measure.Median))
	add("worst", byColumn(duels, speedUps, slices.Min))
	return table
}
