package plaingen

import (
	"cmp"
	"fmt"
	"reflect"
	"strings"
)

// String is a Go string.
type String struct {
	Bound   int
	Size    int    // as char[Size], if not 0
	Typedef string // a named Go type that carries the bound, if any
	Random  func(Source) string
}

// Fill implements [Type].
func (t String) Fill(s Source, v reflect.Value) { v.SetString(t.Random(s)) }

func (t String) goType(*emitter) string { return cmp.Or(t.Typedef, "string") }

func (t String) tags() []string {
	if t.Typedef != "" {
		return nil
	}
	return append(word("bound", t.Bound), word("size", t.Size)...)
}

// word returns a tag word with a number, unless that is 0.
func word(name string, n int) []string {
	if n == 0 {
		return nil
	}
	return []string{fmt.Sprint(name, "=", n)}
}

func (e *emitter) bound(length string, bound int) {
	if bound > 0 {
		e.refuse("ErrBound", "%s > %d", length, bound)
	}
}

// raw writes the bytes of a string or a slice.
func (e *emitter) raw(v string) {
	if e.pass == appending {
		e.line("b = append(b, %s...)", v)
	}
	e.skip("len("+v+")", 1)
}

func (t String) write(e *emitter, v string) {
	e.bound("len("+v+")", max(t.Bound, t.Size))
	e.refuse("ErrInvalid", "strings.IndexByte(string(%s), 0) >= 0", v)
	if t.Size > 0 {
		if e.pass == appending {
			e.line("b = append(b, make([]byte, %d)...)\ncopy(b[len(b)-%[1]d:], %s)", t.Size, v)
		}
		e.advance(t.Size)
		return
	}
	e.put(4, "len("+v+")+1")
	e.raw(v)
	e.zeros(1)
}

// terminated reads a string's bytes, and returns them without the NUL.
func (e *emitter) terminated(bound int) string {
	text := e.take(e.get(4), 1)
	e.refuse("ErrInvalid", "bytes.IndexByte(%s, 0) != len(%[1]s)-1", text)
	e.line("%s = %[1]s[:max(len(%[1]s)-1, 0)]", text)
	e.bound("len("+text+")", bound)
	return text
}

func (t String) read(e *emitter, v string) {
	var text string
	if t.Size > 0 {
		offset := e.advance(t.Size)
		text = e.declare("%s[%d:%d]", e.window, offset, offset+t.Size)
		e.line("if end := bytes.IndexByte(%s, 0); end >= 0 { %[1]s = %[1]s[:end] }", text)
	} else {
		text = e.terminated(t.Bound)
	}
	e.line("if string(%s) != string(%s) { %[1]s = %[3]s(%[2]s) }", v, text, t.goType(e))
}

// WString is a Go string in UTF-16.
type WString struct {
	ROS    bool // 4 bytes a unit, and a length that counts units
	Random func(Source) string
}

// Fill implements [Type].
func (t WString) Fill(s Source, v reflect.Value) { v.SetString(t.Random(s)) }

func (WString) goType(*emitter) string { return "string" }

func (t WString) tags() []string {
	if t.ROS {
		return []string{"as=wstring-ros"}
	}
	return []string{"as=wstring-xtypes"}
}

// form returns the size of a unit, and of what the length counts.
func (t WString) form() (unit, counted int) {
	if t.ROS {
		return 4, 4
	}
	return 2, 1
}

func (t WString) write(e *emitter, v string) {
	unit, counted := t.form()
	e.put(4, "0")
	if e.measuring() {
		e.refuse("ErrInvalid", "strings.IndexByte(%s, 0) >= 0 || !utf8.ValidString(%[1]s)", v)
		e.skip("plain.Units("+v+")", unit)
		return
	}
	start := e.declare("len(b)")
	e.loop("i, r := range "+v, func() {
		e.refuse("ErrInvalid", `r == 0 || r == utf8.RuneError && !strings.HasPrefix(%s[i:], "\uFFFD")`, v)
		e.either("r > 0xffff", func() {
			e.line("high, low := utf16.EncodeRune(r)\nr = low")
			e.put(unit, "high")
		}, nil)
		e.put(unit, "r")
	})
	e.line("%s.PutUint32(b[%s-4:], uint32(len(b)-%[2]s)/%d)", e.order(), start, counted)
}

func (t WString) read(e *emitter, v string) {
	unit, counted := t.form()
	units := e.take(e.get(4), counted)
	e.refuse("ErrInvalid", "len(%s)%%%d != 0", units, unit)
	text := e.declare("make([]byte, 0, 256)")
	e.block(fmt.Sprintf("for i := 0; i < len(%s); i += %d", units, unit), func() {
		e.line("r := rune(%s)", e.load(unit, units, "i"))
		e.block(fmt.Sprintf("if utf16.IsSurrogate(r) && i+%d < len(%s)", unit, units), func() {
			e.line("i += %d\nr = utf16.DecodeRune(r, rune(%s))", unit, e.load(unit, units, "i"))
			e.refuse("ErrInvalid", "r == utf8.RuneError")
		})
		e.refuse("ErrInvalid", "r == 0 || !utf8.ValidRune(r)")
		e.line("%s = utf8.AppendRune(%[1]s, r)", text)
	})
	e.line("if %s != string(%s) { %[1]s = string(%[2]s) }", v, text)
}

// Marshaled is a type with the appender and the unmarshaler of package encoding.
type Marshaled struct {
	Go     string
	Form   string // Text or Binary
	Most   int    // bytes that Marshal reserves, so as not to convert a value twice
	Random func(Source) any
}

// Fill implements [Type].
func (t Marshaled) Fill(s Source, v reflect.Value) { v.Set(reflect.ValueOf(t.Random(s))) }

func (t Marshaled) goType(*emitter) string { return t.Go }

func (t Marshaled) tags() []string { return []string{"as=" + strings.ToLower(t.Form)} }

func (t Marshaled) write(e *emitter, v string) {
	e.counted(4, func() {
		switch e.pass {
		case reserving:
			e.advance(t.Most)
		case sizing:
			e.line("if out, err := %s.Append%s(make([]byte, 0, %d)); err == nil { n += len(out) } else { return -1 }", v, t.Form, t.Most)
		default:
			out := e.name()
			e.line("%s, err%[1]s := %s.Append%s(b)", out, v, t.Form)
			e.refuse("ErrInvalid", "err%s != nil", out)
			if t.Form == "Text" {
				e.refuse("ErrInvalid", "bytes.IndexByte(%s[len(b):], 0) >= 0", out)
			}
			e.line("b = %s", out)
		}
		if t.Form == "Text" {
			e.zeros(1)
		}
	})
	e.at = unknown
}

func (t Marshaled) read(e *emitter, v string) {
	var data string
	if t.Form == "Text" {
		data = e.terminated(0)
	} else {
		data = e.take(e.get(4), 1)
	}
	e.refuse("ErrInvalid", "%s.Unmarshal%s(%s) != nil", v, t.Form, data)
}
