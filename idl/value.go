package idl

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/cdr/cdr/xtypes"
)

// value reads a constant of type t and checks it.
func (p *parser) value(t *xtypes.Type) xtypes.Value {
	pos := p.tok.pos
	v := p.uncheckedValue(t)
	p.spendOnValue(pos, t, v)
	if err := t.CheckValue(v); err != nil {
		p.failAt(pos, "%w", err)
	}
	return v
}

// spendOnValue pays for checking v, which a short name can bring in many times.
func (p *parser) spendOnValue(pos Position, t *xtypes.Type, v xtypes.Value) {
	p.spendOnChain(pos, t)
	t = t.Resolve()
	p.spend(pos, len(v.Text)+len(t.Literals)/literalsPerByte)
	for _, e := range v.Elems {
		p.spendOnValue(pos, t.Elem, e)
	}
}

func (p *parser) uncheckedValue(t *xtypes.Type) (v xtypes.Value) {
	defer p.nest(p.tok.pos)()
	p.spendOnChain(p.tok.pos, t)
	t = t.Resolve()
	switch pos, quoted := p.tok.pos, p.tok.kind == stringToken; {
	case t.Kind == xtypes.String || t.Kind == xtypes.WString:
		v.Text = p.text(t)
	case quoted && (t.Kind == xtypes.Char || t.Kind == xtypes.WChar):
		v.Int = p.character(p.next())
	case quoted:
		// ROS 2 writes lists inside a string, and some vendors any default.
		text := p.text(textType)
		p.spend(pos, len(text))
		p.within(pos, p.split(pos, text), func() { v = p.uncheckedValue(t) })
	case t.Kind == xtypes.Array || t.Kind == xtypes.Sequence:
		v.Elems = p.list(t.Elem)
	case t.ScalarSize() > 0:
		v = p.evaluate(context{target: t})
	default:
		p.fail("a %v has no constant values", t.Kind)
	}
	return v
}

var closers = map[string]string{"(": ")", "[": "]", "{": "}"}

func (p *parser) list(elem *xtypes.Type) []xtypes.Value {
	closer := closers[p.tok.text]
	if closer == "" {
		p.fail(`expected a list such as "(1, 2)", found %v`, p.tok)
	}
	p.next()
	var values []xtypes.Value
	for !p.accept(closer) {
		pos, v := p.here(), p.uncheckedValue(elem)
		p.spend(pos, tokenCost+len(v.Text))
		values = append(values, v)
		if p.tok.text != closer {
			p.expect(",")
		}
	}
	return values
}

// text reads adjacent string literals, or the name of a string constant.
func (p *parser) text(t *xtypes.Type) string {
	isLiteral := func() bool { return p.tok.kind == stringToken || p.tok.kind == charToken }
	if p.accept("(") {
		text := p.uncheckedValue(t).Text
		p.expect(")")
		return text
	}
	if p.tok.kind == wordToken || p.tok.text == "::" {
		n := p.scopedName()
		s := p.lookupValue(n, t)
		if s == nil {
			p.undeclared("constant", n)
		}
		if kind := s.typ.Resolve().Kind; kind != xtypes.String && kind != xtypes.WString {
			p.failAt(n.pos, "%v is a value of %v, not a string", n, s.typ)
		}
		return s.value.Text
	}
	if !isLiteral() {
		p.fail("expected a string, found %v", p.tok)
	}
	var text []byte
	for isLiteral() {
		if !utf8.ValidString(p.tok.text) {
			p.fail("the string is not UTF-8; save the text as UTF-8")
		}
		text = p.unescape(text, p.next(), t.Kind == xtypes.WString)
	}
	return string(text)
}

// character returns the code of the one character in a literal.
func (p *parser) character(t token) int64 {
	text := p.unescape(nil, t, true)
	if len(text) == 1 { // ASCII, or IDL's own Latin-1
		return int64(text[0])
	}
	r, size := utf8.DecodeRune(text)
	if size == 0 || size != len(text) {
		p.failAt(t.pos, "%v is not one character", t)
	}
	return int64(r)
}

var simpleEscapes = map[byte]byte{
	'n': '\n', 't': '\t', 'v': '\v', 'b': '\b', 'r': '\r', 'f': '\f', 'a': '\a',
	'\\': '\\', '?': '?', '\'': '\'', '"': '"',
}

// unescape appends the content of a literal. Octal and \x escapes are bytes, or
// in wide text code points.
func (p *parser) unescape(out []byte, t token, wide bool) []byte {
	s := strings.TrimPrefix(t.text, "L")
	s = s[1 : len(s)-1]
	for {
		plain, escape, found := strings.Cut(s, `\`)
		out = append(out, plain...)
		if !found {
			return out
		}
		base, most, digits := 16, 0, escape[1:]
		switch c := escape[0]; {
		case simpleEscapes[c] != 0:
			out, s = append(out, simpleEscapes[c]), digits
			continue
		case c == '\n':
			s = digits
			continue
		case c == 'x':
			most = 2
		case c == 'u':
			most = 4
		case c == 'U':
			most = 8
		case c >= '0' && c <= '7':
			base, most, digits = 8, 3, escape
		default: // ROS 2 leaves a lone backslash as it is
			out, s = append(out, '\\'), escape
			continue
		}
		code, size := leadingNumber(digits[:min(most, len(digits))], base)
		switch {
		case size == 0 || most <= 3 && code > 0xff || !utf8.ValidRune(rune(code)):
			p.failAt(t.pos, "%v has an invalid escape", t)
		case most <= 3 && !wide:
			out = append(out, byte(code))
		default:
			out = utf8.AppendRune(out, rune(code))
		}
		s = digits[size:]
	}
}

// leadingNumber returns the number that s starts with, and its length.
func leadingNumber(s string, base int) (n uint64, size int) {
	for size = len(s); size > 0; size-- {
		if n, err := strconv.ParseUint(s[:size], base, 32); err == nil {
			return n, size
		}
	}
	return 0, 0
}
