package unsafe

import "math/bits"

// kernel is a way to run moves.
type kernel uint8

const (
	portableKernel kernel = iota
	shuffleKernel         // AVX2 or NEON
	permuteKernel         // AVX-512 VBMI
)

func bestKernel() kernel {
	switch {
	case hasPermutes:
		return permuteKernel
	case hasVectors:
		return shuffleKernel
	}
	return portableKernel
}

// shuffler is a record's moves as steps for one of the vector kernels.
type shuffler struct {
	steps                []step
	permutes             []permute
	dstStride, srcStride int
	// loadSize is the bytes in a window: 16, or 8 or 4 if the record is shorter.
	loadSize int
}

// run converts n records, at least one, and reports whether their bools were legal.
func (s *shuffler) run(dst, src Pointer, n int) bool {
	switch {
	case hasPermutes && len(s.permutes) > 0:
		return permuteVector(s, dst, src, n)
	case hasVectors && len(s.steps) > 0:
		return shuffleVector(s, dst, src, n)
	}
	return true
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
)

// origin says where one byte of the destination comes from.
type origin struct {
	dst, src int // src may be zeroFill
	rule     BoolRule
}

// limits returns the most that a byte is stored as, and the most that it may be.
func (r BoolRule) limits() (clamp, legal byte) {
	return [...]byte{NotBool: 0xff, StrictBool: 1, LooseBool: 1}[r], [...]byte{NotBool: 0xff, StrictBool: 1, LooseBool: 0xff}[r]
}

// newShuffler turns ordered moves into steps, and returns those it leaves out.
func newShuffler(k kernel, moves []Move, dstStride, srcStride int) (s shuffler, rest []Move) {
	s = shuffler{dstStride: dstStride, srcStride: srcStride}
	if k == portableKernel || k == shuffleKernel && srcStride < minLoadSize {
		return s, moves
	}
	var bytes []origin
	for _, m := range moves {
		if m.Size > maxShuffledMove || m.Check != nil {
			rest = append(rest, m)
			continue
		}
		for i := range m.Size {
			o := origin{m.Dst + i, zeroFill, m.Bool}
			if m.Src != zeroFill {
				o.src = m.Src + (i ^ max(m.Swap-1, 0))
			}
			bytes = append(bytes, o)
		}
	}
	if k == permuteKernel {
		s.addPermutes(bytes)
		return s, rest
	}
	s.loadSize = fittingSize(srcStride)
	start := 0
	for i, o := range bytes {
		if i+1 == len(bytes) || bytes[i+1].dst != o.dst+1 {
			s.cover(bytes[start : i+1])
			start = i + 1
		}
	}
	return s, rest
}

// fittingSize returns the largest load or store of at most n bytes.
func fittingSize(n int) int {
	return min(vectorSize, 1<<(bits.Len(uint(n))-1))
}

// cover adds the steps that write a run of adjacent bytes, and no other.
func (s *shuffler) cover(run []origin) {
	for done := 0; done < len(run); {
		// One byte always fits in a window, so this ends.
		for size := fittingSize(len(run)); ; size /= 2 {
			start := min(done, len(run)-size)
			if st, ok := s.gather(run[start : start+size]); ok {
				s.steps = append(s.steps, st)
				done = start + size
				break
			}
		}
	}
}

// gather returns the step that stores the given bytes, if two windows hold them.
func (s *shuffler) gather(bytes []origin) (step, bool) {
	st := step{dst: bytes[0].dst, storeSize: uint8(len(bytes))}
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
		st.clamp[i], st.legal[i] = o.rule.limits()
		simple = simple && o.rule == NotBool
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
func batchLen(k kernel, dstStride, srcStride int) int {
	longer := max(dstStride, srcStride)
	if k == portableKernel || min(dstStride, srcStride) == 0 || longer > maxShuffledMove {
		return 1
	}
	// A shuffle step is limited by what it stores, a permute by its longer side.
	vector, stride := vectorSize, dstStride
	if k == permuteKernel {
		vector, stride = permuteSize, longer
	}
	n := 1
	for ; n < vector; n++ {
		size := n * stride
		if waste := -size & (vector - 1); n*srcStride >= vectorSize && waste*8 <= size {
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
