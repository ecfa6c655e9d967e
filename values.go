package cdr

import (
	"encoding/binary"
	"math"
	"math/big"
	"slices"

	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/plan"
)

// Marshaler is a type that writes its own bytes, with the method
//
//	MarshalCDR(w *cdr.Writer) error
//
// It may run twice for one value, to measure and to write. A value on the stack is copied
// to the heap first. It must not keep w.
type Marshaler = plan.Marshaler

// Unmarshaler is a type that reads its own bytes, with the method
//
//	UnmarshalCDR(r *cdr.Reader) error
//
// A value on the stack is copied to the heap first, and then back. It must not keep r.
type Unmarshaler = plan.Unmarshaler

// Writer is what a [Marshaler] writes to. It aligns each value, follows the payload's byte
// order, and keeps its first error, which fails the whole call. Its methods are Bool, Int8
// to Uint64, Float32, Float64, String, Count, Bytes, XCDR2 and Err.
type Writer = wire.Writer

// Reader is what an [Unmarshaler] reads from. It mirrors [Writer], with Text for a string.
// After its first error it returns zeros.
type Reader = wire.Reader

// LongDouble is IDL's long double: an IEEE binary128, least significant byte first.
type LongDouble [16]byte

// LongDoubleOf returns f exactly.
func LongDoubleOf(f float64) LongDouble { return plan.Float128(f) }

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
