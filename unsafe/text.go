package unsafe

import (
	"math"
	"unsafe"

	"github.com/cdr/cdr/internal/inline"
)

// Most text is so short that a call to copy it, compare it or look for a NUL would cost more
// than the work, so it moves as a few words that may overlap. Subtracting 1 from each byte of
// a word sets a top bit only if a byte was NUL or not ASCII. The functions here, which all
// inline, call text without either plain; what is not plain may still be valid.

const (
	// ShortText is the most bytes that CopyShortText takes.
	ShortText = 32
	// TextSlack is how far CopyShortText may reach before each of its addresses.
	TextSlack = 7

	oneEach = 0x0101010101010101
	topBits = 0x8080808080808080
)

// CopyPlain copies n bytes, and reports whether they are plain.
func CopyPlain(dst, src Pointer, n uintptr) bool {
	return inline.Value(func() (tops uint64) {
		switch {
		case n-8 <= ShortText-8: // in one branch, since lengths are hard to predict
			c := &covers[uint8(n)]
			return copyWord(dst, src, 0) | copyWord(dst, src, c.second) | copyWord(dst, src, c.third) | copyWord(dst, src, n-8)
		case n == 0:
			return 0
		case n-4 < 4:
			return uint64(copyHalf(dst, src, 0) | copyHalf(dst, src, n-4))
		case n < 4:
			return uint64(copyByte(dst, src, 0) | copyByte(dst, src, n/2) | copyByte(dst, src, n-1))
		}
		tops = copyWord(dst, src, 0) | copyWord(dst, src, 8)
		for ; n > 16; n -= 16 {
			tops |= copyWord(dst, src, n-8) | copyWord(dst, src, n-16)
		}
		return tops
	})&topBits == 0
}

// copyWord and copyHalf assign, since each call that is inlined alone on its line leaves a no-op.
func copyWord(dst, src Pointer, at uintptr) uint64 {
	tops := Load64(unsafe.Add(src, at)) - oneEach
	*(*Bytes8)(unsafe.Add(dst, at)) = *(*Bytes8)(unsafe.Add(src, at))
	return tops
}

func copyHalf(dst, src Pointer, at uintptr) uint32 {
	tops := Load32(unsafe.Add(src, at)) - oneEach>>32
	*(*Bytes4)(unsafe.Add(dst, at)) = *(*Bytes4)(unsafe.Add(src, at))
	return tops
}

func copyByte(dst, src Pointer, at uintptr) byte {
	v := *(*byte)(unsafe.Add(src, at))
	*(*byte)(unsafe.Add(dst, at)) = v
	return v - 1
}

// SamePlain reports whether n bytes are equal, and plain.
func SamePlain(a, b Pointer, n uintptr) bool {
	return inline.Value(func() (faults uint64) {
		switch {
		case n-8 <= 8:
			return wordFaults(a, b, 0) | wordFaults(a, b, n-8)
		case n == 0:
			return 0
		case n-4 < 4:
			return uint64(halfFaults(a, b, 0) | halfFaults(a, b, n-4))
		case n < 4:
			v := threeBytes(a, n)
			return uint64((v ^ threeBytes(b, n)) | (v-oneEach>>40)&(topBits>>40))
		}
		faults = wordFaults(a, b, 0)
		for ; n > 8 && faults == 0; n -= 8 {
			faults = wordFaults(a, b, n-8)
		}
		return faults
	}) == 0
}

// wordFaults returns 0 if 8 bytes at an offset are equal and plain.
func wordFaults(a, b Pointer, at uintptr) uint64 {
	v := Load64(unsafe.Add(a, at))
	return (v-oneEach)&topBits | (v ^ Load64(unsafe.Add(b, at)))
}

func halfFaults(a, b Pointer, at uintptr) uint32 {
	v := Load32(unsafe.Add(a, at))
	return (v-oneEach>>32)&(topBits>>32) | (v ^ Load32(unsafe.Add(b, at)))
}

// threeBytes returns all of 1 to 3 bytes as a number of 3.
func threeBytes(p Pointer, n uintptr) uint32 {
	return uint32(*(*byte)(p)) | uint32(*(*byte)(unsafe.Add(p, n/2)))<<8 | uint32(*(*byte)(unsafe.Add(p, n-1)))<<16
}

// cover is how four words cover short text. They overlap, and the last ends with the text.
// If that has under 8 bytes, they all start before it.
type cover struct {
	first, second, third uintptr // offsets, which wrap when negative
	own                  uint64  // masks the bytes of a word that are the text's
}

// covers is indexed by the text's length, as a byte so that no index is out of range.
var covers = func() (table [math.MaxUint8 + 1]cover) {
	for n := range ShortText + 1 {
		c := &table[n]
		c.first, c.second, c.third = uintptr(min(n-8, 0)), uintptr(min(n-8, 8)), uintptr(min(n-8, 16))
		copy(Bytes(Of(&c.own), 8)[max(8-n, 0):], "\x80\x80\x80\x80\x80\x80\x80\x80")
	}
	return table
}()

// CopyShortText is CopyPlain for 1 to ShortText bytes, with no branch on their number. Both
// addresses must be TextSlack bytes into their memory, and those before dst are overwritten.
func CopyShortText(dst, src Pointer, n uintptr) bool {
	return inline.Value(func() uint64 {
		c := &covers[uint8(n)]
		return (copyWord(dst, src, c.first) | copyWord(dst, src, c.second) | copyWord(dst, src, c.third) | copyWord(dst, src, n-8)) & c.own
	}) == 0
}
