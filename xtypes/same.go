package xtypes

import (
	"math"
	"slices"
)

// SameDefinition reports whether t and u are declared alike, comments aside, as when one
// text is read twice. The named types that they use are compared by name alone.
func (t *Type) SameDefinition(u *Type) bool {
	return t == u || t.Kind == u.Kind && t.Name == u.Name &&
		t.Extensibility == u.Extensibility && t.Nested == u.Nested && t.AutoIDHash == u.AutoIDHash &&
		t.Dialect == u.Dialect && t.Representation == u.Representation &&
		t.Bound == u.Bound && slices.Equal(t.Dims, u.Dims) && t.ROSForm == u.ROSForm &&
		sameUse(t.Elem, u.Elem) && sameUse(t.Key, u.Key) && sameUse(t.Base, u.Base) &&
		sameUse(t.Discriminator, u.Discriminator) && t.DiscriminatorKey == u.DiscriminatorKey &&
		t.BitBound == u.BitBound && slices.Equal(t.Bitfields, u.Bitfields) &&
		slices.EqualFunc(t.Literals, u.Literals, sameLiteral) && slices.EqualFunc(t.Members, u.Members, sameMember)
}

// SameDefinition is [Type.SameDefinition] for constants.
func (c Constant) SameDefinition(d Constant) bool {
	return c.Name == d.Name && sameUse(c.Type, d.Type) && sameValue(c.Value, d.Value)
}

func sameUse(a, b *Type) bool {
	switch {
	case a == nil || b == nil:
		return a == b
	case a.Name != "":
		return a.Name == b.Name
	}
	return a.SameDefinition(b)
}

func sameLiteral(a, b Literal) bool {
	return a.Name == b.Name && a.Value == b.Value && a.Default == b.Default
}

func sameMember(a, b Member) bool {
	return a.Name == b.Name && sameUse(a.Type, b.Type) &&
		a.ID == b.ID && a.Hashed == b.Hashed && a.HashName == b.HashName &&
		a.Key == b.Key && a.Optional == b.Optional && a.External == b.External &&
		a.MustUnderstand == b.MustUnderstand && a.TryConstruct == b.TryConstruct &&
		sameOrUnset(a.Default, b.Default) && sameOrUnset(a.Min, b.Min) && sameOrUnset(a.Max, b.Max) && a.Unit == b.Unit &&
		slices.Equal(a.Labels, b.Labels) && a.DefaultCase == b.DefaultCase
}

func sameOrUnset(a, b *Value) bool { return a == b || a != nil && b != nil && sameValue(*a, *b) }

func sameValue(a, b Value) bool {
	return a.Int == b.Int && math.Float64bits(a.Float) == math.Float64bits(b.Float) && a.Text == b.Text &&
		slices.EqualFunc(a.Elems, b.Elems, sameValue)
}
