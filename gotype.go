package cdr

import (
	"cmp"
	"errors"
	"math"
	"reflect"
	"strings"
	"time"

	"github.com/cdr/cdr/plan"
	"github.com/cdr/cdr/xtypes"
)

// mapping is a Go type as an XTypes type and its memory layout.
type mapping struct {
	typ    *xtypes.Type
	layout *plan.Layout
}

// builder maps one Go type and all that it refers to. After an error it keeps going with
// stand-ins, so that callers need not check each step.
type builder struct {
	intSize int
	named   map[reflect.Type]mapping
	records []*record
	path    []string
	depth   int
	err     *Error
}

func compile(t reflect.Type, intSize int) (*plan.Plan, error) {
	name := cmp.Or(t.Name(), t.String())
	if t.Name() == "" && t.Kind() == reflect.Struct {
		name = "struct"
	}
	b := builder{intSize: intSize, named: map[reflect.Type]mapping{}, path: []string{name}}
	m := b.build(t, &shape{})
	for _, r := range b.records {
		b.finish(r)
	}
	if b.err != nil {
		return nil, b.err
	}
	p, err := plan.New(m.typ, m.layout)
	if invalid, ok := errors.AsType[*xtypes.TypeError](err); ok {
		return nil, b.explain(invalid)
	}
	p.Name = name
	return p, nil
}

func (b *builder) fail(format string, args ...any) mapping {
	if b.err == nil {
		b.err = typeError(strings.Join(b.path, "."), format, args...)
	}
	return mapping{&xtypes.Type{Kind: xtypes.Uint8}, &plan.Layout{}}
}

var (
	timeType       = reflect.TypeFor[time.Time]()
	durationType   = reflect.TypeFor[time.Duration]()
	longDoubleType = reflect.TypeFor[LongDouble]()
)

func (b *builder) build(t reflect.Type, s *shape) mapping {
	if m, ok := b.named[t]; ok && t != timeType && t != durationType {
		return m
	}
	b.depth++
	defer func() { b.depth-- }()
	var m mapping
	switch {
	case b.err != nil || b.depth > xtypes.MaxDepth:
		return b.fail("%v nests more than %d deep; a recursive type must pass through a struct", t, xtypes.MaxDepth)
	case t == timeType || t == durationType:
		return b.clock(t, s)
	case t == longDoubleType:
		return mapping{&xtypes.Type{Kind: xtypes.Float128}, scalarLayout(t)}
	case isOptional(t):
		return b.fail("only a struct's field can be a cdr.Optional")
	case isCustom(t):
		m = b.custom(t)
	case describeMethod.DeclaredOn(t):
		describer, _ := reflect.TypeAssert[Describer](reflect.New(t))
		description := describer.CDRType()
		if description == nil {
			return b.fail("%v.CDRType returned nil", t)
		}
		m = description.build(b, t)
	case t.Kind() == reflect.Struct:
		return b.record(t)
	default:
		return b.underlying(t, s)
	}
	if first, ok := b.named[t]; ok { // a recursive typedef was completed further down
		return first
	}
	b.named[t] = m
	return m
}

// underlying maps t by its kind alone.
func (b *builder) underlying(t reflect.Type, s *shape) mapping {
	layout := func(repr plan.Repr, elem mapping) *plan.Layout {
		return &plan.Layout{Repr: repr, Size: t.Size(), Go: t, Elem: elem.layout}
	}
	switch t.Kind() {
	case reflect.Bool:
		return mapping{&xtypes.Type{Kind: xtypes.Bool}, scalarLayout(t)}
	case reflect.Float32:
		return mapping{&xtypes.Type{Kind: xtypes.Float32}, scalarLayout(t)}
	case reflect.Float64:
		return mapping{&xtypes.Type{Kind: xtypes.Float64}, scalarLayout(t)}
	case reflect.String:
		return mapping{textType(s), layout(plan.Text, mapping{})}
	case reflect.Pointer:
		elem := b.build(t.Elem(), s)
		return mapping{elem.typ, layout(plan.Pointer, elem)}
	case reflect.Slice:
		elem := b.build(t.Elem(), s.below(&s.elem))
		return mapping{&xtypes.Type{Kind: xtypes.Sequence, Bound: s.takeBound(), Elem: elem.typ}, layout(plan.Slice, elem)}
	case reflect.Map:
		key, elem := b.build(t.Key(), s.below(&s.key)), b.build(t.Elem(), s.below(&s.elem))
		if key.layout.Repr != plan.Scalar && key.layout.Repr != plan.Text {
			return b.fail("a map's key must be an integer, a string or an enum, not %v", t.Key())
		}
		l := layout(plan.GoMap, elem)
		l.Key = key.layout
		return mapping{&xtypes.Type{Kind: xtypes.Map, Bound: s.takeBound(), Key: key.typ, Elem: elem.typ}, l}
	case reflect.Array:
		typ, elem := b.array(t, s)
		return mapping{typ, layout(plan.Array, elem)}
	case reflect.Struct:
		return b.fail("%v is a typedef of a struct, so it needs Of", t)
	}
	if !isInteger(t) {
		return b.fail("CDR has no %v; tag the field `cdr:\"-\"`, or use a type with MarshalCDR and UnmarshalCDR", t)
	}
	return b.integer(t, s)
}

func isInteger(t reflect.Type) bool { return t.Kind() >= reflect.Int && t.Kind() <= reflect.Uint64 }

func scalarLayout(t reflect.Type) *plan.Layout {
	return &plan.Layout{Repr: plan.Scalar, Size: t.Size(), Go: t, Signed: t.Kind() >= reflect.Int && t.Kind() <= reflect.Int64}
}

func (b *builder) integer(t reflect.Type, s *shape) mapping {
	name := t.Kind().String()
	switch {
	case s.as != nil && integerKinds[s.as.value] != 0:
		name, s.as.used = s.as.value, true
	case t.Kind() != reflect.Int && t.Kind() != reflect.Uint:
	case b.intSize == 4:
		name += "32"
	case b.intSize == 8:
		name += "64"
	default:
		return b.fail("%s has no fixed width; use %[1]s32 or %[1]s64, the tag as=%[1]s32, or the option cdr.Int32 or cdr.Int64", name)
	}
	return mapping{&xtypes.Type{Kind: integerKinds[name]}, scalarLayout(t)}
}

func textType(s *shape) *xtypes.Type {
	switch {
	case s.as != nil && integerKinds[s.as.value] == 0:
		s.as.used = true
		ros := s.as.value == "wstring-ros" || s.as.value == "wstring" && s.ros
		return &xtypes.Type{Kind: xtypes.WString, Bound: s.takeBound(), ROSForm: ros}
	case s.size != nil:
		s.size.used = true
		return &xtypes.Type{Kind: xtypes.Array, Dims: []uint32{s.size.value}, Elem: &xtypes.Type{Kind: xtypes.Char}}
	}
	return &xtypes.Type{Kind: xtypes.String, Bound: s.takeBound()}
}

// array maps nested Go arrays to one array with several dimensions.
func (b *builder) array(t reflect.Type, s *shape) (*xtypes.Type, mapping) {
	typ := &xtypes.Type{Kind: xtypes.Array}
	for {
		typ.Dims = append(typ.Dims, uint32(min(uint64(t.Len()), math.MaxUint32)))
		if uint64(t.Len()) > math.MaxUint32 {
			b.fail("%v has more elements than an array may have", t)
		}
		if t = t.Elem(); t.Kind() != reflect.Array || isSpecial(t) {
			break
		}
	}
	inner := s.below(&s.elem)
	if inner.bound == 0 {
		inner.bound = s.takeBound()
	}
	elem := b.build(t, inner)
	if typ.Elem = elem.typ; elem.typ.Kind == xtypes.Array {
		if elem.layout.Repr != plan.Text {
			return typ, b.fail("an array cannot hold pointers to arrays")
		}
		typ.Dims, typ.Elem = append(typ.Dims, elem.typ.Dims...), elem.typ.Elem
	}
	return typ, elem
}

// clock maps time.Time and time.Duration.
func (b *builder) clock(t reflect.Type, s *shape) mapping {
	layout := &plan.Layout{Repr: plan.Time, Size: t.Size(), Go: t}
	if s.as != nil && s.as.value == "int64" {
		if s.as.used = true; t == durationType {
			layout = scalarLayout(t)
		}
		return mapping{&xtypes.Type{Kind: xtypes.Int64}, layout}
	}
	if t == durationType {
		layout.Repr = plan.Duration
	}
	if _, ok := b.named[t]; !ok {
		b.named[t] = mapping{&xtypes.Type{Kind: xtypes.Struct, Name: "builtin_interfaces::msg::" + t.Name(), Members: []xtypes.Member{
			{Name: "sec", Type: &xtypes.Type{Kind: xtypes.Int32}},
			{Name: "nanosec", Type: &xtypes.Type{Kind: xtypes.Uint32}, ID: 1},
		}}, layout}
	}
	return b.named[t]
}

func isCustom(t reflect.Type) bool {
	return marshalMethod.DeclaredOn(t) || unmarshalMethod.DeclaredOn(t)
}

func (b *builder) custom(t reflect.Type) mapping {
	if marshalMethod.HeldBy(t) != marshalMethod.DeclaredOn(t) || unmarshalMethod.HeldBy(t) != unmarshalMethod.DeclaredOn(t) {
		return b.fail("%v declares one of MarshalCDR and UnmarshalCDR and gets the other from an embedded field; declare both", t)
	}
	return mapping{&xtypes.Type{Kind: xtypes.Opaque, Name: scopedName("", t)}, &plan.Layout{Repr: plan.Custom, Size: t.Size(), Go: t}}
}

func isOptional(t reflect.Type) bool {
	return t.PkgPath() == longDoubleType.PkgPath() && strings.HasPrefix(t.Name(), "Optional[")
}

// isSpecial reports whether t maps by something other than its kind.
func isSpecial(t reflect.Type) bool {
	return t == timeType || t == longDoubleType || isOptional(t) || isCustom(t) || describeMethod.DeclaredOn(t)
}

// scopedName returns a given name in IDL's spelling, or else one made of the Go type's:
// Pair[geo.Point,int32] is Pair_Point_int32.
func scopedName(given string, t reflect.Type) string {
	if given != "" {
		return strings.TrimPrefix(strings.ReplaceAll(given, "/", "::"), "::")
	}
	words := strings.FieldsFunc(t.Name(), func(r rune) bool { return strings.ContainsRune("[],* {};", r) })
	for i, word := range words {
		words[i] = word[strings.LastIndexByte(word, '.')+1:]
	}
	return strings.Join(words, "_")
}
