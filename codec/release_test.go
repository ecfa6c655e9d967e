package codec

import (
	"net"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/types/known/wrapperspb"

	"github.com/cdr/cdr"
)

func decodes[T any](payload string, want T, opts ...cdr.Option) func(*testing.T) {
	return func(t *testing.T) {
		var got T
		if err := mustFor[T](t, opts...).Unmarshal(unhex(t, payload), &got); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(want, got, alike); diff != "" {
			t.Error(diff)
		}
	}
}

// Commit 671111f wrote these payloads, so they must never be made anew.
func TestPayloadsOfTheFirstRelease(t *testing.T) {
	type reading struct {
		_      struct{} `cdr:"mutable"`
		Count  *uint8   `cdr:"optional"`
		Value  float64
		Labels []string
	}
	type sparse struct {
		Count *uint8 `cdr:"optional"`
		Value float64
	}
	const tree = "1800000014001c0000001800140010000c000000070008001400000000000001300000005800000058000000" +
		"080000005400000001000000000000000000004000000e001400000010000c00080004000e0000001400000014000000" +
		"0800000010000000000000000000000000000000040000006c65616600000000000000000000000004000000726f6f7400000000"
	full := reading{Count: new(uint8(3)), Value: 1.5, Labels: []string{"a"}}
	for about, test := range map[string]func(*testing.T){
		"bytes":      decodes("0102", []byte{1, 2}),
		"envelope":   decodes("696d75000000000000000000000000000000000007", Dynamic{"imu", []byte{7}}),
		"final":      decodes("0001000001000000feffffff03000000", derived{taggedPoint{ID: 1, X: -2}, 3}),
		"appendable": decodes("0001000003000000616200", evolving{Name: "ab"}),
		"mutable":    decodes("00030000000001000300000001000800000000000000f83f02000a00010000000200000061000000023f0000", full),
		"XCDR2": decodes("000b00002a000000000000000300000001000030000000000000f83f020000400e0000000a00000001000000020000006100",
			full, cdr.XCDR2),
		"optional": decodes("00010000000001000300000000000000000000000000f83f", sparse{new(uint8(3)), 1.5}),
		"protobuf": decodes("0a026162", wrapperspb.String("ab")),
		"object":   decodes(tree, treeT{Name: "root", Weights: []float64{2}, Any: &anyT{1, &treeT{Name: "leaf"}}}),
		"binary":   decodes("010000000edce5e80000000005ffff", time.Unix(1_700_000_000, 5)),
		"string":   decodes("6869", "hi"),
		"fixed":    decodes("01000000feffffff", point{1, -2}, cdr.LittleEndian),
		"text":     decodes("312e322e332e34", net.IPv4(1, 2, 3, 4)),
	} {
		t.Run(about, test)
	}
}
