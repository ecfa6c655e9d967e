package plan

import (
	"slices"

	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/plan/internal/graph"
	"github.com/cdr/cdr/unsafe"
	"github.com/cdr/cdr/xtypes"
)

// This file is the walker for the members of records, which a writer may have left out or added.

// record reads the members of a struct or union.
func (d *decoder) record(n *graph.Node, p unsafe.Pointer, bounded bool) bool {
	switch {
	case !d.defaultAbsent(n, p):
		return false
	case n.Extensibility == xtypes.Mutable:
		return d.mutable(n, p, 0)
	case n.Kind == graph.Union:
		return d.union(n, p, bounded)
	}
	for i := range n.Members {
		if bounded && n.Extensibility == xtypes.Appendable && d.endsBefore(&n.Members[i]) {
			return d.defaultMembers(n.Members[i:], p)
		}
		if !d.member(&n.Members[i], p, bounded && i == len(n.Members)-1) {
			return false
		}
	}
	return true
}

// member reads a member of a record that is not mutable.
func (d *decoder) member(m *graph.Member, p unsafe.Pointer, bounded bool) bool {
	d.tracer.push(m.Name)
	if !d.part(m.Inline, unsafe.Add(p, m.InlineOffset()), bounded) {
		return d.path.AddField(m.Name)
	}
	d.tracer.pop()
	return true
}

// endsBefore reports whether a bounded appendable type has no more members from m on.
// XCDR1 may leave up to 3 bytes of padding, which are not m if m does not fit in them.
func (d *decoder) endsBefore(m *graph.Member) bool {
	ends := d.Left() == 0
	if end := d.End - d.Origin; d.Encoding == wire.XCDR1 && d.Left() <= 3 && end%4 == 0 {
		ends = ends || m.Optional || m.Node.EarliestEnd(d.Pos-d.Origin, end) > end
	}
	d.inexact = d.inexact || ends && !m.Inline.IsNothing()
	return ends
}

// skipRest passes over members that the reader's type lacks.
func (d *decoder) skipRest() {
	d.trace(Span{Role: RoleSkipped, Offset: d.Pos, Len: d.Left()})
	d.Pos = d.End
}

// optional reads an optional member of a struct that is not mutable.
func (d *decoder) optional(m *graph.Member, p unsafe.Pointer) bool {
	if d.Encoding == wire.XCDR2 {
		present := d.Bool()
		if d.Err != nil {
			return false
		}
		d.tracePresence()
		if !present {
			return d.defaultMember(m, p)
		}
		m.Mark(p, true)
		return d.part(m.Node, m.In(p), false)
	}
	at := d.Pos + wire.Padding(d.Pos-d.Origin, 4)
	header, outer, ok := d.nextMember()
	if !ok || header.ID != m.Header.ID && header.ID != m.Position {
		return d.Fail(at, wire.Errorf(wire.ErrInvalid, "expected the header of optional member %d", m.Header.ID))
	}
	if d.Left() == 0 {
		return d.defaultMember(m, p) && d.Leave(outer)
	}
	return d.headed(m, p, outer)
}

// headed reads the value under a member's header, and leaves the header's scope.
func (d *decoder) headed(m *graph.Member, p unsafe.Pointer, outer wire.Scope) bool {
	start := d.Pos
	m.Mark(p, true)
	return d.part(m.Node, m.In(p), true) && d.memberFilled(m, start) && d.Leave(outer)
}

// memberFilled fails unless the member that began at start has used up its stated length.
func (d *decoder) memberFilled(m *graph.Member, start int) bool {
	if slices.ContainsFunc(d.Buf[d.Pos:d.End], func(b byte) bool { return b != 0 }) {
		if m.Node.Target().Kind == graph.Enum {
			return d.Filled() // not a length rounded up, then, but the rest of Fast-CDR's 32-bit enum
		}
		d.inexact = true // as it may be where the member only ends in one
	}
	return d.MemberFilled(start)
}

func (d *decoder) union(n *graph.Node, p unsafe.Pointer, bounded bool) bool {
	start := d.Pos
	if !d.member(&n.Members[0], p, false) {
		return false
	}
	i := d.selectCase(n, p, start)
	switch m := &n.Members[i]; {
	case i == 0:
		return true
	case bounded && n.Extensibility == xtypes.Appendable && d.endsBefore(m): // the writer's version has no such case
		return d.defaultMember(m, p) || d.path.AddField(m.Name)
	default:
		return d.member(m, p, bounded)
	}
}

// selectCase zeroes the cases of the union at p but the one that its discriminator selects,
// whose index it returns. The discriminator was read from start on.
func (d *decoder) selectCase(n *graph.Node, p unsafe.Pointer, start int) int {
	discriminator := n.Members[0].Node.Target()
	if !n.Skipped {
		return n.ClearOtherCases(p)
	}
	again := d.Input
	again.Pos = start
	if n.Extensibility != xtypes.Mutable { // else it is aligned from the end of its header
		again.Pos += wire.Padding(start-d.Origin, d.Alignment(discriminator.Size))
	}
	again.Origin = again.Pos
	return n.Selected(int64(discriminator.FromWire(again.Uint(discriminator.Size)).Bits))
}

// memberSet is a set of indexes into a node's members.
type memberSet []uint64

func (s memberSet) has(i int) bool { return s[i/64]>>(i%64)&1 != 0 }
func (s memberSet) add(i int)      { s[i/64] |= 1 << (i % 64) }

// mutable reads a struct or union whose members come in any order. The members before
// first have been read, or found absent so far.
func (d *decoder) mutable(n *graph.Node, p unsafe.Pointer, first int) bool {
	seen := memberSet{0, 0}
	if len(n.Members) > 64*len(seen) {
		seen = make(memberSet, len(n.Members)/64+1)
	}
	for i := range first {
		if n.Members[i].Present(p) {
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
		known := i < len(n.Members) && n.Members[i].Header.ID == header.ID
		if !known {
			i, known = n.ByID[header.ID]
		}
		switch {
		case n.Kind == graph.Union && !seen.has(0) && known && i > 0:
			return d.Fail(at, wire.Errorf(wire.ErrInvalid, "union member comes before the discriminator"))
		case n.Kind == graph.Union && known && i > 0 && i != selected:
			return d.Fail(at, wire.Errorf(wire.ErrInvalid, "the discriminator does not select member %s", n.Members[i].Name))
		case known && seen.has(i):
			return d.Fail(at, wire.Errorf(wire.ErrInvalid, "member %s comes twice", n.Members[i].Name))
		case known:
			m, start := &n.Members[i], d.Pos
			d.tracer.push(m.Name)
			if !d.headed(m, p, outer) {
				return d.path.AddField(m.Name)
			}
			d.tracer.pop()
			if n.Kind == graph.Union && i == 0 {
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
			d.inexact = d.inexact || d.Encoding == wire.XCDR1 // where almost any word passes for a header
			d.skipRest()
			d.Leave(outer)
		}
	}
}

// inOrder reads member i of a mutable struct if it comes next, or clears it if it may. Else
// it reads the rest of the struct, and returns false even without an error.
func (d *decoder) inOrder(n *graph.Node, p unsafe.Pointer, i int) bool {
	switch {
	case i == len(n.Members):
	case d.IsNext(n.Members[i].Header.ID):
		_, outer, ok := d.NextMember()
		return ok && (d.headed(&n.Members[i], p, outer) || d.path.AddField(n.Members[i].Name))
	case n.Members[i].ClearsEarly():
		n.Members[i].Clear(p)
		return true
	}
	d.mutable(n, p, i)
	return false
}

func notUnderstood(header wire.Member) error {
	return wire.Errorf(wire.ErrMustUnderstand, "the writer says that member id %d must be understood, and the type lacks it", header.ID)
}

// defaultUnseen gives the members that the input lacked their defaults.
func (d *decoder) defaultUnseen(n *graph.Node, p unsafe.Pointer, seen memberSet, selected int) bool {
	if n.Kind == graph.Union && !seen.has(0) {
		return d.Fail(d.Pos, wire.Errorf(wire.ErrInvalid, "union has no discriminator"))
	}
	for i := range n.Members {
		if m := &n.Members[i]; !seen.has(i) && (n.Kind != graph.Union || i == selected) && !d.defaultMember(m, p) {
			return d.path.AddField(m.Name)
		}
	}
	return true
}
