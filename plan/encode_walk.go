package plan

import (
	"github.com/cdr/cdr/internal/inline"
	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/unsafe"
	"github.com/cdr/cdr/xtypes"
)

// value writes the value of n at p. Like every step of the walker, it returns false
// after an error, having added its part of the path.
func (e *encoder) value(n *node, p unsafe.Pointer) bool {
	if n.skipped || n.isNothing() {
		return true
	}
	switch n.kind {
	case kindNumber, kindBool, kindFloat:
		e.Uint(int(n.layout.Size), unsafe.LoadBits(p, n.layout.Size))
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
	case kindMarshaledText, kindMarshaledBytes:
		e.marshaled(n, p)
	case kindConverted:
		return e.converted(n, p)
	case kindPointer:
		return e.pointer(n, *(*unsafe.Pointer)(p))
	case kindLenient, kindTail:
		return e.part(n.elem, p)
	case kindOptional:
		return e.optional(&n.members[0], p)
	case kindAbsent:
	case kindFlexibleArray:
		return e.flexibleArray(n, p)
	default:
		return e.composite(n, p)
	}
	return e.Err == nil
}

// part writes one value by its program, if it has one.
func (e *encoder) part(n *node, p unsafe.Pointer) bool {
	if n.program != nil {
		return e.run(n.program, p)
	}
	return e.value(n, p)
}

// ancestry sums up the recursive values that enclose the one being written.
type ancestry struct {
	depth, checkpointDepth int32
	checkpoint             visit
}

// visit identifies what a collection or a pointer leads to, by an address that is only
// compared. It is a heap address, so it stays valid.
type visit struct {
	elem    *node
	address uintptr
	length  int
}

// descend enters what the recursive n leads to, unless that is too deep or closes a cycle. The
// caller takes n's levels off the depth again. It finds a cycle as Brent's algorithm does, long
// before the depth limit would, by which time the cycle could have filled memory.
func (e *encoder) descend(n *node, target unsafe.Pointer, length int) bool {
	return inline.Value(func() bool {
		const shallow = 8 // where no cycle is looked for yet
		if !e.options.allowsDepth(e.depth, n) {
			return false
		}
		switch here := (visit{n.elem, uintptr(target), length}); {
		case e.depth < shallow:
			e.checkpointDepth = 0
		case e.depth <= e.checkpointDepth || e.depth > 2*e.checkpointDepth: // it was left, or is due
			e.checkpoint, e.checkpointDepth = here, e.depth
		case here == e.checkpoint:
			return false
		}
		e.depth += int32(n.levels)
		return true
	})
}

// allowsDepth reports whether n may be followed from so many levels below the outermost.
func (o *Options) allowsDepth(depth int32, n *node) bool { return int(depth)+n.levels < o.maxDepth }

func (o *Options) tooDeep() error {
	return wire.Errorf(wire.ErrLimit, "value nests deeper than %d levels; raise the limit with cdr.MaxDepth", o.maxDepth)
}

// within runs write for what n leads to, keeping track of the depth if n is recursive.
func (e *encoder) within(n *node, target unsafe.Pointer, length int, write func() bool) bool {
	switch {
	case n.levels == 0 || length == 0:
		return write()
	case !e.options.allowsDepth(e.depth, n):
		return e.Fail(e.options.tooDeep())
	case !e.descend(n, target, length):
		return e.Fail(wire.ErrCycle)
	}
	ok := write()
	e.depth -= int32(n.levels)
	return ok
}

func (e *encoder) pointer(n *node, target unsafe.Pointer) bool {
	if target == nil {
		return e.Fail(wire.Errorf(wire.ErrInvalid, "pointer is nil; tag the field optional if it may be absent"))
	}
	return e.within(n, target, 1, func() bool { return e.part(n.elem, target) })
}

// composite writes a collection, a struct or a union.
func (e *encoder) composite(n *node, p unsafe.Pointer) (ok bool) {
	var start int
	if n.delimited {
		start = e.BeginLength()
	}
	switch {
	case e.Err != nil:
	case n.kind == kindSequence:
		s := (*unsafe.Slice)(p)
		ok = e.Count(n.noun(), s.Len, n.bound) && e.slice(n, s)
	case n.kind == kindArray:
		ok = e.array(n, p)
	case n.kind == kindMap:
		ok = e.goMap(n, *(*unsafe.Pointer)(p))
	case n.kind == kindUnion:
		ok = e.union(n, p)
	default:
		ok = e.members(n, p)
	}
	if n.delimited {
		e.EndLength(start)
	} else if n.extensibility == xtypes.Mutable {
		e.Sentinel()
	}
	return ok && e.Err == nil
}

func (e *encoder) array(n *node, p unsafe.Pointer) bool {
	if n.layout.Repr == Array {
		return e.elements(n, p, n.size)
	}
	s := (*unsafe.Slice)(p)
	if s.Len != n.size {
		return e.Fail(wire.Errorf(wire.ErrInvalid, "array has %d elements, not %d", s.Len, n.size))
	}
	return e.slice(n, s)
}

func (e *encoder) slice(n *node, s *unsafe.Slice) bool {
	return e.within(n, s.Data, s.Len, func() bool { return e.elements(n, s.Data, s.Len) })
}

// elements writes count elements of the collection n, the first of them at p.
func (e *encoder) elements(n *node, p unsafe.Pointer, count int) bool {
	switch {
	case count == 0 || n.elem.isNothing():
		return true
	case n.rows == nil:
		for i := range count {
			if !e.value(n.elem, unsafe.Add(p, uintptr(i)*n.stride)) {
				return e.path.addIndex(i)
			}
		}
		return true
	case n.rows.sameBytes.size > 0:
		same := n.rows.sameBytes
		e.Align(same.align)
		if out := e.ReserveBulk(count * same.size); out != nil {
			same.copy(unsafe.Base(out), p, len(out))
		}
		return e.Err == nil
	}
	c, left := unsafe.HideOf(e).rows(n.rows, e.cursor(unsafe.Hide(p)), count)
	if left > 0 {
		return e.path.addIndex(count - left)
	}
	e.moveTo(c)
	return true
}

func (e *encoder) flexibleArray(n *node, p unsafe.Pointer) bool {
	if n.elem == nil {
		if s := *(*string)(p); e.Within("string", len(s), n.bound) {
			e.Chars(s, len(s))
		}
		return e.Err == nil
	}
	s := (*unsafe.Slice)(p)
	return e.Within("sequence", s.Len, n.bound) && e.slice(n, s)
}

func (e *encoder) members(n *node, p unsafe.Pointer) bool {
	for i := range n.members {
		if !e.member(n, &n.members[i], p) {
			return false
		}
	}
	return true
}

// member writes a member of the record n at p.
func (e *encoder) member(n *node, m *member, p unsafe.Pointer) bool {
	if n.extensibility == xtypes.Mutable {
		return !m.present(p) || e.headed(m, m.header, p) || e.path.addField(m.Name)
	}
	return e.part(m.inline, unsafe.Add(p, m.inlineOffset())) || e.path.addField(m.Name)
}

func (e *encoder) union(n *node, p unsafe.Pointer) bool {
	discriminator := &n.members[0]
	label := discriminator.node.target().load(discriminator.in(p))
	selected := n.selected(int64(label.bits))
	if lost := n.lostCase(p, selected); lost != nil {
		e.Fail(wire.Errorf(wire.ErrInvalid, "is set, but %s is %v, which does not select it; set that, or zero this field", discriminator.Name, label))
		return e.path.addField(lost.Name)
	}
	return e.member(n, discriminator, p) && (selected == 0 || e.member(n, &n.members[selected], p))
}

// lostCase returns a case of the union at p that is set while the selected one is not, as
// when a program has forgotten the discriminator.
func (n *node) lostCase(p unsafe.Pointer, selected int) *member {
	isSet := func(m *member) bool { return m.node.parts.anySet(m.in(p)) }
	if selected > 0 && isSet(&n.members[selected]) {
		return nil
	}
	for i := 1; i < len(n.members); i++ {
		if isSet(&n.members[i]) {
			return &n.members[i]
		}
	}
	return nil
}

// headed writes a member of the record at p under a header, which is empty if it is absent.
func (e *encoder) headed(m *member, header wire.Member, p unsafe.Pointer) bool {
	mark := e.BeginMember(header, m.scalarSize)
	if e.Err != nil || m.present(p) && !e.part(m.node, m.in(p)) {
		return false
	}
	e.EndMember(mark)
	return e.Err == nil
}

// optional writes an optional member of a struct that is not mutable.
func (e *encoder) optional(m *member, p unsafe.Pointer) bool {
	present := m.present(p)
	if e.Encoding == wire.XCDR2 {
		e.Bool(present)
		return e.Err == nil && (!present || e.part(m.node, m.in(p)))
	}
	if present && m.mayBeEmpty() && m.Presence != Always {
		return e.Fail(wire.Errorf(wire.ErrInvalid, "in XCDR1 an optional of no bytes reads as absent; use cdr.XCDR2"))
	}
	return e.headed(m, m.optionalHeader, p)
}

func (m *member) mayBeEmpty() bool { return m.node.minSize == 0 && !m.node.hasMarshaler }
