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
	Drop                   // grow to MaxScratch, then forget what was written and keep counting
)

const (
	// MinScratch and MaxScratch bound the buffer of an Output that drops.
	MinScratch = 512
	MaxScratch = 1 << 20
	// minBulk is where copying a run of bytes twice costs more than a pass to measure it.
	minBulk = 4096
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
	case o.Overflow == Grow, o.Dropped == 0 && 2*o.Pos+n <= MaxScratch:
		// The slack keeps a few bytes after a large block from doubling the buffer.
		o.Buf = slices.Grow(o.Written(), max(n+64, o.Pos))
		o.Buf = o.Buf[:cap(o.Buf)]
		return true
	}
	if n > len(o.Buf)/2 {
		o.drop(n)
		return false
	}
	o.drop(0)
	return true
}

// drop forgets what was written, and counts n bytes more.
func (o *Output) drop(n int) {
	offset := o.Offset() + n
	o.Pos = 8 + offset&7 // which keeps its alignment, and is beyond Origin's remainder by 8
	o.Dropped = offset - o.Pos
}

// OnlyCounts reports whether ReserveBulk would return nil for n bytes, with about so many written.
func (o *Output) OnlyCounts(n, written int) bool {
	return n >= minBulk && o.Overflow == Drop && (o.Dropped != 0 || n/4 > written)
}

// ReserveBulk is Reserve for bytes that are quick to count and may be slow to fill.
func (o *Output) ReserveBulk(n int) []byte {
	if o.Err == nil && o.OnlyCounts(n, o.Pos) && n <= math.MaxInt-len(o.Buf)-o.Offset() {
		o.drop(n)
		return nil
	}
	return o.Reserve(n)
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
	if end := o.Pos + size; end <= len(o.Buf) && (o.Pos-o.Origin)&(size-1) == 0 {
		o.put(o.Buf[o.Pos:end], v)
		o.Pos = end
		return
	}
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
	bound = Limit(bound)
	if uint64(n) > uint64(bound) {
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
