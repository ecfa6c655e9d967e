package xtypes_test

import (
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/cdr/cdr/xtypes"
)

func memberType(tb testing.TB, declaration string) *xtypes.Type {
	return parse(tb, "enum E { A, @value(5) B }; struct T { "+declaration+"; };").Members[0].Type
}

func TestParseValue(t *testing.T) {
	type values = []xtypes.Value
	for _, test := range []struct {
		member, text string
		want         xtypes.Value
		formatted    string
	}{
		{"boolean v", " true ", xtypes.Value{Int: 1}, "true"},
		{"int8 v", "-128", xtypes.Value{Int: -128}, "-128"},
		{"octet v", "0xff", xtypes.Value{Int: 255}, "255"},
		{"uint64 v", "18446744073709551615", xtypes.Value{Int: -1}, "18446744073709551615"},
		{"float v", "0.1", xtypes.Value{Float: float64(float32(0.1))}, "0.1"},
		{"double v", "-inf", xtypes.Value{Float: math.Inf(-1)}, "-Inf"},
		{"char v", `'\''`, xtypes.Value{Int: '\''}, `'\''`},
		{"char v", "'é'", xtypes.Value{Int: 0xe9}, "233"},
		{"E v", "5", xtypes.Value{Int: 5}, "B"},
		{"string v", "bare text", xtypes.Value{Text: "bare text"}, "'bare text'"},
		{"string v", `'a,"\n\xff'`, xtypes.Value{Text: "a,\"\n\xff"}, `'a,"\n\xff'`},
		{"wstring<2> v", "😀", xtypes.Value{Text: "😀"}, "'😀'"},
		{"sequence<string> v", "['],', b]", xtypes.Value{Elems: values{{Text: "],"}, {Text: "b"}}}, "['],','b']"},
		{"sequence<sequence<E> > v", "[[], [B]]", xtypes.Value{Elems: values{{}, {Elems: values{{Int: 5}}}}}, "[[],[B]]"},
		{"long v[1][2]", "[1,2]", xtypes.Value{Elems: values{{Int: 1}, {Int: 2}}}, "[1,2]"},
	} {
		t.Run(test.member+"="+test.text, func(t *testing.T) {
			typ := memberType(t, test.member)
			equal(t, "ParseValue", test.want, must(typ.ParseValue(test.text))(t))
			equal(t, "FormatValue", test.formatted, typ.FormatValue(test.want))
		})
	}
}

func TestParseValueErrors(t *testing.T) {
	for _, test := range []struct{ member, text, want string }{
		{"boolean v", "2", "not a value of boolean"},
		{"int8 v", "128", "out of range"},
		{"uint32 v", "-1", "not a value"},
		{"uint32 v", "18446744073709551615", "not a value"},
		{"float v", "1e39", "not a value"},
		{"char v", "'ab'", "not a value"},
		{"char v", "'€'", "out of range"},
		{"E v", "1", "not a value of enum E"},
		{"string v", "'open", "not a value"},
		{"string v", "'a'b'", "not a value"},
		{"string v", `'\x00'`, "NUL"},
		{"wstring v", `'\xff'`, "UTF-8"},
		{"string<1> v", "é", "exceeds the bound"},
		{"wstring<1> v", "😀", "exceeds the bound"},
		{"long v[2]", "[1]", "needs 2 values"},
		{"sequence<octet> v", "[256]", "out of range"},
		{"map<long, long> v", "[]", "not a value"},
	} {
		t.Run(test.member+"="+test.text, func(t *testing.T) {
			_, err := memberType(t, test.member).ParseValue(test.text)
			wantError(t, err, test.want)
		})
	}
}

func TestTextSurvivesFormatting(t *testing.T) {
	typ := sequenceOf(basic(xtypes.String))
	rapid.Check(t, func(rt *rapid.T) {
		var v xtypes.Value
		for _, text := range rapid.SliceOf(rapid.StringOf(rapid.RuneFrom([]rune(`a\'",[] é`+"\n")))).Draw(rt, "texts") {
			v.Elems = append(v.Elems, xtypes.Value{Text: text})
		}
		equal(t, "value", v, must(typ.ParseValue(typ.FormatValue(v)))(t))
	})
}

func TestSplitList(t *testing.T) {
	for text, want := range map[string][]string{
		" ":                   nil,
		"a, b ,":              {"a", "b", ""},
		`a=[1,[2,3]],'\',',b`: {"a=[1,[2,3]]", `'\','`, "b"},
	} {
		equal(t, text, want, xtypes.SplitList(text, ','))
	}
}

func FuzzParseValue(f *testing.F) {
	var types []*xtypes.Type
	for _, member := range strings.Split("char v;uint16 v;float v;E v;wstring v;sequence<sequence<string<4> > > v;E v[2]", ";") {
		types = append(types, memberType(f, member))
	}
	for _, seed := range []string{"'a'", "0x1f", "nan", "[A,5]", `[['\n', b],[]]`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, typ := range types {
			if v, err := typ.ParseValue(text); err == nil {
				formatted := typ.FormatValue(v)
				equal(t, "second formatting", formatted, typ.FormatValue(must(typ.ParseValue(formatted))(t)))
			}
		}
	})
}
