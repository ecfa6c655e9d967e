package plan

import (
	std "unsafe"

	"github.com/cdr/cdr/unsafe"
)

// This file holds opBulk, for sequences that are one run of bytes.

// writeShortBulk goes on with any sequences that follow, since they tend to come in runs.
func writeShortBulk(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *encoder) (*op, cursor) {
	for {
		s, at := (*unsafe.Slice)(std.Add(value, o.off)), (pos+3)&^3
		if n := uintptr(s.Len); n == 0 {
			if at+4 > end {
				return o.slow, cursor{value, base, pos, end}
			}
			*(*bytes4)(std.Add(base, pos)) = bytes4{}
			*(*bytes4)(std.Add(base, at)) = bytes4{}
			pos = at + 4
		} else if o.code != opBulk {
			return o, cursor{value, base, pos, end}
		} else if start, size := (at+4+o.mask)&o.keep, n*o.stride; n <= o.shortLen && start+size <= end {
			from := s.Data
			*(*bytes4)(std.Add(base, pos)) = bytes4{}
			*(*bytes4)(std.Add(base, start-4)) = bytes4{} // the padding, or else the length's place
			unsafe.Store32(std.Add(base, at), uint32(n))
			pos = start + size
			copyShort(std.Add(base, start), from, size)
		} else {
			return o.slow, cursor{value, base, pos, end}
		}
		if !o.beforeSequence {
			return o.next, cursor{value, base, pos, end}
		}
		o = o.next
	}
}

// readShortBulk does so too. It only fills memory that a slice already has.
func readShortBulk(o *op, value, base unsafe.Pointer, pos, end uintptr, d *decoder) (*op, cursor) {
	for {
		s, at := (*unsafe.Slice)(std.Add(value, o.off)), (pos+3)&^3
		if at+4 > end || unsafe.AnyBorrowed() && !isOwned(s, o.stride) {
			return o.slow, cursor{value, base, pos, end}
		}
		if n := uintptr(unsafe.Load32(std.Add(base, at))); n == 0 && (o.code != opSequence || s.Len == 0) {
			s.Len, pos = 0, at+4
		} else if o.code != opBulk {
			return o, cursor{value, base, pos, end}
		} else if start, size := (at+4+o.mask)&o.keep, n*o.stride; n <= uintptr(s.Cap) && n <= o.shortLen &&
			start+size <= end && uintptr(s.Data)-d.guarded > d.guardedSize {
			s.Len, pos = int(n), start+size
			copyShort(s.Data, std.Add(base, start), size)
		} else {
			return o.slow, cursor{value, base, pos, end}
		}
		if !o.beforeSequence {
			return o.next, cursor{value, base, pos, end}
		}
		o = o.next
	}
}

func writeBulk(o *op, value, base unsafe.Pointer, pos, end uintptr, e *encoder) (*op, cursor) {
	c := cursor{value, base, pos, end}
	s := (*unsafe.Slice)(c.field(o))
	start, size := (c.word()+4+o.mask)&o.keep, uintptr(s.Len)*o.stride
	if size == 0 || start > end || size > end-start || uint(s.Len) > uint(o.maxLen) {
		return writeLeaves(o, value, base, pos, end, e)
	}
	*(*bytes4)(c.wire(start - 4)) = bytes4{} // the padding, or else the length's place
	o.putCount(c, s.Len)
	block{width: int(o.width)}.copy(c.wire(start), s.Data, int(size))
	return o.next, c.movedTo(start + size)
}

func readBulk(o *op, value, base unsafe.Pointer, pos, end uintptr, d *decoder) (*op, cursor) {
	c := cursor{value, base, pos, end}
	s, n := (*unsafe.Slice)(c.field(o)), o.takeCount(c)
	start, size := (c.word()+4+o.mask)&o.keep, uintptr(n)*o.stride
	switch {
	case n <= 0 || start+size > end:
		return readLeaves(o, value, base, pos, end, d)
	case o.width > 0:
		if c = d.prepare(o, c, n); d.Err != nil {
			return d.failedIn(o)
		}
		unsafe.Swap(s.Data, c.wire(start), int(size), int(o.width))
	default:
		d.setDense(o.node, s, c.wire(start), n)
	}
	return o.next, c.movedTo(start + size)
}

// readNewBulk cuts a short sequence from the slab, for a slice that has no memory.
func readNewBulk(o *op, value, base unsafe.Pointer, pos, end uintptr, d *decoder) (*op, cursor) {
	s, at := (*unsafe.Slice)(std.Add(value, o.off)), (pos+3)&^3
	if at+4 > end || s.Cap > 0 || d.zeroCopy {
		return readBulk(o, value, base, pos, end, d)
	}
	n := uintptr(unsafe.Load32(std.Add(base, at)))
	start, size := (at+4+o.mask)&o.keep, n*o.stride
	if n-1 >= o.shortLen || start+size > end {
		return readBulk(o, value, base, pos, end, d)
	}
	d.reserve(size, o.node.elemMask)
	to := d.slab.Take(size)
	copyShort(to, std.Add(base, start), size)
	*s = unsafe.Slice{Data: to, Len: int(n), Cap: int(n)}
	unsafe.Own(to, size)
	return o.next, cursor{value, base, start + size, end}
}
