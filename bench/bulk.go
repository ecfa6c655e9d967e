package main

import (
	"slices"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/bench/report"
	"github.com/cdr/cdr/bench/workload"
)

func bulkTables(s *session) ([]report.Table, error) {
	set := slices.Concat(workload.Named("mesh", "laser", "scan", "scan-be"), []workload.Workload{
		workload.PointList(10_000), workload.PointList(100_000),
		workload.Cloud(200 << 10), workload.Cloud(2 << 20), workload.Cloud(20 << 20),
	})
	columns := []string{"bytes", "copy, ns", "encode", "decode", "Clone, ns", "fresh", "ZeroCopy, ns"}
	table, err := s.rowPerWorkload("Bulk data: time as a multiple of `copy`, or for fresh values of `bytes.Clone`", columns, set, func(w workload.Workload) ([]string, error) {
		b, err := w.Load()
		if err != nil {
			return nil, err
		}
		r, err := s.Compare(b.Copy(), b.Append(), b.Unmarshal(), b.Clone(), b.Fresh(), b.Fresh(cdr.ZeroCopy))
		if err != nil {
			return nil, err
		}
		return []string{report.Number(meanSize(b)), times(r[0]), timeRatio(r[1], r[0]), timeRatio(r[2], r[0]),
			times(r[3]), timeRatio(r[4], r[3]), times(r[5])}, nil
	})
	return []report.Table{table}, err
}
