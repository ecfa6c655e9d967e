package plan

import (
	std "unsafe"

	"github.com/cdr/cdr/unsafe"
)

// This file holds the ops that choose what comes next.

func writeOptional(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *encoder) (*op, cursor) {
	c := cursor{value, base, pos, end}
	if pos >= end {
		return o.slow, c
	}
	present := o.present(value)
	if *(*bool)(c.wire(pos)) = present; present {
		return o.content, c.movedTo(pos + 1)
	}
	return o.next, c.movedTo(pos + 1)
}

func readOptional(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *decoder) (*op, cursor) {
	c := cursor{value, base, pos, end}
	if pos < end {
		switch *(*byte)(c.wire(pos)) {
		case 1:
			o.mark(value, true)
			return o.content, c.movedTo(pos + 1)
		case 0:
			if o.clears != nil {
				o.mark(value, false)
				o.clears.apply(c.field(o), 0)
				return o.next, c.movedTo(pos + 1)
			}
		}
	}
	return o.slow, c
}

// mark sets the flag of the op's member in the value at p, if it has one.
func (o *op) mark(p unsafe.Pointer, present bool) {
	if o.presence == ByFlag {
		*(*bool)(std.Add(p, o.flag)) = present
	}
}

func writeSwitch(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *encoder) (*op, cursor) {
	c := cursor{value, base, pos, end}
	at, next := o.place(pos)
	discriminator := std.Add(value, o.flag)
	if label := o.label(discriminator); next <= end && label < uint(len(o.branches)) && o.branches[label].member >= 0 {
		zeroNumber(c.wire(pos), o.width)
		copyNumber(c.wire(at), discriminator, o.width)
		return o.branches[label].first, c.movedTo(next)
	}
	return o.slow, c
}

func readSwitch(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *decoder) (*op, cursor) {
	c := cursor{value, base, pos, end}
	at, next := o.place(pos)
	if next <= end {
		if label := o.label(c.wire(at)); label < uint(len(o.branches)) && o.branches[label].member >= 0 {
			b := o.branches[label]
			copyNumber(std.Add(value, o.flag), c.wire(at), o.width)
			o.clears.apply(c.field(o), b.member)
			return b.first, c.movedTo(next)
		}
	}
	return o.slow, c
}
