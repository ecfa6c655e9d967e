package rosmsg

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/cdr/cdr/xtypes"
)

// message is a definition whose references are not yet resolved.
type message struct {
	fields, constants []declaration
	comments          []string
	fromIDL           *xtypes.Type // has what only IDL can say of it, or is nil
}

func (m *message) isEmpty() bool { return len(m.fields)+len(m.constants) == 0 }

// isDerived reports whether ROS 2 makes m from a service or an action, so that no text spells it.
func (m *message) isDerived() bool { return len(m.fields) > 0 && m.fields[0].at.number == 0 }

// declaration is a field or a constant.
type declaration struct {
	at   cursor
	name string
	// typ is complete unless ref is set; then the message that ref names takes the
	// place of typ, or of its nil Elem.
	typ   *xtypes.Type
	ref   typeName
	value *xtypes.Value

	comments []string // each with its "#"
	indented *message // what the lines indented below a field of type ref declare
}

func (d *declaration) isSpelledOut() bool { return d.indented != nil && !d.indented.isEmpty() }

// primitive is a built-in type of .msg text, with its number in type descriptions.
type primitive struct {
	name string
	id   int
}

var primitives = map[xtypes.Kind]primitive{
	xtypes.Int8: {"int8", 2}, xtypes.Uint8: {"uint8", 3},
	xtypes.Int16: {"int16", 4}, xtypes.Uint16: {"uint16", 5},
	xtypes.Int32: {"int32", 6}, xtypes.Uint32: {"uint32", 7},
	xtypes.Int64: {"int64", 8}, xtypes.Uint64: {"uint64", 9},
	xtypes.Float32: {"float32", 10}, xtypes.Float64: {"float64", 11},
	xtypes.Bool: {"bool", 15}, xtypes.Octet: {"byte", 16},
	xtypes.String: {"string", 17}, xtypes.WString: {"wstring", 18},
	// Only IDL can declare these.
	xtypes.Float128: {"", 12}, xtypes.Char: {"", 13}, xtypes.WChar: {"", 14},
}

var kindsByName = func() map[string]xtypes.Kind {
	kinds := map[string]xtypes.Kind{"char": xtypes.Uint8}
	for kind, p := range primitives {
		if p.name != "" {
			kinds[p.name] = kind
		}
	}
	return kinds
}()

// ros1Types are the ROS 1 primitives that became messages.
var ros1Types = map[string]typeName{
	"time":     {"builtin_interfaces", "msg", "Time"},
	"duration": {"builtin_interfaces", "msg", "Duration"},
}

func parseDeclaration(c *cursor) (d declaration, constant bool, err error) {
	d.at = *c
	d.typ, d.ref, err = parseType(c)
	if err != nil {
		return d, false, err
	}
	if c.atEnd() {
		return d, false, c.errorf("expected a name after the type")
	}
	nameAt := *c
	d.name = c.until(func(r rune) bool { return unicode.IsSpace(r) || r == '=' || r == '#' })
	switch {
	case strings.Contains(d.name, "["):
		return d, false, nameAt.errorf("brackets follow the type, as in \"int32[3] name\"")
	case !isIdentifier(d.name):
		return d, false, nameAt.errorf("%.80q is not a name: use letters, digits and underscores", d.name)
	}
	constant = c.accept("=")
	switch empty := c.atEnd(); {
	case empty && !constant:
		return d, false, nil
	case d.ref.base != "":
		return d, false, c.errorf("%s is a message, so it cannot have a value", d.name)
	case constant && d.typ.Elem != nil:
		return d, false, d.at.errorf("constant %s cannot be an array; a default value has no \"=\"", d.name)
	}
	value, err := parseValue(c, d.typ)
	d.value = &value
	return d, constant, err
}

func parseType(c *cursor) (t *xtypes.Type, ref typeName, err error) {
	start := *c
	word := c.until(func(r rune) bool { return unicode.IsSpace(r) || r == '[' || r == '<' || r == '#' })
	if kind, ok := kindsByName[word]; ok {
		t = &xtypes.Type{Kind: kind, ROSForm: kind == xtypes.WString}
	} else if ref, ok = ros1Types[word]; !ok {
		ref, err = parseName(word)
		if err != nil {
			return nil, ref, start.fault(err, "%v", err)
		}
	}
	if t != nil && isText(t) && c.accept("<=") {
		t.Bound, err = parseSize(c)
		if err != nil {
			return nil, ref, err
		}
	}
	if !c.accept("[") {
		return t, ref, nil
	}
	t = &xtypes.Type{Kind: xtypes.Sequence, Elem: t}
	if c.accept("]") {
		return t, ref, nil
	}
	bounded := c.accept("<=")
	size, err := parseSize(c)
	switch {
	case err != nil:
		return nil, ref, err
	case !c.accept("]"):
		return nil, ref, c.errorf("expected \"]\"")
	case bounded:
		t.Bound = size
	default:
		t.Kind, t.Dims = xtypes.Array, []uint32{size}
	}
	return t, ref, nil
}

func parseSize(c *cursor) (uint32, error) {
	c.skipSpace()
	start := *c
	size, err := strconv.ParseUint(c.until(func(r rune) bool { return !isWordChar(r) }), 10, 32)
	if err != nil || size == 0 {
		return 0, start.errorf("expected a size from 1 to 4294967295")
	}
	return uint32(size), nil
}

func isText(t *xtypes.Type) bool { return t.Kind == xtypes.String || t.Kind == xtypes.WString }

// overlaps reports whether two definitions have a field's name in common, or both have no field.
func (m *message) overlaps(other *message) bool {
	names := map[string]bool{}
	for _, f := range m.fields {
		names[f.name] = true
	}
	return len(m.fields)+len(other.fields) == 0 || slices.ContainsFunc(other.fields, func(f declaration) bool { return names[f.name] })
}

// sameFields reports whether two definitions from package pkg describe the same bytes.
func (m *message) sameFields(other *message, pkg string) bool {
	return slices.EqualFunc(m.fields, other.fields, func(a, b declaration) bool {
		return a.name == b.name && a.ref.in(pkg) == b.ref.in(pkg) && a.typ.String() == b.typ.String()
	})
}
