package cdr

import (
	"math"
	"reflect"

	"github.com/cdr/cdr/internal/wire"
)

// Marshaler is a type that writes its own bytes. Each call that encodes or measures a value
// runs the method once. Unless the call was given a pointer, that is on a copy of the value.
type Marshaler interface {
	// MarshalCDR must not keep w.
	MarshalCDR(w *Writer) error
}

// Unmarshaler is a type that reads its own bytes.
type Unmarshaler interface {
	// UnmarshalCDR must not keep r.
	UnmarshalCDR(r *Reader) error
}

// newWriter and newReader are how the engine runs those methods.

func newWriter() (*wire.Output, func(v any)) {
	w := new(Writer)
	return &w.out, func(v any) {
		marshaler, ok := v.(Marshaler)
		if !ok {
			w.out.Fail(wire.Errorf(ErrType, "%v has UnmarshalCDR but no MarshalCDR", reflect.TypeOf(v).Elem()))
		} else if err := marshaler.MarshalCDR(w); err != nil {
			w.out.Fail(err)
		}
	}
}

func newReader() (*wire.Input, func(v any)) {
	r := new(Reader)
	return &r.in, func(v any) {
		start := r.in.Pos
		unmarshaler, ok := v.(Unmarshaler)
		if !ok {
			r.in.Fail(start, wire.Errorf(ErrType, "%v has MarshalCDR but no UnmarshalCDR", reflect.TypeOf(v).Elem()))
		} else if err := unmarshaler.UnmarshalCDR(r); err != nil {
			r.in.Fail(start, err)
		}
	}
}

// Writer is what a [Marshaler] writes to. It aligns each value and puts it in the payload's
// byte order. It keeps its first error, which fails the whole call.
type Writer struct{ out wire.Output }

// Err returns the first error.
func (w *Writer) Err() error { return w.out.Err }

// XCDR2 reports whether the payload is XCDR2 rather than XCDR1.
func (w *Writer) XCDR2() bool { return w.out.Encoding == wire.XCDR2 }

// Bool writes a boolean.
func (w *Writer) Bool(v bool) { w.out.Bool(v) }

// Int8 writes an int8.
func (w *Writer) Int8(v int8) { w.out.Uint(1, uint64(v)) }

// Uint8 writes a uint8.
func (w *Writer) Uint8(v uint8) { w.out.Uint(1, uint64(v)) }

// Int16 writes an int16.
func (w *Writer) Int16(v int16) { w.out.Uint(2, uint64(v)) }

// Uint16 writes a uint16.
func (w *Writer) Uint16(v uint16) { w.out.Uint(2, uint64(v)) }

// Int32 writes an int32.
func (w *Writer) Int32(v int32) { w.out.Uint(4, uint64(v)) }

// Uint32 writes a uint32.
func (w *Writer) Uint32(v uint32) { w.out.Uint(4, uint64(v)) }

// Int64 writes an int64.
func (w *Writer) Int64(v int64) { w.out.Uint(8, uint64(v)) }

// Uint64 writes a uint64.
func (w *Writer) Uint64(v uint64) { w.out.Uint(8, v) }

// Float32 writes a float.
func (w *Writer) Float32(v float32) { w.Uint32(math.Float32bits(v)) }

// Float64 writes a double.
func (w *Writer) Float64(v float64) { w.Uint64(math.Float64bits(v)) }

// String writes a string, which must have no NUL.
func (w *Writer) String(s string) { w.out.String(s, 0) }

// Count writes the length of a sequence.
func (w *Writer) Count(n int) { w.out.Count("sequence", n, 0) }

// Bytes writes b as it is, with no length.
func (w *Writer) Bytes(b []byte) { w.out.Bytes(b) }

// Reader is what an [Unmarshaler] reads from. It skips padding and follows the payload's byte
// order. It keeps its first error, which fails the whole call, and from then on returns zeros.
type Reader struct{ in wire.Input }

// Err returns the first error.
func (r *Reader) Err() error { return r.in.Err }

// XCDR2 reports whether the payload is XCDR2 rather than XCDR1.
func (r *Reader) XCDR2() bool { return r.in.Encoding == wire.XCDR2 }

// Bool reads a boolean.
func (r *Reader) Bool() bool { return r.in.Bool() }

// Int8 reads an int8.
func (r *Reader) Int8() int8 { return int8(r.in.Uint(1)) }

// Uint8 reads a uint8.
func (r *Reader) Uint8() uint8 { return uint8(r.in.Uint(1)) }

// Int16 reads an int16.
func (r *Reader) Int16() int16 { return int16(r.in.Uint(2)) }

// Uint16 reads a uint16.
func (r *Reader) Uint16() uint16 { return uint16(r.in.Uint(2)) }

// Int32 reads an int32.
func (r *Reader) Int32() int32 { return int32(r.in.Uint(4)) }

// Uint32 reads a uint32.
func (r *Reader) Uint32() uint32 { return uint32(r.in.Uint(4)) }

// Int64 reads an int64.
func (r *Reader) Int64() int64 { return int64(r.in.Uint(8)) }

// Uint64 reads a uint64.
func (r *Reader) Uint64() uint64 { return r.in.Uint(8) }

// Float32 reads a float.
func (r *Reader) Float32() float32 { return math.Float32frombits(r.Uint32()) }

// Float64 reads a double.
func (r *Reader) Float64() float64 { return math.Float64frombits(r.Uint64()) }

// Text reads a string. It is not named String, so that printing a Reader reads nothing.
func (r *Reader) Text() string { return string(r.in.Text(0)) }

// Count reads the length of a sequence whose elements take at least elemSize bytes
// each, and fails unless the input has room for them. The result is safe to allocate.
func (r *Reader) Count(elemSize int) int {
	return r.in.Count("sequence", 0, min(max(elemSize, 1), math.MaxInt32))
}

// Bytes fills b with the next bytes.
func (r *Reader) Bytes(b []byte) { clear(b[copy(b, r.in.Bytes(len(b))):]) }
