package layout

import "math"

// Float128 returns f as an IEEE binary128, least significant byte first.
func Float128(f float64) (quad [16]byte) {
	const fractionBits = 52
	bits := math.Float64bits(f)
	exponent, fraction := bits>>fractionBits&0x7ff, bits&(1<<fractionBits-1)
	switch {
	case exponent == 0x7ff:
		exponent = 0x7fff
	case f != 0: // Frexp makes a subnormal normal, as it is in 128 bits
		mantissa, power := math.Frexp(f)
		exponent, fraction = uint64(power-1+0x3fff), math.Float64bits(mantissa)&(1<<fractionBits-1)
	}
	high, low := bits&(1<<63)|exponent<<48|fraction>>4, fraction<<60
	for i := range 8 {
		quad[i], quad[8+i] = byte(low>>(8*i)), byte(high>>(8*i))
	}
	return quad
}
