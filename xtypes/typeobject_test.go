package xtypes_test

import (
	"encoding/hex"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/idl"
	"github.com/cdr/cdr/internal/testkit/randtype"
	"github.com/cdr/cdr/internal/testkit/structs"
	"github.com/cdr/cdr/internal/testkit/vectors"
	"github.com/cdr/cdr/xtypes"
)

// typeVector is the metadata that idlc wrote for a type.
type typeVector struct {
	Name        string      `json:"type"`
	Information vectors.Hex `json:"type_info"`
	Mapping     vectors.Hex `json:"type_map"`
	MinimalID   vectors.Hex `json:"minimal_id"`
	CompleteID  vectors.Hex `json:"complete_id"`
	Producers   []string

	group    string
	declared *xtypes.Type
}

func (v *typeVector) isCurrent() bool { return slices.Contains(v.Producers, "cyclone-11.0.1") }

func typeVectors(tb testing.TB) (all []typeVector) {
	for _, path := range must(filepath.Glob("../testdata/vectors/*.types.jsonl"))(tb) {
		group := strings.TrimSuffix(filepath.Base(path), ".types.jsonl")
		schema := must(idl.Parse(group, vectors.IDL(tb, group)))(tb)
		for line := range strings.Lines(string(must(os.ReadFile(path))(tb))) {
			v := typeVector{group: group}
			if err := json.Unmarshal([]byte(line), &v); err != nil {
				tb.Fatal(err)
			}
			v.declared = schema.Lookup(v.Name)
			all = append(all, v)
		}
	}
	if len(all) == 0 {
		tb.Fatal("no type vectors")
	}
	return all
}

func (v *typeVector) check(t *testing.T, typ *xtypes.Type) {
	t.Helper()
	equal(t, v.Name+" minimal identifier", v.MinimalID, must(typ.TypeIdentifier(xtypes.Minimal))(t))
	equal(t, v.Name+" complete identifier", v.CompleteID, must(typ.TypeIdentifier(xtypes.Complete))(t))
	equal(t, v.Name+" TypeInformation", v.Information, must(typ.TypeInformation())(t))
	equal(t, v.Name+" type mapping", v.Mapping, must(typ.TypeMapping())(t))
}

func TestVectors(t *testing.T) {
	for _, v := range typeVectors(t) {
		if v.isCurrent() {
			t.Run("IDL/"+v.Name, func(t *testing.T) { v.check(t, v.declared) })
			t.Run("tags/"+v.Name, func(t *testing.T) { v.check(t, must(cdr.TypeOf(structs.Lookup(t, v.Name)))(t)) })
		}
	}
}

// Only Fast DDS describes a map or a bitset, so without its dialect these bytes follow
// from the specification's IDL.
func TestMapsAndBitsets(t *testing.T) {
	hexOf := func(spaced string) string { return strings.ReplaceAll(spaced, " ", "") }
	for member, want := range map[string]string{
		"map<string, long> v":      "a0 f3 0100 00 04 0100 7000",
		"map<short, float, 256> v": "a1 f3 0100 00010000 09 00 0100 03",
	} {
		equal(t, member, hexOf(want), hex.EncodeToString(must(memberType(t, member).TypeIdentifier(xtypes.Minimal))(t)))
	}
	bitset := parse(t, "bitset B { bitfield<2>; }; bitset T : B { bitfield<3, short> color; };")
	objects := must(bitset.TypeObjects(xtypes.Minimal))(t)
	equal(t, "objects", 1, len(objects))
	equal(t, "bitset", hexOf("26000000 f1 53 0000 1e000000 0000 0000 00000000 12000000 01000000 0a000000 0200 0000 03 03 70dda5df"),
		hex.EncodeToString(objects[0].Data))
}

func TestCopiesOfATypeAreOneType(t *testing.T) {
	const text = "struct P { long a; }; struct T; struct T { P p; P q; sequence<T> kids; };"
	want, got := parse(t, text), parse(t, text)
	got.Members[1].Type = parse(t, text).Members[1].Type
	got.Members[2].Type = sequenceOf(parse(t, text))
	equal(t, "type mapping", must(want.TypeMapping())(t), must(got.TypeMapping())(t))
}

type stamped struct {
	_        struct{}  `cdr:"mutable,name=T"`
	Sent     time.Time `cdr:"key"`
	Received []time.Time
	Speed    float32  `cdr:"min=0.1,unit=m/s"`
	Next     *stamped `cdr:"optional"`
	Raw      []byte   `cdr:"as=octet,bound=300,hashid"`
}

func TestTagsAndIDLAgree(t *testing.T) {
	want := parse(t, `module builtin_interfaces { module msg { struct Time { int32 sec; uint32 nanosec; }; }; };
		struct T;
		@mutable struct T {
			@key builtin_interfaces::msg::Time sent;
			sequence<builtin_interfaces::msg::Time> received;
			@min(0.1) @unit("m/s") float speed;
			@optional @external T next;
			@hashid sequence<octet, 300> raw;
		};`)
	equal(t, "type mapping", must(want.TypeMapping())(t), must(must(cdr.TypeFor[stamped]())(t).TypeMapping())(t))
}

func TestPrintedIDLHasTheSameIdentity(t *testing.T) {
	rows := sequenceOf(arrayOf(sequenceOf(arrayOf(basic(xtypes.Float32), 3)), 2))
	types := []*xtypes.Type{structOf("T", structOf("Mesh", rows, rows), typedef("Rows", rows), structOf("mesh_m0_array"))}
	for seed := range uint64(200) {
		types = append(types, randtype.New(seed, randtype.All&^randtype.WideLabels).Type())
	}
	for _, typ := range types {
		printed := must(idl.Parse("printed.idl", []byte(must(idl.Format(typ))(t))))(t).Lookup(typ.Name)
		equal(t, typ.Name, must(printed.TypeMapping())(t), must(typ.TypeMapping())(t))
		wantError(t, xtypes.Assignable(printed, typ), "")
	}
}

func TestTypeObjectsListEachIdentifierOnce(t *testing.T) {
	typ := parse(t, "struct A { long x; }; struct B { long x; }; struct T { A p; B q; };")
	for e, want := range map[xtypes.Equivalence]int{xtypes.Minimal: 2, xtypes.Complete: 3} {
		objects := must(typ.TypeObjects(e))(t)
		equal(t, "objects", want, len(objects))
		equal(t, "first identifier", must(typ.TypeIdentifier(e))(t), objects[0].ID)
	}
}

func TestTypesWithoutTypeObject(t *testing.T) {
	type T = xtypes.Type
	boolean := basic(xtypes.Bool)
	member := func(edit func(*xtypes.Member)) *T {
		return edited(structOf("T", boolean), func(t *T) { edit(&t.Members[0]) })
	}
	for want, typ := range map[string]*T{
		"type is nil": nil,
		"struct T: member m0: Celsius writes its own bytes":   structOf("T", sequenceOf(&T{Kind: xtypes.Opaque, Name: "Celsius"})),
		"struct T: member m0: XTypes forbids an optional key": member(func(m *xtypes.Member) { m.Key, m.Optional = true, true }),
		"struct T: member m0: the struct has no name":         structOf("T", structOf("")),
		"no TypeObject: the struct has no name":               structOf(""),
		"struct P: two different types have this name":        structOf("T", structOf("P"), structOf("P", boolean)),
		"longer than the 256 bytes":                           structOf(strings.Repeat("n", 257)),
		"is not printable":                                    member(func(m *xtypes.Member) { m.Name = "\x1b[2J" }),
		"has a NUL":                                           member(func(m *xtypes.Member) { m.Unit = "\x00" }),
		"member m0: an array needs at least one element":      structOf("T", arrayOf(boolean, 0)),
		"xtypes.MaxPlainDepth":                                structOf("T", nest(xtypes.MaxPlainDepth+1, inSequence)),
		"sequence<boolean> cannot be the type of a topic":     sequenceOf(boolean),
		"label 2147483648 does not fit":                       parse(t, "union T switch (int64) { case 2147483648: long a; };"),
	} {
		_, err := typ.TypeInformation()
		wantError(t, err, want)
	}
	_, err := boolean.TypeIdentifier(0)
	wantError(t, err, "neither Minimal nor Complete")
}
