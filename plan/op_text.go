package plan

import (
	"bytes"
	std "unsafe"

	"github.com/cdr/cdr/unsafe"
)

// This file holds the string ops. They leave long text to the walker, and any with a doubt.

// putText writes the string at s from c.pos on. It returns where that ends, or else 0.
func (o *op) putText(c cursor, s unsafe.Pointer) uintptr {
	return inlinePosition(func() uintptr {
		n, at := uintptr(len(*(*string)(s))), c.word()
		if next := at + n + 5; n <= o.bound && next <= c.end {
			*(*bytes4)(c.wire(c.pos)) = bytes4{}
			unsafe.Store32(c.wire(at), uint32(n+1)*o.one)
			*(*byte)(c.wire(next - 1)) = 0
			if moveText(c.wire(at+4), *(*unsafe.Pointer)(s), n)&highBits == 0 {
				return next
			}
		}
		return 0
	})
}

// putRow is putText for the strings from s to the offset last.
func (o *op) putRow(c cursor, s unsafe.Pointer, last uintptr) uintptr {
	inline(func() {
		for final := std.Add(s, last); ; s = std.Add(s, stringSize) {
			if c.pos = o.putText(c, s); c.pos == 0 || s == final {
				return
			}
		}
	})
	return c.pos
}

// takeText reads the string from c.pos on into s. It returns where that ends, or else 0.
// The string is kept if equal to the input, or is a known name, or is cut from the slab.
func (o *op) takeText(c cursor, s unsafe.Pointer, d *decoder) uintptr {
	return inlinePosition(func() uintptr {
		at := c.word() + 4
		if at >= c.end {
			return 0
		}
		from, held := c.wire(at), (*string)(s)
		n := uintptr(o.shortWord(std.Add(from, -4)) - 1)
		next := at + n + 1
		if n > o.bound || next > c.end || *(*byte)(std.Add(from, n)) != 0 {
			return 0
		}
		if old := unsafe.StringBase(*held); n == uintptr(len(*held)) && compareText(from, old, n) == 0 &&
			(n <= shortText || !d.zeroCopy && unsafe.Owned(old, n)) {
			return next
		}
		var text unsafe.Pointer
		if table := o.names.table.Load(); n-1 < shortText && table != nil {
			text = unsafe.Pointer(table.find(keyOf(from, n), n))
		} else if n-1 < d.slab.Room && (n <= shortText || !d.zeroCopy) {
			if text = d.slab.Take(n); moveText(text, from, n)&highBits != 0 {
				return 0
			}
			if n > shortText {
				unsafe.Own(text, n)
			}
		}
		if text != nil || n == 0 {
			*held = unsafe.String(text, int(n))
		} else if !d.newText(o, held, from, n) {
			return 0
		}
		return next
	})
}

// newText completes takeText for n bytes that need a call, unless they hold a NUL.
func (d *decoder) newText(o *op, held *string, from unsafe.Pointer, n uintptr) bool {
	if o.names.table.Load() == nil && (n <= shortText || !d.zeroCopy) {
		text := d.take(n, 0)
		if moveText(text, from, n)&highBits != 0 {
			return false
		}
		unsafe.Own(text, n)
		*held = unsafe.String(text, int(n))
		return true
	}
	text := unsafe.Bytes(from, int(n))
	if bytes.IndexByte(text, 0) >= 0 {
		return false
	}
	if n <= shortText {
		if known := o.names.learn(from, n); known != nil {
			*held = unsafe.String(unsafe.Pointer(known), int(n))
			return true
		}
	}
	d.setInputText(held, text)
	return true
}

// takeRow is takeText for the strings from s to the offset last.
func (o *op) takeRow(c cursor, s unsafe.Pointer, last uintptr, d *decoder) uintptr {
	inline(func() {
		for final := std.Add(s, last); ; s = std.Add(s, stringSize) {
			if c.pos = o.takeText(c, s, d); c.pos == 0 || s == final {
				return
			}
		}
	})
	return c.pos
}

// endingAt ends an op that has come to next, which is 0 if it failed.
func (o *op) endingAt(c cursor, next uintptr) (*op, cursor) {
	if next > 0 {
		return o.next, c.movedTo(next)
	}
	return o.slow, c
}

func writeString(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *encoder) (*op, cursor) {
	c := cursor{value, base, pos, end}
	return o.endingAt(c, o.putText(c, c.field(o)))
}

//go:nosplit
func readString(o *op, value, base unsafe.Pointer, pos, end uintptr, d *decoder) (*op, cursor) {
	c := cursor{value, base, pos, end}
	return o.endingAt(c, o.takeText(c, c.field(o), d))
}

func writeStamped(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *encoder) (*op, cursor) {
	c, at := cursor{value, base, pos, end}, (pos+o.mask)&o.keep
	if at+8 <= end {
		*(*bytes8)(c.wire(pos)) = bytes8{}
		*(*bytes8)(c.wire(at)) = *(*bytes8)(c.field(o))
		return o.endingAt(c, o.putText(c.movedTo(at+8), std.Add(c.field(o), 8)))
	}
	return o.slow, c
}

//go:nosplit
func readStamped(o *op, value, base unsafe.Pointer, pos, end uintptr, d *decoder) (*op, cursor) {
	c, at := cursor{value, base, pos, end}, (pos+o.mask)&o.keep
	if at+8 <= end {
		*(*bytes8)(c.field(o)) = *(*bytes8)(c.wire(at))
		return o.endingAt(c, o.takeText(c.movedTo(at+8), std.Add(c.field(o), 8), d))
	}
	return o.slow, c
}

func writeStrings(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *encoder) (*op, cursor) {
	c := cursor{value, base, pos, end}
	return o.endingAt(c, o.putRow(c, c.field(o), o.tail))
}

//go:nosplit
func readStrings(o *op, value, base unsafe.Pointer, pos, end uintptr, d *decoder) (*op, cursor) {
	c := cursor{value, base, pos, end}
	return o.endingAt(c, o.takeRow(c, c.field(o), o.tail, d))
}

func writeStringRows(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *encoder) (*op, cursor) {
	c := cursor{value, base, pos, end}
	s, at := (*unsafe.Slice)(c.field(o)), c.word()
	if n := uintptr(s.Len); n <= o.shortLen && at+4 <= end {
		*(*bytes4)(c.wire(pos)) = bytes4{}
		if unsafe.Store32(c.wire(at), uint32(n)*o.one); n == 0 {
			return o.next, c.movedTo(at + 4)
		}
		return o.endingAt(c, o.putRow(c.movedTo(at+4), s.Data, n*o.stride-stringSize))
	}
	return o.slow, c
}

//go:nosplit
func readStringRows(o *op, value, base unsafe.Pointer, pos, end uintptr, d *decoder) (*op, cursor) {
	c := cursor{value, base, pos, end}
	s, at := (*unsafe.Slice)(c.field(o)), c.word()
	if at+4 <= end {
		// Strings hold pointers, so the slice cannot be part of a packet.
		if n := uintptr(o.shortWord(c.wire(at))); n <= o.shortLen && n <= uintptr(s.Cap) && n*o.stride/stringSize*4 <= end-at-4 {
			if s.Len = int(n); n == 0 {
				return o.next, c.movedTo(at + 4)
			}
			return o.endingAt(c, o.takeRow(c.movedTo(at+4), s.Data, n*o.stride-stringSize, d))
		}
	}
	return o.slow, c
}
