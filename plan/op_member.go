package plan

import (
	std "unsafe"

	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/unsafe"
)

// This file holds the ops for the members of mutable structs. See also writeDelimited.

// readMember takes any header. It is inside a DHEADER, so there is no stream.
func readMember(o *op, value, base unsafe.Pointer, pos, end uintptr, d *decoder) (*op, cursor) {
	c := cursor{value, base, pos, end}
	at := c.word()
	if at+4 >= end || !wire.SameID(o.word(c.wire(at)), o.id) {
		if !o.clearsEarly || o.clears == nil {
			return readLeaves(o, value, base, pos, end, d)
		}
		o.mark(value, false)
		o.clears.apply(c.field(o), 0)
		return o.next, c
	}
	header, start := o.word(c.wire(at)), at+4
	length := wire.ScalarLength(header)
	if length == 0 && start+4 <= end {
		var skip uint64
		skip, length = wire.StatedLength(header, o.word(c.wire(start)))
		start += uintptr(skip)
	}
	if o.code != opMember || length-1 >= uint64(end-start) {
		return readLeaves(o, value, base, pos, end, d)
	}
	o.mark(value, true)
	c = d.execute(o.content, cursor{c.field(o), base, start, start + uintptr(length)})
	if d.Err == nil && c.pos == c.end {
		return o.next, cursor{value, c.base, c.end, end}
	}
	return d.leave(o, c, value, end)
}

// writeScalarMembers writes o's member, and those that follow of its kind.
func writeScalarMembers(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *encoder) (*op, cursor) {
	c := cursor{value, base, pos, end}
	for {
		src := c.field(o)
		if o.presence == ByNil {
			src = *(*unsafe.Pointer)(src)
		}
		if src != nil && (o.presence != ByFlag || *(*bool)(std.Add(value, o.flag))) {
			at := c.word()
			if at+o.size > end || o.width == 4 && uintptr(unsafe.Load32(src)) > o.bound {
				return o.slow, c
			}
			*(*bytes4)(c.wire(c.pos)) = bytes4{}
			unsafe.Store32(c.wire(at), o.header)
			copyNumber(c.wire(at+4), src, o.width)
			c.pos = at + o.size
		}
		if o = o.next; o == nil || o.code != opScalarMember {
			return o, c
		}
	}
}

func readScalarMembers(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *decoder) (*op, cursor) {
	c := cursor{value, base, pos, end}
	for {
		at, dst := c.word(), c.field(o)
		switch {
		case at+o.size <= end && (unsafe.Load32(c.wire(at))^o.header)&uint32(o.keep) == 0:
			from := c.wire(at + 4)
			if o.width == 1 && uintptr(*(*byte)(from)) > o.bound || o.width == 4 && uintptr(unsafe.Load32(from)) > o.bound {
				return o.slow, c
			}
			if o.mark(value, true); o.presence == ByNil {
				if dst = *(*unsafe.Pointer)(dst); dst == nil {
					return o.slow, c
				}
			}
			copyNumber(dst, from, o.width)
			c.pos = at + o.size
		case o.presence == ByFlag && !o.isParameter && (at+4 > end || !wire.SameID(o.word(c.wire(at)), o.id)):
			o.mark(value, false)
			zeroNumber(dst, o.width)
		default:
			return o.slow, c
		}
		if o = o.next; o == nil || o.code != opScalarMember {
			return o, c
		}
	}
}
