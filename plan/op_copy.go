package plan

import (
	"math"

	"github.com/cdr/cdr/internal/inline"
	"github.com/cdr/cdr/plan/internal/graph"
	"github.com/cdr/cdr/plan/layout"
	"github.com/cdr/cdr/unsafe"
)

// block is a run of bytes that memory and wire share, but for a swap of each swapWidth bytes.
type block struct{ size, align, swapWidth int }

// copy moves size bytes of such blocks between memory and the wire.
func (b *block) copy(dst, src unsafe.Pointer, size int) {
	inline.Do(func() {
		if b.swapWidth == 0 {
			unsafe.CopyBulk(dst, src, size)
		} else {
			unsafe.Swap(dst, src, size, b.swapWidth)
		}
	})
}

// blockOf returns the run of bytes that n is, or none.
func (c *compiler) blockOf(n *graph.Node) (b block) {
	switch {
	case n.Skipped:
	case n.Kind == graph.Number:
		b = block{size: n.Size, align: c.format.Alignment(n.Size)}
		if n.Size > 1 && c.swaps() {
			b.swapWidth = n.Size
		}
	case n.Kind == graph.Quad: // whose memory is little endian
		b = block{size: n.Size, align: c.format.Alignment(n.Size)}
		if c.format.BigEndian {
			b.swapWidth = n.Size
		}
	case n.Kind == graph.Array && n.Layout.Repr == layout.Array && !n.Delimited:
		if elem := c.findRows(n).sameBytes; int64(elem.size)*int64(n.Size) <= math.MaxInt32 {
			b = block{elem.size * n.Size, elem.align, elem.swapWidth}
		}
	}
	return b
}

// copyOp moves neighbours that are one block together. Some of its bytes may be bools.
type copyOp struct {
	op
	placement
	last uintptr // the offset of the last of its overlapping moves
	// The bytes from firstBool up to afterBools must be 0 or 1.
	firstBool, afterBools uintptr
	block                 block
}

// copyAt returns the copy that leaves start with, how many it takes, and the phase after it.
func (c *compiler) copyAt(leaves []leaf, at phase) (a copyOp, count int, _ phase) {
	for ; count < len(leaves) && leaves[count].isPlain(); count++ {
		l, size := &leaves[count], uintptr(a.block.size)
		b, isBool := c.blockOf(l.node), l.is(graph.Bool)
		if isBool {
			b = block{size: 1, align: 1}
		}
		joins := at.isAligned(max(b.align, 1)) && l.offset == leaves[0].offset+size && b.swapWidth == a.block.swapWidth &&
			b.size <= math.MaxInt32-a.block.size
		if hasBools := a.afterBools > 0; hasBools || isBool {
			joins = joins && a.block.size+b.size <= unsafe.MaxShort && (!hasBools || !isBool || a.afterBools == size)
		}
		if b.size == 0 || count > 0 && !joins {
			break
		}
		if count == 0 {
			a.block = block{align: b.align, swapWidth: b.swapWidth}
		}
		if isBool && a.afterBools == 0 {
			a.firstBool = size
		}
		if isBool {
			a.afterBools = size + 1
		}
		a.block.size += b.size
		at = at.after(b.size, b.align)
	}
	return a, count, at
}

func matchCopy(c *compiler, leaves []leaf, at phase) match {
	a, count, after := c.copyAt(leaves, at)
	if a.block.size == a.block.swapWidth && a.block.size <= 8 { // nothing, or one number for matchScalar
		return match{}
	}
	return match{count, after, func(o op) *op {
		a.op, a.placement = o, placed(a.block.size, a.block.align)
		a.pickFunctions()
		return &a.op
	}}
}

// pickFunctions chooses by size, so that a move has no branch.
func (a *copyOp) pickFunctions() {
	switch size := a.size; {
	case a.block.swapWidth > 0 || size > unsafe.MaxShort/2:
		a.write, a.read = writeLongCopy, readLongCopy
	case size > 64:
		a.write, a.read, a.last = writeCopyLoop, readCopyLoop, size-64
	case size > 32:
		a.write, a.read, a.last = writeCopy64, readCopy64, size-32
	case size > 16:
		a.write, a.read, a.last = writeCopy32, readCopy32, size-16
	case size >= 8:
		a.write, a.read, a.last = writeCopy16, readCopy16, size-8
	case size >= 4:
		a.write, a.read, a.last = writeCopy7, readCopy7, size-4
	case size >= 2:
		a.write, a.read, a.last = writeCopy3, readCopy3, size-2
	default:
		a.write, a.read = writeCopy1, readCopy1
	}
	if a.afterBools > 0 {
		a.read = readCopyWithBools
	}
}

// writeCopy zeroes the padding with a Pad, and calls move, if there is room.
func writeCopy[Pad any](o *op, c cursor, move func(dst, src unsafe.Pointer, last uintptr)) (next *op, _ cursor) {
	inline.Loop(func() {
		a := o.as[copyOp]()
		at, after := a.place(c.pos)
		if after > c.end {
			next = o.fallback
			return
		}
		unsafe.ZeroAs[Pad](c.wire(c.pos))
		move(c.wire(at), c.field(o), a.last)
		next, c.pos = o.next, after
	})
	return next, c
}

// readCopy calls move, if the bytes are there.
func readCopy(o *op, c cursor, move func(dst, src unsafe.Pointer, last uintptr)) (next *op, _ cursor) {
	inline.Loop(func() {
		a := o.as[copyOp]()
		at, after := a.place(c.pos)
		if after > c.end {
			next = o.fallback
			return
		}
		move(c.field(o), c.wire(at), a.last)
		next, c.pos = o.next, after
	})
	return next, c
}

func move1(dst, src unsafe.Pointer, _ uintptr)     { unsafe.CopyAs[unsafe.Bytes1](dst, src) }
func move3(dst, src unsafe.Pointer, last uintptr)  { unsafe.CopyPair[unsafe.Bytes2](dst, src, last) }
func move7(dst, src unsafe.Pointer, last uintptr)  { unsafe.CopyPair[unsafe.Bytes4](dst, src, last) }
func move16(dst, src unsafe.Pointer, last uintptr) { unsafe.CopyPair[unsafe.Bytes8](dst, src, last) }
func move32(dst, src unsafe.Pointer, last uintptr) { unsafe.CopyPair[unsafe.Bytes16](dst, src, last) }
func move64(dst, src unsafe.Pointer, last uintptr) { unsafe.CopyPair[unsafe.Bytes32](dst, src, last) }

func writeCopy1(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *encoder) (*op, cursor) {
	return writeCopy[[0]byte](o, cursor{value, base, pos, end}, move1)
}

func readCopy1(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *decoder) (*op, cursor) {
	return readCopy(o, cursor{value, base, pos, end}, move1)
}

func writeCopy3(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *encoder) (*op, cursor) {
	return writeCopy[unsafe.Bytes2](o, cursor{value, base, pos, end}, move3)
}

func readCopy3(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *decoder) (*op, cursor) {
	return readCopy(o, cursor{value, base, pos, end}, move3)
}

func writeCopy7(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *encoder) (*op, cursor) {
	return writeCopy[unsafe.Bytes4](o, cursor{value, base, pos, end}, move7)
}

func readCopy7(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *decoder) (*op, cursor) {
	return readCopy(o, cursor{value, base, pos, end}, move7)
}

func writeCopy16(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *encoder) (*op, cursor) {
	return writeCopy[unsafe.Bytes8](o, cursor{value, base, pos, end}, move16)
}

func readCopy16(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *decoder) (*op, cursor) {
	return readCopy(o, cursor{value, base, pos, end}, move16)
}

func writeCopy32(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *encoder) (*op, cursor) {
	return writeCopy[unsafe.Bytes8](o, cursor{value, base, pos, end}, move32)
}

func readCopy32(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *decoder) (*op, cursor) {
	return readCopy(o, cursor{value, base, pos, end}, move32)
}

func writeCopy64(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *encoder) (*op, cursor) {
	return writeCopy[unsafe.Bytes8](o, cursor{value, base, pos, end}, move64)
}

func readCopy64(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *decoder) (*op, cursor) {
	return readCopy(o, cursor{value, base, pos, end}, move64)
}

func writeCopyLoop(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *encoder) (*op, cursor) {
	return writeCopy[unsafe.Bytes8](o, cursor{value, base, pos, end}, unsafe.CopyLoop)
}

func readCopyLoop(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *decoder) (*op, cursor) {
	return readCopy(o, cursor{value, base, pos, end}, unsafe.CopyLoop)
}

func writeLongCopy(o *op, value, base unsafe.Pointer, pos, end uintptr, e *encoder) (*op, cursor) {
	a, c := o.as[copyOp](), cursor{value, base, pos, end}
	at, next := a.place(pos)
	if next > end || e.OnlyCounts(a.block.size, int(pos)) {
		return o.fallback, c
	}
	c.padWord() // it has two numbers or more, so 4 bytes, and 8 if it aligns to 8
	unsafe.Store32(c.wire(pos+a.alignMask&4), 0)
	a.block.copy(c.wire(at), c.field(o), a.block.size)
	return o.next, c.movedTo(next)
}

func readLongCopy(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *decoder) (*op, cursor) {
	a, c := o.as[copyOp](), cursor{value, base, pos, end}
	at, next := a.place(pos)
	if next > end {
		return o.fallback, c
	}
	a.block.copy(c.field(o), c.wire(at), a.block.size)
	return o.next, c.movedTo(next)
}

func readCopyWithBools(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *decoder) (*op, cursor) {
	a, c := o.as[copyOp](), cursor{value, base, pos, end}
	at, next := a.place(pos)
	if next > end {
		return o.fallback, c
	}
	all := *(*byte)(c.wire(at + a.firstBool))
	for i := a.firstBool + 1; i < a.afterBools; i++ {
		all |= *(*byte)(c.wire(at + i))
	}
	if all > 1 {
		return o.fallback, c
	}
	unsafe.CopyShort(c.field(o), c.wire(at), a.size)
	return o.next, c.movedTo(next)
}
