package plan

import (
	"maps"
	"math"
	"math/bits"
	"slices"

	"github.com/cdr/cdr/internal/inline"
	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/plan/internal/graph"
	"github.com/cdr/cdr/plan/layout"
	"github.com/cdr/cdr/unsafe"
	"github.com/cdr/cdr/xtypes"
)

// The ops here choose what comes next. Each choice is ops on the same value, which go on
// with the op's next.

// optionalOp takes XCDR2's presence flag, and its offset is the record's.
type optionalOp struct {
	op
	field   layout.Field
	content *op
	parts   graph.Parts
}

func matchOptional(c *compiler, leaves []leaf, at phase) match {
	l := &leaves[0]
	if !l.isPlain() || l.node.Kind != graph.Optional || c.format.Encoding != wire.XCDR2 {
		return match{}
	}
	return match{1, anywhere, func(o op) *op {
		m := &l.node.Members[0]
		content := c.link(flatten(nil, leaf{node: m.Node, offset: l.offset + m.Offset, path: l.path}), at.after(1, 1), o.next)
		return &(&optionalOp{o.running(writeOptional, readOptional), m.Field, content, m.Node.Parts}).op
	}}
}

func writeOptional(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *encoder) (*op, cursor) {
	a, c := o.as[optionalOp](), cursor{value, base, pos, end}
	if pos >= end {
		return o.fallback, c
	}
	present := a.field.Present(c.field(o))
	*(*bool)(c.wire(pos)) = present
	if present {
		return a.content, c.movedTo(pos + 1)
	}
	return o.next, c.movedTo(pos + 1)
}

func readOptional(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *decoder) (*op, cursor) {
	a, c := o.as[optionalOp](), cursor{value, base, pos, end}
	if pos >= end || *(*byte)(c.wire(pos)) > 1 {
		return o.fallback, c
	}
	present := *(*bool)(c.wire(pos))
	a.field.Mark(c.field(o), present)
	if present {
		return a.content, c.movedTo(pos + 1)
	}
	a.parts.Clear(a.field.In(c.field(o)))
	return o.next, c.movedTo(pos + 1)
}

// unionOp takes the discriminator of a union that has no headers.
type unionOp struct {
	op
	placement
	discriminator    uintptr // its offset in the union
	toWire, toMemory scalarMove
	labelSign        uint64 // the sign bit of the discriminator in memory, if it has one
	// indexes gives the case for the labels from firstLabel on, and the node for any other.
	firstLabel uint64
	indexes    []uint8
	cases      []unionCase
	parts      graph.Parts // of all the cases, in order
	node       *graph.Node
}

type unionCase struct {
	content *op
	// Its own parts are those from firstPart up to afterParts.
	firstPart, afterParts int
	// witness is the offset of a number in it that is seldom zero if the case is set.
	witness, witnessSize uintptr
}

func matchUnion(c *compiler, leaves []leaf, at phase) match {
	l := &leaves[0]
	if !l.is(graph.Union) || l.node.Delimited || l.node.Extensibility == xtypes.Mutable || l.node.HasAbsent {
		return match{}
	}
	n, discriminator := l.node, l.node.Members[0].Node
	toWire, toMemory, ok := c.scalarMoves(discriminator)
	if !ok {
		return match{}
	}
	return match{1, anywhere, func(o op) *op {
		align := c.format.Alignment(discriminator.Size)
		a := &unionOp{
			op: o.running(writeUnion, readUnion), placement: placed(discriminator.Size, align), discriminator: n.Members[0].Offset,
			toWire: toWire, toMemory: toMemory, cases: []unionCase{{content: o.next}}, node: n,
		}
		if discriminator.IsSignedInMemory() {
			a.labelSign = 1 << (8*discriminator.Layout.Size - 1)
		}
		for i := 1; i < len(n.Members); i++ {
			m := &n.Members[i]
			a.addCase(m, c.link(flatten(nil, l.within(m)), at.after(discriminator.Size, align), o.next))
		}
		a.indexLabels()
		return &a.op
	}}
}

func (a *unionOp) addCase(m *graph.Member, content *op) {
	added := unionCase{content: content, firstPart: len(a.parts)}
	for _, p := range m.Node.Parts {
		p.Offset += m.Offset
		a.parts = append(a.parts, p)
	}
	added.afterParts = len(a.parts)
	if added.afterParts > added.firstPart {
		const wordSize = bits.UintSize / 8
		switch first := a.parts[added.firstPart]; first.Repr {
		case layout.Scalar:
			added.witness, added.witnessSize = first.Offset, 1<<(bits.Len(uint(min(first.Size, 8)))-1)
		case layout.Text, layout.Slice:
			added.witness, added.witnessSize = first.Offset+wordSize, wordSize // the length
		case layout.Pointer:
			added.witness, added.witnessSize = first.Offset, wordSize
		}
	}
	a.cases = append(a.cases, added)
}

func (a *unionOp) indexLabels() {
	labels := slices.Collect(maps.Keys(a.node.ByValue))
	if len(labels) == 0 || len(a.cases) > math.MaxUint8 {
		return
	}
	a.firstLabel = uint64(slices.Min(labels))
	for i := range min(uint64(slices.Max(labels))-a.firstLabel, math.MaxUint8) + 2 { // the one after the last is often the default's
		a.indexes = append(a.indexes, uint8(a.node.Selected(int64(a.firstLabel+i))))
	}
}

// selected returns the index of the case that the union at p has.
func (a *unionOp) selected(p unsafe.Pointer) int {
	return inline.Value(func() int {
		label := unsafe.LoadBits(unsafe.Add(p, a.discriminator), a.toWire.fromSize) ^ a.labelSign - a.labelSign
		if i := label - a.firstLabel; i < uint64(len(a.indexes)) {
			return int(a.indexes[i])
		}
		return a.node.Selected(int64(label))
	})
}

func writeUnion(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *encoder) (*op, cursor) {
	a, c := o.as[unionOp](), cursor{value, base, pos, end}
	union := c.field(o)
	at, next := a.place(pos)
	if next > end || !a.toWire.run(c.wire(pos), c.wire(at), unsafe.Add(union, a.discriminator)) {
		return o.fallback, c
	}
	i := a.selected(union)
	chosen := &a.cases[i]
	plainlySet := chosen.witnessSize > 0 && unsafe.LoadBits(unsafe.Add(union, chosen.witness), chosen.witnessSize) != 0
	if !plainlySet && a.node.LostCase(union, i) != nil {
		return o.fallback, c
	}
	return chosen.content, c.movedTo(next)
}

func readUnion(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *decoder) (*op, cursor) {
	a, c := o.as[unionOp](), cursor{value, base, pos, end}
	union := c.field(o)
	at, next := a.place(pos)
	if discriminator := unsafe.Add(union, a.discriminator); next > end || !a.toMemory.run(discriminator, discriminator, c.wire(at)) {
		return o.fallback, c
	}
	chosen := &a.cases[a.selected(union)]
	a.parts[:chosen.firstPart].Clear(union)
	a.parts[chosen.afterParts:].Clear(union)
	return chosen.content, c.movedTo(next)
}
