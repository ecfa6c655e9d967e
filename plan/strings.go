package plan

import (
	"bytes"
	std "unsafe"

	"github.com/cdr/cdr/unsafe"
)

// This file is opStrings. Most text is so short that a call to copy it, compare it or
// look for a NUL would cost more than the work, so it moves as a few overlapping words,
// each tested for a NUL while it is in a register.
const (
	stringSize = std.Sizeof("")
	shortText  = 32
	// longText is where the walker's vector code gets faster than words.
	longText = 256

	lowBits  = 0x0101010101010101
	highBits = 0x8080808080808080
)

// strings writes count strings that start at src. It returns the position after them, or 0
// if it cannot.
func (e *encoder) strings(o *op, src unsafe.Pointer, count, pos uintptr) uintptr {
	b := unsafe.Base(e.Buf)
	var nuls uint64
	for {
		s := *(*string)(src)
		n, at := uintptr(len(s)), aligned(pos, e.Origin, 3)
		next := at + n + 5
		if next > uintptr(len(e.Buf)) || n > uintptr(o.bound) {
			return 0
		}
		unsafe.Store32(unsafe.Add(b, pos), 0)
		o.putWord(unsafe.Add(b, at), uint32(n)+1)
		*(*byte)(unsafe.Add(b, next-1)) = 0
		switch to, from := unsafe.Add(b, at+4), unsafe.StringBase(s); {
		case n-8 <= 8:
			nuls |= moveWord(to, from, 0) | moveWord(to, from, n-8)
		case n-4 < 4:
			nuls |= uint64(moveHalf(to, from, 0) | moveHalf(to, from, n-4))
		case n-16 <= longText-16:
			nuls |= moveWord(to, from, n-8) | moveWord(to, from, n-16)
			for i := uintptr(0); i < n-16; i += 16 {
				nuls |= moveWord(to, from, i) | moveWord(to, from, i+8)
			}
		case n-1 < 3:
			nuls |= uint64(moveByte(to, from, 0) | moveByte(to, from, n/2) | moveByte(to, from, n-1))
		case n > 0:
			return 0
		}
		if count--; count == 0 {
			if nuls&highBits != 0 {
				return 0
			}
			return next
		}
		pos, src = next, unsafe.Add(src, stringSize)
	}
}

// strings reads count strings into dst and on. It returns the position after them, or 0 if
// it cannot.
func (d *decoder) strings(o *op, dst unsafe.Pointer, count, pos uintptr) uintptr {
	for ; ; dst = unsafe.Add(dst, stringSize) {
		start := aligned(pos, d.Origin, 3) + 4
		if start >= uintptr(d.End) {
			return 0
		}
		from, held := unsafe.Add(unsafe.Base(d.Buf), start), (*string)(dst)
		n := uintptr(o.word(std.Add(from, -4)) - 1)
		if n >= uintptr(d.End)-start || n > uintptr(o.bound) || *(*byte)(unsafe.Add(from, n)) != 0 {
			return 0
		}
		if pos = start + n + 1; n == uintptr(len(*held)) {
			switch old := unsafe.StringBase(*held); {
			case n-8 <= 8:
				if checkWord(from, old, 0)|checkWord(from, old, n-8) == 0 {
					goto done
				}
			case n-4 < 4:
				if checkHalf(from, old, 0)|checkHalf(from, old, n-4) == 0 {
					goto done
				}
			case n-16 <= shortText-16:
				if checkWord(from, old, 0)|checkWord(from, old, 8)|checkWord(from, old, n-16)|checkWord(from, old, n-8) == 0 {
					goto done
				}
			case n == 0, n < 4 && checkByte(from, old, 0)|checkByte(from, old, n/2)|checkByte(from, old, n-1) == 0:
				goto done
			}
		}
		// New short text moves as one block, with no branch on its length. The slab keeps
		// only the text.
		if s := d.slab; n <= shortText && start+shortText <= uintptr(len(d.Buf)) && s != nil && s.Room >= shortText {
			mask := unsafe.Add(unsafe.Pointer(&textMasks), shortText-n)
			if maskedWord(from, mask, 0)|maskedWord(from, mask, 8)|maskedWord(from, mask, 16)|maskedWord(from, mask, 24) == 0 {
				to := s.Take(n)
				copy32(to, from)
				*held = unsafe.String(to, int(n))
				goto done
			}
		}
		if !d.newText(held, from, n) {
			return 0
		}
	done:
		if count--; count == 0 {
			return pos
		}
	}
}

// newText sets a string to n bytes of the input, unless they hold a NUL.
func (d *decoder) newText(held *string, from unsafe.Pointer, n uintptr) bool {
	if n-1 >= longText || n == uintptr(len(*held)) && *held == unsafe.String(from, int(n)) ||
		n > shortText && (d.zeroCopy || unsafe.EverBorrowed()) {
		text := unsafe.Bytes(from, int(n))
		if bytes.IndexByte(text, 0) >= 0 {
			return false
		}
		d.setInputText(held, text)
		return true
	}
	d.reserve(max(n, shortText), 0)
	var nuls uint64
	switch to := d.slab.Next(); {
	case n >= 8:
		nuls = moveWord(to, from, n-8)
		for i := uintptr(0); i < n-8; i += 8 {
			nuls |= moveWord(to, from, i)
		}
	case n >= 4:
		nuls = uint64(moveHalf(to, from, 0) | moveHalf(to, from, n-4))
	default:
		nuls = uint64(moveByte(to, from, 0) | moveByte(to, from, n/2) | moveByte(to, from, n-1))
	}
	if nuls&highBits != 0 {
		return false
	}
	*held = unsafe.String(d.slab.Take(n), int(n))
	return true
}

// moveWord copies 8 bytes at an offset. Its result has one of highBits set if any was NUL.
func moveWord(dst, src unsafe.Pointer, at uintptr) uint64 {
	w := unsafe.Load64(std.Add(src, at))
	unsafe.Store64(std.Add(dst, at), w)
	return (w - lowBits) &^ w
}

func moveHalf(dst, src unsafe.Pointer, at uintptr) uint32 {
	w := unsafe.Load32(std.Add(src, at))
	unsafe.Store32(std.Add(dst, at), w)
	return (w - lowBits>>32) &^ w
}

func moveByte(dst, src unsafe.Pointer, at uintptr) byte {
	c := *(*byte)(std.Add(src, at))
	*(*byte)(std.Add(dst, at)) = c
	return (c - 1) &^ c
}

// checkWord returns 0 only if a and b have the same 8 bytes at an offset, and none is NUL.
// Like maskedWord it saves two instructions by also doubting text that is not ASCII.
func checkWord(a, b unsafe.Pointer, at uintptr) uint64 {
	w := unsafe.Load64(std.Add(a, at))
	return w ^ unsafe.Load64(std.Add(b, at)) | (w-lowBits)&highBits
}

func checkHalf(a, b unsafe.Pointer, at uintptr) uint32 {
	w := unsafe.Load32(std.Add(a, at))
	return w ^ unsafe.Load32(std.Add(b, at)) | (w-lowBits>>32)&(highBits>>32)
}

func checkByte(a, b unsafe.Pointer, at uintptr) byte {
	c := *(*byte)(std.Add(a, at))
	return c ^ *(*byte)(std.Add(b, at)) | (c-1)&0x80
}

// textMasks is shortText high bits and then as many zero bytes: from offset
// shortText-n on, it masks the first n bytes of a text.
var textMasks = [2 * shortText / 8]uint64{highBits, highBits, highBits, highBits}

// maskedWord returns 8 bytes less lowBits, keeping the bits that mask has at the same offset.
func maskedWord(text, mask unsafe.Pointer, at uintptr) uint64 {
	return (unsafe.Load64(std.Add(text, at)) - lowBits) & unsafe.Load64(std.Add(mask, at))
}
