package cdr

import (
	"github.com/cdr/cdr/plan"
	"github.com/cdr/cdr/xtypes"
)

// Option changes how a call encodes or decodes. Later options win, and one that does not
// concern the call is ignored, so one list can serve both directions. Options compare with ==.
type Option = plan.Option

// The encoding and byte order. When decoding a payload with a header, the header decides.
var (
	XCDR1        = plan.XCDR1
	XCDR2        = plan.XCDR2
	LittleEndian = plan.LittleEndian
	BigEndian    = plan.BigEndian

	// Packed is the layout of a C struct with __attribute__((packed)), or of ctypes with
	// _pack_ = 1. It has no header, and this machine's byte order unless told.
	Packed = plan.Packed
	// Native is like Packed, with the padding of this platform's C compiler as zeros.
	Native = plan.Native
)

// The dialects: each is one vendor's bytes, default encoding and keys. With none named, by an
// option or the type word dialect=, the standard's bytes are written, and a payload that shows
// another vendor's is an error. The few types whose bytes cannot show whose they are need a dialect.
var (
	// Cyclone is DDS-XTypes 1.3, as Cyclone DDS has it.
	Cyclone = Dialect(xtypes.Cyclone)
	// Cyclone010 is Cyclone DDS 0.10, which differs in its [KeyOnly] payloads and key hashes.
	Cyclone010 = Dialect(xtypes.Cyclone010)
	// FastDDS is Fast-CDR's side of each [Difference], with XCDR1 as the default encoding.
	FastDDS = Dialect(xtypes.FastDDS)
	// Connext is RTI Connext with its default compliance mask, and XCDR1 as the default encoding.
	Connext = Dialect(xtypes.Connext)
)

// Dialect returns the option that names d, for programs that choose one at run time.
func Dialect(d xtypes.Dialect) Option { return plan.Dialect(d) }

// The other options that take no argument.
var (
	// NoHeader leaves out the encapsulation header. Decoding then needs the encoding and
	// byte order from the options, with the same defaults as encoding.
	NoHeader = plan.NoHeader

	// KeyOnly makes a payload of the key members alone, as DDS sends to dispose of or
	// unregister an instance. Decoding leaves the other fields alone.
	KeyOnly = plan.KeyOnly

	// ROS2Key has [Key] and [KeyHash] follow keyed ROS 2 topics: the key members in
	// declaration order, in XCDR1 and this machine's byte order.
	ROS2Key = plan.ROS2Key

	// RTPSPadding pads a payload to a multiple of 4 bytes and announces that in its header,
	// as RTPS does. It tells a [Decoder] that every payload is padded, announced or not.
	RTPSPadding = plan.RTPSPadding

	// ZeroCopy lets [Unmarshal] point into its input instead of copying: for slices that
	// have the wire's layout, byte order and alignment, and for strings over 32 bytes. The
	// input must then stay unchanged while the value is in use. A later decode neither reads
	// nor writes that input, since a field that has once borrowed is never reused. A
	// [Decoder] always copies.
	ZeroCopy = plan.ZeroCopy

	// AllowTrailing accepts any bytes after the value, to read only a message's first
	// fields. Otherwise any but padding are an error, being the sign of a wrong type.
	AllowTrailing = plan.AllowTrailing

	// ExactStream tells a [Decoder] that payloads have no unannounced padding, and that an
	// XCDR1 appendable type is the writer's own version. See [ErrAmbiguous].
	ExactStream = plan.ExactStream

	// Int32 gives Go's int and uint 32 bits where a field has no as= word.
	Int32 = plan.Int32
	// Int64 gives them 64 bits.
	Int64 = plan.Int64
)

// MaxDepth limits how deep a value of a recursive type may nest, counting each struct,
// union and collection, and each KiB that a [Convert] copies on the way down. The default is
// 10,000 and the ceiling 100,000.
func MaxDepth(levels int) Option { return plan.MaxDepth.With(levels) }

// MaxMessageSize limits the size of a payload that a [Decoder] reads. The default is 1 GiB.
func MaxMessageSize(bytes int) Option { return plan.MaxMessageSize.With(bytes) }

// MaxExpansion limits the memory that decoding allocates for structs, maps and slices of
// them to 16 MiB plus factor times the input's size. The default is 64.
func MaxExpansion(factor int) Option { return plan.MaxExpansion.With(factor) }

// MaxMemory limits that same memory whatever the input's size. The default is 1 GiB.
func MaxMemory(bytes int) Option { return plan.MaxMemory.With(bytes) }

// MaxEmptyElements limits how many sequence elements that take no bytes, such as empty IDL
// structs, one payload may hold. The default is 1,048,576.
func MaxEmptyElements(count int) Option { return plan.MaxEmptyElements.With(count) }
