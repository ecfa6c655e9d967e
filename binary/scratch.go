package binary

import (
	"math/bits"
	"sync"
)

// Rounding a buffer of more than 1<<maxClass bytes up would waste too much.
const maxClass = 26

// pools hold buffers of 1<<class zeros, so that short values never keep a long one alive.
var pools [maxClass + 1]sync.Pool

// scratch is the buffer of one call on a stream.
type scratch struct {
	bytes []byte
	whole []byte     // what bytes is the start of
	pool  *sync.Pool // nil for a buffer that is too long for any
}

// borrow returns size zeros.
func borrow(size int) *scratch {
	class := bits.Len(uint(size - 1))
	if class > maxClass {
		return &scratch{bytes: make([]byte, size)}
	}
	s, ok := pools[class].Get().(*scratch)
	if !ok {
		s = &scratch{whole: make([]byte, 1<<class), pool: &pools[class]}
	}
	s.bytes = s.whole[:size:size]
	return s
}

// giveBack wipes the buffer, so that no stream is shown what another carried.
func (s *scratch) giveBack() {
	if s.pool != nil {
		clear(s.bytes)
		s.pool.Put(s)
	}
}
