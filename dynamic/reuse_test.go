package dynamic_test

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/dynamic"
	"github.com/cdr/cdr/internal/testkit/randtype"
	"github.com/cdr/cdr/xtypes"
)

func TestAnEditedValueDecodesLikeAFreshOne(t *testing.T) {
	var edits int
	for seed := range uint64(60) {
		g, r := randtype.New(seed, randtype.All), rand.New(rand.NewPCG(seed, 1))
		typ := g.Type()
		plain := must(dynamic.New(typ, cdr.Cyclone, cdr.XCDR2))
		var v dynamic.Value
		var packets [][]byte
		for step := range 12 {
			want, c := g.Value(typ), plain
			if seed%2 == 0 && r.IntN(2) == 0 { // the other types never borrow, and so keep all their reuse
				c = plain.With(cdr.ZeroCopy)
			}
			payload, before := must(plain.AppendPayload(nil, want)), slices.Concat(packets...)
			err := c.Unmarshal(payload, &v)
			if !bytes.Equal(before, slices.Concat(packets...)) {
				t.Fatalf("seed %d, step %d: an earlier packet was written", seed, step)
			}
			for _, packet := range packets {
				clear(packet)
			}
			if got := must(v.MarshalJSON()); err != nil || !randtype.SameJSON(got, want) {
				t.Fatalf("seed %d, step %d: got %s, %v; want %s", seed, step, got, err, want)
			}
			packets = append(packets, payload)
			edits += copyAPart(r, v)
		}
	}
	if edits < 100 {
		t.Errorf("only %d edits applied", edits)
	}
}

// copyAPart sets a part of v to another of the same type, if it finds such, and returns how many it set.
func copyAPart(r *rand.Rand, v dynamic.Value) int {
	parts := appendParts(nil, v)
	r.Shuffle(len(parts), func(i, j int) { parts[i], parts[j] = parts[j], parts[i] })
	for i, to := range parts {
		for _, from := range parts[:i] {
			if to.Type().ScalarSize() == 0 && to.Type().String() == from.Type().String() && to.Set("", from) == nil {
				return 1
			}
		}
	}
	return 0
}

func appendParts(parts []dynamic.Value, v dynamic.Value) []dynamic.Value {
	parts = append(parts, v)
	switch v.Type().Resolve().Kind {
	case xtypes.Struct, xtypes.Union:
		for _, member := range v.Members() {
			parts = appendParts(parts, member)
		}
	case xtypes.Sequence, xtypes.Array:
		for i := range min(v.Len(), 3) {
			parts = appendParts(parts, v.Index(i))
		}
	}
	return parts
}

func TestAPayloadWithARepeatedKeyIsRefused(t *testing.T) {
	for text, payload := range map[string]string{
		`struct T { map<int8, int8> m; };`:   "00010000 03000000 0200 0100 0205",
		`struct T { map<string, int8> m; };`: "00010000 02000000 02000000 6100 01 00 02000000 6100 02",
	} {
		c := codecT(text)
		_, decodeErr := c.Decode(unhex(payload))
		_, jsonErr := c.AppendJSON(nil, unhex(payload))
		for _, err := range []error{decodeErr, jsonErr, c.Check(unhex(payload))} {
			wantError(t, err, cdr.ErrInvalid, "same key twice")
		}
	}
}
