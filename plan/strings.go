package plan

import (
	"bytes"
	std "unsafe"

	"github.com/cdr/cdr/unsafe"
)

// This file holds the pieces of opString. Most text is so short that a call to copy it, compare it or
// look for a NUL would cost more than the work, so it moves as a few overlapping words,
// each tested for a NUL while it is in a register.
const (
	shortText = 32
	// longText is where the walker's vector code gets faster than words.
	longText = 256

	lowBits  = 0x0101010101010101
	highBits = 0x8080808080808080
)

// newText completes opString, whose length word is at d.Pos, unless the text has a NUL.
func (d *decoder) newText(held *string, from unsafe.Pointer, n uintptr) bool {
	if n-1 >= longText || n == uintptr(len(*held)) && *held == unsafe.String(from, int(n)) ||
		n > shortText && (d.zeroCopy || unsafe.EverBorrowed()) {
		text := unsafe.Bytes(from, int(n))
		if bytes.IndexByte(text, 0) >= 0 {
			return false
		}
		d.setInputText(held, text)
		d.Pos += 4 + len(text) + 1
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
	d.Pos += 4 + int(n) + 1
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
