package plan

import (
	"cmp"
	"math"
	"slices"

	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/unsafe"
	"github.com/cdr/cdr/xtypes"
)

// value writes the value of n at p. Like every step of the walker, it returns false
// after an error, having added its part of the path.
func (e *encoder) value(n *node, p unsafe.Pointer) bool {
	switch n.kind {
	case kindNumber, kindBool:
		e.Uint(n.size, loadBits(p, n.layout.Size))
	case kindRanged, kindEnum:
		e.integer(n, n.load(p))
	case kindQuad:
		e.Align(n.size)
		copyQuad(e.Reserve(n.size), unsafe.Bytes(p, n.size), e.Format)
	case kindString:
		e.String(*(*string)(p), n.bound)
	case kindWString:
		e.WString(*(*string)(p), n.bound, n.typ.ROSForm)
	case kindChars:
		e.Chars(*(*string)(p), n.size)
	case kindBlank:
		e.Zeros(n.size)
	case kindTime:
		writeTime(&e.Output, n, p)
	case kindCustom:
		e.custom(n, p)
	case kindOptional:
		return e.optional(&n.members[0], p)
	case kindRest:
		return e.rest(n, p)
	default:
		if n.recursive {
			return e.descend(n, p)
		}
		if n.kind == kindPointer {
			return e.pointer(n, p)
		}
		return e.composite(n, p)
	}
	return e.Err == nil
}

func (e *encoder) integer(n *node, v integer) {
	if err := n.checkEnum(v); err != nil {
		e.Fail(err)
	} else if n.kind == kindRanged && !v.fits(n.size, n.signed) {
		e.Fail(wire.Errorf(wire.ErrInvalid, "%v is out of range for %v", v, n.typ))
	}
	e.Uint(n.size, v.bits)
}

// visit identifies a collection or a pointer's target on the way down, by an address
// that is only compared. It is a heap address, so it stays valid.
type visit struct {
	node    *node
	address uintptr
	length  int
}

func visitOf(n *node, p unsafe.Pointer) (v visit, indirect bool) {
	switch n.layout.Repr {
	case Slice:
		s := (*unsafe.Slice)(p)
		return visit{n, uintptr(s.Data), s.Len}, true
	case Pointer, GoMap:
		return visit{node: n, address: *(*uintptr)(p)}, true
	}
	return v, false
}

// ancestry sums up the recursive values that enclose the one being written.
type ancestry struct {
	depth, hops int32
	checkpoint  visit
}

// descend writes a value that may contain itself. It finds a cycle as Brent's algorithm
// does, long before the depth limit would, by which time a cycle could have filled memory.
func (e *encoder) descend(n *node, p unsafe.Pointer) (ok bool) {
	outer := e.ancestry
	if here, indirect := visitOf(n, p); indirect {
		if here == e.checkpoint {
			return e.Fail(wire.ErrCycle)
		}
		if e.hops++; e.hops&(e.hops-1) == 0 {
			e.checkpoint = here
		}
	}
	if n.kind == kindPointer {
		ok = e.pointer(n, p)
	} else if e.depth++; e.depth > e.maxDepth {
		e.Fail(tooDeep(e.maxDepth))
	} else {
		ok = e.composite(n, p)
	}
	e.ancestry = outer
	return ok
}

func (e *encoder) pointer(n *node, p unsafe.Pointer) bool {
	if target := *(*unsafe.Pointer)(p); target != nil {
		return e.part(n.elem, target)
	}
	return e.Fail(wire.Errorf(wire.ErrInvalid, "pointer is nil; tag the field optional if it may be absent"))
}

func tooDeep(limit int32) error {
	return wire.Errorf(wire.ErrLimit, "value nests deeper than %d levels; raise the limit with cdr.MaxDepth", limit)
}

// composite writes a collection, a struct or a union.
func (e *encoder) composite(n *node, p unsafe.Pointer) (ok bool) {
	var start int
	if n.delimited {
		if start = e.BeginLength(); e.Err != nil {
			return false
		}
	}
	switch {
	case n.kind == kindSequence:
		ok = e.sequence(n, (*unsafe.Slice)(p))
	case n.kind == kindArray:
		ok = e.array(n, p)
	case n.kind == kindMap:
		ok = e.goMap(n, *(*unsafe.Pointer)(p))
	case n.kind == kindUnion:
		ok = e.union(n, p)
	case n.extensibility == xtypes.Mutable && n.body == nil:
		ok = e.mutable(n, p)
	default:
		ok = e.runOne(n.body, p)
	}
	if n.delimited {
		e.EndLength(start)
	} else if n.extensibility == xtypes.Mutable {
		e.Sentinel()
	}
	return ok && e.Err == nil
}

func (e *encoder) sequence(n *node, s *unsafe.Slice) bool {
	return e.Count(n.noun(), s.Len, n.bound) && e.elements(n, s.Data, s.Len)
}

func (e *encoder) array(n *node, p unsafe.Pointer) bool {
	if n.layout.Repr == Array {
		return e.elements(n, p, n.size)
	}
	s := (*unsafe.Slice)(p)
	if s.Len != n.size {
		return e.Fail(wire.Errorf(wire.ErrInvalid, "array has %d elements, not %d", s.Len, n.size))
	}
	return e.elements(n, s.Data, s.Len)
}

// elements writes count elements of the collection n, the first of them at p.
func (e *encoder) elements(n *node, p unsafe.Pointer, count int) bool {
	if count == 0 {
		return true
	}
	if dense := n.elem.dense; dense.size > 0 {
		e.Align(dense.align)
		if out := e.Reserve(count * dense.size); out != nil {
			dense.copy(unsafe.Base(out), p, len(out))
		}
		return e.Err == nil
	}
	steady := n.elem.steady
	lead := steady.leadIn(e.Pos-e.Origin, count)
	if lead > 0 && len(n.elem.ops) > 0 {
		if left := e.run(&n.elem.ops[0], p, lead, n.stride); left > 0 {
			return e.path.at(lead - left)
		}
	}
	return lead == count || e.steady(steady, unsafe.Add(p, uintptr(lead)*n.stride), count-lead)
}

// steady writes count values in bulk.
func (e *encoder) steady(f *Fixed, p unsafe.Pointer, count int) bool {
	padding := wire.Padding(e.Pos-e.Origin, f.first)
	if out := e.Reserve(min(f.sizeOf(count), math.MaxInt-8) - f.lead + padding); out != nil {
		f.put(unsafe.Base(out), padding, p, count)
	}
	return e.Err == nil
}

// rest writes a flexible array member.
func (e *encoder) rest(n *node, p unsafe.Pointer) bool {
	if n.elem == nil {
		if s := *(*string)(p); e.Within("string", len(s), n.bound) {
			e.Chars(s, len(s))
		}
		return e.Err == nil
	}
	s := (*unsafe.Slice)(p)
	return e.Within("sequence", s.Len, n.bound) && e.elements(n, s.Data, s.Len)
}

func (e *encoder) goMap(n *node, m unsafe.Pointer) bool {
	entries := n.mapType.Entries(m)
	defer n.mapType.Release(entries)
	if !e.Count("map", len(entries.Order), n.bound) {
		return false
	}
	slices.SortFunc(entries.Order, func(i, j int) int { return n.key.compare(entries.Key(i), entries.Key(j)) })
	for position, i := range entries.Order {
		if !e.value(n.key, entries.Key(i)) || !e.part(n.elem, entries.Value(i)) {
			return e.path.at(position)
		}
	}
	return true
}

// compare orders two map keys.
func (n *node) compare(a, b unsafe.Pointer) int {
	if n.layout.Repr == Text {
		return cmp.Compare(*(*string)(a), *(*string)(b))
	}
	x, y := n.load(a), n.load(b)
	if x.signed {
		return cmp.Compare(int64(x.bits), int64(y.bits))
	}
	return cmp.Compare(x.bits, y.bits)
}

func (e *encoder) union(n *node, p unsafe.Pointer) bool {
	discriminator := &n.members[0]
	if !e.unionMember(n, discriminator, p) {
		return false
	}
	i := n.selected(int64(discriminator.node.load(discriminator.in(p)).bits))
	return i == 0 || e.unionMember(n, &n.members[i], p)
}

func (e *encoder) unionMember(n *node, m *member, p unsafe.Pointer) bool {
	if n.extensibility == xtypes.Mutable {
		return e.member(m, m.header, p) || e.path.in(m.Name)
	}
	return e.part(m.node, m.in(p)) || e.path.in(m.Name)
}

// part writes one value by the faster of its program and the walker.
func (e *encoder) part(n *node, p unsafe.Pointer) bool {
	if len(n.ops) == 0 || n.ops[0].code != opWalk {
		return e.runOne(n.ops, p)
	}
	return e.value(n, p)
}

func (e *encoder) mutable(n *node, p unsafe.Pointer) bool {
	for i := range n.members {
		if m := &n.members[i]; m.present(p) && !e.member(m, m.header, p) {
			return e.path.in(m.Name)
		}
	}
	return true
}

// member writes a member of the record at p under a header, which is empty if it is absent.
func (e *encoder) member(m *member, header wire.Member, p unsafe.Pointer) bool {
	mark := e.BeginMember(header, m.scalarSize)
	if e.Err != nil || m.present(p) && !e.part(m.node, m.in(p)) {
		return false
	}
	e.EndMember(mark)
	return e.Err == nil
}

// optional writes an optional member of a struct that is not mutable.
func (e *encoder) optional(m *member, p unsafe.Pointer) bool {
	if e.Encoding == wire.XCDR1 {
		header := m.header
		if e.FastDDS {
			header.ID = m.position
		}
		if m.node.minSize == 0 && !m.node.opaque && m.Presence != Always && m.present(p) {
			return e.Fail(wire.Errorf(wire.ErrInvalid, "in XCDR1 an optional of no bytes reads as absent; use cdr.XCDR2"))
		}
		return e.member(m, header, p)
	}
	present := m.present(p)
	e.Bool(present)
	return e.Err == nil && (!present || e.part(m.node, m.in(p)))
}
