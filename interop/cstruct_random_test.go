package interop

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
)

// cType is one type in three languages.
type cType struct {
	goType    reflect.Type
	tag       reflect.StructTag
	c, dims   string // what C writes before and after a member's name
	python    string
	isPadding bool
}

func cScalar[T any](c, python string) cType {
	return cType{goType: reflect.TypeFor[T](), c: c, python: python}
}

var cScalars = []cType{
	// BigEndianStructure refuses c_bool.
	cScalar[bool]("bool", "c_uint8"), cScalar[float32]("float", "c_float"), cScalar[float64]("double", "c_double"),
	cScalar[int8]("int8_t", "c_int8"), cScalar[int16]("int16_t", "c_int16"),
	cScalar[int32]("int32_t", "c_int32"), cScalar[int64]("int64_t", "c_int64"),
	cScalar[uint8]("uint8_t", "c_uint8"), cScalar[uint16]("uint16_t", "c_uint16"),
	cScalar[uint32]("uint32_t", "c_uint32"), cScalar[uint64]("uint64_t", "c_uint64"),
}

// cGenerator makes random Go structs, and programs that print the same ones.
type cGenerator struct {
	*rand.Rand
	layout                     cLayout
	structs                    int
	cTypes, cBody, pythonLines strings.Builder
}

func newCGenerator(r *rand.Rand, layout cLayout) *cGenerator {
	return &cGenerator{Rand: r, layout: layout}
}

func (g *cGenerator) cSource() string {
	return g.cTypes.String() + "int main(void) {\n" + g.cBody.String() + "}\n"
}

func (g *cGenerator) pythonSource() string { return "from ctypes import *\n" + g.pythonLines.String() }

// value returns a pointer to a new struct, which both programs will print.
func (g *cGenerator) value() reflect.Value {
	t := g.record(2)
	v := reflect.New(t.goType)
	fmt.Fprintf(&g.cBody, "{ static %s v;\n", t.c)
	fmt.Fprintf(&g.pythonLines, "v = %s()\n", t.python)
	g.fill(v.Elem(), "v", 0)
	g.cBody.WriteString("show(&v, sizeof v); }\n")
	g.pythonLines.WriteString("print(bytes(v).hex())\n")
	return v
}

func (g *cGenerator) record(depth int) cType {
	var fields []reflect.StructField
	var c, python string
	for i := range 1 + g.IntN(6) {
		m, name := g.member(depth), fmt.Sprint("F", i)
		field := reflect.StructField{Name: name, Type: m.goType, Tag: m.tag}
		if m.isPadding {
			field.Name, field.PkgPath = "_", "interop"
		}
		fields = append(fields, field)
		c += fmt.Sprintf("%s %s%s; ", m.c, name, m.dims)
		python += fmt.Sprintf("(%q, %s), ", name, m.python)
	}
	g.structs++
	name := fmt.Sprint("S", g.structs)
	fmt.Fprintf(&g.cTypes, "struct __attribute__((%s)) %s { %s};\n", g.layout.attribute, name, c)
	fmt.Fprintf(&g.pythonLines, "class %s(%s): %s_fields_ = [%s]\n", name, g.layout.base, g.layout.header, python)
	return cType{goType: reflect.StructOf(fields), c: "struct " + name, python: name}
}

func (g *cGenerator) member(depth int) cType {
	switch n := 1 + g.IntN(9); g.IntN(10) {
	case 0:
		chars := cScalar[string]("char", "c_char").array(n)
		chars.goType, chars.tag = reflect.TypeFor[string](), reflect.StructTag(fmt.Sprintf(`cdr:"size=%d"`, n))
		return chars
	case 1:
		padding := cScalar[byte]("uint8_t", "c_uint8").array(n)
		padding.isPadding = true
		return padding
	}
	t := cScalars[g.IntN(len(cScalars))]
	if depth > 0 && g.IntN(4) == 0 {
		t = g.record(depth - 1)
	}
	for g.IntN(5) == 0 {
		t = t.array(1 + g.IntN(3))
	}
	return t
}

func (t cType) array(n int) cType {
	t.goType, t.dims, t.python = reflect.ArrayOf(n, t.goType), fmt.Sprintf("[%d]%s", n, t.dims), fmt.Sprintf("%s * %d", t.python, n)
	return t
}

// fill sets v, and in both programs the variable at path. A string has room for size bytes.
func (g *cGenerator) fill(v reflect.Value, path string, size int) {
	switch {
	case v.Kind() == reflect.Struct:
		for f, field := range v.Fields() {
			_, _ = fmt.Sscanf(f.Tag.Get("cdr"), "size=%d", &size) // only strings have it
			if f.Name != "_" {
				g.fill(field, path+"."+f.Name, size)
			}
		}
	case v.Kind() == reflect.Array:
		for i := range v.Len() {
			g.fill(v.Index(i), fmt.Sprintf("%s[%d]", path, i), size)
		}
	case v.Kind() == reflect.String:
		v.SetString("abcdefghi"[:g.IntN(size+1)])
		fmt.Fprintf(&g.cBody, "memcpy(%s, %q, %d);\n", path, v, v.Len())
		fmt.Fprintf(&g.pythonLines, "%s = b%q\n", path, v)
	default:
		literal := g.number(v)
		fmt.Fprintf(&g.cBody, "%s = %v;\n", path, literal)
		fmt.Fprintf(&g.pythonLines, "%s = %v\n", path, literal)
	}
}

// number sets a scalar and returns it as both languages spell it.
func (g *cGenerator) number(v reflect.Value) string {
	switch {
	case v.CanInt():
		v.SetInt(int64(g.Uint64()))
	case v.CanUint():
		v.SetUint(g.Uint64())
	case v.CanFloat():
		v.SetFloat(g.NormFloat64())
		return fmt.Sprint(v.Float())
	default:
		bit := g.IntN(2)
		v.SetBool(bit == 1)
		return fmt.Sprint(bit)
	}
	return fmt.Sprint(v)
}
