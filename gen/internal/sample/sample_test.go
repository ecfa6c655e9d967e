package sample

import (
	"encoding/json"
	"math"
	"reflect"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/idl"
	"github.com/cdr/cdr/internal/testkit"
)

func TestGeneratedTypesEqualParsedTypes(t *testing.T) {
	schema, err := idl.ParseFile("sample.idl")
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range schema.Types {
		got, err := cdr.TypeOf(reflect.TypeOf(constructors[want.Name]()).Elem())
		if err != nil {
			t.Errorf("%v: %v", want, err)
		} else if diff := cmp.Diff(want, got, testkit.IgnoreDocs); diff != "" {
			t.Errorf("%v (-parsed +generated):\n%s", want, diff)
		}
	}
}

func TestConstructors(t *testing.T) {
	engine := CarEngine{Power: 90, Maker: "a,'b'`", Grade: 'x', Ratio: Precise(cdr.LongDoubleOf(2.5)), Pistons: new(byte(7))}
	want := Hybrid{
		Motor: Motor(engine), Gear: Selected(GearDrive), Status: new(Status),
		Spare: [2][2]CarEngine{{engine, engine}, {engine, engine}},
	}
	if diff := cmp.Diff(want, NewHybrid()); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff(Choice{Discriminator: GearDrive, Discriminator_2: engine}, NewChoice()); diff != "" {
		t.Error(diff)
	}
	if _, err := cdr.Marshal(NewHybrid()); err != nil {
		t.Errorf("a default value does not encode: %v", err)
	}
}

func TestConstantsAndNames(t *testing.T) {
	got := []any{CarMaxSpeed, BoatMaxSpeed, Greeting, Separator, Ratio, math.Signbit(MinusZero), AllOnes, Wide_2.Float64(), NewEngine,
		LightsFog, Start.String(), GearReverse.String(), Gear(-9).String()}
	want := []any{int32(130), int32(12), "a `b` \"c\"\n", byte('|'), float32(0.1), true, uint64(math.MaxUint64), 1.5, true,
		Lights(128), "GEAR_PARK", "reverse", "Gear(-9)"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestEnumsAsText(t *testing.T) {
	const text = `{"GEAR_DRIVE":"reverse","Gear(0)":"Gear(-9)"}`
	want := map[Gear]Selected{GearDrive: Selected(GearReverse), 0: -9}
	if got, err := json.Marshal(want); err != nil || string(got) != text {
		t.Errorf("got %s, %v; want %s", got, err, text)
	}
	var got map[Gear]Selected
	if err := json.Unmarshal([]byte(text), &got); err != nil || !cmp.Equal(want, got) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
	for _, text := range []string{"", "gear_park", "1", "Gear(7)x", "Gear(4294967296)"} {
		gear := GearDrive
		if err := gear.UnmarshalText([]byte(text)); err == nil || gear != GearDrive {
			t.Errorf("%q: got %v, %v", text, gear, err)
		}
	}
}

func TestUnionCases(t *testing.T) {
	choice := NewChoice()
	choice.SetGear(GearReverse)
	small := Small{A: 5}
	small.SetB(new("x"))
	var sign Sign
	sign.SetA(3)
	got := []any{choice, small, sign}
	want := []any{Choice{Discriminator: GearPark, Gear: GearReverse}, Small{Discriminator: 2, B: new("x")}, Sign{Discriminator: '|', A: 3}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	for discriminator, isA := range map[int8]bool{0: true, 1: true, 2: false, -1: false} {
		u := Small{Discriminator: discriminator, A: 5}
		a, hasA := u.GetA()
		if _, hasB := u.GetB(); hasA != isA || hasB == isA || (a == 5) != isA {
			t.Errorf("%d: got a = %d, %v and b %v", discriminator, a, hasA, hasB)
		}
	}
}

func TestBitfields(t *testing.T) {
	status := Status(0b110)
	status.SetOn(true)
	status.SetTrim(-3)
	status.SetLevel(0xffff) // wider than the field
	if want := Status(0b0_111111111_1101_11_1); status != want || !status.On() || status.Trim() != -3 || status.Level() != 511 {
		t.Errorf("got %b (%v, %d, %d), want %b", status, status.On(), status.Trim(), status.Level(), want)
	}
	if status.SetOn(false); status.On() {
		t.Error("SetOn(false) left the bit set")
	}
}
