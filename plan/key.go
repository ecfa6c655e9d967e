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

// keyFlags returns the flags that serialize a key to hash.
func keyFlags(f flags) flags {
	kept := f&^(formatBits|rtpsPadding) | f&(dialectBits|walkerOnly) | noHeader
	switch {
	case f&hashesROSKey == 0:
		return kept | standardKey | xcdr2 | bigEndian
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

// KeyHash returns v's key, zero-filled if every key of the type fits 16 bytes, or else
// its MD5 sum.
func (c *Codec) KeyHash(v unsafe.Pointer) (hash [16]byte, err error) {
	keyed := c.keyed()
	if r := keyed.usual; r.shortKey && r.fixed != nil && v != nil && r.fixed.write(unsafe.Of(&hash), v, 1) {
		return hash, nil
	}
	space := scratches.Get().(*scratch)
	key, _, err := keyed.encode(space.bytes, v, wire.Grow)
	switch {
	case err != nil:
		hash = [16]byte{}
	case keyed.usual.shortKey:
		copy(hash[:], key)
	default:
		hash = md5.Sum(key)
	}
	space.release(key)
	return hash, err
}
