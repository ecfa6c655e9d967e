package plan

import (
	"cmp"
	"crypto/md5"
	"slices"

	"golang.org/x/sys/cpu"

	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/unsafe"
	"github.com/cdr/cdr/xtypes"
)

// A key has these forms:
//
//	form                       members in         framing  encoding
//	standardKey                id order           none     big-endian XCDR2 (DDS-XTypes 1.3, 7.6.8)
//	standardKey, Cyclone 11.0  id order           none     the sample's, but big-endian; 0.10 too
//	rosKey                     declaration order  none     host-endian XCDR1 (rmw_fastrtps)
//	keyPayload                 declaration order  kept     the sample's
//	keyPayload, Cyclone 0.10   id order           none     the sample's

// keyKeepsFraming reports whether a key has its records' DHEADERs and member headers.
func (c *compiler) keyKeepsFraming() bool {
	return c.id&keyBits == keyPayload && !c.dialect.Has(xtypes.KeyOnlyForm)
}

// keyDeclarations picks the members that make up a key. A nested struct without any gives all.
func (c *compiler) keyDeclarations(k nodeKey, all []declaration) []declaration {
	keys := slices.DeleteFunc(slices.Clone(all), func(d declaration) bool { return !d.Key })
	if len(keys) == 0 && !k.outermost {
		keys = all
	}
	if k.typ.Kind == xtypes.Struct && c.id&keyBits != rosKey && !c.keyKeepsFraming() {
		slices.SortFunc(keys, func(a, b declaration) int { return cmp.Compare(a.ID, b.ID) })
	}
	return keys
}

// countedUnit returns the wire.Member.CountedUnit that Cyclone 11 gives a member. It compares
// key-only payloads by their bytes, so with another length code a dispose misses its instance.
func (c *compiler) countedUnit(n *node) uint8 {
	switch {
	case n.kind == kindString, n.kind == kindMarshaledText, n.kind == kindMarshaledBytes, n.delimited && !n.isRecord():
		return 1
	case n.kind == kindWString && !n.typ.ROSForm && !c.format.CountsUnits:
		return 1
	case n.kind == kindSequence && n.typ.Kind == xtypes.Sequence:
		if elem := n.typ.Elem.Resolve(); elem.Kind.IsPrimitive() && slices.Contains([]int{1, 4, 8}, elem.ScalarSize()) {
			return uint8(elem.ScalarSize())
		}
	}
	return 0
}

// addFlatKeys makes Cyclone 0.10 a rival for a key-only payload that it writes otherwise. If
// only the order of the members differs, no byte shows whose the payload is.
func (c *compiler) addFlatKeys(v *vendors) {
	var framed, reordered bool
	for _, n := range c.all {
		framed = framed || n.isRecord() && (n.delimited || n.extensibility == xtypes.Mutable)
		reordered = reordered || n.kind == kindStruct &&
			!slices.IsSortedFunc(n.members, func(a, b member) int { return cmp.Compare(a.header.ID, b.header.ID) })
	}
	if framed || reordered {
		v.differences, v.rivals, v.alwaysAsk = append(v.differences, xtypes.KeyOnlyForm), append(v.rivals, xtypes.Cyclone010), true
	}
	if reordered && !framed {
		v.tie = cmp.Or(v.tie, xtypes.KeyOnlyForm)
	}
}

const keyHashSize = md5.Size

// padsShortKeys reports whether a key that fits a key hash is filled with zeros, not summed.
func (c *compiler) padsShortKeys(root *node) bool {
	s := newSizer(c.format)
	s.asROS = c.id&keyBits == rosKey
	greatest := s.end(root, 0)
	return s.err == nil && greatest <= keyHashSize || !s.asROS && c.dialect.Has(xtypes.KeyHashPadding)
}

// rosEnd returns the end of a wstring, or of what has no bound, as rmw_fastrtps reckons a key's
// greatest size: the one has a unit too many, and the other is empty. A node raises that size
// when it meets a longer key, so ours is the hash of one that has not.
func (s *sizer) rosEnd(n *node, pos int64) int64 {
	pos = s.after(pos, 4, 4)
	switch {
	case n.kind == kindWString:
		return pos + 4*(int64(n.bound)+1)
	case n.kind == kindString, n.kind == kindMarshaledText:
		return pos + 1
	case n.elem != nil && n.elem.isScalar():
		return s.after(pos, n.elem.size, 0)
	}
	return pos
}

// keyFlags returns the flags that serialize a key to hash. The dialect decides whether a
// standardKey keeps the sample's encoding.
func keyFlags(f flags) flags {
	kept := f&^(formatBits|rtpsPadding) | f&(dialectBits|walkerOnly) | noHeader
	switch {
	case f&(hashesROSKey|cLayout) == 0:
		return kept | standardKey | f&encodingBits | bigEndian
	case f&hashesROSKey == 0:
		return kept | standardKey | bigEndian
	case cpu.IsBigEndian:
		return kept | rosKey | xcdr1 | bigEndian
	}
	return kept | rosKey | xcdr1
}

// keyed returns the Codec of c's keys.
func (c *Codec) keyed() Codec {
	o := c.options
	o.flags = keyFlags(o.flags)
	return c.usual.plan.Codec(&o)
}

// Key returns v's serialized key.
func (c *Codec) Key(v unsafe.Pointer) ([]byte, error) {
	keyed := c.keyed()
	return keyed.Marshal(v)
}

// KeyHash returns v's key filled with zeros, or else its MD5 sum.
func (c *Codec) KeyHash(v unsafe.Pointer) (hash [16]byte, err error) {
	keyed := c.keyed()
	r := keyed.usual
	if r.shortKey && r.fixed != nil && r.fixed.Size <= len(hash) && v != nil && r.fixed.write(unsafe.Of(&hash), v, 1) {
		return hash, nil
	}
	space := scratches.Get().(*scratch)
	key, _, err := keyed.encode(space.bytes, v, wire.Grow)
	switch {
	case err != nil:
		hash = [16]byte{}
	case r.shortKey && len(key) <= len(hash):
		copy(hash[:], key)
	default:
		hash = md5.Sum(key)
	}
	space.release(key)
	return hash, err
}
