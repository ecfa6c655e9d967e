// Package unsafe is the raw memory access of the cdr module: loads, stores,
// copies, byte swaps and allocation. Nothing here checks its arguments, and its
// API may change in any release.
//
// Unless a function says otherwise, every byte that it is asked to touch must lie
// in one live allocation, and bytes that it writes must hold no pointers.
package unsafe

import (
	"math/bits"
	"unsafe"
)

// Pointer is the standard unsafe.Pointer.
type Pointer = unsafe.Pointer

// Slice is the header of any Go slice. Assigning Data runs the write barrier.
type Slice struct {
	Data     Pointer
	Len, Cap int
}

// Add returns p plus n bytes. The result must stay inside p's allocation: its
// end is already outside.
func Add(p Pointer, n uintptr) Pointer { return unsafe.Add(p, n) }

// Shift is Add for an offset that may be negative.
func Shift(p Pointer, n int) Pointer { return unsafe.Add(p, n) }

// Base returns the address of b's first byte.
func Base(b []byte) Pointer { return Pointer(unsafe.SliceData(b)) }

// Bytes returns the n bytes at p.
func Bytes(p Pointer, n int) []byte { return unsafe.Slice((*byte)(p), n) }

// Extend returns b made longer by n bytes, for which it must have the capacity, or shorter.
func Extend(b []byte, n int) []byte {
	return *(*[]byte)(Pointer(&Slice{Base(b), len(b) + n, cap(b)}))
}

// String returns the n bytes at p, which must never change again.
func String(p Pointer, n int) string {
	header := struct { // built by hand, since unsafe.String checks for overflow
		data Pointer
		len  int
	}{p, n}
	return *(*string)(Pointer(&header))
}

// StringBase returns the address of s's first byte, for reading only.
func StringBase(s string) Pointer { return Pointer(unsafe.StringData(s)) }

// Copy copies n bytes, at least 1, which may overlap.
func Copy(dst, src Pointer, n int) { copy((*[maxBytes]byte)(dst)[:n:n], (*[maxBytes]byte)(src)[:n:n]) }

// minBulkCopy is where CopyBulk starts to beat Copy.
const minBulkCopy = 256

// maxBytes exceeds any allocation. Slicing such an array is cheaper than unsafe.Slice.
const maxBytes = 1<<(31+17*(bits.UintSize/64)) - 1

// Of returns the address that p holds.
func Of[T any](p *T) Pointer { return Pointer(p) }
