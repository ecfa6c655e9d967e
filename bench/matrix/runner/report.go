package runner

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/cdr/cdr/bench/matrix/cell"
	"github.com/cdr/cdr/bench/measure"
	"github.com/cdr/cdr/bench/report"
)

// timing is a cell's results.
type timing struct {
	cell.Cell
	ours, peer measure.Result
}

func (t timing) speedUp() float64 { return t.peer.Ns / t.ours.Ns }

func groupBy(timings []timing, key func(timing) string) map[string][]timing {
	groups := map[string][]timing{}
	for _, t := range timings {
		groups[key(t)] = append(groups[key(t)], t)
	}
	return groups
}

// printReport prints the cells, worst first, and then a summary of each call and of
// each comparison with the library itself.
func printReport(timings []timing, flags cell.Flags) {
	slices.SortFunc(timings, func(a, b timing) int { return cmp.Compare(a.speedUp(), b.speedUp()) })
	peers := groupBy(timings, func(t timing) string { return t.Versus })
	for _, versus := range slices.Sorted(maps.Keys(peers)) {
		if !flags.Summary {
			fmt.Println(cellTable(peers[versus], flags.Top))
		}
	}
	summary := report.Table{Header: []string{"speed-up", "cells", "geometric mean", "median", "worst", "worst cell"}}
	add := func(name string, group []timing) {
		var ratios []float64
		for _, t := range group {
			ratios = append(ratios, t.speedUp())
		}
		summary.Add(name, fmt.Sprint(len(group)), report.Ratio(measure.GeoMean(ratios)), report.Ratio(measure.Median(ratios)),
			report.Ratio(ratios[0]), group[0].String())
	}
	groups := groupBy(timings, func(t timing) string { return cmp.Or(t.Versus, t.Ours.Call.Name) })
	for _, name := range slices.Sorted(maps.Keys(groups)) {
		add(name, groups[name])
	}
	if all := peers[""]; all != nil {
		add("all against plain Go", all)
	}
	fmt.Print(summary)
}

func cellTable(timings []timing, top int) report.Table {
	table := report.Table{Header: []string{"cell", "ours, ns", "peer, ns", "speed-up", "ns more", "allocations", "bytes allocated"}}
	for _, t := range timings[:min(cmp.Or(top, len(timings)), len(timings))] {
		table.Add(t.String(), report.Number(t.ours.Ns), report.Number(t.peer.Ns), report.Ratio(t.speedUp()),
			fmt.Sprintf("%+.1f", t.ours.Ns-t.peer.Ns),
			report.Join(report.Number, t.ours.Allocs, t.peer.Allocs), report.Join(report.Number, t.ours.Bytes, t.peer.Bytes))
	}
	return table
}
