package graph

import (
	"cmp"
	"crypto/md5"
	"slices"

	"github.com/cdr/cdr/xtypes"
)

// KeyForm is the form of a key, if only that is serialized:
//
//	form                       members in         framing  encoding
//	StandardKey                id order           none     big-endian XCDR2 (DDS-XTypes 1.3, 7.6.8)
//	StandardKey, Cyclone 11.0  id order           none     the sample's, but big-endian; 0.10 too
//	ROSKey                     declaration order  none     host-endian XCDR1 (rmw_fastrtps)
//	KeyPayload                 declaration order  kept     the sample's
//	KeyPayload, Cyclone 0.10   id order           none     the sample's
type KeyForm uint8

// The forms.
const (
	WholeSample KeyForm = iota
	KeyPayload          // of a dispose or an unregister
	StandardKey         // to hash
	ROSKey              // likewise
)

// keyKeepsFraming reports whether a key has its records' DHEADERs and member headers.
func (b *builder) keyKeepsFraming() bool {
	return b.Key == KeyPayload && !b.Dialect.Has(xtypes.KeyOnlyForm)
}

// keyDeclarations picks the members that make up a key. A nested struct without any gives all.
func (b *builder) keyDeclarations(k nodeKey, all []declaration) []declaration {
	keys := slices.DeleteFunc(slices.Clone(all), func(d declaration) bool { return !d.Key })
	if len(keys) == 0 && !k.outermost {
		keys = all
	}
	if k.typ.Kind == xtypes.Struct && b.Key != ROSKey && !b.keyKeepsFraming() {
		slices.SortFunc(keys, func(x, y declaration) int { return cmp.Compare(x.ID, y.ID) })
	}
	return keys
}

// countedUnit returns the wire.Member.CountedUnit that Cyclone 11 gives a member. It compares
// key-only payloads by their bytes, so with another length code a dispose misses its instance.
func (b *builder) countedUnit(n *Node) uint8 {
	switch {
	case n.Kind == String, n.Kind == MarshaledText, n.Kind == MarshaledBytes, n.Delimited && !n.IsRecord():
		return 1
	case n.Kind == WString && !n.Type.ROSForm && !b.Wire.CountsUnits:
		return 1
	case n.Kind == Sequence && n.Type.Kind == xtypes.Sequence:
		if elem := n.Type.Elem.Resolve(); elem.Kind.IsPrimitive() && slices.Contains([]int{1, 4, 8}, elem.ScalarSize()) {
			return uint8(elem.ScalarSize())
		}
	}
	return 0
}

// addFlatKeys makes Cyclone 0.10 a rival for a key-only payload that it writes otherwise. If
// only the order of the members differs, no byte shows whose the payload is.
func (g *Graph) addFlatKeys(v *Vendors) {
	var framed, reordered bool
	for _, n := range g.Nodes[1:] {
		framed = framed || n.IsRecord() && (n.Delimited || n.Extensibility == xtypes.Mutable)
		reordered = reordered || n.Kind == Struct &&
			!slices.IsSortedFunc(n.Members, func(a, b Member) int { return cmp.Compare(a.Header.ID, b.Header.ID) })
	}
	if framed || reordered {
		v.Differences, v.Rivals, v.AlwaysAsk = append(v.Differences, xtypes.KeyOnlyForm), append(v.Rivals, xtypes.Cyclone010), true
	}
	if reordered && !framed {
		v.Tie = cmp.Or(v.Tie, xtypes.KeyOnlyForm)
	}
}

const keyHashSize = md5.Size

// PadsShortKeys reports whether a key that fits a key hash is filled with zeros, not summed.
func (g *Graph) PadsShortKeys() bool {
	s := newSizer(g.Wire)
	s.asROS = g.Key == ROSKey
	greatest := s.end(g.Root, 0)
	return s.err == nil && greatest <= keyHashSize || !s.asROS && g.Dialect.Has(xtypes.KeyHashPadding)
}
