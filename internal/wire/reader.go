package wire

import "math"

// Reader is what an Unmarshaler reads from. It skips padding and follows the
// payload's byte order. It keeps its first error, which fails the whole call, and
// from then on returns zeros.
type Reader struct{ in Input }

// InputOf returns the Input behind r.
func InputOf(r *Reader) *Input { return &r.in }

// Err returns the first error.
func (r *Reader) Err() error { return r.in.Err }

// XCDR2 reports whether the payload is XCDR2 rather than XCDR1.
func (r *Reader) XCDR2() bool { return r.in.Encoding == XCDR2 }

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
