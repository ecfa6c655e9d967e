package plan

import (
	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/unsafe"
	"github.com/cdr/cdr/xtypes"
)

type kind uint8

const (
	kindNumber kind = iota // the same bits in memory and on the wire
	kindRanged             // an integer with another size or sign in memory
	kindEnum
	kindBool
	kindQuad // long double
	kindString
	kindWString
	kindChars // a string as char[size]
	kindBlank
	kindTime // also Duration
	kindCustom
	kindPointer
	kindOptional // members[0], at the address of the record that holds it
	kindTail     // elem, as the open-ended last member of a bounded struct
	kindArray
	kindSequence // also a map that is held as a slice
	kindMap
	kindStruct
	kindUnion
	kindRest // a C flexible array member
)

// node is a type in one layout and one format.
type node struct {
	kind          kind
	extensibility xtypes.Extensibility
	delimited     bool // starts with a DHEADER
	outermost     bool
	signed        bool // a scalar's wire form
	// recursive marks a node that leads to a cycle of nodes, so that only a limit
	// bounds its values' depth. Such a node is never flattened into another.
	recursive bool
	// openEnded marks an XCDR1 appendable type, and one that may end in such a type.
	// Only the end of the enclosing scope tells where the writer's version ends.
	openEnded bool
	// refers marks a node whose values lead to memory that decoding writes into.
	refers bool
	// partial marks a node whose values hold, or lead to, state that is not serialized.
	// Every recursive node has it, since its cycle is not all known when it is built.
	partial bool
	// void marks a node that has no memory to set.
	void bool
	// opaque marks a node whose minSize is too low because of a Custom value.
	opaque bool

	bound   uint32
	size    int // a scalar's or blank's wire size, or an array's length
	minSize int // the fewest wire bytes; saturates at math.MaxInt32
	cAlign  int // of a struct in a C layout

	typ    *xtypes.Type
	layout *Layout

	elem *node // also a pointer's target and a map's value
	key  *node
	// bare is this sequence of arrays as Fast-CDR writes it, with no DHEADER before each.
	bare     *node
	stride   uintptr     // of elem
	alloc    unsafe.Type // of elem, or of a Custom value
	elemMask uintptr     // alignment of elem in memory, less 1
	mapType  *unsafe.MapType

	// members holds a struct's members, or a union's discriminator and cases.
	members []member
	byID    map[uint32]int
	// byValue holds an enum's values, or the index in members of each case label.
	byValue     map[int64]int
	defaultCase int // 0 if there is none

	leaves []leaf  // what a value amounts to, with nested structs flattened
	ops    program // a whole value
	body   program // what lies between a struct's, union's or sequence's framing
	// evolving is body for a struct whose input may end early.
	evolving program
	dense    block  // set when values in a row are the same bytes in memory and on the wire
	steady   *Fixed // set when values in a row convert in bulk; see leadIn

	// How far the compiler's passes have come.
	building, summarized, surveyed, endKnown, compiled, collected bool
}

// member is a member of a struct or union.
type member struct {
	Field
	node   *node
	header wire.Member
	// position is what Fast-CDR puts in an XCDR1 optional's header in place of the id.
	position   uint32
	optional   bool
	scalarSize int // as wire.Member.EMHeader takes it
	declared   *xtypes.Value
	// inline is node, or a kindOptional around it, for a type that is not mutable.
	inline *node
}

// target returns the node behind any pointers.
func (n *node) target() *node {
	for n.kind == kindPointer {
		n = n.elem
	}
	return n
}

// isPlain reports whether an element of a collection is all numbers and bools.
func (n *node) isPlain() bool { return (n.dense.size > 0 || n.steady != nil) && !n.partial }

// noun names a collection in errors.
func (n *node) noun() string { return n.typ.Kind.String() }

// selected returns the index in members of a union's case, or 0 for none.
func (n *node) selected(discriminator int64) int {
	if i, ok := n.byValue[discriminator]; ok {
		return i
	}
	return n.defaultCase
}

// isValue reports whether v is a value of an enum.
func (n *node) isValue(v int64) bool {
	if uint64(v) < uint64(n.bound) { // the values that count up from 0
		return true
	}
	_, ok := n.byValue[v]
	return ok
}

// in returns the address of the member in the record at p.
func (m *member) in(p unsafe.Pointer) unsafe.Pointer { return unsafe.Add(p, m.Offset) }

// flag returns the presence flag of a ByFlag member of the record at p.
func (m *member) flag(p unsafe.Pointer) *bool { return (*bool)(unsafe.Add(p, m.FlagOffset)) }

// present reports whether the record at p has a value for the member.
func (m *member) present(p unsafe.Pointer) bool { return m.Presence.of(p, m.Offset, m.FlagOffset) }

// clearsEarly reports whether a mutable struct's member may be made absent as soon as it
// misses its turn. It may yet come later, so that must lose nothing that it cannot restore.
func (m *member) clearsEarly() bool {
	return m.Presence != Always && (!m.node.refers || !m.node.partial)
}

// of reports whether a member with this presence, at these offsets from p, is present.
func (presence Presence) of(p unsafe.Pointer, value, flag uintptr) bool {
	switch presence {
	case ByNil:
		return *(*unsafe.Pointer)(unsafe.Add(p, value)) != nil
	case ByFlag:
		return *(*bool)(unsafe.Add(p, flag))
	}
	return true
}
