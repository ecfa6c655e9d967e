package unsafe

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// isBigEndian reports whether t's most significant byte comes first.
func isBigEndian(t Integer) bool { return t.Swapped == (binary.NativeEndian.Uint16([]byte{1, 0}) == 1) }

func putByHand(t Integer, b []byte, v int64) {
	for i := range t.Size {
		b[i] = byte(v >> (8 * i))
	}
	if isBigEndian(t) {
		slices.Reverse(b[:t.Size])
	}
}

func getByHand(t Integer, b []byte) (v int64) {
	for i := range t.Size {
		next := b[t.Size-1-i]
		if isBigEndian(t) {
			next = b[i]
		}
		if i == 0 && t.Signed && next >= 0x80 {
			v = -1
		}
		v = v<<8 | int64(next)
	}
	return v
}

// convertByHand fills dst with converted integers, and reports whether all were valid.
func convertByHand(c *Check, dst, src []byte) bool {
	ok := true
	for i := range len(dst) / c.To.Size {
		v := getByHand(c.From, src[i*c.From.Size:])
		putByHand(c.To, dst[i*c.To.Size:], v)
		ok = ok && c.Min <= v && v <= c.Max && (c.From.Signed || v >= 0) && (c.Values == nil || slices.Contains(c.Values, v))
	}
	return ok
}

// randomCheck returns a Check under which some value is valid.
func randomCheck(r *rand.Rand) *Check {
	form := func() Integer { return Integer{1 << r.IntN(4), r.IntN(2) == 0, r.IntN(2) == 0} }
	c := &Check{From: form(), To: form()}
	c.Min, c.Max = c.To.Limits()
	low, high := c.From.Limits()
	anywhere := func() int64 { return min(max(int64(r.Uint64())>>r.IntN(64), low), high) }
	switch r.IntN(5) {
	case 0:
		a, b := anywhere(), anywhere()
		c.Min, c.Max = min(a, b), max(a, b)
	case 1:
		c.Min, c.Max = 0, r.Int64N(300)
	case 2, 3:
		first, spread := anywhere()*r.Int64N(2), []int64{4, 20, 256, 300, 1 << 20}[r.IntN(5)]
		c.Min, c.Max, c.Values = math.MinInt64, math.MaxInt64, []int64{first}
		for range r.IntN(12) {
			c.Values = append(c.Values, first+r.Int64N(spread))
		}
		slices.Sort(c.Values)
	}
	return c
}

func validValue(r *rand.Rand, c *Check) int64 {
	low, high := c.From.Limits()
	low, high = max(low, c.Min), min(high, c.Max)
	for {
		v := []int64{low, high, low + int64(r.Uint64N(max(1, uint64(high-low))))}[r.IntN(3)]
		if c.Values != nil {
			v = c.Values[r.IntN(len(c.Values))]
		}
		if low <= v && v <= high {
			return v
		}
	}
}

// doubtfulValue returns a value close to a valid one.
func doubtfulValue(r *rand.Rand, c *Check) int64 {
	v := validValue(r, c)
	return []int64{v - 1, v + 1, v ^ 1<<r.IntN(8*c.From.Size)}[r.IntN(3)]
}

var (
	u8, i8   = Integer{Size: 1}, Integer{Size: 1, Signed: true}
	u32, i32 = Integer{Size: 4}, Integer{Size: 4, Signed: true}
	u64, i64 = Integer{Size: 8}, Integer{Size: 8, Signed: true}
	swapped  = Integer{Size: 4, Signed: true, Swapped: true}
)

// sliceOf returns the conversion of a slice of c's integers.
func sliceOf(c Check) conversion {
	return conversion{[]Move{{Size: c.To.Size, Check: &c}}, c.To.Size, c.From.Size, false}
}

func TestChecks(t *testing.T) {
	const least, most = math.MinInt64, math.MaxInt64
	for name, test := range map[string]struct {
		check          Check
		valid, invalid []int64
	}{
		"int as int32":      {Check{i64, swapped, math.MinInt32, math.MaxInt32, nil}, []int64{0, -1, math.MinInt32, math.MaxInt32}, []int64{1 << 31, -1<<31 - 1, 1 << 32, least, most}},
		"int32 as int":      {Check{swapped, i64, least, most, nil}, []int64{0, -1, 128, math.MinInt32, math.MaxInt32}, nil},
		"unsigned widens":   {Check{u32, i64, least, most, nil}, []int64{0, math.MaxUint32}, nil},
		"uint64":            {Check{u64, i64, least, most, nil}, []int64{0, most}, []int64{-1, least}},
		"most of int64":     {Check{i64, i64, -2, most, nil}, []int64{-2, 0, most}, []int64{-3, least}},
		"most of a byte":    {Check{u8, u8, 3, 250, nil}, []int64{3, 127, 128, 250}, []int64{0, 2, 251, 255}},
		"enum to the wire":  {Check{u8, u32, 0, 255, []int64{1, 2, 130, 255}}, []int64{1, 2, 130, 255}, []int64{0, 3, 18, 129, 254}},
		"enum from it":      {Check{swapped, i8, -128, 127, []int64{-128, -1, 127}}, []int64{-128, -1, 127}, []int64{0, 128, 255, -129, 127 + 256}},
		"sparse enum":       {Check{i32, i32, least, most, []int64{-1 << 30, 7, 1 << 30}}, []int64{-1 << 30, 7, 1 << 30}, []int64{0, 8}},
		"values past range": {Check{i32, u8, 1, 5, []int64{0, 1, 1, 3, 9}}, []int64{1, 3}, []int64{0, 2, 9}},
		"no values":         {Check{u32, u8, 0, 9, []int64{}}, nil, []int64{0, 1}},
		"no range":          {Check{u8, u32, 300, 400, nil}, nil, []int64{0, 44, 255}},
	} {
		c, from := sliceOf(test.check), test.check.From
		for k, m := range c.movers() {
			for _, n := range []int{1, 2, 3, 7, 16, 33, 70} {
				for at := range n {
					for i, v := range slices.Concat(test.valid, test.invalid) {
						src, got, want := make([]byte, n*c.srcStride), make([]byte, n*c.dstStride), make([]byte, n*c.dstStride)
						for j := 0; j < n && len(test.valid) > 0; j++ {
							putByHand(from, src[j*from.Size:], test.valid[j%len(test.valid)])
						}
						putByHand(from, src[at*from.Size:], v)
						c.byHand(want, src, n)
						if ok := m.Move(Base(got), Base(src), n); ok != (i < len(test.valid)) || ok && !bytes.Equal(want, got) {
							t.Fatalf("%s, kernel %d, %d as number %d of %d: got %v and % x, want % x", name, k, v, at, n, ok, got, want)
						}
					}
				}
			}
		}
	}
}
