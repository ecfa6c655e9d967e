package plan

import (
	"math"
	"slices"

	"github.com/cdr/cdr/unsafe"
)

// fixedOp takes neighbours that would need several other ops in one call of a kernel.
type fixedOp struct {
	op
	placement
	form Fixed
}

// maxFixedMove is the longest move that a kernel makes as fast as an op of its own does.
const maxFixedMove = 128

// mapLeaves maps as many leaves as it can that accept allows, and returns their number.
func (c *compiler) mapLeaves(leaves []leaf, at phase, accept func(*leaf, *mapper) bool) (m *mapper, count int) {
	m = c.newMapper(at, 512)
	for ; count < len(leaves) && leaves[count].isPlain() && leaves[count].node.IsFixed; count++ {
		before := *m
		var lastSize int
		if len(m.moves) > 0 {
			lastSize = m.moves[len(m.moves)-1].Size
		}
		if l := &leaves[count]; !m.add(l.node, l.offset) || !accept(l, m) {
			*m = before
			if lastSize > 0 {
				m.moves[len(m.moves)-1].Size = lastSize
			}
			break
		}
	}
	return m, count
}

// suitsOneCall reports whether a lone value is as quick in a kernel as in ops of its own.
func (m *mapper) suitsOneCall() bool {
	return len(m.clocks) == 0 && !slices.ContainsFunc(m.moves, func(move unsafe.Move) bool {
		return move.Size > maxFixedMove && move.Check == nil && move.Bool == unsafe.NotBool
	})
}

func (m *mapper) phase() phase { return phase{m.pos & m.mask, m.mask} }

func matchFixed(c *compiler, leaves []leaf, at phase) match {
	m, count := c.mapLeaves(leaves, at, func(l *leaf, m *mapper) bool {
		return m.suitsOneCall() && (!l.unmatched || len(m.headers) == 0)
	})
	if m.opsSaved() < minOpsSaved {
		return match{}
	}
	return match{count, m.phase(), func(o op) *op {
		low, high := math.MaxInt, 0
		for _, move := range m.moves {
			low, high = min(low, move.Src), max(high, move.Src+sizeInMemory(move))
		}
		low = min(low, high)
		o.offset = uintptr(low)
		if len(m.headers) > 0 { // another version of the type should not be left to the walker
			unmatched := slices.Clone(leaves[:count])
			for i := range unmatched {
				unmatched[i].unmatched = true
			}
			o.fallback = c.link(unmatched, at, o.next)
		}
		form := m.fixed(o.offset, uintptr(high-low), c.plan.readOnly() || slices.ContainsFunc(leaves[:count], func(l leaf) bool {
			return l.amongOthers || l.node.HasUnserialized
		}))
		return &(&fixedOp{o.running(writeFixed, readFixed), placed(form.Size, m.lead), *form}).op
	}}
}

// minOpsSaved is about the number of copy ops that a call of a kernel costs.
const minOpsSaved = 4

// opsSaved returns about as many copy ops as would take the time that other ops need for these moves.
func (m *mapper) opsSaved() int {
	saved := 3 * len(m.headers)
	for _, move := range m.moves {
		switch {
		case move.Check != nil:
			saved += 2 * move.Size / move.Check.To.Size
		case move.Swap > 0, move.Bool != unsafe.NotBool && move.Size > 4:
			saved += min(move.Size/max(move.Swap, 1)*2, minOpsSaved)
		default:
			saved++
		}
	}
	return saved
}

func writeFixed(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *encoder) (*op, cursor) {
	a, c := o.as[fixedOp](), cursor{value, base, pos, end}
	at, next := a.place(pos)
	if next > end {
		return o.fallback, c
	}
	c.pad(at, next)
	if !a.form.write(c.wire(at), c.field(o), 1) {
		return o.fallback, c
	}
	return o.next, c.movedTo(next)
}

func readFixed(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *decoder) (*op, cursor) {
	a, c := o.as[fixedOp](), cursor{value, base, pos, end}
	at, next := a.place(pos)
	if next > end || !a.form.read(c.field(o), c.wire(at), 1) {
		return o.fallback, c
	}
	return o.next, c.movedTo(next)
}
