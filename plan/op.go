package plan

import (
	"math/bits"

	"github.com/cdr/cdr/internal/inline"
	"github.com/cdr/cdr/plan/internal/fieldpath"
	"github.com/cdr/cdr/unsafe"
	"github.com/cdr/cdr/xtypes"
)

// op is a step of a program. It is the first field of a struct that holds its arguments.
type op struct {
	write writeFunc
	read  readFunc
	next  *op
	// fallback does the same work in a more general way, and goes on with next too. The last
	// fallback is the walker. A function that makes no call saves no registers, so the
	// fastest ones leave to their fallback whatever needs a call.
	fallback *op
	offset   uintptr // of the value in memory
}

// These do an op's work, and return the op to go on with: nil at the end of the program and
// after an error. They take the cursor word by word, because the compiler copies the pointers
// of a struct argument to the stack.
type (
	writeFunc func(o *op, value, base unsafe.Pointer, pos, end uintptr, e *encoder) (*op, cursor)
	readFunc  func(o *op, value, base unsafe.Pointer, pos, end uintptr, d *decoder) (*op, cursor)
)

// as returns the struct that o is the first field of, which the op's own functions know.
func (o *op) as[T any]() *T { return (*T)(unsafe.Pointer(o)) }

// running returns o with these functions.
func (o op) running(write writeFunc, read readFunc) op {
	o.write, o.read = write, read
	return o
}

// cursor is where ops work. It has four words, so that it stays in registers from op to op.
//
// An op checks that its last byte is before end, and only then touches the wire. Every
// address in the value comes from the layout that the op was compiled for.
type cursor struct {
	value unsafe.Pointer
	// base is Origin&7 bytes into the buffer, so that alignment can count from it. So do pos
	// and end, which therefore still hold when the buffer has moved.
	base     unsafe.Pointer
	pos, end uintptr
}

// window returns the cursor for buf[pos:end]. Only after an error can pos be less than origin&7.
func window(value unsafe.Pointer, buf []byte, pos, end, origin int) cursor {
	shift := min(origin&7, pos)
	c := cursor{value: value, pos: uintptr(pos - shift), end: uintptr(end - shift)}
	if shift < len(buf) { // no pointer past the buffer
		c.base = unsafe.Shift(unsafe.Base(buf), shift)
	}
	return c
}

// wire returns the address of the byte at pos.
func (c cursor) wire(pos uintptr) unsafe.Pointer { return unsafe.Add(c.base, pos) }

// field returns the address of o's value.
func (c cursor) field(o *op) unsafe.Pointer { return unsafe.Add(c.value, o.offset) }

// nextWord returns where a number of 4 bytes would start.
func (c cursor) nextWord() uintptr { return (c.pos + 3) &^ 3 }

func (c cursor) movedTo(pos uintptr) cursor { return cursor{c.value, c.base, pos, c.end} }

func (c cursor) on(value unsafe.Pointer) cursor { return cursor{value, c.base, c.pos, c.end} }

// padWord zeroes the padding before a word that is known to fit. Like every writer it does so
// with one store, which its own bytes then cover, so nothing past the payload is touched.
func (c cursor) padWord() { unsafe.Store32(c.wire(c.pos), 0) }

// pad zeroes the padding before bytes from at up to next, which are then written.
func (c cursor) pad(at, next uintptr) {
	if next-c.pos >= 8 {
		unsafe.Store64(c.wire(c.pos), 0)
		return
	}
	for pos := c.pos; pos < at; pos++ {
		*(*byte)(c.wire(pos)) = 0
	}
}

// placement is where something of a fixed size goes.
type placement struct{ alignMask, alignClear, size uintptr }

func placed(size, align int) placement {
	return placement{uintptr(align - 1), ^uintptr(align - 1), uintptr(size)}
}

// place returns where the bytes start and end, from pos on.
func (p *placement) place(pos uintptr) (at, next uintptr) {
	at = (pos + p.alignMask) & p.alignClear
	return at, at + p.size
}

// byteOrder reads and writes the words of lengths and headers.
type byteOrder struct{ swapped bool }

func (b *byteOrder) word(p unsafe.Pointer) uint32 {
	v := unsafe.Load32(p)
	if b.swapped {
		return bits.ReverseBytes32(v)
	}
	return v
}

// putWord stores twice for the other order, since a branch is cheaper here than a conditional move.
func (b *byteOrder) putWord(p unsafe.Pointer, v uint32) {
	unsafe.Store32(p, v)
	if b.swapped {
		unsafe.Store32(p, bits.ReverseBytes32(v))
	}
}

// execute follows ops from o to the end of their program, or to an error.
func (e *encoder) execute(o *op, c cursor) cursor {
	inline.Do(func() {
		// A call before the loop has the compiler leave the cursor in its registers.
		for o, c = o.write(o, c.value, c.base, c.pos, c.end, e); o != nil; {
			o, c = o.write(o, c.value, c.base, c.pos, c.end, e)
		}
	})
	return c
}

func (d *decoder) execute(o *op, c cursor) cursor {
	inline.Do(func() {
		for o, c = o.read(o, c.value, c.base, c.pos, c.end, d); o != nil; {
			o, c = o.read(o, c.value, c.base, c.pos, c.end, d)
		}
	})
	return c
}

// run is execute for the walker, and reports success.
func (e *encoder) run(first *op, p unsafe.Pointer) bool {
	c := unsafe.HideOf(e).execute(first, e.cursor(unsafe.Hide(p)))
	if e.Err == nil {
		e.moveTo(c)
	}
	return e.Err == nil
}

func (d *decoder) run(first *op, p unsafe.Pointer) bool {
	c := unsafe.HideOf(d).execute(first, d.cursor(p))
	if d.Err == nil {
		d.moveTo(c)
	}
	return d.Err == nil
}

// cursor hands over from the walker to ops, and moveTo back.
func (e *encoder) cursor(value unsafe.Pointer) cursor {
	return window(value, e.Buf, e.Pos, len(e.Buf), e.Origin)
}

func (e *encoder) moveTo(c cursor) { e.Pos = len(e.Buf) - int(c.end-c.pos) }

func (d *decoder) cursor(value unsafe.Pointer) cursor {
	return window(value, d.Buf, d.Pos, d.End, d.Origin)
}

func (d *decoder) moveTo(c cursor) { d.Pos, d.End = d.offset(c.pos), d.offset(c.end) }

// offset returns the index in the buffer of a cursor's position.
func (d *decoder) offset(pos uintptr) int { return int(pos) + d.Origin&7 }

// failedIn ends a program after an error within the leaf at a path.
func failedIn(p *fieldpath.Path, leaf *fieldpath.Step) (*op, cursor) {
	p.AddLeaf(leaf)
	return nil, cursor{}
}

// walkOp has the walker do its leaves.
type walkOp struct {
	op
	leaves []leaf
}

func newWalkOp(leaves []leaf, next *op) *op {
	return &(&walkOp{op{write: writeLeaves, read: readLeaves, next: next}, leaves}).op
}

func writeLeaves(o *op, value, base unsafe.Pointer, pos, end uintptr, e *encoder) (*op, cursor) {
	e.moveTo(cursor{value, base, pos, end})
	for i, leaves := 0, o.as[walkOp]().leaves; i < len(leaves) && e.Err == nil; i++ {
		switch l := &leaves[i]; {
		case l.node != nil:
			if !e.value(l.node, unsafe.Add(value, l.offset)) {
				e.path.AddLeaf(l.path)
			}
		case l.member < len(l.record.Members):
			e.member(l.record, &l.record.Members[l.member], value)
		case !l.record.Delimited:
			e.Sentinel()
		}
	}
	if e.Err != nil {
		return nil, cursor{}
	}
	return o.next, e.cursor(value)
}

// readLeaves also ends the program, with no error, when it has dealt with all the rest of a
// struct whose members are not those of the reader's type.
func readLeaves(o *op, value, base unsafe.Pointer, pos, end uintptr, d *decoder) (*op, cursor) {
	d.moveTo(cursor{value, base, pos, end})
	goesOn := true
	for i, leaves := 0, o.as[walkOp]().leaves; i < len(leaves) && goesOn; i++ {
		switch l := &leaves[i]; {
		case l.record != nil && l.record.Extensibility == xtypes.Mutable:
			goesOn = d.inOrder(l.record, value, l.member)
		case l.record != nil && d.endsBefore(&l.record.Members[l.member]):
			d.defaultMembers(l.record.Members[l.member:], value)
			goesOn = false
		default:
			goesOn = d.value(l.node, unsafe.Add(value, l.offset), false) || d.path.AddLeaf(l.path)
		}
	}
	if !goesOn {
		return nil, d.cursor(value)
	}
	return o.next, d.cursor(value)
}

// readByFallback serves an op that is only another's fallback for writing.
func readByFallback(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *decoder) (*op, cursor) {
	return o.fallback, cursor{value, base, pos, end}
}

// writeByFallback is the writeFunc of an op that only reads.
func writeByFallback(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *encoder) (*op, cursor) {
	return o.fallback, cursor{value, base, pos, end}
}
