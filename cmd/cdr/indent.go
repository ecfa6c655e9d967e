package main

import (
	"bytes"
	"encoding/json"
	"errors"
)

const (
	indentStep = "  "
	// Indentation may take indentAllowance, plus indentExpansion for each byte of JSON.
	indentAllowance, indentExpansion = 16 << 20, 32
)

// indented returns compact JSON with a line for each value. Many values deep inside a
// recursive one would take any amount of space, so that is an error.
func indented(text []byte) ([]byte, error) {
	room, depth, quoted := indentAllowance+indentExpansion*int64(len(text)), 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '{' || c == '[':
			depth++
			room -= int64(2 * depth * len(indentStep)) // its first and last line
		case c == '}' || c == ']':
			depth--
		case c == ',':
			room -= int64(depth * len(indentStep))
		}
	}
	if room < 0 {
		return nil, errors.New("the value nests too deep to indent; leave out --pretty")
	}
	var out bytes.Buffer
	err := json.Indent(&out, text, "", indentStep)
	return out.Bytes(), err
}
