package graph

import (
	"cmp"

	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/plan/internal/alloc"
	"github.com/cdr/cdr/plan/layout"
	"github.com/cdr/cdr/unsafe"
	"github.com/cdr/cdr/xtypes"
)

// Kind is what a node is on the wire and in memory.
type Kind uint8

// The kinds.
const (
	Number Kind = iota // the same bits in memory and on the wire
	Ranged             // an integer with another size or sign in memory
	Float              // a number that is another kind of float in memory
	Enum
	Bool
	Quad // long double
	String
	WString
	Chars          // a string as char[size]
	Blank          // zeros, with no memory
	Time           // also Duration
	Custom         // its own bytes, through MarshalCDR
	MarshaledText  // a string, through MarshalText
	MarshaledBytes // a sequence of octets, through MarshalBinary

	Pointer   // Elem, which is elsewhere in memory
	Converted // Elem, through a Conversion
	Lenient   // Elem, or its default if the input does not fit it
	Optional  // Members[0], at the address of the record that holds it
	Tail      // Elem, which is open-ended, where its scope ends
	Absent    // the members of Elem that the writer's type lacks

	Array
	Sequence // also a map that is held as a slice
	Map
	Struct
	Union
	FlexibleArray // the last member of a C struct, which takes the rest of the input
)

// Node is a type in one layout and one format.
type Node struct {
	// Index is its place in the Graph, or 0 for one that the engine has made for its own use.
	Index         int
	Kind          Kind
	Extensibility xtypes.Extensibility
	Delimited     bool // starts with a DHEADER
	Signed        bool // a scalar's wire form
	Skipped       bool // is passed over, having no place in memory
	HasAbsent     bool // has members or flags in memory that the wire does not set
	RunsUserCode  bool // has methods for its bytes, or a Conversion
	Trims         bool // keeps as much of a longer input as its bound allows
	// Surplus is 1 if ROS 2 may append 4 bytes to a payload for this wstring, or for this
	// sequence when it is empty.
	Surplus int32
	Bound   uint32
	Size    int // a scalar's or blank's wire size, or an array's length
	cAlign  int // of a struct in a C layout
	facts

	Type   *xtypes.Type
	Layout *layout.Layout

	// Elem is also a pointer's target, and a map's entry of key and value.
	Elem   *Node
	Stride uintptr     // of Elem
	GoType unsafe.Type // of Elem behind a slice or pointer, and else of a type with user code
	// Account tells whether a string, slice or pointer may point into a packet.
	Account *alloc.Account
	MapType *unsafe.MapType
	// Alternative is a sequence of arrays as Fast-CDR writes it, with no DHEADER before each.
	// For a node that trims or is lenient, it passes over what does not fit.
	Alternative *Node

	// Members holds a struct's members, or a union's discriminator and cases.
	Members []Member
	Absent  []Member       // those that only the reader has
	ByID    map[uint32]int // the index in Members, for a mutable type
	// ByValue holds the index in Members of each case label.
	ByValue     map[int64]int
	defaultCase int     // 0 if there is none
	Literals    []int64 // an enum's values, sorted
}

// Member is a member of a struct or union.
type Member struct {
	layout.Field
	Node   *Node
	Header wire.Member
	// OptionalHeader is what an optional member has in XCDR1, outside a mutable type. There
	// Fast-CDR puts the position in place of the id.
	OptionalHeader wire.Member
	Position       uint32 // among the members as declared
	Optional       bool
	ScalarSize     int           // as wire.Member.EMHeader takes it
	Declared       *xtypes.Value // its default, if it declares one
	// Inline is Node, or an Optional around it, for a type that is not mutable.
	Inline *Node
}

// IsScalar reports whether n is one number of up to 8 bytes on the wire and in memory.
func (n *Node) IsScalar() bool {
	return n.Kind == Number || n.Kind == Ranged || n.Kind == Float || n.Kind == Enum || n.Kind == Bool
}

// IsRecord reports whether n has members.
func (n *Node) IsRecord() bool { return n.Kind == Struct || n.Kind == Union }

// Wraps reports whether n is its Elem on the wire.
func (n *Node) Wraps() bool {
	return n.Kind == Pointer || n.Kind == Converted || n.Kind == Lenient
}

// IsNothing reports whether n takes neither bytes nor memory.
func (n *Node) IsNothing() bool { return n.NoMemory && n.MinSize == 0 }

// Target returns the node behind any that wrap it. One still being built may have none yet.
func (n *Node) Target() *Node {
	for n.Wraps() && n.Elem != nil {
		n = n.Elem
	}
	return n
}

// HeldType returns the type that n's memory has.
func (n *Node) HeldType() *xtypes.Type { return cmp.Or(n.Layout.Reader, n.Type) }

// Noun names a collection in errors.
func (n *Node) Noun() string { return n.Type.Kind.String() }

// Selected returns the index in Members of a union's case, or 0 for none.
func (n *Node) Selected(label int64) int {
	if i, ok := n.ByValue[label]; ok {
		return i
	}
	return n.defaultCase
}

// InlineOffset returns where m.Inline lies in its record.
func (m *Member) InlineOffset() uintptr {
	if m.Optional {
		return 0
	}
	return m.Offset
}

// ClearsEarly reports whether a mutable struct's member may be made absent as soon as another
// comes in its place. It may yet come later, so that must lose nothing that it cannot restore.
func (m *Member) ClearsEarly() bool {
	return m.Optional && m.Presence != layout.Always && (!m.Node.hasReusableMemory || !m.Node.HasUnserialized)
}

// IsHeavy reports whether a value has too many leaves to bring into its parent's program.
// That keeps programs linear in the size of the type graph.
func (n *Node) IsHeavy() bool { return n.weight > 96 }

// IsFlat reports whether a value is just its members, one after the other.
func (n *Node) IsFlat() bool {
	return n.Kind == Struct && !n.Delimited && n.Extensibility != xtypes.Mutable && !n.SkipsCycle()
}

// SkipsCycle reports whether n passes over a recursive type. No pointer stands between its
// levels then, so only the walker can count them.
func (n *Node) SkipsCycle() bool { return n.Skipped && n.reachesCycle }

// MayBeEmpty reports whether the member's value may take no bytes.
func (m *Member) MayBeEmpty() bool { return m.Node.MinSize == 0 && !m.Node.HasMarshaler }

// Key returns the key of the map n.
func (n *Node) Key() *Node { return n.Elem.Members[0].Node }

// KeysMayHoldPacket reports whether sorting the keys that a map holds could read an earlier packet.
func (n *Node) KeysMayHoldPacket() bool {
	account := n.Key().Account
	return account != nil && account.MayHoldPacket()
}
