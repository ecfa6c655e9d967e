package gen

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/cdr/cdr/xtypes"
)

// groupConstants sorts the constants by the ROS 2 message that owns them. The
// others are under "".
func (f *file) groupConstants() map[string][]xtypes.Constant {
	groups := map[string][]xtypes.Constant{"": nil}
	for _, d := range f.types {
		groups[d.Type.Name] = nil
	}
	for _, c := range f.constants {
		owner := ownerOf(c)
		if _, known := groups[owner]; !known {
			owner = ""
		}
		groups[owner] = append(groups[owner], c)
	}
	return groups
}

// ownerOf returns the name of the ROS 2 message that c would belong to, or "".
func ownerOf(c xtypes.Constant) string {
	scope, _ := splitScope(c.Name)
	if owner, ok := strings.CutSuffix(scope, "_Constants"); ok {
		return owner
	}
	return ""
}

// writeConstants declares constants, each with the Go name of its owner before its own.
func (f *file) writeConstants(owner string, constants []xtypes.Constant) {
	uses := map[string]int{}
	for _, c := range constants {
		_, last := splitScope(c.Name)
		uses[camel(last)]++
	}
	var consts, vars strings.Builder
	for _, c := range constants {
		scope, last := splitScope(c.Name)
		name := owner + camel(last)
		if owner == "" && uses[name] > 1 {
			name = f.prefix(scope) + name
		}
		name = f.names.claim(exported(name))
		if value := f.literal(c.Type, c.Value); isConstant(c.Type, c.Value) {
			fmt.Fprintf(&consts, "%s%s %s = %s\n", comment(c.Doc), name, f.goType(c.Type), value)
		} else {
			fmt.Fprintf(&vars, "%s%s = %s\n", comment(c.Doc), name, f.typedLiteral(c.Type, c.Value))
		}
	}
	if owner == "" {
		owner = "the schema"
	}
	if consts.Len() > 0 {
		f.printf("\n// The constants of %s.\nconst (\n%s)\n", owner, &consts)
	}
	if vars.Len() > 0 {
		f.printf("\n// The constants of %s that Go has no constant for.\nvar (\n%s)\n", owner, &vars)
	}
}

func isConstant(t *xtypes.Type, v xtypes.Value) bool {
	t = t.Resolve()
	return t.Elem == nil && t.Kind != xtypes.Float128 && (!t.Kind.IsFloat() || isPlainFloat(v.Float))
}

func isPlainFloat(x float64) bool {
	return !math.IsNaN(x) && !math.IsInf(x, 0) && (x != 0 || !math.Signbit(x))
}

// typedLiteral is literal for a place that gives it no type.
func (f *file) typedLiteral(t *xtypes.Type, v xtypes.Value) string {
	if isConstant(t, v) {
		return f.goType(t) + "(" + f.literal(t, v) + ")"
	}
	return f.literal(t, v)
}

// literal returns an expression for v that is assignable to the Go type of t.
func (f *file) literal(t *xtypes.Type, v xtypes.Value) string {
	switch base := t.Resolve(); {
	case base.Kind == xtypes.Enum:
		d := f.declared[base]
		return f.convert(t, base, f.refer(d, d.literals[int32(v.Int)]))
	case base.Kind == xtypes.Float128:
		return f.convert(t, base, f.qualified(cdrPath, "LongDoubleOf")+"("+f.float(v.Float, 64)+")")
	case base.Kind.IsFloat() && !isPlainFloat(v.Float):
		return f.goType(t) + "(" + f.float(v.Float, 64) + ")"
	case base.Kind.IsFloat():
		return f.float(v.Float, 8*base.ScalarSize())
	case base.Kind == xtypes.String || base.Kind == xtypes.WString:
		return strconv.Quote(v.Text)
	case base.Kind == xtypes.Char || base.Kind == xtypes.WChar:
		if v.Int <= '~' {
			return strconv.QuoteRune(rune(v.Int))
		}
		return fmt.Sprintf("%#x", v.Int)
	case base.Elem != nil:
		return f.goType(t) + f.list(base.Elem, base.Dims, v.Elems)
	}
	return t.FormatValue(v)
}

// list returns the braces of a composite literal, nested by dims.
func (f *file) list(elem *xtypes.Type, dims []uint32, values []xtypes.Value) string {
	var items []string
	for len(values) > 0 && len(dims) <= 1 {
		items, values = append(items, f.literal(elem, values[0])), values[1:]
	}
	if len(values) > 0 {
		for row := len(values) / int(dims[0]); len(values) > 0; values = values[row:] {
			items = append(items, f.list(elem, dims[1:], values[:row]))
		}
	}
	return "{" + strings.Join(items, ", ") + "}"
}

func (f *file) float(x float64, bits int) string {
	switch {
	case isPlainFloat(x):
		return strconv.FormatFloat(x, 'g', -1, bits)
	case math.IsNaN(x):
		// math.NaN has a payload, which other languages' NaN lacks.
		return f.qualified("math", "Float64frombits") + "(0x7ff8 << 48)"
	case x == 0:
		return f.qualified("math", "Copysign") + "(0, -1)"
	}
	return fmt.Sprintf("%s(%v)", f.qualified("math", "Inf"), math.Copysign(1, x))
}

// convert returns an expression of type from as one of its typedef to.
func (f *file) convert(to, from *xtypes.Type, expression string) string {
	if to == from {
		return expression
	}
	return f.goType(to) + "(" + expression + ")"
}

// constructor returns the name of the function that gives the default of d, or ""
// if that is the zero value. A default that would contain itself stops at zero.
func (d *declared) constructor() string {
	if d.visited {
		return d.Constructor
	}
	d.visited = true
	f, t := d.file, d.Type
	switch {
	case d.aliasOf != nil:
		if name := d.aliasOf.constructor(); name != "" {
			d.initial = f.refer(d.aliasOf, name) + "()"
		}
	case t.Kind == xtypes.Struct || t.Kind == xtypes.Union:
		if fields := f.initialFields(d); len(fields) > 0 {
			d.initial = d.Name + "{\n" + strings.Join(fields, ",\n") + ",\n}"
		}
	case t.Kind == xtypes.Alias:
		if initial := f.initial(t.Elem); initial != "" {
			d.initial = d.Name + "(" + initial + ")"
		}
	}
	if d.initial != "" {
		d.Constructor = f.names.claim("New" + d.Name)
	}
	return d.Constructor
}

func (f *file) initialFields(d *declared) (fields []string) {
	add := func(name, value string) { fields = appendIf(fields, value != "", name+": "+value) }
	t, selected := d.Type, -1
	if t.Base != nil {
		add(f.declared[t.Base].Name, f.initial(t.Base))
	}
	if t.Kind == xtypes.Union {
		add(discriminatorField, f.initial(t.Discriminator))
		var label int64
		if discriminator := t.Discriminator.Resolve(); discriminator.Kind == xtypes.Enum {
			label = int64(discriminator.DefaultLiteral().Value)
		}
		selected = t.Case(label)
	}
	for i, name := range d.fieldNames() {
		if m := &t.Members[i]; !m.Optional && (t.Kind == xtypes.Struct || i == selected) {
			add(name, f.initialMember(m))
		}
	}
	return fields
}

func (f *file) initialMember(m *xtypes.Member) string {
	switch {
	case m.Default != nil && m.External:
		return "new(" + f.typedLiteral(m.Type, *m.Default) + ")"
	case m.Default != nil:
		return f.literal(m.Type, *m.Default)
	}
	initial := f.initial(m.Type)
	if !m.External {
		return initial
	}
	if initial == "" {
		initial = f.goType(m.Type)
	}
	return "new(" + initial + ")"
}

// initial returns an expression for the default of t, or "" for the zero value.
func (f *file) initial(t *xtypes.Type) string {
	switch d := f.declared[t]; {
	case t.Kind == xtypes.Enum && t.DefaultLiteral().Value != 0:
		return f.refer(d, d.literals[t.DefaultLiteral().Value])
	case d != nil && d.constructor() != "":
		return f.refer(d, d.Constructor) + "()"
	case t.Kind != xtypes.Array:
		return ""
	}
	body, element := f.initial(t.Elem), "a"
	if body == "" {
		return ""
	}
	loops := ""
	for i := range t.Dims {
		loops += fmt.Sprintf("for i%d := range %s {\n", i, element)
		element += fmt.Sprintf("[i%d]", i)
	}
	return fmt.Sprintf("func() (a %s) {\n%s%s = %s\n%sreturn a\n}()", f.goType(t), loops, element, body, strings.Repeat("}\n", len(t.Dims)))
}
