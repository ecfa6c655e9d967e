package binary_test

import (
	"bytes"
	std "encoding/binary"
	"fmt"
	"io"
	"math"
	"testing"
	"time"

	"github.com/cdr/cdr/binary"
)

type (
	pod struct {
		Stamp  int64
		Values [10]float32
	}
	point  struct{ X, Y, Z float64 }
	padded struct {
		ID    uint8
		Value float64
		Count uint16
		Valid bool
	}
	fileHeader struct {
		Magic                [4]byte
		Major, Minor         uint16
		Flags                uint32
		_                    [4]byte
		Created, Modified    int64
		Origin, Extent       point
		Compressed, Checked  bool
		Entries, First, Last uint32
	}
)

type workload struct {
	name string
	data any
}

// benchLoop calls a function of our package, or of encoding/binary, n times.
type benchLoop func(fast bool, n int, buf []byte, order binary.ByteOrder, data any) error

type call struct {
	name string
	loop benchLoop
}

// calls are the six functions as benchmarks of data. They spell out both packages,
// since a call through a function value would hide part of the difference.
var calls = []call{
	{"Size", func(fast bool, n int, buf []byte, _ binary.ByteOrder, data any) error {
		size := 0
		for range n {
			if fast {
				size = binary.Size(data)
			} else {
				size = std.Size(data)
			}
		}
		if size != len(buf) {
			return fmt.Errorf("size %d, want %d", size, len(buf))
		}
		return nil
	}},
	{"Append", func(fast bool, n int, buf []byte, order binary.ByteOrder, data any) (err error) {
		for range n {
			if fast {
				_, err = binary.Append(buf[:0], order, data)
			} else {
				_, err = std.Append(buf[:0], order, data)
			}
		}
		return err
	}},
	{"Encode", func(fast bool, n int, buf []byte, order binary.ByteOrder, data any) (err error) {
		for range n {
			if fast {
				_, err = binary.Encode(buf, order, data)
			} else {
				_, err = std.Encode(buf, order, data)
			}
		}
		return err
	}},
	{"Decode", func(fast bool, n int, buf []byte, order binary.ByteOrder, data any) (err error) {
		for range n {
			if fast {
				_, err = binary.Decode(buf, order, data)
			} else {
				_, err = std.Decode(buf, order, data)
			}
		}
		return err
	}},
	{"Write", writeLoop(func(w io.Writer) io.Writer { return w })},
	{"Read", readLoop(func(r io.Reader) io.Reader { return r })},
}

func writeLoop(wrap func(io.Writer) io.Writer) benchLoop {
	return func(fast bool, n int, buf []byte, order binary.ByteOrder, data any) (err error) {
		out := bytes.NewBuffer(buf)
		w := wrap(out)
		for range n {
			if out.Reset(); fast {
				err = binary.Write(w, order, data)
			} else {
				err = std.Write(w, order, data)
			}
		}
		return err
	}
}

func readLoop(wrap func(io.Reader) io.Reader) benchLoop {
	return func(fast bool, n int, buf []byte, order binary.ByteOrder, data any) (err error) {
		in := new(bytes.Reader)
		r := wrap(in)
		for range n {
			if in.Reset(buf); fast {
				err = binary.Read(r, order, data)
			} else {
				err = std.Read(r, order, data)
			}
		}
		return err
	}
}

// fastest returns the nanoseconds a call in the best of many short rounds, which a
// busy machine disturbs least.
func fastest(b *testing.B, loop func(n int) error) float64 {
	best := math.Inf(1)
	for n, rounds := 1, 0; rounds < 20; {
		start := time.Now()
		if err := loop(n); err != nil {
			b.Fatal(err)
		}
		took := time.Since(start)
		if took < 200*time.Microsecond {
			n *= 2
			continue
		}
		best = min(best, float64(took)/float64(n))
		rounds++
	}
	return best
}

// compare times both packages on every workload, call and byte order. It reports
// each speed-up, and then their geometric mean and the least.
func compare(b *testing.B, calls []call, workloads ...workload) {
	logSum, count, least := 0.0, 0.0, math.Inf(1)
	for _, w := range workloads {
		buf := make([]byte, std.Size(w.data))
		for _, c := range calls {
			for _, order := range []binary.ByteOrder{binary.LittleEndian, binary.BigEndian} {
				fast, standard := math.Inf(1), math.Inf(1)
				b.Run(fmt.Sprintf("%s/%s/%v", w.name, c.name, order), func(b *testing.B) {
					for b.Loop() {
						fast = min(fast, fastest(b, func(n int) error { return c.loop(true, n, buf, order, w.data) }))
						standard = min(standard, fastest(b, func(n int) error { return c.loop(false, n, buf, order, w.data) }))
					}
					b.ReportMetric(fast, "ns/op")
					b.ReportMetric(standard, "std-ns/op")
					b.ReportMetric(standard/fast, "x")
					logSum, count, least = logSum+math.Log(standard/fast), count+1, min(least, standard/fast)
				})
			}
		}
	}
	b.Run("all", func(b *testing.B) {
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(math.Exp(logSum/count), "geomean-x")
		b.ReportMetric(least, "least-x")
	})
}

var (
	structs = []workload{
		{"pod", new(pod)}, {"padded", new(padded)}, {"header", new(fileHeader)},
		{"points", make([]point, 10000)}, {"padded1000", make([]padded, 1000)}, {"headers16", make([]fileHeader, 16)},
	}
	primitives = []workload{
		{"bool", new(bool)}, {"uint8", new(uint8)}, {"uint16", new(uint16)}, {"int32", new(int32)}, {"float64", new(float64)},
		{"bytes4", make([]byte, 4)}, {"bytes1000", make([]byte, 1000)}, {"bools3", make([]bool, 3)}, {"bools1000", make([]bool, 1000)},
		{"uint16s1", make([]uint16, 1)}, {"int32s3", make([]int32, 3)}, {"float32s1000", make([]float32, 1000)},
	}
)

func BenchmarkStructs(b *testing.B) { compare(b, calls, structs...) }

func BenchmarkPrimitives(b *testing.B) { compare(b, calls, primitives...) }

// BenchmarkOtherStreams hides the stream's type, as a file or a socket would.
func BenchmarkOtherStreams(b *testing.B) {
	compare(b, []call{
		{"Write", writeLoop(func(w io.Writer) io.Writer { return struct{ io.Writer }{w} })},
		{"Read", readLoop(func(r io.Reader) io.Reader { return struct{ io.Reader }{r} })},
	}, append(structs, primitives...)...)
}

// BenchmarkSwap sets swapping 1 MB of float32 against copying it.
func BenchmarkSwap(b *testing.B) {
	values, plain, buf := make([]float32, 1<<18), make([]byte, 1<<20), make([]byte, 1<<20)
	for i := range values { // untouched pages would all be one page of zeros
		values[i], plain[4*i] = float32(i), byte(i)
	}
	swapping, copying := math.Inf(1), math.Inf(1)
	for b.Loop() {
		swapping = min(swapping, fastest(b, func(n int) (err error) {
			for range n {
				_, err = binary.Encode(buf, binary.BigEndian, values)
			}
			return err
		}))
		copying = min(copying, fastest(b, func(n int) error {
			for range n {
				copy(buf, plain)
			}
			return nil
		}))
	}
	b.ReportMetric(swapping, "ns/op")
	b.ReportMetric(swapping/copying, "copies")
}
