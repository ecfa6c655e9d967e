package xtypes_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/cdr/cdr/xtypes"
)

func TestString(t *testing.T) {
	for want, typ := range map[string]*xtypes.Type{
		"<nil>":                  nil,
		"invalid":                basic(200),
		"long double":            basic(xtypes.Float128),
		"a::B":                   structOf("a::B"),
		"wstring<3>":             {Kind: xtypes.WString, Bound: 3},
		"sequence<octet, 4>":     {Kind: xtypes.Sequence, Elem: basic(xtypes.Octet), Bound: 4},
		"map<string, a::B>":      {Kind: xtypes.Map, Key: basic(xtypes.String), Elem: structOf("a::B")},
		"sequence<double[2][3]>": sequenceOf(arrayOf(basic(xtypes.Float64), 2, 3)),
	} {
		equal(t, "String", want, typ.String())
	}
}

func TestScalarSize(t *testing.T) {
	for text, want := range map[string]int{
		"@bit_bound(8) enum T { A };":                                 1,
		"@bit_bound(9) enum T { A };":                                 2,
		"enum T { A };":                                               4,
		"@bit_bound(33) bitmask T { A };":                             8,
		"bitset B { bitfield<8> a; }; bitset T : B { bitfield<1>; };": 2,
		"struct T { long a; };":                                       0,
	} {
		equal(t, text, want, parse(t, text).ScalarSize())
	}
}

func TestLen(t *testing.T) {
	octet := basic(xtypes.Octet)
	equal(t, "small", 6, arrayOf(octet, 2, 3).Len())
	equal(t, "overflowing", math.MaxInt64, arrayOf(octet, math.MaxUint32, math.MaxUint32, 2).Len())
}

func TestMembers(t *testing.T) {
	typ := parse(t, `struct A { @id(7) long a; }; typedef A Alias; struct B : Alias {};
		struct T : B { long b; @hashid long color; @hashid("color2") long c; };`)
	var names []string
	for _, m := range typ.AllMembers() {
		names = append(names, m.Name)
	}
	equal(t, "AllMembers", []string{"a", "b", "color", "c"}, names)
	equal(t, "id after an empty base", 8, typ.ImpliedID(0))
	// The specification's IDL gives 70 dd a5 df as the start of the MD5 of "color".
	equal(t, "hashed id", 0x0fa5dd70, typ.ImpliedID(1))
	equal(t, "id of other text", xtypes.HashID("color2"), typ.ImpliedID(2))
}

func TestUnion(t *testing.T) {
	typ := parse(t, "union T switch (long) { case 1: case 2: long a; default: long b; case 3: long c; };")
	equal(t, "first id", 1, typ.ImpliedID(0))
	equal(t, "Case", []int{0, 2, 1}, []int{typ.Case(2), typ.Case(3), typ.Case(4)})
	typ.Members[1].DefaultCase = false
	equal(t, "Case without a default", -1, typ.Case(4))
}

func TestDefaultLiteral(t *testing.T) {
	equal(t, "first", "B", parse(t, "enum T { @value(2) B, @value(1) A };").DefaultLiteral().Name)
	equal(t, "marked", "B", parse(t, "enum T { A, @default_literal B };").DefaultLiteral().Name)
}

func TestROS(t *testing.T) {
	for name, want := range map[string]bool{
		"p::msg::X": true, "p::srv::X": true, "p::action::X": true, "p::X": false, "p::msg::dds_::X_": false,
	} {
		equal(t, name, want, xtypes.IsROSName(name))
	}
	empty := structOf("T")
	equal(t, "empty struct", false, empty.IsPlaceholder())
	empty.Members = []xtypes.Member{xtypes.Placeholder()}
	equal(t, "empty message", true, empty.IsPlaceholder())
}

func TestReachable(t *testing.T) {
	typ := parse(t, "struct T; struct B { long a; }; struct T : B { sequence<T> kids; B again; };")
	equal(t, "Reachable", "[T B sequence<T> int32]", fmt.Sprint(typ.Reachable()))
}

func TestLookup(t *testing.T) {
	schema := xtypes.Schema{Types: []*xtypes.Type{structOf("p::msg::X")}}
	for name, want := range map[string]bool{"p::msg::X": true, "::p::msg::X": true, "p/msg/X": true, "X": false} {
		equal(t, name, want, schema.Lookup(name) != nil)
	}
}
