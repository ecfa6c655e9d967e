package idl_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cdr/cdr/idl"
	"github.com/cdr/cdr/internal/testkit/randtype"
	"github.com/cdr/cdr/xtypes"
)

func format(t *testing.T, typ *xtypes.Type) string {
	t.Helper()
	text, err := idl.Format(typ)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func checkReadsBack(t *testing.T, typ *xtypes.Type) {
	t.Helper()
	text := format(t, typ)
	if diff := diffTypes(typ.Reachable(), parse(t, text).Types); diff != "" {
		t.Fatalf("%s\n%s", text, diff)
	}
}

func structOf(name string, members ...xtypes.Member) *xtypes.Type {
	for i := range members {
		members[i].ID = uint32(i)
	}
	return &xtypes.Type{Kind: xtypes.Struct, Name: name, Members: members}
}

func TestVectorsReadBack(t *testing.T) {
	for _, file := range vectorFiles(t) {
		schema, err := idl.ParseFile(file, idl.Warn(func(w *idl.Error) { t.Error(w) }))
		if err != nil {
			t.Fatal(err)
		}
		for _, typ := range schema.Types {
			checkReadsBack(t, typ)
		}
	}
}

func TestRandomTypesReadBack(t *testing.T) {
	const features = randtype.All &^ randtype.UnnamedArrays
	for seed := range uint64(150) {
		g := randtype.New(seed, features|randtype.ROSNames*randtype.Features(seed%2))
		typ := g.Type()
		checkReadsBack(t, typ)
		checkReadsBack(t, g.Evolve(typ))
	}
}

func TestAwkwardTextReadsBack(t *testing.T) {
	const hostile = "\"); long x; /* \\\n\r\u2028\xff7\uFFFD é😀"
	checkReadsBack(t, structOf("module::class",
		xtypes.Member{Name: "Struct", Type: of(xtypes.String), Default: &xtypes.Value{Text: hostile}, Unit: hostile},
		xtypes.Member{Name: "_x", Type: of(xtypes.String), Optional: true, MustUnderstand: true, Unit: "é", Default: &xtypes.Value{Text: hostile}},
		xtypes.Member{Name: "_1", Type: of(xtypes.WChar), Default: &xtypes.Value{Int: 0xd800}},
		xtypes.Member{Name: "rounded", Type: of(xtypes.Float32), Default: &xtypes.Value{Float: float64(float32(7.038531e-26))}},
	))
}

func TestFormatText(t *testing.T) {
	row := &xtypes.Type{Kind: xtypes.Array, Dims: []uint32{3}, Elem: of(xtypes.Float32)}
	for _, tc := range []struct {
		name string
		typ  *xtypes.Type
		want string
	}{
		{"cycle through a typedef", parse(t, "module m { struct Dir; typedef sequence<Dir> Dirs; struct Dir { Dirs subs; }; };").Lookup("m::Dirs"), `
module m {
  struct Dir;

  typedef sequence<::m::Dir> Dirs;

  @final
  struct Dir {
    ::m::Dirs subs;
  };
};
`},
		{"missing names", structOf("S",
			xtypes.Member{Name: "rows", Type: &xtypes.Type{Kind: xtypes.Sequence, Elem: row}},
			xtypes.Member{Name: "inner", Type: structOf("", xtypes.Member{Name: "s_INNER", Type: row})}), `
// Compile with case-sensitive names (idlc -f case-sensitive, fastddsgen -cs):
// S_inner and S_inner::s_INNER differ only in case.

typedef float S_rows_array[3];

@final
struct S_inner {
  float s_INNER[3];
};

@final
struct S {
  sequence<::S_rows_array> rows;
  ::S_inner inner;
};
`},
		{"no name at all", row, "\ntypedef float Unnamed[3];\n"},
		{"equal twins", structOf("S", xtypes.Member{Name: "a", Type: structOf("T")}, xtypes.Member{Name: "b", Type: structOf("T")}),
			"\n@final\nstruct T {\n};\n\n@final\nstruct S {\n  ::T a;\n  ::T b;\n};\n"},
	} {
		if diff := cmp.Diff(tc.want[1:], format(t, tc.typ)); diff != "" {
			t.Errorf("%s: %s", tc.name, diff)
		}
	}
}

func TestFormatWarnsOfHiddenAnnotations(t *testing.T) {
	for text, want := range map[string]string{
		"struct S { long key; @key long b; };":                                    "// Rename S::key ",
		"struct B { long id; }; struct S : B { @id(7) long b; };":                 "// Rename S::id ",
		"module m { struct Key {}; module n { struct S { @key Key b; }; }; };":    "// Rename m::Key ",
		"module Optional { struct S { @optional long a; }; };":                    "// Rename Optional ",
		"module m { module key { struct T {}; }; struct S { @key key::T a; }; };": "// Rename m::key ",
		"module key { struct T {}; }; struct S { @key key::T a; };":               "module key",
		"struct S { @key long key; long id; };":                                   "@final",
		"struct Key {}; struct S { @key Key b; };":                                "@final",
	} {
		if got, err := idl.FormatAll(parse(t, text).Types); err != nil || !strings.HasPrefix(got, want) {
			t.Errorf("%s gives %v\n%s", text, err, got)
		}
	}
}

func TestFormatRefusals(t *testing.T) {
	holding := func(typ *xtypes.Type) *xtypes.Type { return structOf("S", xtypes.Member{Name: "a", Type: typ}) }
	for want, typ := range map[string]*xtypes.Type{
		"type is nil":           nil,
		"writes its own bytes":  of(xtypes.Opaque),
		"array of length 0":     holding(&xtypes.Type{Kind: xtypes.Array, Dims: []uint32{0}, Elem: of(xtypes.Bool)}),
		"ROS 2's form":          holding(&xtypes.Type{Kind: xtypes.WString, ROSForm: true}),
		"has the same name":     holding(structOf("S")),
		"optional key":          structOf("S", xtypes.Member{Name: "a", Type: of(xtypes.Bool), Key: true, Optional: true}),
		`"Pair[int]" is not`:    structOf("Pair[int]"),
		`"a; long b" is not`:    structOf("S", xtypes.Member{Name: "a; long b", Type: of(xtypes.Bool)}),
		`"" is not`:             structOf("a::"),
		"the name of its scope": structOf("m::m"),
		"both a module and":     holding(structOf("S::T")),
		"both a literal of E":   parse(t, "enum E { NONE }; enum F { NONE }; struct S { E e; F f; };").Lookup("S"),
	} {
		if _, err := idl.Format(typ); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
