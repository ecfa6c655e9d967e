package plan

import (
	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/unsafe"
	"github.com/cdr/cdr/xtypes"
)

// This file holds the ops that run another program and then go on: behind a pointer, or
// under a header with its length. That program may move the buffer, and so the cursor's base.

func writePointer(o *op, value, base unsafe.Pointer, pos, end uintptr, e *encoder) (*op, cursor) {
	c := cursor{value, base, pos, end}
	target := *(*unsafe.Pointer)(c.field(o))
	if target == nil {
		return o.slow, c
	}
	if c = e.execute(o.content, c.on(target)); e.Err == nil {
		return o.next, c.on(value)
	}
	return e.failedIn(o)
}

func readPointer(o *op, value, base unsafe.Pointer, pos, end uintptr, d *decoder) (*op, cursor) {
	c := cursor{value, base, pos, end}
	target := *(*unsafe.Pointer)(c.field(o))
	if target == nil || end-pos < 4 { // where an appendable struct may have ended
		return o.slow, c
	}
	if c = d.execute(o.content, c.on(target)); d.Err == nil {
		return o.next, c.on(value)
	}
	return d.failedIn(o)
}

// writeDelimited also writes a member. The header is o.size bytes.
func writeDelimited(o *op, value, base unsafe.Pointer, pos, end uintptr, e *encoder) (*op, cursor) {
	c := cursor{value, base, pos, end}
	if o.presence != Always && !o.present(value) {
		return o.next, c
	}
	at, dropped := c.word(), e.Dropped
	start := at + o.size
	if start > end {
		return o.slow, c
	}
	*(*bytes4)(c.wire(pos)) = bytes4{}
	unsafe.Store32(c.wire(at), o.header)
	c = e.execute(o.content, cursor{c.field(o), base, start, end})
	if length := c.pos - start; e.Err == nil && e.Dropped == 0 && length < 1<<30 { // the usual case of EndLength
		if o.hasLength {
			o.putWord(c.wire(start-4), uint32(length))
		}
		return o.next, c.on(value)
	}
	if e.Err == nil {
		if e.moveTo(c); o.hasLength {
			e.EndLength(dropped + int(start) + e.Origin&7)
		}
	}
	if e.Err != nil {
		return e.failedIn(o)
	}
	return o.next, e.cursor(value)
}

func readDelimited(o *op, value, base unsafe.Pointer, pos, end uintptr, d *decoder) (*op, cursor) {
	c := cursor{value, base, pos, end}
	start := c.word() + 4
	if start > end || d.Stream != nil { // the walker shuts off the stream
		return o.slow, c
	}
	length := uintptr(o.word(c.wire(start - 4)))
	if length > end-start || length < uintptr(o.minLen) {
		return o.slow, c
	}
	c = d.execute(o.content, cursor{c.field(o), base, start, start + length})
	if d.Err == nil && (c.pos == c.end || o.skipsRest) {
		return o.next, cursor{value, c.base, c.end, end}
	}
	return d.leave(o, c, value, end)
}

// leave ends an op whose content has failed, or has left part of its scope: more members of a
// mutable struct, or else an error. The op's own value and end are given.
func (d *decoder) leave(o *op, content cursor, value unsafe.Pointer, end uintptr) (*op, cursor) {
	if d.Err == nil {
		if d.moveTo(content); o.code == opDelimited && o.node.extensibility == xtypes.Mutable {
			d.mutable(o.node, content.value, len(o.node.members))
		} else {
			d.LeaveFull(wire.Scope{})
		}
	}
	if d.Err != nil {
		return d.failedIn(o)
	}
	return o.next, cursor{value, d.cursor(value).base, content.end, end}
}
