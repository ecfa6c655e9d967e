package gotype

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/cdr/cdr/plan/layout"
	"github.com/cdr/cdr/xtypes"
)

// described maps a type that has a CDRType method.
func (b *builder) described(t Type) mapping {
	d := t.Description()
	switch {
	case d == nil:
		return b.fail("%v.CDRType returned nil", t)
	case d.Kind == xtypes.Alias:
		return b.typedef(t, d)
	case !isInteger(t):
		return b.fail("%v describes itself as a %v, so it must be an integer type", t, d.Kind)
	}
	typ := &xtypes.Type{Kind: d.Kind, Name: scopedName(d.Name, t), Extensibility: d.Extensibility}
	if d.Kind != xtypes.Bitset {
		typ.Literals, typ.BitBound = slices.Clone(d.Literals), cmp.Or(d.BitBound, 32)
	}
	if d.Of != nil {
		base := b.build(d.Of, &shape{})
		if b.failed {
			return base
		}
		typ.Base = base.typ
	}
	for _, f := range d.Bitfields {
		f.Holder = cmp.Or(f.Holder, smallestHolder(f.Bits))
		typ.Bitfields = append(typ.Bitfields, f)
	}
	return mapping{typ, layoutOf(t, layout.Scalar)}
}

func smallestHolder(bits int) xtypes.Kind {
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

func (b *builder) typedef(t Type, d *Description) mapping {
	tag, err := parseTag(d.Tag, shapeWords)
	if err != nil {
		return b.fail("typedef %v: %v", t, err)
	}
	name := scopedName(d.Name, t)
	tag.shape.ros = xtypes.IsROSName(name)
	var inner mapping
	switch {
	case d.Of == nil && tag.shape.formFor(t) != nil:
		inner = b.marshaled(t, tag.shape)
	case d.Of == nil:
		inner = b.underlying(t, tag.shape)
	case d.Of.Kind() != reflect.Invalid && (d.Of == t || d.Of.Kind() != t.Kind() || !d.Of.ConvertibleTo(t)):
		return b.fail("typedef %v: Of is %v, which is not a type that it could be declared from", t, d.Of)
	default:
		inner = b.build(d.Of, tag.shape)
	}
	if err := tag.shape.checkUsed(); err != nil {
		return b.fail("typedef %v: %v", t, err)
	}
	return mapping{&xtypes.Type{Kind: xtypes.Alias, Name: name, Elem: inner.typ}, inner.layout}
}
