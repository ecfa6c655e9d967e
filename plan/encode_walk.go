package plan

import (
	"slices"

	"github.com/cdr/cdr/internal/inline"
	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/plan/internal/graph"
	"github.com/cdr/cdr/plan/layout"
	"github.com/cdr/cdr/unsafe"
	"github.com/cdr/cdr/xtypes"
)

// value writes the value of n at p. Like every step of the walker, it returns false
// after an error, having added its part of the path.
func (e *encoder) value(n *graph.Node, p unsafe.Pointer) bool {
	if n.Skipped || n.IsNothing() {
		return true
	}
	switch n.Kind {
	case graph.Number, graph.Bool, graph.Float:
		e.Uint(int(n.Layout.Size), unsafe.LoadBits(p, n.Layout.Size))
	case graph.Ranged, graph.Enum:
		e.integer(n, n.Load(p))
	case graph.Quad:
		e.Align(n.Size)
		copyQuad(e.Reserve(n.Size), unsafe.Bytes(p, n.Size), e.Format)
	case graph.String:
		e.String(*(*string)(p), n.Bound)
	case graph.WString:
		e.WString(*(*string)(p), n.Bound, n.Type.ROSForm)
	case graph.Chars:
		e.Chars(*(*string)(p), n.Size)
	case graph.Blank:
		e.Zeros(n.Size)
	case graph.Time:
		n.WriteTime(&e.Output, p)
	case graph.Custom:
		e.custom(n, p)
	case graph.MarshaledText, graph.MarshaledBytes:
		e.marshaled(n, p)
	case graph.Converted:
		return e.converted(n, p)
	case graph.Pointer:
		return e.pointer(n, *(*unsafe.Pointer)(p))
	case graph.Lenient, graph.Tail:
		return e.part(n.Elem, p)
	case graph.Optional:
		return e.optional(&n.Members[0], p)
	case graph.Absent:
	case graph.FlexibleArray:
		return e.flexibleArray(n, p)
	default:
		return e.composite(n, p)
	}
	return e.Err == nil
}

// part writes one value by its program, if it has one.
func (e *encoder) part(n *graph.Node, p unsafe.Pointer) bool {
	if program := e.root.code.of(n).program; program != nil {
		return e.run(program, p)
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
	elem    *graph.Node
	address uintptr
	length  int
}

// descend enters what the recursive n leads to, unless that is too deep or closes a cycle. The
// caller takes n's levels off the depth again. It finds a cycle as Brent's algorithm does, long
// before the depth limit would, by which time the cycle could have filled memory.
func (e *encoder) descend(n *graph.Node, target unsafe.Pointer, length int) bool {
	return inline.Value(func() bool {
		const shallow = 8 // where no cycle is looked for yet
		if !e.options.allowsDepth(e.depth, n) {
			return false
		}
		switch here := (visit{n.Elem, uintptr(target), length}); {
		case e.depth < shallow:
			e.checkpointDepth = 0
		case e.depth <= e.checkpointDepth || e.depth > 2*e.checkpointDepth: // it was left, or is due
			e.checkpoint, e.checkpointDepth = here, e.depth
		case here == e.checkpoint:
			return false
		}
		e.depth += int32(n.Levels)
		return true
	})
}

// allowsDepth reports whether n may be followed from so many levels below the outermost.
func (o *Options) allowsDepth(depth int32, n *graph.Node) bool {
	return int(depth)+n.Levels < o.maxDepth
}

func (o *Options) tooDeep() error {
	return wire.Errorf(wire.ErrLimit, "value nests deeper than %d levels; raise the limit with cdr.MaxDepth", o.maxDepth)
}

// within runs write for what n leads to, keeping track of the depth if n is recursive.
func (e *encoder) within(n *graph.Node, target unsafe.Pointer, length int, write func() bool) bool {
	switch {
	case n.Levels == 0 || length == 0:
		return write()
	case !e.options.allowsDepth(e.depth, n):
		return e.Fail(e.options.tooDeep())
	case !e.descend(n, target, length):
		return e.Fail(wire.ErrCycle)
	}
	ok := write()
	e.depth -= int32(n.Levels)
	return ok
}

func (e *encoder) pointer(n *graph.Node, target unsafe.Pointer) bool {
	if target == nil {
		return e.Fail(wire.Errorf(wire.ErrInvalid, "pointer is nil; tag the field optional if it may be absent"))
	}
	return e.within(n, target, 1, func() bool { return e.part(n.Elem, target) })
}

// composite writes a collection, a struct or a union.
func (e *encoder) composite(n *graph.Node, p unsafe.Pointer) (ok bool) {
	var start int
	if n.Delimited {
		start = e.BeginLength()
	}
	switch {
	case e.Err != nil:
	case n.Kind == graph.Sequence:
		s := (*unsafe.Slice)(p)
		ok = e.Count(n.Noun(), s.Len, n.Bound) && e.slice(n, s)
	case n.Kind == graph.Array:
		ok = e.array(n, p)
	case n.Kind == graph.Map:
		ok = e.goMap(n, *(*unsafe.Pointer)(p))
	case n.Kind == graph.Union:
		ok = e.union(n, p)
	default:
		ok = e.members(n, p)
	}
	if n.Delimited {
		e.EndLength(start)
	} else if n.Extensibility == xtypes.Mutable {
		e.Sentinel()
	}
	return ok && e.Err == nil
}

func (e *encoder) array(n *graph.Node, p unsafe.Pointer) bool {
	if n.Layout.Repr == layout.Array {
		return e.elements(n, p, n.Size)
	}
	s := (*unsafe.Slice)(p)
	if s.Len != n.Size {
		return e.Fail(wire.Errorf(wire.ErrInvalid, "array has %d elements, not %d", s.Len, n.Size))
	}
	return e.slice(n, s)
}

func (e *encoder) slice(n *graph.Node, s *unsafe.Slice) bool {
	return e.within(n, s.Data, s.Len, func() bool { return e.elements(n, s.Data, s.Len) })
}

// elements writes count elements of the collection n, the first of them at p.
func (e *encoder) elements(n *graph.Node, p unsafe.Pointer, count int) bool {
	rows := e.root.code.of(n).rows
	switch {
	case count == 0 || n.Elem.IsNothing():
		return true
	case rows == nil:
		for i := range count {
			if !e.value(n.Elem, unsafe.Add(p, uintptr(i)*n.Stride)) {
				return e.path.AddIndex(i)
			}
		}
		return true
	case rows.sameBytes.size > 0:
		same := rows.sameBytes
		e.Align(same.align)
		if out := e.ReserveBulk(count * same.size); out != nil {
			same.copy(unsafe.Base(out), p, len(out))
		}
		return e.Err == nil
	}
	c, left := unsafe.HideOf(e).rows(rows, e.cursor(unsafe.Hide(p)), count)
	if left > 0 {
		return e.path.AddIndex(count - left)
	}
	e.moveTo(c)
	return true
}

func (e *encoder) flexibleArray(n *graph.Node, p unsafe.Pointer) bool {
	if n.Elem == nil {
		if s := *(*string)(p); e.Within("string", len(s), n.Bound) {
			e.Chars(s, len(s))
		}
		return e.Err == nil
	}
	s := (*unsafe.Slice)(p)
	return e.Within("sequence", s.Len, n.Bound) && e.slice(n, s)
}

func (e *encoder) members(n *graph.Node, p unsafe.Pointer) bool {
	for i := range n.Members {
		if !e.member(n, &n.Members[i], p) {
			return false
		}
	}
	return true
}

// member writes a member of the record n at p.
func (e *encoder) member(n *graph.Node, m *graph.Member, p unsafe.Pointer) bool {
	if n.Extensibility == xtypes.Mutable {
		return !m.Present(p) || e.headed(m, m.Header, p) || e.path.AddField(m.Name)
	}
	return e.part(m.Inline, unsafe.Add(p, m.InlineOffset())) || e.path.AddField(m.Name)
}

func (e *encoder) union(n *graph.Node, p unsafe.Pointer) bool {
	discriminator := &n.Members[0]
	label := discriminator.Node.Target().Load(discriminator.In(p))
	selected := n.Selected(int64(label.Bits))
	if lost := n.LostCase(p, selected); lost != nil {
		e.Fail(wire.Errorf(wire.ErrInvalid, "is set, but %s is %v, which does not select it; set that, or zero this field", discriminator.Name, label))
		return e.path.AddField(lost.Name)
	}
	return e.member(n, discriminator, p) && (selected == 0 || e.member(n, &n.Members[selected], p))
}

// headed writes a member of the record at p under a header, which is empty if it is absent.
func (e *encoder) headed(m *graph.Member, header wire.Member, p unsafe.Pointer) bool {
	mark := e.BeginMember(header, m.ScalarSize)
	if e.Err != nil || m.Present(p) && !e.part(m.Node, m.In(p)) {
		return false
	}
	e.EndMember(mark)
	return e.Err == nil
}

// optional writes an optional member of a struct that is not mutable.
func (e *encoder) optional(m *graph.Member, p unsafe.Pointer) bool {
	present := m.Present(p)
	if e.Encoding == wire.XCDR2 {
		e.Bool(present)
		return e.Err == nil && (!present || e.part(m.Node, m.In(p)))
	}
	if present && m.MayBeEmpty() && m.Presence != layout.Always {
		return e.Fail(wire.Errorf(wire.ErrInvalid, "in XCDR1 an optional of no bytes reads as absent; use cdr.XCDR2"))
	}
	return e.headed(m, m.OptionalHeader, p)
}

func (e *encoder) integer(n *graph.Node, v graph.Integer) {
	if err := n.CheckEnum(v); err != nil {
		e.Fail(err)
	} else if n.Kind == graph.Ranged && !v.Fits(n.Size, n.Signed) {
		e.Fail(wire.Errorf(wire.ErrInvalid, "%v is out of range for %v", v, n.Type))
	}
	e.Uint(n.Size, v.Bits)
}

// copyQuad copies a long double between memory and the wire.
func copyQuad(dst, src []byte, f wire.Format) {
	copy(dst, src)
	if f.BigEndian {
		slices.Reverse(dst)
	}
}
