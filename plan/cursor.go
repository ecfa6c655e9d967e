package plan

import (
	std "unsafe"

	"github.com/cdr/cdr/unsafe"
)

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
	if shift < end { // no pointer past the buffer
		c.base = std.Add(unsafe.Base(buf), shift)
	}
	return c
}

// wire returns the address of the byte at pos.
func (c cursor) wire(pos uintptr) unsafe.Pointer { return std.Add(c.base, pos) }

// field returns the address of o's value.
func (c cursor) field(o *op) unsafe.Pointer { return std.Add(c.value, o.off) }

// word returns the next position of a 4-byte number.
func (c cursor) word() uintptr { return (c.pos + 3) &^ 3 }

func (c cursor) movedTo(pos uintptr) cursor { return cursor{c.value, c.base, pos, c.end} }

func (c cursor) on(value unsafe.Pointer) cursor { return cursor{value, c.base, c.pos, c.end} }
