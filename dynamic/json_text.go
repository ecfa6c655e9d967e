package dynamic

import (
	"encoding/base64"
	"encoding/binary"
	"math/bits"
	"unicode/utf16"
	"unicode/utf8"
)

// invalidTextKey is the one member of the object that stands for a string that is
// not UTF-8. Any JSON string would lose its bytes in most readers.
const invalidTextKey = "base64"

const invalidTextStart = `{"` + invalidTextKey + `":`

func appendText(b []byte, text string) []byte {
	quoted, valid := appendQuoted(b, text)
	if valid {
		return quoted
	}
	b = append(b, invalidTextStart+`"`...)
	return append(base64.StdEncoding.AppendEncode(b, []byte(text)), `"}`...)
}

// appendChar appends a one-character string, or a number for half a surrogate pair.
func appendChar(b []byte, c rune) []byte {
	if utf16.IsSurrogate(c) {
		return appendInt(b, int64(c))
	}
	return append(appendEscaped(append(b, '"'), c), '"')
}

// plainPrefix returns how many bytes at the start of text are printable ASCII that
// needs no escape.
func plainPrefix[Text string | []byte](text Text) int {
	const ones = 0x0101010101010101
	if len(text) < 8 {
		i := 0
		for i < len(text) && text[i] >= ' ' && text[i] <= '~' && text[i] != '"' && text[i] != '\\' {
			i++
		}
		return i
	}
	for i := 0; ; i += 8 {
		i = min(i, len(text)-8)
		word := binary.LittleEndian.Uint64([]byte(text[i : i+8]))
		// A byte's top bit tells; carries and borrows only reach the bytes after a hit.
		hits := word | (word + ones) | (word - ' '*ones) | (word ^ '"'*ones - ones) | (word ^ '\\'*ones - ones)
		if hits &= 0x80 * ones; hits != 0 {
			return i + bits.TrailingZeros64(hits)/8
		}
		if i == len(text)-8 {
			return len(text)
		}
	}
}

// appendQuoted appends a JSON string, and reports whether text was valid UTF-8.
func appendQuoted(b []byte, text string) (quoted []byte, valid bool) {
	b, valid = appendEscapedText(append(b, '"'), text)
	return append(b, '"'), valid
}

// appendEscapedText is appendQuoted without the quotes.
func appendEscapedText(b []byte, text string) (escaped []byte, valid bool) {
	valid = true
	for {
		i := plainPrefix(text)
		b = append(b, text[:i]...)
		if i == len(text) {
			return b, valid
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
