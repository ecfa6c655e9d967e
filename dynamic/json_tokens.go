package dynamic

import (
	"bytes"
	"encoding/json"
	"errors"
	"regexp"
	"strings"
	"unicode/utf8"
)

// tokens steps through JSON text that encoding/json has found valid. A json.Decoder
// would do, but takes ten times as long and cannot tell where a token starts.
type tokens struct {
	text []byte
	at   int // offset of the token last looked at
	next int // offset after the token last consumed
}

func newTokens(text []byte) tokens { return tokens{text: bytes.TrimPrefix(text, []byte("\uFEFF"))} }

// checkSyntax returns the first fault that makes the text something other than
// one JSON value. The other methods rely on there being none.
func (t *tokens) checkSyntax() error {
	if !utf8.Valid(t.text) {
		for c, size := utf8.DecodeRune(t.text); c != utf8.RuneError || size > 1; c, size = utf8.DecodeRune(t.text[t.at:]) {
			t.at += size
		}
		return invalidf("the text is not UTF-8")
	}
	if json.Valid(t.text) {
		return nil
	}
	err := json.Unmarshal(t.text, new(json.RawMessage))
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		t.at = max(0, int(syntax.Offset)-1)
	}
	if rest := t.text[t.at:]; bytes.HasPrefix(rest, []byte("NaN")) || bytes.HasPrefix(rest, []byte("Infinity")) {
		return invalidf(`write "NaN", "Infinity" and "-Infinity" as strings; JSON has no such numbers`)
	}
	return invalidf("%v", err)
}

// peek returns the first byte of the next token.
func (t *tokens) peek() byte {
	at := t.next
	for t.text[at] <= ' ' || t.text[at] == ',' || t.text[at] == ':' {
		at++
	}
	t.at, t.next = at, at
	return t.text[at]
}

// accept consumes the next token if it is the given bracket.
func (t *tokens) accept(bracket byte) bool {
	if t.peek() != bracket {
		return false
	}
	t.next++
	return true
}

// literal consumes a string, number, boolean or null, and returns its text.
func (t *tokens) literal() []byte {
	quoted := t.peek() == '"'
	end := t.at + 1
	if quoted {
		for ; t.text[end] != '"'; end++ {
			if t.text[end] == '\\' {
				end++
			}
		}
		end++
	}
	for !quoted && end < len(t.text) && t.text[end] > ' ' && t.text[end] != ',' && t.text[end] != ']' && t.text[end] != '}' {
		end++
	}
	t.next = end
	return t.text[t.at:end]
}

// position returns the line and column of the token last looked at.
func (t *tokens) position() (line, column int) {
	before := t.text[:t.at]
	return 1 + bytes.Count(before, []byte("\n")), 1 + utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:])
}

// surrogateEscapes matches each escape of a JSON string; its group is half a
// surrogate pair on its own.
var surrogateEscapes = regexp.MustCompile(`(?i)\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)|\\.`)

func unquote(raw []byte) ([]byte, error) {
	if bytes.IndexByte(raw, '\\') < 0 {
		return raw[1 : len(raw)-1], nil
	}
	var text string
	if err := json.Unmarshal(raw, &text); err != nil || !strings.ContainsRune(text, utf8.RuneError) {
		return []byte(text), err
	}
	// encoding/json turns a lone surrogate into U+FFFD without a word.
	for rest := raw; ; {
		match := surrogateEscapes.FindSubmatchIndex(rest)
		if match == nil {
			return []byte(text), nil
		}
		if match[2] >= 0 {
			return nil, invalidf("%s is half a surrogate pair", rest[match[2]:match[3]])
		}
		rest = rest[match[1]:]
	}
}
