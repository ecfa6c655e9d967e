package idl_test

import (
	"fmt"
	"math"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/cdr/cdr/idl"
	"github.com/cdr/cdr/internal/testkit"
	"github.com/cdr/cdr/xtypes"
)

func parse(t testing.TB, text string, opts ...idl.Option) *xtypes.Schema {
	t.Helper()
	schema, err := idl.Parse("test.idl", []byte(text), opts...)
	if err != nil {
		t.Fatalf("%v\n%.2000s", err, text)
	}
	return schema
}

// declarations returns the types by name, each with only the names of the others
// in it, so that comparing them follows no cycle.
func declarations(types []*xtypes.Type) map[string]*xtypes.Type {
	var detach func(t *xtypes.Type, isRoot bool) *xtypes.Type
	detach = func(t *xtypes.Type, isRoot bool) *xtypes.Type {
		if t == nil {
			return nil
		}
		if t.Name != "" && !isRoot {
			return &xtypes.Type{Name: t.Name}
		}
		c := *t
		c.Base, c.Discriminator = detach(t.Base, false), detach(t.Discriminator, false)
		c.Key, c.Elem, c.Members = detach(t.Key, false), detach(t.Elem, false), nil
		for _, m := range t.Members {
			m.Type = detach(m.Type, false)
			c.Members = append(c.Members, m)
		}
		return &c
	}
	byName := map[string]*xtypes.Type{}
	for _, t := range types {
		if t.Name != "" {
			byName[t.Name] = detach(t, true)
		}
	}
	return byName
}

func diffTypes(want, got []*xtypes.Type) string {
	return cmp.Diff(declarations(want), declarations(got), cmpopts.EquateNaNs(), cmpopts.EquateEmpty(), testkit.IgnoreDocs)
}

func of(kind xtypes.Kind) *xtypes.Type { return &xtypes.Type{Kind: kind} }

func vectorFiles(t testing.TB) []string {
	files, err := filepath.Glob("../testdata/vectors/*.idl")
	if err != nil || len(files) == 0 {
		t.Fatalf("no vectors: %v", err)
	}
	return files
}

const everyConstruct = `// A header comment.
#define N 2
module a { module b {
  const long WIDTH = N * 4;
  @appendable @bit_bound(WIDTH) enum Gear { PARK, @value(5) DRIVE, @default_literal REVERSE };
  @bit_bound(16) bitmask Doors { LEFT, @position(9) RIGHT, BACK };
  bitset Low { bitfield<1> on; bitfield<3>; };
  bitset High : Low { bitfield<9, short> level; };
  typedef sequence<string<WIDTH>, N> Names;
  union Shape;
  @mutable @nested struct Base { @key @id(7) unsigned long long id; };
  struct Car : Base {
    @optional @external Shape shape;
    @hashid("g") @default(DRIVE) Gear gear;
    @must_understand @unit("m") @range(min = -1, max = 1.5) long double grid[N][3], x;
    @try_construct(TRIM) map<short, b::Names, 4> names;
  };
  @autoid union Shape switch (@key char) { case 'a': case '\n': wstring<3> text; default: ::a::b::Car car; };
}; };
`

func TestEveryConstruct(t *testing.T) {
	gear := &xtypes.Type{Kind: xtypes.Enum, Name: "a::b::Gear", Extensibility: xtypes.Appendable, BitBound: 8,
		Literals: []xtypes.Literal{{Name: "PARK"}, {Name: "DRIVE", Value: 5}, {Name: "REVERSE", Value: 6, Default: true}}}
	doors := &xtypes.Type{Kind: xtypes.Bitmask, Name: "a::b::Doors", BitBound: 16,
		Literals: []xtypes.Literal{{Name: "LEFT"}, {Name: "RIGHT", Value: 9}, {Name: "BACK", Value: 10}}}
	low := &xtypes.Type{Kind: xtypes.Bitset, Name: "a::b::Low",
		Bitfields: []xtypes.Bitfield{{Name: "on", Bits: 1, Holder: xtypes.Bool}, {Bits: 3, Holder: xtypes.Uint8}}}
	high := &xtypes.Type{Kind: xtypes.Bitset, Name: "a::b::High", Base: low,
		Bitfields: []xtypes.Bitfield{{Name: "level", Bits: 9, Holder: xtypes.Int16}}}
	names := &xtypes.Type{Kind: xtypes.Alias, Name: "a::b::Names",
		Elem: &xtypes.Type{Kind: xtypes.Sequence, Bound: 2, Elem: &xtypes.Type{Kind: xtypes.String, Bound: 8}}}
	base := &xtypes.Type{Kind: xtypes.Struct, Name: "a::b::Base", Extensibility: xtypes.Mutable, Nested: true,
		Members: []xtypes.Member{{Name: "id", Type: of(xtypes.Uint64), ID: 7, Key: true}}}
	shape := &xtypes.Type{Kind: xtypes.Union, Name: "a::b::Shape", AutoIDHash: true, Discriminator: of(xtypes.Char), DiscriminatorKey: true}
	g := xtypes.HashID("g")
	car := &xtypes.Type{Kind: xtypes.Struct, Name: "a::b::Car", Extensibility: xtypes.Mutable, Base: base, Members: []xtypes.Member{
		{Name: "shape", Type: shape, ID: 8, Optional: true, External: true},
		{Name: "gear", Type: gear, ID: g, Hashed: true, HashName: "g", Default: &xtypes.Value{Int: 5}},
		{Name: "grid", Type: &xtypes.Type{Kind: xtypes.Array, Dims: []uint32{2, 3}, Elem: of(xtypes.Float128)}, ID: g + 1, MustUnderstand: true, Unit: "m"},
		{Name: "x", Type: of(xtypes.Float128), ID: g + 2, MustUnderstand: true, Unit: "m", Min: &xtypes.Value{Float: -1}, Max: &xtypes.Value{Float: 1.5}},
		{Name: "names", Type: &xtypes.Type{Kind: xtypes.Map, Key: of(xtypes.Int16), Elem: names, Bound: 4}, ID: g + 3, TryConstruct: xtypes.Trim},
	}}
	shape.Members = []xtypes.Member{
		{Name: "text", Type: &xtypes.Type{Kind: xtypes.WString, Bound: 3}, ID: xtypes.HashID("text"), Labels: []int64{'a', '\n'}},
		{Name: "car", Type: car, ID: xtypes.HashID("car"), DefaultCase: true},
	}
	want := []*xtypes.Type{gear, doors, low, high, names, base, shape, car}

	// However an editor saves the file, the result is the same.
	for name, text := range map[string]string{
		"clean":            everyConstruct,
		"CRLF":             strings.ReplaceAll(everyConstruct, "\n", "\r\n"),
		"CR":               strings.ReplaceAll(everyConstruct, "\n", "\r"),
		"BOM":              "\uFEFF" + everyConstruct,
		"tabs":             strings.ReplaceAll(everyConstruct, " ", "\t"),
		"no-break spaces":  strings.ReplaceAll(everyConstruct, " ", "\u00a0"),
		"no final newline": strings.TrimSpace(everyConstruct),
		"comments":         strings.ReplaceAll(everyConstruct, ";\n", "/* 車 ' */; // \xe9 \"Привет\n"),
		"capitals":         regexp.MustCompile(`@\w+`).ReplaceAllStringFunc(everyConstruct, strings.ToUpper),
	} {
		if diff := diffTypes(want, parse(t, text).Types); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

// spellings pairs what vendors write with a plainer text for the same types.
var spellings = []struct{ name, text, plain string }{
	{"classic integers", "struct S { short a; long b; long long c; unsigned short d; unsigned long e; };",
		"struct S { int16 a; int32 b; int64 c; uint16 d; uint32 e; };"},
	{"closing templates", "typedef sequence<sequence<string<(8 >> 1)>>> T;", "typedef sequence<sequence<string<4> > > T;"},
	{"keywords as members", "struct S { long map; long default; };", "struct S { long _map; long _default; };"},
	{"keyword as a package", "module map { struct T {}; }; typedef map::T U;", "module _map { struct T {}; }; typedef _map::T U;"},
	{"nearest scope", "typedef long T; module m { typedef char T; typedef T U; };", "typedef long T; module m { typedef char T; typedef ::m::T U; };"},
	{"annotation before a root name", "struct T {}; struct S { @key ::T t; };", "struct T {}; struct S { @key T t; };"},
	{"reopened module", "module m { struct A {}; }; module m { typedef A B; };", "module m { struct A {}; typedef A B; };"},
	{"C's typedef", "typedef struct S { long a; } T; typedef enum E { A } E;", "struct S { long a; }; typedef S T; enum E { A };"},
	{"repeated forward", "struct S; @mutable struct S {}; struct S; struct Unused;", "@mutable struct S {};"},
	{"flags with arguments", "struct S { @key(TRUE) long a; @optional(value=FALSE) long b; };", "struct S { @key long a; long b; };"},
	{"XTypes 1.1", "@Extensibility(EXTENSIBLE_EXTENSIBILITY) struct S { @Key @ID(3) long a; };", "@appendable struct S { @key @id(3) long a; };"},
	{"comment form", "struct S {\nlong a; //@key\n        //@ID 4\nlong b; //@default(2)\n}; //@Extensibility MUTABLE_EXTENSIBILITY",
		"@mutable struct S { @key @id(4) long a; @default(2) long b; };"},
	{"comments after the comment form", "struct S {\nlong a; //@key // the id\nlong b; //@id(4) //@optional // (rare)\nstring c; //@default(\"a://b\")\n};",
		`struct S { @key long a; @id(4) @optional long b; @default("a://b") string c; };`},
	{"annotated elements", "struct S { string a @try_construct(TRIM) [2]; };", "struct S { string a[2]; };"},
	{"commented out", "struct S { long a;\n//@key\nlong b; //@key one day\nlong c; //@todo\nlong d; //@unit m\n};", "struct S { long a, b, c, d; };"},
	{"RTI's enumerators", "enum E { A = 3, B, };", "enum E { @value(3) A, @value(4) B };"},
	{"shared enumerator", "enum E { X, Y }; enum F { Y }; union U switch (E) { case Y: long a; case E::X: long b; };",
		"enum E { X, Y }; enum F { Y }; union U switch (E) { case 1: long a; case 0: long b; };"},
	{"module defaults", "@default_nested @autoid(HASH) module m { module n { struct A {}; @topic @autoid(SEQUENTIAL) struct B {}; }; }; struct C {};",
		"module m { module n { @nested @autoid struct A {}; struct B {}; }; }; struct C {};"},
	{"not serialized", "struct S { long a; @non_serialized long b; long c; };", "struct S { long a; @id(2) long c; };"},
	{"typedef's default", "@default(3) typedef long T; struct S { T a; };", "typedef long T; struct S { @default(3) T a; };"},
	{"quoted default", `struct S { @default("-3") long a; @default("x") char b; };`, "struct S { @default(-3) long a; @default('x') char b; };"},
	{"interface", "interface I; interface I : J { struct S {}; void f(in long a); }; exception X { long a; };", "module I { struct S {}; };"},
	{"key list", "module m { struct P { long x, y; }; struct S { long a; P p; long b; };\n#pragma keylist S a, p.y\n};",
		"module m { struct P { long x; @key long y; }; struct S { @key long a; @key P p; long b; }; };"},
	{"OpenDDS keys", "module m {\n#pragma DCPS_DATA_TYPE \"m::S\"\n#pragma DCPS_DATA_KEY \"m::S a\"\n#pragma DCPS_DATA_KEY \"m::S b\"\nstruct S { long a, b, c; }; };",
		"module m { struct S { @key long a, b; long c; }; };"},
	{"conditions", "#define A 2\n#if A > 2 || defined B\nit's skipped\n#if 1\n#error no\n#endif\n#elif !defined(B) && \\\n A == 2L\nstruct S {};\n#else\nstruct T {};\n#endif",
		"struct S {};"},
	{"macros", "#define T long\n#define a a\n#define KEY @key T\nstruct S { KEY a;\n#undef T\nchar T; };", "struct S { @key long a; char T; };"},
}

func TestSpellings(t *testing.T) {
	for _, tc := range spellings {
		t.Run(tc.name, func(t *testing.T) {
			if diff := diffTypes(parse(t, tc.plain).Types, parse(t, tc.text).Types); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestConstants(t *testing.T) {
	const prelude = `enum E { A, B }; bitmask M { F0, F1, F2 }; const long K = 6; const string S = "s"; typedef octet Byte;`
	for _, tc := range []struct {
		typ, expression string
		want            xtypes.Value
	}{
		{"long", "1 + 2 * K - 7 / 2 % 2", xtypes.Value{Int: 12}},
		{"long", "1 << 4 | 0x0F & 010 ^ 1", xtypes.Value{Int: 25}},
		{"long", "-(K - 8) >> 1", xtypes.Value{Int: 1}},
		{"long", "0xE+1", xtypes.Value{Int: 15}},
		{"long", "~0", xtypes.Value{Int: -1}},
		{"Byte", "~1", xtypes.Value{Int: 254}},
		{"int64", "-9223372036854775808", xtypes.Value{Int: math.MinInt64}},
		{"uint64", "18446744073709551615", xtypes.Value{Int: -1}},
		{"double", "1e-1 + K", xtypes.Value{Float: 6.1}},
		{"double", "100000000000000000000", xtypes.Value{Float: 1e20}},
		{"float", ".1", xtypes.Value{Float: float64(float32(0.1))}},
		{"boolean", "TRUE", xtypes.Value{Int: 1}},
		{"char", `'\351'`, xtypes.Value{Int: 0xe9}},
		{"char", "'\xe9'", xtypes.Value{Int: 0xe9}},
		{"char", "'é'", xtypes.Value{Int: 0xe9}},
		{"wchar", `L'\u20ac'`, xtypes.Value{Int: '€'}},
		{"string", `"a\x41" "1\t\"//\101\d"`, xtypes.Value{Text: "aA1\t\"//A\\d"}},
		{"string<1>", "(::S)", xtypes.Value{Text: "s"}},
		{"wstring", `L"\xe9\u20ac"`, xtypes.Value{Text: "é€"}},
		{"E", "B", xtypes.Value{Int: 1}},
		{"M", "F0 | M::F2", xtypes.Value{Int: 5}},
	} {
		constants := parse(t, fmt.Sprintf("%s module m { const %s C = %s; };", prelude, tc.typ, tc.expression)).Constants
		got := constants[len(constants)-1]
		if diff := cmp.Diff(tc.want, got.Value); diff != "" || got.Name != "m::C" {
			t.Errorf("%s %s = %s: %s", tc.typ, got.Name, tc.expression, diff)
		}
	}
}

func TestDefaultExtensibility(t *testing.T) {
	const text = "enum E { A }; struct S {}; union U switch (E) { case A: S s; }; @final struct F {}; struct D : F {};"
	for e, want := range map[xtypes.Extensibility]string{
		xtypes.Appendable: "[appendable appendable appendable final final]",
		xtypes.Mutable:    "[final mutable mutable final final]",
	} {
		var got []xtypes.Extensibility
		for _, typ := range parse(t, text, idl.DefaultExtensibility(e)).Types {
			got = append(got, typ.Extensibility)
		}
		if fmt.Sprintf("%v", got) != want {
			t.Errorf("default %v: got %v, want %v", e, got, want)
		}
	}
}

func TestTypesFollowWhatTheyNeed(t *testing.T) {
	got := fmt.Sprintf("%v", parse(t, "struct B; struct A { sequence<B> b; }; struct B {}; struct C {};").Types)
	if want := "[B A C]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestWarnings(t *testing.T) {
	var got []string
	parse(t, `@annotation idx { long value default 1; };
@vendor::thing(a = (1), b = ")") struct S { @idx(2) @units long a; @units long b; };
@nested enum E { A };
#pragma prefix "x"`, idl.Warn(func(w *idl.Error) { got = append(got, w.Error()) }))
	want := []string{
		"test.idl:2:1: unknown annotation @vendor::thing is ignored",
		"test.idl:2:53: unknown annotation @units is ignored",
		`test.idl:4:9: unknown pragma "prefix" is ignored`,
		"test.idl:3:1: @nested on this definition is ignored",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

// The text follows the form that ROS 2's rosidl_adapter writes.
func TestROS2(t *testing.T) {
	const part = `module other { module msg { typedef double double__2[2]; struct Part { double__2 xy; }; }; };`
	schema := parse(t, `#include "other/msg/Part.idl"
#include "other/msg/Part.idl"
module other { module msg {
  typedef double double__2[2];
  typedef wstring wstring__1[1];
  module Whole_Constants { const uint8 OK = 0; const string NAME = "a \"b\""; };
  @verbatim (language="comment", text=
    "First line" "\n"
    "in C:\users (see")
  struct Whole {
    @default (value="(1.0, -2e-05)") double__2 xy;
    @default (value="('', \"it's\", 'a, b')") sequence<string<4>, 3> names;
    @default (value="(False,)") sequence<boolean> flags;
    @default (value="()") sequence<int32> none;
    wstring__1 wide;
    sequence<wstring> more;
  };
}; };
struct Plain { wstring text; };`, idl.Sources(map[string][]byte{"other/msg/Part.idl": []byte(part)}))

	members := schema.Lookup("other/msg/Whole").Members
	for i, want := range []string{"[1,-2e-05]", `['','it\'s','a, b']`, "[false]", "[]"} {
		if got := members[i].Type.FormatValue(*members[i].Default); got != want {
			t.Errorf("default of %s is %s, want %s", members[i].Name, got, want)
		}
	}
	if !members[4].Type.Elem.Elem.ROSForm || !members[5].Type.Elem.ROSForm || schema.Lookup("Plain").Members[0].Type.ROSForm {
		t.Error("wstrings must have ROS 2's form in ROS 2 types, and only there")
	}
	if c := schema.Constants[1]; c.Name != "other::msg::Whole_Constants::NAME" || c.Value.Text != `a "b"` {
		t.Errorf("got constant %+v", c)
	}
}
