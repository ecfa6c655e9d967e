package plan

import (
	"math"
	"math/bits"
	"time"

	"github.com/cdr/cdr/internal/inline"
	"github.com/cdr/cdr/plan/internal/graph"
	"github.com/cdr/cdr/plan/layout"
	"github.com/cdr/cdr/unsafe"
	"github.com/cdr/cdr/xtypes"
)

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

// write and read move 8 bytes of the wire, and report whether the value was in range.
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

// timeOp takes one time or duration. What a clock cannot move is left to the walker.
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
