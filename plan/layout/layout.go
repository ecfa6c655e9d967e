// Package layout says where the parts of a type lie in memory. Packages cdr, binary and dynamic
// make layouts, and package plan runs on them. Its API may change in any release.
package layout

import (
	"reflect"

	"github.com/cdr/cdr/unsafe"
	"github.com/cdr/cdr/xtypes"
)

// Layout says how values of an XTypes type lie in memory. Layouts form a graph
// parallel to the type's, without its typedefs. The engine trusts a layout: a
// wrong size or offset corrupts memory.
type Layout struct {
	Repr Repr
	// Size is the bytes that a value takes, and so its stride in an array or slice.
	Size uintptr
	// Go is the type to allocate for this layout, of exactly Size bytes. The root,
	// a Custom or GoMap layout, and the Elem or Key of a Slice, Pointer or GoMap
	// need one.
	Go reflect.Type

	Signed bool    // Scalar: an integer in two's complement
	Elem   *Layout // Array, Slice, Pointer, GoMap
	Key    *Layout // GoMap
	// Fields parallels a struct's AllMembers. For a union it holds the
	// discriminator and then the cases, and for a map's entry the key and the value.
	Fields []Field
	// Partial marks a Record with state that Fields leaves out and decoding must
	// keep. Otherwise, the gaps of a pointer-free element may be overwritten.
	Partial bool
	// Reader is the type that the memory has, if that is not the wire's. Its bound and its
	// enumerators hold too.
	Reader *xtypes.Type
	// Absent holds the members of a Record that its type lacks, and that get their defaults.
	Absent []Absent
	// Conversion leads from a Converted layout to its Elem and back.
	Conversion *Conversion
}

// Absent is a member that only memory has.
type Absent struct {
	Field
	Member xtypes.Member
}

// Repr is the form that a value has in memory.
type Repr uint8

// The memory forms, and the types that each can hold.
const (
	// Scalar is a primitive, enum, bitmask or bitset in host byte order. An
	// integer whose Size or sign differs from the wire's is range-checked. A long
	// double is the 16 bytes of an IEEE binary128, least significant first. A Go float
	// may hold any other number, when decoding.
	Scalar Repr = iota + 1
	// LooseBool is a bool that reads any byte but 0 as true, as encoding/binary does.
	LooseBool
	// Text is a Go string, holding a string, a wstring or an array of char.
	Text
	// Record is a struct, a union or a map's entry, at the offsets of its Fields.
	// The engine touches a nested record field by field, so they may lie anywhere
	// in the enclosing allocation.
	Record
	// Array is an array's elements in place. Elem is the layout of the type's
	// Elem, whatever the number of dimensions.
	Array
	// Slice is a Go slice: a sequence; an array of exactly its length; or a map,
	// as entries in wire order.
	Slice
	// GoMap is a Go map, written in key order.
	GoMap
	// Pointer is a Go pointer to a value of the same type in the layout Elem.
	Pointer
	// Time is a time.Time, as int64 nanoseconds or a struct of seconds and nanoseconds.
	Time
	// Duration is a time.Duration, as a struct of seconds and nanoseconds.
	Duration
	// Custom is an opaque type whose pointer has MarshalCDR or UnmarshalCDR.
	Custom
	// AsText is a string in a Go type whose pointer has MarshalText or AppendText, and UnmarshalText.
	AsText
	// AsBinary is a sequence of octets in a Go type whose pointer has MarshalBinary or
	// AppendBinary, and UnmarshalBinary.
	AsBinary
	// Converted is a Go type that travels as the one that Elem lays out.
	Converted
	// Blank takes no memory: a primitive or an array of them, written as zeros and
	// skipped when read.
	Blank
	// Padding is Blank, but an error outside the Packed and Native layouts.
	Padding
	// Skipped takes no memory either: any type, passed over when read.
	Skipped
)

// Field places a member in its record.
type Field struct {
	Name   string // as paths show it
	Offset uintptr
	Layout *Layout
	// Presence is how an optional member shows that it is absent.
	Presence Presence
	// FlagOffset locates the bool of ByFlag, counted like Offset.
	FlagOffset uintptr
	// Reader is the member that the memory has, if that is not the wire's.
	Reader *xtypes.Member
}

// Presence is how memory tells an absent optional member from a present one.
type Presence uint8

// The forms of an optional member.
const (
	Always Presence = iota // always written; zero when absent
	ByNil                  // a Pointer layout, nil when absent
	ByFlag                 // a bool beside the value
)

// In returns the address of the member in the record at p.
func (f *Field) In(p unsafe.Pointer) unsafe.Pointer { return unsafe.Add(p, f.Offset) }

// Present reports whether the record at p has a value for the member.
func (f *Field) Present(p unsafe.Pointer) bool {
	switch f.Presence {
	case ByNil:
		return *(*unsafe.Pointer)(f.In(p)) != nil
	case ByFlag:
		return *(*bool)(unsafe.Add(p, f.FlagOffset))
	}
	return true
}

// Mark sets the member's flag in the record at p, if it has one.
func (f *Field) Mark(p unsafe.Pointer, present bool) {
	if f.Presence == ByFlag {
		*(*bool)(unsafe.Add(p, f.FlagOffset)) = present
	}
}
