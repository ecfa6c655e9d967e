package cdr

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/cdr/cdr/internal/method"
	"github.com/cdr/cdr/plan"
	"github.com/cdr/cdr/xtypes"
)

// Describer is a named Go type that stands for an IDL enum, bitmask, bitset or typedef.
// CDRType is called on the zero value.
type Describer interface {
	CDRType() Description
}

// Description is an [Enum], a [Bitmask], a [Bitset] or a [Typedef]. An empty Name in one
// stands for the Go type's name.
type Description interface {
	build(b *builder, t reflect.Type) mapping
}

// Literal is an enumerator with its value, or a flag with its bit position.
type Literal = xtypes.Literal

// Bitfield is a field of a [Bitset]. Its Holder may be left out.
type Bitfield = xtypes.Bitfield

// Enum describes an integer type as an enum.
type Enum struct {
	Name          string
	Literals      []Literal
	BitBound      int // 32 if left out
	Extensibility xtypes.Extensibility
}

// Bitmask describes an integer type as a set of flags.
type Bitmask struct {
	Name          string
	Flags         []Literal
	BitBound      int // 32 if left out
	Extensibility xtypes.Extensibility
}

// Bitset describes an integer type as a row of bit fields, low bits first.
type Bitset struct {
	Name          string
	Base          reflect.Type
	Fields        []Bitfield
	Extensibility xtypes.Extensibility
}

// Typedef describes a type as another name for its underlying type, or for Of.
type Typedef struct {
	Name string
	// Tag refines the underlying type with the words bound=, as= and size=.
	Tag string
	// Of is the named type that the Go type was declared from, if any.
	Of reflect.Type
}

func (d Enum) build(b *builder, t reflect.Type) mapping {
	return b.described(t, d.Name, &xtypes.Type{
		Kind: xtypes.Enum, Literals: slices.Clone(d.Literals), BitBound: cmp.Or(d.BitBound, 32), Extensibility: d.Extensibility,
	})
}

func (d Bitmask) build(b *builder, t reflect.Type) mapping {
	return b.described(t, d.Name, &xtypes.Type{
		Kind: xtypes.Bitmask, Literals: slices.Clone(d.Flags), BitBound: cmp.Or(d.BitBound, 32), Extensibility: d.Extensibility,
	})
}

func (d Bitset) build(b *builder, t reflect.Type) mapping {
	bitset := &xtypes.Type{Kind: xtypes.Bitset, Bitfields: slices.Clone(d.Fields), Extensibility: d.Extensibility}
	if d.Base != nil {
		bitset.Base = b.build(d.Base, &shape{}).typ
	}
	for i := range bitset.Bitfields {
		f := &bitset.Bitfields[i]
		f.Holder = cmp.Or(f.Holder, holderOf(f.Bits))
	}
	return b.described(t, d.Name, bitset)
}

func holderOf(bits int) xtypes.Kind {
	switch {
	case bits == 1:
		return xtypes.Bool
	case bits <= 8:
		return xtypes.Uint8
	case bits <= 16:
		return xtypes.Uint16
	case bits <= 32:
		return xtypes.Uint32
	}
	return xtypes.Uint64
}

// described completes an enum, bitmask or bitset.
func (b *builder) described(t reflect.Type, name string, typ *xtypes.Type) mapping {
	if !isInteger(t) {
		return b.fail("%v describes itself as a %v, so it must be an integer type", t, typ.Kind)
	}
	typ.Name = scopedName(name, t)
	return mapping{typ, scalarLayout(t)}
}

func (d Typedef) build(b *builder, t reflect.Type) mapping {
	tag, err := parseTag(d.Tag, typedefWords)
	if err != nil {
		return b.fail("typedef %v: %v", t, err)
	}
	name := scopedName(d.Name, t)
	tag.shape.ros = xtypes.IsROSName(name)
	var inner mapping
	switch {
	case d.Of == nil:
		inner = b.underlying(t, tag.shape)
	case d.Of == t || d.Of.Kind() != t.Kind() || !d.Of.ConvertibleTo(t):
		return b.fail("typedef %v: Of is %v, which is not a type that it could be declared from", t, d.Of)
	default:
		inner = b.build(d.Of, tag.shape)
	}
	if err := tag.shape.checkUsed(); err != nil {
		return b.fail("typedef %v: %v", t, err)
	}
	return mapping{&xtypes.Type{Kind: xtypes.Alias, Name: name, Elem: inner.typ}, inner.layout}
}

// These methods make their type special.
var (
	describeMethod  = marker[Describer](func(t reflect.Type) (reflect.Method, bool) { return t.MethodByName("CDRType") })
	marshalMethod   = marker[plan.Marshaler](func(t reflect.Type) (reflect.Method, bool) { return t.MethodByName("MarshalCDR") })
	unmarshalMethod = marker[plan.Unmarshaler](func(t reflect.Type) (reflect.Method, bool) { return t.MethodByName("UnmarshalCDR") })
)

func marker[I any](find func(reflect.Type) (reflect.Method, bool)) method.Method {
	return method.Method{In: reflect.TypeFor[I](), Find: find}
}
