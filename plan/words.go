package plan

import (
	"math/bits"
	std "unsafe"

	"github.com/cdr/cdr/unsafe"
)

// This file holds the small pieces of the two op loops. All must inline.

// next returns the op after o, which must not be the last.
func (o *op) next() *op { return (*op)(unsafe.Add(unsafe.Pointer(o), std.Sizeof(*o))) }

// wire32 converts a word between host order and the op's.
func (o *op) wire32(v uint32) uint32 {
	if o.swap {
		return bits.ReverseBytes32(v)
	}
	return v
}

// copy64 copies 32 to 64 bytes.
func copy64(dst, src unsafe.Pointer, n uintptr) {
	type pair = [2][16]byte
	to, from := (*pair)(dst), (*pair)(src)
	to[0] = from[0]
	to[1] = from[1]
	to, from = (*pair)(std.Add(dst, n-32)), (*pair)(std.Add(src, n-32))
	to[0] = from[0]
	to[1] = from[1]
}

// Short text moves as a few overlapping words, with no branch on its exact length and
// no byte read or written outside it. Subtracting lowBits from a word sets the high
// bit of every byte that was NUL, and of no ASCII byte unless another was. So text whose
// words come out with no highBits has no NUL, and any other text gets a closer look.
const (
	shortText = 32
	lowBits   = 0x0101010101010101
	highBits  = 0x8080808080808080
)

// wordOffsets returns where three words must lie to cover, with one at 0, 8 to 32 bytes.
func wordOffsets(n uintptr) (second, third, fourth uintptr) {
	fourth = n - 8
	second = (fourth*11 + 21) / 32 // a third of fourth, rounded up
	return second, fourth - second, fourth
}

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

// maskedWord is moveWord, keeping only the high bits that mask has at the same offset.
func maskedWord(dst, src, mask unsafe.Pointer, at uintptr) uint64 {
	return moveWord(dst, src, at) & unsafe.Load64(std.Add(mask, at))
}
