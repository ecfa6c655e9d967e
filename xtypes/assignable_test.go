package xtypes_test

import (
	"encoding/json"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/cdr/cdr/internal/testkit/randtype"
	"github.com/cdr/cdr/xtypes"
)

func reasonsOf(tb testing.TB, err error) (reasons []string) {
	tb.Helper()
	if refusal, ok := errors.AsType[*xtypes.NotAssignableError](err); ok {
		for _, r := range refusal.Reasons {
			reasons = append(reasons, r.String())
		}
	} else if err != nil {
		tb.Fatal(err)
	}
	return reasons
}

// The tests in interop put the same pairs to live endpoints.
func TestAssignable(t *testing.T) {
	var tests []struct {
		Name, Reader, Writer string
		Reasons              []string
	}
	if err := json.Unmarshal(must(os.ReadFile("testdata/assignable.json"))(t), &tests); err != nil {
		t.Fatal(err)
	}
	for _, test := range tests {
		equal(t, test.Name, test.Reasons, reasonsOf(t, xtypes.Assignable(parse(t, test.Reader), parse(t, test.Writer))))
	}
}

func TestConsistency(t *testing.T) {
	reader := parse(t, "struct T { string<2> a; sequence<string, 2> b; long c; };")
	writer := parse(t, "struct T { string a; sequence<string<9>, 3> b; long renamed; };")
	for policy, want := range map[xtypes.Consistency][]string{
		{}:                        {"c: the writer's member with id 2 is named renamed"},
		{IgnoreMemberNames: true}: nil,
		{IgnoreMemberNames: true, CheckStringBounds: true}: {"a: the reader's string<2> holds less than the writer's string"},
		{IgnoreMemberNames: true, CheckSequenceBounds: true}: {
			"b: the reader's sequence<string, 2> holds less than the writer's sequence<string<9>, 3>"},
	} {
		equal(t, "reasons", want, reasonsOf(t, policy.Assignable(reader, writer)))
	}
}

func TestAssignableWithoutTypeObjects(t *testing.T) {
	holding := func(name string, rosForm bool) *xtypes.Type {
		return structOf("", structOf("", &xtypes.Type{Kind: xtypes.Opaque, Name: name}, &xtypes.Type{Kind: xtypes.WString, ROSForm: rosForm}))
	}
	wantError(t, xtypes.Assignable(holding("A", true), holding("A", true)), "")
	equal(t, "reasons", []string{
		"m0.m0: opaque A and opaque B write their own bytes, which cannot be compared",
		"m0.m1: only one wstring has ROS 2's form, 4 bytes a unit",
	}, reasonsOf(t, xtypes.Assignable(holding("A", true), holding("B", false))))
	wantError(t, xtypes.Assignable(nil, basic(xtypes.Bool)), "reader: type is nil")
	wantError(t, xtypes.Assignable(basic(xtypes.Bool), basic(0)), "writer: invalid")
}

func TestEveryTypeIsAssignableFromItself(t *testing.T) {
	strict := xtypes.Consistency{CheckStringBounds: true, CheckSequenceBounds: true}
	for seed := range uint64(300) {
		wantError(t, strict.Assignable(randtype.New(seed, randtype.All).Type(), randtype.New(seed, randtype.All).Type()), "")
	}
}

func TestAssignableLimits(t *testing.T) {
	wantError(t, xtypes.Assignable(nest(200, twiceInStruct), nest(200, twiceInStruct)), "")
	if err := xtypes.Assignable(ring(401), ring(409)); !errors.Is(err, xtypes.ErrLimit) {
		t.Errorf("rings that pair up in every way: %v", err)
	}

	wide := func(kind xtypes.Kind) *xtypes.Type {
		return structOf("T", slices.Repeat([]*xtypes.Type{basic(kind)}, 1005)...)
	}
	wantError(t, xtypes.Assignable(wide(xtypes.Bool), wide(xtypes.Char)), "m999: the reader has boolean and the writer has char\n\tand 5 more")

	want := "…" + strings.Repeat("[]", 32) + ": the reader has int32 and the writer has sequence<int32>"
	equal(t, "long path", []string{want}, reasonsOf(t, xtypes.Assignable(nest(100, inSequence), nest(101, inSequence))))
}
