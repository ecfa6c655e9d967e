package plan

import (
	"encoding/binary"
	"math"

	"github.com/cdr/cdr/internal/wire"
)

// Option changes how one call encodes or decodes. Package cdr documents them.
type Option uint64

// An Option is its kind in the low byte, and a limit above that.
const (
	XCDR1 Option = iota + 1
	XCDR2
	Packed
	Native
	LittleEndian
	BigEndian
	FastDDS
	Cyclone
	Cyclone010
	Connext
	NoHeader
	ZeroCopy
	RTPSPadding
	AllowTrailing
	ExactStream
	Int32
	Int64
	MaxDepth
	MaxMessageSize
	MaxExpansion
	MaxEmptyElements
)

// With returns the limit o set to n.
func (o Option) With(n int) Option { return o | Option(min(max(int64(n), 0), 1<<55))<<8 }

// Options is a list of options, resolved.
type Options struct {
	// IntSize is the wire size of Go's int and uint, or 0 if none was chosen.
	IntSize uint8

	variant variant
	// shortcut is variant, with noShortcut set unless a payload is just a header and a body.
	shortcut variant
	flags    uint32 // bit n is set for Option n
	limits
}

type limits struct {
	maxDepth, maxExpansion, maxEmptyElements int32
	maxMessageSize                           int
}

// Defaults is what no options resolve to. It must not be changed.
var Defaults = Options{limits: limits{
	maxDepth:         10_000,
	maxMessageSize:   1 << 30,
	maxExpansion:     64,
	maxEmptyElements: 1 << 20,
}}

const (
	// freeAllocation is what decoding may allocate on top of MaxExpansion.
	freeAllocation = 16 << 20
	// depthCeiling caps MaxDepth well below the runtime's limit on a stack's size.
	depthCeiling = 100_000
)

var hostBigEndian = binary.NativeEndian.Uint16([]byte{0, 1}) == 1

// Resolve applies opts to the defaults; later ones win.
func Resolve(opts []Option) Options {
	o := Defaults
	o.Apply(opts)
	return o
}

// Apply applies opts to o.
func (o *Options) Apply(opts []Option) {
	if len(opts) > 0 {
		o.apply(opts)
	}
}

func (o *Options) apply(opts []Option) {
	for _, opt := range opts {
		kind := opt & 0x1f
		o.flags |= 1 << kind
		o.variant = o.variant&^variantEffects[kind].clear | variantEffects[kind].set
		if kind >= Int32 {
			o.applyNumber(kind, int(min(opt>>8, math.MaxInt)))
		}
	}
	if hostBigEndian && !o.Has(LittleEndian) && !o.Has(BigEndian) {
		// A C struct is shared with this machine, so it has this machine's order.
		if o.variant &^= bigEndianBit; o.isC() {
			o.variant |= bigEndianBit
		}
	}
	if o.shortcut = o.variant; o.flags&(1<<NoHeader|1<<RTPSPadding) != 0 || o.isC() {
		o.shortcut |= noShortcut
	}
}

var variantEffects = [32]struct{ clear, set variant }{
	XCDR1: {encodingBits, variant(XCDR1)}, XCDR2: {encodingBits, variant(XCDR2)},
	Packed: {encodingBits, variant(Packed)}, Native: {encodingBits, variant(Native)},
	LittleEndian: {clear: bigEndianBit}, BigEndian: {set: bigEndianBit}, FastDDS: {set: fastDDSBit},
}

func (o *Options) applyNumber(kind Option, limit int) {
	switch kind {
	case Int32:
		o.IntSize = 4
	case Int64:
		o.IntSize = 8
	case MaxDepth:
		o.maxDepth = int32(min(limit, depthCeiling))
	case MaxMessageSize:
		o.maxMessageSize = limit
	case MaxExpansion:
		o.maxExpansion = int32(min(limit, math.MaxInt32))
	case MaxEmptyElements:
		o.maxEmptyElements = int32(min(limit, math.MaxInt32))
	}
}

// Has reports whether a flag such as ZeroCopy was given.
func (o *Options) Has(flag Option) bool { return o.flags&(1<<flag) != 0 }

// isC reports whether a C layout was chosen.
func (o *Options) isC() bool { return o.variant&encodingBits >= variant(Packed) }

// headerSize returns the size of the encapsulation header, if there is one.
func (o *Options) headerSize() int {
	if o.Has(NoHeader) || o.isC() {
		return 0
	}
	return wire.HeaderSize
}

// variant numbers the ways to compile one type.
type variant uint8

const (
	encodingBits variant = 7 // an Option from XCDR1 to Native, or 0 for the type's default
	keyEncoding  variant = 7
	bigEndianBit variant = 8
	fastDDSBit   variant = 16
	variants             = 32
	noShortcut   variant = 32
	shortcuts            = 64
)

// variantByID gives the variant for the low byte of a representation identifier. An
// unknown one gets a variant whose header will not match.
var variantByID = func() (table [16]variant) {
	for id := range table {
		f, _, _ := wire.ParseHeader([]byte{0, byte(id)})
		table[id] = variantOf(f)
	}
	return table
}()

func variantOf(f wire.Format) variant {
	v := variant(XCDR1) + variant(f.Encoding)
	if f.BigEndian {
		v |= bigEndianBit
	}
	if f.FastDDS {
		v |= fastDDSBit
	}
	return v
}
