package unsafe

import "sync/atomic"

// A slice that borrows from a packet looks like any other, yet a later decode
// must not reuse it. The table below remembers borrowed memory by its end address,
// which reslicing does not change. A slot holds 0 while nothing that hashes to it
// was ever borrowed; else borrowed, or the end of the one allocation made since.
// That allocation cannot be a packet that a value still points into, since it was
// free memory. A collision only costs an allocation, never safety.
var borrows struct {
	any   atomic.Bool
	_     [64]byte
	slots [1 << borrowBits]atomic.Uintptr
}

const (
	borrowBits = 16
	borrowed   = 1
)

func borrowSlot(end uintptr) *atomic.Uintptr {
	return &borrows.slots[uint32(end)*0x9e3779b1>>(32-borrowBits)]
}

// Borrow records that a value now points to the n bytes at p, inside a packet.
func Borrow(p Pointer, n uintptr) {
	if !borrows.any.Load() {
		borrows.any.Store(true)
	}
	if slot := borrowSlot(uintptr(p) + n); slot.Load() != borrowed {
		slot.Store(borrowed)
	}
}

// Own records that the n bytes at p were just allocated.
func Own(p Pointer, n uintptr) {
	if !borrows.any.Load() {
		return
	}
	if slot := borrowSlot(uintptr(p) + n); slot.Load() != 0 {
		slot.Store(uintptr(p) + n)
	}
}

// Owned reports that the n bytes at p are surely not the end of borrowed memory.
func Owned(p Pointer, n uintptr) bool {
	if !borrows.any.Load() {
		return true
	}
	mark := borrowSlot(uintptr(p) + n).Load()
	return mark == 0 || mark == uintptr(p)+n
}

// AnyBorrowed reports whether Borrow was ever called.
func AnyBorrowed() bool { return borrows.any.Load() }
