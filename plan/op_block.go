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

// block runs an op of o.size bytes, if they are there, by calling move with their address.
func (o *op) block(c cursor, move func(at unsafe.Pointer)) (*op, cursor) {
	at, next := o.place(c.pos)
	if next <= c.end {
		move(std.Add(c.base, at))
		c.pos = next
		return o.next, c
	}
	return o.slow, c
}

func writeCopy1(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *encoder) (*op, cursor) {
	return o.block(cursor{value, base, pos, end}, func(at unsafe.Pointer) {
		copy1(at, std.Add(value, o.off))
	})
}

func readCopy1(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *decoder) (*op, cursor) {
	return o.block(cursor{value, base, pos, end}, func(at unsafe.Pointer) { copy1(std.Add(value, o.off), at) })
}

func writeCopy3(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *encoder) (*op, cursor) {
	return o.block(cursor{value, base, pos, end}, func(at unsafe.Pointer) {
		*(*bytes2)(std.Add(base, pos)) = bytes2{}
		copy3(at, std.Add(value, o.off), o.tail)
	})
}

func readCopy3(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *decoder) (*op, cursor) {
	return o.block(cursor{value, base, pos, end}, func(at unsafe.Pointer) { copy3(std.Add(value, o.off), at, o.tail) })
}

func writeCopy7(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *encoder) (*op, cursor) {
	return o.block(cursor{value, base, pos, end}, func(at unsafe.Pointer) {
		*(*bytes4)(std.Add(base, pos)) = bytes4{}
		copy7(at, std.Add(value, o.off), o.tail)
	})
}

func readCopy7(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *decoder) (*op, cursor) {
	return o.block(cursor{value, base, pos, end}, func(at unsafe.Pointer) { copy7(std.Add(value, o.off), at, o.tail) })
}

func writeCopy16(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *encoder) (*op, cursor) {
	return o.block(cursor{value, base, pos, end}, func(at unsafe.Pointer) {
		*(*bytes8)(std.Add(base, pos)) = bytes8{}
		copy16(at, std.Add(value, o.off), o.tail)
	})
}

func readCopy16(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *decoder) (*op, cursor) {
	return o.block(cursor{value, base, pos, end}, func(at unsafe.Pointer) { copy16(std.Add(value, o.off), at, o.tail) })
}

func writeCopy32(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *encoder) (*op, cursor) {
	return o.block(cursor{value, base, pos, end}, func(at unsafe.Pointer) {
		*(*bytes8)(std.Add(base, pos)) = bytes8{}
		copy32(at, std.Add(value, o.off), o.tail)
	})
}

func readCopy32(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *decoder) (*op, cursor) {
	return o.block(cursor{value, base, pos, end}, func(at unsafe.Pointer) { copy32(std.Add(value, o.off), at, o.tail) })
}

func writeCopy64(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *encoder) (*op, cursor) {
	return o.block(cursor{value, base, pos, end}, func(at unsafe.Pointer) {
		*(*bytes8)(std.Add(base, pos)) = bytes8{}
		copy64(at, std.Add(value, o.off), o.tail)
	})
}

func readCopy64(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *decoder) (*op, cursor) {
	return o.block(cursor{value, base, pos, end}, func(at unsafe.Pointer) { copy64(std.Add(value, o.off), at, o.tail) })
}

func writeCopyLoop(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *encoder) (*op, cursor) {
	return o.block(cursor{value, base, pos, end}, func(at unsafe.Pointer) {
		*(*bytes8)(std.Add(base, pos)) = bytes8{}
		copyLoop(at, std.Add(value, o.off), o.tail)
	})
}

func readCopyLoop(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *decoder) (*op, cursor) {
	return o.block(cursor{value, base, pos, end}, func(at unsafe.Pointer) { copyLoop(std.Add(value, o.off), at, o.tail) })
}

func writeSwap2(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *encoder) (*op, cursor) {
	return o.block(cursor{value, base, pos, end}, func(at unsafe.Pointer) {
		*(*bytes2)(std.Add(base, pos)) = bytes2{}
		swap2(at, std.Add(value, o.off))
	})
}

func readSwap2(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *decoder) (*op, cursor) {
	return o.block(cursor{value, base, pos, end}, func(at unsafe.Pointer) { swap2(std.Add(value, o.off), at) })
}

func writeSwap4(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *encoder) (*op, cursor) {
	return o.block(cursor{value, base, pos, end}, func(at unsafe.Pointer) {
		*(*bytes4)(std.Add(base, pos)) = bytes4{}
		swap4(at, std.Add(value, o.off))
	})
}

func readSwap4(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *decoder) (*op, cursor) {
	return o.block(cursor{value, base, pos, end}, func(at unsafe.Pointer) { swap4(std.Add(value, o.off), at) })
}

func writeSwap8(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *encoder) (*op, cursor) {
	return o.block(cursor{value, base, pos, end}, func(at unsafe.Pointer) {
		*(*bytes8)(std.Add(base, pos)) = bytes8{}
		swap8(at, std.Add(value, o.off))
	})
}

func readSwap8(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *decoder) (*op, cursor) {
	return o.block(cursor{value, base, pos, end}, func(at unsafe.Pointer) { swap8(std.Add(value, o.off), at) })
}

func writeSwapRun(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *encoder) (*op, cursor) {
	return o.block(cursor{value, base, pos, end}, func(at unsafe.Pointer) {
		*(*bytes8)(std.Add(base, pos)) = bytes8{}
		o.swapRun(at, std.Add(value, o.off))
	})
}

func readSwapRun(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *decoder) (*op, cursor) {
	return o.block(cursor{value, base, pos, end}, func(at unsafe.Pointer) { o.swapRun(std.Add(value, o.off), at) })
}

func writeLongBlock(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *encoder) (*op, cursor) {
	return o.block(cursor{value, base, pos, end}, func(at unsafe.Pointer) {
		*(*bytes4)(std.Add(base, pos)) = bytes4{}
		*(*bytes4)(std.Add(base, pos+o.mask&4)) = bytes4{} // there are 8 bytes only if it aligns to 8
		block{width: int(o.width)}.copy(at, std.Add(value, o.off), int(o.size))
	})
}

func readLongBlock(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *decoder) (*op, cursor) {
	return o.block(cursor{value, base, pos, end}, func(at unsafe.Pointer) { block{width: int(o.width)}.copy(std.Add(value, o.off), at, int(o.size)) })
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
	at, next := o.place(pos)
	if v := unsafe.Load32(c.field(o)); next <= end && uintptr(v) <= o.bound {
		*(*bytes4)(c.wire(pos)) = bytes4{}
		o.putWord(c.wire(at), v)
		return o.next, c.movedTo(next)
	}
	return o.slow, c
}

func readEnum(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *decoder) (*op, cursor) {
	c := cursor{value, base, pos, end}
	if at, next := o.place(pos); next <= end {
		if v := o.word(c.wire(at)); uintptr(v) <= o.bound {
			unsafe.Store32(c.field(o), v)
			return o.next, c.movedTo(next)
		}
	}
	return o.slow, c
}

func writeGoTime(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *encoder) (*op, cursor) {
	c := cursor{value, base, pos, end}
	at, next := o.place(pos)
	t := (*time.Time)(c.field(o))
	if seconds := uint64(t.Unix()); next <= end && seconds <= math.MaxInt32 {
		*(*bytes4)(c.wire(pos)) = bytes4{}
		o.putWord(c.wire(at), uint32(seconds))
		o.putWord(c.wire(at+4), uint32(t.Nanosecond()))
		return o.next, c.movedTo(next)
	}
	return o.slow, c
}

func readGoTime(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *decoder) (*op, cursor) {
	c := cursor{value, base, pos, end}
	if at, next := o.place(pos); next <= end {
		if seconds, nanos := int32(o.word(c.wire(at))), o.word(c.wire(at+4)); seconds != 0 && nanos < uint32(time.Second) {
			*(*time.Time)(c.field(o)) = time.Unix(int64(seconds), int64(nanos)).UTC()
			return o.next, c.movedTo(next)
		}
	}
	return o.slow, c
}

// writeConstant checks that there is room for all that the DHEADER covers too, like readConstant.
func writeConstant(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *encoder) (*op, cursor) {
	c := cursor{value, base, pos, end}
	if at, next := o.place(pos); next <= end {
		*(*bytes4)(c.wire(pos)) = bytes4{}
		unsafe.Store32(c.wire(at), o.header)
		return o.content, c.movedTo(at + 4)
	}
	return o.slow, c
}

func readConstant(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *decoder) (*op, cursor) {
	c := cursor{value, base, pos, end}
	if at, next := o.place(pos); next <= end && unsafe.Load32(c.wire(at)) == o.header {
		return o.content, c.movedTo(at + 4)
	}
	return o.slow, c
}
