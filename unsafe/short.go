package unsafe

import (
	"math/bits"
	"unsafe"

	"github.com/cdr/cdr/internal/inline"
)

// This file moves runs of bytes too short to repay a call. All of it inlines.

// Assigning one of these is a few vector moves. A bare array of more than 16 bytes would be
// a call, in case the two overlap.
type (
	Bytes1  = [1]byte
	Bytes2  = [2]byte
	Bytes4  = [4]byte
	Bytes8  = [8]byte
	Bytes16 = [16]byte
	Bytes32 struct{ _0, _1 Bytes16 } //nolint:unused // the fields give it its size
	Bytes64 struct{ _0, _1 Bytes32 } //nolint:unused // likewise
)

// MaxShort is the most bytes that CopyShort takes.
const MaxShort = 512

// CopyAs copies the bytes of a T.
func CopyAs[T any](dst, src Pointer) { *(*T)(dst) = *(*T)(src) }

// ZeroAs zeroes the bytes of a T.
func ZeroAs[T any](p Pointer) {
	var zero T
	*(*T)(p) = zero
}

// CopyPair copies one T and another at the offset last, which may overlap it.
func CopyPair[T any](dst, src Pointer, last uintptr) {
	*(*T)(dst) = *(*T)(src)
	*(*T)(unsafe.Add(dst, last)) = *(*T)(unsafe.Add(src, last))
}

// CopyLoop copies last+64 bytes.
func CopyLoop(dst, src Pointer, last uintptr) {
	*(*Bytes64)(dst) = *(*Bytes64)(src)
	for ; int(last) > 0; last -= 64 {
		*(*Bytes64)(unsafe.Add(dst, last)) = *(*Bytes64)(unsafe.Add(src, last))
	}
}

// CopyShort copies 1 to MaxShort bytes that do not overlap.
func CopyShort(dst, src Pointer, n uintptr) {
	inline.Do(func() {
		switch {
		case n-32 <= 32:
			CopyPair[Bytes32](dst, src, n-32)
		case n-16 <= 16:
			CopyPair[Bytes16](dst, src, n-16)
		case n > 64:
			CopyLoop(dst, src, n-64)
		case n >= 4:
			inner := n & 8 / 2 // so that four words cover 4 to 15 bytes without a branch
			CopyPair[Bytes4](dst, src, n-4)
			CopyAs[Bytes4](unsafe.Add(dst, inner), unsafe.Add(src, inner))
			CopyAs[Bytes4](unsafe.Add(dst, n-4-inner), unsafe.Add(src, n-4-inner))
		default:
			CopyPair[Bytes1](dst, src, n-1)
			CopyAs[Bytes1](unsafe.Add(dst, n/2), unsafe.Add(src, n/2))
		}
	})
}

// LoadBits reads a number of 1, 2, 4 or 8 bytes in host order.
func LoadBits(p Pointer, size uintptr) uint64 {
	switch size {
	case 4:
		return uint64(Load32(p))
	case 8:
		return Load64(p)
	case 1:
		return uint64(*(*uint8)(p))
	}
	return uint64(Load16(p))
}

// StoreBits writes the low 1, 2, 4 or 8 bytes of v in host order.
func StoreBits(p Pointer, size uintptr, v uint64) {
	switch size {
	case 4:
		Store32(p, uint32(v))
	case 8:
		Store64(p, v)
	case 1:
		*(*uint8)(p) = uint8(v)
	default:
		Store16(p, uint16(v))
	}
}

// Extend64 widens the low size bytes of v.
func Extend64(v uint64, size int, signed bool) uint64 {
	spare := uint(64-8*size) & 63
	if signed {
		return uint64(int64(v<<spare) >> spare)
	}
	return v << spare >> spare
}

// ReverseBytes reverses the order of the low size bytes of v.
func ReverseBytes(v uint64, size uintptr) uint64 {
	return bits.ReverseBytes64(v) >> ((64 - 8*size) & 63)
}
