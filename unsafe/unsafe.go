// Package unsafe is the raw memory access of the cdr module: loads, stores,
// copies, byte swaps and allocation. Nothing here checks its arguments, and its
// API may change in any release.
//
// Unless a function says otherwise, every byte that it is asked to touch must lie
// in one live allocation, and bytes that it writes must hold no pointers.
package unsafe

import "unsafe"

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

// Base returns the address of b's first byte.
func Base(b []byte) Pointer { return Pointer(unsafe.SliceData(b)) }

// Bytes returns the n bytes at p.
func Bytes(p Pointer, n int) []byte { return unsafe.Slice((*byte)(p), n) }

// String returns the n bytes at p, which must never change again.
func String(p Pointer, n int) string { return unsafe.String((*byte)(p), n) }

// StringBase returns the address of s's first byte, for reading only.
func StringBase(s string) Pointer { return Pointer(unsafe.StringData(s)) }

// Copy copies n bytes, which may overlap.
func Copy(dst, src Pointer, n int) {
	// The slices are built by hand, since unsafe.Slice checks for overflow.
	to, from := Slice{dst, n, n}, Slice{src, n, n}
	copy(*(*[]byte)(Pointer(&to)), *(*[]byte)(Pointer(&from)))
}

// Copy16 copies 16 bytes.
func Copy16(dst, src Pointer) { *(*[16]byte)(dst) = *(*[16]byte)(src) }

// Of returns the address that p holds.
func Of[T any](p *T) Pointer { return Pointer(p) }
