package graph

import (
	"slices"

	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/plan/layout"
	"github.com/cdr/cdr/xtypes"
)

// checkC refuses what a C struct cannot hold in place.
func (b *builder) checkC(k nodeKey) {
	const noLayout = "has no fixed layout for cdr.Packed or cdr.Native"
	switch kind := k.typ.Kind; {
	case k.layout.Repr == layout.Pointer:
		b.fail("a pointer %s", noLayout)
	case kind == xtypes.String:
		b.fail("a string %s; tag it size=N, or make it the last field of the outermost struct", noLayout)
	case kind == xtypes.Sequence:
		b.fail("a slice %s; use an array, or make it the last field of the outermost struct", noLayout)
	case kind == xtypes.WString, kind == xtypes.Map, kind == xtypes.Union, kind == xtypes.Float128:
		b.fail("a %v %s", kind, noLayout)
	case kind == xtypes.Opaque:
		b.fail("a type with MarshalCDR %s", noLayout)
	case k.layout.Repr == layout.Record:
		for _, d := range declarations(k) {
			if d.Optional {
				b.fail("an optional member %s", noLayout)
				b.Path.AddField(d.field.Name)
				return
			}
		}
	}
}

// isFlexible reports whether a struct's last member is a flexible array member.
func (b *builder) isFlexible(k nodeKey) bool {
	kind := k.typ.Resolve().Kind
	return !b.Wire.IsCDR() && (k.layout.Repr == layout.Text && kind == xtypes.String || k.layout.Repr == layout.Slice && kind == xtypes.Sequence)
}

// flexible compiles a string or sequence that has no length, and takes the rest of the input.
func (b *builder) flexible(k nodeKey) *Node {
	t := k.typ.Resolve()
	n := &Node{Kind: FlexibleArray, Type: t, Layout: k.layout, Bound: t.Bound, Account: b.account(k)}
	b.add(n)
	if t.Kind == xtypes.Sequence {
		b.setElem(n, k.element(t.Elem, k.layout.Elem))
		if b.Err != nil {
			return n // whose element is unfinished
		}
		b.findMinSize(n.Elem)
		if n.Elem.MinSize == 0 {
			b.fail("a flexible array member needs elements that take up space")
		}
	}
	return n
}

// layOutC spells out the padding that a C compiler puts in the struct n, as blank
// members. Every size in a C layout is exact, so MinSize is sizeof.
func (b *builder) layOutC(n *Node) {
	var members []Member
	n.cAlign, n.sizeKnown = 1, true
	padTo := func(alignment int) {
		if size := wire.Padding(n.MinSize, alignment); size > 0 {
			blank := &Node{Kind: Blank, Size: size, facts: facts{MinSize: size}, Layout: &layout.Layout{}}
			members = append(members, Member{Node: b.add(blank), Inline: blank})
			n.MinSize = saturate(int64(n.MinSize) + int64(size))
		}
	}
	// C has no inheritance: a base is a nested struct, with its own tail padding.
	var baseEnds []int
	for base := n.Type.Base; base != nil; base = base.Resolve().Base {
		baseEnds = append(baseEnds, len(base.Resolve().AllMembers()))
	}
	for i, m := range n.Members {
		if slices.Contains(baseEnds, i) {
			padTo(n.cAlign)
		}
		b.findMinSize(m.Node)
		alignment := b.cAlign(m.Node)
		padTo(alignment)
		members = append(members, m)
		n.MinSize, n.cAlign = saturate(int64(n.MinSize)+int64(m.Node.MinSize)), max(n.cAlign, alignment)
	}
	if !n.EndsFlexible() {
		padTo(n.cAlign)
	}
	n.Members = members
}

func (b *builder) cAlign(n *Node) int {
	switch {
	case b.Wire.Encoding == wire.Packed:
		return 1
	case n.Kind == Struct:
		return n.cAlign
	case n.Elem != nil:
		return b.cAlign(n.Elem)
	case n.Kind == Time && n.Type.Kind == xtypes.Struct:
		return 4
	}
	t := n.Type
	for t.Kind == xtypes.Array {
		t = t.Elem.Resolve()
	}
	return wire.CAlignment(max(t.ScalarSize(), 1))
}

// EndsFlexible reports whether n is a struct with a flexible array member.
func (n *Node) EndsFlexible() bool {
	return len(n.Members) > 0 && n.Members[len(n.Members)-1].Node.Kind == FlexibleArray
}
