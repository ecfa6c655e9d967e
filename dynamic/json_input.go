package dynamic

import (
	"bytes"
	"encoding/json/jsontext"
	"errors"
	"io"
	"unicode/utf8"
)

// jsonSpace is what JSON allows between tokens.
const jsonSpace = " \t\r\n"

// jsonInput is a jsontext.Decoder that can tell the line and column of a fault.
type jsonInput struct {
	decoder jsontext.Decoder
	unread  bytes.Buffer // which a Decoder reads in place
	text    []byte
	before  int64 // where the token before the one last looked at ends
}

func (in *jsonInput) reset(text []byte) {
	in.text, in.unread, in.before = text, *bytes.NewBuffer(text), 0
	// The reader finds a repeated member without a table of names.
	in.decoder.Reset(&in.unread, jsontext.AllowDuplicateNames(true))
}

// peek returns the kind of the next token. If it is invalid, literal says why.
func (in *jsonInput) peek() jsontext.Kind {
	in.before = in.decoder.InputOffset()
	return in.decoder.PeekKind()
}

// bracket consumes the bracket that peek has found.
func (in *jsonInput) bracket() error {
	_, err := in.decoder.ReadToken()
	return err
}

// expect consumes a bracket, or returns an error with the complaint.
func (in *jsonInput) expect(bracket jsontext.Kind, complaint string) error {
	if kind := in.peek(); kind != bracket && kind != jsontext.KindInvalid {
		return invalidf("%s", complaint)
	}
	return in.bracket()
}

// literal consumes a value, and returns its text.
func (in *jsonInput) literal() (jsontext.Value, error) {
	in.before = in.decoder.InputOffset()
	return in.decoder.ReadValue()
}

// name consumes the name of an object's member.
func (in *jsonInput) name() ([]byte, error) {
	raw, err := in.literal()
	if err != nil {
		return nil, err
	}
	return unquote(raw), nil
}

// unquote returns the text of a string that a Decoder has read.
func unquote(raw jsontext.Value) []byte {
	if bytes.IndexByte(raw, '\\') < 0 {
		return raw[1 : len(raw)-1]
	}
	text, _ := jsontext.AppendUnquote(nil, raw) // it is valid
	return text
}

// end returns an error if anything but space is left.
func (in *jsonInput) end() error {
	in.before = in.decoder.InputOffset()
	if len(bytes.TrimLeft(in.text[in.before:], jsonSpace)) > 0 {
		return invalidf("more text follows the value")
	}
	return nil
}

// locate places a fault at the token last looked at, or a fault of syntax where it lies.
func (in *jsonInput) locate(err error) *JSONError {
	at := len(in.text) - len(bytes.TrimLeft(in.text[in.before:], jsonSpace+",:"))
	syntax, isSyntax := errors.AsType[*jsontext.SyntacticError](err)
	if isSyntax {
		at = min(int(syntax.ByteOffset), len(in.text))
	}
	switch rest := in.text[at:]; {
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		err = invalidf("unexpected end of the text")
	case isSyntax && (bytes.HasPrefix(rest, []byte("NaN")) || bytes.HasPrefix(rest, []byte("Infinity"))):
		err = invalidf(`write "NaN", "Infinity" and "-Infinity" as strings; JSON has no such numbers`)
	case isSyntax:
		err = invalidf("%v", syntax.Err)
	}
	before := in.text[:at]
	line := before[bytes.LastIndexByte(before, '\n')+1:]
	return &JSONError{Line: 1 + bytes.Count(before, []byte("\n")), Column: 1 + utf8.RuneCount(line), Err: err}
}
