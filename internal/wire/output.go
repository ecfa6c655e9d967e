package wire

import (
	"io"
	"math"
	"slices"
)

// Overflow is what an Output does when its buffer is full.
type Overflow uint8

// The ways to handle a full buffer.
const (
	Grow   Overflow = iota // move to a larger one
	Refuse                 // fail with io.ErrShortBuffer
	Drop                   // forget what was written and keep counting
)

// Output writes CDR into a buffer. It keeps its first error, after which it writes
// nothing. The zero Output, given a Format, grows from nothing.
type Output struct {
	Buf []byte // all usable space; Buf[:Pos] is written
	Pos int
	// Origin is the Offset that alignment counts from.
	Origin int
	// Dropped counts forgotten bytes, a multiple of 8. Once it is not 0, Buf is scratch.
	Dropped int
	Err     error
	Format
	Overflow Overflow
}

// Written returns the bytes written.
func (o *Output) Written() []byte { return o.Buf[:o.Pos] }

// Offset returns the number of bytes written, dropped ones included.
func (o *Output) Offset() int { return o.Dropped + o.Pos }

// Fail records err, unless there is an error already, and returns false.
func (o *Output) Fail(err error) bool {
	if o.Err == nil {
		o.Err, o.Buf = err, o.Buf[:o.Pos]
	}
	return false
}

// Reserve returns the next n bytes, which the caller must fill. It returns nil
// after an error, and for bytes that are only counted.
func (o *Output) Reserve(n int) []byte {
	if n > len(o.Buf)-o.Pos && !o.makeRoom(n) {
		return nil
	}
	o.Pos += n
	return o.Buf[o.Pos-n : o.Pos]
}

func (o *Output) makeRoom(n int) bool {
	switch {
	case o.Err != nil:
		return false
	case n > math.MaxInt-len(o.Buf)-o.Offset():
		return o.Fail(Errorf(ErrLimit, "payload is too large for this platform"))
	case o.Overflow == Refuse:
		return o.Fail(io.ErrShortBuffer)
	case o.Overflow == Grow:
		// The slack keeps a few bytes after a large block from doubling the buffer.
		o.Buf = slices.Grow(o.Written(), max(n+64, o.Pos))
		o.Buf = o.Buf[:cap(o.Buf)]
		return true
	}
	offset, fits := o.Offset(), n <= len(o.Buf)/2
	if !fits {
		offset += n
	}
	// Pos keeps its alignment, and stays beyond Origin's remainder by 8.
	o.Pos = 8 + offset&7
	o.Dropped = offset - o.Pos
	return fits
}

// Zeros writes n zero bytes.
func (o *Output) Zeros(n int) { clear(o.Reserve(n)) }

// Bytes writes b as it is.
func (o *Output) Bytes(b []byte) { copy(o.Reserve(len(b)), b) }

// Align pads to where a primitive of the given size starts.
func (o *Output) Align(size int) {
	if pad := Padding(o.Pos-o.Origin, o.Alignment(size)); pad > 0 {
		o.Zeros(pad)
	}
}

// Uint aligns and writes the low size bytes of v: 1, 2, 4 or 8.
func (o *Output) Uint(size int, v uint64) {
	o.Align(size)
	o.put(o.Reserve(size), v)
}

// Bool writes a boolean.
func (o *Output) Bool(v bool) {
	var b uint64
	if v {
		b = 1
	}
	o.Uint(1, b)
}

// Count writes the length of a sequence or map. A bound of 0 is none.
func (o *Output) Count(what string, n int, bound uint32) bool {
	if o.Within(what, n, bound) {
		o.Uint(4, uint64(n))
	}
	return o.Err == nil
}

// Within checks a length against a bound, which is 0 for none.
func (o *Output) Within(what string, n int, bound uint32) bool {
	if bound = Limit(bound); uint64(n) > uint64(bound) {
		return o.Fail(overBound(what, uint64(n), bound))
	}
	return true
}

// Limit returns the greatest length that a bound allows. An unbounded length must
// still fit 32 bits, with a string's NUL.
func Limit(bound uint32) uint32 { return min(bound-1, math.MaxUint32-2) + 1 }

// BeginLength starts a DHEADER. Pass the result to [Output.EndLength].
func (o *Output) BeginLength() (start int) {
	o.Uint(4, 0)
	return o.Offset()
}

// EndLength fills in the length word that ends at start.
func (o *Output) EndLength(start int) {
	if length := o.Offset() - start; o.Within("delimited", length, 0) && o.holds() {
		o.put(o.Buf[start-4:start], uint64(length))
	}
}

// holds reports whether Buf holds everything written so far.
func (o *Output) holds() bool { return o.Dropped == 0 && o.Err == nil }
