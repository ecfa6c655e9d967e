package cdr_test

import (
	"bytes"
	"regexp"
	"testing"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/dynamic"
	"github.com/cdr/cdr/internal/testkit/randtype"
)

// Connext was not run. These bytes are worked out from its manuals' rule for the default
// compliance mask: XCDR2 as the standard has it, without the DHEADER of any collection.
func TestConnextPayloads(t *testing.T) {
	type point struct{ X int16 }
	type growing struct {
		_ struct{} `cdr:"appendable"`
		X int16
	}
	type outer struct {
		_     struct{} `cdr:"appendable"`
		Parts []growing
		Last  uint8
	}
	type listed struct {
		_     struct{} `cdr:"mutable"`
		Names []string
	}
	for _, test := range []struct {
		value   any
		payload string
	}{
		{struct{ V []string }{[]string{"a"}}, "00070002 01000000 02000000 6100 0000"},
		{struct{ V []string }{}, "00070000 00000000"},
		{struct{ V [2]point }{[2]point{{1}, {2}}}, "00070000 0100 0200"},
		{struct{ V [][]int32 }{[][]int32{{7}, {}}}, "00070000 02000000 01000000 07000000 00000000"},
		{struct{ V []narrow }{[]narrow{1}}, "00070000 01000000 01000000"},
		{outer{Parts: []growing{{X: 1}}, Last: 9}, "00090001 0b000000 01000000 02000000 0100 09 00"},
		{listed{Names: []string{"a"}}, "000b0002 12000000 00000040 0a000000 01000000 02000000 6100 0000"},
	} {
		payload, got := bytesOf(test.payload), zeroOf(test.value)
		unmarshal(t, payload, got, cdr.Connext)
		if d := diff(test.value, deref(got)) + diff(payload, marshal(t, test.value, cdr.Connext, cdr.XCDR2, cdr.RTPSPadding)); d != "" {
			t.Errorf("%s: %s", test.payload, d)
		}
		wantError(t, cdr.Unmarshal(payload, got), cdr.ErrTruncated, "cdr.Connext")
	}
}

func TestConnextPayloadIsRightOrAnError(t *testing.T) {
	t.Parallel()
	numbers := regexp.MustCompile(`([:,\[])-?\d[\d.e+-]*`)
	var read, refused int
	for seed := range uint64(200) {
		g := randtype.New(seed, randtype.All)
		typ := g.Type()
		connext, err := dynamic.New(typ, cdr.Connext, cdr.XCDR2, cdr.RTPSPadding)
		unnamed, unnamedErr := dynamic.New(typ)
		if err != nil || unnamedErr != nil {
			t.Fatal(err, unnamedErr)
		}
		// Small numbers pass for lengths and counts more easily than random ones.
		for _, number := range []string{"$0", "${1}0", "${1}1", "${1}4"} {
			payload, err := connext.AppendPayload(nil, numbers.ReplaceAll(g.Value(typ), []byte(number)))
			if err != nil { // as for a map whose keys are now equal
				continue
			}
			want, err := connext.AppendJSON(nil, payload)
			switch got, unnamedErr := unnamed.AppendJSON(nil, payload); {
			case err == nil && unnamedErr != nil:
				refused++
			case err == nil && bytes.Equal(want, got):
				read++
			default:
				t.Errorf("seed %d: %x is %s, %v, but with no dialect %s", seed, payload, want, err, got)
			}
		}
	}
	if read < 100 || refused < 100 {
		t.Errorf("only %d payloads were read and %d refused", read, refused)
	}
}
