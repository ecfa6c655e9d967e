// Package paste reads payloads and values from text as people copy it: hex and hex
// dumps, base64, byte literals and YAML. The caller names the form, and [Identify]
// tells which one to suggest.
//
// Text is UTF-8, or UTF-16 with a byte order mark, with any line ending. Time and
// memory grow linearly with it, but see [MaxRepeated].
package paste

import (
	"bytes"
	"fmt"
	"io"
	"regexp"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Form is a kind of input.
type Form string

// The forms. [Payloads] reads the first three, and [YAMLValues] the fourth.
const (
	Hex     Form = "hex"     // digits in any grouping, or a dump with offsets
	Base64  Form = "base64"  // the standard alphabet
	Literal Form = "literal" // Python's b'\x00\x01', or a list of decimal bytes
	YAML    Form = "yaml"
	MCAP    Form = "mcap"
	SQLite  Form = "sqlite"
)

// signatures tell the forms by their start, the most particular first.
var signatures = []struct {
	form    Form
	pattern *regexp.Regexp
}{
	{MCAP, regexp.MustCompile(`^.MCAP0\r\n`)},
	{SQLite, regexp.MustCompile(`^SQLite format 3\x00`)},
	{Literal, regexp.MustCompile(`^\s*(\w+\(('B', )?)?(b['"]|['"]?\\x|\[\s*(0|[1-9]\d*)[\s,\]])`)},
	{Hex, regexp.MustCompile(`^(\s*#.*\n)*[\s\[{"']*(byte\{|\]byte\{)?(0[xX]?[[:xdigit:]]*)([\s,:"'-]|$)`)},
	{YAML, regexp.MustCompile(`^(\s*(#.*|---)\s*\n)*\s*['"]?(\{\s*'?)?[A-Za-z_]\w*'?:`)},
	{Base64, regexp.MustCompile(`^\s*"?[A-Za-z0-9+/]{6,}={0,2}"?(\s|$)`)},
}

// Identify returns the form that the start of data looks like, or "". It is a guess
// to word an error with: a payload without a header may look like anything.
func Identify(data []byte) Form {
	const enough = 4 << 10
	start, _ := io.ReadAll(Text(bytes.NewReader(data[:min(len(data), enough)]))) // memory cannot fail
	for _, s := range signatures {
		if s.pattern.Match(start) {
			return s.form
		}
	}
	return ""
}

// Text returns r as UTF-8 without a byte order mark.
func Text(r io.Reader) io.Reader { return transform.NewReader(r, unicode.BOMOverride(transform.Nop)) }

// Error is a fault in the text.
type Error struct {
	Line int  // from 1, or 0 if Err tells the place
	Like Form // what the line looks like, if that is not the form being read
	Err  error
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return e.Err.Error()
	}
	return fmt.Sprintf("line %d: %v", e.Line, e.Err)
}

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Err }
