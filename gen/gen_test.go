package gen_test

import (
	"fmt"
	"log"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cdr/cdr/gen"
	"github.com/cdr/cdr/idl"
	"github.com/cdr/cdr/rosmsg"
	"github.com/cdr/cdr/xtypes"
)

// Generated code is compiled and compared with its schema in internal/sample, in
// package ros2 and with the conformance vectors.

func parse(t *testing.T, text string) *xtypes.Schema {
	t.Helper()
	s, err := idl.Parse("test.idl", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func checkContains(t *testing.T, source []byte, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(strings.Join(strings.Fields(string(source)), " "), want) {
			t.Errorf("no %q in:\n%s", want, source)
		}
	}
}

func TestSourceFromIDL(t *testing.T) {
	for _, test := range []struct{ idl, want string }{
		{"", "package p"},
		{"typedef long Big[400000000];", "func (*Big) CDRType()"},
		{"struct a_b { long x; };", "type AB struct"},
		{"module m { struct T {}; }; module n { struct T {}; }; struct MT {};", "type MT_2 struct"},
		{"struct T; struct T { @optional T next; };", "Next *T `cdr:\"optional\" json:\"next\"`"},
		{"struct T { @optional long a; };", "A cdr.Optional[int32] `cdr:\"optional\" json:\"a\"`"},
		{"union U; union U switch (long) { case 0: @external U u; };", "U: new(U),"},
		{"// Of S.\nstruct S { long a; // Of a.\n};", "// S is the struct S. // // Of S. type S struct"},
		{"struct S { long a; // Of a.\n};", "// Of a. A int32"},
		{"const long N = 1; // Of N.", "// Of N. N int32 = 1"},
		{"@data_representation(XCDR1|XCDR2) struct S { long a; };", "representation=xcdr1|xcdr2,name=S"},
	} {
		source, err := gen.Source(parse(t, test.idl), "p")
		if err != nil {
			t.Fatal(err)
		}
		checkContains(t, source, test.want)
	}
}

func TestSourceFromMsg(t *testing.T) {
	s, err := rosmsg.Parse("T", []byte("float32 UNSET=nan\nfloat64 a -inf\nstring[2] b [x, \"y`\"]\nwstring c\nuint8[] d []"))
	if err != nil {
		t.Fatal(err)
	}
	source, err := gen.Source(&s.Schema, "p")
	if err != nil {
		t.Fatal(err)
	}
	checkContains(t, source, "TUnset = float32(math.Float64frombits(0x7ff8 << 48))", "A: float64(math.Inf(-1))",
		"B: [2]string{\"x\", \"y`\"}", `"cdr:\"default=['x','y`+"`"+`']\" json:\"b\""`, "as=wstring-ros", "D: []uint8{}")
}

func TestPackagesImportEachOther(t *testing.T) {
	s := parse(t, `module cdr { enum E { @value(1) A }; }; module b { struct T { cdr::E e; @optional long o; }; };`)
	packages, err := gen.Packages(s, func(name string) string { return "example.com/" + strings.Split(name, "::")[0] })
	if err != nil {
		t.Fatal(err)
	}
	if len(packages) != 2 || packages[0].Types[0].Constructor != "NewT" {
		t.Fatalf("got %+v", packages)
	}
	checkContains(t, packages[0].Source, `"example.com/cdr"`, `cdr_2 "github.com/cdr/cdr"`, "E: cdr.EA", "cdr_2.Optional[int32]")
}

func TestOptions(t *testing.T) {
	source, err := gen.Source(parse(t, "struct S { long a; };"), "p", gen.Dialect(xtypes.FastDDS), gen.Flags("--define", "A\nB"))
	if err != nil {
		t.Fatal(err)
	}
	checkContains(t, source, "dialect=fastdds,name=S", "DO NOT EDIT. // Flags: --define A // B package p")
}

func TestSchemasThatOverlap(t *testing.T) {
	const first = "const long N = 1; struct Place { @default(nan) double east; }; struct Truck { Place at; };"
	for second, want := range map[string]string{
		"const long N = 1; /** Here. */ struct Place { @default(nan) double east; }; struct Depot { Place gate; };": "",
		"struct Place { float east; };": "gen: two different types are named Place",
		"const long N = 2;":             "gen: two different constants are named N",
	} {
		a, b := parse(t, first), parse(t, second)
		source, err := gen.Source(&xtypes.Schema{Types: append(a.Types, b.Types...), Constants: append(a.Constants, b.Constants...)}, "p")
		if got := fmt.Sprint(err); want != "" && got != want || want == "" && (err != nil || strings.Contains(string(source), "_2")) {
			t.Errorf("%s: got %v, want %q\n%s", second, err, want, source)
		}
	}
}

func TestRefusals(t *testing.T) {
	withMember := func(name string, typ xtypes.Kind) *xtypes.Type {
		return &xtypes.Type{Kind: xtypes.Struct, Name: "T", Members: []xtypes.Member{{Name: name, Type: &xtypes.Type{Kind: typ}}}}
	}
	for _, test := range []struct {
		typ       *xtypes.Type
		pkg, want string
	}{
		{withMember("a", xtypes.Bool), "func", "not a Go package name"},
		{withMember("a", xtypes.Bool), "a/b", "not a Go package name"},
		{withMember("a,key", xtypes.Bool), "p", `"a,key" is not a name`},
		{withMember("a", xtypes.Opaque), "p", "writes its own bytes"},
		{withMember("a", xtypes.Sequence), "p", "parts do not fit"},
		{&xtypes.Type{Kind: xtypes.Struct, Name: "T\nfunc init() {}"}, "p", "is not a name"},
		{&xtypes.Type{Kind: xtypes.Struct}, "p", "is not a name"},
	} {
		if _, err := gen.Source(&xtypes.Schema{Types: []*xtypes.Type{test.typ}}, test.pkg); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("got %v, want %q", err, test.want)
		}
	}
}

// FuzzComments checks that no comment changes the code around it.
func FuzzComments(f *testing.F) {
	for _, seed := range []string{"a\nfunc init() {}", "*/ \r\x00\xff\uFEFF", "+build ignore", "go:generate rm", "\t- a\n\n  b"} {
		f.Add(seed)
	}
	code := func(t testing.TB, doc string) (lines []string) {
		typ := &xtypes.Type{Kind: xtypes.Struct, Name: "T", Doc: doc, Members: []xtypes.Member{{Name: "a", Type: &xtypes.Type{Kind: xtypes.Bool}, Doc: doc}}}
		source, err := gen.Source(&xtypes.Schema{Types: []*xtypes.Type{typ}}, "p")
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(source)) {
			if words := strings.Fields(line); len(words) > 0 && words[0] != "//" {
				lines = append(lines, strings.Join(words, " "))
			}
		}
		return lines
	}
	want := code(f, "")
	f.Fuzz(func(t *testing.T, doc string) {
		if diff := cmp.Diff(want, code(t, doc)); diff != "" {
			t.Error(diff)
		}
	})
}

func ExampleSource() {
	schema, err := rosmsg.Parse("robot/msg/Wheel", []byte("uint8 LEFT=1\nuint8 side\nfloat64 radius 0.1\nstring<=8 frame_id"))
	if err != nil {
		log.Fatal(err)
	}
	source, err := gen.Source(&schema.Schema, "robot")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(strings.TrimPrefix(string(source), gen.Header))
	// Output:
	// package robot
	//
	// // Wheel is the ROS 2 type robot/msg/Wheel.
	// type Wheel struct {
	// 	_       struct{} `cdr:"name=robot::msg::Wheel"`
	// 	Side    uint8    `json:"side"`
	// 	Radius  float64  `cdr:"default=0.1" json:"radius"`
	// 	FrameID string   `cdr:"bound=8" json:"frame_id"`
	// }
	//
	// // The constants of Wheel.
	// const (
	// 	WheelLeft uint8 = 1
	// )
	//
	// // NewWheel returns the default Wheel.
	// func NewWheel() Wheel {
	// 	return Wheel{
	// 		Radius: 0.1,
	// 	}
	// }
}
