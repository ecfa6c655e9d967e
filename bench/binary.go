package main

import (
	"bytes"
	std "encoding/binary"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/cdr/cdr/bench/measure"
	"github.com/cdr/cdr/bench/report"
	"github.com/cdr/cdr/bench/workload"
	"github.com/cdr/cdr/binary"
)

// fileHeader has members of every width, a bool and a blank, so that its memory
// and its bytes are laid out differently.
type fileHeader struct {
	Magic   [4]byte
	Version uint16
	Dirty   bool
	Size    uint64
	Kind    int8
	_       [3]byte
	Scale   float32
	Origin  [3]float64
	Check   uint16
}

type sample struct {
	Time    uint32
	Channel uint8
	Value   int16
}

// binaryValue is an argument for the six functions.
type binaryValue struct {
	name    string
	make    func() any
	structs bool
}

var binaryValues = []binaryValue{
	{"sample", func() any { return new(sample) }, true},
	{"pod", func() any { return new(workload.Pod) }, true},
	{"header", func() any { return new(fileHeader) }, true},
	{"1000-samples", func() any { return make([]sample, 1000) }, true},
	{"1000-pods", func() any { return make([]workload.Pod, 1000) }, true},
	{"100-headers", func() any { return make([]fileHeader, 100) }, true},
	{"uint32", func() any { return new(uint32) }, false},
	{"16-uint16", func() any { return make([]uint16, 16) }, false},
	{"1000-float32", func() any { return make([]float32, 1000) }, false},
	{"1000-bytes", func() any { return make([]byte, 1000) }, false},
}

var binaryFunctions = []string{"Read", "Write", "Size", "Append", "Encode", "Decode"}

// binaryPackage is the six functions of either package. Both sides pay for the
// call through a function value, which favours the slower one.
type binaryPackage struct {
	read           func(io.Reader, std.ByteOrder, any) error
	write          func(io.Writer, std.ByteOrder, any) error
	size           func(any) int
	append         func([]byte, std.ByteOrder, any) ([]byte, error)
	encode, decode func([]byte, std.ByteOrder, any) (int, error)
}

var (
	stdBinary = binaryPackage{std.Read, std.Write, std.Size, std.Append, std.Encode, std.Decode}
	ourBinary = binaryPackage{binary.Read, binary.Write, binary.Size, binary.Append, binary.Encode, binary.Decode}
)

// cases returns a Case for each of binaryFunctions, after checking that the
// package decodes random bytes into v and encodes v as encoding/binary does.
func (p binaryPackage) cases(order std.ByteOrder, v any) ([]measure.Case, error) {
	data := make([]byte, std.Size(v))
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	for i := range data {
		data[i] &^= 0x40 // no NaNs, whose bits encoding/binary may change
	}
	var encoded [2][]byte
	for i, pkg := range []binaryPackage{p, stdBinary} {
		_, err := pkg.decode(data, order, v)
		if err == nil {
			encoded[i], err = pkg.append(nil, order, v)
		}
		if err != nil {
			return nil, err
		}
	}
	if !bytes.Equal(encoded[0], encoded[1]) {
		return nil, fmt.Errorf("we wrote %.200x, encoding/binary %.200x", encoded[0], encoded[1])
	}
	buf, reader, writer := make([]byte, len(data)), new(bytes.Reader), new(bytes.Buffer)
	return []measure.Case{
		measure.Repeat(func() error { reader.Reset(data); return p.read(reader, order, v) }),
		measure.Repeat(func() error { writer.Reset(); return p.write(writer, order, v) }),
		measure.Repeat(func() error { p.size(v); return nil }),
		measure.Repeat(func() error { _, err := p.append(buf[:0], order, v); return err }),
		measure.Repeat(func() error { _, err := p.encode(buf, order, v); return err }),
		measure.Repeat(func() error { _, err := p.decode(data, order, v); return err }),
	}, nil
}

func binaryTables(s *session) ([]report.Table, error) {
	table := report.Table{
		Title:  "Package binary: speed-up over `encoding/binary`",
		Header: slices.Concat([]string{"value"}, binaryFunctions, []string{"allocations in all six, ours / theirs"}),
	}
	brief := measure.Config{Rounds: s.Rounds, Round: s.Round / 5} // there are 240 cases
	var structRatios []float64
	for _, value := range binaryValues {
		for _, order := range []std.ByteOrder{std.LittleEndian, std.BigEndian} {
			if !s.wants(value.name) {
				continue
			}
			ratios, allocs, err := compareBinary(brief, order, value)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", value.name, err)
			}
			if value.structs {
				structRatios = append(structRatios, ratios...)
			}
			table.Add(slices.Concat([]string{value.name + ", " + order.String()}, mapped(ratios, report.Ratio),
				[]string{report.Join(report.Number, allocs[:]...)})...)
		}
	}
	if structRatios != nil {
		s.binarySummary = fmt.Sprintf("On structs and slices of them, package `binary` is %s as fast as `encoding/binary` in the geometric mean, and %s at worst.",
			report.Ratio(measure.GeoMean(structRatios)), report.Ratio(slices.Min(structRatios)))
		table.Notes = []string{s.binarySummary}
	}
	swaps, err := swapTable(s)
	return []report.Table{table, swaps}, err
}

func compareBinary(c measure.Config, order std.ByteOrder, value binaryValue) (ratios []float64, allocs [2]float64, err error) {
	var cases []measure.Case
	for _, p := range []binaryPackage{ourBinary, stdBinary} {
		six, err := p.cases(order, value.make())
		if err != nil {
			return nil, allocs, err
		}
		cases = append(cases, six...)
	}
	r, err := c.Compare(cases...)
	if err != nil {
		return nil, allocs, err
	}
	for i := range binaryFunctions {
		ours, theirs := r[i], r[len(binaryFunctions)+i]
		ratios = append(ratios, theirs.Ns/ours.Ns)
		allocs[0] += math.Round(ours.Allocs)
		allocs[1] += math.Round(theirs.Allocs)
	}
	return ratios, allocs, nil
}

func swapTable(s *session) (report.Table, error) {
	const size = 1_000_000
	table := report.Table{
		Title:  "Swapping 1 MB: time as a multiple of `copy`",
		Header: []string{"value", "copy, ns", "Encode", "Decode"},
	}
	for _, v := range []any{make([]uint16, size/2), make([]float32, size/4), make([]float64, size/8)} {
		name := fmt.Sprintf("%T", v)
		if !s.wants(name) {
			continue
		}
		six, err := ourBinary.cases(std.BigEndian, v)
		if err != nil {
			return table, err
		}
		from, to := bytes.Repeat([]byte{1}, size), make([]byte, size)
		r, err := s.Compare(measure.Repeat(func() error { copy(to, from); return nil }),
			six[slices.Index(binaryFunctions, "Encode")], six[slices.Index(binaryFunctions, "Decode")])
		if err != nil {
			return table, err
		}
		table.Add(name, times(r[0]), timeRatio(r[1], r[0]), timeRatio(r[2], r[0]))
	}
	return table, nil
}
