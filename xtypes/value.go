package xtypes

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// Value is a constant, a default or a label. Its type says which field counts.
type Value struct {
	// Int holds a boolean (0 or 1), integer, character code, enumerator value,
	// bitmask or bitset. A uint64 above math.MaxInt64 is held as its bits.
	Int   int64
	Float float64 // already rounded to 32 bits for a float
	Text  string  // string, wstring
	Elems []Value // sequence; array, all dimensions in one list
}

// Range returns the least and greatest number that a boolean, integer,
// character, enum, bitmask or bitset has room for on the wire.
func (t *Type) Range() (least int64, greatest uint64) {
	spare := 64 - 8*t.ScalarSize()
	switch {
	case t.Kind == Bool:
		return 0, 1
	case t.Kind.IsSigned():
		return math.MinInt64 >> spare, math.MaxInt64 >> spare
	}
	return 0, math.MaxUint64 >> spare
}

// CheckValue returns why v is not a value of t, or nil. Structs, unions and maps
// have no constant values.
func (t *Type) CheckValue(v Value) error { return t.checkValue(v, nil) }

// enumValues spares a search of the enumerators for each of many values. A nil
// one keeps nothing.
type enumValues map[*Type]map[int64]bool

func (e enumValues) has(enum *Type, value int64) bool {
	if e == nil {
		return slices.ContainsFunc(enum.Literals, func(l Literal) bool { return int64(l.Value) == value })
	}
	if e[enum] == nil {
		e[enum] = make(map[int64]bool, len(enum.Literals))
		for _, l := range enum.Literals {
			e[enum][int64(l.Value)] = true
		}
	}
	return e[enum][value]
}

func (t *Type) checkValue(v Value, enums enumValues) error {
	t = t.Resolve()
	length := len(v.Elems)
	switch {
	case t.Kind.IsFloat():
		return nil
	case t.Kind == Enum:
		if !enums.has(t, v.Int) {
			return fmt.Errorf("%d is not a value of enum %v", v.Int, t)
		}
		return nil
	case t.ScalarSize() > 0:
		if least, greatest := t.Range(); t.ScalarSize() < 8 && (v.Int < least || v.Int > int64(greatest)) {
			return fmt.Errorf("%d is out of range for %v", v.Int, t)
		}
		return nil
	case t.Kind == String || t.Kind == WString:
		if strings.Contains(v.Text, "\x00") {
			return fmt.Errorf("%q contains a NUL", v.Text)
		}
		length = len(v.Text)
		if t.Kind == WString {
			if !utf8.ValidString(v.Text) {
				return fmt.Errorf("%q is not valid UTF-8", v.Text)
			}
			length = len(utf16.Encode([]rune(v.Text)))
		}
	case t.Kind == Array && t.Len() != int64(length):
		return fmt.Errorf("%v needs %d values, not %d", t, t.Len(), length)
	case t.Kind != Array && t.Kind != Sequence:
		return fmt.Errorf("a %v has no constant values", t.Kind)
	}
	if t.Bound > 0 && int64(length) > int64(t.Bound) {
		return fmt.Errorf("length %d exceeds the bound of %v", length, t)
	}
	if t.Elem != nil {
		for _, e := range v.Elems {
			if err := t.Elem.checkValue(e, enums); err != nil {
				return err
			}
		}
	}
	return nil
}

// ParseValue reads a value of t as struct tags write it: true, -3, 0x1f, 2.5, an
// enumerator's name, 'a' for a character, bare or 'quoted' text with Go's
// escapes, and [a,b] for an array or sequence.
func (t *Type) ParseValue(text string) (Value, error) {
	v, err := t.Resolve().parseValue(strings.TrimSpace(text))
	if err != nil {
		return Value{}, fmt.Errorf("%q is not a value of %v", text, t)
	}
	return v, t.CheckValue(v)
}

func (t *Type) parseValue(text string) (v Value, err error) {
	literal := slices.IndexFunc(t.Literals, func(l Literal) bool { return l.Name == text })
	switch {
	case t.Kind == Enum && literal >= 0:
		v.Int = int64(t.Literals[literal].Value)
	case t.Kind == Bool:
		var set bool
		set, err = strconv.ParseBool(text)
		if set {
			v.Int = 1
		}
	case t.Kind.IsFloat():
		v.Float, err = strconv.ParseFloat(text, min(64, 8*t.ScalarSize()))
	case t.Kind == String || t.Kind == WString:
		v.Text, err = unquote(text)
	case (t.Kind == Char || t.Kind == WChar) && strings.HasPrefix(text, "'"):
		text, err = unquote(text)
		runes := []rune(text)
		if len(runes) != 1 {
			return v, strconv.ErrSyntax
		}
		v.Int = int64(runes[0])
	case t.Kind.IsSigned():
		v.Int, err = strconv.ParseInt(text, 0, 64)
	case t.ScalarSize() > 0:
		var bits uint64 // Only a 64-bit type may use the sign bit of Int.
		bits, err = strconv.ParseUint(text, 0, max(63, 8*t.ScalarSize()))
		v.Int = int64(bits)
	case (t.Kind == Array || t.Kind == Sequence) && strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]"):
		for _, item := range SplitList(text[1:len(text)-1], ',') {
			e, err := t.Elem.Resolve().parseValue(item)
			if err != nil {
				return v, err
			}
			v.Elems = append(v.Elems, e)
		}
	default:
		err = strconv.ErrSyntax
	}
	return v, err
}

// FormatValue writes v in the form that [Type.ParseValue] reads.
func (t *Type) FormatValue(v Value) string {
	t = t.Resolve()
	literal := slices.IndexFunc(t.Literals, func(l Literal) bool { return int64(l.Value) == v.Int })
	switch {
	case t.Kind == Enum && literal >= 0:
		return t.Literals[literal].Name
	case t.Kind == Bool:
		return strconv.FormatBool(v.Int != 0)
	case t.Kind.IsFloat():
		return strconv.FormatFloat(v.Float, 'g', -1, min(64, 8*t.ScalarSize()))
	case t.Kind == String || t.Kind == WString:
		return quote(v.Text)
	case (t.Kind == Char || t.Kind == WChar) && v.Int >= ' ' && v.Int <= '~':
		return quote(string(rune(v.Int)))
	case t.Kind.IsSigned():
		return strconv.FormatInt(v.Int, 10)
	case t.Kind == Array || t.Kind == Sequence:
		items := make([]string, len(v.Elems))
		for i, e := range v.Elems {
			items[i] = t.Elem.FormatValue(e)
		}
		return "[" + strings.Join(items, ",") + "]"
	}
	return strconv.FormatUint(uint64(v.Int), 10)
}

// SplitList splits a tag's text at each separator outside 'quotes' and
// [brackets], and trims the items. Blank text has no items.
func SplitList(text string, separator byte) []string {
	if strings.TrimSpace(text) == "" {
		return nil
	}
	var items []string
	start, depth, quoted := 0, 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case quoted && c == '\\':
			i++
		case c == '\'':
			quoted = !quoted
		case quoted:
		case c == '[':
			depth++
		case c == ']':
			depth--
		case c == separator && depth == 0:
			items = append(items, strings.TrimSpace(text[start:i]))
			start = i + 1
		}
	}
	return append(items, strings.TrimSpace(text[start:]))
}

var singleQuoted = strings.NewReplacer(`\\`, `\\`, `\"`, `"`, `'`, `\'`)

func quote(text string) string {
	double := strconv.Quote(text)
	return "'" + singleQuoted.Replace(double[1:len(double)-1]) + "'"
}

func unquote(text string) (string, error) {
	rest, quoted := strings.CutPrefix(text, "'")
	if !quoted {
		if strings.ContainsAny(text, "'[]") {
			return "", strconv.ErrSyntax
		}
		return text, nil
	}
	var out []byte
	for rest != "'" {
		r, multibyte, tail, err := strconv.UnquoteChar(rest, '\'')
		if err != nil {
			return "", err
		}
		rest = tail
		if multibyte {
			out = append(out, string(r)...)
		} else {
			out = append(out, byte(r))
		}
	}
	return string(out), nil
}
