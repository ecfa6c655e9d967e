package gotype

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/cdr/cdr/plan/layout"
	"github.com/cdr/cdr/xtypes"
)

// Mapping is a Go type as an XTypes type, yet to be validated, and its memory layout.
type Mapping struct {
	Name   string // starts the paths in errors
	Type   *xtypes.Type
	Layout *layout.Layout
	// Faults has at most one entry for a field. If it has any, Type and Layout hold stand-ins.
	Faults []Fault

	root    *place
	records []*record
}

// Map maps t and all that it refers to. intSize is the bytes of an int without as=, or 0.
func Map(t Type, intSize int) *Mapping {
	root := &place{name: t.Name()}
	if root.name == "" && t.Kind() == reflect.Struct {
		root.name = "struct"
	} else if root.name == "" {
		root.name = t.String()
	}
	b := builder{intSize: intSize, named: map[Type]mapping{}, at: root}
	m := b.build(t, &shape{})
	for _, r := range b.records {
		b.finish(r)
	}
	for _, r := range b.records {
		b.checkAbsentValues(r)
	}
	return &Mapping{root.name, m.typ, m.layout, b.faults, root, b.records}
}

type mapping struct {
	typ    *xtypes.Type
	layout *layout.Layout
}

// builder keeps going after a fault, with stand-ins, so that callers need not check each step.
type builder struct {
	intSize int
	named   map[Type]mapping // the types that no tag word changes
	records []*record
	at      *place
	depth   int
	faults  []Fault
	failed  bool // the current field has a fault
}

// standIn is the layout of a type that has a fault.
var standIn = &layout.Layout{}

func (b *builder) build(t Type, s *shape) mapping {
	b.depth++
	defer func() { b.depth-- }()
	switch {
	case b.failed || b.depth > xtypes.MaxDepth:
		return b.fail("%v nests more than %d deep; a recursive type must pass through a struct", t, xtypes.MaxDepth)
	case t.Kind() == reflect.Invalid:
		return b.report(Unknown, errors.ErrUnsupported)
	case s.formFor(t) != nil:
		return b.marshaled(t, s)
	case isTime(t) || isDuration(t):
		return b.clock(t, s)
	}
	if m, ok := b.named[t]; ok {
		return m
	}
	if wire, conversion := t.Conversion(); wire != nil {
		elem := b.build(wire, s)
		l := layoutAround(t, layout.Converted, elem)
		l.Conversion = conversion
		return mapping{elem.typ, l}
	}
	switch {
	case isLongDouble(t):
		return primitive(t, xtypes.Float128)
	case isOptional(t):
		return b.fail("only a struct's field can be a cdr.Optional")
	case isCustom(t):
		return b.remember(t, b.custom(t))
	case isDescribed(t):
		return b.remember(t, b.described(t))
	case t.Kind() == reflect.Struct:
		return b.record(t, s)
	}
	return b.underlying(t, s)
}

// remember keeps the first sound mapping of t. That of a recursive typedef is completed further down.
func (b *builder) remember(t Type, m mapping) mapping {
	if first, ok := b.named[t]; ok {
		return first
	}
	if !b.failed {
		b.named[t] = m
	}
	return m
}

func layoutOf(t Type, repr layout.Repr) *layout.Layout {
	l := &layout.Layout{Repr: repr, Go: t.Reflect()}
	if l.Go != nil {
		l.Size = l.Go.Size()
	}
	l.Signed = repr == layout.Scalar && t.Kind() >= reflect.Int && t.Kind() <= reflect.Int64
	return l
}

func layoutAround(t Type, repr layout.Repr, elem mapping) *layout.Layout {
	l := layoutOf(t, repr)
	l.Elem = elem.layout
	return l
}

func primitive(t Type, kind xtypes.Kind) mapping {
	return mapping{&xtypes.Type{Kind: kind}, layoutOf(t, layout.Scalar)}
}

// underlying maps t by its kind alone.
func (b *builder) underlying(t Type, s *shape) mapping {
	switch t.Kind() {
	case reflect.Bool:
		return primitive(t, xtypes.Bool)
	case reflect.Float32:
		return primitive(t, xtypes.Float32)
	case reflect.Float64:
		return primitive(t, xtypes.Float64)
	case reflect.String:
		return mapping{textType(s), layoutOf(t, layout.Text)}
	case reflect.Pointer:
		elem := b.build(t.Elem(), s)
		return mapping{elem.typ, layoutAround(t, layout.Pointer, elem)}
	case reflect.Slice:
		elem := b.build(t.Elem(), s.descend("elem"))
		return mapping{&xtypes.Type{Kind: xtypes.Sequence, Bound: s.takeBound(), Elem: elem.typ}, layoutAround(t, layout.Slice, elem)}
	case reflect.Map:
		return b.goMap(t, s)
	case reflect.Array:
		return b.array(t, s)
	case reflect.Struct:
		return b.fail("%v is a typedef of a struct, so it needs Of", t)
	}
	if !isInteger(t) {
		return b.unencodable(t, s, fmt.Sprintf("CDR has no %v", t))
	}
	return b.integer(t, s)
}

func (b *builder) integer(t Type, s *shape) mapping {
	name := t.Kind().String()
	switch {
	case integerKinds[s.wants()] != 0:
		name = s.takeAs()
	case t.Kind() != reflect.Int && t.Kind() != reflect.Uint:
	case b.intSize == 4:
		name += "32"
	case b.intSize == 8:
		name += "64"
	default:
		return b.widthless(t, s)
	}
	return primitive(t, integerKinds[name])
}

func textType(s *shape) *xtypes.Type {
	switch {
	case slices.Contains(wideForms, s.wants()):
		form := s.takeAs()
		return &xtypes.Type{Kind: xtypes.WString, Bound: s.takeBound(), ROSForm: form == "wstring-ros" || form == "wstring" && s.ros}
	case s.size != nil:
		s.size.used = true
		return &xtypes.Type{Kind: xtypes.Array, Dims: []uint32{s.size.value}, Elem: &xtypes.Type{Kind: xtypes.Char}}
	}
	return &xtypes.Type{Kind: xtypes.String, Bound: s.takeBound()}
}

func (b *builder) goMap(t Type, s *shape) mapping {
	key := b.build(t.Key(), s.descend("key"))
	wireKey := key.layout
	for wireKey.Repr == layout.Converted {
		wireKey = wireKey.Elem
	}
	if !slices.Contains([]layout.Repr{layout.Scalar, layout.Text, layout.AsText}, wireKey.Repr) {
		return b.badKey(t.Key(), s.key)
	}
	elem := b.build(t.Elem(), s.descend("elem"))
	l := layoutAround(t, layout.GoMap, elem)
	l.Key = key.layout
	return mapping{&xtypes.Type{Kind: xtypes.Map, Bound: s.takeBound(), Key: key.typ, Elem: elem.typ}, l}
}

// array maps nested Go arrays to one array with several dimensions.
func (b *builder) array(t Type, s *shape) mapping {
	typ, inner := &xtypes.Type{Kind: xtypes.Array}, s.descend("elem")
	row := t
	for {
		if row.Len() > math.MaxUint32 {
			return b.fail("%v has more elements than an array may have", row)
		}
		typ.Dims, row = append(typ.Dims, uint32(row.Len())), row.Elem()
		if row.Kind() != reflect.Array || hasOwnForm(row) || isConverted(row) || inner.formFor(row) != nil {
			break
		}
	}
	if inner.bound == 0 {
		inner.bound = s.takeBound()
	}
	elem := b.build(row, inner)
	switch {
	case elem.typ.Kind != xtypes.Array:
		typ.Elem = elem.typ
	case elem.layout.Repr == layout.Text:
		typ.Dims, typ.Elem = append(typ.Dims, elem.typ.Dims...), elem.typ.Elem
	case elem.layout.Repr == layout.Converted:
		return b.fail("%v travels as an array, which needs a name to stand in another; convert it to a type that describes itself as a cdr.Typedef", row)
	default:
		return b.fail("an array cannot hold pointers to arrays")
	}
	return mapping{typ, layoutAround(t, layout.Array, elem)}
}

// clock maps time.Time and time.Duration.
func (b *builder) clock(t Type, s *shape) mapping {
	if s.wants() == "int64" {
		if isDuration(t) {
			return b.integer(t, s)
		}
		return mapping{&xtypes.Type{Kind: integerKinds[s.takeAs()]}, layoutOf(t, layout.Time)}
	}
	repr := layout.Time
	if isDuration(t) {
		repr = layout.Duration
	}
	return b.remember(t, mapping{&xtypes.Type{Kind: xtypes.Struct, Name: "builtin_interfaces::msg::" + t.Name(), Members: []xtypes.Member{
		{Name: "sec", Type: &xtypes.Type{Kind: xtypes.Int32}},
		{Name: "nanosec", Type: &xtypes.Type{Kind: xtypes.Uint32}, ID: 1},
	}}, layoutOf(t, repr)})
}

func (b *builder) custom(t Type) mapping {
	if t.Origin(MarshalCDR) == Promoted || t.Origin(UnmarshalCDR) == Promoted {
		return b.fail("%v declares one of MarshalCDR and UnmarshalCDR and gets the other from an embedded field; declare both", t)
	}
	return mapping{&xtypes.Type{Kind: xtypes.Opaque, Name: scopedName("", t)}, layoutOf(t, layout.Custom)}
}

// CheckConversion returns why t cannot be declared to travel as wire, or nil.
func CheckConversion(t, wire Type) error {
	switch {
	case t.Name() == "" && t.Kind() == reflect.Pointer:
		return fmt.Errorf("%v is a pointer; convert %v, which serves pointers to it too", t, t.Elem())
	case t.PkgPath() == "":
		return fmt.Errorf("%v is not a type that a package declares; declare one, such as type T %[1]v", t)
	case hasOwnForm(t):
		return fmt.Errorf("%v has a wire form that other packages rely on; convert a type of your own, such as type T %[1]v", t)
	case t == wire:
		return fmt.Errorf("%v cannot travel as itself", t)
	}
	return nil
}
