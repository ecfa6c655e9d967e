package cdr

import (
	"encoding/binary"
	"math"
	"math/big"
	"slices"

	"github.com/cdr/cdr/plan/layout"
)

// LongDouble is IDL's long double: an IEEE binary128, least significant byte first.
type LongDouble [16]byte

// LongDoubleOf returns f exactly.
func LongDoubleOf(f float64) LongDouble { return layout.Float128(f) }

// Float64 returns the nearest float64.
func (x LongDouble) Float64() float64 {
	const fractionBits, bias = 112, 0x3fff
	top := binary.LittleEndian.Uint16(x[14:])
	sign, exponent := 1-2*float64(top>>15), int(top&0x7fff)
	slices.Reverse(x[:])
	fraction := new(big.Int).SetBytes(x[2:])
	switch {
	case exponent == 0x7fff && fraction.Sign() != 0:
		return math.NaN()
	case exponent == 0x7fff:
		return math.Inf(int(sign))
	case exponent > 0:
		fraction.SetBit(fraction, fractionBits, 1)
	}
	exact := new(big.Float).SetInt(fraction)
	f, _ := exact.SetMantExp(exact, max(exponent, 1)-bias-fractionBits).Float64()
	return math.Copysign(f, sign)
}
