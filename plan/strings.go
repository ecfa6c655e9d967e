package plan

import (
	"math"
	std "unsafe"

	"github.com/cdr/cdr/unsafe"
)

// This file holds the pieces of opStrings, which must inline. Most text is so short that a
// call to copy it, compare it or look for a NUL would cost more than the work, so it moves
// as a few overlapping words. Subtracting lowBits from each, while it is in a register,
// gives a doubt: one of highBits is set if a byte was NUL, or not ASCII.
const (
	stringSize = std.Sizeof("")
	shortText  = 32
	// longText is the most that opStrings takes: its length word must fit one byte.
	longText = 254

	lowBits  = 0x0101010101010101
	highBits = 0x8080808080808080
)

// hasNUL settles a doubt.
func hasNUL(s string) bool {
	for i := range len(s) {
		if s[i] == 0 {
			return true
		}
	}
	return false
}

// moveWord copies 8 bytes at an offset, and returns their doubt.
func moveWord(dst, src unsafe.Pointer, at uintptr) uint64 {
	w := unsafe.Load64(std.Add(src, at))
	unsafe.Store64(std.Add(dst, at), w)
	return w - lowBits
}

func moveHalf(dst, src unsafe.Pointer, at uintptr) uint32 {
	w := unsafe.Load32(std.Add(src, at))
	unsafe.Store32(std.Add(dst, at), w)
	return w - lowBits>>32
}

func moveByte(dst, src unsafe.Pointer, at uintptr) byte {
	c := *(*byte)(std.Add(src, at))
	*(*byte)(std.Add(dst, at)) = c
	return c - 1
}

// sameWords compares n bytes, at least 8.
func sameWords(a, b unsafe.Pointer, n uintptr) (doubt uint64, same bool) {
	for {
		n = max(n, 8) - 8
		w := unsafe.Load64(std.Add(a, n))
		if w != unsafe.Load64(std.Add(b, n)) {
			return 0, false
		}
		if doubt |= w - lowBits; n == 0 {
			return doubt, true
		}
	}
}

// fewBytes returns all of 1 to 3 bytes as a number of 3.
func fewBytes(p unsafe.Pointer, n uintptr) uint32 {
	return uint32(*(*byte)(p)) | uint32(*(*byte)(std.Add(p, n/2)))<<8 | uint32(*(*byte)(std.Add(p, n-1)))<<16
}

// textMasks is shortText full bytes and then as many zero bytes: from offset shortText-n
// on, it masks the first n bytes of a text.
var textMasks = [2 * shortText / 8]uint64{math.MaxUint64, math.MaxUint64, math.MaxUint64, math.MaxUint64}

// masked returns the bits of 8 bytes that mask has at the same offset.
func masked(text, mask unsafe.Pointer, at uintptr) uint64 {
	return unsafe.Load64(std.Add(text, at)) & unsafe.Load64(std.Add(mask, at))
}

// maskedDoubt is masked for the doubt of the bytes.
func maskedDoubt(text, mask unsafe.Pointer, at uintptr) uint64 {
	return (unsafe.Load64(std.Add(text, at)) - lowBits) & unsafe.Load64(std.Add(mask, at))
}
