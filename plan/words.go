package plan

import (
	"bytes"
	"math/bits"
	std "unsafe"

	"github.com/cdr/cdr/unsafe"
)

// This file holds the small pieces of the two op loops. All but moveText must inline.

// next returns the op after o, which must not be opEnd.
func (o *op) next() *op { return (*op)(unsafe.Add(unsafe.Pointer(o), std.Sizeof(*o))) }

// word reads a word in the op's byte order.
func (o *op) word(p unsafe.Pointer) uint32 {
	v := unsafe.Load32(p)
	if o.swap {
		return bits.ReverseBytes32(v)
	}
	return v
}

// shortBlock is the most bytes that are quicker to move in place than with a call.
const shortBlock = 64

// copyShort copies 16 to shortBlock bytes as four overlapping blocks, with no branch.
func copyShort(dst, src unsafe.Pointer, n uintptr) {
	type block = [16]byte
	last := n - 16
	second := (last*43 + 85) / 128 // a third of last, rounded up
	*(*block)(dst) = *(*block)(src)
	*(*block)(std.Add(dst, second)) = *(*block)(std.Add(src, second))
	*(*block)(std.Add(dst, last-second)) = *(*block)(std.Add(src, last-second))
	*(*block)(std.Add(dst, last)) = *(*block)(std.Add(src, last))
}

// copy64 copies 32 to 64 bytes.
func copy64(dst, src unsafe.Pointer, n uintptr) {
	copy32(dst, src)
	copy32(std.Add(dst, n-32), std.Add(src, n-32))
}

func copy32(dst, src unsafe.Pointer) {
	to, from := (*[2][16]byte)(dst), (*[2][16]byte)(src)
	to[0] = from[0]
	to[1] = from[1]
}

// copyNumber copies 1, 2, 4 or 8 bytes.
func copyNumber(dst, src unsafe.Pointer, n uintptr) {
	switch n {
	case 4:
		*(*[4]byte)(dst) = *(*[4]byte)(src)
	case 8:
		*(*[8]byte)(dst) = *(*[8]byte)(src)
	case 2:
		*(*[2]byte)(dst) = *(*[2]byte)(src)
	default:
		*(*byte)(dst) = *(*byte)(src)
	}
}

// putWord writes v in the op's byte order. A branch is cheaper here than a conditional move.
func (o *op) putWord(p unsafe.Pointer, v uint32) {
	if unsafe.Store32(p, v); o.swap {
		unsafe.Store32(p, bits.ReverseBytes32(v))
	}
}

// aligned rounds pos up to a multiple of mask+1 from origin.
func aligned(pos uintptr, origin int, mask uintptr) uintptr { return pos + (uintptr(origin)-pos)&mask }

// Short text moves as a few overlapping words, with no branch on its exact length and
// no byte read or written outside it. Subtracting lowBits from a word sets the high
// bit of every byte that was NUL, and of no ASCII byte unless another was. So text whose
// words come out with no highBits has no NUL, and any other text gets a closer look.
const (
	shortText = 32
	lowBits   = 0x0101010101010101
	highBits  = 0x8080808080808080
)

// moveWord copies 8 bytes at an offset, and returns them less lowBits.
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

// moveText copies n bytes, at least 1, and reports whether none is NUL.
func moveText(to, from unsafe.Pointer, n uintptr) bool {
	const longText = 256 // from here on, vector code is faster
	var suspect uint64
	switch {
	case n-16 <= longText-16:
		for at := uintptr(0); at < n-16; at += 16 {
			suspect |= moveWord(to, from, at) | moveWord(to, from, at+8)
		}
		suspect |= moveWord(to, from, n-16) | moveWord(to, from, n-8)
	case n-8 < 8:
		suspect = moveWord(to, from, 0) | moveWord(to, from, n-8)
	case n-4 < 4:
		suspect = uint64(moveHalf(to, from, 0) | moveHalf(to, from, n-4))
	case n < 4:
		suspect = uint64(moveByte(to, from, 0) | moveByte(to, from, n/2) | moveByte(to, from, n-1))
	default:
		unsafe.Copy(to, from, int(n))
		suspect = highBits
	}
	return suspect&highBits == 0 || bytes.IndexByte(unsafe.Bytes(from, int(n)), 0) < 0
}

// checkWord returns 0 if a and b have the same 8 bytes at an offset, all ASCII and none NUL.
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
