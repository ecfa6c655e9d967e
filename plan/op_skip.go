package plan

import (
	"github.com/cdr/cdr/plan/internal/graph"
	"github.com/cdr/cdr/unsafe"
)

// skipOp passes over fixed values that have no memory: padding, and members that the reader lacks.
type skipOp struct {
	op
	placement
}

func matchSkip(c *compiler, leaves []leaf, at phase) match {
	m, count := c.mapLeaves(leaves, at, func(l *leaf, m *mapper) bool { return l.node.NoMemory && len(m.headers) == 0 })
	if m.pos == m.start {
		return match{}
	}
	return match{count, m.phase(), func(o op) *op {
		return &(&skipOp{o.running(writeZeros, readSkip), placed(m.pos-m.start, m.lead)}).op
	}}
}

func writeZeros(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *encoder) (*op, cursor) {
	c := cursor{value, base, pos, end}
	_, next := o.as[skipOp]().place(pos)
	if next > end {
		return o.fallback, c
	}
	clear(unsafe.Bytes(c.wire(pos), int(next-pos)))
	return o.next, c.movedTo(next)
}

func readSkip(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *decoder) (*op, cursor) {
	c := cursor{value, base, pos, end}
	_, next := o.as[skipOp]().place(pos)
	if next > end {
		return o.fallback, c
	}
	return o.next, c.movedTo(next)
}

// skipStringOp passes over a string that the reader lacks.
type skipStringOp struct {
	op
	byteOrder
}

func matchSkipString(c *compiler, leaves []leaf, _ phase) match {
	if l := &leaves[0]; !l.isPlain() || !l.node.Skipped || l.node.Kind != graph.String {
		return match{}
	}
	return match{1, anywhere, func(o op) *op {
		return &(&skipStringOp{o.running(writeByFallback, readSkipString), byteOrder{c.swaps()}}).op
	}}
}

func readSkipString(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *decoder) (*op, cursor) {
	c := cursor{value, base, pos, end}
	start := c.nextWord() + 4
	if start > end {
		return o.fallback, c
	}
	size := uintptr(o.as[skipStringOp]().word(c.wire(start - 4)))
	if size > end-start {
		return o.fallback, c
	}
	return o.next, c.movedTo(start + size)
}
