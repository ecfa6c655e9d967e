package unsafe

import "math/bits"

// shuffler is a record's moves as steps for shuffleVector.
type shuffler struct {
	steps                []step
	dstStride, srcStride int
	// loadSize is the bytes in a window: 16, or 8 or 4 if the record is shorter.
	loadSize int
}

// step fills storeSize bytes at dst from two windows of the source record.
type step struct {
	// pickA and pickB give, for each byte, its index in that window or noByte.
	pickA, pickB [vectorSize]byte
	// clamp is the most that a byte is stored as, and legal the most it may be.
	clamp, legal    [vectorSize]byte
	srcA, srcB, dst int
	storeSize       uint8 // 16, 8, 4, 2 or 1
	form            stepForm
}

// stepForm selects the kernel's loop.
type stepForm uint8

const (
	narrowStep stepForm = iota // any sizes
	wideStep                   // loads and stores whole vectors
	simpleStep                 // wide, with one window and no bools
)

const (
	// noByte is the index that both PSHUFB and TBL turn into a zero.
	noByte = 0x80
	// minLoadSize is the shortest window.
	minLoadSize = 4
	// maxShuffledMove is the size past which a call of Copy or Swap is as quick
	// as steps. It also bounds the steps that an array turns into.
	maxShuffledMove = 128
	// maxBatchLen records of any size fill whole vectors.
	maxBatchLen = vectorSize
)

// origin says where one byte of the destination comes from.
type origin struct {
	src  int // or zeroFill
	rule BoolRule
}

// newShuffler turns ordered moves into steps, and returns those it leaves out.
func newShuffler(moves []Move, dstStride, srcStride int) (s shuffler, rest []Move) {
	s = shuffler{dstStride: dstStride, srcStride: srcStride}
	if srcStride < minLoadSize {
		return s, moves
	}
	s.loadSize = fittingSize(srcStride)
	var run []origin // of the adjacent bytes that end at offset end
	end := 0
	for _, m := range moves {
		if m.Size > maxShuffledMove {
			rest = append(rest, m)
			continue
		}
		if m.Dst != end {
			s.cover(run, end-len(run))
			run = run[:0]
		}
		for i := range m.Size {
			o := origin{zeroFill, m.Bool}
			if m.Src != zeroFill {
				o.src = m.Src + (i ^ max(m.Swap-1, 0))
			}
			run = append(run, o)
		}
		end = m.Dst + m.Size
	}
	s.cover(run, end-len(run))
	return s, rest
}

// fittingSize returns the largest load or store of at most n bytes.
func fittingSize(n int) int {
	return min(vectorSize, 1<<(bits.Len(uint(n))-1))
}

// cover adds the steps that write the run of bytes at offset dst, and no other.
func (s *shuffler) cover(run []origin, dst int) {
	for done := 0; done < len(run); {
		// One byte always fits in a window, so this ends.
		for size := fittingSize(len(run)); ; size /= 2 {
			start := min(done, len(run)-size)
			if st, ok := s.gather(run[start:start+size], dst+start); ok {
				s.steps = append(s.steps, st)
				done = start + size
				break
			}
		}
	}
}

// gather returns the step that stores the given bytes, if two windows hold them.
func (s *shuffler) gather(bytes []origin, dst int) (step, bool) {
	st := step{dst: dst, storeSize: uint8(len(bytes))}
	st.srcA = s.window(bytes, 0)
	st.srcB = s.window(bytes, st.srcA+s.loadSize)
	for i := range vectorSize {
		st.pickA[i], st.pickB[i], st.clamp[i], st.legal[i] = noByte, noByte, 0xff, 0xff
	}
	simple := true
	for i, o := range bytes {
		switch {
		case o.src == zeroFill:
		case o.src < st.srcA+s.loadSize:
			st.pickA[i] = byte(o.src - st.srcA)
		case o.src < st.srcB+s.loadSize:
			st.pickB[i], simple = byte(o.src-st.srcB), false
		default:
			return st, false
		}
		if o.rule != NotBool {
			st.clamp[i], simple = 1, false
		}
		if o.rule == StrictBool {
			st.legal[i] = 1
		}
	}
	if len(bytes) == vectorSize && s.loadSize == vectorSize {
		st.form = wideStep
		if simple {
			st.form = simpleStep
		}
	}
	return st, true
}

// window returns the offset of the window that holds the lowest source byte at
// or after from, and as many later ones as the record's end allows.
func (s *shuffler) window(bytes []origin, from int) int {
	start := s.srcStride - s.loadSize
	for _, o := range bytes {
		if o.src >= from {
			start = min(start, o.src)
		}
	}
	return start
}

// batchLen returns how many short records to treat as one, so that whole vectors
// are loaded and little of them is stored twice.
func batchLen(moves []Move, dstStride, srcStride int) int {
	if len(moves) == 0 || srcStride == 0 || max(dstStride, srcStride) > maxShuffledMove {
		return 1
	}
	n := 1
	for ; n < maxBatchLen; n++ {
		size := n * dstStride
		if waste := -size & (vectorSize - 1); n*srcStride >= vectorSize && waste*8 <= size {
			break
		}
	}
	return n
}

// repeatMoves returns the moves of n records as those of one.
func repeatMoves(moves []Move, n, dstStride, srcStride int) []Move {
	all := make([]Move, 0, n*len(moves))
	for i := range n {
		for _, m := range moves {
			m.Dst += i * dstStride
			if m.Src != zeroFill {
				m.Src += i * srcStride
			}
			all = append(all, m)
		}
	}
	return all
}
