package main

import (
	"errors"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/cdr/cdr/bench/measure"
	"github.com/cdr/cdr/bench/report"
	"github.com/cdr/cdr/codec"
)

type plainReading struct {
	Time   int64
	Values [10]float32
}

type taggedReading struct {
	_      struct{} `cdr:"final"`
	Frame  string
	Values []float32
}

func codecTable(s *session) (report.Table, error) {
	table := report.Table{
		Title:  "Package codec: ns (allocations)",
		Header: []string{"value", "family", "bytes", "MarshalLoan", "Unmarshal, reused value"},
	}
	moment := time.Unix(1_700_000_000, 5).UTC()
	err := errors.Join(
		timeCodec(s, &table, "bytes", make([]byte, 64)),
		timeCodec(s, &table, "64KiB-bytes", make([]byte, 64<<10)),
		timeCodec(s, &table, "envelope", codec.Dynamic{Name: "reading", Payload: make([]byte, 64)}),
		timeCodec(s, &table, "tagged", taggedReading{Frame: "imu_link", Values: make([]float32, 10)}),
		timeCodec(s, &table, "timestamp", timestamppb.New(moment)),
		timeCodec(s, &table, "time", moment),
		timeCodec(s, &table, "string", strings.Repeat("x", 64)),
		timeCodec(s, &table, "plain", plainReading{}))
	return table, err
}

func timeCodec[T any](s *session, table *report.Table, name string, v T) error {
	c, err := codec.For[T]()
	if err != nil || !s.wants(name) {
		return err
	}
	payload, err := c.Marshal(&v)
	if err != nil {
		return err
	}
	loan := func(size int) ([]byte, error) { return payload[:size], nil }
	r, err := s.Compare(
		measure.Repeat(func() error { _, err := c.MarshalLoan(&v, loan); return err }),
		measure.Repeat(func() error { return c.Unmarshal(payload, &v) }))
	if err == nil {
		table.Add(name, c.Family().String(), report.Number(float64(len(payload))), timeAndAllocs(r[0]), timeAndAllocs(r[1]))
	}
	return err
}
