package idl

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cdr/cdr/xtypes"
)

// printer spells declarations. It keeps the enumerators of each enum by value, since
// a union may have a label for every one.
type printer map[*xtypes.Type]map[int64]string

func (p printer) enumerator(t *xtypes.Type, value int64) string {
	if p[t] == nil {
		p[t] = map[int64]string{}
		for _, l := range t.Literals {
			p[t][int64(l.Value)] = l.Name
		}
	}
	return p[t][value]
}

var representationWords = [...]string{xtypes.XCDR1: "XCDR1", xtypes.XCDR2: "XCDR2", xtypes.XCDR1 | xtypes.XCDR2: "XCDR1 | XCDR2"}

// declaration returns the lines that define a named type.
func (p printer) declaration(t *xtypes.Type) string {
	if t.Kind == xtypes.Alias {
		return "typedef " + declarator(t.Elem, localName(t)) + ";\n"
	}
	var b strings.Builder
	b.WriteString("@" + t.Extensibility.String())
	if t.Nested {
		b.WriteString(" @nested")
	}
	if t.AutoIDHash {
		b.WriteString(" @autoid(HASH)")
	}
	if t.Representation != 0 {
		b.WriteString(" @data_representation(" + representationWords[t.Representation&(xtypes.XCDR1|xtypes.XCDR2)] + ")")
	}
	if t.BitBound != 0 && t.BitBound != 32 {
		fmt.Fprintf(&b, " @bit_bound(%d)", t.BitBound)
	}
	fmt.Fprintf(&b, "\n%v %s", t.Kind, localName(t))
	switch {
	case t.Base != nil:
		b.WriteString(" : " + typeText(t.Base))
	case t.DiscriminatorKey:
		b.WriteString(" switch (@key " + typeText(t.Discriminator) + ")")
	case t.Discriminator != nil:
		b.WriteString(" switch (" + typeText(t.Discriminator) + ")")
	}
	b.WriteString(" {\n")
	writeLiterals(&b, t)
	writeBitfields(&b, t)
	for i := range t.Members {
		p.writeMember(&b, t, i)
	}
	b.WriteString("};\n")
	return b.String()
}

func typeText(t *xtypes.Type) string {
	if t.Name != "" {
		return absolute(t.Name)
	}
	var args []string
	for c := range t.Children() {
		args = append(args, typeText(c))
	}
	if t.Bound > 0 {
		args = append(args, fmt.Sprint(t.Bound))
	}
	if args == nil {
		return t.Kind.String()
	}
	text := t.Kind.String() + "<" + strings.Join(args, ", ")
	if strings.HasSuffix(text, ">") {
		text += " " // idlc reads ">>" as a shift
	}
	return text + ">"
}

func declarator(t *xtypes.Type, name string) string {
	if t.Kind != xtypes.Array {
		return typeText(t) + " " + name
	}
	text := []byte(typeText(t.Elem) + " " + name)
	for _, d := range t.Dims {
		text = fmt.Appendf(text, "[%d]", d)
	}
	return string(text)
}

func writeLiterals(b *strings.Builder, t *xtypes.Type) {
	// Vendors differ on the value that follows an explicit one, so it is all or none.
	explicit := false
	for i, l := range t.Literals {
		explicit = explicit || int(l.Value) != i
	}
	for i, l := range t.Literals {
		b.WriteString(indent)
		switch {
		case explicit && t.Kind == xtypes.Enum:
			fmt.Fprintf(b, "@value(%d) ", l.Value)
		case explicit:
			fmt.Fprintf(b, "@position(%d) ", l.Value)
		}
		if l.Default && t.Kind == xtypes.Enum {
			b.WriteString("@default_literal ")
		}
		if b.WriteString(escape(l.Name)); i < len(t.Literals)-1 {
			b.WriteByte(',')
		}
		b.WriteByte('\n')
	}
}

func writeBitfields(b *strings.Builder, t *xtypes.Type) {
	for _, f := range t.Bitfields {
		fmt.Fprintf(b, "%sbitfield<%d", indent, f.Bits)
		if f.Holder != smallestHolder(f.Bits) && holds(f.Holder, f.Bits) {
			fmt.Fprintf(b, ", %v", f.Holder)
		}
		if b.WriteByte('>'); f.Name != "" {
			b.WriteString(" " + escape(f.Name))
		}
		b.WriteString(";\n")
	}
}

func (p printer) writeMember(b *strings.Builder, t *xtypes.Type, i int) {
	m := &t.Members[i]
	line := indent
	if t.Kind == xtypes.Union {
		for _, label := range m.Labels {
			b.WriteString(indent + "case " + p.literal(t.Discriminator, xtypes.Value{Int: label}) + ":\n")
		}
		if m.DefaultCase {
			b.WriteString(indent + "default:\n")
		}
		line += indent
	}
	leading, trailing := p.memberAnnotations(t, i)
	line += strings.Join(append(leading, declarator(m.Type, escape(m.Name))), " ") + ";"
	b.WriteString(line)
	for i, note := range trailing {
		if i > 0 {
			b.WriteString("\n" + strings.Repeat(" ", utf8.RuneCountInString(line)))
		}
		b.WriteString(" //" + note)
	}
	b.WriteByte('\n')
}

// memberAnnotations returns those that stand before a member, and those that idlc
// would refuse there. The latter follow it in XTypes' comment form, which idlc skips.
func (p printer) memberAnnotations(t *xtypes.Type, i int) (leading, trailing []string) {
	m := &t.Members[i]
	add := func(wanted, portable bool, note string) {
		switch {
		case wanted && portable:
			leading = append(leading, note)
		case wanted:
			trailing = append(trailing, note)
		}
	}
	isImplied := m.ID == t.ImpliedID(i)
	hashID := "@hashid"
	if m.HashName != "" {
		hashID += "(" + quote(m.HashName, false) + ")"
	}
	resolved := m.Type.Resolve()
	hasBound := resolved.Kind == xtypes.String || resolved.Kind == xtypes.Sequence

	add(!isImplied, true, fmt.Sprintf("@id(%d)", m.ID))
	add(isImplied && m.Hashed, true, hashID)
	add(m.Key, true, "@key")
	add(m.Optional, true, "@optional")
	add(m.External, true, "@external")
	add(m.MustUnderstand, t.Kind == xtypes.Struct && t.Extensibility == xtypes.Mutable, "@must_understand")
	add(m.TryConstruct == xtypes.UseDefault, true, "@try_construct(USE_DEFAULT)")
	add(m.TryConstruct == xtypes.Trim, hasBound && m.Type == resolved && resolved.Bound > 0, "@try_construct(TRIM)")
	add(m.Unit != "", true, "@unit("+quote(m.Unit, false)+")")
	if v := m.Default; v != nil {
		portable := t.Kind == xtypes.Struct && !m.Optional && isPortable(resolved, *v)
		add(true, portable, "@default("+p.literal(m.Type, *v)+")")
	}
	for i, v := range []*xtypes.Value{m.Min, m.Max} {
		if v != nil && resolved.ScalarSize() > 0 {
			portable := (m.Type.Kind.IsInteger() || m.Type.Kind.IsFloat()) && isPortable(resolved, *v)
			add(true, portable, []string{"@min(", "@max("}[i]+p.literal(m.Type, *v)+")")
		}
	}
	return leading, trailing
}

// isPortable reports whether idlc takes v as an annotation's argument.
func isPortable(t *xtypes.Type, v xtypes.Value) bool {
	if t.Kind.IsFloat() {
		return !math.IsNaN(v.Float) && !math.IsInf(v.Float, 0)
	}
	return t.Kind.IsPrimitive() && (!t.Kind.IsSigned() || v.Int > math.MinInt32) ||
		t.Kind == xtypes.String || t.Kind == xtypes.WString
}

// literal spells a value as a constant expression.
func (p printer) literal(t *xtypes.Type, v xtypes.Value) string {
	switch t = t.Resolve(); t.Kind {
	case xtypes.Bool:
		return strings.ToUpper(t.FormatValue(v))
	case xtypes.Char, xtypes.WChar:
		return quoteCharacter(v.Int, t.Kind == xtypes.WChar)
	case xtypes.String, xtypes.WString:
		return quote(v.Text, t.Kind == xtypes.WString)
	case xtypes.Float32, xtypes.Float64, xtypes.Float128:
		return floatLiteral(t, v)
	case xtypes.Enum:
		if name := p.enumerator(t, v.Int); name != "" {
			scope, _ := splitName(t.Name)
			return absolute(scope + name)
		}
	case xtypes.Array, xtypes.Sequence:
		items := make([]string, len(v.Elems))
		for i, e := range v.Elems {
			items[i] = p.literal(t.Elem, e)
		}
		return "[" + strings.Join(items, ", ") + "]"
	}
	return t.FormatValue(v)
}

func floatLiteral(t *xtypes.Type, v xtypes.Value) string {
	text := t.FormatValue(v)
	// Compilers read a double and round that, which the shortest digits of a few
	// floats do not survive.
	if f, _ := strconv.ParseFloat(text, 64); t.Kind == xtypes.Float32 && float64(float32(f)) != v.Float {
		text = strconv.FormatFloat(v.Float, 'g', -1, 64)
	}
	if !strings.ContainsAny(text, ".eIN") {
		text += ".0"
	}
	return text
}

func quoteCharacter(code int64, wide bool) string {
	text := fmt.Sprintf(`'\%03o'`, code)
	switch {
	case code >= ' ' && code <= '~' && code != '\'' && code != '\\':
		text = fmt.Sprintf("'%c'", code)
	case !utf8.ValidRune(rune(code)):
		return fmt.Sprint(code)
	case code > 0xff:
		text = fmt.Sprintf(`'\u%04x'`, code)
	}
	if wide {
		return "L" + text
	}
	return text
}

// quote writes a string literal on one line. Escapes have a fixed length, so that
// they cannot swallow the character after them.
func quote(text string, wide bool) string {
	var b strings.Builder
	if wide {
		b.WriteByte('L')
	}
	b.WriteByte('"')
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case r == '"' || r == '\\':
			b.WriteString(`\` + text[:size])
		case unicode.IsPrint(r) && r != utf8.RuneError || wide && r > 0xffff:
			b.WriteRune(r)
		case wide:
			fmt.Fprintf(&b, `\u%04x`, r)
		default:
			for _, c := range []byte(text[:size]) {
				fmt.Fprintf(&b, `\%03o`, c)
			}
		}
		text = text[size:]
	}
	return b.String() + `"`
}
