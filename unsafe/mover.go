package unsafe

import (
	"cmp"
	"slices"
	"unsafe"
)

// Move takes Size bytes from offset Src of one record to offset Dst of another.
type Move struct {
	Dst, Src, Size int
	// Swap is 0, or the width of the elements to reverse: 2, 4, 8 or 16.
	Swap int
	Bool BoolRule
}

// BoolRule says what a Move does with bytes above 1.
type BoolRule uint8

// The rules for bytes that may be bools.
const (
	NotBool    BoolRule = iota // copied as they are
	StrictBool                 // stored as 1, and reported
	LooseBool                  // stored as 1
)

// zeroFill is the Src of a Move that clears a gap.
const zeroFill = -1

// blockSize is about the bytes of records that are converted together. The
// kernels make one pass over them for each step, so they should stay in cache.
const blockSize = 4096

// Mover converts records from one fixed layout to another. It is safe for
// concurrent use.
type Mover struct {
	// uniform is set when the records are just a run of bytes to copy, or of
	// elements to reverse; swap is then their width or 0.
	uniform bool
	swap    int
	// single converts one record at a time. batch, if it has steps, converts
	// batchLen at a time, and wastes less of each vector.
	single   shuffler
	batch    shuffler
	batchLen int
	// rest holds the moves that single leaves out.
	rest     []Move
	blockLen int
}

// NewMover returns a Mover for records that lie dstStride and srcStride bytes
// apart. The moves must stay within a stride and must not overlap in the
// destination. The bytes that they leave out there are zeroed or, with
// keepGaps, never written.
func NewMover(moves []Move, dstStride, srcStride int, keepGaps bool) *Mover {
	return newMover(moves, dstStride, srcStride, keepGaps, hasVectors)
}

func newMover(moves []Move, dstStride, srcStride int, keepGaps, vectors bool) *Mover {
	moves = mergeMoves(moves)
	if !keepGaps {
		moves = fillGaps(moves, dstStride)
	}
	m := &Mover{
		single:   shuffler{dstStride: dstStride, srcStride: srcStride},
		rest:     moves,
		blockLen: max(1, blockSize/max(1, dstStride, srcStride)),
	}
	if len(moves) == 1 && dstStride == srcStride {
		if only := moves[0]; only.Size == dstStride && only.Src == 0 && only.Bool == NotBool {
			m.uniform, m.swap = true, only.Swap
			return m
		}
	}
	if vectors {
		m.single, m.rest = newShuffler(moves, dstStride, srcStride)
		if m.batchLen = batchLen(moves, dstStride, srcStride); m.batchLen > 1 {
			m.batch, _ = newShuffler(repeatMoves(moves, m.batchLen, dstStride, srcStride),
				m.batchLen*dstStride, m.batchLen*srcStride)
			m.blockLen -= m.blockLen % m.batchLen
		}
	}
	return m
}

// mergeMoves returns the moves in destination order, with neighbours of one kind joined.
func mergeMoves(moves []Move) []Move {
	sorted := slices.Clone(moves)
	slices.SortFunc(sorted, func(a, b Move) int { return cmp.Compare(a.Dst, b.Dst) })
	merged := sorted[:0]
	for _, next := range sorted {
		if next.Size == 0 {
			continue
		}
		if next.Swap == 1 {
			next.Swap = 0
		}
		if len(merged) > 0 {
			last := &merged[len(merged)-1]
			if last.Dst+last.Size == next.Dst && last.Src+last.Size == next.Src &&
				last.Swap == next.Swap && last.Bool == next.Bool {
				last.Size += next.Size
				continue
			}
		}
		merged = append(merged, next)
	}
	return merged
}

// fillGaps adds to ordered moves those that zero the rest of a record.
func fillGaps(moves []Move, dstStride int) []Move {
	filled := make([]Move, 0, len(moves)+1)
	end := 0
	for _, m := range moves {
		if m.Dst > end {
			filled = append(filled, Move{Dst: end, Src: zeroFill, Size: m.Dst - end})
		}
		filled = append(filled, m)
		end = m.Dst + m.Size
	}
	if dstStride > end {
		filled = append(filled, Move{Dst: end, Src: zeroFill, Size: dstStride - end})
	}
	return filled
}

// Move converts n records, and reports whether every StrictBool was 0 or 1.
// Behind each pointer must lie n whole strides, at any alignment, and the two
// ranges must not overlap. No byte that is written may be part of a pointer.
func (m *Mover) Move(dst, src Pointer, n int) bool {
	switch {
	case m.uniform && m.swap == 0:
		Copy(dst, src, n*m.single.dstStride)
	case m.uniform:
		Swap(dst, src, n*m.single.dstStride, m.swap)
	case hasVectors && n == 1 && len(m.rest) == 0 && len(m.single.steps) > 0:
		return shuffleVector(&m.single, dst, src, 1)
	default:
		return m.moveBlocks(dst, src, n)
	}
	return true
}

func (m *Mover) moveBlocks(dst, src Pointer, n int) bool {
	dstStride, srcStride := m.single.dstStride, m.single.srcStride
	ok := true
	for done := 0; done < n; {
		// done < n, so both pointers are at a record.
		d, s := unsafe.Add(dst, done*dstStride), unsafe.Add(src, done*srcStride)
		count := min(n-done, m.blockLen)
		if hasVectors && len(m.batch.steps) > 0 && count >= 2*m.batchLen {
			batches := int(uint32(count) / uint32(m.batchLen))
			ok = shuffleVector(&m.batch, d, s, batches) && ok
			done += batches * m.batchLen
			continue
		}
		if hasVectors && len(m.single.steps) > 0 {
			ok = shuffleVector(&m.single, d, s, count) && ok
		}
		if len(m.rest) > 0 {
			ok = movePortable(m.rest, d, s, count, dstStride, srcStride) && ok
		}
		done += count
	}
	return ok
}
