package idl_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cdr/cdr/idl"
)

func TestTypesThatUseAnInterfaceAreLeftOut(t *testing.T) {
	var warnings []string
	schema := parse(t, `interface Pump;
typedef sequence<Pump> Pumps;
struct Plant { Pumps pumps; };
struct Note { any value; };
struct Flow { float rate; };`, idl.Warn(func(w *idl.Error) { warnings = append(warnings, w.Error()) }))
	if len(schema.Types) != 1 || schema.Types[0].Name != "Flow" {
		t.Errorf("got %v, want only Flow", schema.Types)
	}
	want := []string{
		"test.idl:1:11: the operations of interfaces are ignored",
		"test.idl:2:18: typedef Pumps is left out: type Pump is not part of DDS-XTypes",
		"test.idl:2:18: struct Plant is left out: type Pump is not part of DDS-XTypes",
		"test.idl:4:15: struct Note is left out: type any is not part of DDS-XTypes",
	}
	if diff := cmp.Diff(want, warnings); diff != "" {
		t.Error(diff)
	}
}
