package gen

import (
	"fmt"
	"strings"

	"github.com/cdr/cdr/xtypes"
)

func (f *file) writeType(d *declared) {
	t := d.Type
	if xtypes.IsROSName(t.Name) && t.Kind == xtypes.Struct {
		f.printf("\n// %s is the ROS 2 type %s.\n", d.Name, strings.ReplaceAll(t.Name, "::", "/"))
	} else {
		f.printf("\n// %s is the %v %s.\n", d.Name, t.Kind, t.Name)
	}
	if t.Doc != "" {
		f.printf("//\n%s", comment(t.Doc))
	}
	if d.aliasOf != nil {
		f.writeAlias(d)
		return
	}
	switch t.Kind {
	case xtypes.Enum:
		f.writeEnum(d)
	case xtypes.Bitmask:
		f.writeBitmask(d)
	case xtypes.Bitset:
		f.writeBitset(d)
	case xtypes.Alias:
		f.writeTypedef(d)
	default:
		f.writeStruct(d)
	}
}

// writeAlias makes another package's type, and its enumerators or flags, known in this one.
func (f *file) writeAlias(d *declared) {
	f.printf("type %s = %s\n", d.Name, f.refer(d.aliasOf, d.aliasOf.Name))
	f.writeLiterals(d, func(l xtypes.Literal) string { return f.refer(d.aliasOf, d.aliasOf.literals[l.Value]) })
}

// writeLiterals declares the enumerators or flags of d.
func (f *file) writeLiterals(d *declared, value func(xtypes.Literal) string) {
	if len(d.Type.Literals) == 0 {
		return
	}
	noun := "values"
	if d.Type.Kind == xtypes.Bitmask {
		noun = "flags"
	}
	f.printf("\n// The %s of %s.\nconst (\n", noun, d.Name)
	for _, l := range d.Type.Literals {
		f.printf("%s%s %s = %s\n", comment(l.Doc), d.literals[l.Value], d.Name, value(l))
	}
	f.printf(")\n")
}

func (f *file) writeEnum(d *declared) {
	t := d.Type
	f.printf("type %s int32\n", d.Name)
	f.writeLiterals(d, func(l xtypes.Literal) string { return fmt.Sprint(l.Value) })
	f.printf(stringMethod+"switch v {\n", d.Name)
	for _, l := range t.Literals {
		f.printf("case %s:\nreturn %q\n", d.literals[l.Value], l.Name)
	}
	f.printf("}\nreturn \"%s(\" + %s(int(v)) + \")\"\n}\n", d.Name, f.qualified("strconv", "Itoa"))
	f.printf(textMethods+"switch string(text) {\n", d.Name)
	for _, l := range t.Literals {
		f.printf("case %q:\n*v = %s\n", l.Name, d.literals[l.Value])
	}
	f.printf(parseUnnamed, d.Name, f.qualified("fmt", "Sscanf"), f.qualified("fmt", "Errorf"), t.Name)
	f.writeDescription(d, "Enum", f.literalFields("Literals", t))
}

// The parts of an enum's methods. The first two end inside a function.
const (
	stringMethod = `
// String returns the name that the schema gives v.
func (v %s) String() string {
`
	textMethods = `
// MarshalText returns what String does.
func (v %[1]s) MarshalText() ([]byte, error) {
return []byte(v.String()), nil
}

// UnmarshalText reads what MarshalText writes.
func (v *%[1]s) UnmarshalText(text []byte) error {
`
	// A value without a name, as the zero value may be, must survive a trip through text too.
	parseUnnamed = `default:
var x %[1]s
if _, err := %[2]s(string(text), "%[1]s(%%d)", &x); err != nil || x.String() != string(text) {
return %[3]s("%%q is not a value of %[4]s", text)
}
*v = x
}
return nil
}
`
)

func (f *file) writeBitmask(d *declared) {
	t := d.Type
	f.printf("type %s uint%d\n", d.Name, 8*t.ScalarSize())
	f.writeLiterals(d, func(l xtypes.Literal) string { return fmt.Sprint("1 << ", l.Value) })
	f.writeDescription(d, "Bitmask", f.literalFields("Flags", t))
}

// literalFields returns the fields that describe an enum or a bitmask.
func (f *file) literalFields(field string, t *xtypes.Type) []string {
	items := make([]string, len(t.Literals))
	for i, l := range t.Literals {
		items[i] = strings.Join(appendIf([]string{fmt.Sprintf("Name: %q, Value: %d", l.Name, l.Value)}, l.Default, "Default: true"), ", ")
	}
	return append(appendIf(nil, t.BitBound != 32, fmt.Sprint("BitBound: ", t.BitBound)), f.listField(field, "Literal", items))
}

func (f *file) listField(field, elem string, items []string) string {
	var list strings.Builder
	for _, item := range items {
		list.WriteString("{" + item + "},\n")
	}
	return fmt.Sprintf("%s: []%s{\n%s}", field, f.qualified(cdrPath, elem), &list)
}

var holderNames = map[xtypes.Kind]string{xtypes.Bool: "Bool", xtypes.Octet: "Octet", xtypes.Char: "Char", xtypes.WChar: "WChar"}

func (f *file) writeBitset(d *declared) {
	t := d.Type
	f.printf("type %s uint%d\n", d.Name, 8*t.ScalarSize())
	f.writeAccessors(d, t, namespace{"CDRType": 1})
	var fields, items []string
	if t.Base != nil {
		fields = []string{"Base: " + f.reflectType(t.Base)}
	}
	for _, b := range t.Bitfields {
		item := fmt.Sprintf("Name: %q, Bits: %d", b.Name, b.Bits)
		if b.Holder.IsInteger() && b.Holder != xtypes.Octet {
			item += ", Holder: " + f.qualified(xtypesPath, camel(b.Holder.String()))
		} else if name := holderNames[b.Holder]; name != "" {
			item += ", Holder: " + f.qualified(xtypesPath, name)
		}
		items = append(items, item)
	}
	f.writeDescription(d, "Bitset", append(fields, f.listField("Fields", "Bitfield", items)))
}

// writeAccessors gives d a getter and a setter for each field of t, which is d or
// one of its bases.
func (f *file) writeAccessors(d *declared, t *xtypes.Type, methods namespace) {
	shift := 0
	if t.Base != nil {
		f.writeAccessors(d, t.Base.Resolve(), methods)
		shift = t.Base.Resolve().Bits()
	}
	for _, b := range t.Bitfields {
		if b.Name != "" {
			getter := methods.claim(exported(camel(b.Name)))
			f.writeAccessor(d.Name, getter, methods.claim("Set"+getter), b, shift)
		}
		shift += b.Bits
	}
}

func (f *file) writeAccessor(owner, getter, setter string, b xtypes.Bitfield, shift int) {
	mask := fmt.Sprintf("%#x", (uint64(1)<<b.Bits-1)<<shift)
	typ := goPrimitives[b.Holder]
	if !b.Holder.IsInteger() {
		typ = "uint64"
	}
	get := fmt.Sprintf("%s(v & %s >> %d)", typ, mask, shift)
	set := fmt.Sprintf("*v = *v&^%s | %s(x)<<%d&%[1]s", mask, owner, shift)
	if b.Holder == xtypes.Bool {
		typ, get = "bool", fmt.Sprintf("v&%s != 0", mask)
		set = fmt.Sprintf("*v &^= %s\nif x {\n*v |= %#x\n}", mask, uint64(1)<<shift)
	} else if b.Holder.IsSigned() {
		get = fmt.Sprintf("%s(int64(v) << %d >> %d)", typ, 64-shift-b.Bits, 64-b.Bits)
	}
	f.printf("\n// %s returns the field %s.\nfunc (v %s) %[1]s() %[4]s {\nreturn %s\n}\n", getter, b.Name, owner, typ, get)
	f.printf("\n// %s sets the %d-bit field %s.\nfunc (v *%s) %[1]s(x %[5]s) {\n%s\n}\n", setter, b.Bits, b.Name, owner, typ, set)
}

func (f *file) writeTypedef(d *declared) {
	target := d.Type.Elem
	f.printf("type %s %s\n", d.Name, f.goType(target))
	if target.Resolve().Kind == xtypes.Enum {
		f.printf(stringMethod+"return %s(v).String()\n}\n", d.Name, f.goType(target))
		f.printf(textMethods+"return (*%[2]s)(v).UnmarshalText(text)\n}\n", d.Name, f.goType(target))
	}
	words := refinements(target, d.Type)
	fields := appendIf(nil, len(words) > 0, fmt.Sprintf("Tag: %q", strings.Join(words, ",")))
	if isDeclared(target) || target.Kind == xtypes.Float128 {
		fields = append(fields, "Of: "+f.reflectType(target))
	}
	f.writeDescription(d, "Typedef", fields)
}

func (f *file) reflectType(t *xtypes.Type) string {
	return f.qualified("reflect", "TypeFor") + "[" + f.goType(t) + "]()"
}

// writeDescription writes the CDRType method, which returns a cdr.<kind>.
func (f *file) writeDescription(d *declared, kind string, fields []string) {
	head := []string{fmt.Sprintf("Name: %q", d.Type.Name)}
	if e := d.Type.Extensibility; e != xtypes.Final && d.Type.Kind != xtypes.Alias {
		head = append(head, "Extensibility: "+f.qualified(xtypesPath, camel(e.String())))
	}
	receiver := d.Name
	if d.Type.Resolve().Kind == xtypes.Array {
		receiver = "*" + d.Name // a large array cannot be passed by value
	}
	f.printf("\n// CDRType describes %s to package cdr.\nfunc (%s) CDRType() %s {\nreturn %s{%s}\n}\n",
		d.Name, receiver, f.qualified(cdrPath, "Description"), f.qualified(cdrPath, kind), strings.Join(append(head, fields...), ", "))
}
