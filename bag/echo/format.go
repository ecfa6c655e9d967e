package echo

import (
	"encoding/json/jsontext"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/cdr/cdr/bag"
	"github.com/cdr/cdr/dynamic"
)

// format turns the messages of one channel into lines. It is safe for concurrent use.
type format struct {
	options *Options
	codec   *dynamic.Codec
	prefix  []byte   // of a JSON line, up to the time
	fields  []*field // nil for the whole message as JSON
}

func newFormat(c *bag.Channel, codec *dynamic.Codec, o *Options) (*format, error) {
	f := &format{options: o, codec: codec.WithJSON(o.JSON)}
	f.prefix = append(appendQuoted([]byte(`{"topic":`), c.Topic), `,"log_time":`...)
	if len(o.Fields) == 0 && !o.CSV {
		return f, nil
	}
	var err error
	f.fields, err = compileFields(codec.Type(), o.Fields, o.CSV)
	if err != nil {
		return nil, fmt.Errorf("echo: topic %q: %w", c.Topic, err)
	}
	return f, nil
}

// appendQuoted appends a JSON string with no control character that a terminal obeys.
func appendQuoted(dst []byte, text string) []byte {
	quoted, _ := jsontext.AppendQuote(nil, text) // it replaces what is not UTF-8
	for _, c := range string(quoted) {
		if unicode.IsControl(c) {
			dst = fmt.Appendf(dst, `\u%04x`, c)
		} else {
			dst = append(dst, string(c)...)
		}
	}
	return dst
}

// append appends a message's line. It decodes into v if there are fields.
func (f *format) append(dst []byte, m *bag.Message, v *dynamic.Value) (_ []byte, err error) {
	if f.fields != nil {
		if err := f.codec.Unmarshal(m.Data, v); err != nil {
			return dst, err
		}
	}
	if f.options.CSV {
		return f.appendRow(dst, m, *v)
	}
	dst = f.appendStart(dst, m)
	start := len(dst)
	if f.fields == nil {
		dst, err = f.codec.AppendJSON(dst, m.Data)
	} else {
		dst, err = f.appendObject(dst, *v)
	}
	if err == nil && f.options.Abridge {
		dst = append(dst[:start], abridged(dst[start:])...)
	}
	return append(dst, lineEnd...), err
}

// appendStart appends what precedes the message in a JSON line, and lineEnd is what follows it.
func (f *format) appendStart(dst []byte, m *bag.Message) []byte {
	return append(bag.AppendTime(append(dst, f.prefix...), m.LogTime), `,"message":`...)
}

const lineEnd = "}\n"

func (f *format) appendObject(dst []byte, v dynamic.Value) (_ []byte, err error) {
	dst = append(dst, '{')
	for i, field := range f.fields {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst, err = appendPath(append(dst, field.jsonKey...), v, field.steps)
		if err != nil {
			return dst, err
		}
	}
	return append(dst, '}'), nil
}

func (f *format) header() string {
	row := []byte("log_time")
	for _, field := range f.fields {
		row = appendCell(append(row, ','), field.name)
	}
	return string(row) + "\n"
}

func (f *format) appendRow(dst []byte, m *bag.Message, v dynamic.Value) (_ []byte, err error) {
	dst = bag.AppendTime(dst, m.LogTime)
	for _, field := range f.fields {
		dst = append(dst, ',')
		start := len(dst)
		dst, err = appendPath(dst, v, field.steps)
		if err != nil {
			return dst, err
		}
		switch value := dst[start:]; value[0] {
		case 'n': // null
			dst = dst[:start]
		case '"', '[', '{':
			dst = appendCell(dst[:start], f.cellText(value, field))
		}
	}
	return append(dst, '\n'), nil
}

// cellText returns what a cell holds for a JSON string, array or object.
func (f *format) cellText(value []byte, field *field) string {
	if value[0] != '"' && f.options.Abridge {
		return string(abridged(value))
	}
	unquoted, err := jsontext.AppendUnquote(nil, value)
	if err != nil { // it is no string
		return string(value)
	}
	text := string(unquoted)
	if f.options.Terminal && strings.ContainsFunc(text, unicode.IsControl) {
		text = strconv.Quote(text)
	}
	if !field.isFloat && isFormula(text) {
		return "'" + text
	}
	return text
}

// isFormula reports whether a spreadsheet would run text instead of showing it.
func isFormula(text string) bool {
	return strings.IndexAny(text, "\t\r") == 0 || strings.IndexAny(strings.TrimSpace(text), "=+-@") == 0
}

// appendCell quotes as RFC 4180 says, and also for readers that split at other signs.
func appendCell(dst []byte, text string) []byte {
	if !strings.ContainsAny(text, "\",;\t\r\n") {
		return append(dst, text...)
	}
	return append(append(append(dst, '"'), strings.ReplaceAll(text, `"`, `""`)...), '"')
}
