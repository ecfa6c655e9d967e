package dynamic

import (
	"encoding/binary"
	"math"
	"math/bits"
	"strconv"

	"golang.org/x/exp/constraints"
)

// These read the numbers of an orderedReader, eight digits at a time. Each returns the
// text after the number, or nil unless the text starts with one that JSON allows and
// that fits.

// maxDigits is how many decimal digits always fit in 64 bits.
const maxDigits = 19

var powersOfTen = [16]uint64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8}

// leadingDigits returns the value and count of the digits that eight bytes start with.
func leadingDigits(word uint64) (value uint64, count int) {
	const ones = 0x0101010101010101
	word ^= zeroDigits
	// A byte above 9 gets its top bit; a carry only reaches the bytes after such a one.
	count = bits.TrailingZeros64((word+0x76*ones|word)&(0x80*ones)) / 8
	word <<= uint(64 - 8*count)
	word = word * (10<<8 + 1) >> 8 & 0x00ff00ff00ff00ff
	word = word * (100<<16 + 1) >> 16 & 0x0000ffff0000ffff
	return word * (10000<<32 + 1) >> 32, count
}

// scanDigits appends the digits from text[at] on to those of value, which may wrap.
func scanDigits(text []byte, at int, value uint64) (total uint64, end int) {
	for at+8 <= len(text) {
		digits, count := leadingDigits(binary.LittleEndian.Uint64(text[at:]))
		value = value*powersOfTen[count&15] + digits
		if count < 8 {
			return value, at + count
		}
		at += 8
	}
	for ; at < len(text) && text[at]-'0' <= 9; at++ {
		value = value*10 + uint64(text[at]-'0')
	}
	return value, at
}

// signLength returns 1 if text starts with a minus sign, and else 0.
func signLength(text []byte) (length int) {
	if len(text) > 0 && text[0] == '-' {
		length = 1
	}
	return length
}

// isWhole reports whether the digits text[start:end] are a whole number to JSON.
func isWhole(text []byte, start, end int) bool {
	return end > start && (text[start] != '0' || end == start+1)
}

// scanInteger reads an integer of type n, in two's complement. A fraction stays unread.
func (n *node) scanInteger(text []byte) (value uint64, rest []byte) {
	start := signLength(text)
	value, end := scanDigits(text, start, 0)
	if end-start > maxDigits {
		var err error
		value, err = strconv.ParseUint(string(text[start:end]), 10, 64)
		if err != nil {
			return 0, nil
		}
	}
	if !isWhole(text, start, end) || value > n.magnitudes[start] {
		return 0, nil
	}
	sign := -uint64(start)
	return value ^ sign - sign, text[end:]
}

// scanIntegers fills list from integers of type n with commas between them.
func (n *node) scanIntegers[U constraints.Unsigned](text []byte, list []U) []byte {
	for i := range list {
		if i > 0 {
			text = after(text, ',')
		}
		var value uint64
		value, text = n.scanInteger(skipSpace(text))
		list[i] = U(value)
	}
	return text
}

// scanBytes is scanIntegers for one byte each, as images and point clouds have them.
func (n *node) scanBytes(text, list []byte) []byte {
	table := &unsignedBytes
	if n.isSigned {
		table = &signedBytes
	}
	text = n.scanIntegers(text, list[:1])
	count, length := table.scan(text, list[1:])
	if 1+count == len(list) {
		return text[length:]
	}
	return n.scanIntegers(after(text[length:], ','), list[1+count:])
}

// blockSize is how many bytes of text have their commas found at once, so that no number
// waits for the one before.
const blockSize = 64

// block is such text, and room to load a word at its end.
type block [blockSize + 8]byte

// scan reads numbers, each after a comma, for as long as they have the table's texts and
// are not near an end.
func (t *byteTable) scan(text, list []byte) (count, length int) {
	for length+len(block{}) <= len(text) && count+blockSize <= len(list) {
		b := (*block)(text[length:])
		commas := b.commas() &^ 1
		if commas == 0 || !t.scanBlock(b, commas, (*[blockSize]byte)(list[count:])) {
			break
		}
		count += bits.OnesCount64(commas)
		length += bits.Len64(commas) - 1
	}
	return count, length
}

// scanBlock reads the number before each of commas, and reports whether the table has all.
func (t *byteTable) scanBlock(b *block, commas uint64, list *[blockSize]byte) bool {
	var differences shortText
	for start, i := uint(0), uint(0); commas != 0; i++ {
		end := uint(bits.TrailingZeros64(commas))
		commas &= commas - 1
		number := shortText(binary.LittleEndian.Uint64(b[start%blockSize:])|0xff<<56) & textMasks[(end-start)%blockSize]
		value := t.values[number.hash()]
		differences |= t.texts[value] ^ number
		list[i%blockSize] = value
		start = end
	}
	return differences == 0
}

// textMasks makes a shortText of each length from a word whose top byte is all ones.
// Longer texts become 0, which no table has.
var textMasks = [blockSize]shortText{2: 2<<56 | 0xffff, 3: 3<<56 | 0xffffff, 4: 4<<56 | 0xffffffff, 5: 5<<56 | 0xffffffffff}

// commas returns a bit for each byte, set for a comma.
func (b *block) commas() uint64 {
	return b.commasAt(0) | b.commasAt(8) | b.commasAt(16) | b.commasAt(24) |
		b.commasAt(32) | b.commasAt(40) | b.commasAt(48) | b.commasAt(56)
}

// commasAt gives the bits of eight bytes. Of what a list of numbers holds, only a comma
// has bit 2 and neither bit 0 nor bit 4; any other byte taken for one fails the table.
func (b *block) commasAt(at int) uint64 {
	const ones, gather = 0x0101010101010101, 0x0102040810204080
	word := binary.LittleEndian.Uint64(b[at:])
	return word >> 2 &^ word &^ (word >> 4) & ones * gather >> 56 << at
}

// scanFloat reads a number as strconv.ParseFloat does.
func scanFloat[F float32 | float64](text []byte) (f F, rest []byte) {
	start := signLength(text)
	mantissa, end := uint64(0), start
	for ; end < len(text) && text[end]-'0' <= 9; end++ {
		mantissa = mantissa*10 + uint64(text[end]-'0')
	}
	if !isWhole(text, start, end) {
		return 0, nil
	}
	digits, places := end-start, 0
	if end < len(text) && text[end] == '.' {
		point := end + 1
		mantissa, end = scanDigits(text, point, mantissa)
		places = end - point
		if places == 0 {
			return 0, nil
		}
		digits += places
	}
	if end < len(text) && text[end]|' ' == 'e' {
		sign := end + 1
		if sign < len(text) && (text[sign] == '-' || text[sign] == '+') {
			end++
		}
		exponent, exponentEnd := scanDigits(text, end+1, 0)
		if exponentEnd-end > 3 || exponentEnd == end+1 || text[sign] != '-' {
			return parseFloat[F](text, exponentEnd)
		}
		places, end = places+int(exponent), exponentEnd
	}
	if digits > maxDigits || places >= len(divisors) {
		return parseFloat[F](text, end)
	}
	return divisors[places].divide[F](mantissa, uint64(start)), text[end:]
}

// parseFloat is the slow way, for the number text[:end].
func parseFloat[F float32 | float64](text []byte, end int) (f F, rest []byte) {
	width := 64
	if _, narrow := any(f).(float32); narrow {
		width = 32
	}
	wide, err := strconv.ParseFloat(string(text[:end]), width)
	if err != nil {
		return 0, nil
	}
	return F(wide), text[end:]
}

// divisor is a power of ten, exactly: mantissa, whose top bit is set, times 2^exponent.
type divisor struct {
	mantissa uint64
	exponent int
}

// divisors holds the powers of ten whose odd part fits in 64 bits.
var divisors = func() (divisors [28]divisor) {
	odd := uint64(1)
	for i := range divisors {
		shift := bits.LeadingZeros64(odd)
		divisors[i] = divisor{odd << shift, i - shift}
		odd *= 5
	}
	return divisors
}()

// divide returns the float nearest to n/d, with the given sign bit. The quotient has
// over 60 bits, the last of which tells of a remainder, so converting it rounds rightly.
func (d divisor) divide[F float32 | float64](n, sign uint64) F {
	const fractionBits, bias = 52, 1023
	shift := bits.LeadingZeros64(n | 1)
	n <<= shift & 63
	quotient, remainder := bits.Div64(n>>2, n<<62, d.mantissa)
	rounded := F(int64(quotient | min(remainder, 1)))
	scale := math.Float64frombits(sign<<63 | uint64(bias-62-shift-d.exponent)<<fractionBits)
	return F(float64(rounded) * scale)
}
