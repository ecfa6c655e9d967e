package dynamic

import (
	"sync"

	"github.com/cdr/cdr/plan/storage"
)

// scratch holds a value on its way to or from JSON.
type scratch struct {
	root   storage.Ref
	reader orderedReader
	buffer []byte // of a stream

	// Sizes are bytes of payload and JSON.
	largest, total int
}

// A scratch keeps the room and the leftovers of the longest that each sequence ever was,
// and the collector frees only an idle pool. So a scratch in use is dropped too.
const (
	// smallMessage is the least size that a message counts for.
	smallMessage = 64 << 10
	// scratchLife is the total size after which it is dropped: at most 1024 messages.
	scratchLife = 64 << 20
	// maxSpare is how many times its present message the largest may have been.
	maxSpare = 16
)

type scratchPool struct{ sync.Pool }

// release takes s back after a message of the given size, or drops it.
func (p *scratchPool) release(s *scratch, size int) {
	size = max(size, smallMessage)
	s.largest = max(s.largest, size)
	s.total += min(size, scratchLife)
	if s.total < scratchLife && s.largest/maxSpare <= size {
		p.Put(s)
	}
}
