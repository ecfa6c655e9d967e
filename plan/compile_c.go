package plan

import (
	"slices"

	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/xtypes"
)

// checkC refuses what a C struct cannot hold in place.
func (c *compiler) checkC(s nodeKey) {
	const noLayout = "has no fixed layout for cdr.Packed or cdr.Native"
	switch k := s.typ.Kind; {
	case s.layout.Repr == Pointer:
		c.fail("a pointer %s", noLayout)
	case k == xtypes.String:
		c.fail("a string %s; tag it size=N, or make it the last field of the outermost struct", noLayout)
	case k == xtypes.Sequence:
		c.fail("a slice %s; use an array, or make it the last field of the outermost struct", noLayout)
	case k == xtypes.WString, k == xtypes.Map, k == xtypes.Union, k == xtypes.Float128:
		c.fail("a %v %s", k, noLayout)
	case k == xtypes.Opaque:
		c.fail("a type with MarshalCDR %s", noLayout)
	case s.layout.Repr == Record:
		for _, d := range declarations(s) {
			if d.Optional {
				c.fail("an optional member %s", noLayout)
				c.path.addField(d.field.Name)
				return
			}
		}
	}
}

// isFlexible reports whether a struct's last member is a flexible array member.
func (c *compiler) isFlexible(s nodeKey) bool {
	k := s.typ.Resolve().Kind
	return !c.format.IsCDR() && (s.layout.Repr == Text && k == xtypes.String || s.layout.Repr == Slice && k == xtypes.Sequence)
}

// flexible compiles a string or sequence that has no length, and takes the rest of the input.
func (c *compiler) flexible(s nodeKey) *node {
	t := s.typ.Resolve()
	n := &node{kind: kindFlexibleArray, typ: t, layout: s.layout, bound: t.Bound, account: c.account(s)}
	c.all = append(c.all, n)
	if t.Kind == xtypes.Sequence {
		c.setElem(n, s.element(t.Elem, s.layout.Elem))
		if c.err != nil {
			return n // whose element is unfinished
		}
		c.findMinSize(n.elem)
		if n.elem.minSize == 0 {
			c.fail("a flexible array member needs elements that take up space")
		}
	}
	return n
}

// layOutC spells out the padding that a C compiler puts in the struct n, as blank
// members. Every size in a C layout is exact, so minSize is sizeof.
func (c *compiler) layOutC(n *node) {
	var members []member
	n.cAlign, n.sizeKnown = 1, true
	padTo := func(alignment int) {
		if size := wire.Padding(n.minSize, alignment); size > 0 {
			blank := &node{kind: kindBlank, size: size, facts: facts{minSize: size}, layout: &Layout{}}
			c.all, members = append(c.all, blank), append(members, member{node: blank, inline: blank})
			n.minSize = saturate(int64(n.minSize) + int64(size))
		}
	}
	// C has no inheritance: a base is a nested struct, with its own tail padding.
	var baseEnds []int
	for base := n.typ.Base; base != nil; base = base.Resolve().Base {
		baseEnds = append(baseEnds, len(base.Resolve().AllMembers()))
	}
	for i, m := range n.members {
		if slices.Contains(baseEnds, i) {
			padTo(n.cAlign)
		}
		c.findMinSize(m.node)
		alignment := c.cAlign(m.node)
		padTo(alignment)
		members = append(members, m)
		n.minSize, n.cAlign = saturate(int64(n.minSize)+int64(m.node.minSize)), max(n.cAlign, alignment)
	}
	if !n.endsFlexible() {
		padTo(n.cAlign)
	}
	n.members = members
}

func (c *compiler) cAlign(n *node) int {
	switch {
	case c.format.Encoding == wire.Packed:
		return 1
	case n.kind == kindStruct:
		return n.cAlign
	case n.elem != nil:
		return c.cAlign(n.elem)
	case n.kind == kindTime && n.typ.Kind == xtypes.Struct:
		return 4
	}
	t := n.typ
	for t.Kind == xtypes.Array {
		t = t.Elem.Resolve()
	}
	return wire.CAlignment(max(t.ScalarSize(), 1))
}

// endsFlexible reports whether n is a struct with a flexible array member.
func (n *node) endsFlexible() bool {
	return len(n.members) > 0 && n.members[len(n.members)-1].node.kind == kindFlexibleArray
}
