// Package alloc looks after the memory of one decode: the blocks that its small pieces are
// cut from, the memory that it reuses, and the fields that may hold an earlier packet. It
// knows sizes and Go types, and nothing of the wire.
package alloc

import "github.com/cdr/cdr/unsafe"

const (
	// BlockSize is the most memory that a kept piece holds on to.
	BlockSize = 256
	// MaxPiece is the size past which a piece is better off alone: Go's size classes waste
	// less than it has, and it would leave little of a block for others.
	MaxPiece = BlockSize / 2
)

// Block hands out pointer-free pieces of one message, from the end of an allocation to its
// start, so that each costs a fraction of an allocation. The zero Block has no room.
type Block struct {
	start unsafe.Pointer
	// Room is the unused bytes at the start, which anyone may scribble on.
	Room uintptr
}

// Next returns where the next piece would lie, if it has n bytes, from 1 to Room. Taking n
// from Room hands it out.
func (b *Block) Next(n uintptr) unsafe.Pointer { return unsafe.Add(b.start, b.Room-n) }

// Take returns n bytes, from 1 to MaxPiece, aligned to mask+1. They may hold scribbles. If a
// new block is needed, it is sized for as many bytes as may follow.
func (b *Block) Take(n, mask, following uintptr) unsafe.Pointer {
	if b.Room < n {
		size := min(n+min(following, BlockSize)+7, BlockSize) &^ 7 // which has the runtime align it to 8
		b.start, b.Room = unsafe.Base(make([]byte, size)), size
	}
	return b.Cut(n, mask)
}

// Cut is Take for no more than Room bytes.
func (b *Block) Cut(n, mask uintptr) unsafe.Pointer {
	b.Room = (b.Room - n) &^ mask
	return unsafe.Add(b.start, b.Room)
}
