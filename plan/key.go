package plan

import (
	"crypto/md5"

	"golang.org/x/sys/cpu"

	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/unsafe"
)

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
func (c *Codec) keyed() (keyed Codec) {
	o := c.options
	o.flags = keyFlags(o.flags)
	keyed = c.usual.plan.Codec(&o)
	keyed.byValue = c.byValue
	return keyed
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
