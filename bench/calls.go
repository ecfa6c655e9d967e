package main

import (
	"fmt"
	"slices"

	"github.com/cdr/cdr"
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
	{"Unmarshal-ZeroCopy", func(b workload.Batch) measure.Case { return b.Unmarshal(cdr.ZeroCopy) }},
	{"Decoder", workload.Batch.Decoder},
	{"Unmarshal-fresh", func(b workload.Batch) measure.Case { return b.Fresh() }},
	{"Unmarshal-fresh-ZeroCopy", func(b workload.Batch) measure.Case { return b.Fresh(cdr.ZeroCopy) }},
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
	if err != nil {
		return nil, err
	}
	keys, err := s.columnPerWorkload("Key hashes: ns (allocations)", []string{"KeyHash"}, workload.Keyed, func(w workload.Workload) ([]string, error) {
		batch, err := w.Load()
		if err != nil {
			return nil, err
		}
		results, err := s.Compare(batch.KeyHash())
		return mapped(results, timeAndAllocs), err
	})
	return []report.Table{table, keys}, err
}

// encoding is a set of options. Those that are not CDR need a fixed layout.
type encoding struct {
	name        string
	opts        []cdr.Option
	bothSides   bool // the decoder needs the options too
	fixedLayout bool
}

var encodings = []encoding{
	{name: "XCDR1, little endian", opts: []cdr.Option{cdr.XCDR1}},
	{name: "XCDR1, big endian", opts: []cdr.Option{cdr.XCDR1, cdr.BigEndian}},
	{name: "XCDR2, little endian", opts: []cdr.Option{cdr.XCDR2}},
	{name: "XCDR2, big endian", opts: []cdr.Option{cdr.XCDR2, cdr.BigEndian}},
	{name: "FastDDS", opts: []cdr.Option{cdr.FastDDS}, bothSides: true},
	{name: "XCDR1, no header", opts: []cdr.Option{cdr.XCDR1, cdr.NoHeader}, bothSides: true},
	{name: "Packed", opts: []cdr.Option{cdr.Packed}, bothSides: true, fixedLayout: true},
	{name: "Packed, big endian", opts: []cdr.Option{cdr.Packed, cdr.BigEndian}, bothSides: true, fixedLayout: true},
	{name: "Native", opts: []cdr.Option{cdr.Native}, bothSides: true, fixedLayout: true},
}

func encodingTables(s *session) ([]report.Table, error) {
	names := mapped(encodings, func(e encoding) string { return e.name })
	set := workload.Named("pod", "odometry", "mutable", "detections", "markers", "path")
	table, err := s.columnPerWorkload("Each encoding: ns to Append / Unmarshal into a reused value", names, set, func(w workload.Workload) ([]string, error) {
		cases := make([]measure.Case, 2*len(encodings))
		for i, e := range encodings {
			if e.fixedLayout && w.Name != "pod" {
				continue
			}
			batch, err := w.Load(e.opts...)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", e.name, err)
			}
			cases[2*i], cases[2*i+1] = batch.Append(), batch.Unmarshal()
			if e.bothSides {
				cases[2*i+1] = batch.Unmarshal(e.opts...)
			}
		}
		results, err := s.Compare(cases...)
		return mapped(slices.Collect(slices.Chunk(results, 2)), func(pair []measure.Result) string { return times(pair...) }), err
	})
	return []report.Table{table}, err
}
