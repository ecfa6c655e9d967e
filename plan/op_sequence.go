package plan

import (
	std "unsafe"

	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/unsafe"
)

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

func readShortBulk(o *op, value, base unsafe.Pointer, pos, end uintptr, d *decoder) (*op, cursor) {
	for {
		s, at := (*unsafe.Slice)(std.Add(value, o.off)), (pos+3)&^3
		if at+4 > end || unsafe.AnyBorrowed() && !o.owns(s) {
			return o.slow, cursor{value, base, pos, end}
		}
		if n := uintptr(unsafe.Load32(std.Add(base, at))); n == 0 && (o.code != opSequence || s.Len == 0) {
			s.Len, pos = 0, at+4
		} else if o.code != opBulk {
			return o, cursor{value, base, pos, end}
		} else if start, size := (at+4+o.mask)&o.keep, n*o.stride; n <= uintptr(s.Cap) && n <= o.shortLen && start+size <= end && uintptr(s.Data)-d.guarded > d.guardedSize {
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

// owns reports whether the memory of s is surely not borrowed from a packet.
func (o *op) owns(s *unsafe.Slice) bool {
	return s.Cap == 0 || unsafe.Owned(s.Data, uintptr(s.Cap)*o.stride)
}

// putCount writes a sequence's length, and returns the position after it, or else 0.
func (o *op) putCount(c cursor, n int) uintptr {
	return inlineValue(func() uintptr {
		if at := c.word(); at+4 <= c.end && uint(n) <= uint(o.maxLen) {
			*(*bytes4)(c.wire(c.pos)) = bytes4{}
			o.putWord(c.wire(at), uint32(n))
			return at + 4
		}
		return 0
	})
}

// takeCount reads a sequence's length, and returns it if the input may hold that many, or else -1.
func (o *op) takeCount(c cursor) int {
	return inlineValue(func() int {
		if at := c.word() + 4; at <= c.end {
			if n := o.word(c.wire(at - 4)); n <= o.maxLen && uint64(n)*uint64(o.size) <= uint64(c.end-at) {
				return int(n)
			}
		}
		return -1
	})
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
		if d.moveTo(c.movedTo(c.word() + 4)); !d.resize(o.node, s, n) {
			return d.failedIn(o)
		}
		c = d.cursor(value)
		unsafe.Swap(s.Data, c.wire(start), int(size), int(o.width))
	default:
		d.setDense(o.node, s, c.wire(start), n)
	}
	return o.next, c.movedTo(start + size)
}

// readNewBulk cuts a short sequence from the slab, for a slice that has no memory.
//
//go:nosplit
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
	if d.slab == nil || d.slab.Room&^7 < size {
		d.reserve(size, 7)
	}
	d.slab.Room &^= o.node.elemMask
	to := d.slab.Take(size)
	copyShort(to, std.Add(base, start), size)
	*s = unsafe.Slice{Data: to, Len: int(n), Cap: int(n)}
	unsafe.Own(to, size)
	return o.next, cursor{value, base, start + size, end}
}

func writeSequence(o *op, value, base unsafe.Pointer, pos, end uintptr, e *encoder) (*op, cursor) {
	c := cursor{value, base, pos, end}
	s := (*unsafe.Slice)(c.field(o))
	if c.pos = o.putCount(c, s.Len); c.pos == 0 {
		return writeLeaves(o, value, base, pos, end, e)
	}
	if s.Len == 0 {
		return o.next, c
	}
	c, left := e.each(o.content, c.on(s.Data), s.Len, o.stride)
	if left > 0 {
		e.path.at(s.Len - left)
		return e.failedIn(o)
	}
	return o.next, c.on(value)
}

func readSequence(o *op, value, base unsafe.Pointer, pos, end uintptr, d *decoder) (*op, cursor) {
	c := cursor{value, base, pos, end}
	s, n := (*unsafe.Slice)(c.field(o)), o.takeCount(c)
	if n < 0 {
		return readLeaves(o, value, base, pos, end, d)
	}
	if c.pos = c.word() + 4; n == 0 {
		empty(o.node, s)
		return o.next, c
	}
	if d.canReuse(o.node, s, n) {
		reslice(o.node, s, n)
	} else if d.moveTo(c); d.resize(o.node, s, n) {
		c = d.cursor(value)
	} else {
		return d.failedIn(o)
	}
	c, left := d.each(o.content, c.on(s.Data), n, o.stride)
	if left > 0 {
		d.path.at(n - left)
		return d.failedIn(o)
	}
	return o.next, c.on(value)
}

// writeSteady goes on only if there is room for the most that its elements can take.
func writeSteady(o *op, value, base unsafe.Pointer, pos, end uintptr, e *encoder) (*op, cursor) {
	c, f := cursor{value, base, pos, end}, o.node.elem.steady
	s := (*unsafe.Slice)(c.field(o))
	from, n := s.Data, s.Len
	if c.pos = o.putCount(c, n); c.pos == 0 || n > 0 && uint64(n)*uint64(f.Size)+8 > uint64(end-c.pos) {
		return writeLeaves(o, value, base, pos, end, e)
	}
	if f.leadIn(int(c.pos), n) > 0 {
		c = e.execute(o.content, c.on(from)).on(value) // which cannot fail
		if n--; n > 0 {
			from = unsafe.Add(from, o.stride)
		}
	}
	if n > 0 {
		padding := wire.Padding(int(c.pos), f.first)
		f.put(c.wire(c.pos), padding, from, n)
		c.pos += uintptr(padding - f.lead + n*f.Size)
	}
	return o.next, c
}

// readSteady has the walker find any fault, from the start.
func readSteady(o *op, value, base unsafe.Pointer, pos, end uintptr, d *decoder) (*op, cursor) {
	c, f := cursor{value, base, pos, end}, o.node.elem.steady
	s, n := (*unsafe.Slice)(c.field(o)), o.takeCount(c)
	if c.pos = c.word() + 4; n == 0 {
		empty(o.node, s)
		return o.next, c
	}
	if n < 0 {
		return readLeaves(o, value, base, pos, end, d)
	}
	if d.canReuse(o.node, s, n) {
		s.Len = n
	} else if d.moveTo(c); d.resize(o.node, s, n) {
		c = d.cursor(value)
	} else {
		return d.failedIn(o)
	}
	to := s.Data
	if f.leadIn(int(c.pos), n) > 0 {
		if c = d.execute(o.content, c.on(to)).on(value); d.Err != nil {
			d.path.at(0)
			return d.failedIn(o)
		}
		if n--; n == 0 {
			return o.next, c
		}
		to = unsafe.Add(to, o.stride)
	}
	start := c.pos + uintptr(wire.Padding(int(c.pos), f.first)-f.lead)
	if next := uint64(start) + uint64(n)*uint64(f.Size); next <= uint64(c.end) && f.Decode.Move(to, c.wire(start), n) {
		return o.next, c.movedTo(uintptr(next))
	}
	return readLeaves(o, value, c.base, pos, c.end, d)
}
