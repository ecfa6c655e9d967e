package sample

import (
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
