package unsafe

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"unsafe"
)

// Move takes Size bytes from offset Src of one record to offset Dst of another.
type Move struct {
	Dst, Src, Size int
	// Swap is 0, or the width of the elements to reverse: 2, 4, 8 or 16.
	Swap int
	Bool BoolRule
	// Check, if it is set, takes the place of Swap and Bool. The move then converts integers
	// that lie back to back, and Size counts the bytes of the destination.
	Check *Check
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

// minBatchedRecords is about where batches start to repay setting up their steps.
const minBatchedRecords = 16

// maxWastefulRow is about where batches beat a row that leaves much of each vector unused.
const maxWastefulRow = 64

// moverForm names the shortcut that suits a Mover.
type moverForm uint8

const (
	generalForm moverForm = iota
	copyForm              // the two layouts are the same
	swapForm              // the records are only elements of one width, to reverse
	boolForm              // the records are only loose bools
	shuffleForm           // steps make every move
	permuteForm           // permutes make every move
	funcForm              // made by MoverFunc
)

// Mover converts records from one fixed layout to another. It is safe for
// concurrent use.
type Mover struct {
	form        moverForm
	shufflesOne bool // a permuteForm has steps too, for one record
	swap        int  // of a swapForm
	// single converts one record at a time. Above maxSingles records batch, if it is
	// set, converts batchLen at a time, and wastes less of each vector.
	single, batch        shuffler
	batchLen, maxSingles int
	// row converts as many records as fit one permute, and takes up to maxRow in one call.
	row    shuffler
	maxRow int
	// rest holds the moves that single leaves out.
	rest     []Move
	blockLen int
	convert  func(dst, src Pointer, n int) bool // of a funcForm
}

// NewMover returns a Mover for records that lie dstStride and srcStride bytes
// apart. The moves must stay within a stride and must not overlap in the
// destination. The bytes that they leave out there are zeroed or, with
// keepGaps, never written.
func NewMover(moves []Move, dstStride, srcStride int, keepGaps bool) *Mover {
	return newMover(moves, dstStride, srcStride, keepGaps, bestKernel())
}

// MoverFunc returns a Mover that calls convert, for records with too many moves
// to list. convert must not keep its pointers, which may be to a stack.
func MoverFunc(convert func(dst, src Pointer, n int) bool) *Mover {
	return &Mover{form: funcForm, convert: convert}
}

func newMover(moves []Move, dstStride, srcStride int, keepGaps bool, k kernel) *Mover {
	moves = mergeMoves(moves)
	if !keepGaps {
		moves = fillGaps(moves, dstStride)
	}
	m := &Mover{
		single:   shuffler{dstStride: dstStride, srcStride: srcStride},
		blockLen: max(1, blockSize/max(1, dstStride, srcStride)),
	}
	if len(moves) == 1 && moves[0].Check == nil && moves[0].Size == dstStride && moves[0].Src == 0 && dstStride == srcStride {
		switch only := moves[0]; {
		case only.Swap != 0:
			m.form, m.swap = swapForm, only.Swap
			return m
		case only.Bool == NotBool:
			m.form = copyForm
			return m
		case only.Bool == LooseBool:
			m.form = boolForm
		}
	}
	m.single, m.rest = newShuffler(k, moves, dstStride, srcStride)
	if m.form == generalForm && len(m.rest) == 0 && len(moves) > 0 {
		m.form = shuffleForm
		if k == permuteKernel {
			m.form = permuteForm
		}
	}
	if m.form == permuteForm && min(dstStride, srcStride) < permuteSize && srcStride >= minLoadSize {
		// A permute would reach past a lone short record, and stall on its neighbours.
		lone, _ := newShuffler(shuffleKernel, moves, dstStride, srcStride)
		m.single.steps, m.single.loadSize = lone.steps, lone.loadSize
		m.shufflesOne = true
	}
	if n := permuteSize / max(1, dstStride, srcStride); m.form == permuteForm && n > 0 {
		m.row, _ = newShuffler(k, repeatMoves(moves, n, dstStride, srcStride), n*dstStride, n*srcStride)
		if n*max(dstStride, srcStride) >= permuteSize*7/8 {
			m.maxRow = math.MaxInt
			return m // which needs no batches
		}
		m.maxRow = maxWastefulRow
	}
	m.maxSingles = m.blockLen
	if n := batchLen(k, dstStride, srcStride); n > 1 && len(m.rest) == 0 {
		m.batch, _ = newShuffler(k, repeatMoves(moves, n, dstStride, srcStride), n*dstStride, n*srcStride)
		m.batchLen, m.maxSingles = n, max(2*n-1, minBatchedRecords)
		m.blockLen -= m.blockLen % n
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
				last.Swap == next.Swap && last.Bool == next.Bool && last.Check == nil && next.Check == nil {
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

// IsCopy reports whether the two layouts are the same. Move then only copies, and
// its ranges may overlap.
func (m *Mover) IsCopy() bool { return m.form == copyForm }

// Move converts n records, and reports whether every StrictBool was 0 or 1 and every
// checked integer valid. After an invalid integer, the records at dst may hold anything.
// Behind each pointer must lie n whole strides, at any alignment, and the two
// ranges must not overlap. No byte that is written may be part of a pointer.
func (m *Mover) Move(dst, src Pointer, n int) bool {
	// Short inputs are handled in place, since one more call would double their cost.
	switch size := n * m.single.dstStride; {
	case m.form == copyForm:
		switch {
		case size > 16:
			Copy(dst, src, size)
		case size >= 8:
			first, last := Load64(src), Load64(unsafe.Add(src, size-8))
			Store64(dst, first)
			Store64(unsafe.Add(dst, size-8), last)
		case size >= 4:
			first, last := Load32(src), Load32(unsafe.Add(src, size-4))
			Store32(dst, first)
			Store32(unsafe.Add(dst, size-4), last)
		case size >= 2:
			first, last := Load16(src), Load16(unsafe.Add(src, size-2))
			Store16(dst, first)
			Store16(unsafe.Add(dst, size-2), last)
		case size == 1:
			*(*byte)(dst) = *(*byte)(src)
		}
	case m.shufflesOne && n == 1:
		return shuffleVector(&m.single, dst, src, 1)
	case uint(n-1) < uint(m.maxRow):
		return permuteRow(&m.row, dst, src, size, n*m.single.srcStride)
	case m.form == permuteForm && uint(n-1) < uint(m.maxSingles):
		return permuteVector(&m.single, dst, src, n)
	case m.form == shuffleForm && uint(n-1) < uint(m.maxSingles):
		return shuffleVector(&m.single, dst, src, n)
	case m.form == swapForm:
		switch {
		case size >= vectorSize && hasVectors:
			swapVector(dst, src, size, m.swap)
		case size != m.swap || size > 8:
			swapPortable(dst, src, size, m.swap)
		case size == 8:
			Store64(dst, bits.ReverseBytes64(Load64(src)))
		case size == 4:
			Store32(dst, bits.ReverseBytes32(Load32(src)))
		default:
			Store16(dst, bits.ReverseBytes16(Load16(src)))
		}
	case m.form == boolForm && size < 8:
		for i := range size {
			*(*bool)(unsafe.Add(dst, i)) = *(*byte)(unsafe.Add(src, i)) != 0
		}
	case m.form == boolForm && size < 128:
		copyBools(dst, src, size)
	default:
		return m.moveAny(dst, src, n)
	}
	return true
}

func (m *Mover) moveAny(dst, src Pointer, n int) bool {
	if m.form == funcForm {
		return m.convert(Hide(dst), Hide(src), n)
	}
	dstStride, srcStride := m.single.dstStride, m.single.srcStride
	ok := true
	for done := 0; done < n; {
		// done < n, so both pointers are at a record.
		d, s := unsafe.Add(dst, done*dstStride), unsafe.Add(src, done*srcStride)
		count := min(n-done, m.blockLen)
		if m.batchLen > 1 && count > m.maxSingles {
			batches := int(uint32(count) / uint32(m.batchLen))
			ok = m.batch.run(d, s, batches) && ok
			done += batches * m.batchLen
			continue
		}
		ok = m.single.run(d, s, count) && ok
		if len(m.rest) > 0 {
			ok = movePortable(m.rest, d, s, count, dstStride, srcStride) && ok
		}
		done += count
	}
	return ok
}
