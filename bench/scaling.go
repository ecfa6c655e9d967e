package main

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"testing/iotest"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/bench/measure"
	"github.com/cdr/cdr/bench/report"
	"github.com/cdr/cdr/bench/workload"
	"github.com/cdr/cdr/binary"
	"github.com/cdr/cdr/dynamic"
	"github.com/cdr/cdr/gen"
	"github.com/cdr/cdr/idl"
	"github.com/cdr/cdr/ros2/nav_msgs"
	"github.com/cdr/cdr/rosmsg"
	"github.com/cdr/cdr/xtypes"
)

// namedCase is a row of the scaling table at one size.
type namedCase struct {
	name string
	measure.Case
}

// discarding returns the Case of a call whose result is not needed.
func discarding[R any](name string, op func() (R, error)) namedCase {
	return namedCase{name, measure.Repeat(func() error { _, err := op(); return err })}
}

// valueCases returns the interfaces that take values, on n poses or records.
func valueCases(n int) ([]namedCase, error) {
	d, err := loadJSON(workload.Path(n))
	if err != nil {
		return nil, err
	}
	payload := d.payloads[0]
	key := struct {
		Key []uint32 `cdr:"key"`
	}{make([]uint32, n)}
	records, packed := make([]sample, n), make([]byte, n*binary.Size(sample{}))
	dynamics := d.jobCases()
	return append(mapped(calls, func(c call) namedCase { return namedCase{c.name, c.of(d.structs)} }),
		namedCase{"Decoder-bytewise", measure.Repeat(func() error {
			return cdr.NewDecoder(iotest.OneByteReader(bytes.NewReader(payload))).Decode(new(nav_msgs.Path))
		})},
		discarding("KeyHash", func() ([16]byte, error) { return cdr.KeyHash(&key) }),
		namedCase{"binary.Read", measure.Repeat(func() error { return binary.Read(bytes.NewReader(packed), binary.BigEndian, records) })},
		namedCase{"binary.Write", measure.Repeat(func() error { return binary.Write(io.Discard, binary.BigEndian, records) })},
		namedCase{"dynamic.Append", dynamics[0]},
		namedCase{"dynamic.Decode", dynamics[2]},
		discarding("dynamic.AppendJSON", func() ([]byte, error) { return d.codec.AppendJSON(nil, payload) }),
		discarding("dynamic.ParseJSON", func() (dynamic.Value, error) { return d.codec.ParseJSON(d.texts[0]) }),
		namedCase{"dynamic.Explain", measure.Repeat(func() error { return d.codec.Explain(payload, func(dynamic.Span) {}) })},
	), nil
}

// schemaCases returns the interfaces that take schemas, on a struct with a member
// of each of n other structs.
func schemaCases(n int) ([]namedCase, error) {
	var members, parts strings.Builder
	for i := range n {
		fmt.Fprintf(&members, "Part%d part_%[1]d\n", i)
		fmt.Fprintf(&parts, "%s\nMSG: big/Part%d\nint32 id\nstring name\nfloat64[] samples\n", strings.Repeat("=", 80), i)
	}
	msgText := members.String() + parts.String()
	parse := func() (*xtypes.Type, error) { return rosmsg.ParseRecord("big/msg/Whole", "ros2msg", msgText) }
	t, err := parse()
	if err != nil {
		return nil, err
	}
	twin, err := parse()
	if err != nil {
		return nil, err
	}
	idlText, err := idl.Format(t)
	if err != nil {
		return nil, err
	}
	schema, err := idl.Parse("big.idl", []byte(idlText))
	if err != nil {
		return nil, err
	}
	return []namedCase{
		discarding("rosmsg.ParseRecord", parse),
		discarding("rosmsg.Hash", func() (string, error) { return rosmsg.Hash(t) }),
		discarding("idl.Parse", func() (*xtypes.Schema, error) { return idl.Parse("big.idl", []byte(idlText)) }),
		discarding("idl.Format", func() (string, error) { return idl.Format(t) }),
		discarding("gen.Source", func() ([]byte, error) { return gen.Source(schema, "big") }),
		discarding("dynamic.New", func() (*dynamic.Codec, error) { return dynamic.New(t) }),
		discarding("TypeInformation", t.TypeInformation),
		{"Assignable", measure.Repeat(func() error { return xtypes.Assignable(t, twin) })},
	}, nil
}

func scalingTables(s *session) ([]report.Table, error) {
	values, err := s.scalingTable("Ten times the value: 1,000 and 10,000 elements", 1000, valueCases)
	if err != nil {
		return nil, err
	}
	schemas, err := s.scalingTable("Ten times the schema: 100 and 1,000 structs", 100, schemaCases)
	return []report.Table{values, schemas}, err
}

func (s *session) scalingTable(title string, n int, cases func(n int) ([]namedCase, error)) (report.Table, error) {
	table := report.Table{Title: title, Header: []string{"interface", "time", "memory", "ns", "bytes allocated"}}
	small, err := cases(n)
	if err != nil {
		return table, err
	}
	large, err := cases(10 * n)
	if err != nil {
		return table, err
	}
	for i := range small {
		if !s.wants(small[i].name) {
			continue
		}
		r, err := s.halved().Compare(small[i].Case, large[i].Case)
		if err != nil {
			return table, fmt.Errorf("%s: %w", small[i].name, err)
		}
		memory, allocated := "-", "-"
		if r[0].Allocs >= 0.5 {
			memory, allocated = report.Ratio(r[1].Bytes/r[0].Bytes), report.Join(report.Number, r[0].Bytes, r[1].Bytes)
		}
		table.Add(small[i].name, timeRatio(r[1], r[0]), memory, times(r...), allocated)
	}
	return table, nil
}
