package dynamic

import (
	"bytes"
	"encoding/json"
	"errors"
	"regexp"
	"strings"
	"unicode/utf8"
)

// tokens walks JSON text with encoding/json, and knows where it is in the text.
type tokens struct {
	text    []byte
	decoder *json.Decoder
	raw     json.RawMessage
	at      int // offset of the token last looked at
}

func newTokens(text []byte) tokens {
	text = bytes.TrimPrefix(text, []byte("\uFEFF"))
	return tokens{text: text, decoder: json.NewDecoder(bytes.NewReader(text))}
}

const jsonSpace = " \t\r\n"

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
	err := json.Unmarshal(t.text, &t.raw)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		t.at = max(0, int(syntax.Offset)-1)
	}
	return invalidf("%v", err)
}

// peek returns the first byte of the next token.
func (t *tokens) peek() byte {
	t.at = int(t.decoder.InputOffset())
	for t.text[t.at] <= ' ' || t.text[t.at] == ',' || t.text[t.at] == ':' {
		t.at++
	}
	return t.text[t.at]
}

// bracket consumes an opening or closing bracket.
func (t *tokens) bracket() error {
	t.peek()
	_, err := t.decoder.Token()
	return err
}

func (t *tokens) name() (string, error) {
	t.peek()
	token, err := t.decoder.Token()
	name, _ := token.(string)
	return name, err
}

// rawValue consumes a value and returns its text, which the next call overwrites.
func (t *tokens) rawValue() ([]byte, error) {
	t.peek()
	err := t.decoder.Decode(&t.raw)
	return t.raw, err
}

// position returns the line and column of the token last looked at.
func (t *tokens) position() (line, column int) {
	before := t.text[:t.at]
	return 1 + bytes.Count(before, []byte("\n")), 1 + utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:])
}

// surrogateEscapes matches each escape of a JSON string; its group is half a
// surrogate pair on its own.
var surrogateEscapes = regexp.MustCompile(`(?i)\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)|\\.`)

func unquote(raw []byte) (string, error) {
	if bytes.IndexByte(raw, '\\') < 0 {
		return string(raw[1 : len(raw)-1]), nil
	}
	var text string
	if err := json.Unmarshal(raw, &text); err != nil || !strings.ContainsRune(text, utf8.RuneError) {
		return text, err
	}
	// encoding/json turns a lone surrogate into U+FFFD without a word.
	for rest := raw; ; {
		match := surrogateEscapes.FindSubmatchIndex(rest)
		if match == nil {
			return text, nil
		}
		if match[2] >= 0 {
			return "", invalidf("%s is half a surrogate pair", rest[match[2]:match[3]])
		}
		rest = rest[match[1]:]
	}
}
