package plan

import (
	"math"
	"slices"

	"github.com/cdr/cdr/internal/inline"
	"github.com/cdr/cdr/plan/internal/graph"
	"github.com/cdr/cdr/unsafe"
)

// scalarOp takes one number that is swapped, checked or converted.
type scalarOp struct {
	op
	placement
	toWire, toMemory scalarMove
}

func matchScalar(c *compiler, leaves []leaf, at phase) match {
	if !leaves[0].isPlain() {
		return match{}
	}
	n := leaves[0].node
	toWire, toMemory, ok := c.scalarMoves(n)
	if !ok {
		return match{}
	}
	align := c.format.Alignment(n.Size)
	return match{1, at.after(n.Size, align), func(o op) *op {
		return &(&scalarOp{o.running(writeScalar, readScalar), placed(n.Size, align), toWire, toMemory}).op
	}}
}

func writeScalar(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *encoder) (*op, cursor) {
	a, c := o.as[scalarOp](), cursor{value, base, pos, end}
	at, next := a.place(pos)
	if next > end || !a.toWire.run(c.wire(pos), c.wire(at), c.field(o)) {
		return o.fallback, c
	}
	return o.next, c.movedTo(next)
}

func readScalar(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *decoder) (*op, cursor) {
	a, c := o.as[scalarOp](), cursor{value, base, pos, end}
	at, next := a.place(pos)
	if next > end || !a.toMemory.run(c.field(o), c.field(o), c.wire(at)) {
		return o.fallback, c
	}
	return o.next, c.movedTo(next)
}

// check returns the test that an enum or a ranged integer must pass on its way to the wire: it is
// one of its type's values, and fits both its forms.
func (c *compiler) check(n *graph.Node) *unsafe.Check {
	check := &unsafe.Check{
		From: unsafe.Integer{Size: int(n.Layout.Size), Signed: n.Layout.Signed},
		To:   unsafe.Integer{Size: n.Size, Signed: n.Signed, Swapped: c.swaps() && n.Size > 1},
		Min:  math.MinInt64, Max: math.MaxInt64,
	}
	if count := len(n.Literals); count > 0 {
		check.Min, check.Max = n.Literals[0], n.Literals[count-1]
		if check.Max-check.Min >= int64(count) {
			check.Values = n.Literals
		}
	}
	for _, form := range []unsafe.Integer{check.From, check.To} {
		low, high := form.Limits()
		check.Min, check.Max = max(check.Min, low), min(check.Max, high)
	}
	return check
}

// reversed returns check for the way from the wire.
func reversed(check *unsafe.Check) *unsafe.Check {
	back := *check
	back.From, back.To = check.To, check.From
	return &back
}

// scalarMove takes one scalar between memory and the wire, in one direction.
type scalarMove struct {
	fromSize, toSize       uintptr
	converts               bool // else the bits are copied, and what follows is unused
	fromSwapped, toSwapped bool
	signBit                uint64 // of the source, if it has one
	// A valid value is at most span above least, and not in one of the gaps, counted from there.
	least, span uint64
	gaps        []bool
}

// scalarMoves returns both moves of n, if it is a scalar that a scalarMove can take.
func (c *compiler) scalarMoves(n *graph.Node) (toWire, toMemory scalarMove, ok bool) {
	if !n.IsScalar() || n.Skipped || n.Kind == graph.Float {
		return toWire, toMemory, false
	}
	if n.Kind == graph.Enum || n.Kind == graph.Ranged {
		check := c.check(n)
		return checkedMove(check), checkedMove(reversed(check)), check.Min <= check.Max
	}
	swaps := c.swaps() && n.Size > 1
	toWire = scalarMove{fromSize: uintptr(n.Size), toSize: uintptr(n.Size), converts: swaps, toSwapped: swaps, span: math.MaxUint64}
	toMemory = toWire
	if n.Kind == graph.Bool {
		toMemory.converts, toMemory.span = true, 1
	}
	return toWire, toMemory, true
}

func checkedMove(check *unsafe.Check) scalarMove {
	const maxGaps = 1024 // an enum's values beyond these are left to the walker
	m := scalarMove{
		fromSize: uintptr(check.From.Size), toSize: uintptr(check.To.Size), converts: true,
		fromSwapped: check.From.Swapped, toSwapped: check.To.Swapped, least: uint64(check.Min), span: uint64(check.Max - check.Min),
	}
	if check.From.Signed {
		m.signBit = 1 << (8*m.fromSize - 1)
	}
	if check.Values != nil {
		m.span = min(m.span, maxGaps)
		m.gaps = slices.Repeat([]bool{true}, int(m.span)+1)
		for _, v := range check.Values {
			if i := uint64(v) - m.least; i <= m.span {
				m.gaps[i] = false
			}
		}
	}
	return m
}

// run moves a scalar if it is valid, and reports whether it was. First it zeroes toSize bytes at
// pad, which covers any padding before dst. Where there is none, pass dst.
func (m *scalarMove) run(pad, dst, src unsafe.Pointer) bool {
	return inline.Value(func() bool {
		v := unsafe.LoadBits(src, m.fromSize)
		if m.converts {
			if m.fromSwapped {
				v = unsafe.ReverseBytes(v, m.fromSize)
			}
			v = v ^ m.signBit - m.signBit
			if i := v - m.least; i > m.span || i < uint64(len(m.gaps)) && m.gaps[i] {
				return false
			}
			if m.toSwapped {
				v = unsafe.ReverseBytes(v, m.toSize)
			}
		}
		switch m.toSize {
		case 4:
			unsafe.Store32(pad, 0)
			unsafe.Store32(dst, uint32(v))
		case 8:
			unsafe.Store64(pad, 0)
			unsafe.Store64(dst, v)
		case 1:
			*(*byte)(dst) = byte(v)
		default:
			unsafe.Store16(pad, 0)
			unsafe.Store16(dst, uint16(v))
		}
		return true
	})
}
