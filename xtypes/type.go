// Package xtypes is the type model of DDS-XTypes 1.3. Struct tags, IDL and .msg
// text all produce a [Type]; plans, TypeObjects, IDL text and Go source are made
// from one.
package xtypes

import (
	"crypto/md5"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"
)

// Type describes a data type. Types form a graph, with cycles where a type is
// recursive, and must not change once in use. Fields that do not apply to the
// Kind stay zero.
type Type struct {
	Kind Kind
	// Name is the scoped name of a declared type, such as "vehicle::State".
	// Primitives, strings and collections have none.
	Name string
	// Doc is the definition's comment, without comment marks, in lines joined by "\n". Like
	// every Doc, it is for people: no TypeObject, hash or payload depends on it.
	Doc string

	Extensibility Extensibility // struct, union, enum, bitmask, bitset
	Nested        bool          // struct, union: @nested, not a topic's type
	AutoIDHash    bool          // struct, union: @autoid(HASH)
	// Dialect is the vendor whose bytes a payload with this struct or union in it has, unless
	// a call names another.
	Dialect        Dialect
	Representation Representation // struct, union: @data_representation

	Bound uint32   // string, wstring, sequence, map; 0 is unbounded
	Dims  []uint32 // array, outermost first; Elem is never directly an array
	Elem  *Type    // array, sequence, map value, typedef target
	Key   *Type    // map

	// ROSForm selects ROS 2's wstring: a count of units, 4 bytes each.
	ROSForm bool

	Base    *Type    // struct, bitset
	Members []Member // struct (without those of Base), union

	Discriminator    *Type // union
	DiscriminatorKey bool  // union: the discriminator is a key

	BitBound  int        // enum (1 to 32), bitmask (1 to 64); always set
	Literals  []Literal  // enum, bitmask
	Bitfields []Bitfield // bitset (without those of Base), low bits first
}

// Member is a member of a struct or a case of a union.
type Member struct {
	Name string
	Type *Type
	// ID is the member id, however it was arrived at; see [Type.ImpliedID].
	ID uint32
	// Hashed is @hashid. HashName is its argument, if it has one.
	Hashed   bool
	HashName string

	Key            bool
	Optional       bool
	External       bool
	MustUnderstand bool // as declared: a key does not imply it
	TryConstruct   TryConstruct

	Default  *Value // the declared default, or nil
	Min, Max *Value // @min, @max, @range: descriptive, not enforced
	Unit     string
	Doc      string // see [Type.Doc]

	Labels      []int64 // union: the case labels, as in [Value.Int]
	DefaultCase bool    // union: selected when no label matches
}

// Literal is an enumerator with its value, or a bitmask flag with its position.
type Literal struct {
	Name    string
	Value   int32
	Default bool   // @default_literal, as declared
	Doc     string // see [Type.Doc]
}

// Bitfield is a field of a bitset. One without a name only takes up space.
type Bitfield struct {
	Name string
	Bits int
	// Holder is the declared type, or else the smallest of Bool, Uint8, Uint16,
	// Uint32 and Uint64 that has room.
	Holder Kind
}

// MaxMemberID is the largest member id: ids have 28 bits.
const MaxMemberID = 1<<28 - 1

// PlaceholderName names the one uint8 member of a ROS 2 message without fields.
const PlaceholderName = "structure_needs_at_least_one_member"

// Placeholder returns the member that ROS 2 gives a message without fields.
func Placeholder() Member {
	return Member{Name: PlaceholderName, Type: &Type{Kind: Uint8}}
}

// IsPlaceholder reports whether t is a ROS 2 message without fields, which takes
// one byte. An empty IDL struct has no members and takes none.
func (t *Type) IsPlaceholder() bool {
	return t.Kind == Struct && t.Base == nil && len(t.Members) == 1 &&
		t.Members[0].Name == PlaceholderName && t.Members[0].Type.Kind == Uint8
}

// IsROSName reports whether a scoped name has the form pkg::msg::X, or the same
// with srv or action.
func IsROSName(name string) bool {
	parts := strings.Split(name, "::")
	return len(parts) == 3 && (parts[1] == "msg" || parts[1] == "srv" || parts[1] == "action")
}

// Resolve returns the type behind any typedefs.
func (t *Type) Resolve() *Type {
	for t.Kind == Alias {
		t = t.Elem
	}
	return t
}

// AllMembers returns the members of t, inherited ones first. The result may be
// t.Members itself.
func (t *Type) AllMembers() []Member {
	if t.Base == nil {
		return t.Members
	}
	var levels [][]Member
	for ; t != nil; t = t.Base {
		t = t.Resolve()
		levels = append(levels, t.Members)
	}
	slices.Reverse(levels)
	return slices.Concat(levels...)
}

// HashID returns the member id that @hashid and @autoid(HASH) give a name.
func HashID(name string) uint32 {
	sum := md5.Sum([]byte(name))
	return binary.LittleEndian.Uint32(sum[:]) & MaxMemberID
}

// ImpliedID returns the id that t.Members[i] has unless one is declared: a hash,
// or one more than the id before it. Ids start at 0 in a struct and at 1 in a
// union, whose discriminator is 0.
func (t *Type) ImpliedID(i int) uint32 {
	switch m := &t.Members[i]; {
	case m.Hashed && m.HashName != "":
		return HashID(m.HashName)
	case m.Hashed || t.AutoIDHash:
		return HashID(m.Name)
	case i > 0:
		return t.Members[i-1].ID + 1
	case t.Kind == Union:
		return 1
	}
	for base := t.Base; base != nil; base = base.Base {
		base = base.Resolve()
		if len(base.Members) > 0 {
			return base.Members[len(base.Members)-1].ID + 1
		}
	}
	return 0
}

// Bits returns the bit bound of an enum or bitmask, or the total width of a
// bitset, inherited fields included.
func (t *Type) Bits() int {
	if t.Kind != Bitset {
		return t.BitBound
	}
	bits := 0
	if t.Base != nil {
		bits = t.Base.Resolve().Bits()
	}
	for _, f := range t.Bitfields {
		bits += f.Bits
	}
	return bits
}

// ScalarSize returns the bytes that a primitive, enum, bitmask or bitset takes
// on the wire, and 0 for any other type.
func (t *Type) ScalarSize() int {
	if t.Kind != Enum && t.Kind != Bitmask && t.Kind != Bitset {
		return kinds[t.Kind].size
	}
	size := 1
	for bits := t.Bits(); size*8 < bits; {
		size *= 2
	}
	return size
}

// Len returns the number of elements of an array over all its dimensions, or
// math.MaxInt64 if there are more.
func (t *Type) Len() int64 {
	n := int64(1)
	for _, d := range t.Dims {
		if d != 0 && n > math.MaxInt64/int64(d) {
			return math.MaxInt64
		}
		n *= int64(d)
	}
	return n
}

// DefaultLiteral returns the enumerator marked as default, or else the first.
func (t *Type) DefaultLiteral() Literal {
	return t.Literals[max(0, slices.IndexFunc(t.Literals, func(l Literal) bool { return l.Default }))]
}

// Case returns the index of the union member that a discriminator selects, or -1.
func (t *Type) Case(discriminator int64) int {
	fallback := -1
	for i := range t.Members {
		if slices.Contains(t.Members[i].Labels, discriminator) {
			return i
		}
		if t.Members[i].DefaultCase {
			fallback = i
		}
	}
	return fallback
}

// String returns the type's name, or its IDL spelling if it has none.
func (t *Type) String() string {
	if t == nil {
		return "<nil>"
	}
	bound := ""
	if t.Bound > 0 {
		bound = fmt.Sprintf(", %d", t.Bound)
	}
	switch {
	case t.Name != "":
		return t.Name
	case t.Kind == Sequence:
		return fmt.Sprintf("sequence<%v%s>", t.Elem, bound)
	case t.Kind == Map:
		return fmt.Sprintf("map<%v, %v%s>", t.Key, t.Elem, bound)
	case t.Kind == Array:
		return t.Elem.String() + strings.ReplaceAll(fmt.Sprint(t.Dims), " ", "][")
	case t.Bound > 0:
		return fmt.Sprintf("%v<%d>", t.Kind, t.Bound)
	}
	return t.Kind.String()
}
