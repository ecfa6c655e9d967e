package rosmsg

import (
	"errors"
	"regexp"
	"strconv"
	"strings"

	"github.com/cdr/cdr/xtypes"
)

// parseValue reads the rest of a line as a default or constant of type t.
func parseValue(c *cursor, t *xtypes.Type) (v xtypes.Value, err error) {
	start := *c
	if t.Elem == nil {
		v, err = parseScalar(c, t, "#")
	} else {
		v.Elems, err = parseList(c, t.Elem)
	}
	if err != nil {
		return v, err
	}
	if !c.atEnd() {
		return v, c.errorf("unexpected text after the value; inside quotes, write a quote as \\\" or \\'")
	}
	if err := t.CheckValue(v); err != nil {
		return v, start.errorf("%v", err)
	}
	return v, nil
}

func parseList(c *cursor, elem *xtypes.Type) ([]xtypes.Value, error) {
	if !c.accept("[") {
		return nil, c.errorf("expected a list such as [1, 2]")
	}
	var values []xtypes.Value
	for !c.accept("]") {
		if c.atEnd() {
			return nil, c.errorf("the list has no closing \"]\"")
		}
		if strings.HasPrefix(c.rest(), ",") {
			return nil, c.errorf("expected a value before \",\"")
		}
		v, err := parseScalar(c, elem, "#,]")
		if err != nil {
			return nil, err
		}
		values = append(values, v)
		if !c.accept(",") && !c.atEnd() && c.rest()[0] != ']' {
			return nil, c.errorf("expected \",\" or \"]\"")
		}
	}
	return values, nil
}

// parseScalar reads one value. Unless it is quoted, it ends at any of stops.
func parseScalar(c *cursor, t *xtypes.Type, stops string) (v xtypes.Value, err error) {
	start := *c
	if isText(t) && strings.IndexAny(c.rest(), `"'`) == 0 {
		v.Text, err = parseQuoted(c)
		return v, err
	}
	text := strings.TrimSpace(c.until(func(r rune) bool { return strings.ContainsRune(stops, r) }))
	switch {
	case isText(t):
		v.Text = unescape(text)
	case t.Kind.IsFloat():
		v.Float, err = strconv.ParseFloat(text, 8*t.ScalarSize())
	case t.Kind != xtypes.Bool:
		// Decimal comes first, since ROS 2 reads 010 as ten.
		v.Int, err = parseInteger(text, 10, t)
		if errors.Is(err, strconv.ErrSyntax) {
			v.Int, err = parseInteger(text, 0, t)
		}
	case text == "1" || strings.EqualFold(text, "true"):
		v.Int = 1
	case text != "0" && !strings.EqualFold(text, "false"):
		err = strconv.ErrSyntax
	}
	if err != nil {
		return v, start.errorf("%.80q is not a value of %s", text, primitives[t.Kind].name)
	}
	return v, nil
}

func parseInteger(text string, base int, t *xtypes.Type) (int64, error) {
	if t.Kind.IsSigned() {
		return strconv.ParseInt(text, base, 8*t.ScalarSize())
	}
	n, err := strconv.ParseUint(strings.TrimPrefix(text, "+"), base, 8*t.ScalarSize())
	return int64(n), err
}

func parseQuoted(c *cursor) (string, error) {
	text := c.rest()
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case text[0]:
			c.offset += i + 1
			return unescape(text[1:i]), nil
		}
	}
	return "", c.errorf("the text has no closing %s", text[:1])
}

// escape matches the escapes of Python, by which ROS 2 reads a string's value.
var escape = regexp.MustCompile(`\\([\\'"abfnrtv]|[0-7]{1,3}|x[[:xdigit:]]{2}|u[[:xdigit:]]{4}|U[[:xdigit:]]{8})`)

// unescape resolves escapes. Any other backslash stays.
func unescape(text string) string {
	return escape.ReplaceAllStringFunc(text, func(match string) string {
		if code, err := strconv.ParseInt(match[1:], 8, 32); err == nil {
			return string(rune(code))
		}
		// Given as the quote, either kind of quote may be escaped.
		if r, _, _, err := strconv.UnquoteChar(match, match[1]); err == nil {
			return string(r)
		}
		return match
	})
}
