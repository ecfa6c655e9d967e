package builtin_interfaces

import (
	"math"
	"testing"
	"time"
)

func TestTime(t *testing.T) {
	for want, goTime := range map[Time]time.Time{
		{}:                            time.Unix(0, 0),
		{Sec: 1700000000, Nanosec: 5}: time.Date(2023, 11, 14, 22, 13, 20, 5, time.UTC),
		{Sec: -1, Nanosec: 999999999}: time.Unix(0, -1),
		{Sec: math.MaxInt32}:          time.Date(2038, 1, 19, 3, 14, 7, 0, time.UTC),
	} {
		if got, err := TimeOf(goTime); err != nil || got != want || !got.AsTime().Equal(goTime) {
			t.Errorf("%v: got %v (%v), %v; want %v", goTime, got, got.AsTime(), err, want)
		}
	}
	if got, err := TimeOf(time.Time{}); err != nil || got != (Time{}) {
		t.Errorf("the zero time: got %v, %v", got, err)
	}
	for _, sec := range []int64{math.MaxInt32 + 1, math.MinInt32 - 1} {
		if got, err := TimeOf(time.Unix(sec, 0)); err == nil {
			t.Errorf("%d s: got %v, want an error", sec, got)
		}
	}
}

func TestDuration(t *testing.T) {
	for d, want := range map[time.Duration]Duration{
		0:                           {},
		1500 * time.Millisecond:     {Sec: 1, Nanosec: 5e8},
		-1500 * time.Millisecond:    {Sec: -2, Nanosec: 5e8},
		math.MinInt32 * time.Second: {Sec: math.MinInt32},
	} {
		if got, err := DurationOf(d); err != nil || got != want || got.AsDuration() != d {
			t.Errorf("%v: got %v (%v), %v; want %v", d, got, got.AsDuration(), err, want)
		}
	}
	if got, err := DurationOf(math.MaxInt64); err == nil {
		t.Errorf("got %v, want an error", got)
	}
}
