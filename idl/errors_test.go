package idl_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/cdr/cdr/idl"
)

// faults marks with § where each error must point.
var faults = []struct{ text, want string }{
	{"struct S { long a §}; ", `expected ";", found "}"`},
	{"struct S { long a; }\n§struct T {};", `expected ";"`},
	{"module m §{ struct S {};", `"{" of m is not closed`},
	{"/* é */ §/* open", "comment is not closed"},
	{"const string S = §\"open;\n", "quote is not closed"},
	{"§\xff\xfes\x00", "UTF-16"},
	{"struct Gr§öße {};", `"\u00f6" can stand only in a comment`},
	{"const string S = §\"\xe9\";", "not UTF-8"},

	{"struct S { §int32_t a; };", "IDL spells it int32"},
	{"struct S { §std::vector<long> a; };", "IDL spells it sequence<T>"},
	{"struct S { long §a @key; };", "annotation before the type"},
	{"struct S { long a[2]; };\n#pragma keylist S a§[1]", "one element of a"},
	{"struct S { §bool a; };", "IDL spells it boolean"},
	{"struct S { §String a; };", "IDL spells it string"},
	{"struct S { unsigned §int a; };", "uint32"},
	{"struct S { long §int a; };", "without int"},
	{"struct S { long§[3] a; };", "T name[N]"},
	{"struct S { long a[§]; };", "sequence<T> a"},
	{"struct S { long §*a; };", "@external"},
	{"struct S { long a §= 1; };", "@default(value) T a"},
	{"struct S { sequence<long§[2]> a; };", "typedef"},
	{"struct B {}; struct S : §public B {};", "without public"},
	{"enum X §: uint8 { A };", "@bit_bound(8) enum"},
	{"enum §class X { A };", "without class"},
	{"§namespace n {};", "IDL spells it module"},
	{"union U §{ long a; };", "switch"},
	{"@autoid §hash struct S {};", "@autoid(HASH)"},
	{"struct S { @id §3 long a; };", "@id(value)"},
	{"const float F = §1.5f;", "without a suffix: 1.5"},

	{"struct S { §@optinal long a; };", "did you mean @optional?"},
	{"struct S { §@kye long a; };", "did you mean @key?"},
	{"struct S { §@hash_id long a; };", "did you mean @hashid?"},
	{"§@apendible struct S {};", "did you mean @appendable?"},
	{"§@optional struct S {};", "@optional does not apply"},
	{"struct S { §@mutable long a; };", "@mutable does not apply"},
	{"union U switch (long) { case 1: §@key long a; };", "@key does not apply"},
	{"@final §@mutable struct S {};", "both final and mutable"},
	{"§@extensibility(OPEN) struct S {};", "FINAL, APPENDABLE, MUTABLE"},
	{"§@mutable(FALSE) struct S {};", "takes no arguments"},
	{"struct S { @id(1) §@id(2) long a; };", "given twice"},
	{"struct S { §@id long a; };", "needs an argument"},
	{"struct S { §@id(1, 2) long a; };", "takes only value"},
	{"struct S { @hashid §@id(2) long a; };", "contradict"},
	{"struct S { @key @optional long §a; };", "cannot be optional"},
	{`struct S { @default(§"(1, 2)") long a[3]; };`, "needs 3 values"},
	{`struct S { @default(§"abc") string<2> a; };`, "exceeds the bound"},

	{"module m { struct Point {}; struct S { §point p; }; };", "did you mean m::Point?"},
	{"struct S { §T t; }; struct T {};", "unknown type T"},
	{"struct S { §any a; };", "not part of DDS-XTypes"},
	{"const long N = 1; struct S { §N a; };", "not a type"},
	{"struct S {}; struct §S {};", "already declared at test.idl:1:8"},
	{"typedef long T; typedef short §T;", "already declared"},
	{"struct S { long a; short §a; };", "already declared"},
	{"struct §T; struct S { sequence<T> t; };", "never defined"},
	{"struct B; struct S : §B {};", "must be defined first"},
	{"enum B { A }; struct S : §B {};", "B is no struct"},
	{"struct B {}; @mutable struct §S : B {};", "must agree"},
	{"struct §S { S s; };", "contains itself"},
	{"struct S { @id(1) long a; @id(1) long §b; };", "duplicate member id 1"},
	{"struct S { §map<double, long> m; };", "a key cannot be"},
	{"union U switch (§string) { case 1: long a; };", "discriminator cannot be"},
	{"union U switch (long) { case 1: long a; case §1: long b; };", "duplicate label 1"},
	{"union U switch (octet) { case §256: long a; };", "out of range"},
	{"enum E { A }; enum F { B }; union U switch (E) { case §B: long a; };", "not of E"},
	{"enum E { A }; enum F { A }; const long N = §A;", "write Type::A"},
	{"enum E { @value(2147483647) A, §B };", "does not fit"},
	{"@bit_bound(2) bitmask M { A, B, §C };", "does not fit"},
	{"bitset B { bitfield<9, §octet> a; };", "cannot hold"},
	{"bitset B { bitfield<60> a; §bitfield<5> b; };", "more than 64 bits"},

	{"typedef long T[§0];", "between 1 and"},
	{"typedef long §T[65536][65536];", "at most 4294967295 elements"},
	{"const long N = 1 §/ 0;", "division by zero"},
	{"const long N = 1 §<< 64;", "between 0 and 63"},
	{"const uint64 N = 0xFFFFFFFFFFFFFFFF §+ 1;", "64 bits"},
	{"const uint64 N = §-1;", "out of range"},
	{"enum E { @value(-1) A }; const E N = §0xFFFFFFFFFFFFFFFF;", "out of range"},
	{"const long N = §1.5;", "floating-point"},
	{"const long N = §09;", "not a number"},
	{"const float F = §1e39;", "out of range"},
	{"const char C = §'ab';", "not one character"},
	{`const string S = §"\x";`, "invalid escape"},

	{"struct S { long a; §// C:\\jobs\\\nlong b; };", "ends in a backslash"},
	{"#define N 1 §// one \\ \r\nstruct S {};", "ends in a backslash"},
	{"§@data_representation(XCDR3) struct S {};", "needs XCDR1, XCDR2"},
	{"§@data_representaton(XCDR2) struct S {};", "did you mean @data_representation?"},
	{"interface I; struct S { §I a; };", "type I is not part of DDS-XTypes"},

	{"#§ifdef A\n", "no #endif"},
	{"#§endif\n", "no #if"},
	{"#if 1\n#else\n#§else\n#endif", "follows #else"},
	{"#§error too old", "too old"},
	{"#§import x", "unknown directive"},
	{"#§include x.idl", "needs"},
	{"#§include \"x.idl\"", "idl.IncludeDirs"},
	{"#define F(x) x\nstruct S { §F(long) a; };", "has parameters"},
	{"struct S { long a; };\n#pragma keylist S §b", "no member b"},
	{"struct S { long a; };\n#pragma §keylst S a", "did you mean keylist?"},
	{"struct S { @key long a; long b; };\n#pragma keylist S §b", "keys of S differ"},
}

func TestErrors(t *testing.T) {
	for _, tc := range faults {
		before, after, _ := strings.Cut(tc.text, "§")
		lines := strings.Split(before, "\n")
		want := idl.Position{File: "test.idl", Line: len(lines), Column: 1 + len([]rune(lines[len(lines)-1]))}
		_, err := idl.Parse("test.idl", []byte(before+after))
		if fault, ok := errors.AsType[*idl.Error](err); !ok || fault.Position != want || !strings.Contains(err.Error(), tc.want) {
			t.Errorf("%q\ngot  %v\nwant %v: ...%s...", tc.text, err, want, tc.want)
		}
	}
}
