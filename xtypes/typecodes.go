package xtypes

import (
	"crypto/md5"
	"slices"

	"github.com/cdr/cdr/internal/wire"
)

// The numbers of the specification's dds-xtypes_typeobject.idl.

// typeObjectFormat is the encoding in which TypeObjects are hashed.
var typeObjectFormat = wire.Format{Encoding: wire.XCDR2}

// typeKinds holds the TypeKind of each Kind.
var typeKinds = [...]byte{
	Bool: 0x01, Octet: 0x02, Int16: 0x03, Int32: 0x04, Int64: 0x05, Uint16: 0x06, Uint32: 0x07, Uint64: 0x08,
	Float32: 0x09, Float64: 0x0a, Float128: 0x0b, Int8: 0x0c, Uint8: 0x0d, Char: 0x10, WChar: 0x11,
	String: 0x20, WString: 0x21, Alias: 0x30, Enum: 0x40, Bitmask: 0x41,
	Struct: 0x51, Union: 0x52, Bitset: 0x53, Sequence: 0x60, Array: 0x61, Map: 0x62, Opaque: 0,
}

// plainKinds holds the discriminator of an identifier whose bounds take one byte.
var plainKinds = [...]byte{String: 0x70, WString: 0x72, Sequence: 0x80, Array: 0x90, Map: 0xa0}

// kindOf returns the Kind that has a code in one of the two tables, or 0.
func kindOf(table []byte, code byte) Kind { return Kind(max(0, slices.Index(table, code))) }

const (
	noType         = 0x00
	largeBounds    = 0x01 // added to a plain kind: its bounds take four bytes
	inComponent    = 0xb0
	bothEquivalent = 0xf3 // a collection whose identifier holds no hash

	minimalMemberID  = 0x1001
	completeMemberID = 0x1002

	maxNameLength = 256
)

// MemberFlag. The two bits of @try_construct hold 1 + a TryConstruct.
const (
	tryConstructMask = 0x03
	isExternal       = 0x04
	isOptional       = 0x08
	isMustUnderstand = 0x10
	isKey            = 0x20
	isDefault        = 0x40
)

// TypeFlag. The three low bits hold 1 << an Extensibility.
const (
	extensibilityMask = 0x07
	isNested          = 0x08
	isAutoIDHash      = 0x10
)

func flagIf(set bool, flag uint64) uint64 {
	if set {
		return flag
	}
	return 0
}

// equivalenceHash is the start of an MD5 sum.
type equivalenceHash [14]byte

func hashOf(data []byte) equivalenceHash {
	sum := md5.Sum(data)
	return equivalenceHash(sum[:])
}

// hashID is the identifier of a declared type.
type hashID struct {
	equivalence Equivalence
	hash        equivalenceHash
	// A recursive type is number index, from 1, of the length types of a strongly
	// connected component, and hash covers them all. Otherwise both are 0.
	length, index uint32
}

// componentSequence serializes the TypeObjects of a component for hashing.
func componentSequence(objects [][]byte) []byte {
	w := newObjectWriter(nil)
	w.sequence(len(objects), func(i int) { w.object(objects[i]) })
	return w.Written()
}

// componentHash is the hash of a componentSequence, in which references to the
// component itself have a zero hash. Cyclone DDS leaves the DHEADER out.
func componentHash(sequence []byte) equivalenceHash { return hashOf(sequence[4:]) }
