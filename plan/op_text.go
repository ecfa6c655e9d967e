package plan

import (
	"bytes"
	std "unsafe"

	"github.com/cdr/cdr/unsafe"
)

// This file holds the string ops. They leave long text to the walker, and any with a doubt.

// putText writes s and its length word at the position at, where there is room, and zeroes the
// padding from pos on. It reports whether s left no doubt.
func (o *op) putText(base unsafe.Pointer, pos, at uintptr, s string) bool {
	return inlineTest(func() bool {
		to, n := std.Add(base, at), uintptr(len(s))
		*(*bytes4)(std.Add(base, pos)) = bytes4{}
		unsafe.Store32(to, uint32(n+1)*o.one)
		*(*byte)(std.Add(to, n+4)) = 0
		return moveText(std.Add(to, 4), unsafe.StringBase(s), n)
	})
}

func writeString(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *encoder) (*op, cursor) {
	s, at := *(*string)(std.Add(value, o.off)), (pos+3)&^3
	if next := at + uintptr(len(s)) + 5; uintptr(len(s)) <= o.bound && next <= end && o.putText(base, pos, at, s) {
		return o.next, cursor{value, base, next, end}
	}
	return o.slow, cursor{value, base, pos, end}
}

func writeStamped(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *encoder) (*op, cursor) {
	src, at := (*stamped)(std.Add(value, o.off)), (pos+o.mask)&o.keep
	s := src.text
	if next := at + uintptr(len(s)) + 13; uintptr(len(s)) <= o.bound && next <= end {
		*(*bytes8)(std.Add(base, pos)) = bytes8{}
		if *(*bytes8)(std.Add(base, at)) = src.stamp; o.putText(base, at+8, at+8, s) {
			return o.next, cursor{value, base, next, end}
		}
	}
	return o.slow, cursor{value, base, pos, end}
}

// stamped is the value of opStamped.
type stamped struct {
	stamp bytes8
	text  string
}

// writeStrings writes opStrings and opStringRows.
func writeStrings(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *encoder) (*op, cursor) {
	var undo stash
	undo.keep(value, pos)
	src := std.Add(value, o.off)
	last := o.tail
	if o.code == opStringRows {
		s, at := (*unsafe.Slice)(src), (pos+3)&^3
		n := uintptr(s.Len)
		if n > o.shortLen || at+4 > end {
			return o.slow, cursor{value, base, pos, end}
		}
		*(*bytes4)(std.Add(base, pos)) = bytes4{}
		if unsafe.Store32(std.Add(base, at), uint32(n)*o.one); n == 0 {
			return o.next, cursor{value, base, at + 4, end}
		}
		src, pos, last = s.Data, at+4, n*o.stride-stringSize
	}
	for final := std.Add(src, last); ; src = std.Add(src, stringSize) {
		s, at := *(*string)(src), (pos+3)&^3
		next := at + uintptr(len(s)) + 5
		if uintptr(len(s)) > o.bound || next > end || !o.putText(base, pos, at, s) {
			return o.slow, cursor{undo.value, base, undo.pos, end}
		}
		if pos = next; src == final {
			return o.next, cursor{undo.value, base, pos, end}
		}
	}
}

// stash is what a loop needs only when it ends. Its array keeps the compiler from giving
// it any registers.
type stash struct {
	_     [2]struct{}
	value unsafe.Pointer
	pos   uintptr
}

func (s *stash) keep(value unsafe.Pointer, pos uintptr) { s.value, s.pos = value, pos }

// readStrings reads for all the string ops. Each string is kept if equal to the input, or is a
// known name, or is cut from the slab.
//
//go:nosplit
func readStrings(o *op, value, base unsafe.Pointer, start, end uintptr, d *decoder) (*op, cursor) {
	dst, pos, last := std.Add(value, o.off), start, o.tail
	if o.code == opStamped {
		at := (pos + o.mask) & o.keep
		if pos = at + 8; pos > end {
			goto fail
		}
		*(*bytes8)(dst), dst = *(*bytes8)(std.Add(base, at)), std.Add(dst, 8)
	} else if o.code == opStringRows {
		// Strings hold pointers, so the slice cannot be part of a packet.
		s, at := (*unsafe.Slice)(dst), (pos+3)&^3
		if pos = at + 4; pos > end {
			goto fail
		}
		n := uintptr(o.shortWord(std.Add(base, at)))
		if n > o.shortLen || n > uintptr(s.Cap) || n*o.stride/stringSize*4 > end-pos {
			goto fail
		}
		if s.Len = int(n); n == 0 {
			return o.next, cursor{value, base, pos, end}
		}
		dst, last = s.Data, n*o.stride-stringSize
	}
	for ; ; dst, last = std.Add(dst, stringSize), last-stringSize {
		at := (pos+3)&^3 + 4
		if at >= end {
			goto fail
		}
		from := std.Add(base, at)
		n := uintptr(o.shortWord(std.Add(from, -4)) - 1)
		if pos = at + n + 1; n > o.bound || pos > end || *(*byte)(std.Add(from, n)) != 0 {
			goto fail
		}
		var text unsafe.Pointer
		if n == uintptr(len(*(*string)(dst))) {
			switch old := *(*unsafe.Pointer)(dst); {
			case n == 0:
				goto held
			case n-8 <= 8:
				if differs(from, old, 0)|differs(from, old, n-8) == 0 {
					goto held
				}
			case n-4 < 4:
				if halfDiffers(from, old, 0)|halfDiffers(from, old, n-4) == 0 {
					goto held
				}
			case n > 16:
				faults := differs(from, old, 0)
				for i := n; i > 8; i -= 8 {
					faults |= differs(from, old, i-8)
				}
				if faults == 0 && (n <= shortText || !d.zeroCopy && unsafe.Owned(old, n)) {
					goto held
				}
			default:
				if x := fewBytes(from, n); (x^fewBytes(old, n))|(x-lowBits>>40)&(highBits>>40) == 0 {
					goto held
				}
			}
		}
		if n-1 < shortText && pos > 8 { // so that the spans are in the buffer
			if table := o.names.table.Load(); table != nil {
				key := keyOf(from, n)
				for i := key.firstSlot(); ; i++ {
					known := table[i].Load()
					if known == nil {
						goto call
					}
					if known.key.a == key.a && known.key.b == key.b && known.key.c == key.c && known.key.d == key.d && known.size == n {
						text = unsafe.Pointer(known)
						goto found
					}
				}
			}
			if d.slab != nil && d.slab.Room >= shortText+8 {
				if text = d.slab.Take(n); moveShortText(text, from, n) == 0 {
					goto found
				}
			}
		} else if n == 0 {
			goto found
		} else if n > shortText && d.slab != nil && d.slab.Room >= n && !d.zeroCopy {
			if text = d.slab.Take(n); moveLongText(text, from, n) == 0 {
				unsafe.Own(text, n)
				goto found
			}
		}
	call:
		if !d.newText(o, (*string)(dst), from, n, pos > 8) {
			goto fail
		}
		goto held
	found:
		*(*string)(dst) = unsafe.String(text, int(n))
	held:
		if last == 0 {
			return o.next, cursor{value, base, pos, end}
		}
	}
fail:
	return o.slow, cursor{value, base, start, end}
}

// newText completes readStrings for n bytes that need a call, unless they hold a NUL.
// Spanned tells that the spans of short text are in the buffer.
func (d *decoder) newText(o *op, held *string, from unsafe.Pointer, n uintptr, spanned bool) bool {
	isName := n <= shortText && spanned && o.names.table.Load() != nil
	if !isName && (n <= shortText || !d.zeroCopy) {
		if to := d.take(n, 0); moveText(to, from, n) {
			unsafe.Own(to, n)
			*held = unsafe.String(to, int(n))
			return true
		}
	}
	text := unsafe.Bytes(from, int(n))
	if bytes.IndexByte(text, 0) >= 0 {
		return false
	}
	if isName {
		if known := o.names.learn(from, n); known != nil {
			*held = unsafe.String(unsafe.Pointer(known), int(n))
			return true
		}
	}
	d.setInputText(held, text)
	return true
}
