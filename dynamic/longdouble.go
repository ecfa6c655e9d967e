package dynamic

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/big"
	"slices"
	"sort"
	"strconv"

	"github.com/cdr/cdr"
)

// IEEE binary128.
const (
	quadFraction = 112 // bits
	quadBias     = 16383
	quadInfinite = 0x7fff // exponent
	quadDigits   = 36     // always enough to tell two values apart
	// quadWorking is the precision of conversions, far beyond what rounding needs.
	quadWorking = 320
	// quadMaxText refuses numbers whose parsing, which is quadratic, would be slow.
	quadMaxText = 1000
)

// appendLongDouble appends the shortest number that reads back as q.
func appendLongDouble(b []byte, q cdr.LongDouble) []byte {
	top := binary.LittleEndian.Uint16(q[14:])
	exponent := int(top & quadInfinite)
	digits := slices.Clone(q[:14])
	slices.Reverse(digits)
	mantissa := new(big.Int).SetBytes(digits)
	if exponent == quadInfinite || exponent == 0 && mantissa.Sign() == 0 {
		return appendFloat(b, q.Float64(), 64)
	}
	mantissa.SetBit(mantissa, quadFraction, uint(min(exponent, 1)))
	x := new(big.Float).SetPrec(quadWorking).SetInt(mantissa)
	x.SetMantExp(x, max(exponent, 1)-quadBias-quadFraction)
	if top > quadInfinite {
		x.Neg(x)
	}

	// big.Float prints in time quadratic in the exponent, so a large one is split off.
	scale := int(float64(x.MantExp(nil)) * math.Log10(2))
	if scale >= -4 && scale <= 16 {
		scale = 0
	}
	power, _, _ := big.ParseFloat("1e"+strconv.Itoa(-scale), 10, quadWorking, big.ToNearestEven)
	x.Mul(x, power)
	format := func(decimals int) (mantissa []byte, exponent int) {
		mantissa, suffix, _ := bytes.Cut(x.Append(nil, 'e', decimals), []byte("e"))
		exponent, _ = strconv.Atoi(string(suffix))
		return mantissa, exponent + scale
	}
	decimals := sort.Search(quadDigits-1, func(decimals int) bool {
		mantissa, exponent := format(decimals)
		back, ok := parseLongDouble(string(mantissa) + "e" + strconv.Itoa(exponent))
		return ok && back == q
	})
	text, exponent := format(decimals)
	if scale == 0 {
		return x.Append(b, 'f', max(1, decimals-exponent))
	}
	return strconv.AppendInt(append(append(b, text...), 'e'), int64(exponent), 10)
}

// parseLongDouble rounds a JSON number to binary128, unless it is too large or long.
func parseLongDouble(number string) (q cdr.LongDouble, ok bool) {
	if len(number) > quadMaxText {
		return q, false
	}
	x, _, err := big.ParseFloat(number, 10, quadWorking, big.ToNearestEven)
	if err != nil || x.IsInf() || x.MantExp(nil) > quadBias+1 {
		return q, false
	}
	negative := x.Signbit()
	exponent := max(1, x.MantExp(nil)-1+quadBias)
	if x.Sign() == 0 {
		exponent = 1
	}
	x.SetMantExp(x.Abs(x), quadBias+quadFraction-exponent)
	bits, _ := x.Int(nil)
	if half := x.Sub(x, new(big.Float).SetInt(bits)).Cmp(big.NewFloat(0.5)); half > 0 || half == 0 && bits.Bit(0) == 1 {
		bits.Add(bits, big.NewInt(1))
	}
	// The mantissa's leading bit, or its carry, adds itself to the exponent.
	bits.Add(bits, new(big.Int).Lsh(big.NewInt(int64(exponent-1)), quadFraction))
	slices.Reverse(bits.FillBytes(q[:]))
	if binary.LittleEndian.Uint16(q[14:]) >= quadInfinite {
		return q, false
	}
	if negative {
		q[15] |= 0x80
	}
	return q, true
}
