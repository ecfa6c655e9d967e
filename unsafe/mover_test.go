package unsafe

import (
	"bytes"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cdr/cdr/internal/testkit"
)

// conversion holds the arguments of NewMover.
type conversion struct {
	moves                []Move
	dstStride, srcStride int
	keepGaps             bool
}

// movers returns a Mover for each kernel that this processor can run.
func (c conversion) movers() (all []*Mover) {
	for k := range bestKernel() + 1 {
		all = append(all, newMover(c.moves, c.dstStride, c.srcStride, c.keepGaps, k))
	}
	return all
}

// byHand is what a Mover must do, a byte at a time.
func (c conversion) byHand(dst, src []byte, n int) (ok bool) {
	if !c.keepGaps {
		clear(dst[:n*c.dstStride])
	}
	ok = true
	for i := range n {
		for _, m := range c.moves {
			out := dst[i*c.dstStride+m.Dst:][:m.Size]
			if m.Check != nil {
				ok = convertByHand(m.Check, out, src[i*c.srcStride+m.Src:]) && ok
				continue
			}
			copy(out, src[i*c.srcStride+m.Src:])
			for element := range slices.Chunk(out, max(m.Swap, 1)) {
				slices.Reverse(element)
			}
			for j, b := range out {
				if m.Bool != NotBool && b > 1 {
					out[j], ok = 1, ok && m.Bool == LooseBool
				}
			}
		}
	}
	return ok
}

// input returns n source records. At most one of their strict bools or integers is illegal.
func (c conversion) input(r *rand.Rand, n int) []byte {
	src := noise(n*c.srcStride, byte(r.Uint32()))
	var spoilers []func()
	for i := range n {
		for _, m := range c.moves {
			for j := 0; m.Check != nil && j < m.Size/m.Check.To.Size; j++ {
				b := src[i*c.srcStride+m.Src+j*m.Check.From.Size:]
				putByHand(m.Check.From, b, validValue(r, m.Check))
				spoilers = append(spoilers, func() { putByHand(m.Check.From, b, doubtfulValue(r, m.Check)) })
			}
			for j := 0; j < m.Size && m.Bool != NotBool; j++ {
				b := &src[i*c.srcStride+m.Src+j]
				if m.Bool == StrictBool {
					spoilers = append(spoilers, func() { *b = 2 << r.IntN(7) })
				}
				if m.Bool == StrictBool || r.IntN(2) == 0 {
					*b &= 1
				}
			}
		}
	}
	if len(spoilers) > 0 && r.IntN(2) == 0 {
		spoilers[r.IntN(len(spoilers))]()
	}
	return src
}

func randomConversion(r *rand.Rand) conversion {
	c := conversion{keepGaps: r.IntN(2) == 0}
	maxGap := []int{0, 0, 3, 8, 40, 200}[r.IntN(6)]
	gap := func() int { return r.IntN(2) * r.IntN(maxGap+1) }
	checked := r.IntN(3) * 2 // in five moves
	for range r.IntN(1 + 1<<r.IntN(5)) {
		m := Move{Size: []int{1, 1, 1, 1, 1, 2, 3, r.IntN(12), r.IntN(150)}[r.IntN(9)]}
		count := m.Size
		switch width, kind := 1<<r.IntN(5), r.IntN(4); {
		case r.IntN(5) < checked:
			m.Check = randomCheck(r)
			m.Size *= m.Check.To.Size
		case kind == 0:
			m.Bool = []BoolRule{StrictBool, LooseBool}[r.IntN(2)]
		case kind == 1:
			m.Size *= width
		default:
			m.Size, m.Swap = m.Size*width, width&^1
		}
		m.Src = c.srcStride + gap()
		c.srcStride = m.Src + m.Size
		if m.Check != nil {
			c.srcStride = m.Src + count*m.Check.From.Size
		}
		c.moves = append(c.moves, m)
	}
	shuffle := func() { r.Shuffle(len(c.moves), func(i, j int) { c.moves[i], c.moves[j] = c.moves[j], c.moves[i] }) }
	if r.IntN(4) == 0 {
		shuffle()
	}
	for i := range c.moves {
		c.moves[i].Dst = c.dstStride + gap()
		c.dstStride = c.moves[i].Dst + c.moves[i].Size
	}
	shuffle()
	c.dstStride += gap()
	c.srcStride += gap()
	return c
}

// checkMovers compares random Movers with byHand. place returns a copy of its
// bytes for the Mover to work on, and a pointer to them.
func checkMovers(t *testing.T, seed uint64, place func(b []byte, isDst bool) ([]byte, Pointer)) {
	r := rand.New(rand.NewPCG(seed, 0))
	rounds := 1000
	if testing.Short() {
		rounds = 150
	}
	for range rounds {
		c := randomConversion(r)
		movers := c.movers()
		for _, n := range []int{0, 1, 2 + r.IntN(40), r.IntN(3 * blockSize / max(4, c.dstStride, c.srcStride))} {
			input, background := c.input(r, n), noise(n*c.dstStride, 0)
			want := slices.Clone(background)
			wantOK := c.byHand(want, input, n)
			unspecified := !wantOK && slices.ContainsFunc(c.moves, func(m Move) bool { return m.Check != nil })
			for i, m := range movers {
				_, src := place(input, false)
				got, dst := place(background, true)
				if ok := m.Move(dst, src, n); ok != wantOK || !unspecified && !bytes.Equal(want, got) {
					t.Fatalf("kernel %d on %+v, %d records: got %v, want %v\n%s", i, c, n, ok, wantOK, cmp.Diff(want, got))
				}
			}
		}
	}
}

func TestMover(t *testing.T) {
	checkMovers(t, 1, func(b []byte, _ bool) ([]byte, Pointer) {
		at := len(b) % 13
		room := make([]byte, at+max(len(b), 1))
		return room[at:][:copy(room[at:], b)], Pointer(&room[at])
	})
}

func TestMoverOfLargeArraysIsSmall(t *testing.T) {
	const size = 1 << 26
	m := NewMover([]Move{
		{Size: 1},
		{Dst: 1, Src: 8, Size: size, Swap: 8},
		{Dst: 1 + size, Src: 8 + size, Size: size, Bool: StrictBool},
	}, 3*size, 3*size, false)
	if got := len(m.shuffled) + len(m.rest); got != 4 {
		t.Errorf("got %d moves, want one for each move and the gap", got)
	}
}

func TestKernelsLeaveValuesOnTheStack(t *testing.T) {
	testkit.SkipUnlessOptimized(t)
	m := NewMover([]Move{{Size: 1, Bool: StrictBool}, {Dst: 1, Src: 8, Size: 24, Swap: 8}}, 25, 32, false)
	if got := testing.AllocsPerRun(10, func() {
		var dst, src [64]byte
		m.Move(Pointer(&dst), Pointer(&src), 2)
		Swap(Pointer(&dst), Pointer(&src), 64, 4)
	}); got != 0 {
		t.Errorf("got %v allocations, want none", got)
	}
}

var benchmarked = func() map[string]conversion {
	narrow := &Check{i64, i32, math.MinInt32, math.MaxInt32, nil}
	widen := &Check{i32, i64, math.MinInt64, math.MaxInt64, nil}
	modes := []int64{0, 1, 2, 5, 10, 200}
	write, read := &Check{u8, u32, 0, 200, modes}, &Check{u32, u8, 0, 200, modes}
	return map[string]conversion{
		"swapped":    {[]Move{{Size: 8, Swap: 8}, {Dst: 8, Src: 8, Size: 40, Swap: 4}}, 48, 48, false},
		"pack":       {[]Move{{Size: 1}, {Dst: 1, Src: 8, Size: 12}, {Dst: 13, Src: 20, Size: 1, Bool: LooseBool}}, 14, 24, false},
		"unpack":     {[]Move{{Size: 1}, {Dst: 8, Src: 1, Size: 12}, {Dst: 20, Src: 13, Size: 1, Bool: StrictBool}}, 24, 14, false},
		"padded":     {[]Move{{Size: 12}, {Dst: 12, Src: 12, Size: 1, Bool: StrictBool}, {Dst: 16, Src: 16, Size: 56}}, 72, 72, false},
		"realigned":  {[]Move{{Size: 4}, {Dst: 4, Src: 8, Size: 26}}, 32, 40, false},
		"gaps":       {[]Move{{Dst: 16, Size: 12}, {Dst: 40, Src: 12, Size: 1, Bool: StrictBool}}, 48, 16, true},
		"narrow":     sliceOf(*narrow),
		"widen":      sliceOf(*widen),
		"enumsOut":   sliceOf(*write),
		"enumsIn":    sliceOf(*read),
		"sparseEnum": sliceOf(Check{u32, u32, 0, 5000, []int64{0, 100, 1000, 2000, 5000}}),
		// Ten fields: four ints, two enums, a bool and three doubles.
		"mixedOut": {[]Move{{Size: 16, Check: narrow}, {Dst: 16, Src: 32, Size: 8, Check: write}, {Dst: 24, Src: 34, Size: 1}, {Dst: 32, Src: 40, Size: 24}}, 56, 64, false},
		"mixedIn":  {[]Move{{Size: 32, Check: widen}, {Dst: 32, Src: 16, Size: 2, Check: read}, {Dst: 34, Src: 24, Size: 1, Bool: StrictBool}, {Dst: 40, Src: 32, Size: 24}}, 64, 56, false},
	}
}()

func BenchmarkMover(b *testing.B) {
	for _, name := range slices.Sorted(maps.Keys(benchmarked)) {
		c := benchmarked[name]
		for _, n := range []int{1, 10, 300, 10000} {
			dst, src := Base(make([]byte, n*c.dstStride)), Base(make([]byte, n*c.srcStride))
			for k, m := range c.movers() {
				b.Run(fmt.Sprintf("%s/%d/%s", name, n, []string{"portable", "shuffle", "permute"}[k]), func(b *testing.B) {
					testkit.Compare(b, func() { m.Move(dst, src, n) }, nil)
				})
			}
		}
	}
}

// BenchmarkNewMover includes the first move of one record, which makes its steps.
func BenchmarkNewMover(b *testing.B) {
	for _, name := range slices.Sorted(maps.Keys(benchmarked)) {
		c := benchmarked[name]
		dst, src := Base(make([]byte, c.dstStride)), Base(make([]byte, c.srcStride))
		b.Run(name, func(b *testing.B) {
			testkit.Compare(b, func() { NewMover(c.moves, c.dstStride, c.srcStride, c.keepGaps).Move(dst, src, 1) }, nil)
		})
	}
}
