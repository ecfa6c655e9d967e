package plan

import (
	"bytes"
	"math"
	"math/bits"
	"strings"

	"github.com/cdr/cdr/internal/inline"
	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/plan/internal/alloc"
	"github.com/cdr/cdr/plan/internal/graph"
	"github.com/cdr/cdr/unsafe"
)

// stringOp takes strings that follow each other in memory and have one bound.
type stringOp struct {
	op
	strings stringRun
}

// stringRun is such strings, in a struct or as a collection's element.
type stringRun struct {
	count   int
	account *alloc.Account
	// shortBound is the longest that is moved in place. Its length word fits one byte, which
	// lengthScale and lengthRotation convert to and from the wire without a branch.
	shortBound     uintptr
	lengthScale    uint32
	lengthRotation uint8
	byteOrder
	bound uint32
}

const stringSize = 2 * bits.UintSize / 8

// stringsAt returns the run of strings that leaves start with, which may be empty.
func (c *compiler) stringsAt(leaves []leaf) (run stringRun) {
	for ; run.count < len(leaves) && leaves[run.count].is(graph.String); run.count++ {
		l, first := &leaves[run.count], leaves[0].node
		if l.offset != leaves[0].offset+uintptr(run.count)*stringSize || l.node.Bound != first.Bound || l.node.Account != first.Account {
			break
		}
		run.account, run.bound = first.Account, wire.Limit(first.Bound)
	}
	run.shortBound, run.lengthScale = uintptr(min(run.bound, math.MaxUint8-1)), 1
	if c.swaps() {
		run.swapped, run.lengthScale, run.lengthRotation = true, 1<<24, 8
	}
	return run
}

func matchString(c *compiler, leaves []leaf, _ phase) match {
	run := c.stringsAt(leaves)
	return match{run.count, anywhere, func(o op) *op {
		if run.count > 1 {
			o.fallback = &(&stringOp{o.running(writeAnyStrings, readByFallback), run}).op
			return &(&stringOp{o.running(writeStrings, readStrings), run}).op
		}
		o.fallback = &(&stringOp{o.running(writeAnyStrings, readAnyString), run}).op
		return &(&stringOp{o.running(writeString, readString), run}).op
	}}
}

func writeString(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *encoder) (*op, cursor) {
	c := cursor{value, base, pos, end}
	next, ok := o.as[stringOp]().strings.writeShort(*(*string)(c.field(o)), c)
	if !ok {
		return o.fallback, c
	}
	return o.next, c.movedTo(next)
}

func readString(o *op, value, base unsafe.Pointer, pos, end uintptr, d *decoder) (*op, cursor) {
	c := cursor{value, base, pos, end}
	next := o.as[stringOp]().strings.readShort((*string)(c.field(o)), c, d)
	if next == 0 {
		return o.fallback, c
	}
	return o.next, c.movedTo(next)
}

func readAnyString(o *op, value, base unsafe.Pointer, pos, end uintptr, d *decoder) (*op, cursor) {
	c := cursor{value, base, pos, end}
	next := o.as[stringOp]().strings.readAny((*string)(c.field(o)), base, pos, end, d)
	if next == 0 {
		return o.fallback, c
	}
	return o.next, c.movedTo(next)
}

func writeStrings(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *encoder) (*op, cursor) {
	run, c := &o.as[stringOp]().strings, cursor{value, base, pos, end}
	next := run.writeAllShort(c.on(c.field(o)), run.count)
	if next == 0 {
		return o.fallback, c
	}
	return o.next, c.movedTo(next)
}

func writeAnyStrings(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *encoder) (*op, cursor) {
	run, c := &o.as[stringOp]().strings, cursor{value, base, pos, end}
	next := run.write(c.on(c.field(o)), run.count)
	if next == 0 {
		return o.fallback, c
	}
	return o.next, c.movedTo(next)
}

func readStrings(o *op, value, base unsafe.Pointer, pos, end uintptr, d *decoder) (*op, cursor) {
	run, c := &o.as[stringOp]().strings, cursor{value, base, pos, end}
	next := run.read(c.on(c.field(o)), run.count, d)
	if next == 0 {
		return o.fallback, c
	}
	return o.next, c.movedTo(next)
}

// All that follow return the position after their strings, or 0 to leave them to another.

// write writes count strings, at least 1, from c.value on.
func (run *stringRun) write(c cursor, count int) (next uintptr) {
	inline.Frame(func() {
		for {
			var ok bool
			next, ok = run.writeShort(*(*string)(c.value), c)
			if !ok {
				next = run.writeAny(*(*string)(c.value), c.base, c.pos, c.end)
			}
			count--
			if next == 0 || count == 0 {
				return
			}
			c.value, c.pos = unsafe.Add(c.value, stringSize), next
		}
	})
	return next
}

// writeAllShort is write for what writeShort takes.
func (run *stringRun) writeAllShort(c cursor, count int) (next uintptr) {
	inline.Frame(func() {
		for {
			after, ok := run.writeShort(*(*string)(c.value), c)
			if !ok {
				return
			}
			count--
			if count == 0 {
				next = after
				return
			}
			c.value, c.pos = unsafe.Add(c.value, stringSize), after
		}
	})
	return next
}

// writeShort takes short ASCII, with no call. It reports success apart from the position, or the
// compiler would have every later op wait for the text to be checked.
func (run *stringRun) writeShort(s string, c cursor) (after uintptr, ok bool) {
	inline.Loop(func() {
		size, at := uintptr(len(s)), c.nextWord()
		after = at + 4 + size + 1
		if size > run.shortBound || after > c.end {
			return
		}
		c.padWord()
		unsafe.Store32(c.wire(at), uint32(size+1)*run.lengthScale)
		*(*byte)(c.wire(after - 1)) = 0
		ok = unsafe.CopyPlain(c.wire(at+4), unsafe.StringBase(s), size)
	})
	return after, ok
}

func (run *stringRun) writeAny(s string, base unsafe.Pointer, pos, end uintptr) uintptr {
	c := cursor{nil, base, pos, end}
	size, start := uintptr(len(s)), c.nextWord()+4
	if start >= end || size >= end-start || uint64(size) > uint64(run.bound) {
		return 0
	}
	if size <= unsafe.ShortText {
		copy(unsafe.Bytes(c.wire(start), len(s)), s)
		if strings.IndexByte(s, 0) >= 0 {
			return 0
		}
	} else if unsafe.CopyText(c.wire(start), unsafe.StringBase(s), len(s)) {
		return 0
	}
	c.padWord()
	run.putWord(c.wire(start-4), uint32(size+1))
	*(*byte)(c.wire(start + size)) = 0
	return start + size + 1
}

// read reads count strings, at least 1, from c.value on.
func (run *stringRun) read(c cursor, count int, d *decoder) (next uintptr) {
	inline.Frame(func() {
		for {
			next = run.readShort((*string)(c.value), c, d)
			if next == 0 {
				next = run.readAny((*string)(c.value), c.base, c.pos, c.end, d)
			}
			count--
			if next == 0 || count == 0 {
				return
			}
			c.value, c.pos = unsafe.Add(c.value, stringSize), next
		}
	})
	return next
}

// readShort takes short ASCII that the string holds already, or that the block has room for,
// with no call.
func (run *stringRun) readShort(held *string, c cursor, d *decoder) (next uintptr) {
	inline.Loop(func() {
		start := c.nextWord() + 4
		if start >= c.end {
			return
		}
		text := c.wire(start)
		size := uintptr(bits.RotateLeft32(unsafe.Load32(c.wire(start-4)), int(run.lengthRotation)) - 1)
		after := start + size + 1
		if size > run.shortBound || after > c.end || *(*byte)(unsafe.Add(text, size)) != 0 {
			return
		}
		switch {
		case size == uintptr(len(*held)) && !run.account.MayHoldPacket() && unsafe.SamePlain(text, unsafe.StringBase(*held), size):
		case size == 0:
			*held = ""
		case size <= unsafe.ShortText && d.block.Room >= size+unsafe.TextSlack && start >= unsafe.TextSlack:
			piece := d.block.Next(size)
			if !unsafe.CopyShortText(piece, text, size) {
				return
			}
			d.block.Room -= size
			*held = unsafe.String(piece, int(size))
		default:
			return
		}
		next = after
	})
	return next
}

func (run *stringRun) readAny(held *string, base unsafe.Pointer, pos, end uintptr, d *decoder) uintptr {
	c := cursor{nil, base, pos, end}
	start := c.nextWord() + 4
	if start >= end {
		return 0
	}
	size, text := uintptr(run.word(c.wire(start-4))-1), c.wire(start)
	if size > uintptr(run.bound) || size >= end-start || *(*byte)(unsafe.Add(text, size)) != 0 {
		return 0
	}
	hasNUL := func() bool { return bytes.IndexByte(unsafe.Bytes(text, int(size)), 0) >= 0 }
	switch {
	case size == 0 || size == uintptr(len(*held)) || d.options.flags&zeroCopy != 0:
		if hasNUL() {
			return 0
		}
		d.setInputText(run.account, held, unsafe.Bytes(text, int(size)), d.offset(start))
	case size <= alloc.MaxPiece:
		at := d.offset(start)
		if *held != "" && d.root.estimate.texts == 1 { // the slices of a reused value have their memory
			at = len(d.Buf)
		}
		piece := d.piece(size, 0, at)
		if !unsafe.CopyPlain(piece, text, size) && hasNUL() {
			return 0
		}
		*held = unsafe.String(piece, int(size))
	default:
		own := unsafe.Unzeroed(int(size))
		if unsafe.CopyText(own, text, int(size)) {
			return 0
		}
		*held = unsafe.String(own, int(size))
	}
	return start + size + 1
}
