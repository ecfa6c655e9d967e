package cdr_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/xtypes"
)

type newFields struct {
	Rate   float32   `cdr:"default=2.5"`
	Label  string    `cdr:"default='a, b'"`
	Gains  [2]int16  `cdr:"default=[1,-2]"`
	List   []float64 `cdr:"default=[3]"`
	Gear   gear
	Shape  shape
	Boxed  *cell
	Maybe  cdr.Optional[string]
	Absent *int32 `cdr:"optional"`
	Table  map[string]int32
	Local  int `cdr:"-"`
}

func TestMissingMembersTakeDefaults(t *testing.T) {
	type oldAppendable struct {
		_ struct{} `cdr:"appendable"`
		A uint8
	}
	type newAppendable struct {
		oldAppendable
		New newFields
	}
	type oldMutable struct {
		_ struct{} `cdr:"mutable"`
		A uint8
	}
	type newMutable struct {
		oldMutable
		New newFields
	}
	stale := func() newFields {
		return newFields{
			9, "old", [2]int16{9, 9}, []float64{9, 9}, 9, shape{Kind: 1, Radius: 9, Label: "old"}, &cell{9, true},
			cdr.Some("old"), new(int32), map[string]int32{"old": 9}, 42,
		}
	}
	want := newFields{Rate: 2.5, Label: "a, b", Gains: [2]int16{1, -2}, List: []float64{3}, Gear: 1, Boxed: &cell{}, Local: 42}
	for _, encoding := range options(cdr.XCDR1, cdr.XCDR2) {
		appendable, mutable := newAppendable{New: stale()}, newMutable{New: stale()}
		unmarshal(t, marshal(t, oldAppendable{A: 7}, encoding, cdr.RTPSPadding), &appendable)
		unmarshal(t, marshal(t, oldMutable{A: 7}, encoding), &mutable)
		if d := diff([]any{uint8(7), want, uint8(7), want}, []any{appendable.A, appendable.New, mutable.A, mutable.New}); d != "" {
			t.Errorf("encoding %d (-want +got):\n%s", encoding, d)
		}
	}
}

func TestMustUnderstandUnderAnExtendedHeader(t *testing.T) {
	type writer struct {
		_ struct{} `cdr:"mutable"`
		A uint8    `cdr:"id=50000"`
		B *uint8   `cdr:"id=50001,optional,mustunderstand"`
	}
	var reader struct {
		_ struct{} `cdr:"mutable"`
		Z uint8
	}
	unmarshal(t, marshal(t, writer{}, cdr.XCDR1), &reader)
	wantError(t, cdr.Unmarshal(marshal(t, writer{B: new(uint8)}, cdr.XCDR1), &reader), cdr.ErrMustUnderstand, "50001")
}

func TestUnionClearsOtherCases(t *testing.T) {
	got := shape{Kind: -1, Points: []int32{1}, Label: "old"}
	unmarshal(t, marshal(t, shape{Kind: 2, Radius: 3, Label: "not written"}), &got)
	if d := diff(shape{Kind: 2, Radius: 3}, got); d != "" {
		t.Errorf("(-want +got):\n%s", d)
	}
}

func TestMaxSizeIsTheLongestPayload(t *testing.T) {
	type choice struct {
		_ struct{} `cdr:"union,mutable"`
		D uint8    `cdr:"discriminator"`
		A float64  `cdr:"case=1"`
		B string   `cdr:"case=2,bound=30"`
	}
	type bounded struct {
		A     uint8
		Names []string        `cdr:"bound=21,elem.bound=5"`
		Cells []cell          `cdr:"bound=5000,optional"`
		Wide  string          `cdr:"as=wstring,bound=3"`
		Table map[int8]uint64 `cdr:"bound=2"`
		U     choice
	}
	longest := bounded{
		1, slices.Repeat([]string{"12345"}, 21), make([]cell, 5000), "abc", map[int8]uint64{1: 1, 2: 2},
		choice{D: 2, B: strings.Repeat("x", 30)},
	}
	for _, opts := range [][]cdr.Option{nil, {cdr.XCDR1}, {cdr.NoHeader}, {cdr.RTPSPadding}, {cdr.FastDDS, cdr.XCDR2}} {
		c, err := cdr.For[bounded](opts...)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := c.MaxSize(); got != len(marshal(t, longest, opts...)) {
			t.Errorf("options %v: MaxSize = %d, %v; want %d", opts, got, err, len(marshal(t, longest, opts...)))
		}
	}
	unbounded, _ := cdr.For[mixed]()
	_, err := unbounded.MaxSize()
	wantError(t, err, cdr.ErrType, "mixed.Frame", "bound=N")
	recursive, _ := cdr.For[chain]()
	_, err = recursive.MaxSize()
	wantError(t, err, cdr.ErrType, "recursive")
}

func TestOptionalKey(t *testing.T) {
	type keyed struct {
		Name *string `cdr:"optional,bound=32,key"`
	}
	want, got := keyed{new("a")}, keyed{}
	if unmarshal(t, marshal(t, want), &got); diff(want, got) != "" {
		t.Errorf("got %v", got)
	}
	_, err := cdr.KeyHash(want)
	wantError(t, err, cdr.ErrType, "keyed.Name", "optional")
}

func TestDifferences(t *testing.T) {
	typeOf := func(typ *xtypes.Type, err error) *xtypes.Type {
		if err != nil {
			t.Fatal(err)
		}
		return typ
	}
	type optionalThenWide struct {
		A cdr.Optional[int32]
		Z int64
	}
	type wide struct {
		S string `cdr:"as=wstring"`
	}
	tests := []struct {
		typ  *xtypes.Type
		opts []cdr.Option
		want []cdr.Difference
	}{
		{typeOf(cdr.TypeFor[mixed]()), nil, nil},
		{typeOf(cdr.TypeFor[[]narrow]()), nil, []cdr.Difference{cdr.EnumWidth, cdr.EnumDHeader}},
		{typeOf(cdr.TypeFor[[]gear]()), options(cdr.XCDR1), nil},
		{typeOf(cdr.TypeFor[map[string]int32]()), nil, []cdr.Difference{cdr.MapDHeader}},
		{typeOf(cdr.TypeFor[wide]()), nil, []cdr.Difference{cdr.WStringLength}},
		{typeOf(cdr.TypeFor[optionalThenWide]()), nil, []cdr.Difference{cdr.ParameterOrigin}},
		{typeOf(cdr.TypeFor[optionalThenWide]()), options(cdr.XCDR2), nil},
	}
	for _, tt := range tests {
		if d := diff(tt.want, cdr.Differences(tt.typ, tt.opts...)); d != "" {
			t.Errorf("%v (-want +got):\n%s", tt.typ, d)
		}
	}
}

type (
	document struct {
		_      struct{} `cdr:"union"`
		Kind   int32    `cdr:"discriminator"`
		Number float64  `cdr:"case=1"`
		Object []entry  `cdr:"case=2"`
	}
	entry struct {
		Name  string
		Value document
	}
	folder struct{ Links []link }
	link   struct{ To folder }
)

// The inner type of each cycle is compiled while the outer one is unfinished.
func TestMutuallyRecursiveTypes(t *testing.T) {
	want, got := document{Kind: 2, Object: []entry{{Name: "a"}}}, document{}
	if unmarshal(t, marshal(t, want), &got); diff(want, got) != "" {
		t.Errorf("got %v", got)
	}
	type older struct {
		_ struct{} `cdr:"appendable"`
		F folder
	}
	reused := struct {
		older
		L link
	}{L: link{folder{make([]link, 1)}}}
	if unmarshal(t, marshal(t, older{}), &reused); len(reused.L.To.Links) > 0 {
		t.Errorf("a missing member kept %v", reused.L)
	}
}

// Pointers and time.Time have ops of their own, and must give the bytes of the forms that
// the peers' vectors check.
func TestGoFormsOfMutableMembers(t *testing.T) {
	type stamp struct {
		Sec     int32
		Nanosec uint32
	}
	type plain struct {
		_       struct{} `cdr:"mutable"`
		Small   cdr.Optional[uint8]
		Stamp   stamp
		On      cdr.Optional[bool]
		Wide    cdr.Optional[float64]
		Label   cdr.Optional[string]
		Samples []float64
	}
	type idiomatic struct {
		_       struct{} `cdr:"mutable"`
		Small   *uint8   `cdr:"optional"`
		Stamp   time.Time
		On      *bool    `cdr:"optional"`
		Wide    *float64 `cdr:"optional"`
		Label   *string  `cdr:"optional"`
		Samples []float64
	}
	var reused idiomatic
	rapid.Check(t, func(rt *rapid.T) {
		at := stamp{rapid.Int32().Draw(rt, "sec"), rapid.Uint32Range(1, 1e9-1).Draw(rt, "nanosec")}
		want := idiomatic{
			Small: rapid.Ptr(rapid.Uint8(), true).Draw(rt, "small"), Stamp: time.Unix(int64(at.Sec), int64(at.Nanosec)).UTC(),
			On: rapid.Ptr(rapid.Bool(), true).Draw(rt, "on"), Wide: rapid.Ptr(rapid.Float64(), true).Draw(rt, "wide"),
			Label:   rapid.Ptr(rapid.StringMatching(`[a-z]{0,9}`), true).Draw(rt, "label"),
			Samples: slices.Repeat([]float64{1.5}, rapid.IntRange(1, 100).Draw(rt, "samples")),
		}
		twin := plain{
			Small: optionalOf(want.Small), Stamp: at, On: optionalOf(want.On), Wide: optionalOf(want.Wide),
			Label: optionalOf(want.Label), Samples: want.Samples,
		}
		opts := rapid.SliceOfN(rapid.SampledFrom(options(cdr.XCDR1, cdr.BigEndian)), 0, 2).Draw(rt, "options")
		payload := marshal(t, &twin, opts...)
		checkEncoding(rt, &want, payload, opts)
		unmarshal(t, payload, &reused)
		if d := diff(want, reused); d != "" {
			rt.Fatal(d)
		}
	})
}

func optionalOf[T any](p *T) (o cdr.Optional[T]) {
	if p != nil {
		o = cdr.Some(*p)
	}
	return o
}

// tally is a Marshaler with state that no payload holds.
type tally struct {
	last  uint8
	reads int
}

func (c tally) MarshalCDR(w *cdr.Writer) error {
	w.Uint8(c.last)
	return nil
}

func (c *tally) UnmarshalCDR(r *cdr.Reader) error {
	c.last, c.reads = r.Uint8(), c.reads+1
	return nil
}

func TestLateOptionalsKeepUnserializedState(t *testing.T) {
	type part struct {
		A     uint8
		Local int `cdr:"-"`
	}
	type reader struct {
		_      struct{}             `cdr:"mutable"`
		Boxed  *part                `cdr:"id=1,optional"`
		List   cdr.Optional[[]part] `cdr:"id=2"`
		Custom cdr.Optional[tally]  `cdr:"id=3"`
	}
	type newer struct {
		_      struct{} `cdr:"mutable"`
		Added  uint8    `cdr:"id=4"`
		Boxed  part     `cdr:"id=1"`
		List   []part   `cdr:"id=2"`
		Custom tally    `cdr:"id=3"`
	}
	holding := func(a uint8, reads int) reader {
		return reader{Boxed: &part{a, 42}, List: cdr.Some([]part{{a, 42}}), Custom: cdr.Some(tally{a, reads})}
	}
	tests := []struct {
		name   string
		writer any
		want   reader
	}{
		{"after an unknown member", newer{Boxed: part{A: 7}, List: []part{{A: 7}}, Custom: tally{last: 7}}, holding(7, 2)},
		{"absent", reader{}, reader{}},
	}
	for _, tt := range tests {
		for _, encoding := range options(cdr.XCDR1, cdr.XCDR2) {
			got := holding(9, 1)
			unmarshal(t, marshal(t, tt.writer, encoding), &got)
			if d := diff(tt.want, got); d != "" {
				t.Errorf("%s, encoding %d (-want +got):\n%s", tt.name, encoding, d)
			}
		}
	}
}

func TestAnOlderPayloadIntoAHeldPointer(t *testing.T) {
	type older struct {
		_ struct{} `cdr:"appendable"`
		A uint8
	}
	type newer struct {
		older
		P *int32
	}
	for _, encoding := range options(cdr.XCDR1, cdr.XCDR2) {
		got := newer{P: new(int32(9))}
		unmarshal(t, marshal(t, older{A: 7}, encoding, cdr.RTPSPadding), &got)
		if got.A != 7 || *got.P != 0 {
			t.Errorf("encoding %d: got %d and %d, want 7 and 0", encoding, got.A, *got.P)
		}
	}
}

func TestVersionsOfOneLengthWithOtherNesting(t *testing.T) {
	type short struct {
		_ struct{} `cdr:"appendable"`
		A int32
	}
	type long struct {
		short
		B int32
	}
	type longInside struct {
		_     struct{} `cdr:"appendable"`
		Inner long
	}
	type longOutside struct {
		_     struct{} `cdr:"appendable"`
		Inner short
		X     int32
	}
	type message[T any] struct {
		Outer T
		Last  int32
	}
	var inside message[longInside]
	var outside message[longOutside]
	unmarshal(t, marshal(t, message[longInside]{longInside{Inner: long{short{A: 1}, 2}}, 77}), &outside)
	unmarshal(t, marshal(t, message[longOutside]{longOutside{Inner: short{A: 1}, X: 2}, 77}), &inside)
	got := []int32{outside.Outer.Inner.A, outside.Outer.X, outside.Last, inside.Outer.Inner.A, inside.Outer.Inner.B, inside.Last}
	if d := diff([]int32{1, 0, 77, 1, 0, 77}, got); d != "" {
		t.Errorf("(-want +got):\n%s", d)
	}
}
