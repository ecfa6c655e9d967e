package plan

import (
	"math"
	"math/bits"

	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/plan/internal/fieldpath"
	"github.com/cdr/cdr/plan/internal/graph"
	"github.com/cdr/cdr/plan/layout"
	"github.com/cdr/cdr/unsafe"
	"github.com/cdr/cdr/xtypes"
)

// The ops here take the framing that lets a type evolve.

// guardOp checks that the input goes on before an appendable struct's member. Most ops need
// none, since they fall back when their bytes are not there.
type guardOp struct {
	op
	content *op
}

// needsGuard reports whether the ops for a member's leaves might start on it although it is
// missing. In XCDR1 it is if it does not fit whole in up to 3 bytes of padding.
func (c *compiler) needsGuard(leaves []leaf) bool {
	first := leaves[0].node
	return leaves[0].shared || first.Wraps() || first.RunsUserCode || first.Kind == graph.Tail || first.Kind == graph.Absent ||
		!first.Delimited && (first.Extensibility == xtypes.Mutable || first.Kind == graph.Array && c.blockOf(first).size == 0) ||
		c.format.Encoding == wire.XCDR1 && len(leaves) > 1 && first.MinSize < 4
}

func matchGuard(c *compiler, leaves []leaf, at phase) match {
	if !leaves[0].guarded {
		return match{}
	}
	return match{1, anywhere, func(o op) *op {
		member := leaf{node: leaves[0].node, offset: leaves[0].offset, path: leaves[0].path}
		return &(&guardOp{o.running(writeGuard, readGuard), c.link(flatten(nil, member), at, o.next)}).op
	}}
}

func writeGuard(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *encoder) (*op, cursor) {
	return o.as[guardOp]().content, cursor{value, base, pos, end}
}

func readGuard(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *decoder) (*op, cursor) {
	if end-pos < 4 {
		return o.fallback, cursor{value, base, pos, end}
	}
	return o.as[guardOp]().content, cursor{value, base, pos, end}
}

// delimitedOp takes a DHEADER and what it covers.
type delimitedOp struct {
	op
	content *op
	byteOrder
	skipsRest bool // of the scope, which holds members that the reader lacks
	// minLength leaves to the walker a union whose writer may lack the case.
	minLength uint32
	path      *fieldpath.Step
}

func matchDelimited(c *compiler, leaves []leaf, _ phase) match {
	l := &leaves[0]
	if !l.isPlain() || !l.node.Delimited || l.node.Skipped || l.node.Kind == graph.Union && l.node.Extensibility == xtypes.Mutable {
		return match{}
	}
	return match{1, anywhere, func(o op) *op {
		a := &delimitedOp{op: o.running(writeDelimited, readDelimited), byteOrder: byteOrder{c.swaps()}, path: l.path}
		a.skipsRest = l.node.Extensibility != xtypes.Final
		if l.node.Kind == graph.Union {
			a.minLength = uint32(l.node.Members[0].Node.MinSize) + 1
		}
		c.needBody(l.node, &a.content)
		return &a.op
	}}
}

func writeDelimited(o *op, value, base unsafe.Pointer, pos, end uintptr, e *encoder) (*op, cursor) {
	a, c := o.as[delimitedOp](), cursor{value, base, pos, end}
	start, dropped := c.nextWord()+4, e.Dropped
	if start > end {
		return o.fallback, c
	}
	c.padWord()
	c = e.execute(a.content, cursor{c.field(o), base, start, end})
	if length := c.pos - start; e.Err == nil && e.Dropped == 0 && length < 1<<30 {
		a.putWord(c.wire(start-4), uint32(length))
		return o.next, c.on(value)
	}
	if e.Err == nil {
		e.moveTo(c)
		e.EndLength(dropped + int(start) + e.Origin&7)
	}
	if e.Err != nil {
		return failedIn(&e.path, a.path)
	}
	return o.next, e.cursor(value)
}

func readDelimited(o *op, value, base unsafe.Pointer, pos, end uintptr, d *decoder) (*op, cursor) {
	a, c := o.as[delimitedOp](), cursor{value, base, pos, end}
	start := c.nextWord() + 4
	if start > end {
		return o.fallback, c
	}
	length := uintptr(a.word(c.wire(start - 4)))
	if length > end-start || length < uintptr(a.minLength) {
		return o.fallback, c
	}
	wasEnclosed := d.Enclosed
	d.Enclosed = true
	c = d.execute(a.content, cursor{c.field(o), base, start, start + length})
	if d.Err == nil && c.pos < c.end {
		d.moveTo(c)
		d.inexact = a.skipsRest || d.Filled()
	}
	if d.Err != nil {
		return failedIn(&d.path, a.path)
	}
	d.Enclosed = wasEnclosed
	return o.next, cursor{value, c.base, c.end, end}
}

// headerOf returns the header of a member with a length below 64 KiB, as it lies on the wire,
// and the same with the other must-understand flag.
func (c *compiler) headerOf(m wire.Member, scalarSize, length int) (header, flipped []byte) {
	write := func(m wire.Member) []byte {
		out := wire.Output{Format: c.format}
		mark := out.BeginMember(m, scalarSize)
		size := out.Pos
		out.Zeros(length)
		out.EndMember(mark)
		return out.Buf[:size]
	}
	other := m
	other.MustUnderstand = !m.MustUnderstand
	return write(m), write(other)
}

// memberOp takes a member under its header: of a mutable struct whose members come as
// declared, or an optional one in XCDR1. Its offset is the record's.
type memberOp struct {
	op
	field   layout.Field
	content *op
	id      uint32
	// header is the first headerSize bytes of the one that is written, but for its length.
	header     [3]uint32
	headerSize uintptr
	byteOrder
	lengthSize  uint8 // of the field at the header's end: 0, 2 or 4
	isOptional  bool  // so an absent member has a header too
	clearsEarly bool
	// movesOrigin is set in XCDR1, where alignment counts from the member, unless that is moot.
	movesOrigin bool
	written     wire.Member
	member      *graph.Member
	path        *fieldpath.Step
}

func matchMember(c *compiler, leaves []leaf, _ phase) match {
	l, a := &leaves[0], memberOp{byteOrder: byteOrder{c.swaps()}}
	switch {
	case c.format.KeepsOrigin:
		return match{}
	case l.node == nil && l.member < len(l.record.Members):
		a.member = &l.record.Members[l.member]
		a.written, a.path, a.clearsEarly = a.member.Header, &fieldpath.Step{Name: a.member.Name}, a.member.ClearsEarly()
	case l.isPlain() && l.node.Kind == graph.Optional && c.format.Encoding == wire.XCDR1 && !l.node.Members[0].MayBeEmpty():
		a.member = &l.node.Members[0]
		a.written, a.path, a.isOptional = a.member.OptionalHeader, l.path, true
	default:
		return match{}
	}
	return match{1, anywhere, func(o op) *op {
		m := a.member
		header, _ := c.headerOf(a.written, m.ScalarSize, 0)
		copy(unsafe.Bytes(unsafe.Of(&a.header), len(header)), header)
		a.op, a.field, a.id, a.headerSize = o.running(writeMember, readMember), m.Field, a.written.ID, uintptr(len(header))
		if len(header) > 4 {
			a.lengthSize = 4
		} else if c.format.Encoding == wire.XCDR1 {
			a.lengthSize = 2
		}
		target := m.Node.Target()
		a.movesOrigin = c.format.Encoding == wire.XCDR1 && target.Kind != graph.String && (!target.IsScalar() || target.Size == 8)
		c.need(tailOf(m.Node), &a.content)
		return &a.op
	}}
}

func writeMember(o *op, value, base unsafe.Pointer, pos, end uintptr, e *encoder) (*op, cursor) {
	a, c := o.as[memberOp](), cursor{value, base, pos, end}
	present := a.field.Present(c.field(o))
	if !present && !a.isOptional {
		return o.next, c
	}
	at := c.nextWord()
	start := at + a.headerSize
	if start > end {
		return o.fallback, c
	}
	c.padWord()
	unsafe.Store32(c.wire(at), a.header[0])
	if a.headerSize == 12 {
		unsafe.CopyAs[unsafe.Bytes8](c.wire(at+4), unsafe.Of(&a.header[1]))
	}
	if !present {
		return o.next, c.movedTo(start)
	}
	mark := wire.Mark{Member: a.written, Start: e.Dropped + int(start) + e.Origin&7, Origin: e.Origin}
	c = cursor{a.field.In(c.field(o)), base, start, end}
	if a.movesOrigin && start&4 != 0 {
		e.moveTo(c)
		e.Origin = mark.Start
		c = e.cursor(c.value)
	}
	c = e.execute(a.content, c)
	if e.Err != nil {
		return failedIn(&e.path, a.path)
	}
	if e.Origin != mark.Origin {
		e.moveTo(c)
		e.Origin = mark.Origin
		c = e.cursor(value)
	}
	switch length := c.pos - start; {
	case a.lengthSize == 0:
	case e.Dropped != 0 || length > math.MaxUint16:
		e.moveTo(c)
		e.EndMember(mark)
		if e.Err != nil {
			return failedIn(&e.path, a.path)
		}
		c = e.cursor(value)
	case a.lengthSize == 4:
		a.putWord(c.wire(start-4), uint32(length))
	case a.swapped:
		unsafe.Store16(c.wire(start-2), bits.ReverseBytes16(uint16(length)))
	default:
		unsafe.Store16(c.wire(start-2), uint16(length))
	}
	return o.next, c.on(value)
}

func readMember(o *op, value, base unsafe.Pointer, pos, end uintptr, d *decoder) (*op, cursor) {
	a, c := o.as[memberOp](), cursor{value, base, pos, end}
	record, at := c.field(o), c.nextWord()
	id, skip, length := uint32(wire.NoID), 0, 0
	if at < end {
		id, skip, length = d.PeekMember(unsafe.Bytes(c.wire(at), int(end-at)))
	}
	start := at + uintptr(skip)
	switch {
	case id != a.id && a.clearsEarly:
		a.member.Clear(record)
		return o.next, c
	case id != a.id:
		return o.fallback, c
	case length == 0 && a.isOptional:
		a.member.Clear(record)
		return o.next, c.movedTo(start)
	}
	a.field.Mark(record, true)
	wasEnclosed, origin := d.Enclosed, d.Origin
	d.Enclosed = true
	c = cursor{a.field.In(record), base, start, start + uintptr(length)}
	if a.movesOrigin && start&4 != 0 {
		d.moveTo(c)
		d.Origin = d.Pos
		c = d.cursor(c.value)
	}
	c = d.execute(a.content, c)
	if d.Err == nil && (c.pos < c.end || d.Origin != origin) {
		d.moveTo(c)
		d.memberFilled(a.member, d.End-length)
		d.Origin = origin
		c = d.cursor(value)
	}
	if d.Err != nil {
		return failedIn(&d.path, a.path)
	}
	d.Enclosed = wasEnclosed
	return o.next, cursor{value, c.base, start + uintptr(length), end}
}

// scalarMembersOp takes neighbouring members of a mutable struct that are scalars with a
// header of one word.
type scalarMembersOp struct {
	op
	members []scalarMember
}

type scalarMember struct {
	field            layout.Field
	size             uintptr // with the header
	header           uint32
	headerMask       uint32 // leaves out the must-understand flag
	idMask           uint32
	toWire, toMemory scalarMove
	// fallback takes this member and those after it.
	fallback *op
}

func matchScalarMembers(c *compiler, leaves []leaf, at phase) match {
	var members []scalarMember
	for _, l := range leaves {
		if l.node != nil || l.member == len(l.record.Members) || l.unmatched || c.format.KeepsOrigin {
			break
		}
		m := &l.record.Members[l.member]
		scalar := m.Node
		if m.Presence == layout.ByNil {
			scalar = scalar.Elem
		}
		toWire, toMemory, ok := c.scalarMoves(scalar)
		if !ok || c.format.MemberHeaderSize(m.Header, scalar.Size, 0) != 4 || m.Presence != layout.Always && !m.ClearsEarly() {
			break
		}
		word := func(b []byte) uint32 { return unsafe.Load32(unsafe.Base(b)) }
		header, flipped := c.headerOf(m.Header, scalar.Size, scalar.Size)
		members = append(members, scalarMember{
			field: m.Field, size: uintptr(4 + scalar.Size), header: word(header), headerMask: ^(word(header) ^ word(flipped)),
			idMask: c.format.IDMask(), toWire: toWire, toMemory: toMemory,
		})
	}
	return match{len(members), anywhere, func(o op) *op {
		// A fallback takes one member by a memberOp, and then goes on with the rest of these.
		rest := &o
		for i := len(members) - 1; i >= 0; i-- {
			next := rest
			if i == len(members)-1 {
				next = o.next
			}
			l := leaves[i]
			l.unmatched = true
			members[i].fallback = c.link([]leaf{l}, at, next)
			o.fallback = members[i].fallback
			rest = &(&scalarMembersOp{o.running(writeScalarMembers, readScalarMembers), members[i:]}).op
		}
		return rest
	}}
}

func writeScalarMembers(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *encoder) (*op, cursor) {
	members, c := o.as[scalarMembersOp]().members, cursor{value, base, pos, end}
	for i := range members {
		m := &members[i]
		src := m.field.In(value)
		if m.field.Presence != layout.Always {
			if !m.field.Present(value) {
				continue
			}
			if m.field.Presence == layout.ByNil {
				src = *(*unsafe.Pointer)(src)
			}
		}
		at := c.nextWord()
		if at+m.size > end || !m.toWire.run(c.wire(at+4), c.wire(at+4), src) {
			return m.fallback, c
		}
		c.padWord()
		unsafe.Store32(c.wire(at), m.header)
		c.pos = at + m.size
	}
	return o.next, c
}

func readScalarMembers(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *decoder) (*op, cursor) {
	members, c := o.as[scalarMembersOp]().members, cursor{value, base, pos, end}
	for i := range members {
		m, at := &members[i], c.nextWord()
		dst, differs := m.field.In(value), ^uint32(0)
		if at+4 <= end {
			differs = unsafe.Load32(c.wire(at)) ^ m.header
		}
		switch {
		case m.field.Presence == layout.ByFlag && differs&m.idMask != 0:
			m.field.Mark(value, false)
			unsafe.StoreBits(dst, m.toMemory.toSize, 0)
		case m.field.Presence == layout.ByNil || differs&m.headerMask != 0 || at+m.size > end || !m.toMemory.run(dst, dst, c.wire(at+4)):
			return m.fallback, c
		default:
			m.field.Mark(value, true)
			c.pos = at + m.size
		}
	}
	return o.next, c
}

// membersEndOp takes the end of a mutable struct: that of its scope, or XCDR1's sentinel.
type membersEndOp struct {
	op
	sentinel uint32
}

func matchMembersEnd(c *compiler, leaves []leaf, _ phase) match {
	if l := &leaves[0]; l.node != nil || l.member < len(l.record.Members) {
		return match{}
	}
	return match{1, anywhere, func(o op) *op {
		if c.format.Encoding == wire.XCDR2 {
			return new(o.running(writeScopeEnd, readScopeEnd))
		}
		out := wire.Output{Format: c.format}
		out.Sentinel()
		return &(&membersEndOp{o.running(writeSentinel, readSentinel), unsafe.Load32(unsafe.Base(out.Buf))}).op
	}}
}

func writeScopeEnd(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *encoder) (*op, cursor) {
	return o.next, cursor{value, base, pos, end}
}

func readScopeEnd(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *decoder) (*op, cursor) {
	if pos < end {
		return o.fallback, cursor{value, base, pos, end}
	}
	return o.next, cursor{value, base, pos, end}
}

func writeSentinel(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *encoder) (*op, cursor) {
	c := cursor{value, base, pos, end}
	at := c.nextWord()
	if at+4 > end {
		return o.fallback, c
	}
	c.padWord()
	unsafe.Store32(c.wire(at), o.as[membersEndOp]().sentinel)
	return o.next, c.movedTo(at + 4)
}

func readSentinel(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *decoder) (*op, cursor) {
	c := cursor{value, base, pos, end}
	at := c.nextWord()
	if at+4 > end || unsafe.Load32(c.wire(at)) != o.as[membersEndOp]().sentinel {
		return o.fallback, c
	}
	return o.next, c.movedTo(at + 4)
}
