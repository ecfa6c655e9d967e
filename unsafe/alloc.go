package unsafe

import (
	"reflect"
	"sync"

	"github.com/modern-go/reflect2"
)

// Type allocates and copies values of a Go type, as the collector needs it done.
type Type struct{ slice *reflect2.UnsafeSliceType }

// TypeOf prepares t.
func TypeOf(t reflect.Type) Type {
	return Type{reflect2.Type2(reflect.SliceOf(t)).(*reflect2.UnsafeSliceType)}
}

// New allocates n zero values.
func (t Type) New(n int) Pointer { return (*Slice)(t.slice.UnsafeMakeSlice(n, n)).Data }

// Assign copies one value, with write barriers. Either address may be on the stack.
func (t Type) Assign(dst, src Pointer) {
	ContentEscapes(src)
	// The runtime's typed copy keeps neither address.
	t.slice.UnsafeSetIndex(Hide(Pointer(&Slice{dst, 1, 1})), 0, Hide(src))
}

// Clone returns a heap copy of n pointer-free bytes, 8-aligned if n is 16 or more.
// Unlike make, it does not zero the memory first.
func Clone(src Pointer, n int) Pointer { return Base(append([]byte(nil), Bytes(src, n)...)) }

// A Slab hands out small pieces of pointer-free memory from shared chunks, so that
// a message's strings cost a fraction of an allocation. No piece is handed out twice.
// A live piece keeps its chunk alive, which is why chunks are small.
type Slab struct {
	Chunk Pointer
	Room  uintptr // unused bytes at the chunk's start, which anyone may scribble on
}

const (
	// ChunkSize is the size of a slab's chunk. The runtime has seven of this size to a span,
	// against two of 4 KiB, and fetching and sweeping spans is much of a chunk's cost.
	ChunkSize = 6912
	// MaxPiece is the largest piece that a slab hands out.
	MaxPiece = 512
)

// Slabs holds slabs between calls, with the room that is left in them.
var Slabs = sync.Pool{New: func() any { return new(Slab) }}

// Reserve makes room for n bytes, at most a chunk's, that end aligned to mask+1.
func (s *Slab) Reserve(n, mask uintptr) {
	if s.Room &^= mask; s.Room < n {
		s.Chunk, s.Room = Pointer(new([ChunkSize]byte)), ChunkSize
	}
}

// Take returns n reserved bytes, at least 1. They hold old data, which the caller must overwrite.
func (s *Slab) Take(n uintptr) Pointer {
	s.Room -= n
	return Add(s.Chunk, s.Room)
}
