package xtypes_test

import (
	"flag"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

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

// parse returns the type T that some IDL declares.
func parse(tb testing.TB, text string) *xtypes.Type {
	tb.Helper()
	return must(idl.Parse("test.idl", []byte(text)))(tb).Lookup("T")
}

// must(f())(t) is the result of f, which may not fail.
func must[T any](v T, err error) func(testing.TB) T {
	return func(tb testing.TB) T {
		tb.Helper()
		if err != nil {
			tb.Fatal(err)
		}
		return v
	}
}

func equal[T any](tb testing.TB, what string, want, got T) {
	tb.Helper()
	if !reflect.DeepEqual(want, got) { // Far quicker than cmp on long byte slices.
		tb.Errorf("%s (-want +got):\n%s", what, cmp.Diff(want, got))
	}
}

// wantError checks that err says text, or is nil if text is empty.
func wantError(tb testing.TB, err error, text string) {
	tb.Helper()
	if (err == nil) != (text == "") || err != nil && !strings.Contains(err.Error(), text) {
		tb.Errorf("got error %v, want %q", err, text)
	}
}

func basic(kind xtypes.Kind) *xtypes.Type { return &xtypes.Type{Kind: kind} }

func sequenceOf(elem *xtypes.Type) *xtypes.Type {
	return &xtypes.Type{Kind: xtypes.Sequence, Elem: elem}
}

func arrayOf(elem *xtypes.Type, dims ...uint32) *xtypes.Type {
	return &xtypes.Type{Kind: xtypes.Array, Elem: elem, Dims: dims}
}

func typedef(name string, of *xtypes.Type) *xtypes.Type {
	return &xtypes.Type{Kind: xtypes.Alias, Name: name, Elem: of}
}

// structOf returns a final struct with members m0, m1 and so on.
func structOf(name string, types ...*xtypes.Type) *xtypes.Type {
	t := &xtypes.Type{Kind: xtypes.Struct, Name: name}
	for i, member := range types {
		t.Members = append(t.Members, xtypes.Member{Name: fmt.Sprint("m", i), ID: uint32(i), Type: member})
	}
	return t
}

// edited returns t after a change.
func edited(t *xtypes.Type, change func(*xtypes.Type)) *xtypes.Type {
	change(t)
	return t
}

// nest wraps an int32 n times.
func nest(n int, wrap func(name string, inner *xtypes.Type) *xtypes.Type) *xtypes.Type {
	t := basic(xtypes.Int32)
	for i := range n {
		t = wrap(fmt.Sprint("N", i), t)
	}
	return t
}

func inSequence(_ string, inner *xtypes.Type) *xtypes.Type { return sequenceOf(inner) }

func twiceInStruct(name string, inner *xtypes.Type) *xtypes.Type { return structOf(name, inner, inner) }

// ring returns n appendable structs, each with a sequence of the next.
func ring(n int) *xtypes.Type {
	first := sequenceOf(nil)
	t := first
	for i := range n {
		t = sequenceOf(edited(structOf(fmt.Sprint("R", i), t), func(t *xtypes.Type) { t.Extensibility = xtypes.Appendable }))
	}
	first.Elem = t.Elem
	return t.Elem
}

// heirs returns a struct that holds n structs, all derived from one with n members.
func heirs(n int) *xtypes.Type {
	fields, derived := make([]*xtypes.Type, n), make([]*xtypes.Type, n)
	for i := range fields {
		fields[i] = basic(xtypes.Bool)
	}
	base := structOf("Base", fields...)
	for i := range derived {
		derived[i] = &xtypes.Type{Kind: xtypes.Struct, Name: fmt.Sprint("D", i), Base: base}
	}
	return structOf("T", derived...)
}
