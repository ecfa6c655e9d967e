package cdr

import (
	"reflect"
	"testing"
	"time"
)

// BenchmarkCompile times the part of a type's first use that reads its Go declaration.
func BenchmarkCompile(b *testing.B) {
	type vector struct{ X, Y, Z float64 }
	type header struct {
		Stamp   time.Time
		FrameID string
	}
	type plain struct {
		Header            header
		Position, Speed   vector
		Covariance        [9]float64
		Names             []string
		Sequence, Quality uint32
	}
	type tagged struct {
		_       struct{}         `cdr:"mutable,autoid=hash,name=vehicle::State"`
		ID      uint64           `cdr:"key"`
		Place   *vector          `cdr:"optional"`
		Battery []byte           `cdr:"bound=32,name=battery_status"`
		Counts  map[string]int   `cdr:"key.bound=8,as=int32"`
		Limit   Optional[uint16] `cdr:"id=9"`
	}
	for _, t := range []reflect.Type{reflect.TypeFor[plain](), reflect.TypeFor[tagged]()} {
		b.Run(t.Name(), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := compile(t, 0); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
