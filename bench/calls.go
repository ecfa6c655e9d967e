package main

import (
	"github.com/cdr/cdr/bench/measure"
	"github.com/cdr/cdr/bench/report"
	"github.com/cdr/cdr/bench/workload"
)

// call is a way into the root package.
type call struct {
	name string
	of   func(workload.Batch) measure.Case
}

var calls = []call{
	{"Append", workload.Batch.Append},
	{"Codec.Append", workload.Batch.CodecAppend},
	{"MarshalTo", workload.Batch.MarshalTo},
	{"Marshal", workload.Batch.Marshal},
	{"Size", workload.Batch.Size},
	{"Encoder", workload.Batch.Encoder},
	{"Unmarshal", func(b workload.Batch) measure.Case { return b.Unmarshal() }},
	{"Codec.Unmarshal", workload.Batch.CodecUnmarshal},
	{"Decoder", workload.Batch.Decoder},
	{"Unmarshal-fresh", func(b workload.Batch) measure.Case { return b.Fresh() }},
}

func callTables(s *session) ([]report.Table, error) {
	names := mapped(calls, func(c call) string { return c.name })
	set := workload.Named("pod", "odometry", "log", "mutable", "markers", "path", "cloud")
	table, err := s.columnPerWorkload("Each call: ns (allocations)", names, set, func(w workload.Workload) ([]string, error) {
		batch, err := w.Load()
		if err != nil {
			return nil, err
		}
		results, err := s.Compare(mapped(calls, func(c call) measure.Case { return c.of(batch) })...)
		return mapped(results, timeAndAllocs), err
	})
	return []report.Table{table}, err
}
