package plan

import (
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
		case n-4 < 4:
			doubt = uint64(moveHalf(dst, src, 0) | moveHalf(dst, src, n-4))
		case n > 16:
			for doubt = moveWord(dst, src, 0) | moveWord(dst, src, 8); n > 16; n -= 16 {
				doubt |= moveWord(dst, src, n-8) | moveWord(dst, src, n-16)
			}
		case n > 0:
			doubt = uint64(moveByte(dst, src, 0) | moveByte(dst, src, n/2) | moveByte(dst, src, n-1))
		}
		return doubt
	})
}

// compareText returns 0 if n bytes are equal and leave no doubt.
func compareText(a, b unsafe.Pointer, n uintptr) uint64 {
	return inlineValue(func() (faults uint64) {
		switch {
		case n >= 8:
			for faults = differs(a, b, 0) | differs(a, b, n-8); n > 16; n -= 8 {
				faults |= differs(a, b, n-16)
			}
		case n >= 4:
			x, y := unsafe.Load32(a), unsafe.Load32(std.Add(a, n-4))
			faults = uint64((x ^ unsafe.Load32(b)) | (y ^ unsafe.Load32(std.Add(b, n-4))) | ((x-lowBits>>32)|(y-lowBits>>32))&(highBits>>32))
		case n > 0:
			x := fewBytes(a, n)
			faults = uint64((x ^ fewBytes(b, n)) | (x-lowBits>>40)&(highBits>>40))
		}
		return faults
	})
}

// differs returns 0 if 8 bytes at an offset are equal and leave no doubt.
func differs(a, b unsafe.Pointer, at uintptr) uint64 {
	w := unsafe.Load64(std.Add(a, at))
	return (w ^ unsafe.Load64(std.Add(b, at))) | (w-lowBits)&highBits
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

// fewBytes returns all of 1 to 3 bytes as a number of 3.
func fewBytes(p unsafe.Pointer, n uintptr) uint32 {
	return uint32(*(*byte)(p)) | uint32(*(*byte)(std.Add(p, n/2)))<<8 | uint32(*(*byte)(std.Add(p, n-1)))<<16
}
