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

// moveText copies n bytes, and returns their doubt.
func moveText(dst, src unsafe.Pointer, n uintptr) uint64 {
	return inlineValue(func() (doubt uint64) {
		switch {
		case n-8 <= 8:
			doubt = moveWord(dst, src, 0) | moveWord(dst, src, n-8)
		case n == 0:
		case n-4 < 4:
			doubt = uint64(moveHalf(dst, src, 0) | moveHalf(dst, src, n-4))
		case n-17 < 16:
			doubt = moveWord(dst, src, 0) | moveWord(dst, src, 8) | moveWord(dst, src, n-16) | moveWord(dst, src, n-8)
		case n > 16:
			doubt = moveLongText(dst, src, n)
		default:
			doubt = uint64(moveByte(dst, src, 0) | moveByte(dst, src, n/2) | moveByte(dst, src, n-1))
		}
		return doubt
	}) & highBits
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

// span covers short text with four words, with no branch on its length. The words overlap,
// and the last ends with the text. If that has under 8 bytes, they all start before it.
type span struct {
	first, second, third uintptr // offsets, which wrap when negative
	own                  uint64  // masks the bytes of a word that are the text's
}

// spans is indexed by the text's length.
var spans = func() (table [math.MaxUint8 + 1]span) {
	for n := range shortText + 1 {
		s := &table[n]
		s.first, s.second, s.third = uintptr(min(n-8, 0)), uintptr(min(n-8, 8)), uintptr(min(n-8, 16))
		copy(unsafe.Bytes(unsafe.Of(&s.own), 8)[max(8-n, 0):], "\xff\xff\xff\xff\xff\xff\xff\xff")
	}
	return table
}()

// moveShortText is moveText for 1 to shortText bytes, with no branch. It may touch 7 bytes
// before each place.
func moveShortText(dst, src unsafe.Pointer, n uintptr) (doubt uint64) {
	inline(func() {
		s := &spans[uint8(n)]
		doubt = moveWord(dst, src, s.first) | moveWord(dst, src, s.second) | moveWord(dst, src, s.third) | moveWord(dst, src, n-8)
		doubt &= s.own
	})
	return doubt & highBits
}

// moveLongText copies more than 16 bytes, and returns their doubt.
func moveLongText(dst, src unsafe.Pointer, n uintptr) (doubt uint64) {
	inline(func() {
		for doubt = moveWord(dst, src, 0) | moveWord(dst, src, 8); n > 16; n -= 16 {
			doubt |= moveWord(dst, src, n-8) | moveWord(dst, src, n-16)
		}
	})
	return doubt
}
