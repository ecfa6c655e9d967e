package dynamic

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"strconv"
)

// Numbers are most of the time that JSON takes, so those of everyday size have
// their own way here. It gives the digits that strconv gives.

// appendFloat appends the shortest number that reads back as f at its width. It
// always has a point or an exponent, so that readers keep -0.0 and large values
// as floats.
func appendFloat(b []byte, f float64, width int) []byte {
	const fractionBits, bias = 52, 1023
	abs, raw := math.Abs(f), math.Float64bits(f)
	if !(abs >= 1e-4 && abs < 1<<23) && abs != 0 {
		return appendRareFloat(b, f, width)
	}
	whole := uint64(int32(abs))
	b = slices.Grow(b, len("-8388607.")+20+8)
	out, end := b[:cap(b)], len(b)
	out[end] = '-'
	end += int(raw >> 63)
	if whole < uint64(len(unsignedBytes.texts)) {
		binary.LittleEndian.PutUint32(out[end:], uint32(unsignedBytes.texts[whole]>>8))
		end += unsignedBytes.texts[whole].len() - 1
	} else {
		end += putDigits(out[end:], whole)
	}
	if abs == float64(int32(abs)) {
		return append(out[:end], ".0"...)
	}

	mantissa, exponent := raw&(1<<fractionBits-1)|1<<fractionBits, int(raw>>fractionBits&0x7ff)-bias-fractionBits
	if mantissa == 1<<fractionBits { // its neighbours are not equally far
		return appendRareFloat(b, f, width)
	}
	if width == 32 {
		mantissa, exponent = mantissa>>29, exponent+29
	}
	scale := &scales[-exponent]
	fraction := scale.shortest(mantissa) - whole*scale.one
	binary.LittleEndian.PutUint64(out[end:], zeroDigits&^0xff|'.')
	end++
	if scale.places <= 8 { // as most of 32 bits have
		digits := eightDigits(fraction * scale.widen / 1e8)
		binary.LittleEndian.PutUint64(out[end:], digits|zeroDigits)
		return out[:end+(bits.Len64(digits)+7)/8]
	}
	if scale.places > 16 { // the digits are at most 17, after some zeros
		end += scale.places - 16
		out[end-1] += byte(fraction / 1e16)
		fraction %= 1e16
	}
	fraction *= scale.widen
	first, second := eightDigits(fraction/1e8), eightDigits(fraction%1e8)
	binary.LittleEndian.PutUint64(out[end:], first|zeroDigits)
	binary.LittleEndian.PutUint64(out[end+8:], second|zeroDigits)
	if second == 0 {
		return out[:end+(bits.Len64(first)+7)/8]
	}
	return out[:end+8+(bits.Len64(second)+7)/8]
}

// scale turns mantissas of one binary exponent into decimals, with so many places
// that neighbouring floats are from 1 to 10 apart in the last.
type scale struct {
	step   uint64 // that distance, exactly, with 60 bits after the point
	places int
	one    uint64 // 10^places, wrapped where only values below 1 use it
	widen  uint64 // makes 16 places of fewer
}

// scales is indexed by the negated exponent, down to that of 1e-4.
var scales = func() (scales [67]scale) {
	s := scale{step: 1 << 60, one: 1, widen: 1e16}
	for i := range scales {
		scales[i] = s
		if s.step /= 2; s.step < 1<<60 {
			s = scale{step: s.step * 10, places: s.places + 1, one: s.one * 10, widen: max(1, s.widen/10)}
		}
	}
	return scales
}()

// shortest returns the decimal with the most trailing zeros, and then the nearest,
// among those within half a step of a float. At most one of them ends in zero, and
// neither limit is a whole number.
func (s *scale) shortest(mantissa uint64) uint64 {
	upper, _ := bits.Mul64(mantissa<<4+8, s.step)
	lower, _ := bits.Mul64(mantissa<<4-8, s.step)
	nearest, rest := bits.Mul64(mantissa<<4, s.step)
	_, carry := bits.Add64(rest, 1<<63-1, nearest&1) // a tie goes to even
	nearest += carry
	if round := upper / 10 * 10; round > lower {
		nearest = round
	}
	return nearest
}

func appendRareFloat(b []byte, f float64, width int) []byte {
	switch abs := math.Abs(f); {
	case math.IsNaN(f):
		return append(b, `"NaN"`...)
	case math.IsInf(f, 1):
		return append(b, `"Infinity"`...)
	case math.IsInf(f, -1):
		return append(b, `"-Infinity"`...)
	case abs < 1e-4 || abs >= 1e16:
		return strconv.AppendFloat(b, f, 'e', -1, width)
	case abs == math.Trunc(abs):
		return append(strconv.AppendFloat(b, f, 'f', -1, width), ".0"...)
	}
	return strconv.AppendFloat(b, f, 'f', -1, width)
}

const zeroDigits = 0x3030303030303030

// eightDigits returns the digits of n, which is below 1e8, one in each byte with the
// first lowest. It divides both halves by 100 at once, and then the quarters by 10.
func eightDigits(n uint64) uint64 {
	halves := uint64(uint32(n)/1e4) | uint64(uint32(n)%1e4)<<32
	hundreds := halves * 10486 >> 20 & 0x0000007f_0000007f
	quarters := hundreds | (halves-100*hundreds)<<16
	tens := quarters * 103 >> 10 & 0x000f_000f_000f_000f
	return tens | (quarters-10*tens)<<8
}

// putDigits writes n, which is below 1e8, over 8 bytes and returns its length.
func putDigits(out []byte, n uint64) int {
	digits := eightDigits(n)
	zeros := bits.TrailingZeros64(digits|1<<56) / 8
	binary.LittleEndian.PutUint64(out, (digits|zeroDigits)>>(8*zeros&63))
	return 8 - zeros
}

func appendUint(b []byte, n uint64) []byte {
	if n >= 1e8 {
		return binary.LittleEndian.AppendUint64(appendUint(b, n/1e8), eightDigits(n%1e8)|zeroDigits)
	}
	b = slices.Grow(b, 8)
	return b[:len(b)+putDigits(b[len(b):cap(b)], n)]
}

func appendInt(b []byte, n int64) []byte {
	if n < 0 {
		return appendUint(append(b, '-'), -uint64(n))
	}
	return appendUint(b, uint64(n))
}

// shortText is up to seven bytes of text, the first lowest, and their count in the top byte.
type shortText uint64

func (t shortText) len() int { return int(t >> 56) }

// hash is below 2048. The factor was found by trial, so that no two texts of a byteTable share one.
func (t shortText) hash() uint64 { return uint64(t) * 0x25fe3a1848e772bb >> 53 }

// byteTable holds, for each byte, a comma and its number.
type byteTable struct {
	texts  [256]shortText
	values [2048]byte // by the hash of a text
}

var unsignedBytes, signedBytes = tableOf[uint8](), tableOf[int8]()

func tableOf[T uint8 | int8]() (t byteTable) {
	for i := range t.texts {
		var text [8]byte
		text[7] = byte(copy(text[:], ","+strconv.Itoa(int(T(i)))))
		t.texts[i] = shortText(binary.LittleEndian.Uint64(text[:]))
		t.values[t.texts[i].hash()] = byte(i)
	}
	return t
}

// append appends the text of each byte.
func (t *byteTable) append(b, data []byte) []byte {
	b = slices.Grow(b, len(",-128")*len(data)+8)
	room, end := b[:cap(b)], len(b)
	for _, c := range data {
		binary.LittleEndian.PutUint64(room[end:end+8], uint64(t.texts[c]))
		end += t.texts[c].len()
	}
	return room[:end]
}
