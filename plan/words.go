package plan

import (
	"math/bits"
	std "unsafe"

	"github.com/cdr/cdr/unsafe"
)

// This file holds the small pieces of ops. All must inline.

// word reads a word in the op's byte order.
func (o *op) word(p unsafe.Pointer) uint32 {
	v := unsafe.Load32(p)
	if o.swap {
		return bits.ReverseBytes32(v)
	}
	return v
}

// shortWord is word for a value below 256. Any other comes out as 256 or more.
func (o *op) shortWord(p unsafe.Pointer) uint32 {
	return bits.RotateLeft32(unsafe.Load32(p), int(o.turn))
}

// putWord writes v in the op's byte order. A branch is cheaper here than a conditional move.
func (o *op) putWord(p unsafe.Pointer, v uint32) {
	if unsafe.Store32(p, v); o.swap {
		unsafe.Store32(p, bits.ReverseBytes32(v))
	}
}

// label reads opSwitch's discriminator.
func (o *op) label(p unsafe.Pointer) uint {
	switch o.width {
	case 4:
		return uint(unsafe.Load32(p))
	case 2:
		return uint(unsafe.Load16(p))
	}
	return uint(*(*byte)(p))
}

// present reports whether the value at p has the op's member.
func (o *op) present(p unsafe.Pointer) bool { return o.presence.of(p, o.off, o.flag) }

// longBlock is the most bytes of a sequence that are quicker to move in place than with a call.
const longBlock = unsafe.MaxPiece

// shortSwap is the same for bytes in the other order.
const shortSwap = 128

// Assigning one of these is a few vector moves. A bare array of more than 16 bytes would
// be a call, in case the two overlap.
type (
	bytes2  = [2]byte
	bytes4  = [4]byte
	bytes8  = [8]byte
	bytes16 = [16]byte
	bytes32 struct{ a, b bytes16 }
	bytes64 struct{ a, b bytes32 }
)

// copyNumber copies 1, 2, 4 or 8 bytes.
func copyNumber(dst, src unsafe.Pointer, n uint8) {
	switch n {
	case 4:
		*(*bytes4)(dst) = *(*bytes4)(src)
	case 8:
		*(*bytes8)(dst) = *(*bytes8)(src)
	case 2:
		*(*bytes2)(dst) = *(*bytes2)(src)
	default:
		*(*byte)(dst) = *(*byte)(src)
	}
}

// zeroNumber zeroes 1, 2, 4 or 8 bytes.
func zeroNumber(p unsafe.Pointer, n uint8) {
	switch n {
	case 4:
		*(*bytes4)(p) = bytes4{}
	case 8:
		*(*bytes8)(p) = bytes8{}
	case 2:
		*(*bytes2)(p) = bytes2{}
	default:
		*(*byte)(p) = 0
	}
}

func copy1(dst, src unsafe.Pointer) { *(*byte)(dst) = *(*byte)(src) }

// copy3 and the next four copy with two moves, the second at the offset tail.
func copy3(dst, src unsafe.Pointer, tail uintptr) {
	*(*bytes2)(dst) = *(*bytes2)(src)
	*(*bytes2)(std.Add(dst, tail)) = *(*bytes2)(std.Add(src, tail))
}

func copy7(dst, src unsafe.Pointer, tail uintptr) {
	*(*bytes4)(dst) = *(*bytes4)(src)
	*(*bytes4)(std.Add(dst, tail)) = *(*bytes4)(std.Add(src, tail))
}

func copy16(dst, src unsafe.Pointer, tail uintptr) {
	*(*bytes8)(dst) = *(*bytes8)(src)
	*(*bytes8)(std.Add(dst, tail)) = *(*bytes8)(std.Add(src, tail))
}

func copy32(dst, src unsafe.Pointer, tail uintptr) {
	*(*bytes16)(dst) = *(*bytes16)(src)
	*(*bytes16)(std.Add(dst, tail)) = *(*bytes16)(std.Add(src, tail))
}

func copy64(dst, src unsafe.Pointer, tail uintptr) {
	*(*bytes32)(dst) = *(*bytes32)(src)
	*(*bytes32)(std.Add(dst, tail)) = *(*bytes32)(std.Add(src, tail))
}

// copyBytes copies 1 to 3 bytes, and copyWords 4 to 15, with no branch.
func copyBytes(dst, src unsafe.Pointer, n uintptr) {
	*(*byte)(dst) = *(*byte)(src)
	*(*byte)(std.Add(dst, n/2)) = *(*byte)(std.Add(src, n/2))
	*(*byte)(std.Add(dst, n-1)) = *(*byte)(std.Add(src, n-1))
}

func copyWords(dst, src unsafe.Pointer, n uintptr) {
	second := n & 8 / 2
	*(*bytes4)(dst) = *(*bytes4)(src)
	*(*bytes4)(std.Add(dst, second)) = *(*bytes4)(std.Add(src, second))
	*(*bytes4)(std.Add(dst, n-4-second)) = *(*bytes4)(std.Add(src, n-4-second))
	*(*bytes4)(std.Add(dst, n-4)) = *(*bytes4)(std.Add(src, n-4))
}

func fitsCopyFlat(n uintptr) bool { return n-16 <= 64-16 }

// copyFlat copies 16 to 64 bytes.
func copyFlat(dst, src unsafe.Pointer, n uintptr) {
	if n > 32 {
		*(*bytes16)(std.Add(dst, 16)) = *(*bytes16)(std.Add(src, 16))
		*(*bytes16)(std.Add(dst, n-32)) = *(*bytes16)(std.Add(src, n-32))
	}
	*(*bytes16)(dst) = *(*bytes16)(src)
	*(*bytes16)(std.Add(dst, n-16)) = *(*bytes16)(std.Add(src, n-16))
}

// copyShort copies 1 to longBlock bytes.
func copyShort(dst, src unsafe.Pointer, n uintptr) {
	inline(func() {
		switch {
		case n-32 <= 32:
			copy64(dst, src, n-32)
		case n-16 <= 16:
			copy32(dst, src, n-16)
		case n > 64:
			copyLoop(dst, src, n-64)
		case n >= 4:
			copyWords(dst, src, n)
		default:
			copyBytes(dst, src, n)
		}
	})
}

func swap2(dst, src unsafe.Pointer) { unsafe.Store16(dst, bits.ReverseBytes16(unsafe.Load16(src))) }
func swap4(dst, src unsafe.Pointer) { unsafe.Store32(dst, bits.ReverseBytes32(unsafe.Load32(src))) }
func swap8(dst, src unsafe.Pointer) { unsafe.Store64(dst, bits.ReverseBytes64(unsafe.Load64(src))) }

// swapRun copies the op's numbers of 4 or 8 bytes, reversing each.
func (o *op) swapRun(dst, src unsafe.Pointer) {
	inline(func() {
		if size := o.size; o.width == 8 {
			for i := uintptr(0); i < size; i += 8 {
				swap8(std.Add(dst, i), std.Add(src, i))
			}
		} else {
			for i := uintptr(0); i < size; i += 4 {
				swap4(std.Add(dst, i), std.Add(src, i))
			}
		}
	})
}

// copyLoop copies tail+64 bytes.
func copyLoop(dst, src unsafe.Pointer, tail uintptr) {
	*(*bytes64)(dst) = *(*bytes64)(src)
	for ; int(tail) > 0; tail -= 64 {
		*(*bytes64)(std.Add(dst, tail)) = *(*bytes64)(std.Add(src, tail))
	}
}
