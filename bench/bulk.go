package main

import (
	"slices"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/bench/measure"
	"github.com/cdr/cdr/bench/report"
	"github.com/cdr/cdr/bench/workload"
)

func bulkSet() []workload.Workload {
	return slices.Concat(workload.Named("mesh", "laser", "scan", "scan-be"), []workload.Workload{
		workload.PointList(10_000), workload.PointList(100_000),
		workload.Cloud(200 << 10), workload.Cloud(2 << 20), workload.Cloud(20 << 20),
	})
}

func bulkTables(s *session) ([]report.Table, error) {
	columns := []string{"bytes", "copy, ns", "encode", "decode", "Clone, ns", "fresh"}
	table, err := s.rowPerWorkload("Bulk data: time as a multiple of `copy`, or for fresh values of `bytes.Clone`", columns, bulkSet(), func(w workload.Workload) ([]string, error) {
		b, err := w.Load()
		if err != nil {
			return nil, err
		}
		r, err := s.Compare(b.Copy(), b.Append(), b.Unmarshal(), b.Clone(), b.Fresh())
		if err != nil {
			return nil, err
		}
		return []string{report.Number(meanSize(b)), times(r[0]), timeRatio(r[1], r[0]), timeRatio(r[2], r[0]),
			times(r[3]), timeRatio(r[4], r[3])}, nil
	})
	if err != nil {
		return nil, err
	}
	views, err := viewTable(s)
	return []report.Table{table, views}, err
}

func zeroCopyTables(s *session) ([]report.Table, error) {
	table, err := s.rowPerWorkload("Decoding with `cdr.ZeroCopy`: ns", []string{"bytes", "reused value", "fresh value"}, bulkSet(), func(w workload.Workload) ([]string, error) {
		b, err := w.Load()
		if err != nil {
			return nil, err
		}
		r, err := s.Compare(b.Unmarshal(cdr.ZeroCopy), b.Fresh(cdr.ZeroCopy))
		if err != nil {
			return nil, err
		}
		return []string{report.Number(meanSize(b)), times(r[0]), times(r[1])}, nil
	})
	return []report.Table{table}, err
}

func viewTable(s *session) (report.Table, error) {
	table := report.Table{Title: "A view of structs in the Native layout: ns", Header: []string{"call", "24 kB", "24 MB"}}
	if !s.wants("ViewSlice") {
		return table, nil
	}
	type point struct{ X, Y, Z float64 }
	r, err := s.Compare(mapped([]int{24e3, 24e6}, func(size int) measure.Case {
		data := make([]byte, size)
		return measure.Repeat(func() error { _, err := cdr.ViewSlice[point](data, cdr.Native); return err })
	})...)
	if err == nil {
		table.Add("ViewSlice", times(r[0]), times(r[1]))
	}
	return table, err
}
