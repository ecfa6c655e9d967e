package wire

import "math"

// Writer is what a Marshaler writes to. It aligns each value and puts it in the
// payload's byte order. It keeps its first error, which fails the whole call.
type Writer struct{ out Output }

// OutputOf returns the Output behind w.
func OutputOf(w *Writer) *Output { return &w.out }

// Err returns the first error.
func (w *Writer) Err() error { return w.out.Err }

// XCDR2 reports whether the payload is XCDR2 rather than XCDR1.
func (w *Writer) XCDR2() bool { return w.out.Encoding == XCDR2 }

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
