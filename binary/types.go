package binary

import (
	"math"
	"reflect"
	"strconv"

	"github.com/cdr/cdr/plan"
	"github.com/cdr/cdr/plan/direct"
	"github.com/cdr/cdr/plan/layout"
	"github.com/cdr/cdr/xtypes"
)

// compile returns the plan for one dynamic type of a data argument, or the zero
// Direct if that has no fixed size, takes no bytes or is past a limit of the engine.
func compile(holder reflect.Type) direct.Direct {
	t := holder
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t.Kind() == reflect.Slice {
		t = t.Elem()
	}
	if t.Size() == 0 {
		return direct.Direct{}
	}
	t, records := innermost(t)
	root := shapes{}.of(t)
	if root == nil {
		return direct.Direct{}
	}
	p, err := plan.New(root.model, root.layout)
	if err != nil {
		return direct.Direct{}
	}
	return direct.New(p, root.size, holder, records, root.unexported)
}

// innermost returns the element that arrays of arrays come down to, and how many
// of it t holds.
func innermost(t reflect.Type) (reflect.Type, int) {
	count := 1
	for ; t.Kind() == reflect.Array; t = t.Elem() {
		count *= t.Len()
	}
	return t, count
}

// shape is a fixed-size Go type as the engine sees it.
type shape struct {
	model      *xtypes.Type
	layout     *layout.Layout
	size       int  // on the wire
	unexported bool // it has a field that reflection could not set
}

// shapes describes each type once, however often it is nested.
type shapes map[reflect.Type]*shape

// of returns the shape of t, or nil if it has none.
func (known shapes) of(t reflect.Type) *shape {
	s, ok := known[t]
	if !ok {
		s = known.describe(t)
		known[t] = s
	}
	return s
}

// Only a number's width matters: its bits are never interpreted.
var kindOfWidth = [...]xtypes.Kind{1: xtypes.Uint8, 2: xtypes.Uint16, 4: xtypes.Uint32, 8: xtypes.Uint64}

func (known shapes) describe(t reflect.Type) *shape {
	l := &layout.Layout{Size: t.Size(), Go: t}
	switch t.Kind() {
	case reflect.Bool:
		l.Repr = layout.LooseBool
		return &shape{model: &xtypes.Type{Kind: xtypes.Bool}, layout: l, size: 1}
	case reflect.Int8, reflect.Int16, reflect.Int32, reflect.Int64, reflect.Float32, reflect.Float64,
		reflect.Uint8, reflect.Uint16, reflect.Uint32, reflect.Uint64:
		l.Repr = layout.Scalar
		return &shape{model: &xtypes.Type{Kind: kindOfWidth[t.Size()]}, layout: l, size: int(t.Size())}
	case reflect.Complex64:
		return known.of(reflect.TypeFor[[2]float32]())
	case reflect.Complex128:
		return known.of(reflect.TypeFor[[2]float64]())
	case reflect.Array:
		elem, count := innermost(t)
		return arrayOf(known.of(elem), count, l)
	case reflect.Struct:
		return known.record(t, l)
	}
	return nil
}

func arrayOf(elem *shape, count int, l *layout.Layout) *shape {
	switch {
	case elem == nil:
		return nil
	case l.Size == 0:
		return &shape{}
	case uint64(count) > math.MaxUint32/2:
		return nil
	}
	s := &shape{layout: l, size: count * elem.size, unexported: elem.unexported}
	s.model = &xtypes.Type{Kind: xtypes.Array, Elem: elem.model, Dims: []uint32{uint32(count)}}
	l.Repr, l.Elem = layout.Array, elem.layout
	if elem.model.Kind == xtypes.Array { // of complex numbers
		s.model.Elem, s.model.Dims, l.Elem = elem.model.Elem, []uint32{uint32(count), 2}, elem.layout.Elem
	}
	return s
}

func (known shapes) record(t reflect.Type, l *layout.Layout) *shape {
	l.Repr = layout.Record
	s := &shape{model: &xtypes.Type{Kind: xtypes.Struct}, layout: l}
	for i := range t.NumField() {
		f := t.Field(i)
		part := known.of(f.Type)
		switch {
		case part == nil:
			return nil
		case part.size == 0:
			continue
		case f.Name == "_":
			blank := &layout.Layout{Size: uintptr(part.size)}
			part = arrayOf(known.of(reflect.TypeFor[byte]()), part.size, blank)
			if part == nil {
				return nil
			}
			part.layout, l.Partial = &layout.Layout{Repr: layout.Blank}, true
		case !f.IsExported() && (!f.Anonymous || f.Type.Kind() != reflect.Struct):
			s.unexported = true
		}
		s.size, s.unexported = s.size+part.size, s.unexported || part.unexported
		// Blank fields share a name, so members are called by their position.
		s.model.Members = append(s.model.Members, xtypes.Member{Name: strconv.Itoa(i), ID: uint32(i), Type: part.model})
		l.Fields = append(l.Fields, layout.Field{Name: f.Name, Offset: f.Offset, Layout: part.layout})
	}
	return s
}
