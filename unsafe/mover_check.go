package unsafe

import (
	"math"
	"math/bits"
	"slices"
	"unsafe"
)

// Integer is the form of an integer in memory or on the wire.
type Integer struct {
	Size    int // 1, 2, 4 or 8
	Signed  bool
	Swapped bool // not in host order
}

// Check converts integers from one form to another, and says which are valid: those from
// Min to Max that are also among Values, unless that is nil. An unsigned integer above
// math.MaxInt64 is never valid. To is not consulted, so Min and Max should fit it.
type Check struct {
	From, To Integer
	Min, Max int64
	Values   []int64 // sorted
}

// Limits returns the least and the greatest int64 that t holds.
func (t Integer) Limits() (low, high int64) {
	unused := 64 - 8*t.Size
	if t.Signed {
		return math.MinInt64 >> unused, math.MaxInt64 >> unused
	}
	return 0, math.MaxInt64 >> max(unused-1, 0)
}

// domain is the valid values of a Check that its From can hold.
type domain struct {
	low, high int64   // both valid, unless low is above high and nothing is
	values    []int64 // nil if all from low to high are valid
	listed    []bool  // whether low+i is among values, if the span is short
}

// maxListedSpan bounds the table that takes the place of a search among values.
const maxListedSpan = 8192

func newDomain(c *Check) *domain {
	low, high := c.From.Limits()
	d := &domain{low: max(low, c.Min), high: min(high, c.Max)}
	if c.Values == nil {
		return d
	}
	values := slices.DeleteFunc(slices.Clone(c.Values), func(v int64) bool { return v < d.low || v > d.high })
	values = slices.Compact(values)
	if len(values) == 0 {
		return &domain{low: 1, high: 0}
	}
	d.low, d.high = values[0], values[len(values)-1]
	if d.span() == uint64(len(values)-1) {
		return d
	}
	d.values = values
	if d.span() < maxListedSpan {
		d.listed = make([]bool, d.span()+1)
		for _, v := range values {
			d.listed[v-d.low] = true
		}
	}
	return d
}

func (d *domain) span() uint64 { return uint64(d.high - d.low) }

// isGap reports whether values lacks v, which is from low to high.
func (d *domain) isGap(v int64) bool {
	if d.listed != nil {
		return !d.listed[v-d.low]
	}
	_, found := slices.BinarySearch(d.values, v)
	return !found
}

// convertColumn makes the checked move m on n records, whose first integers are at dst and src.
func convertColumn(m *move, dst, src Pointer, n, dstStride, srcStride int) bool {
	from, to, valid := m.Check.From, m.Check.To, m.valid
	for d, s := 0, 0; d < m.Size; d, s = d+to.Size, s+from.Size {
		for i := range n {
			v := from.value(loadUint(unsafe.Add(src, s+i*srcStride), from.Size))
			if v < valid.low || v > valid.high || valid.values != nil && valid.isGap(v) {
				return false
			}
			storeUint(unsafe.Add(dst, d+i*dstStride), to.Size, to.ordered(uint64(v)))
		}
	}
	return true
}

// ordered takes the low bytes of v from t's order to the host's, or back.
func (t Integer) ordered(v uint64) uint64 {
	if t.Swapped {
		return bits.ReverseBytes64(v) >> (-8 * t.Size & 63)
	}
	return v
}

// value returns the number that the low bytes of v hold in the form t.
func (t Integer) value(v uint64) int64 {
	if unused := -8 * t.Size & 63; t.Signed {
		return int64(t.ordered(v)) << unused >> unused
	}
	return int64(t.ordered(v))
}

func loadUint(p Pointer, size int) uint64 {
	switch size {
	case 1:
		return uint64(*(*byte)(p))
	case 2:
		return uint64(Load16(p))
	case 4:
		return uint64(Load32(p))
	}
	return Load64(p)
}

func storeUint(p Pointer, size int, v uint64) {
	switch size {
	case 1:
		*(*byte)(p) = byte(v)
	case 2:
		Store16(p, uint16(v))
	case 4:
		Store32(p, uint32(v))
	default:
		Store64(p, v)
	}
}
