package xtypes_test

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/cdr/cdr/internal/testkit/randtype"
	"github.com/cdr/cdr/xtypes"
)

func TestVectorsReadBack(t *testing.T) {
	for _, v := range typeVectors(t) {
		typ := must(xtypes.FromTypeMapping(v.Mapping))(t)
		if equal(t, "name", v.Name, typ.Name); v.isCurrent() {
			v.check(t, typ)
			wantError(t, xtypes.Assignable(v.declared, typ), "")
		}
		minimal, complete, err := xtypes.ParseTypeInformation(v.Information)
		wantError(t, err, "")
		equal(t, v.Name+" identifiers", [][]byte{v.MinimalID, v.CompleteID}, [][]byte{minimal.ID, complete.ID})
		if v.isCurrent() {
			var want [][]byte
			for _, object := range must(typ.TypeObjects(xtypes.Complete))(t)[1:] {
				want = append(want, object.ID)
			}
			equal(t, v.Name+" dependencies", want, complete.Dependencies)
		}
	}
}

func sentAndReceived(tb testing.TB, typ *xtypes.Type) *xtypes.Type {
	tb.Helper()
	id, objects := must(typ.TypeIdentifier(xtypes.Complete))(tb), must(typ.TypeObjects(xtypes.Complete))(tb)
	slices.Reverse(objects)
	return must(xtypes.FromTypeObjects(id, objects))(tb)
}

func TestRandomTypesReadBack(t *testing.T) {
	// TypeObjects carry no defaults, not all of a bitset or a wide label, and more typedefs.
	const features = randtype.All &^ (randtype.Defaults | randtype.Bitsets | randtype.WideLabels | randtype.UnnamedArrays)
	for seed := range uint64(200) {
		typ := randtype.New(seed, features).Type()
		equal(t, fmt.Sprint("seed ", seed), typ, sentAndReceived(t, typ))
	}
}

func TestEdgesReadBack(t *testing.T) {
	for _, text := range []string{
		"union T switch (uint32) { case 4294967295: long a; case 2147483648: long b; };",
		"union T switch (uint64) { case 18446744073709551615: long a; };",
		"union T switch (int8) { case -128: long a; };",
		"bitset T { bitfield<1> a; bitfield<9>; bitfield<33, int64> b; };",
		"struct T { @min(-5000000000) int64 a; @max(18446744073709551615) uint64 b; @max(0.1) float c; };",
		"struct T { @max(3.4028235e38) float a; @min(0) uint64 b; };",
	} {
		typ := parse(t, text)
		equal(t, text, typ, sentAndReceived(t, typ))
	}
	reordered := sentAndReceived(t, parse(t, "enum T { @value(2) B, @value(1) A };"))
	equal(t, "default enumerator", "B", reordered.DefaultLiteral().Name)
	boolean := basic(xtypes.Bool)
	equal(t, "array of arrays", arrayOf(boolean, 2, 3),
		must(xtypes.FromTypeObjects(xtypes.UncheckedObjects(arrayOf(arrayOf(boolean, 3), 2))))(t))
	deepest := nest(xtypes.MaxPlainDepth, inSequence)
	equal(t, "deepest", deepest.String(), sentAndReceived(t, deepest).String())
}

func TestAskingForWhatIsMissing(t *testing.T) {
	typ := structOf("T", ring(3), nest(3, typedef))
	id, remote := xtypes.UncheckedObjects(typ)
	var have []xtypes.TypeObject
	got, err := xtypes.FromTypeObjects(id, have)
	for range remote {
		if missing, ok := errors.AsType[*xtypes.MissingError](err); ok {
			for _, object := range remote {
				if slices.ContainsFunc(missing.IDs, func(id []byte) bool { return bytes.Equal(id, object.ID) }) {
					have = append(have, object)
				}
			}
			got, err = xtypes.FromTypeObjects(id, have)
		}
	}
	equal(t, "type", typ, must(got, err)(t))
	_, err = xtypes.FromTypeObjects(id, nil)
	wantError(t, err, fmt.Sprintf("missing: 1, starting with [%x]", id))
}

func TestInvalidTypesAreRefused(t *testing.T) {
	tests := invalidTypes(t)
	delete(tests, "A and B are both 0") // Sorting leaves their order open.
	tests["is not printable"] = structOf("\x1b[2J")
	tests["two different types"] = structOf("T", structOf("P"), structOf("P", basic(xtypes.Bool)))
	tests["xtypes.MaxPlainDepth"] = structOf("T", nest(500, inSequence))
	tests["and dimensions nest"] = structOf("T", arrayOf(basic(xtypes.Bool), slices.Repeat([]uint32{1}, 500)...))
	for want, typ := range tests {
		_, err := xtypes.FromTypeObjects(xtypes.UncheckedObjects(typ))
		wantError(t, err, want)
	}
}

func TestEveryChangedBitIsNoticed(t *testing.T) {
	id, objects := xtypes.UncheckedObjects(structOf("T", ring(2)))
	for _, object := range objects {
		for bit := range 8 * len(object.Data) {
			object.Data[bit/8] ^= 1 << (bit % 8)
			if _, err := xtypes.FromTypeObjects(id, objects); err == nil {
				t.Errorf("bit %d of %x", bit, object.ID)
			}
			object.Data[bit/8] ^= 1 << (bit % 8)
		}
	}
}

func TestTruncation(t *testing.T) {
	typ := structOf("T", ring(2))
	mapping, information := must(typ.TypeMapping())(t), must(typ.TypeInformation())(t)
	for n := range mapping {
		if _, err := xtypes.FromTypeMapping(mapping[:n]); !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Errorf("%d bytes of a type mapping: %v", n, err)
		}
	}
	for n := range information {
		if _, _, err := xtypes.ParseTypeInformation(information[:n]); !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Errorf("%d bytes of TypeInformation: %v", n, err)
		}
	}
}

// What Cyclone never writes, spelled from the specification's IDL.
func TestOtherWritersObjects(t *testing.T) {
	// In these, "{" opens what a DHEADER covers, and "." pads to 4.
	const (
		named     = "00 00 . 02000000 5400"
		self      = "b0 { f2 bbbbbbbbbbbbbbbbbbbbbbbbbbbb . 02000000"
		booleans  = "{ 0100 01 00 00 }"
		oneMember = "f2 51 0100 { 00 " + named + "} { 01000000 { 00000000 0000"
	)
	for _, test := range []struct {
		name    string
		objects []string
		cycle   int
		want    string // IDL, or an error
	}{
		{"annotations and later additions", []string{
			"f2 51 0100 { 00 01 { 00 } 01 { 00000000 } . 02000000 5400 ffff } { 01000000 { 00000000 0000 04 . 02000000 6100 01" +
				"{ 00 01 20 { 7800 } 01 03 fbff 00 ff } 01 { 00000000 } } }",
		}, 0, "struct T { @max(-5) long a; };"},
		{"limits of another type", []string{
			oneMember + "02 . 02000000 6100 01 { 00 01 0c ff 01 09 . 0000c03f 00 } 00 } }",
		}, 0, "struct T { octet a; };"},
		{"limits that are no numbers", []string{
			strings.Replace(oneMember, "{ 00000000", "{ 0cc17509", 1) + "04 . 02000000 6100 01 { 00 01 10 61 01 40 . 01000000 01 . 01000000 00 } 00 } }",
		}, 0, "struct T { @hashid long a; };"},
		{"enum without flags", []string{
			"f2 40 0000 { 2000 " + named + "} { 01000000 { { 00000000 0000 } . 02000000 4100 00 00 } }",
		}, 0, "@appendable enum T { A };"},
		{"hashed collections", []string{
			oneMember + "f2 aaaaaaaaaaaaaaaaaaaaaaaaaa01 . 02000000 6100 00 00 } }",
			"f2 61 { 0000 { 01000000 03000000 " + named + "} { 0100 f2 aaaaaaaaaaaaaaaaaaaaaaaaaa02 00 00 } }",
			"f2 62 0000 { 05000000 00 } { 0100 04 00 00 }" + booleans,
		}, 0, "struct T { map<long, boolean, 5> a[3]; };"},
		{"sequence in a component", []string{
			oneMember + self + "02000000 } 02000000 6100 00 00 } }",
			"f2 60 0000 { 00000000 00 } { 0100 " + self + "01000000 } 00 00 }",
		}, 2, "struct T; struct T { sequence<T> a; };"},
		{"minimal", []string{"f1 51 0100 { 00 } { 00000000 }"}, 0, "at byte 4: the TypeObject is not a complete one"},
		{"annotation", []string{"f2 50"}, 0, "at byte 5: type kind 0x50"},
		{"two extensibilities", []string{"f2 51 0300"}, 0, "at byte 6: flags 0x3"},
		{"huge count", []string{"f2 51 0100 { 00 " + named + "} { ffffffff }"}, 0, "sequence length 4294967295"},
		{"huge component", []string{oneMember + "b0 { f2 0102030405060708090a0b0c0d0e . ffffffff ffffffff } 02000000 6100 00 00 } }"},
			0, "are missing"},
		{"outside its component", []string{oneMember + self + "03000000 } } }"}, 0, "2 types has no type 3"},
		{"overlapping bitfields", []string{"f2 53 { 0000 { " + named + "} { 02000000" +
			strings.Repeat("{ 0000 0000 01 01 . 02000000 6100 00 00 }", 2) + "} }"}, 0, "overlaps"},
	} {
		t.Run(test.name, func(t *testing.T) {
			var data [][]byte
			for _, text := range test.objects {
				data = append(data, assemble(t, "{"+text+"}"))
			}
			got, err := xtypes.FromTypeObjects(seal(data, test.cycle, true))
			if strings.HasSuffix(test.want, ";") {
				equal(t, "type", parse(t, test.want), must(got, err)(t))
			} else {
				wantError(t, err, test.want)
			}
		})
	}
}

func assemble(tb testing.TB, text string) (data []byte) {
	var open []int
	for word := range strings.FieldsSeq(strings.NewReplacer("{", " . { ", "}", " } ").Replace(text)) {
		switch word {
		case ".":
			data = append(data, make([]byte, -len(data)&3)...)
		case "{":
			data = append(data, 0, 0, 0, 0)
			open = append(open, len(data))
		case "}":
			start := open[len(open)-1]
			binary.LittleEndian.PutUint32(data[start-4:], uint32(len(data)-start))
			open = open[:len(open)-1]
		default:
			data = append(data, must(hex.DecodeString(word))(tb)...)
		}
	}
	return data
}
