package idl_test

import (
	"testing"

	"github.com/cdr/cdr/idl"
	"github.com/cdr/cdr/xtypes"
)

func TestDataRepresentation(t *testing.T) {
	for text, want := range map[string]xtypes.Representation{
		"struct S {};":                                                                      0,
		"@data_representation(XML) struct S {};":                                            0,
		"@data_representation(XCDR2) struct S {};":                                          xtypes.XCDR2,
		"@data_representation(0x4) struct S {};":                                            xtypes.XCDR2,
		"@allowed_data_representation(XCDR) struct S {};":                                   xtypes.XCDR1,
		"@data_representation(allowed_kinds = xcdr1 | XML) struct S {};":                    xtypes.XCDR1,
		"@data_representation(XCDR2|DDS::XCDR1) union U switch (long) { case 1: long a; };": xtypes.XCDR1 | xtypes.XCDR2,
		"@data_representation(XCDR2) module m { struct S {}; };":                            xtypes.XCDR2,
	} {
		parsed := parse(t, text).Types[0]
		printed, err := idl.Format(parsed)
		if err != nil {
			t.Fatal(err)
		}
		if back := parse(t, printed).Types[0]; parsed.Representation != want || back.Representation != want {
			t.Errorf("%s: got %v, then %v once printed; want %v", text, parsed.Representation, back.Representation, want)
		}
	}
}
