package xtypes_test

import (
	"errors"
	"math"
	"testing"

	"github.com/cdr/cdr/xtypes"
)

// invalidTypes returns, by the text of their error, types that break a rule and that
// a TypeObject can express.
func invalidTypes(tb testing.TB) map[string]*xtypes.Type {
	type T = xtypes.Type
	const (
		pair  = "struct T { long a; long b; };"
		union = "@mutable union T switch (octet) { case 1: long a; default: long b; };"
		enum  = "@bit_bound(8) enum T { A, B };"
	)
	change := func(text string, edit func(*T)) *T { return edited(parse(tb, text), edit) }
	return map[string]*T{
		"struct T: contains itself":  change(pair, func(t *T) { t.Members[0].Type = arrayOf(t, 1) }),
		"struct B: contains itself":  edited(structOf("B"), func(t *T) { t.Base = t }),
		"struct X: contains itself":  edited(structOf("X", nil), func(t *T) { t.Members[0].Type, t.Members[0].External = t, true }),
		"union T: contains itself":   change(union, func(t *T) { t.Members[0].Type = t }),
		"typedef A: contains itself": edited(typedef("A", nil), func(t *T) { t.Elem = t }),
		"is its own element":         edited(typedef("A", nil), func(t *T) { t.Elem = sequenceOf(t) }),

		"its base is a int32":        change(pair, func(t *T) { t.Base = basic(xtypes.Int32) }),
		"they must agree":            change(pair, func(t *T) { t.Base, t.Extensibility = structOf("B"), xtypes.Mutable }),
		"two members are named a":    change(pair, func(t *T) { t.Members[1].Name = "a" }),
		"duplicate member id 0: m0":  change(pair, func(t *T) { t.Base = structOf("B", basic(xtypes.Bool)) }),
		"id 268435456 exceeds":       change(pair, func(t *T) { t.Members[0].ID = 1 << 28 }),
		"at most 4294967295 element": arrayOf(basic(xtypes.Bool), math.MaxUint32, 2),
		"a key cannot be a double":   {Kind: xtypes.Map, Key: basic(xtypes.Float64), Elem: basic(xtypes.Bool)},

		"the discriminator and a":          change(union, func(t *T) { t.Members[0].ID = 0 }),
		"discriminator cannot be a string": change(union, func(t *T) { t.Discriminator = basic(xtypes.String) }),
		"both the default case":            change(union, func(t *T) { t.Members[0].DefaultCase = true }),
		"case a has no label":              change(union, func(t *T) { t.Members[0].Labels = nil }),
		"256 is out of range":              change(union, func(t *T) { t.Members[0].Labels[0] = 256 }),
		"duplicate label 1: a and b":       change(union, func(t *T) { t.Members[1].Labels = []int64{1} }),
		"2 is not a value of enum E": change("enum E { A }; union T switch (E) { case A: long a; };",
			func(t *T) { t.Members[0].Labels[0] = 2 }),

		"bit bound 33 is not":  change(enum, func(t *T) { t.BitBound = 33 }),
		"B = 256 does not fit": change(enum, func(t *T) { t.Literals[1].Value = 256 }),
		"A and B are both 0":   change(enum, func(t *T) { t.Literals[1].Value = 0 }),
		"A is declared twice":  change(enum, func(t *T) { t.Literals[1].Name = "A" }),
		"A = 32 does not fit":  change("bitmask T { A };", func(t *T) { t.Literals[0].Value = 32 }),
		"together at most 64":  change("bitset T { bitfield<1> a; bitfield<63> b; };", func(t *T) { t.Bitfields[0].Bits = 2 }),

		"xtypes.MaxDepth":     nest(xtypes.MaxDepth, typedef),
		"xtypes.MaxInherited": heirs(600),
	}
}

func TestValidateRefuses(t *testing.T) {
	tests := invalidTypes(t)
	tests["type is nil"] = nil
	tests["unknown kind"] = basic(0)
	tests["do not fit its kind"] = basic(xtypes.Sequence)
	tests["a member has no type"] = structOf("T", nil)
	tests["has no enumerators"] = &xtypes.Type{Kind: xtypes.Enum, BitBound: 32}
	tests["default of m0: 2 is out of range"] = edited(structOf("T", basic(xtypes.Bool)),
		func(t *xtypes.Type) { t.Members[0].Default = &xtypes.Value{Int: 2} })
	for want, typ := range tests {
		wantError(t, typ.Validate(), want)
	}
}

func TestValidateAccepts(t *testing.T) {
	for name, typ := range map[string]*xtypes.Type{
		"deepest":           nest(xtypes.MaxDepth-1, typedef),
		"exponential paths": nest(200, twiceInStruct),
		"many heirs":        heirs(100),
		"optional self":     edited(structOf("T", nil), func(t *xtypes.Type) { t.Members[0].Type, t.Members[0].Optional = t, true }),
		"union and external": parse(t, `union T; struct P { @external T left; };
			union T switch (long) { case 1: long leaf; case 2: P pair; };`),
	} {
		if err := typ.Validate(); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

// A type first met near the root must still count at the end of a longer chain.
func TestDepthOfSharedTypes(t *testing.T) {
	shared := nest(xtypes.MaxDepth-2, typedef)
	err := structOf("T", shared, sequenceOf(shared)).Validate()
	if _, ok := errors.AsType[*xtypes.TypeError](err); !ok || !errors.Is(err, xtypes.ErrLimit) {
		t.Errorf("got %v, want a TypeError that wraps ErrLimit", err)
	}
}
