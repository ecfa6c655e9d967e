package plan

import (
	"bytes"
	std "unsafe"

	"github.com/cdr/cdr/unsafe"
)

// readStrings reads for all the string ops. Each string is kept if equal to the input, or is a
// known name, or is cut from the slab. It is one function, with gotos, because the compiler
// keeps its state in registers only as long as the usual paths make no call.
func readStrings(o *op, value, base unsafe.Pointer, pos, end uintptr, d *decoder) (*op, cursor) {
	// What the loop seldom needs is in arrays, which the compiler gives no registers.
	const whole, state, start, last = 0, 1, 0, 1
	pointers := [...]unsafe.Pointer{whole: value, state: unsafe.Pointer(d)}
	numbers := [...]uintptr{start: pos, last: o.tail}
	dst := std.Add(value, o.off)
	switch o.code {
	case opStamped:
		at := (pos + o.mask) & o.keep
		if pos = at + 8; pos > end {
			goto fail
		}
		*(*bytes8)(std.Add(value, o.flag)) = *(*bytes8)(std.Add(base, at))
	case opStringRows:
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
		dst, numbers[last] = s.Data, n*o.stride-stringSize
	}
	for {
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
			case n-8 <= 8:
				if differs(from, old, 0)|differs(from, old, n-8) == 0 {
					goto held
				}
			case n == 0:
				goto held
			case n-4 < 4:
				if halfDiffers(from, old, 0)|halfDiffers(from, old, n-4) == 0 {
					goto held
				}
			case n > 16:
				faults := differs(from, old, 0)
				for i := n; i > 8; i -= 8 {
					faults |= differs(from, old, i-8)
				}
				if faults == 0 && (n <= shortText || !(*decoder)(pointers[state]).zeroCopy && unsafe.Owned(old, n)) {
					goto held
				}
			default:
				if x := fewBytes(from, n); (x^fewBytes(old, n))|(x-lowBits>>40)&(highBits>>40) == 0 {
					goto held
				}
			}
		}
	again:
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
			if slab := (*decoder)(pointers[state]).slab; slab != nil && slab.Room >= shortText+8 {
				if text = slab.Take(n); moveShortText(text, from, n) == 0 {
					goto found
				}
				slab.Room += n
				goto fail
			}
		} else if n == 0 {
			goto found
		} else if d := (*decoder)(pointers[state]); n > shortText && d.slab != nil && d.slab.Room >= n && !d.zeroCopy {
			if text = d.slab.Take(n); moveLongText(text, from, n)&highBits == 0 {
				unsafe.Own(text, n)
				goto found
			}
			d.slab.Room += n
			goto fail
		}
	call:
		switch (*decoder)(pointers[state]).provide(o, from, n, pos) {
		case provided:
			goto again
		case refused:
			goto fail
		}
		text = from
	found:
		*(*string)(dst) = unsafe.String(text, int(n))
	held:
		if numbers[last] == 0 {
			return o.next, cursor{pointers[whole], base, pos, end}
		}
		dst, numbers[last] = std.Add(dst, stringSize), numbers[last]-stringSize
	}
fail:
	return o.slow, cursor{pointers[whole], base, numbers[start], end}
}

// outcome is what provide has done.
type outcome uint8

const (
	provided outcome = iota // a name, or room in the slab
	borrowed                // the text may stay in the packet
	refused
)

// provide makes the calls that readStrings needs for n bytes of text that end at a position.
func (d *decoder) provide(o *op, text unsafe.Pointer, n, end uintptr) outcome {
	isName, borrows := n <= shortText && o.names.table.Load() != nil, n > shortText && d.zeroCopy
	switch {
	case end <= 8:
		return refused
	case !isName && !borrows:
		d.reserve(max(n, shortText+8), 0)
	case bytes.IndexByte(unsafe.Bytes(text, int(n)), 0) >= 0:
		return refused
	case isName:
		o.names.learn(text, n)
	default:
		unsafe.Borrow(text, n)
		return borrowed
	}
	return provided
}
