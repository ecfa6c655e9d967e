package dynamic

import (
	"encoding/base64"
	"encoding/binary"
	"math"
	"slices"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"
)

// appendFloat appends the shortest number that reads back as f at its width. It
// always has a point or an exponent, so that readers keep -0.0 and large values
// as floats.
func appendFloat(b []byte, f float64, width int) []byte {
	abs := math.Abs(f)
	switch {
	case abs < 1<<24 && abs == float64(int32(abs)): // exact at both widths, and common
		if math.Signbit(f) {
			b = append(b, '-')
		}
		return append(strconv.AppendUint(b, uint64(int32(abs)), 10), ".0"...)
	case abs >= 1e-4 && abs < 1e16:
		b = strconv.AppendFloat(b, f, 'f', -1, width)
		if abs >= 1<<24 && abs == math.Trunc(abs) {
			b = append(b, ".0"...)
		}
		return b
	case math.IsNaN(f):
		return append(b, `"NaN"`...)
	case math.IsInf(f, 1):
		return append(b, `"Infinity"`...)
	case math.IsInf(f, -1):
		return append(b, `"-Infinity"`...)
	}
	return strconv.AppendFloat(b, f, 'e', -1, width)
}

// byteTexts holds, for each byte, a comma and its digits, and their length.
var byteTexts = func() (texts [256]struct{ text, length uint32 }) {
	for i := range texts {
		var text [4]byte
		texts[i].length = uint32(copy(text[:], ","+strconv.Itoa(i)))
		texts[i].text = binary.LittleEndian.Uint32(text[:])
	}
	return texts
}()

// appendBytes appends each byte as a comma and a number.
func appendBytes(b, data []byte) []byte {
	for chunk := range slices.Chunk(data, 1<<24) { // so that 4*len fits in 32 bits
		b = slices.Grow(b, 4*len(chunk))
		room, end := b[:cap(b)], len(b)
		for _, c := range chunk {
			binary.LittleEndian.PutUint32(room[end:], byteTexts[c].text)
			end += int(byteTexts[c].length)
		}
		b = room[:end]
	}
	return b
}

// invalidTextKey is the one member of the object that stands for a string that is
// not UTF-8. Any JSON string would lose its bytes in most readers.
const invalidTextKey = "base64"

func appendText(b []byte, text string) []byte {
	quoted, valid := appendQuoted(b, text)
	if valid {
		return quoted
	}
	b = append(b, `{"`+invalidTextKey+`":"`...)
	return append(base64.StdEncoding.AppendEncode(b, []byte(text)), `"}`...)
}

// appendChar appends a one-character string, or a number for half a surrogate pair.
func appendChar(b []byte, c rune) []byte {
	if utf16.IsSurrogate(c) {
		return strconv.AppendInt(b, int64(c), 10)
	}
	return append(appendEscaped(append(b, '"'), c), '"')
}

var plainInJSON = func() (plain [256]bool) {
	for c := ' '; c <= '~'; c++ {
		plain[c] = c != '"' && c != '\\'
	}
	return plain
}()

// appendQuoted appends a JSON string, and reports whether text was valid UTF-8.
func appendQuoted(b []byte, text string) (quoted []byte, valid bool) {
	b, valid = append(b, '"'), true
	for {
		i := 0
		for i < len(text) && plainInJSON[text[i]] {
			i++
		}
		b = append(b, text[:i]...)
		if i == len(text) {
			return append(b, '"'), valid
		}
		c, size := utf8.DecodeRuneInString(text[i:])
		valid = valid && (c != utf8.RuneError || size > 1)
		b, text = appendEscaped(b, c), text[i+size:]
	}
}

// appendEscaped escapes what JSON requires, and the controls that a terminal obeys.
func appendEscaped(b []byte, c rune) []byte {
	const digits = "0123456789abcdef"
	switch {
	case c == '"' || c == '\\':
		return append(b, '\\', byte(c))
	case c == '\n':
		return append(b, `\n`...)
	case c == '\r':
		return append(b, `\r`...)
	case c == '\t':
		return append(b, `\t`...)
	case c < ' ' || c >= 0x7f && c < 0xa0:
		return append(b, '\\', 'u', '0', '0', digits[c>>4], digits[c&15])
	}
	return utf8.AppendRune(b, c)
}
