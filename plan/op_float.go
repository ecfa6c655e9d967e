package plan

import (
	"math"

	"github.com/cdr/cdr/plan/internal/graph"
	"github.com/cdr/cdr/unsafe"
	"github.com/cdr/cdr/xtypes"
)

// widenOp reads a writer's float into a reader's float64. Only a plan that reads has any.
type widenOp struct {
	op
	placement
	byteOrder
}

func isWidenedFloat(n *graph.Node) bool {
	return n.Kind == graph.Float && n.Type.Kind == xtypes.Float32
}

func matchWiden(c *compiler, leaves []leaf, at phase) match {
	if !leaves[0].isPlain() || !isWidenedFloat(leaves[0].node) {
		return match{}
	}
	align := c.format.Alignment(4)
	return match{1, at.after(4, align), func(o op) *op {
		return &(&widenOp{o.running(writeByFallback, readWiden), placed(4, align), byteOrder{c.swaps()}}).op
	}}
}

func readWiden(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *decoder) (*op, cursor) {
	a, c := o.as[widenOp](), cursor{value, base, pos, end}
	at, next := a.place(pos)
	if next > end {
		return o.fallback, c
	}
	a.widen(c.field(o), c.wire(at))
	return o.next, c.movedTo(next)
}

// widen sets the float64 at dst from the 4 bytes at src.
func (b *byteOrder) widen(dst, src unsafe.Pointer) {
	*(*float64)(dst) = float64(math.Float32frombits(b.word(src)))
}

// widenedFloats returns the form of such floats in rows. It refuses to write, which leaves that
// to their program: a plan that reads writes only to compare two vendors' readings.
func (c *compiler) widenedFloats() *Fixed {
	order := byteOrder{c.swaps()}
	refuse := func(_, _ unsafe.Pointer, _ int) bool { return false }
	read := func(dst, src unsafe.Pointer, count int) bool {
		for i := range uintptr(count) {
			order.widen(unsafe.Add(dst, 8*i), unsafe.Add(src, 4*i))
		}
		return true
	}
	return &Fixed{Size: 4, at: afterWord, hasChecks: true, Encode: unsafe.MoverFunc(refuse), Decode: unsafe.MoverFunc(read)}
}
