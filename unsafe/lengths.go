package unsafe

import "sync/atomic"

// lengths remembers the length at which the decoder last left a slice, so that it can tell
// whether the program has resliced it since. A collision only makes it assume so.
var lengths [1 << lengthBits]atomic.Uintptr

const lengthBits = 14

// Reslice sets s.Len, and reports whether the old one was the last that it set.
func Reslice(s *Slice, length int) (undisturbed bool) {
	mark := func() uintptr { return uintptr(s.Data) + uintptr(s.Len)*0x9e3779b1 }
	slot := &lengths[uint32(uintptr(s.Data))*0x9e3779b1>>(32-lengthBits)]
	expected := mark()
	s.Len = length
	return slot.Swap(mark()) == expected
}
