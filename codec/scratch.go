package codec

import (
	"sync"

	flatbuffers "github.com/google/flatbuffers/go"
)

// These hold wiped buffers, for payloads whose size is known only once they are encoded.
var (
	scratch  = sync.Pool{New: func() any { return new([]byte) }}
	builders = sync.Pool{New: func() any { return flatbuffers.NewBuilder(0) }}
)

// wipe clears a buffer and reports true, unless it is far too long for the bytes that were
// used of it. A busy pool would keep such a buffer for ever.
func wipe(buf []byte, used int) bool {
	const alwaysKept, mostWaste = 1024, 4
	if cap(buf) > alwaysKept && cap(buf)/mostWaste > used {
		return false
	}
	clear(buf[:cap(buf)])
	return true
}

func recycleScratch(held *[]byte) {
	if wipe(*held, len(*held)) {
		*held = (*held)[:0]
		scratch.Put(held)
	}
}

func recycleBuilder(b *flatbuffers.Builder) {
	if wipe(b.Bytes, int(b.Offset())) {
		b.Reset()
		builders.Put(b)
	}
}
