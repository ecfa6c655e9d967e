package dynamic_test

import (
	"encoding/hex"
	"errors"
	"flag"
	"strings"
	"testing"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/dynamic"
	"github.com/cdr/cdr/idl"
	"github.com/cdr/cdr/xtypes"
)

// TestMain seeds the property tests; -rapid.seed overrides it.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

// must returns a value whose making cannot fail unless the test is broken.
func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// typeT returns the type T of IDL text.
func typeT(text string) *xtypes.Type { return must(idl.Parse("test.idl", []byte(text))).Lookup("T") }

func codecT(text string, opts ...cdr.Option) *dynamic.Codec {
	return must(dynamic.New(typeT(text), opts...))
}

func unhex(text string) []byte { return must(hex.DecodeString(strings.ReplaceAll(text, " ", ""))) }

func wantError(t *testing.T, err, kind error, text string) {
	t.Helper()
	if !errors.Is(err, kind) || !strings.Contains(err.Error(), text) {
		t.Errorf("got error %v, want %q of kind %q", err, text, kind)
	}
}

// everything has a member of each kind.
const everything = `
enum Hue { RED, @default_literal GREEN, BLUE };
@bit_bound(8) bitmask Bits { B0, B1 };
struct Point { int16 x; @default(7) int16 y; };
struct Named { string name; Point at; };
union Shape switch (int8) { case 1: case 2: double radius; case 3: Named named; default: string<4> label; };
@appendable struct T {
	boolean flag; char c; wchar w; int8 i8; uint8 u8; int64 i64; uint64 u64;
	float f; double d; long double q; string<8> s; wstring ws; Hue hue; Bits bits;
	sequence<octet, 4> data; sequence<Named, 2> names; int32 grid[2][2]; string pair[2];
	map<string, Point, 2> points; map<int32, Hue> hues;
	@optional int32 count; @optional Named owner; @optional @external T next; Shape shape;
};`
