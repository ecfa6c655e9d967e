package gen

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/xtypes"
)

var goPrimitives = map[xtypes.Kind]string{
	xtypes.Bool: "bool", xtypes.Octet: "byte", xtypes.Char: "byte", xtypes.WChar: "uint16",
	xtypes.Int8: "int8", xtypes.Int16: "int16", xtypes.Int32: "int32", xtypes.Int64: "int64",
	xtypes.Uint8: "uint8", xtypes.Uint16: "uint16", xtypes.Uint32: "uint32", xtypes.Uint64: "uint64",
	xtypes.Float32: "float32", xtypes.Float64: "float64", xtypes.String: "string", xtypes.WString: "string",
}

// goType returns the Go type that holds values of t.
func (f *file) goType(t *xtypes.Type) string {
	switch t.Kind {
	case xtypes.Float128:
		return f.qualified(cdrPath, "LongDouble")
	case xtypes.Sequence:
		return "[]" + f.goType(t.Elem)
	case xtypes.Array:
		return dimensions(t.Dims) + f.goType(t.Elem)
	case xtypes.Map:
		return "map[" + f.goType(t.Key) + "]" + f.goType(t.Elem)
	}
	if d := f.declared[t]; d != nil {
		return f.refer(d, d.Name)
	}
	return goPrimitives[t.Kind]
}

func dimensions(dims []uint32) string { return strings.ReplaceAll(fmt.Sprint(dims), " ", "][") }

func (f *file) writeStruct(d *declared) {
	t := d.Type
	f.printf("type %s struct {\n_ struct{} %s\n", d.Name, structTag(f.typeWords(t), ""))
	if t.Base != nil {
		f.printf("%s\n", f.goType(t.Base))
	}
	if t.Kind == xtypes.Union {
		words := appendIf([]string{"discriminator"}, t.DiscriminatorKey, "key")
		f.printf("%s %s %s\n", discriminatorField, f.goType(t.Discriminator), structTag(append(words, refinements(t.Discriminator, t)...), discriminatorJSON))
	}
	for i, name := range d.fieldNames() {
		m := &t.Members[i]
		words := memberWords(t, i)
		if t.IsPlaceholder() && len(words) == 0 {
			break
		}
		words = appendIf(words, cdr.MemberName(name) != m.Name, "name="+m.Name)
		json := m.Name
		if t.Kind == xtypes.Union {
			json += ",omitzero"
		}
		f.printf("%s%s %s %s\n", comment(m.Doc), name, f.fieldType(m), structTag(words, json))
	}
	f.printf("}\n")
	if t.Kind == xtypes.Union {
		f.writeCaseMethods(d)
	}
}

// discriminatorJSON is the key of a union's discriminator, as in package dynamic.
const discriminatorJSON = "_d"

func (f *file) fieldType(m *xtypes.Member) string {
	switch typ := f.goType(m.Type); {
	case m.External || m.Optional && !f.fitsInPlace(m.Type):
		return "*" + typ
	case m.Optional:
		return f.qualified(cdrPath, "Optional") + "[" + typ + "]"
	default:
		return typ
	}
}

// fitsInPlace reports whether t has a finite size when its optional members are
// held in place rather than behind pointers.
func (g *generator) fitsInPlace(t *xtypes.Type) bool {
	if fits, seen := g.inPlace[t]; seen {
		return fits
	}
	g.inPlace[t] = false
	if t.Base != nil && !g.fitsInPlace(t.Base) || (t.Kind == xtypes.Alias || t.Kind == xtypes.Array) && !g.fitsInPlace(t.Elem) {
		return false
	}
	for _, m := range t.Members {
		if !m.External && !g.fitsInPlace(m.Type) {
			return false
		}
	}
	g.inPlace[t] = true
	return true
}

var representationWords = map[xtypes.Representation]string{
	xtypes.XCDR1: "xcdr1", xtypes.XCDR2: "xcdr2", xtypes.XCDR1 | xtypes.XCDR2: "xcdr1|xcdr2",
}

func (c config) typeWords(t *xtypes.Type) []string {
	words := appendIf(nil, t.Kind == xtypes.Union, "union")
	words = appendIf(words, t.Extensibility != xtypes.Final, t.Extensibility.String())
	words = appendIf(words, t.AutoIDHash, "autoid=hash")
	words = appendIf(words, t.Nested, "nested")
	words = appendIf(words, t.Kind == xtypes.Struct && t.Base == nil && len(t.Members) == 0, "empty")
	dialect := cmp.Or(c.dialect, t.Dialect)
	words = appendIf(words, dialect != xtypes.NoDialect, "dialect="+dialect.String())
	words = appendIf(words, t.Representation != 0, "representation="+representationWords[t.Representation])
	return append(words, "name="+t.Name)
}

// memberWords returns the tag of t.Members[i], but for its name.
func memberWords(t *xtypes.Type, i int) (words []string) {
	m := &t.Members[i]
	labels := make([]string, len(m.Labels))
	for j, label := range m.Labels {
		labels[j] = t.Discriminator.FormatValue(xtypes.Value{Int: label})
	}
	words = appendIf(words, len(labels) > 0, "case="+strings.Join(labels, "|"))
	words = appendIf(words, m.DefaultCase, "default")
	words = appendIf(words, m.Key, "key")
	words = appendIf(words, m.Optional, "optional")
	words = appendIf(words, m.Optional && m.External, "external")
	words = appendIf(words, m.MustUnderstand, "mustunderstand")
	words = appendIf(words, m.Hashed && m.HashName == "", "hashid")
	words = appendIf(words, m.Hashed && m.HashName != "", "hashid="+tagText(m.HashName))
	words = appendIf(words, m.ID != t.ImpliedID(i), fmt.Sprint("id=", m.ID))
	words = append(words, refinements(m.Type, t)...)
	for j, v := range []*xtypes.Value{m.Default, m.Min, m.Max} {
		if v != nil {
			words = append(words, [...]string{"default=", "min=", "max="}[j]+m.Type.FormatValue(*v))
		}
	}
	words = appendIf(words, m.Unit != "", "unit="+tagText(m.Unit))
	words = appendIf(words, m.TryConstruct == xtypes.UseDefault, "tryconstruct=use_default")
	return appendIf(words, m.TryConstruct == xtypes.Trim, "tryconstruct=trim")
}

// refinements returns the words that say what the Go type of t leaves open. owner
// is the type that declares it.
func refinements(t, owner *xtypes.Type) (words []string) {
	// Outside maps, as= reaches the one kind of element there is without a prefix.
	var walk func(t *xtypes.Type, level string, inMap bool)
	walk = func(t *xtypes.Type, level string, inMap bool) {
		if isDeclared(t) {
			return
		}
		words = appendIf(words, t.Bound > 0, fmt.Sprint(level, "bound=", t.Bound))
		if t.Key != nil {
			walk(t.Key, level+"key.", true)
		}
		if t.Elem != nil {
			walk(t.Elem, level+"elem.", inMap || t.Key != nil)
		}
		if !inMap {
			level = ""
		}
		as := wireType(t, owner)
		words = appendIf(words, as != "", level+"as="+as)
	}
	walk(t, "", false)
	return words
}

// wireType returns the value of as= for t, if it needs one.
func wireType(t, owner *xtypes.Type) string {
	switch {
	case t.Kind == xtypes.Octet || t.Kind == xtypes.Char || t.Kind == xtypes.WChar:
		return t.Kind.String()
	case t.Kind != xtypes.WString:
		return ""
	case owner.Kind != xtypes.Alias && t.ROSForm == xtypes.IsROSName(owner.Name):
		return "wstring"
	case t.ROSForm:
		return "wstring-ros"
	}
	return "wstring-xtypes"
}

func appendIf(words []string, condition bool, word string) []string {
	if condition {
		return append(words, word)
	}
	return words
}

// tagText quotes text unless it is one plain word.
func tagText(text string) string {
	if checkName(text) == nil {
		return text
	}
	return (&xtypes.Type{Kind: xtypes.String}).FormatValue(xtypes.Value{Text: text})
}

func structTag(words []string, json string) string {
	pairs := appendIf(nil, len(words) > 0, "cdr:"+strconv.Quote(strings.Join(words, ",")))
	tag := strings.Join(appendIf(pairs, json != "", "json:"+strconv.Quote(json)), " ")
	if strconv.CanBackquote(tag) {
		return "`" + tag + "`"
	}
	return strconv.Quote(tag)
}
