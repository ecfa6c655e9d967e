package plan

import (
	"math"
	"time"
	std "unsafe"

	"github.com/cdr/cdr/unsafe"
)

// This file holds the ops of a fixed size. A writer zeroes its padding with one store as
// wide as its alignment, which its own bytes cover, so nothing past the payload is touched.

// place returns where the op's bytes start and end, from pos on.
func (o *op) place(pos uintptr) (at, next uintptr) {
	at = (pos + o.mask) & o.keep
	return at, at + o.size
}

func writeCopy1(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *encoder) (*op, cursor) {
	if at, next := o.place(pos); next <= end {
		copy1(std.Add(base, at), std.Add(value, o.off))
		return o.next, cursor{value, base, next, end}
	}
	return o.slow, cursor{value, base, pos, end}
}

func readCopy1(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *decoder) (*op, cursor) {
	if at, next := o.place(pos); next <= end {
		copy1(std.Add(value, o.off), std.Add(base, at))
		return o.next, cursor{value, base, next, end}
	}
	return o.slow, cursor{value, base, pos, end}
}

func writeCopy3(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *encoder) (*op, cursor) {
	if at, next := o.place(pos); next <= end {
		*(*bytes2)(std.Add(base, pos)) = bytes2{}
		copy3(std.Add(base, at), std.Add(value, o.off), o.tail)
		return o.next, cursor{value, base, next, end}
	}
	return o.slow, cursor{value, base, pos, end}
}

func readCopy3(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *decoder) (*op, cursor) {
	if at, next := o.place(pos); next <= end {
		copy3(std.Add(value, o.off), std.Add(base, at), o.tail)
		return o.next, cursor{value, base, next, end}
	}
	return o.slow, cursor{value, base, pos, end}
}

func writeCopy7(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *encoder) (*op, cursor) {
	if at, next := o.place(pos); next <= end {
		*(*bytes4)(std.Add(base, pos)) = bytes4{}
		copy7(std.Add(base, at), std.Add(value, o.off), o.tail)
		return o.next, cursor{value, base, next, end}
	}
	return o.slow, cursor{value, base, pos, end}
}

func readCopy7(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *decoder) (*op, cursor) {
	if at, next := o.place(pos); next <= end {
		copy7(std.Add(value, o.off), std.Add(base, at), o.tail)
		return o.next, cursor{value, base, next, end}
	}
	return o.slow, cursor{value, base, pos, end}
}

func writeCopy16(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *encoder) (*op, cursor) {
	if at, next := o.place(pos); next <= end {
		*(*bytes8)(std.Add(base, pos)) = bytes8{}
		copy16(std.Add(base, at), std.Add(value, o.off), o.tail)
		return o.next, cursor{value, base, next, end}
	}
	return o.slow, cursor{value, base, pos, end}
}

func readCopy16(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *decoder) (*op, cursor) {
	if at, next := o.place(pos); next <= end {
		copy16(std.Add(value, o.off), std.Add(base, at), o.tail)
		return o.next, cursor{value, base, next, end}
	}
	return o.slow, cursor{value, base, pos, end}
}

func writeCopy32(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *encoder) (*op, cursor) {
	if at, next := o.place(pos); next <= end {
		*(*bytes8)(std.Add(base, pos)) = bytes8{}
		copy32(std.Add(base, at), std.Add(value, o.off), o.tail)
		return o.next, cursor{value, base, next, end}
	}
	return o.slow, cursor{value, base, pos, end}
}

func readCopy32(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *decoder) (*op, cursor) {
	if at, next := o.place(pos); next <= end {
		copy32(std.Add(value, o.off), std.Add(base, at), o.tail)
		return o.next, cursor{value, base, next, end}
	}
	return o.slow, cursor{value, base, pos, end}
}

func writeCopy64(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *encoder) (*op, cursor) {
	if at, next := o.place(pos); next <= end {
		*(*bytes8)(std.Add(base, pos)) = bytes8{}
		copy64(std.Add(base, at), std.Add(value, o.off), o.tail)
		return o.next, cursor{value, base, next, end}
	}
	return o.slow, cursor{value, base, pos, end}
}

func readCopy64(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *decoder) (*op, cursor) {
	if at, next := o.place(pos); next <= end {
		copy64(std.Add(value, o.off), std.Add(base, at), o.tail)
		return o.next, cursor{value, base, next, end}
	}
	return o.slow, cursor{value, base, pos, end}
}

func writeCopyLoop(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *encoder) (*op, cursor) {
	if at, next := o.place(pos); next <= end {
		*(*bytes8)(std.Add(base, pos)) = bytes8{}
		copyLoop(std.Add(base, at), std.Add(value, o.off), o.tail)
		return o.next, cursor{value, base, next, end}
	}
	return o.slow, cursor{value, base, pos, end}
}

func readCopyLoop(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *decoder) (*op, cursor) {
	if at, next := o.place(pos); next <= end {
		copyLoop(std.Add(value, o.off), std.Add(base, at), o.tail)
		return o.next, cursor{value, base, next, end}
	}
	return o.slow, cursor{value, base, pos, end}
}

func writeSwap2(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *encoder) (*op, cursor) {
	if at, next := o.place(pos); next <= end {
		*(*bytes2)(std.Add(base, pos)) = bytes2{}
		swap2(std.Add(base, at), std.Add(value, o.off))
		return o.next, cursor{value, base, next, end}
	}
	return o.slow, cursor{value, base, pos, end}
}

func readSwap2(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *decoder) (*op, cursor) {
	if at, next := o.place(pos); next <= end {
		swap2(std.Add(value, o.off), std.Add(base, at))
		return o.next, cursor{value, base, next, end}
	}
	return o.slow, cursor{value, base, pos, end}
}

func writeSwap4(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *encoder) (*op, cursor) {
	if at, next := o.place(pos); next <= end {
		*(*bytes4)(std.Add(base, pos)) = bytes4{}
		swap4(std.Add(base, at), std.Add(value, o.off))
		return o.next, cursor{value, base, next, end}
	}
	return o.slow, cursor{value, base, pos, end}
}

func readSwap4(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *decoder) (*op, cursor) {
	if at, next := o.place(pos); next <= end {
		swap4(std.Add(value, o.off), std.Add(base, at))
		return o.next, cursor{value, base, next, end}
	}
	return o.slow, cursor{value, base, pos, end}
}

func writeSwap8(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *encoder) (*op, cursor) {
	if at, next := o.place(pos); next <= end {
		*(*bytes8)(std.Add(base, pos)) = bytes8{}
		swap8(std.Add(base, at), std.Add(value, o.off))
		return o.next, cursor{value, base, next, end}
	}
	return o.slow, cursor{value, base, pos, end}
}

func readSwap8(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *decoder) (*op, cursor) {
	if at, next := o.place(pos); next <= end {
		swap8(std.Add(value, o.off), std.Add(base, at))
		return o.next, cursor{value, base, next, end}
	}
	return o.slow, cursor{value, base, pos, end}
}

func writeSwapRun(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *encoder) (*op, cursor) {
	if at, next := o.place(pos); next <= end {
		*(*bytes8)(std.Add(base, pos)) = bytes8{}
		o.swapRun(std.Add(base, at), std.Add(value, o.off))
		return o.next, cursor{value, base, next, end}
	}
	return o.slow, cursor{value, base, pos, end}
}

func readSwapRun(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *decoder) (*op, cursor) {
	if at, next := o.place(pos); next <= end {
		o.swapRun(std.Add(value, o.off), std.Add(base, at))
		return o.next, cursor{value, base, next, end}
	}
	return o.slow, cursor{value, base, pos, end}
}

func writeLongBlock(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *encoder) (*op, cursor) {
	if at, next := o.place(pos); next <= end {
		*(*bytes8)(std.Add(base, pos)) = bytes8{}
		block{width: int(o.width)}.copy(std.Add(base, at), std.Add(value, o.off), int(o.size))
		return o.next, cursor{value, base, next, end}
	}
	return o.slow, cursor{value, base, pos, end}
}

func readLongBlock(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *decoder) (*op, cursor) {
	if at, next := o.place(pos); next <= end {
		block{width: int(o.width)}.copy(std.Add(value, o.off), std.Add(base, at), int(o.size))
		return o.next, cursor{value, base, next, end}
	}
	return o.slow, cursor{value, base, pos, end}
}

// readBools reads a block of at most longBlock bytes, some of which must be 0 or 1.
func readBools(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *decoder) (*op, cursor) {
	c := cursor{value, base, pos, end}
	if at, next := o.place(pos); next <= end {
		from := c.wire(at)
		all := *(*byte)(std.Add(from, o.firstBool))
		for i := o.lastBool; i > o.firstBool; i-- {
			all |= *(*byte)(std.Add(from, i))
		}
		if all <= 1 {
			copyShort(c.field(o), from, o.size)
			return o.next, c.movedTo(next)
		}
	}
	return o.slow, c
}

func writeEnum(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *encoder) (*op, cursor) {
	c := cursor{value, base, pos, end}
	if v, at := unsafe.Load32(c.field(o)), c.word(); at+4 <= end && uintptr(v) <= o.bound {
		*(*bytes4)(c.wire(pos)) = bytes4{}
		o.putWord(c.wire(at), v)
		return o.next, c.movedTo(at + 4)
	}
	return o.slow, c
}

func readEnum(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *decoder) (*op, cursor) {
	c := cursor{value, base, pos, end}
	if at := c.word(); at+4 <= end {
		if v := o.word(c.wire(at)); uintptr(v) <= o.bound {
			unsafe.Store32(c.field(o), v)
			return o.next, c.movedTo(at + 4)
		}
	}
	return o.slow, c
}

func writeGoTime(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *encoder) (*op, cursor) {
	c := cursor{value, base, pos, end}
	t, at := (*time.Time)(c.field(o)), c.word()
	if seconds := uint64(t.Unix()); at+8 <= end && seconds <= math.MaxInt32 {
		*(*bytes4)(c.wire(pos)) = bytes4{}
		o.putWord(c.wire(at), uint32(seconds))
		o.putWord(c.wire(at+4), uint32(t.Nanosecond()))
		return o.next, c.movedTo(at + 8)
	}
	return o.slow, c
}

func readGoTime(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *decoder) (*op, cursor) {
	c := cursor{value, base, pos, end}
	if at := c.word(); at+8 <= end {
		if seconds, nanos := int32(o.word(c.wire(at))), o.word(c.wire(at+4)); seconds != 0 && nanos < uint32(time.Second) {
			*(*time.Time)(c.field(o)) = time.Unix(int64(seconds), int64(nanos)).UTC()
			return o.next, c.movedTo(at + 8)
		}
	}
	return o.slow, c
}

// writeConstant checks that there is room for all that the DHEADER covers too, like readConstant.
func writeConstant(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *encoder) (*op, cursor) {
	c := cursor{value, base, pos, end}
	if at := c.word(); at+o.size <= end {
		*(*bytes4)(c.wire(pos)) = bytes4{}
		unsafe.Store32(c.wire(at), o.header)
		return o.content, c.movedTo(at + 4)
	}
	return o.slow, c
}

func readConstant(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *decoder) (*op, cursor) {
	c := cursor{value, base, pos, end}
	if at := c.word(); at+o.size <= end && unsafe.Load32(c.wire(at)) == o.header {
		return o.content, c.movedTo(at + 4)
	}
	return o.slow, c
}
