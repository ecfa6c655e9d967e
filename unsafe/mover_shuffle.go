package unsafe

import (
	"iter"
	"math/bits"
	"slices"
)

// The vector kernel works in lanes of vectorSize bytes. It fills a lane by loading a
// window of the source and shuffling its bytes, which copies, reverses, narrows and widens
// alike. Steps store such lanes, and probes check the integers in them. The kernel runs on
// little-endian processors alone.

const (
	// lanes is the lanes of a step or a probe: one AVX2 register, or two of NEON.
	lanes = 2
	// maxBatch is the greatest batch, of 1<<maxBatch records: the widest register of single bytes.
	maxBatch = 6
	// noByte is the index that both PSHUFB and TBL turn into a zero.
	noByte = 0x80
)

// kernel is a way to make moves.
type kernel uint8

const (
	portableKernel kernel = iota
	shuffleKernel         // AVX2 or NEON
	permuteKernel         // the same, with AVX-512 where that helps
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

// register is a constant for the kernel to load.
type register [lanes][vectorSize]byte

var pickNothing = [vectorSize]byte(slices.Repeat([]byte{noByte}, vectorSize))

// shuffler is the moves of a batch of records, as work for the vector kernel.
type shuffler struct {
	steps                []step
	permutes             []permute // in place of steps
	probes               []probe
	dstStride, srcStride int // of a whole batch
	// loadSize is the bytes in a window: vectorSize, unless the batch is shorter.
	loadSize int
}

// step stores storeSize bytes of each lane, which it fills from two windows.
type step struct {
	// pickA and pickB give, for each byte, its index in that window or noByte.
	pickA, pickB register
	// clamp is the most that a byte is stored as, and legal the most it may be. A byte
	// that is below its floor, both taken as signed, is stored as 0xff.
	clamp, legal, floor register
	srcA, srcB, dst     [lanes]int
	loadSize, storeSize uint8
	needs               stepNeeds
	isWhole             bool     // the second lane follows the first, in src and in dst
	_                   [12]byte // keeps the next step's registers aligned
}

// stepNeeds selects the kernel's loop. The fewer, the quicker.
type stepNeeds uint8

const (
	needsWindowB   stepNeeds = 1 << iota
	needsLimits              // clamp, legal and floor
	needsAnyLength           // loads or stores less than a lane
)

// origin says where one byte of the destination comes from.
type origin struct {
	dst, src int // src may be zeroFill
	limits
}

// limits are one byte of a step's registers of these names.
type limits struct{ clamp, legal, floor byte }

var (
	unchanged  = limits{0xff, 0xff, 0x80}
	signOnly   = limits{0, 0xff, 0}
	boolLimits = [...]limits{NotBool: unchanged, StrictBool: {1, 1, 0x80}, LooseBool: {1, 0xff, 0x80}}
)

// batchRange returns, as powers of two, the fewest records that fill over half a register
// and the fewest that waste little of any.
func batchRange(k kernel, dstStride, srcStride int) (least, top int) {
	// A step is limited by what it stores, and a permute by its longer side.
	size, stride, shorter := lanes*vectorSize, dstStride, min(dstStride, srcStride)
	if k == permuteKernel {
		size, stride = permuteSize, max(dstStride, srcStride)
		shorter = stride
		if min(dstStride, srcStride) < permuteSize {
			least = 1 // a lone record takes steps
		}
	}
	for least < maxBatch && shorter<<least <= size/2 {
		least++
	}
	for top = least; top < maxBatch; top++ {
		used := stride << top
		if waste := -used & (size - 1); shorter<<top >= size && waste*6 <= used || used > 8*size {
			break
		}
	}
	return least, top
}

// shuffle makes the shuffled moves of n records, at least one.
func (m *Mover) shuffle(dst, src Pointer, n int) bool {
	// A larger batch has more steps to set up, which takes some eight rounds to repay.
	most := bits.Len(uint(n)) - 1
	i := min(most, max(most-3, m.leastBatch), m.topBatch)
	batch := m.batches[i].Load()
	if batch == nil {
		batch = m.newShuffler(1 << i)
		m.batches[i].Store(batch)
	}
	last := n - 1<<i
	return shuffleVector(batch, dst, src, last*m.dstStride, last*m.srcStride)
}

// newShuffler prepares the shuffled moves of n records.
func (m *Mover) newShuffler(n int) *shuffler {
	s := &shuffler{dstStride: n * m.dstStride, srcStride: n * m.srcStride}
	s.loadSize = min(vectorSize, floorPowerOfTwo(s.srcStride))
	bytes := make([]origin, 0, maxShuffledMove)
	var checks prober
	for record := range n {
		for _, next := range m.shuffled {
			next.Dst += record * m.dstStride
			if next.Src != zeroFill {
				next.Src += record * m.srcStride
			}
			for i := range next.Size {
				bytes = append(bytes, next.origin(i))
			}
			if next.Check != nil {
				checks.add(s, &next)
			}
		}
	}
	// A permute would reach past a lone short record, and stall on its neighbours.
	if m.kernel == permuteKernel && (n > 1 || min(m.dstStride, m.srcStride) >= permuteSize) {
		s.addPermutes(bytes)
	} else {
		s.addSteps(bytes)
	}
	return s
}

func floorPowerOfTwo(n int) int { return 1 << (bits.Len(uint(n)) - 1) }

// origin returns the origin of byte i of m's destination.
func (m *move) origin(i int) origin {
	switch {
	case m.Src == zeroFill:
		return origin{m.Dst + i, zeroFill, unchanged}
	case m.Check == nil:
		return origin{m.Dst + i, m.Src + (i ^ max(m.Swap-1, 0)), boolLimits[m.Bool]}
	}
	from, to := m.Check.From, m.Check.To
	start := m.Src + i/to.Size*from.Size
	switch place := to.byteAt(i % to.Size); {
	case place < from.Size:
		return origin{m.Dst + i, start + from.byteAt(place), unchanged}
	case m.valid.low < 0:
		return origin{m.Dst + i, start + from.byteAt(from.Size-1), signOnly}
	}
	return origin{m.Dst + i, zeroFill, unchanged}
}

// byteAt maps the offset of a byte in t to its significance, from 0 for the least, and back.
func (t Integer) byteAt(i int) int {
	if t.Swapped {
		return t.Size - 1 - i
	}
	return i
}

// piece is what one lane stores: adjacent bytes, from two windows. If they are fewer than
// its size, it ends in junk, which the next piece overwrites.
type piece struct {
	bytes      []origin
	size       int // a power of two
	srcA, srcB int
}

// addSteps adds the steps that write the given bytes, which are in order, and no others.
func (s *shuffler) addSteps(bytes []origin) {
	s.steps = make([]step, 0, len(bytes)/(lanes*vectorSize)+1)
	var free [vectorSize + 1]int // for each size, 1 + the index of a step with a free lane
	for p := range s.pieces(bytes) {
		if free[p.size] > 0 {
			s.steps[free[p.size]-1].fill(1, p)
			free[p.size] = 0
		} else {
			st := step{loadSize: uint8(s.loadSize), storeSize: uint8(p.size)}
			st.fill(0, p)
			st.fill(1, p) // until another piece comes
			s.steps = append(s.steps, st)
			free[p.size] = len(s.steps)
		}
		if len(p.bytes) < p.size {
			// No later piece may be stored before this one's junk.
			own := free[p.size]
			clear(free[:])
			free[p.size] = own
		}
	}
}

// pieces cuts ordered bytes into pieces, which may overlap.
func (s *shuffler) pieces(bytes []origin) iter.Seq[piece] {
	return func(yield func(piece) bool) {
		for len(bytes) > 0 {
			run := bytes[:1]
			for len(run) < len(bytes) && bytes[len(run)].dst == run[0].dst+len(run) {
				run = bytes[:len(run)+1]
			}
			for done := 0; done < len(run); {
				p := s.pieceAt(run, done)
				if !yield(p) {
					return
				}
				done = p.bytes[0].dst - run[0].dst + len(p.bytes)
			}
			bytes = bytes[len(run):]
		}
	}
}

// pieceAt returns the largest piece of a run of adjacent bytes that
// starts at an index, or else holds it and ends the run.
func (s *shuffler) pieceAt(run []origin, index int) piece {
	// One byte always fits in a window, so this ends.
	for size := min(vectorSize, floorPowerOfTwo(len(run))); ; size /= 2 {
		start := min(index, len(run)-size)
		p := piece{bytes: run[start : start+size], size: size}
		p.srcA = s.window(p.bytes, 0)
		p.srcB = s.window(p.bytes, p.srcA+s.loadSize)
		held := slices.IndexFunc(p.bytes, func(o origin) bool { return o.src >= p.srcB+s.loadSize })
		if held < 0 {
			return p
		}
		if start+held > index+size/2 {
			p.bytes = p.bytes[:held]
			return p
		}
	}
}

// fill makes a lane of st store p.
func (st *step) fill(lane int, p piece) {
	st.srcA[lane], st.srcB[lane], st.dst[lane] = p.srcA, p.srcB, p.bytes[0].dst
	st.isWhole = st.srcA[1] == st.srcA[0]+vectorSize && st.dst[1] == st.dst[0]+vectorSize
	if st.loadSize < vectorSize || st.storeSize < vectorSize {
		st.needs |= needsAnyLength
	}
	st.pickA[lane], st.pickB[lane] = pickNothing, pickNothing
	for i, o := range p.bytes {
		switch {
		case o.src == zeroFill:
		case o.src < p.srcA+int(st.loadSize):
			st.pickA[lane][i] = byte(o.src - p.srcA)
		default:
			st.pickB[lane][i] = byte(o.src - p.srcB)
			st.needs |= needsWindowB
		}
		st.clamp[lane][i], st.legal[lane][i], st.floor[lane][i] = o.clamp, o.legal, o.floor
		if o.limits != unchanged {
			st.needs |= needsLimits
		}
	}
}

// window returns the offset of the window that holds the lowest source byte at
// or after from, and as many later ones as the batch's end allows.
func (s *shuffler) window(bytes []origin, from int) int {
	start := s.srcStride - s.loadSize
	for _, o := range bytes {
		if o.src >= from {
			start = min(start, o.src)
		}
	}
	return start
}
