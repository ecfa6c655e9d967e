package plan

import (
	"math"
	std "unsafe"

	"github.com/cdr/cdr/unsafe"
)

// This file holds the pieces of the string ops, which must inline. Most text is so short that a
// call to copy it, compare it or look for a NUL would cost more than the work, so it moves
// as a few overlapping words. Subtracting lowBits from each, while it is in a register,
// gives a doubt: one of highBits is set if a byte was NUL, or not ASCII.
const (
	stringSize = std.Sizeof("")
	shortText  = 32
	// longText is the most that an op takes: its length word must fit one byte.
	longText = 254

	lowBits  = 0x0101010101010101
	highBits = 0x8080808080808080
)

// moveText copies n bytes, and reports whether they left no doubt.
func moveText(dst, src unsafe.Pointer, n uintptr) bool {
	return inlineValue(func() bool {
		switch {
		case n-8 <= 8:
			if (moveWord(dst, src, 0)|moveWord(dst, src, n-8))&highBits == 0 {
				return true
			}
		case n-4 < 4:
			if (moveHalf(dst, src, 0)|moveHalf(dst, src, n-4))&(highBits>>32) == 0 {
				return true
			}
		case n == 0:
			return true
		case n > 16:
			doubt := moveWord(dst, src, 0) | moveWord(dst, src, 8)
			for ; n > 16; n -= 16 {
				doubt |= moveWord(dst, src, n-8) | moveWord(dst, src, n-16)
			}
			if doubt&highBits == 0 {
				return true
			}
		case (moveByte(dst, src, 0)|moveByte(dst, src, n/2)|moveByte(dst, src, n-1))&(highBits>>56) == 0:
			return true
		}
		return false
	})
}

// moveWord copies 8 bytes at an offset, and returns their doubt.
func moveWord(dst, src unsafe.Pointer, at uintptr) uint64 {
	doubt := unsafe.Load64(std.Add(src, at)) - lowBits
	*(*bytes8)(std.Add(dst, at)) = *(*bytes8)(std.Add(src, at))
	return doubt
}

func moveHalf(dst, src unsafe.Pointer, at uintptr) uint32 {
	doubt := unsafe.Load32(std.Add(src, at)) - lowBits>>32
	*(*bytes4)(std.Add(dst, at)) = *(*bytes4)(std.Add(src, at))
	return doubt
}

func moveByte(dst, src unsafe.Pointer, at uintptr) byte {
	c := *(*byte)(std.Add(src, at))
	*(*byte)(std.Add(dst, at)) = c
	return c - 1
}

// differs returns 0 if 8 bytes at an offset are equal and leave no doubt.
func differs(a, b unsafe.Pointer, at uintptr) uint64 {
	return (unsafe.Load64(std.Add(a, at))-lowBits)&highBits | (unsafe.Load64(std.Add(a, at)) ^ unsafe.Load64(std.Add(b, at)))
}

func halfDiffers(a, b unsafe.Pointer, at uintptr) uint32 {
	return (unsafe.Load32(std.Add(a, at))-lowBits>>32)&(highBits>>32) | (unsafe.Load32(std.Add(a, at)) ^ unsafe.Load32(std.Add(b, at)))
}

// fewBytes returns all of 1 to 3 bytes as a number of 3.
func fewBytes(p unsafe.Pointer, n uintptr) uint32 {
	return uint32(*(*byte)(p)) | uint32(*(*byte)(std.Add(p, n/2)))<<8 | uint32(*(*byte)(std.Add(p, n-1)))<<16
}

// textMasks is shortText full bytes and then as many zero bytes: from offset shortText-n
// on, it masks the first n bytes of a text.
var textMasks = [2 * shortText / 8]uint64{math.MaxUint64, math.MaxUint64, math.MaxUint64, math.MaxUint64}

// maskedDoubt returns the doubt of those of 8 bytes that mask has at the same offset.
func maskedDoubt(text, mask unsafe.Pointer, at uintptr) uint64 {
	return (unsafe.Load64(std.Add(text, at)) - lowBits) & unsafe.Load64(std.Add(mask, at))
}
