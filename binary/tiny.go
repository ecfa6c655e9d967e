//go:build !race

package binary

import _ "unsafe" // for go:linkname

// A stream makes its buffer escape, and for one number both an allocation and a sync.Pool
// cost more than all the rest. So each processor cuts tiny buffers from a slab of its own.
// None is used twice, and the collector frees a slab with its last buffer.
var slabs [256]struct {
	bytes *[slabSize]byte
	left  int
	_     [112]byte // keeps processors off each other's cache lines
}

const slabSize = 512

// tiny returns a new buffer of size bytes, at most tinySize.
func tiny(size int) []byte {
	p := procPin()
	if p >= len(slabs) {
		procUnpin()
		return make([]byte, size)
	}
	s := &slabs[p]
	if s.left <= size { // also for no bytes, since the slab may be nil
		s.bytes, s.left = new([slabSize]byte), slabSize
	}
	s.left -= size
	buf := s.bytes[s.left:][:size:size]
	procUnpin()
	return buf
}

// procPin returns the number of this goroutine's processor, where nothing else runs until
// procUnpin. The runtime promises to keep both signatures (go.dev/issue/67401).
//
//go:linkname procPin runtime.procPin
func procPin() int

//go:linkname procUnpin runtime.procUnpin
func procUnpin()
