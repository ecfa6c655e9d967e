package randtype

import (
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cdr/cdr/xtypes"
)

func TestTypesAreValidAndCoverEveryKind(t *testing.T) {
	seen := map[xtypes.Kind]bool{}
	for seed := range uint64(400) {
		g := New(seed, All)
		first := g.Type()
		for _, typ := range []*xtypes.Type{first, g.Evolve(first)} {
			if err := typ.Validate(); err != nil {
				t.Fatalf("seed %d: %v", seed, err)
			}
			if value := g.Value(typ); !json.Valid(value) {
				t.Fatalf("seed %d: not JSON: %s", seed, value)
			}
			for _, part := range typ.Reachable() {
				seen[part.Kind] = true
			}
		}
	}
	for kind := xtypes.Bool; kind < xtypes.Opaque; kind++ {
		if !seen[kind] {
			t.Errorf("no %v", kind)
		}
	}
}

func TestNoFeaturesGivesPlainTypes(t *testing.T) {
	g := New(1, 0)
	for range 100 {
		for _, part := range g.Type().Reachable() {
			isPlain := part.Kind <= xtypes.Float64 || part.Kind == xtypes.Char || part.Kind == xtypes.String ||
				part.Kind == xtypes.Array || part.Kind == xtypes.Sequence || part.Kind == xtypes.Struct
			if !isPlain || part.Extensibility != xtypes.Final || part.Base != nil {
				t.Fatalf("got %v %v %v", part.Extensibility, part.Kind, part)
			}
		}
	}
}

func TestSeedDecidesEverything(t *testing.T) {
	a, b := New(7, All), New(7, All)
	for range 20 {
		if diff := cmp.Diff(string(a.Value(a.Type())), string(b.Value(b.Type()))); diff != "" {
			t.Fatal(diff)
		}
	}
}

func TestSameJSON(t *testing.T) {
	for _, tc := range []struct {
		a, b string
		same bool
	}{
		{`{"a": [1e2, "\u00e9"]}`, `{"a":[100.0,"é"]}`, true},
		{`18446744073709551615`, `18446744073709551614`, false},
		{`0`, `-0.0`, false},
		{`{"a":1,"b":2}`, `{"b":2,"a":1}`, false},
		{`[1`, `[1`, false},
	} {
		if got := SameJSON([]byte(tc.a), []byte(tc.b)); got != tc.same {
			t.Errorf("SameJSON(%s, %s) = %v", tc.a, tc.b, got)
		}
	}
}
