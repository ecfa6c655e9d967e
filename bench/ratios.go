package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/cdr/cdr/bench/measure"
	"github.com/cdr/cdr/bench/report"
	"github.com/cdr/cdr/bench/workload"
)

// jobs are the three columns of a ratio table, as flags and peers name them.
var jobs = [3]string{"encode", "decode", "fresh"}

// jobCases returns our side of each job.
func jobCases(b workload.Batch) [3]measure.Case {
	return [3]measure.Case{b.Append(), b.Unmarshal(), b.Fresh()}
}

// summary is a ratio table's speed-ups, by job.
type summary struct {
	rows []report.Group
	mean [3]float64
}

// duel is one workload's times.
type duel struct {
	ours, theirs         [3]measure.Result
	copy                 measure.Result
	stdEncode, stdDecode measure.Result
	size                 float64
}

func varyingTables(s *session) ([]report.Table, error) {
	return s.ratioTables("varying", "Varying messages", workload.Varying)
}

func fixedTables(s *session) ([]report.Table, error) {
	return s.ratioTables("fixed", "One message repeated", workload.Fixed)
}

func holdoutTables(s *session) ([]report.Table, error) {
	return s.ratioTables("holdout", "Varying messages, held out", workload.Holdout)
}

func (s *session) ratioTables(name, title string, set []workload.Workload) ([]report.Table, error) {
	table := report.Table{
		Title:  title + ": speed-up over the peer; then encode / decode / fresh",
		Header: []string{"workload", "bytes", "encode", "decode", "fresh", "cdr, ns", "peer, ns", "copy, ns", "allocations", "heap, MiB"},
	}
	var sum summary
	var ratios [3][]float64
	for _, w := range s.selected(set) {
		d, err := s.duel(w, &table.Notes)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", w.Name, err)
		}
		var ratio, allocs [3]float64
		for j := range jobs {
			ratio[j], allocs[j] = d.theirs[j].Ns/d.ours[j].Ns, d.ours[j].Allocs
			ratios[j] = append(ratios[j], ratio[j])
		}
		sum.rows = append(sum.rows, report.Group{Name: w.Name, Values: ratio[:]})
		table.Add(w.Name, report.Number(d.size), report.Ratio(ratio[0]), report.Ratio(ratio[1]), report.Ratio(ratio[2]),
			times(d.ours[:]...), times(d.theirs[:]...), times(d.copy), report.Join(report.Number, allocs[:]...),
			fmt.Sprintf("%.1f", d.copy.LiveHeap/(1<<20)))
		if d.stdEncode.Ns > 0 {
			table.Notes = append(table.Notes, fmt.Sprintf("On %s, `encoding/binary` takes %s ns to encode / decode: a speed-up of %s.",
				w.Name, times(d.stdEncode, d.stdDecode), report.Join(report.Ratio, d.stdEncode.Ns/d.ours[0].Ns, d.stdDecode.Ns/d.ours[1].Ns)))
		}
	}
	if len(sum.rows) == 0 {
		return nil, nil
	}
	for j := range jobs {
		sum.mean[j] = measure.GeoMean(ratios[j])
	}
	table.Add("geometric mean", "", report.Ratio(sum.mean[0]), report.Ratio(sum.mean[1]), report.Ratio(sum.mean[2]))
	s.headline[name] = sum
	return []report.Table{table}, nil
}

func (s *session) duel(w workload.Workload, notes *[]string) (d duel, err error) {
	batch, err := w.Load()
	if err != nil {
		return d, err
	}
	rival, err := s.rival(w, batch, notes)
	if err != nil {
		return d, err
	}
	defer func() { err = errors.Join(err, rival.Close()) }()
	var cases [9]measure.Case // ours and theirs for each job, copy, encoding/binary
	if !s.noPeers {
		cases[6] = batch.Copy()
		cases[7], cases[8] = batch.StdBinary()
	}
	for j, ours := range jobCases(batch) {
		if len(s.columns) == 0 || slices.Contains(s.columns, jobs[j]) {
			cases[2*j], cases[2*j+1] = ours, rival.Case(jobs[j])
		}
	}
	r, err := s.Compare(cases[:]...)
	if err != nil {
		return d, err
	}
	return duel{
		ours: [3]measure.Result{r[0], r[2], r[4]}, theirs: [3]measure.Result{r[1], r[3], r[5]},
		copy: r[6], stdEncode: r[7], stdDecode: r[8], size: meanSize(batch),
	}, nil
}
