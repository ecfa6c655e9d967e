package cdr_test

import (
	"bytes"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/dynamic"
	"github.com/cdr/cdr/idl"
	"github.com/cdr/cdr/internal/testkit"
	"github.com/cdr/cdr/internal/testkit/randtype"
	"github.com/cdr/cdr/ros2/geometry_msgs"
	"github.com/cdr/cdr/ros2/nav_msgs"
	"github.com/cdr/cdr/ros2/rmw_dds_common"
	"github.com/cdr/cdr/ros2/sensor_msgs"
	"github.com/cdr/cdr/ros2/std_msgs"
	"github.com/cdr/cdr/xtypes"
)

// writerOf returns the type W of some IDL. Text without a brace is W's members.
func writerOf(t testing.TB, text string) *xtypes.Type {
	t.Helper()
	if !strings.Contains(text, "{") {
		text = "struct W {" + text + "};"
	}
	schema, err := idl.Parse("writer.idl", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return schema.Lookup("W")
}

// payloadsOf returns a value, given as JSON, in each encoding and byte order.
func payloadsOf(t testing.TB, writer *xtypes.Type, json string) (payloads [][]byte) {
	t.Helper()
	for _, encoding := range options(cdr.XCDR1, cdr.XCDR2) {
		for _, order := range options(cdr.LittleEndian, cdr.BigEndian) {
			codec, err := dynamic.New(writer, cdr.Cyclone, encoding, order)
			if err != nil {
				t.Fatal(err)
			}
			payload, err := codec.AppendPayload(nil, []byte(json))
			if err != nil {
				t.Fatal(err)
			}
			payloads = append(payloads, payload)
		}
	}
	return payloads
}

func forWriter[T any](t testing.TB, writer *xtypes.Type, opts ...cdr.Option) *cdr.Codec[T] {
	t.Helper()
	codec, err := cdr.ForWriter[T](writer, opts...)
	if err != nil {
		t.Fatal(err)
	}
	return codec
}

func typeOfWriter[T any](t testing.TB) *xtypes.Type {
	t.Helper()
	writer, err := cdr.TypeFor[T]()
	if err != nil {
		t.Fatal(err)
	}
	return writer
}

// projection is a writer's type and value, and a check of how some Go type reads them.
type projection struct {
	name, writer, value string
	check               projectionCheck
}

type projectionCheck func(t *testing.T, writer *xtypes.Type, payload []byte)

func checkProjections(t *testing.T, cases []projection) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			writer := writerOf(t, c.writer)
			for _, payload := range payloadsOf(t, writer, c.value) {
				c.check(t, writer, payload)
			}
		})
	}
}

// gives expects want in a new value, and in each that held something else before.
func gives[T any](want T, held ...T) projectionCheck {
	return func(t *testing.T, writer *xtypes.Type, payload []byte) {
		t.Helper()
		codec := forWriter[T](t, writer, cdr.Cyclone)
		for _, got := range append(make([]T, 1), held...) {
			if err := codec.Unmarshal(payload, &got); err != nil {
				t.Fatalf("%x: %v", payload, err)
			}
			if d := diff(want, got); d != "" {
				t.Fatalf("%x (-want +got):\n%s", payload, d)
			}
		}
	}
}

// failsToDecode expects T to suit the writer's type, but not its value.
func failsToDecode[T any](kind error, parts ...string) projectionCheck {
	return func(t *testing.T, writer *xtypes.Type, payload []byte) {
		t.Helper()
		wantError(t, forWriter[T](t, writer, cdr.Cyclone).Unmarshal(payload, new(T)), kind, parts...)
	}
}

// failsToCompile expects T not to suit the writer's type.
func failsToCompile[T any](parts ...string) projectionCheck {
	return func(t *testing.T, writer *xtypes.Type, _ []byte) {
		t.Helper()
		_, err := cdr.ForWriter[T](writer, cdr.Cyclone)
		wantError(t, err, cdr.ErrType, parts...)
	}
}

// justV has the member v.
type justV[T any] struct{ V T }

func TestForWriterPicksByName(t *testing.T) {
	const robot = `struct P { double x; double y; string frame; };
		struct W { octet id; P pose; sequence<P> path; P corners[2]; string name; };`
	const value = `{"id":7,"pose":{"x":1,"y":2,"frame":"map"},"path":[{"x":3,"y":4,"frame":"a"},{"x":5,"y":6,"frame":""}],
		"corners":[{"x":7,"y":8,"frame":"bc"},{"x":9,"y":10,"frame":"def"}],"name":"rover"}`
	type y struct{ Y float64 }
	type reordered struct {
		Name string
		ID   uint8
	}
	type deep struct {
		Corners [2]y
		Path    []y
		Pose    *y
	}
	type renamed struct {
		Title string `cdr:"name=name"`
		Cache int    `cdr:"-"`
	}
	type stamp struct{ Stamp time.Time }
	checkProjections(t, []projection{
		{"in another order", robot, value, gives(reordered{"rover", 7})},
		{"at any depth", robot, value, gives(deep{[2]y{{8}, {10}}, []y{{4}, {6}}, &y{2}}, deep{Path: make([]y, 5), Pose: &y{9}})},
		{"nothing", robot, value, gives(struct{}{})},
		{"only a count", robot, value, gives(struct{ Path []struct{} }{make([]struct{}, 2)})},
		{"by a tag", robot, value, gives(renamed{Title: "rover"})},
		{"another spelling", "short frameId; short Seq_No;", `{"frameId":1,"Seq_No":2}`, gives(struct{ SeqNo, FrameID int16 }{2, 1})},
		{"the exact spelling first", "short aB; short a_b;", `{"aB":1,"a_b":2}`, gives(struct {
			V int16 `cdr:"name=a_b"`
		}{2})},
		{"no guess between spellings", "short a_bc; short ab_c;", `{"a_bc":1,"ab_c":2}`, failsToCompile[struct{ Abc int16 }]("no member abc")},
		{"a base type's member", "struct B { long v; }; struct W : B { long w; };", `{"v":1,"w":2}`, gives(justV[int32]{1})},
		{"through typedefs", "typedef short S; typedef sequence<S> L; struct W { L v; };", `{"v":[1]}`, gives(justV[[]int16]{[]int16{1}})},
		{"an array as a slice", "short v[2];", `{"v":[1,2]}`, gives(justV[[]int32]{[]int32{1, 2}}, justV[[]int32]{make([]int32, 3)})},
		{"a wstring", "wstring v;", `{"v":"größe"}`, gives(justV[string]{"größe"})},
		{"a time", "struct T { long sec; unsigned long nanosec; }; struct W { T stamp; };", `{"stamp":{"sec":3,"nanosec":4}}`, gives(stamp{time.Unix(3, 4).UTC()})},
		{"an Unmarshaler", "string s; short v;", `{"s":"ab","v":215}`, gives(justV[celsius]{21.5})},
		{"the reader's bound", "string v;", `{"v":"abc"}`, failsToDecode[struct {
			V string `cdr:"bound=2"`
		}](cdr.ErrBound, "V")},

		{"a slip", robot, value, failsToCompile[struct{ Path []struct{ Frames string } }]("Path.Frames", "no member frames", "the nearest is frame")},
		{"another kind", robot, value, failsToCompile[struct{ Name int32 }]("Name", "string", "int32")},
		{"a struct as a number", robot, value, failsToCompile[struct{ Pose float64 }]("Pose")},
		{"another length", robot, value, failsToCompile[struct{ Corners [3]y }]("Corners")},
		{"a sequence as an array", robot, value, failsToCompile[struct{ Path [2]y }]("Path")},
	})
}

func TestForWriterConvertsNumbers(t *testing.T) {
	checkProjections(t, []projection{
		{"wider", "short v;", `{"v":-2}`, gives(justV[int64]{-2})},
		{"wider, with a sign", "unsigned long v;", `{"v":4294967295}`, gives(justV[int64]{math.MaxUint32})},
		{"a wider float", "float v;", `{"v":0.1}`, gives(justV[float64]{float64(float32(0.1))})},
		{"wider elements", "sequence<float> v;", `{"v":[1.5,"-Infinity",3]}`, gives(justV[[]float64]{[]float64{1.5, math.Inf(-1), 3}})},
		{"an integer as a float", "long v;", `{"v":-16777216}`, gives(justV[float32]{-1 << 24})},
		{"an int", "long long v;", `{"v":-3}`, gives(struct {
			V int `cdr:"as=int64"`
		}{-3})},
		{"narrower", "long long v;", `{"v":-128}`, gives(justV[int8]{-128})},
		{"a narrower float is rounded", "double v;", `{"v":0.1}`, gives(justV[float32]{0.1})},
		{"infinity stays", "double v;", `{"v":"Infinity"}`, gives(justV[float32]{float32(math.Inf(1))})},

		{"too large", "long v;", `{"v":128}`, failsToDecode[justV[int8]](cdr.ErrInvalid, "V at byte 4", "128", "int8")},
		{"negative", "long v;", `{"v":-1}`, failsToDecode[justV[uint64]](cdr.ErrInvalid, "-1")},
		{"too large for a sign", "unsigned long long v;", `{"v":9223372036854775808}`, failsToDecode[justV[int64]](cdr.ErrInvalid)},
		{"an element too large", "sequence<short> v;", `{"v":[1,2,256]}`, failsToDecode[justV[[]uint8]](cdr.ErrInvalid, "V[2]")},
		{"a float too large", "double v;", `{"v":1e39}`, failsToDecode[justV[float32]](cdr.ErrInvalid)},
		{"an integer that would be rounded", "long v;", `{"v":16777217}`, failsToDecode[justV[float32]](cdr.ErrInvalid)},
		{"a float as an integer", "float v;", `{"v":1}`, failsToCompile[justV[int64]]("V", "float")},
		{"a number as a bool", "octet v;", `{"v":1}`, failsToCompile[justV[bool]]("V")},
	})
}

// checkRange compares the reading of a W as an R with Go's conversion.
func checkRange[W, R int8 | uint8 | int16 | uint16 | int32 | uint32 | int64 | uint64](t *testing.T) {
	codec := forWriter[justV[[]R]](t, typeOfWriter[justV[[]W]](t))
	rapid.Check(t, func(rt *rapid.T) {
		written, fits := rapid.SliceOfN(rapid.Make[W](), 0, 40).Draw(rt, "written"), true
		var want, got justV[[]R]
		for _, w := range written {
			want.V, fits = append(want.V, R(w)), fits && fmt.Sprint(w) == fmt.Sprint(R(w))
		}
		err := codec.Unmarshal(marshal(t, justV[[]W]{written}), &got)
		if fits != (err == nil) || fits && diff(want, got) != "" {
			rt.Fatalf("got %v, %v", got, err)
		}
	})
}

func TestForWriterKeepsEveryIntegerOrFails(t *testing.T) {
	checkRange[int8, uint8](t)
	checkRange[int8, int64](t)
	checkRange[uint16, int16](t)
	checkRange[int32, uint64](t)
	checkRange[uint32, int64](t)
	checkRange[int64, int32](t)
	checkRange[uint64, int64](t)
}

func TestForWriterOptionalAndDefaultMembers(t *testing.T) {
	type newer struct {
		V       int32
		Pointer *int32               `cdr:"optional"`
		Inline  cdr.Optional[string] `cdr:"optional"`
		Plain   int32                `cdr:"optional"`
		Rate    float64              `cdr:"default=2.5"`
		Names   []string             `cdr:"default=[a,b]"`
	}
	type optional struct {
		V cdr.Optional[int64] `cdr:"optional"`
	}
	type defaulted struct {
		V int32 `cdr:"default=5"`
	}
	checkProjections(t, []projection{
		{"that the writer lacks", "long v;", `{"v":1}`, gives(newer{V: 1, Rate: 2.5, Names: []string{"a", "b"}}, newer{9, new(int32(9)), cdr.Some("x"), 9, 9, nil})},
		{"in elements", "struct E { long e; }; struct W { sequence<E> v; };", `{"v":[{"e":1},{"e":2}]}`, gives(justV[[]defaulted]{[]defaulted{{5}, {5}}})},
		{"a default yields to a value", "long v;", `{"v":0}`, gives(defaulted{0})},
		{"optional only to the reader", "long v;", `{"v":1}`, gives(optional{cdr.Some[int64](1)})},
		{"present", "@optional long v;", `{"v":1}`, gives(optional{cdr.Some[int64](1)})},
		{"absent", "@optional long v;", `{}`, gives(optional{}, optional{cdr.Some[int64](9)})},
		{"absent, in a plain field", "@optional long v;", `{}`, gives(justV[int32]{}, justV[int32]{9})},
		{"absent, with a default", "@optional long v;", `{}`, failsToCompile[defaulted]("V", "tag the field optional")},
		{"passed over", "@optional string a; @optional double b; long v;", `{"b":1,"v":2}`, gives(justV[int32]{2})},
	})
}

func TestForWriterUnions(t *testing.T) {
	const union = `union W switch (long) { case 1: case 2: float radius; case -1: sequence<short> points; default: string label; };`
	type round struct {
		_      struct{} `cdr:"union"`
		Kind   int64    `cdr:"discriminator"`
		Radius float64  `cdr:"case=2|1"`
	}
	checkProjections(t, []projection{
		{"a case", union, `{"_d":2,"radius":1.5}`, gives(shape{Kind: 2, Radius: 1.5}, shape{Kind: 7, Label: "x"})},
		{"the default case", union, `{"_d":7,"label":"x"}`, gives(shape{Kind: 7, Label: "x"}, shape{Kind: 1, Radius: 1})},
		{"a case that the reader lacks", union, `{"_d":-1,"points":[1]}`, gives(round{Kind: -1}, round{Kind: 1, Radius: 1})},
		{"cases that the writer lacks", "union W switch (short) { case 1: case 2: double radius; };", `{"_d":1,"radius":3}`,
			gives(shape{Kind: 1, Radius: 3}, shape{Kind: -1, Points: []int32{1}})},
		{"a discriminator too large", union, `{"_d":70000,"label":""}`, failsToDecode[shape](cdr.ErrInvalid, "70000")},
		{"other labels", "union W switch (long) { case 1: double radius; };", `{"_d":1,"radius":1}`, failsToCompile[round]("Radius", "labels")},
		{"another name for a label", "union W switch (long) { case 2: double diameter; };", `{"_d":2,"diameter":1}`, failsToCompile[round]("Radius", "diameter")},
		{"another name for the default", "union W switch (long) { default: string text; };", `{"_d":9,"text":"x"}`, failsToCompile[shape]("Label", "text")},
		{"as a struct", union, `{"_d":2,"radius":1.5}`, failsToCompile[struct{ Radius float64 }]("union")},
	})
}

type lampMask uint8

func (lampMask) CDRType() cdr.Description {
	return cdr.Bitmask{BitBound: 8, Flags: []cdr.Literal{{Name: "LEFT", Value: 0}, {Name: "RIGHT", Value: 1}}}
}

func TestForWriterEnumsAndMaps(t *testing.T) {
	const more = "enum G { PARK, DRIVE, REVERSE }; struct W { G v; };"
	const table = "struct P { long x; long y; }; struct W { map<string, P> v; map<long, short> w; };"
	const entries = `{"v":[["a",{"x":1,"y":2}],["b",{"x":3,"y":4}]],"w":[[-1,5],[300,6]]}`
	type y struct{ Y int64 }
	checkProjections(t, []projection{
		{"an enumerator", more, `{"v":"DRIVE"}`, gives(justV[gear]{1})},
		{"of another width", "@bit_bound(8) enum G { Park, Drive }; struct W { G v; };", `{"v":"Drive"}`, gives(justV[gear]{1})},
		{"as a number", more, `{"v":"REVERSE"}`, gives(justV[uint8]{2})},
		{"from a number", "octet v;", `{"v":9}`, gives(justV[gear]{9})},
		{"that the reader lacks", more, `{"v":"REVERSE"}`, failsToDecode[justV[gear]](cdr.ErrInvalid, "2 is not a value")},
		{"numbered otherwise", "enum G { DRIVE, PARK }; struct W { G v; };", `{"v":"PARK"}`, failsToCompile[justV[gear]]("DRIVE is 0")},
		{"named otherwise", "enum G { PARK, REVERSE }; struct W { G v; };", `{"v":"REVERSE"}`, failsToCompile[justV[gear]]("REVERSE", "DRIVE")},
		{"flags", "bitmask L { LEFT, RIGHT }; struct W { L v; };", `{"v":2}`, gives(justV[lampMask]{2})},
		{"flags placed otherwise", "bitmask L { RIGHT, LEFT }; struct W { L v; };", `{"v":2}`, failsToCompile[justV[lampMask]]("RIGHT is 0")},

		{"parts of a map's values", table, entries, gives(justV[map[string]y]{map[string]y{"a": {2}, "b": {4}}}, justV[map[string]y]{map[string]y{"c": {}}})},
		{"wider keys", table, entries, gives(struct{ W map[int64]float32 }{map[int64]float32{-1: 5, 300: 6}})},
		{"a key too large", table, entries, failsToDecode[struct{ W map[int8]int16 }](cdr.ErrInvalid, "300")},
		{"keys of another kind", table, entries, failsToCompile[struct{ W map[string]int16 }]("W")},
	})
}

func TestForWriterRecursiveAndExtensibleWriters(t *testing.T) {
	const forest = "struct W; struct W { string name; sequence<W> kids; octet v; };"
	const trees = `{"name":"a","kids":[{"name":"b","kids":[{"name":"c","kids":[],"v":3}],"v":2}],"v":1}`
	const mutable = `@appendable struct A { string s; short v; }; @mutable struct M { @id(9) A a; @id(3) double v; };
		@mutable struct W { @key @id(70000) string key; sequence<M> all; @optional M one; long v; };`
	const members = `{"key":"k","all":[{"a":{"s":"x","v":1},"v":2}],"one":{"a":{"s":"","v":3},"v":4},"v":5}`
	type m struct{ A justV[int32] }
	type ownIDs struct {
		_   struct{} `cdr:"mutable"`
		One m        `cdr:"id=1"`
		All []m      `cdr:"id=9"`
	}
	checkProjections(t, []projection{
		{"recursive in both", forest, trees, gives(tree{1, []tree{{2, []tree{{V: 3}}}}})},
		{"passed over", forest, trees, gives(justV[uint8]{1})},
		{"to a depth", forest, trees, gives(struct{ Kids []justV[uint8] }{[]justV[uint8]{{2}}})},
		{"recursive only in the reader", "struct N { long v; }; struct W { N next; long v; };", `{"next":{"v":2},"v":1}`, gives(chain{1, &chain{V: 2}})},
		{"a final reader", mutable, members, gives(justV[int32]{5})},
		{"names count, not ids", mutable, members, gives(ownIDs{One: m{justV[int32]{3}}, All: []m{{justV[int32]{1}}}})},
	})

	var deep tree
	for range 50 {
		deep = tree{Kids: []tree{deep}}
	}
	err := forWriter[justV[int16]](t, typeOfWriter[tree](t), cdr.MaxDepth(20)).Unmarshal(marshal(t, deep), new(justV[int16]))
	wantError(t, err, cdr.ErrLimit)
}

// everyKind has each kind of member before v.
const (
	everyKind = `enum E { A, B }; struct P { octet o; double d; string s; }; union U switch (E) { case A: long a; case B: P b; };
		@appendable struct App { P p; }; @mutable struct Mut { string s; P p; };
		struct W { boolean b; string s; wstring w; E e; long double q; P p; P ps[2]; sequence<P> list; sequence<double> numbers;
		sequence<string> names; sequence<sequence<short> > rows; map<long, P> m; U u; @optional P o; App app; Mut mut; octet v; };`
	everyKindsPart  = `{"o":1,"d":2,"s":"abc"}`
	everyKindsValue = `{"b":true,"s":"a","w":"bcd","e":"B","q":1,"p":@,"ps":[@,@],"list":[@,@],"numbers":[1,2],"names":["a",""],
		"rows":[[1],[]],"m":[[1,@]],"u":{"_d":"B","b":@},"o":@,"app":{"p":@},"mut":{"s":"x","p":@},"v":42}`
)

func everyKindsPayloads(t testing.TB) (*cdr.Codec[justV[uint8]], [][]byte) {
	writer := writerOf(t, everyKind)
	return forWriter[justV[uint8]](t, writer, cdr.Cyclone), payloadsOf(t, writer, strings.ReplaceAll(everyKindsValue, "@", everyKindsPart))
}

func TestForWriterChecksWhatItPassesOver(t *testing.T) {
	codec, payloads := everyKindsPayloads(t)
	var got justV[uint8]
	for _, payload := range payloads {
		if err := codec.Unmarshal(payload, &got); err != nil || got.V != 42 {
			t.Fatalf("%x: got %v, %v", payload, got, err)
		}
		for size := range len(payload) {
			if err := codec.Unmarshal(payload[:size], &got); err == nil {
				t.Errorf("%x: no error when cut to %d bytes", payload, size)
			}
		}
	}

	// The member that is wanted comes first, so nothing but the check needs the rest.
	for member, rest := range map[string]string{
		"string s;":                 "ffffffff 6100",
		"sequence<double> s;":       "00000020 0000000000000000",
		"sequence<string> s;":       "02000000 01000000 00000000 05000000 6100",
		"sequence<octet> s;":        "03000000 0102",
		"map<short, long long> s;":  "01000000 0100",
		"unsigned short s[100000];": "0000",
	} {
		err := forWriter[justV[uint8]](t, writerOf(t, "octet v;"+member), cdr.Cyclone).Unmarshal(bytesOf("00010000 07000000"+rest), &got)
		wantError(t, err, cdr.ErrTruncated, ".s")
	}
	err := forWriter[justV[uint8]](t, writerOf(t, "octet v; octet w;")).Unmarshal(bytesOf("00010000 0708 00000000 00000000"), &got)
	wantError(t, err, cdr.ErrTrailing)
}

func TestForWriterPassesOverRandomTypes(t *testing.T) {
	for seed := range uint64(300) {
		random := randtype.New(seed, randtype.All&^randtype.EmptyStructs)
		unwanted := random.Type()
		writer := &xtypes.Type{Kind: xtypes.Struct, Name: "W", Members: []xtypes.Member{
			{Name: "unwanted", Type: unwanted}, {Name: "v", ID: 1, Type: &xtypes.Type{Kind: xtypes.Int16}},
		}}
		value := fmt.Appendf(nil, `{"unwanted":%s,"v":-2}`, random.Value(unwanted))
		for _, format := range [][]cdr.Option{{cdr.Cyclone, cdr.XCDR1}, {cdr.Cyclone, cdr.XCDR2, cdr.BigEndian}, {cdr.FastDDS, cdr.XCDR1}, {cdr.FastDDS, cdr.XCDR2}} {
			codec, err := dynamic.New(writer, format...)
			if err != nil {
				t.Fatalf("seed %d: %v", seed, err)
			}
			payload, err := codec.AppendPayload(nil, value)
			if err != nil {
				t.Fatalf("seed %d: %v", seed, err)
			}
			var got justV[int32]
			if err := forWriter[justV[int32]](t, writer, format...).Unmarshal(payload, &got); err != nil || got.V != -2 {
				t.Errorf("seed %d: got %v, %v", seed, got, err)
			}
		}
	}
}

func TestForWriterPassesOverWithoutAllocating(t *testing.T) {
	testkit.SkipUnlessOptimized(t)
	codec, payloads := everyKindsPayloads(t)
	got := new(justV[uint8])
	for _, payload := range payloads {
		var err error
		if count := testing.AllocsPerRun(10, func() { err = codec.Unmarshal(payload, got) }); count > 0 || err != nil {
			t.Errorf("%x: %v allocations, %v", payload[:4], count, err)
		}
	}
}

func TestForWriterReadsEarlierROSReleases(t *testing.T) {
	const humbleRange = `struct T { long sec; unsigned long nanosec; }; struct H { T stamp; string frame_id; };
		struct W { H header; uint8 radiation_type; float field_of_view, min_range, max_range, range; };`
	const value = `{"header":{"stamp":{"sec":0,"nanosec":0},"frame_id":""},"radiation_type":1,"field_of_view":0,"min_range":0,"max_range":0,"range":2}`
	gid := func(last string) string {
		return `{"data":[1,` + strings.Repeat("0,", 14) + `16,0,0,0,0,0,0,0,` + last + `]}`
	}
	checkProjections(t, []projection{
		{"a member added since", humbleRange, value, gives(sensor_msgs.Range{RadiationType: 1, Range: 2}, sensor_msgs.Range{Variance: 9})},
		{"only in that type", humbleRange, value, failsToCompile[struct{ Variance float32 }]("no member variance")},
		{"no other member", "float range;", `{"range":2}`, failsToCompile[sensor_msgs.Range]("no member header")},
		{"a longer GID", "uint8 data[24];", gid("0"), gives(rmw_dds_common.Gid{Data: [16]byte{0: 1, 15: 16}})},
		{"that uses its length", "uint8 data[24];", gid("1"), failsToDecode[rmw_dds_common.Gid](cdr.ErrInvalid, "Data", "does not fit")},
	})
}

func TestForWriterFollowsTheReadersDialect(t *testing.T) {
	type label struct {
		_ struct{} `cdr:"dialect=fastdds"`
		V string   `cdr:"as=wstring"`
	}
	// Fast-CDR's length counts units, so the standard would read only the first.
	payload := []byte{0, 1, 0, 0, 2, 0, 0, 0, 'h', 0, 'i', 0, 7}
	var got label
	if err := forWriter[label](t, writerOf(t, "wstring v; octet after;")).Unmarshal(payload, &got); err != nil || got.V != "hi" {
		t.Errorf("got %q, %v; want hi", got.V, err)
	}
}

func TestForWriterOnlyDecodes(t *testing.T) {
	_, err := forWriter[justV[int64]](t, writerOf(t, "long v;")).Marshal(new(justV[int64]))
	wantError(t, err, cdr.ErrType, "only decodes")
	_, err = forWriter[justV[int32]](t, writerOf(t, "@key long v; @key long unread;")).KeyHash(&justV[int32]{1})
	wantError(t, err, cdr.ErrType, "only decodes")
	_, err = cdr.ForWriter[justV[int64]](nil)
	wantError(t, err, cdr.ErrType, "the writer's type")
}

type cloudHeader struct {
	Header  std_msgs.Header
	Width   uint32
	IsDense bool // after the points
}

func cloudPayload(t testing.TB, size int) []byte {
	fields := []sensor_msgs.PointField{{Name: "x"}, {Name: "y"}, {Name: "z"}, {Name: "intensity"}}
	return marshal(t, sensor_msgs.PointCloud2{Header: std_msgs.Header{FrameID: "lidar"}, Width: 7, Fields: fields, Data: bytes.Repeat([]byte{1}, size), IsDense: true})
}

func benchmarkDecoding[T any](codec *cdr.Codec[T], payload []byte) func(*testing.B) {
	return func(b *testing.B) {
		v := new(T)
		for b.Loop() {
			if err := codec.Unmarshal(payload, v); err != nil {
				b.Fatal(err)
			}
		}
	}
}

func BenchmarkForWriter(b *testing.B) {
	header := forWriter[cloudHeader](b, typeOfWriter[sensor_msgs.PointCloud2](b))
	b.Run("cloud's header/1 kB", benchmarkDecoding(header, cloudPayload(b, 1e3)))
	b.Run("cloud's header/10 MB", benchmarkDecoding(header, cloudPayload(b, 1e7)))

	poses := make([]geometry_msgs.PoseStamped, 100)
	for i := range poses {
		poses[i].Header.FrameID = "map"
	}
	type position struct{ Position struct{ X, Y float64 } }
	type positions struct{ Poses []struct{ Pose position } }
	pathType, path := typeOfWriter[nav_msgs.Path](b), marshal(b, nav_msgs.Path{Poses: poses})
	b.Run("path/For", benchmarkDecoding(cdr.MustFor[nav_msgs.Path](), path))
	b.Run("path/equal", benchmarkDecoding(forWriter[nav_msgs.Path](b, pathType), path))
	b.Run("path/positions", benchmarkDecoding(forWriter[positions](b, pathType), path))
	b.Run("path/header", benchmarkDecoding(forWriter[struct{ Header std_msgs.Header }](b, pathType), path))

	imuType, imu := typeOfWriter[sensor_msgs.Imu](b), marshal(b, sensor_msgs.Imu{Header: poses[0].Header})
	b.Run("imu/For", benchmarkDecoding(cdr.MustFor[sensor_msgs.Imu](), imu))
	b.Run("imu/equal", benchmarkDecoding(forWriter[sensor_msgs.Imu](b, imuType), imu))
	b.Run("imu/one member", benchmarkDecoding(forWriter[struct{ AngularVelocity struct{ Z float64 } }](b, imuType), imu))

	scanType, scan := typeOfWriter[sensor_msgs.LaserScan](b), marshal(b, sensor_msgs.LaserScan{Ranges: make([]float32, 720)})
	b.Run("scan/For", benchmarkDecoding(cdr.MustFor[sensor_msgs.LaserScan](), scan))
	b.Run("scan/widened", benchmarkDecoding(forWriter[struct{ Ranges []float64 }](b, scanType), scan))
}
