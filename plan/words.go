package plan

import (
	"math/bits"
	std "unsafe"

	"github.com/cdr/cdr/unsafe"
)

// This file holds the small pieces of the two op loops. All must inline.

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

const (
	// shortBlock is the most bytes that are quicker to move in place than with a call.
	shortBlock = 64
	// longBlock is where the walker's unsafe.CopyBulk can beat unsafe.Copy.
	longBlock = 16 << 10
)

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
