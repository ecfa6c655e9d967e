package plan

import (
	"slices"

	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/unsafe"
	"github.com/cdr/cdr/xtypes"
)

// This file is the walker for the members of records, which a writer may have left out or added.

// record reads the members of a struct or union.
func (d *decoder) record(n *node, p unsafe.Pointer, bounded bool) bool {
	switch {
	case !d.defaultAbsent(n, p):
		return false
	case n.extensibility == xtypes.Mutable:
		return d.mutable(n, p, 0)
	case n.kind == kindUnion:
		return d.union(n, p, bounded)
	}
	for i := range n.members {
		if bounded && n.extensibility == xtypes.Appendable && d.endsBefore(&n.members[i]) {
			return d.defaultMembers(n.members[i:], p)
		}
		if !d.member(&n.members[i], p, bounded && i == len(n.members)-1) {
			return false
		}
	}
	return true
}

// member reads a member of a record that is not mutable.
func (d *decoder) member(m *member, p unsafe.Pointer, bounded bool) bool {
	d.tracer.push(m.Name)
	if !d.part(m.inline, unsafe.Add(p, m.inlineOffset()), bounded) {
		return d.path.addField(m.Name)
	}
	d.tracer.pop()
	return true
}

// endsBefore reports whether a bounded appendable type has no more members from m on.
// XCDR1 may leave up to 3 bytes of padding, which are not m if m does not fit in them.
func (d *decoder) endsBefore(m *member) bool {
	ends := d.Left() == 0
	if end := d.End - d.Origin; d.Encoding == wire.XCDR1 && d.Left() <= 3 && end%4 == 0 {
		ends = ends || m.optional || endOf(m.node, d.Pos-d.Origin, end) > end
	}
	d.inexact = d.inexact || ends && !m.inline.isNothing()
	return ends
}

// endOf returns the least XCDR1 offset at which a value that starts at pos can end, or
// some offset past limit.
func endOf(n *node, pos, limit int) int {
	n = n.target()
	switch {
	case n.minSize > limit-pos || n.kind == kindOptional:
		return limit + 1
	case n.kind == kindStruct && n.minSize > 0:
		for i := range n.members {
			pos = endOf(n.members[i].inline, pos, limit)
		}
		return pos
	case n.kind == kindArray && n.minSize > 0:
		for range n.size {
			pos = endOf(n.elem, pos, limit)
		}
		return pos
	case n.kind == kindUnion:
		return endOf(n.members[0].node, pos, limit)
	case n.isScalar():
		pos += wire.Padding(pos, n.size)
	}
	return pos + n.minSize
}

// skipRest passes over members that the reader's type lacks.
func (d *decoder) skipRest() {
	d.trace(Span{Role: RoleSkipped, Offset: d.Pos, Len: d.Left()})
	d.Pos = d.End
}

// optional reads an optional member of a struct that is not mutable.
func (d *decoder) optional(m *member, p unsafe.Pointer) bool {
	if d.Encoding == wire.XCDR2 {
		present := d.Bool()
		if d.Err != nil {
			return false
		}
		d.tracePresence()
		if !present {
			return d.defaultMember(m, p)
		}
		m.mark(p, true)
		return d.part(m.node, m.in(p), false)
	}
	at := d.Pos + wire.Padding(d.Pos-d.Origin, 4)
	header, outer, ok := d.nextMember()
	if !ok || header.ID != m.header.ID && header.ID != m.position {
		return d.Fail(at, wire.Errorf(wire.ErrInvalid, "expected the header of optional member %d", m.header.ID))
	}
	if d.Left() == 0 {
		return d.defaultMember(m, p) && d.Leave(outer)
	}
	return d.headed(m, p, outer)
}

// headed reads the value under a member's header, and leaves the header's scope.
func (d *decoder) headed(m *member, p unsafe.Pointer, outer wire.Scope) bool {
	start := d.Pos
	m.mark(p, true)
	return d.part(m.node, m.in(p), true) && d.memberFilled(m, start) && d.Leave(outer)
}

// memberFilled fails unless the member that began at start has used up its stated length.
func (d *decoder) memberFilled(m *member, start int) bool {
	if m.node.target().kind == kindEnum && slices.ContainsFunc(d.Buf[d.Pos:d.End], func(b byte) bool { return b != 0 }) {
		return d.Filled() // not a length rounded up, then, but the rest of Fast-CDR's 32-bit enum
	}
	return d.MemberFilled(start)
}

func (d *decoder) union(n *node, p unsafe.Pointer, bounded bool) bool {
	start := d.Pos
	if !d.member(&n.members[0], p, false) {
		return false
	}
	i := d.selectCase(n, p, start)
	switch m := &n.members[i]; {
	case i == 0:
		return true
	case bounded && n.extensibility == xtypes.Appendable && d.endsBefore(m): // the writer's version has no such case
		return d.defaultMember(m, p) || d.path.addField(m.Name)
	default:
		return d.member(m, p, bounded)
	}
}

// selectCase zeroes the cases of the union at p but the one that its discriminator selects,
// whose index it returns. The discriminator was read from start on.
func (d *decoder) selectCase(n *node, p unsafe.Pointer, start int) int {
	discriminator := n.members[0].node.target()
	if !n.skipped {
		return n.clearOtherCases(p)
	}
	again := d.Input
	again.Pos = start
	if n.extensibility != xtypes.Mutable { // else it is aligned from the end of its header
		again.Pos += wire.Padding(start-d.Origin, d.Alignment(discriminator.size))
	}
	again.Origin = again.Pos
	return n.selected(int64(discriminator.fromWire(again.Uint(discriminator.size)).bits))
}

// memberSet is a set of indexes into a node's members.
type memberSet []uint64

func (s memberSet) has(i int) bool { return s[i/64]>>(i%64)&1 != 0 }
func (s memberSet) add(i int)      { s[i/64] |= 1 << (i % 64) }

// mutable reads a struct or union whose members come in any order. The members before
// first have been read, or found absent so far.
func (d *decoder) mutable(n *node, p unsafe.Pointer, first int) bool {
	seen := memberSet{0, 0}
	if len(n.members) > 64*len(seen) {
		seen = make(memberSet, len(n.members)/64+1)
	}
	for i := range first {
		if n.members[i].present(p) {
			seen.add(i)
		}
	}
	var unsure error // applies if the list turns out not to be Cyclone's
	var unsureAt, i, selected int
	for {
		at := d.Pos + wire.Padding(d.Pos-d.Origin, 4)
		header, outer, ok := d.nextMember()
		if !ok {
			if unsure != nil && header.MustUnderstand {
				d.Fail(unsureAt, unsure)
			}
			return d.Err == nil && d.defaultUnseen(n, p, seen, selected)
		}
		known := i < len(n.members) && n.members[i].header.ID == header.ID
		if !known {
			i, known = n.byID[header.ID]
		}
		switch {
		case n.kind == kindUnion && !seen.has(0) && known && i > 0:
			return d.Fail(at, wire.Errorf(wire.ErrInvalid, "union member comes before the discriminator"))
		case n.kind == kindUnion && known && i > 0 && i != selected:
			return d.Fail(at, wire.Errorf(wire.ErrInvalid, "the discriminator does not select member %s", n.members[i].Name))
		case known && seen.has(i):
			return d.Fail(at, wire.Errorf(wire.ErrInvalid, "member %s comes twice", n.members[i].Name))
		case known:
			m, start := &n.members[i], d.Pos
			d.tracer.push(m.Name)
			if !d.headed(m, p, outer) {
				return d.path.addField(m.Name)
			}
			d.tracer.pop()
			if n.kind == kindUnion && i == 0 {
				selected = d.selectCase(n, p, start)
			}
			seen.add(i)
			i++
		case header.MustUnderstand:
			return d.Fail(at, notUnderstood(header))
		default:
			if header.Unsure && unsure == nil {
				unsure, unsureAt = notUnderstood(header), at
			}
			d.skipRest()
			d.Leave(outer)
		}
	}
}

// inOrder reads member i of a mutable struct if it comes next, or clears it if it may. Else
// it reads the rest of the struct, and returns false even without an error.
func (d *decoder) inOrder(n *node, p unsafe.Pointer, i int) bool {
	switch {
	case i == len(n.members):
	case d.IsNext(n.members[i].header.ID):
		_, outer, ok := d.NextMember()
		return ok && (d.headed(&n.members[i], p, outer) || d.path.addField(n.members[i].Name))
	case n.members[i].clearsEarly():
		n.members[i].clear(p)
		return true
	}
	d.mutable(n, p, i)
	return false
}

func notUnderstood(header wire.Member) error {
	return wire.Errorf(wire.ErrMustUnderstand, "the writer says that member id %d must be understood, and the type lacks it", header.ID)
}

// defaultUnseen gives the members that the input lacked their defaults.
func (d *decoder) defaultUnseen(n *node, p unsafe.Pointer, seen memberSet, selected int) bool {
	if n.kind == kindUnion && !seen.has(0) {
		return d.Fail(d.Pos, wire.Errorf(wire.ErrInvalid, "union has no discriminator"))
	}
	for i := range n.members {
		if m := &n.members[i]; !seen.has(i) && (n.kind != kindUnion || i == selected) && !d.defaultMember(m, p) {
			return d.path.addField(m.Name)
		}
	}
	return true
}
