package plan

import (
	std "unsafe"

	"github.com/cdr/cdr/unsafe"
)

// This file holds the writers of the string ops. They leave long text to the walker, and any with a doubt.

// frameText writes the length word and the NUL of n bytes of text at the address to.
func (o *op) frameText(to unsafe.Pointer, n uintptr) {
	*(*byte)(std.Add(to, n+4)) = 0
	unsafe.Store32(to, uint32(n+1)*o.one)
}

func writeString(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *encoder) (*op, cursor) {
	s, at := *(*string)(std.Add(value, o.off)), (pos+3)&^3
	n, from := uintptr(len(s)), unsafe.StringBase(s)
	if next := at + n + 5; n <= o.bound && next <= end {
		*(*bytes4)(std.Add(base, pos)) = bytes4{}
		if o.frameText(std.Add(base, at), n); moveText(std.Add(base, at+4), from, n) == 0 {
			return o.next, cursor{value, base, next, end}
		}
	}
	return o.slow, cursor{value, base, pos, end}
}

func writeStamped(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *encoder) (*op, cursor) {
	s, at := *(*string)(std.Add(value, o.off)), (pos+o.mask)&o.keep
	n, from := uintptr(len(s)), unsafe.StringBase(s)
	if next := at + n + 13; n <= o.bound && next <= end {
		*(*bytes8)(std.Add(base, pos)) = bytes8{}
		*(*bytes8)(std.Add(base, at)) = *(*bytes8)(std.Add(value, o.flag))
		if o.frameText(std.Add(base, at+8), n); moveText(std.Add(base, at+12), from, n) == 0 {
			return o.next, cursor{value, base, next, end}
		}
	}
	return o.slow, cursor{value, base, pos, end}
}

// writeStrings writes the ops of several strings.
func writeStrings(o *op, value, base unsafe.Pointer, start, end uintptr, _ *encoder) (*op, cursor) {
	src, pos, last := std.Add(value, o.off), start, o.tail
	switch o.code {
	case opStamped:
		at := (pos + o.mask) & o.keep
		if pos = at + 8; pos > end {
			goto fail
		}
		*(*bytes8)(std.Add(base, start)) = bytes8{}
		*(*bytes8)(std.Add(base, at)) = *(*bytes8)(std.Add(value, o.flag))
	case opStringRows:
		s, at := (*unsafe.Slice)(src), (pos+3)&^3
		n := uintptr(s.Len)
		if pos = at + 4; n > o.shortLen || pos > end {
			goto fail
		}
		*(*bytes4)(std.Add(base, start)) = bytes4{}
		if unsafe.Store32(std.Add(base, at), uint32(n)*o.one); n == 0 {
			return o.next, cursor{value, base, pos, end}
		}
		src, last = s.Data, n*o.stride-stringSize
	}
	for final := std.Add(src, last); ; src = std.Add(src, stringSize) {
		n, from, at := uintptr(len(*(*string)(src))), *(*unsafe.Pointer)(src), (pos+3)&^3
		if n > o.bound || at+n+5 > end {
			goto fail
		}
		*(*bytes4)(std.Add(base, pos)) = bytes4{}
		o.frameText(std.Add(base, at), n)
		if pos = at + n + 5; moveText(std.Add(base, at+4), from, n) != 0 {
			goto fail
		}
		if src == final {
			return o.next, cursor{value, base, pos, end}
		}
	}
fail:
	return o.slow, cursor{value, base, start, end}
}
