package plan

import (
	"cmp"
	"math"
	"slices"

	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/plan/internal/alloc"
	"github.com/cdr/cdr/unsafe"
	"github.com/cdr/cdr/xtypes"
)

type kind uint8

const (
	kindNumber kind = iota // the same bits in memory and on the wire
	kindRanged             // an integer with another size or sign in memory
	kindFloat              // a number that is another kind of float in memory
	kindEnum
	kindBool
	kindQuad // long double
	kindString
	kindWString
	kindChars // a string as char[size]
	kindBlank
	kindTime // also Duration
	kindCustom
	kindMarshaledText  // a string, through MarshalText
	kindMarshaledBytes // a sequence of octets, through MarshalBinary

	kindPointer
	kindConverted // elem, through a Conversion
	kindLenient   // elem, or its default if the input does not fit it
	kindOptional  // members[0], at the address of the record that holds it
	kindTail      // elem, which is open-ended, where its scope ends
	kindAbsent    // the members of elem that the writer's type lacks

	kindArray
	kindSequence // also a map that is held as a slice
	kindMap
	kindStruct
	kindUnion
	kindFlexibleArray // the last member of a C struct, which takes the rest of the input
)

// node is a type in one layout and one format.
type node struct {
	kind          kind
	extensibility xtypes.Extensibility
	delimited     bool // starts with a DHEADER
	signed        bool // a scalar's wire form
	skipped       bool // is passed over, having no place in memory
	hasAbsent     bool // has something for decoder.defaultAbsent to do
	trims         bool // keeps as much of a longer input as its bound allows
	// surplus is 1 if ROS 2 may append 4 bytes to a payload for this wstring, or for this
	// sequence when it is empty.
	surplus int32
	bound   uint32
	size    int // a scalar's or blank's wire size, or an array's length
	cAlign  int // of a struct in a C layout
	facts

	typ    *xtypes.Type
	layout *Layout

	// elem is also a pointer's target, and a map's entry of key and value.
	elem   *node
	stride uintptr     // of elem
	goType unsafe.Type // of elem behind a slice or pointer, and else of a type with user code
	// account tells whether a string, slice or pointer may point into a packet.
	account *alloc.Account
	mapType *unsafe.MapType
	hooks   *Hooks // of a type with user code
	// alternative is a sequence of arrays as Fast-CDR writes it, with no DHEADER before each.
	// For a node that trims or is lenient, it passes over what does not fit.
	alternative *node

	// members holds a struct's members, or a union's discriminator and cases.
	members []member
	absent  []member // those that only the reader has
	byID    map[uint32]int
	// byValue holds the index in members of each case label.
	byValue     map[int64]int
	defaultCase int     // 0 if there is none
	literals    []int64 // an enum's values, sorted

	program *op   // of a whole value, if anything needs one
	rows    *rows // of a collection
}

// facts is what a node inherits from its parts.
type facts struct {
	// reachesCycle marks a node whose values only a limit keeps from nesting without end.
	reachesCycle bool
	// hasUnserialized marks values that hold, or lead to, state that decoding must keep. Any
	// node that reaches a cycle has it, since the cycle is not all known when it is built.
	hasUnserialized bool
	// openEnded marks an XCDR1 appendable type, and one that may end in such a type. Only
	// the end of the enclosing scope tells where the writer's version ends.
	openEnded bool
	// hasReusableMemory marks values that lead to memory that decoding writes into.
	hasReusableMemory bool
	noMemory          bool
	// hasMarshaler marks a node whose minSize is too low because of a Custom value.
	hasMarshaler bool
	// holdsReceiver marks values with a part in place whose address a user's method gets. That
	// may keep it, so such a value is copied if it is on the stack.
	holdsReceiver bool
	// isFixed marks values that are only scalars and headers, at offsets known in advance.
	isFixed bool

	minSize int // the fewest wire bytes; saturates at math.MaxInt32
	nesting int // of records and arrays in place that reach a cycle
	levels  int // that following a pointer or collection adds to the depth
	pieces  int // strings, slices and pointers in a value: 0, 1, or 2 for more
	weight  int // about the leaves that flattening it yields
	parts   parts

	building, sizeKnown, memoryKnown, endKnown bool
}

// member is a member of a struct or union.
type member struct {
	Field
	node   *node
	header wire.Member
	// optionalHeader is what an optional member has in XCDR1, outside a mutable type. There
	// Fast-CDR puts the position in place of the id.
	optionalHeader wire.Member
	position       uint32
	optional       bool
	scalarSize     int // as wire.Member.EMHeader takes it
	declared       *xtypes.Value
	// inline is node, or a kindOptional around it, for a type that is not mutable.
	inline *node
}

// isScalar reports whether n is one number of up to 8 bytes on the wire and in memory.
func (n *node) isScalar() bool {
	return n.kind == kindNumber || n.kind == kindRanged || n.kind == kindFloat || n.kind == kindEnum || n.kind == kindBool
}

func (n *node) isRecord() bool { return n.kind == kindStruct || n.kind == kindUnion }

// wraps reports whether n is its elem on the wire.
func (n *node) wraps() bool {
	return n.kind == kindPointer || n.kind == kindConverted || n.kind == kindLenient
}

// isNothing reports whether n takes neither bytes nor memory.
func (n *node) isNothing() bool { return n.noMemory && n.minSize == 0 }

// target returns the node behind any that wrap it. One still being built may have none yet.
func (n *node) target() *node {
	for n.wraps() && n.elem != nil {
		n = n.elem
	}
	return n
}

// heldType returns the type that n's memory has.
func (n *node) heldType() *xtypes.Type { return cmp.Or(n.layout.Reader, n.typ) }

// noun names a collection in errors.
func (n *node) noun() string { return n.typ.Kind.String() }

// selected returns the index in members of a union's case, or 0 for none.
func (n *node) selected(label int64) int {
	if i, ok := n.byValue[label]; ok {
		return i
	}
	return n.defaultCase
}

// in returns the address of the member in the record at p.
func (f *Field) in(p unsafe.Pointer) unsafe.Pointer { return unsafe.Add(p, f.Offset) }

// present reports whether the record at p has a value for the member.
func (f *Field) present(p unsafe.Pointer) bool {
	switch f.Presence {
	case ByNil:
		return *(*unsafe.Pointer)(f.in(p)) != nil
	case ByFlag:
		return *(*bool)(unsafe.Add(p, f.FlagOffset))
	}
	return true
}

// mark sets the member's flag in the record at p, if it has one.
func (f *Field) mark(p unsafe.Pointer, present bool) {
	if f.Presence == ByFlag {
		*(*bool)(unsafe.Add(p, f.FlagOffset)) = present
	}
}

// inlineOffset returns where m.inline lies in its record.
func (m *member) inlineOffset() uintptr {
	if m.optional {
		return 0
	}
	return m.Offset
}

// clearsEarly reports whether a mutable struct's member may be made absent as soon as it
// misses its turn. It may yet come later, so that must lose nothing that it cannot restore.
func (m *member) clearsEarly() bool {
	return m.optional && m.Presence != Always && (!m.node.hasReusableMemory || !m.node.hasUnserialized)
}

// findFacts works out what each node inherits. That must wait for the whole graph, since in a
// recursive type a part may still be unfinished while its node is built.
func (c *compiler) findFacts() {
	for _, n := range c.all {
		c.findMinSize(n)
		c.findMemoryUse(n)
		findOpenEnd(n)
	}
	for _, n := range c.all {
		if n.skipsCycle() && n.isRecord() {
			n.levels = 1
		} else if n.reachesCycle && n.elem != nil && n.layout.Repr != Array && n.kind != kindLenient {
			n.levels = n.elem.nesting + 1
			if n.wraps() {
				n.levels = max(n.elem.nesting, 1)
			}
		}
	}
}

// findMinSize follows only the parts that every value has, among which a valid type has no cycle.
func (c *compiler) findMinSize(n *node) {
	if n.sizeKnown {
		return
	}
	n.sizeKnown = true
	include := func(part *node, times int) {
		c.findMinSize(part)
		n.minSize = saturate(int64(n.minSize) + int64(min(times, math.MaxInt32))*int64(part.minSize))
		n.hasMarshaler = n.hasMarshaler || part.hasMarshaler
	}
	switch {
	case n.wraps():
		include(n.elem, 1)
	case n.kind == kindArray:
		include(n.elem, n.size)
		if n.delimited {
			n.minSize = max(n.minSize, 4)
		}
	case !n.isRecord():
	case n.delimited || n.extensibility == xtypes.Mutable:
		n.minSize = 4
	case n.kind == kindUnion:
		include(n.members[0].node, 1)
	default:
		for i := range n.members {
			include(n.members[i].inline, 1)
		}
	}
}

func saturate(size int64) int { return int(min(size, math.MaxInt32)) }

var fixedKinds = []kind{kindNumber, kindRanged, kindEnum, kindBool, kindQuad, kindBlank, kindTime}

// findMemoryUse follows only what lies in place in memory, which has no cycle either.
func (c *compiler) findMemoryUse(n *node) {
	if n.memoryKnown {
		return
	}
	n.memoryKnown, n.weight = true, 1
	include := func(part *node) {
		c.findMemoryUse(part)
		n.noMemory, n.isFixed = n.noMemory && part.noMemory, n.isFixed && part.isFixed
		n.hasReusableMemory, n.holdsReceiver = n.hasReusableMemory || part.hasReusableMemory, n.holdsReceiver || part.holdsReceiver
		n.pieces, n.nesting = min(n.pieces+part.pieces, 2), max(n.nesting, part.nesting)
		if part.isHeavy() {
			n.weight++
		} else {
			n.weight += part.weight
		}
	}
	switch repr := n.layout.Repr; {
	case n.skipsCycle():
		n.noMemory = true
	case n.kind == kindOptional:
		include(n.members[0].node)
	case n.kind == kindLenient:
		include(n.elem)
	case n.kind == kindArray && (repr == Array || n.skipped):
		n.noMemory, n.isFixed = true, true
		include(n.elem)
		n.noMemory, n.pieces, n.weight = n.noMemory || n.size == 0, 2*n.pieces, 1
	case n.isRecord():
		n.noMemory = !n.hasAbsent
		n.isFixed = n.noMemory && n.kind == kindStruct
		for i := range n.members {
			include(n.members[i].inline)
		}
		for i := range n.absent {
			include(n.absent[i].node)
		}
		n.isFixed = n.isFixed && c.hasFixedHeaders(n)
		n.weight += len(n.byValue) / 8
	default:
		n.noMemory, n.isFixed = n.kind == kindBlank, slices.Contains(fixedKinds, n.kind)
		n.hasReusableMemory = repr == Slice || repr == Pointer || repr == GoMap || n.hooks != nil
		n.holdsReceiver = n.hooks != nil && n.kind != kindConverted
		if repr == Text || n.hasReusableMemory {
			n.pieces = 1
		}
		if n.elem != nil && !n.elem.isScalar() || n.kind == kindMap {
			n.pieces = 2
		}
	}
	if n.skipped {
		n.noMemory, n.isFixed = true, n.isFixed && !n.delimited
	}
	if n.reachesCycle && (n.isRecord() || n.layout.Repr == Array) {
		n.nesting++
	}
	n.parts = partsOf(n)
}

// findOpenEnd sets n.openEnded. A way back to n itself adds nothing.
func findOpenEnd(n *node) bool {
	if n.endKnown {
		return n.openEnded
	}
	n.endKnown = true
	switch {
	case n.wraps():
		n.openEnded = findOpenEnd(n.elem)
	case !n.isRecord():
	case n.extensibility != xtypes.Final:
		n.openEnded = n.extensibility == xtypes.Appendable && !n.delimited
	default:
		for i := range n.members {
			if n.kind == kindUnion || i == len(n.members)-1 {
				n.openEnded = findOpenEnd(n.members[i].inline) || n.openEnded
			}
		}
	}
	return n.openEnded
}
