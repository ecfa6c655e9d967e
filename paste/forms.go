package paste

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Each of these appends the bytes of one line.

const hexSeparators = " \t:,-"

func isHexSeparator(c rune) bool { return unicode.IsSpace(c) || strings.ContainsRune(hexSeparators, c) }

func withoutComment(line []byte) []byte {
	line, _, _ = bytes.Cut(line, []byte("#"))
	return line
}

func appendHex(dst, line []byte) ([]byte, error) {
	if whole, err := hex.AppendDecode(dst, line); err == nil {
		return whole, nil
	}
	line = bytes.Trim(bytes.TrimSpace(bytes.ToLower(withoutComment(line))), `"'`)
	// Without a 0x, a list in brackets or a lone digit may be decimal. C prints 0 without one,
	// and nothing prints a decimal 00.
	isHex := bytes.Contains(line, []byte("0x")) || bytes.HasPrefix(line, []byte("[00")) || len(bytes.Trim(line, "0{}[];"+hexSeparators)) == 0
	if isHex {
		line = bytes.Trim(bytes.TrimPrefix(line, []byte("[]byte")), "{}[];")
	}
	for group := range bytes.FieldsFuncSeq(line, isHexSeparator) {
		if isHex && string(group) == "0" {
			group = []byte("00")
		}
		var err error
		dst, err = appendGroup(dst, group)
		if err != nil {
			return nil, err
		}
	}
	return dst, nil
}

func cutHexPrefix(group []byte) (digits []byte, found bool) {
	if len(group) > 2 && group[0] == '0' && group[1]|' ' == 'x' {
		return group[2:], true
	}
	return group, false
}

func appendGroup(dst, group []byte) ([]byte, error) {
	digits, prefixed := cutHexPrefix(group)
	if prefixed && len(digits) == 1 {
		digits = []byte{'0', digits[0]}
	}
	grown, err := hex.AppendDecode(dst, digits)
	if invalid, ok := errors.AsType[hex.InvalidByteError](err); ok {
		c, _ := utf8.DecodeRune(digits[bytes.IndexByte(digits, byte(invalid)):])
		return nil, fmt.Errorf("%+q after %d bytes is not a hex digit", string(c), len(grown))
	}
	if err != nil {
		return nil, fmt.Errorf("half a byte of hex after %d bytes; give each byte two digits, as %%02x prints it, or a 0x", len(grown))
	}
	return grown, nil
}

func base64Digits(line []byte) []byte { return bytes.Trim(withoutComment(line), " \t\"") }

func appendBase64(dst, line []byte) ([]byte, error) {
	return base64.RawStdEncoding.AppendDecode(dst, bytes.TrimRight(base64Digits(line), "="))
}

var (
	// bytesLiteral matches b'...' or bytearray(b'...'), or escapes in any quotes or none.
	bytesLiteral = regexp.MustCompile(`^(?:\w*\(?b?'(.*)'\)?|\w*\(?b?"(.*)"\)?|(\\.*))$`)
	// arrayCall matches how rclpy prints a uint8[].
	arrayCall = regexp.MustCompile(`^array\('B', (.*)\)$`)
)

func appendLiteral(dst, line []byte) ([]byte, error) {
	line = bytes.TrimSpace(line)
	if match := bytesLiteral.FindSubmatch(line); match != nil {
		return appendEscaped(dst, string(bytes.Join(match[1:], nil)))
	}
	line = arrayCall.ReplaceAll(withoutComment(line), []byte("$1"))
	for number := range bytes.FieldsFuncSeq(line, func(c rune) bool { return unicode.IsSpace(c) || strings.ContainsRune(",[]", c) }) {
		value, err := strconv.ParseUint(string(number), 10, 8)
		if err != nil {
			return nil, fmt.Errorf("%+.20q after %d bytes is not a number from 0 to 255", number, len(dst))
		}
		if len(number) > 1 && number[0] == '0' {
			return nil, fmt.Errorf("%q after %d bytes has a leading zero, so the list may not be decimal", number, len(dst))
		}
		dst = append(dst, byte(value))
	}
	return dst, nil
}

// appendEscaped reads the inside of a bytes literal, whose escapes Go shares with Python.
func appendEscaped(dst []byte, text string) ([]byte, error) {
	for text != "" {
		var quote byte // that an escape may stand for
		if strings.HasPrefix(text, `\'`) || strings.HasPrefix(text, `\"`) {
			quote = text[1]
		}
		value, multibyte, rest, err := strconv.UnquoteChar(text, quote)
		if err != nil || multibyte {
			return nil, fmt.Errorf("%+.4q after %d bytes is not a byte or its escape", text, len(dst))
		}
		dst, text = append(dst, byte(value)), rest
	}
	return dst, nil
}
