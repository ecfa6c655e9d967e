package storage

import (
	"maps"
	"reflect"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cdr/cdr/internal/testkit/randtype"
	"github.com/cdr/cdr/plan/layout"
	"github.com/cdr/cdr/xtypes"
)

// storedBytes checks one allocation's layout against its Go type.
type storedBytes struct {
	t       *testing.T
	pointer []bool // by byte: a pointer starts here
	taken   []bool
	targets []*layout.Layout
}

func (b *storedBytes) markPointers(t reflect.Type, at uintptr) {
	switch t.Kind() {
	case reflect.String, reflect.Pointer, reflect.UnsafePointer:
		b.pointer[at] = true
	case reflect.Array:
		for i := range uintptr(t.Len()) {
			b.markPointers(t.Elem(), at+i*t.Elem().Size())
		}
	case reflect.Struct:
		for f := range t.Fields() {
			b.markPointers(f.Type, at+f.Offset)
		}
	}
}

func (b *storedBytes) take(at, size uintptr, startsWithPointer bool) {
	for i := at; i < at+size; i++ {
		if b.taken[i] || b.pointer[i] != (startsWithPointer && i == at) {
			b.t.Fatalf("byte %d of a field at %d: taken %v, pointer %v", i, at, b.taken[i], b.pointer[i])
		}
		b.taken[i] = true
	}
}

func (b *storedBytes) visit(l *layout.Layout, at uintptr) {
	switch l.Repr {
	case layout.Record:
		for _, f := range l.Fields {
			if b.visit(f.Layout, at+f.Offset); f.Presence == layout.ByFlag {
				b.take(at+f.FlagOffset, 1, false)
			}
		}
	case layout.Array:
		for i := uintptr(0); i < l.Size; i += l.Elem.Size {
			b.visit(l.Elem, at+i)
		}
	default:
		if at%uintptr(l.Go.Align()) != 0 {
			b.t.Fatalf("a %v lies at %d", l.Go, at)
		}
		if b.take(at, l.Size, l.Repr != layout.Scalar); l.Elem != nil {
			b.targets = append(b.targets, l.Elem)
		}
	}
}

// TestStorageSuitsTheCollector checks that fields never overlap, and that pointers lie
// exactly where the Go type has them.
func TestStorageSuitsTheCollector(t *testing.T) {
	for seed := range uint64(300) {
		s, err := New(randtype.New(seed, randtype.All).Type(), nil)
		if err != nil {
			t.Fatal(err)
		}
		seen := map[*layout.Layout]bool{}
		for todo := slices.Collect(maps.Values(s.layouts)); len(todo) > 0; todo = todo[1:] {
			l := todo[0]
			if l.Go.Size() != l.Size {
				t.Fatalf("seed %d: %v is not %d bytes", seed, l.Go, l.Size)
			}
			if !seen[l] {
				b := storedBytes{t: t, pointer: make([]bool, l.Size), taken: make([]bool, l.Size)}
				b.markPointers(l.Go, 0)
				b.visit(l, 0)
				seen[l], todo = true, append(todo, b.targets...)
			}
		}
	}
}

func TestStorageKeepsScalarsTogether(t *testing.T) {
	record := func(types ...*xtypes.Type) *xtypes.Type {
		t := &xtypes.Type{Kind: xtypes.Struct}
		for i, member := range types {
			t.Members = append(t.Members, xtypes.Member{Name: string(rune('a' + i)), Type: member, ID: uint32(i)})
		}
		return t
	}
	float, text := &xtypes.Type{Kind: xtypes.Float32}, &xtypes.Type{Kind: xtypes.String}
	point := record(float, float, float)
	s, err := New(record(float, record(text, float), point), nil)
	if err != nil {
		t.Fatal(err)
	}
	fields := s.plan.Layout().Fields
	got := []uintptr{fields[0].Offset, fields[1].Offset + fields[1].Layout.Fields[1].Offset, fields[2].Offset, s.layouts[point].Size}
	if diff := cmp.Diff([]uintptr{slotSize, slotSize + 4, slotSize + 8, 12}, got); diff != "" {
		t.Error(diff)
	}
}
