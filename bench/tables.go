package main

import (
	"fmt"
	"slices"

	"github.com/cdr/cdr/bench/measure"
	"github.com/cdr/cdr/bench/report"
	"github.com/cdr/cdr/bench/workload"
)

// cells times one workload and formats the results.
type cells func(workload.Workload) ([]string, error)

// selected returns the workloads that -only lets through.
func (s *session) selected(set []workload.Workload) []workload.Workload {
	return slices.DeleteFunc(slices.Clone(set), func(w workload.Workload) bool { return !s.wants(w.Name) })
}

// rowPerWorkload returns a table with the given columns after the workload's name.
func (s *session) rowPerWorkload(title string, columns []string, set []workload.Workload, row cells) (report.Table, error) {
	table := report.Table{Title: title, Header: append([]string{"workload"}, columns...)}
	for _, w := range s.selected(set) {
		cells, err := row(w)
		if err != nil {
			return table, fmt.Errorf("%s: %w", w.Name, err)
		}
		table.Add(append([]string{w.Name}, cells...)...)
	}
	return table, nil
}

// columnPerWorkload is rowPerWorkload on its side.
func (s *session) columnPerWorkload(title string, rows []string, set []workload.Workload, column cells) (report.Table, error) {
	upright, err := s.rowPerWorkload(title, rows, set, column)
	if err != nil || len(upright.Rows) == 0 {
		return report.Table{}, err
	}
	table := report.Table{Title: title}
	for i, name := range upright.Header {
		table.Add(append([]string{name}, mapped(upright.Rows, func(row []string) string { return row[i] })...)...)
	}
	table.Header, table.Rows = table.Rows[0], table.Rows[1:]
	return table, nil
}

func mapped[T, R any](items []T, f func(T) R) []R {
	results := make([]R, len(items))
	for i, item := range items {
		results[i] = f(item)
	}
	return results
}

func meanSize(b workload.Batch) float64 {
	total := 0
	for _, payload := range b.Payloads() {
		total += len(payload)
	}
	return float64(total) / float64(len(b.Payloads()))
}

// times formats the nanoseconds of several results for one cell.
func times(results ...measure.Result) string {
	return report.Join(report.Number, mapped(results, func(r measure.Result) float64 { return r.Ns })...)
}

func timeAndAllocs(r measure.Result) string {
	return fmt.Sprintf("%s (%s)", times(r), report.Number(r.Allocs))
}

// timeRatio formats how many times longer a takes than b.
func timeRatio(a, b measure.Result) string { return report.Ratio(a.Ns / b.Ns) }

// addMeans ends a table with the geometric means of its first columns of ratios.
func addMeans(table *report.Table, columns [][]float64) {
	if len(table.Rows) > 0 {
		table.Add(append([]string{"geometric mean"}, mapped(mapped(columns, measure.GeoMean), report.Ratio)...)...)
	}
}
