package plan

import (
	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/unsafe"
	"github.com/cdr/cdr/xtypes"
)

// This file reads the members that a writer may have left out or added.

// bounded reads a value that ends where the input's scope ends.
func (d *decoder) bounded(n *node, p unsafe.Pointer) bool {
	if !n.openEnded {
		return d.part(n, p)
	}
	n, p = d.follow(n, p)
	return p != nil && d.composite(n, p, true)
}

// follow returns what lies behind any pointers, or a nil address after an error.
func (d *decoder) follow(n *node, p unsafe.Pointer) (*node, unsafe.Pointer) {
	for ; n.kind == kindPointer && p != nil; n = n.elem {
		p = d.target(n, p)
	}
	return n, p
}

// endsBefore reports whether a bounded appendable type has no more members from m on.
// XCDR1 may leave up to 3 bytes of padding, which are not m if m does not fit in them.
func (d *decoder) endsBefore(m *member) bool {
	left := d.Left()
	if left == 0 || d.Encoding != wire.XCDR1 || left > 3 || (d.End-d.Origin)%4 != 0 {
		return left == 0
	}
	return m.optional || endOf(m.node, d.Pos-d.Origin, d.End-d.Origin) > d.End-d.Origin
}

// endOf returns the least XCDR1 offset at which a value that starts at pos can end, or
// some offset past limit.
func endOf(n *node, pos, limit int) int {
	switch n = n.target(); {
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
	case n.kind <= kindBool:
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
		if d.tracePresence(); !present {
			return d.defaultMember(m, p)
		}
		m.markPresent(p)
		return d.part(m.node, m.in(p))
	}
	at := d.Pos + wire.Padding(d.Pos-d.Origin, 4)
	header, outer, ok := d.nextMember()
	if !ok || header.ID != m.header.ID && header.ID != m.position {
		return d.Fail(at, wire.Errorf(wire.ErrInvalid, "expected the header of optional member %d", m.header.ID))
	}
	if d.Left() == 0 {
		return d.defaultMember(m, p) && d.Leave(outer)
	}
	return d.member(m, p, outer)
}

func (m *member) markPresent(p unsafe.Pointer) {
	if m.Presence == ByFlag {
		*m.flag(p) = true
	}
}

// member reads the value under a member's header, and leaves the header's scope.
func (d *decoder) member(m *member, p unsafe.Pointer, outer wire.Scope) bool {
	start := d.Pos
	if m.markPresent(p); !d.bounded(m.node, m.in(p)) {
		return false
	}
	if m.scalarSize > 0 && d.Left() > 0 && m.node.target().kind == kindEnum && !d.onlyZerosLeft() {
		// Not a length rounded up, then, but the rest of Fast-CDR's 32-bit enum.
		return d.LeaveFull(outer)
	}
	return d.LeaveMember(outer, start)
}

func (d *decoder) onlyZerosLeft() bool {
	for _, b := range d.Buf[d.Pos:d.End] {
		if b != 0 {
			return false
		}
	}
	return true
}

func (d *decoder) union(n *node, p unsafe.Pointer, bounded bool) bool {
	if discriminator := &n.members[0]; !d.unionMember(discriminator, p, false) {
		return false
	}
	i := d.selectCase(n, p)
	switch m := &n.members[i]; {
	case i == 0:
		return true
	case bounded && n.extensibility == xtypes.Appendable && d.endsBefore(m): // the writer's version has no such case
		return d.defaultMember(m, p) || d.path.in(m.Name)
	default:
		return d.unionMember(m, p, bounded)
	}
}

func (d *decoder) unionMember(m *member, p unsafe.Pointer, bounded bool) (ok bool) {
	if d.tracer.push(m.Name); bounded {
		ok = d.bounded(m.node, m.in(p))
	} else {
		ok = d.part(m.node, m.in(p))
	}
	d.tracer.pop()
	return ok || d.path.in(m.Name)
}

// selectCase zeroes the cases of the union at p but the one that its discriminator
// selects, whose index it returns.
func (d *decoder) selectCase(n *node, p unsafe.Pointer) int {
	discriminator := &n.members[0]
	selected := n.selected(int64(discriminator.node.load(discriminator.in(p)).bits))
	for i := 1; i < len(n.members); i++ {
		if m := &n.members[i]; i != selected {
			zero(m.node, m.in(p))
		}
	}
	return selected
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
	var doubt error // applies if the list turns out not to be Cyclone's
	var doubtAt, i, selected int
	for {
		at := d.Pos + wire.Padding(d.Pos-d.Origin, 4)
		header, outer, ok := d.nextMember()
		if !ok {
			if doubt != nil && header.MustUnderstand {
				d.Fail(doubtAt, doubt)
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
			m := &n.members[i]
			if d.tracer.push(m.Name); !d.member(m, p, outer) {
				return d.path.in(m.Name)
			}
			if d.tracer.pop(); n.kind == kindUnion && i == 0 {
				selected = d.selectCase(n, p)
			}
			seen.add(i)
			i++
		case header.MustUnderstand:
			return d.Fail(at, notUnderstood(header))
		default:
			if header.Unsure && doubt == nil {
				doubt, doubtAt = notUnderstood(header), at
			}
			d.skipRest()
			d.Leave(outer)
		}
	}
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
			return d.path.in(m.Name)
		}
	}
	return true
}
