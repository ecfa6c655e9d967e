package cdr_test

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/cdr/cdr"
)

// scripted is a type whose bytes a test decides.
type scripted struct {
	write func(*cdr.Writer)
	read  func(*cdr.Reader)
}

func (s scripted) MarshalCDR(w *cdr.Writer) error    { s.write(w); return nil }
func (s *scripted) UnmarshalCDR(r *cdr.Reader) error { s.read(r); return nil }

// between puts a value where it needs padding, and shows where it ends.
type between[T any] struct {
	Before uint8
	Value  T
	After  uint8
}

// methodPair is a method of Writer and its counterpart of Reader, with a value that they carry.
type methodPair struct {
	writer, reader string
	value          any
	plain          any // the struct that has the same bytes
	write          func(*cdr.Writer)
	read           func(*cdr.Reader) any
}

func pairOf[T any](name string, value T, write func(*cdr.Writer, T), read func(*cdr.Reader) T) methodPair {
	return methodPair{
		writer: name, reader: name, value: value, plain: between[T]{1, value, 2},
		write: func(w *cdr.Writer) { write(w, value) },
		read:  func(r *cdr.Reader) any { return read(r) },
	}
}

func methodPairs() []methodPair {
	type (
		W = cdr.Writer
		R = cdr.Reader
	)
	text := pairOf("String", "größe", (*W).String, (*R).Text)
	text.reader = "Text"
	count := pairOf("Count", []int64{-1, 2}, func(w *W, list []int64) {
		w.Count(len(list))
		for _, n := range list {
			w.Int64(n)
		}
	}, func(r *R) (list []int64) {
		for range r.Count(8) {
			list = append(list, r.Int64())
		}
		return list
	})
	return []methodPair{
		pairOf("Bool", true, (*W).Bool, (*R).Bool),
		pairOf("Int8", -2, (*W).Int8, (*R).Int8),
		pairOf("Uint8", 0xf1, (*W).Uint8, (*R).Uint8),
		pairOf("Int16", -0x102, (*W).Int16, (*R).Int16),
		pairOf("Uint16", 0xf1f2, (*W).Uint16, (*R).Uint16),
		pairOf("Int32", -0x1020304, (*W).Int32, (*R).Int32),
		pairOf("Uint32", 0xf1f2f3f4, (*W).Uint32, (*R).Uint32),
		pairOf("Int64", -0x102030405060708, (*W).Int64, (*R).Int64),
		pairOf("Uint64", 0xf1f2f3f4f5f6f7f8, (*W).Uint64, (*R).Uint64),
		pairOf("Float32", -math.Pi, (*W).Float32, (*R).Float32),
		pairOf("Float64", -math.Pi, (*W).Float64, (*R).Float64),
		pairOf("Bytes", [5]byte{1, 2, 3, 4, 5}, func(w *W, b [5]byte) { w.Bytes(b[:]) }, func(r *R) [5]byte {
			b := [5]byte{9, 9, 9, 9, 9}
			r.Bytes(b[:])
			return b
		}),
		text, count,
	}
}

var marshalerFormats = map[string]struct {
	opts    []cdr.Option
	isXCDR2 bool
}{
	"XCDR1":            {opts: options(cdr.XCDR1)},
	"XCDR1 big-endian": {opts: options(cdr.XCDR1, cdr.BigEndian)},
	"XCDR2":            {opts: options(cdr.XCDR2), isXCDR2: true},
	"XCDR2 big-endian": {opts: options(cdr.XCDR2, cdr.BigEndian), isXCDR2: true},
	"FastDDS":          {opts: options(cdr.FastDDS)},
	"NoHeader":         {opts: options(cdr.NoHeader)},
}

// eachMethodPair runs check with the payload of each pair's plain struct, in each format.
func eachMethodPair(t *testing.T, check func(t *testing.T, pair methodPair, payload []byte, opts []cdr.Option)) {
	for name, format := range marshalerFormats {
		for _, pair := range methodPairs() {
			t.Run(name+"/"+pair.writer, func(t *testing.T) { check(t, pair, marshal(t, pair.plain, format.opts...), format.opts) })
		}
	}
}

func TestWriterHasTheBytesOfAField(t *testing.T) {
	eachMethodPair(t, func(t *testing.T, pair methodPair, want []byte, opts []cdr.Option) {
		v := between[scripted]{1, scripted{write: pair.write}, 2}
		if got := marshal(t, v, opts...); !bytes.Equal(got, want) {
			t.Errorf("got %x, want %x", got, want)
		}
		if got, err := cdr.Append(bytes.Repeat([]byte{0xff}, 100)[:3], v, opts...); err != nil || !bytes.Equal(got[3:], want) {
			t.Errorf("appended %x, %v; want %x", got, err, want)
		}
		if size, err := cdr.Size(v, opts...); err != nil || size != len(want) {
			t.Errorf("size is %d, %v; want %d", size, err, len(want))
		}
		for size := range want {
			_, err := cdr.MarshalTo(make([]byte, size), v, opts...)
			wantError(t, err, io.ErrShortBuffer)
		}
	})
}

func TestReaderTakesTheBytesOfAField(t *testing.T) {
	eachMethodPair(t, func(t *testing.T, pair methodPair, payload []byte, opts []cdr.Option) {
		for name, way := range waysToDecode[between[scripted]]() {
			var got any
			v := between[scripted]{Value: scripted{read: func(r *cdr.Reader) { got = pair.read(r) }}}
			if err := way(payload, &v, opts); err != nil || diff(pair.value, got) != "" || v.After != 2 {
				t.Errorf("%s: got %v, then %d, %v; want %v", name, got, v.After, err, pair.value)
			}
		}
	})
}

func TestReaderOfShortInput(t *testing.T) {
	eachMethodPair(t, func(t *testing.T, pair methodPair, payload []byte, opts []cdr.Option) {
		start := len(marshal(t, uint8(1), opts...))
		for size := start; size < len(payload)-1; size++ {
			var seen error
			v := between[scripted]{Value: scripted{read: func(r *cdr.Reader) {
				pair.read(r)
				seen = r.Err()
			}}}
			wantError(t, cdr.Unmarshal(payload[:size], &v, opts...), cdr.ErrTruncated, ".Value at byte")
			wantError(t, seen, cdr.ErrTruncated)
		}
	})
}

func TestReaderKeepsItsFirstErrorAndReturnsZeros(t *testing.T) {
	// Past the bad bool, every method would find a value other than zero.
	payload := slices.Concat(bytesOf("00010000 02 010101 02000000 6100"), bytes.Repeat([]byte{1}, 30))
	for _, pair := range methodPairs() {
		err := cdr.Unmarshal(payload, &scripted{read: func(r *cdr.Reader) {
			r.Bool()
			if got := pair.read(r); !reflect.ValueOf(got).IsZero() {
				t.Errorf("%s gives %v after an error", pair.reader, got)
			}
		}})
		wantError(t, err, cdr.ErrInvalid, "at byte 4", "bool is 2")
	}
}

func TestReaderRefuses(t *testing.T) {
	tests := []struct {
		name, hex string
		read      func(*cdr.Reader)
		kind      error
	}{
		{"text without its NUL", "02000000 6162", func(r *cdr.Reader) { r.Text() }, cdr.ErrInvalid},
		{"a NUL within text", "03000000 006100", func(r *cdr.Reader) { r.Text() }, cdr.ErrInvalid},
		{"a count without room", "02000000 01020304 050607", func(r *cdr.Reader) { r.Count(4) }, cdr.ErrTruncated},
		{"a count of what claims no size", "ffffff7f", func(r *cdr.Reader) { r.Count(0) }, cdr.ErrTruncated},
		{"a count whose bytes overflow", "04000000 00", func(r *cdr.Reader) { r.Count(math.MaxInt/2 + 1) }, cdr.ErrTruncated},
		{"input that is left", "01 02", func(r *cdr.Reader) { r.Uint8() }, cdr.ErrTrailing},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			wantError(t, cdr.Unmarshal(bytesOf("00010000"+tt.hex), &scripted{read: tt.read}), tt.kind)
		})
	}
}

func TestWriterKeepsItsFirstError(t *testing.T) {
	for _, pair := range methodPairs() {
		var before, after error
		_, err := cdr.Marshal(between[scripted]{Value: scripted{write: func(w *cdr.Writer) {
			before = w.Err()
			w.String("a\x00")
			pair.write(w)
			w.Count(-1)
			after = w.Err()
		}}})
		wantError(t, err, cdr.ErrInvalid, ".Value", "NUL")
		wantError(t, after, cdr.ErrInvalid, "NUL")
		if before != nil {
			t.Errorf("a Writer starts with the error %v", before)
		}
	}
	if payload, err := cdr.Marshal(scripted{write: func(w *cdr.Writer) { w.Count(-1) }}); err == nil {
		t.Errorf("a negative count gives %x", payload)
	}
}

func TestWriterAndReaderTellTheEncoding(t *testing.T) {
	for name, format := range marshalerFormats {
		var told []bool
		v := between[scripted]{Value: scripted{
			write: func(w *cdr.Writer) { told = append(told, w.XCDR2()) },
			read:  func(r *cdr.Reader) { told = append(told, r.XCDR2()) },
		}}
		unmarshal(t, marshal(t, v, format.opts...), &v, format.opts...)
		if d := diff([]bool{format.isXCDR2, format.isXCDR2}, told); d != "" {
			t.Errorf("%s (-want +got):\n%s", name, d)
		}
	}
}

func TestOwnBytesHaveNoCLayout(t *testing.T) {
	for _, layout := range options(cdr.Packed, cdr.Native) {
		_, err := cdr.For[between[scripted]](layout)
		wantError(t, err, cdr.ErrType, ".Value", "MarshalCDR")
	}
}

func TestEveryMethodOfWriterAndReaderIsTested(t *testing.T) {
	tested := []string{"Writer.Err", "Writer.XCDR2", "Reader.Err", "Reader.XCDR2"}
	for _, pair := range methodPairs() {
		tested = append(tested, "Writer."+pair.writer, "Reader."+pair.reader)
	}
	for _, typ := range []reflect.Type{reflect.TypeFor[*cdr.Writer](), reflect.TypeFor[*cdr.Reader]()} {
		for method := range typ.Methods() {
			if name := fmt.Sprintf("%s.%s", typ.Elem().Name(), method.Name); !slices.Contains(tested, name) {
				t.Errorf("%s is missing from methodPairs", name)
			}
		}
	}
}
