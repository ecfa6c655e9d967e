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

// limits returns the least and the greatest int64 that t holds.
func (t Integer) limits() (low, high int64) {
	unused := 64 - 8*t.Size
	if t.Signed {
		return math.MinInt64 >> unused, math.MaxInt64 >> unused
	}
	return 0, math.MaxInt64 >> max(unused-1, 0)
}

func (t Integer) load(p Pointer) int64 {
	var v uint64
	switch t.Size {
	case 1:
		v = uint64(*(*byte)(p))
	case 2:
		v = uint64(Load16(p))
	case 4:
		v = uint64(Load32(p))
	default:
		v = Load64(p)
	}
	unused := (64 - 8*t.Size) & 63
	if t.Swapped {
		v = bits.ReverseBytes64(v) >> unused
	}
	if t.Signed {
		return int64(v) << unused >> unused
	}
	return int64(v)
}

func (t Integer) store(p Pointer, v uint64) {
	if t.Swapped {
		v = bits.ReverseBytes64(v) >> ((64 - 8*t.Size) & 63)
	}
	switch t.Size {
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

// convertColumn makes the checked move m on n records, whose first integers are at dst and src.
func convertColumn(m *Move, dst, src Pointer, n, dstStride, srcStride int) bool {
	c := m.Check
	low, _ := c.From.limits()
	low = max(low, c.Min)
	for i := range n {
		for j := range m.Size / c.To.Size {
			v := c.From.load(unsafe.Add(src, i*srcStride+j*c.From.Size))
			if _, listed := slices.BinarySearch(c.Values, v); v < low || v > c.Max || c.Values != nil && !listed {
				return false
			}
			c.To.store(unsafe.Add(dst, i*dstStride+j*c.To.Size), uint64(v))
		}
	}
	return true
}
