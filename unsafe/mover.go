package unsafe

import (
	"cmp"
	"math/bits"
	"slices"
	"sync/atomic"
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

// move is a Move, with what was worked out from its Check.
type move struct {
	Move
	valid *domain
	// integers converts the integers of a long move, each as a record.
	integers *Mover
}

const (
	// blockSize is about the bytes of records that are converted together. The
	// kernels make one pass over them for each step, so they should stay in cache.
	blockSize = 8192
	// maxShuffledMove is the size past which a call of Copy or Swap is as quick
	// as steps. It also bounds the steps that an array turns into.
	maxShuffledMove = 128
)

// moverForm names the shortcut that suits a Mover.
type moverForm uint8

const (
	generalForm moverForm = iota
	copyForm              // the two layouts are the same
	swapForm              // the records are only elements of one width, to reverse
	boolForm              // the records are only loose bools
	shuffleForm           // the vector kernel makes every move
	funcForm              // made by MoverFunc
)

// Mover converts records from one fixed layout to another. It is safe for
// concurrent use.
type Mover struct {
	form                 moverForm
	kernel               kernel
	dstStride, srcStride int
	blockLen             int // the records in a block
	// batches[i] makes the shuffled moves of 1<<i records as if they were one, which
	// wastes less of each vector. It is made at its first use.
	leastBatch, topBatch int
	batches              [maxBatch + 1]atomic.Pointer[shuffler]
	// The vector kernel makes the shuffled moves, and movePortable the rest.
	shuffled, rest []move
	swap           int                                // of a swapForm
	convert        func(dst, src Pointer, n int) bool // of a funcForm
}

// NewMover returns a Mover for records that lie dstStride and srcStride bytes
// apart. The moves must stay within a stride and must not overlap in the
// destination. The bytes that they leave out there are zeroed or, with
// keepGaps, never written. No Check may change afterwards.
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
		dstStride: dstStride,
		srcStride: srcStride,
		blockLen:  max(1, blockSize/max(1, dstStride, srcStride)),
		kernel:    k,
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
	for _, next := range moves {
		m.add(move{Move: next})
	}
	m.leastBatch, m.topBatch = batchRange(m.kernel, dstStride, srcStride)
	if m.form == generalForm && len(m.rest) == 0 && len(moves) > 0 {
		m.form = shuffleForm
	}
	return m
}

// add gives a move to the kernel that suits it.
func (m *Mover) add(next move) {
	useVectors := m.kernel != portableKernel && m.srcStride > 0
	isLong := next.Size > maxShuffledMove
	if c := next.Check; c != nil {
		next.valid = newDomain(c)
		useVectors = useVectors && next.valid.suitsProbes()
		if useVectors {
			m.kernel = shuffleKernel // permutes neither check nor extend signs
		}
		if useVectors && isLong {
			next.integers = NewMover([]Move{{Size: c.To.Size, Check: c}}, c.To.Size, c.From.Size, false)
		}
	}
	if useVectors && !isLong {
		m.shuffled = append(m.shuffled, next)
	} else {
		m.rest = append(m.rest, next)
	}
}

// srcSize returns the bytes that m reads.
func (m *Move) srcSize() int {
	if m.Check == nil {
		return m.Size
	}
	return m.Size / m.Check.To.Size * m.Check.From.Size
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
			if last.Dst+last.Size == next.Dst && last.Src+last.srcSize() == next.Src &&
				last.Swap == next.Swap && last.Bool == next.Bool && last.Check == next.Check {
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
	switch size := n * m.dstStride; {
	case m.form == shuffleForm && uint(n-1) < uint(m.blockLen):
		if single := m.batches[0].Load(); n == 1 && single != nil {
			return shuffleVector(single, dst, src, 0, 0)
		}
		return m.shuffle(dst, src, n)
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
		return m.moveBlocks(dst, src, n)
	}
	return true
}

// moveBlocks is Move for any form and any number of records.
func (m *Mover) moveBlocks(dst, src Pointer, n int) bool {
	if m.form == funcForm {
		return m.convert(Hide(dst), Hide(src), n)
	}
	ok := true
	for done := 0; done < n; done += m.blockLen {
		// done < n, so both pointers are at a record.
		d, s := unsafe.Add(dst, done*m.dstStride), unsafe.Add(src, done*m.srcStride)
		count := min(n-done, m.blockLen)
		if len(m.shuffled) > 0 {
			ok = m.shuffle(d, s, count) && ok
		}
		if len(m.rest) > 0 {
			ok = movePortable(m.rest, d, s, count, m.dstStride, m.srcStride) && ok
		}
	}
	return ok
}
