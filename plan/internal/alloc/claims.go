package alloc

import (
	"cmp"
	"math/bits"
	"slices"
	"sync"

	"github.com/cdr/cdr/unsafe"
)

// Claims lists the memory that a decode has reused. A program may have made two slices or
// pointers of a value share memory, and then one has overwritten the other. The addresses
// are on the heap, so they stay valid, and are only compared. The zero Claims is empty.
type Claims struct {
	count int
	first [8]span
	more  *scratch // takes over once first is full
}

type span struct{ start, end uintptr }

type scratch struct {
	spans []span
	cells []cell
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// maxPooled is the most spans whose scratch space is kept for another call.
const maxPooled = 1 << 18

// Empty reports whether nothing was claimed.
func (c *Claims) Empty() bool { return c.count == 0 }

// TryAdd claims size bytes, at least 1, if it can without a call.
func (c *Claims) TryAdd(p unsafe.Pointer, size uintptr) bool {
	s, i := span{uintptr(p), uintptr(p) + size}, uint(c.count)
	switch {
	case i < uint(len(c.first)):
		c.first[i] = s
	case c.more != nil && i < uint(len(c.more.spans)):
		c.more.spans[i] = s
	default:
		return false
	}
	c.count++
	return true
}

// Add claims size bytes, at least 1.
func (c *Claims) Add(p unsafe.Pointer, size uintptr) {
	if c.TryAdd(p, size) {
		return
	}
	if c.more == nil {
		c.more = scratches.Get().(*scratch)
	}
	if c.count >= len(c.more.spans) {
		c.more.spans = append(c.more.spans, make([]span, 2*c.count)...)
	}
	c.TryAdd(p, size)
}

// Overlap reports whether any byte was claimed twice, or is among the size bytes at root.
// It leaves c empty.
func (c *Claims) Overlap(root unsafe.Pointer, size uintptr) bool {
	whole, count := span{uintptr(root), uintptr(root) + size}, c.count
	c.count = 0
	if c.more == nil {
		return whole.meetsAny(c.first[:count]) || anyPairMeets(c.first[:count])
	}
	s := c.more
	c.more = nil
	spans := s.spans[:count]
	copy(spans, c.first[:])
	overlap := whole.meetsAny(spans) || s.overlap(spans)
	clear(spans)
	if count <= maxPooled {
		scratches.Put(s)
	}
	return overlap
}

func (a span) meetsAny(others []span) bool {
	var meets uintptr
	for _, b := range others {
		meets |= (a.start - b.end) & (b.start - a.end) // negative if both start before the other ends
	}
	return int(meets) < 0
}

func anyPairMeets(spans []span) bool {
	for i := 1; i < len(spans); i++ {
		if spans[i].meetsAny(spans[:i]) {
			return true
		}
	}
	return false
}

// overlap picks the cheapest test. Sorting is exact, and takes several times as long as
// decoding a short slice does, so it comes last.
func (s *scratch) overlap(spans []span) bool {
	const maxPaired = 16
	if len(spans) <= maxPaired {
		return anyPairMeets(spans)
	}
	if !s.mayOverlap(spans) {
		return false
	}
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	for i := 1; i < len(spans); i++ {
		if spans[i].start < spans[i-1].end {
			return true
		}
	}
	return false
}

// cell is a slot of a hash table: a bit for each word of one line of memory.
type cell struct {
	line  uintptr
	words uint64
}

const (
	wordSize = 8
	lineSize = 64 * wordSize
)

// mayOverlap marks the words that short spans touch, and compares long ones with all the
// others. It says true if a word is touched twice, or if too many spans are long.
func (s *scratch) mayOverlap(spans []span) bool {
	const maxLong = 16
	tableBits := bits.Len(uint(3 * len(spans))) // a short span touches up to two lines
	s.cells = slices.Grow(s.cells[:0], 1<<tableBits)[:1<<tableBits]
	defer clear(s.cells)
	long := 0
	for i, a := range spans {
		if a.end-a.start > lineSize {
			long++
			if long > maxLong || a.meetsAny(spans[:i]) || a.meetsAny(spans[i+1:]) {
				return true
			}
			continue
		}
		first, last := a.start/wordSize, (a.end-1)/wordSize
		from, upTo := ^uint64(0)<<(first%64), ^uint64(0)>>(63-last%64)
		if first/64 == last/64 {
			from &= upTo
		} else if s.mark(last/64, upTo, tableBits) {
			return true
		}
		if s.mark(first/64, from, tableBits) {
			return true
		}
	}
	return false
}

// mark sets words of a line, and reports whether one was set already.
func (s *scratch) mark(line uintptr, words uint64, tableBits int) bool {
	i := int(uint64(line) * 0x9e3779b97f4a7c15 >> ((64 - tableBits) & 63))
	for min(s.cells[i].line, s.cells[i].line^line) != 0 { // neither free nor its own, in one branch
		i = (i + 1) & (len(s.cells) - 1)
	}
	before := s.cells[i].words
	s.cells[i] = cell{line, before | words}
	return before&words != 0
}
