package plan

import (
	"math"
	"math/bits"
	"slices"
	"time"

	"github.com/cdr/cdr/internal/inline"
	"github.com/cdr/cdr/plan/internal/graph"
	"github.com/cdr/cdr/plan/layout"
	"github.com/cdr/cdr/unsafe"
	"github.com/cdr/cdr/xtypes"
)

// check returns the values of an enum or ranged integer that fit both memory and the wire, for
// the way to the wire.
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

// scalarMoves returns those of n, if it is a scalar that they can take.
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

// run moves a valid scalar and reports whether it was. First it zeroes as many bytes at pad,
// which may be dst.
func (m *scalarMove) run(pad, dst, src unsafe.Pointer) bool {
	return inline.Value(func() bool {
		v := unsafe.LoadBits(src, m.fromSize)
		if m.converts {
			if m.fromSwapped {
				v = unsafe.ReverseBits(v, m.fromSize)
			}
			v = v ^ m.signBit - m.signBit
			if i := v - m.least; i > m.span || i < uint64(len(m.gaps)) && m.gaps[i] {
				return false
			}
			if m.toSwapped {
				v = unsafe.ReverseBits(v, m.toSize)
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
	write, read := writeScalar, readScalar
	if isWidenedFloat(n) {
		toMemory.fromSwapped, write, read, ok = c.swaps(), writeByFallback, readWidenedFloat, true
	}
	if !ok {
		return match{}
	}
	align := c.format.Alignment(n.Size)
	return match{1, at.after(n.Size, align), func(o op) *op {
		return &(&scalarOp{o.running(write, read), placed(n.Size, align), toWire, toMemory}).op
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

func isWidenedFloat(n *graph.Node) bool {
	return n.Kind == graph.Float && n.Type.Kind == xtypes.Float32
}

// widenedFloats returns the form of those in rows. Only plans that read have any, and
// they write only to compare two readings.
func (c *compiler) widenedFloats() *Fixed {
	order := byteOrder{c.swaps()}
	byProgram := unsafe.MoverFunc(func(_, _ unsafe.Pointer, _ int) bool { return false })
	return &Fixed{Size: 4, at: afterWord, hasChecks: true, Encode: byProgram, Decode: unsafe.MoverFunc(func(dst, src unsafe.Pointer, count int) bool {
		for i := range uintptr(count) {
			*(*float64)(unsafe.Add(dst, 8*i)) = float64(math.Float32frombits(order.word(unsafe.Add(src, 4*i))))
		}
		return true
	})}
}

func readWidenedFloat(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *decoder) (*op, cursor) {
	a, c := o.as[scalarOp](), cursor{value, base, pos, end}
	at, next := a.place(pos)
	if next > end {
		return o.fallback, c
	}
	order := byteOrder{a.toMemory.fromSwapped}
	*(*float64)(c.field(o)) = float64(math.Float32frombits(order.word(c.wire(at))))
	return o.next, c.movedTo(next)
}

// clock moves a time.Time or a time.Duration that is not negative and has 31 bits of seconds.
type clock struct {
	byteOrder
	isDuration bool
	inNanos    bool // one int64, and else seconds and nanoseconds
}

func (c *compiler) clock(n *graph.Node) clock {
	return clock{byteOrder{c.swaps()}, n.Layout.Repr == layout.Duration, n.Type.Kind == xtypes.Int64}
}

func (c *compiler) clockAlignment(n *graph.Node) int {
	return c.format.Alignment(max(n.Type.ScalarSize(), 4))
}

const second = uint64(time.Second)

func (c *clock) write(dst, src unsafe.Pointer) bool {
	return inline.Value(func() bool {
		var seconds, nanos uint64
		if c.isDuration {
			seconds, nanos = *(*uint64)(src)/second, *(*uint64)(src)%second
		} else if t := (*time.Time)(src); uint64(t.Unix()) <= math.MaxInt32 || !t.IsZero() {
			seconds, nanos = uint64(t.Unix()), uint64(t.Nanosecond())
		}
		switch {
		case !c.inNanos:
			c.putWord(dst, uint32(seconds))
			c.putWord(unsafe.Add(dst, 4), uint32(nanos))
		case c.swapped:
			unsafe.Store64(dst, bits.ReverseBytes64(seconds*second+nanos))
		default:
			unsafe.Store64(dst, seconds*second+nanos)
		}
		return seconds <= math.MaxInt32
	})
}

func (c *clock) read(dst, src unsafe.Pointer) bool {
	return inline.Value(func() bool {
		seconds, nanos := uint64(c.word(src)), uint64(c.word(unsafe.Add(src, 4)))
		if total := unsafe.Load64(src); c.inNanos {
			if c.swapped {
				total = bits.ReverseBytes64(total)
			}
			seconds, nanos = total/second, total%second
		}
		switch {
		case seconds > math.MaxInt32 || nanos >= second:
			return false
		case c.isDuration:
			*(*uint64)(dst) = seconds*second + nanos
		case seconds|nanos == 0:
			*(*time.Time)(dst) = time.Time{}
		default:
			*(*time.Time)(dst) = time.Unix(int64(seconds), int64(nanos)).UTC()
		}
		return true
	})
}

// timeOp takes one of those.
type timeOp struct {
	op
	placement
	clock clock
}

func matchTime(c *compiler, leaves []leaf, at phase) match {
	if !leaves[0].is(graph.Time) {
		return match{}
	}
	n, align := leaves[0].node, c.clockAlignment(leaves[0].node)
	return match{1, at.after(8, align), func(o op) *op {
		return &(&timeOp{o.running(writeClock, readClock), placed(8, align), c.clock(n)}).op
	}}
}

func writeClock(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *encoder) (*op, cursor) {
	a, c := o.as[timeOp](), cursor{value, base, pos, end}
	at, next := a.place(pos)
	if next > end {
		return o.fallback, c
	}
	unsafe.Store64(c.wire(pos), 0)
	if !a.clock.write(c.wire(at), c.field(o)) {
		return o.fallback, c
	}
	return o.next, c.movedTo(next)
}

func readClock(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *decoder) (*op, cursor) {
	a, c := o.as[timeOp](), cursor{value, base, pos, end}
	at, next := a.place(pos)
	if next > end || !a.clock.read(c.field(o), c.wire(at)) {
		return o.fallback, c
	}
	return o.next, c.movedTo(next)
}
