package graph

import (
	"math"
	"slices"

	"github.com/cdr/cdr/plan/layout"
	"github.com/cdr/cdr/xtypes"
)

// facts is what a node inherits from its parts. Its exported fields are read as those of a Node.
type facts struct {
	// reachesCycle marks a node whose values only a limit keeps from nesting without end.
	reachesCycle bool
	// HasUnserialized marks values that hold, or lead to, state that decoding must keep. Any
	// node that reaches a cycle has it, since the cycle is not all known when it is built.
	HasUnserialized bool
	// OpenEnded marks an XCDR1 appendable type, and one that may end in such a type. Only
	// the end of the enclosing scope tells where the writer's version ends.
	OpenEnded bool
	// hasReusableMemory marks values that lead to memory that decoding writes into.
	hasReusableMemory bool
	NoMemory          bool // decoding sets nothing
	// HasMarshaler marks a node whose MinSize is too low because of a Custom value.
	HasMarshaler bool
	// HoldsReceiver marks values with a part in place whose address a user's method gets. That
	// may keep it, so such a value is copied if it is on the stack.
	HoldsReceiver bool
	// IsFixed marks values that are only scalars and headers, at offsets known in advance.
	IsFixed bool

	MinSize int // the fewest wire bytes; saturates at math.MaxInt32
	nesting int // of records and arrays in place that reach a cycle
	Levels  int // that following a pointer or collection adds to the depth
	Pieces  int // strings, slices and pointers in a value: 0, 1, or 2 for more
	weight  int // about the leaves that flattening it yields
	Parts   Parts

	building, sizeKnown, memoryKnown, endKnown bool
}

// stackPerLevel is how many bytes of values on the stack count as one level of depth.
const stackPerLevel = 1024

// findFacts works out what each node inherits. That must wait for the whole graph, since in a
// recursive type a part may still be unfinished while its node is built.
func (b *builder) findFacts() {
	for _, n := range b.Nodes[1:] {
		b.findMinSize(n)
		b.findMemoryUse(n)
		findOpenEnd(n)
	}
	for _, n := range b.Nodes[1:] {
		if n.SkipsCycle() && n.IsRecord() {
			n.Levels = 1
		} else if n.reachesCycle && n.Elem != nil && n.Layout.Repr != layout.Array && n.Kind != Lenient {
			n.Levels = n.Elem.nesting + 1
			if n.Wraps() {
				n.Levels = max(n.Elem.nesting, 1)
			}
			if n.Kind == Converted { // whose two forms are on the stack while all within it is done
				n.Levels += int((n.Layout.Size + n.Stride) / stackPerLevel)
			}
		}
	}
}

// findMinSize follows only the parts that every value has, among which a valid type has no cycle.
func (b *builder) findMinSize(n *Node) {
	if n.sizeKnown {
		return
	}
	n.sizeKnown = true
	include := func(part *Node, times int) {
		b.findMinSize(part)
		n.MinSize = saturate(int64(n.MinSize) + int64(min(times, math.MaxInt32))*int64(part.MinSize))
		n.HasMarshaler = n.HasMarshaler || part.HasMarshaler
	}
	switch {
	case n.Wraps():
		include(n.Elem, 1)
	case n.Kind == Array:
		include(n.Elem, n.Size)
		if n.Delimited {
			n.MinSize = max(n.MinSize, 4)
		}
	case !n.IsRecord():
	case n.Delimited || n.Extensibility == xtypes.Mutable:
		n.MinSize = 4
	case n.Kind == Union:
		include(n.Members[0].Node, 1)
	default:
		for i := range n.Members {
			include(n.Members[i].Inline, 1)
		}
	}
}

func saturate(size int64) int { return int(min(size, math.MaxInt32)) }

var fixedKinds = []Kind{Number, Ranged, Enum, Bool, Quad, Blank, Time}

// findMemoryUse follows only what lies in place in memory, which has no cycle either.
func (b *builder) findMemoryUse(n *Node) {
	if n.memoryKnown {
		return
	}
	n.memoryKnown, n.weight = true, 1
	include := func(part *Node) {
		b.findMemoryUse(part)
		n.NoMemory, n.IsFixed = n.NoMemory && part.NoMemory, n.IsFixed && part.IsFixed
		n.hasReusableMemory, n.HoldsReceiver = n.hasReusableMemory || part.hasReusableMemory, n.HoldsReceiver || part.HoldsReceiver
		n.Pieces, n.nesting = min(n.Pieces+part.Pieces, 2), max(n.nesting, part.nesting)
		if part.IsHeavy() {
			n.weight++
		} else {
			n.weight += part.weight
		}
	}
	switch repr := n.Layout.Repr; {
	case n.SkipsCycle():
		n.NoMemory = true
	case n.Kind == Optional:
		include(n.Members[0].Node)
	case n.Kind == Lenient:
		include(n.Elem)
	case n.Kind == Array && (repr == layout.Array || n.Skipped):
		n.NoMemory, n.IsFixed = true, true
		include(n.Elem)
		n.NoMemory, n.Pieces, n.weight = n.NoMemory || n.Size == 0, 2*n.Pieces, 1
	case n.IsRecord():
		n.NoMemory = !n.HasAbsent
		n.IsFixed = n.NoMemory && n.Kind == Struct
		for i := range n.Members {
			include(n.Members[i].Inline)
		}
		for i := range n.Absent {
			include(n.Absent[i].Node)
		}
		n.IsFixed = n.IsFixed && b.hasFixedHeaders(n)
		n.weight += len(n.ByValue) / 8
	default:
		n.NoMemory, n.IsFixed = n.Kind == Blank, slices.Contains(fixedKinds, n.Kind)
		n.hasReusableMemory = repr == layout.Slice || repr == layout.Pointer || repr == layout.GoMap || n.RunsUserCode
		n.HoldsReceiver = n.RunsUserCode && n.Kind != Converted
		if repr == layout.Text || n.hasReusableMemory {
			n.Pieces = 1
		}
		if n.Elem != nil && !n.Elem.IsScalar() || n.Kind == Map {
			n.Pieces = 2
		}
	}
	if n.Skipped {
		n.NoMemory, n.IsFixed = true, n.IsFixed && !n.Delimited
	}
	if n.reachesCycle && (n.IsRecord() || n.Layout.Repr == layout.Array) {
		n.nesting++
	}
	n.Parts = partsOf(n)
}

// findOpenEnd sets n.OpenEnded. A way back to n itself adds nothing.
func findOpenEnd(n *Node) bool {
	if n.endKnown {
		return n.OpenEnded
	}
	n.endKnown = true
	switch {
	case n.Wraps():
		n.OpenEnded = findOpenEnd(n.Elem)
	case !n.IsRecord():
	case n.Extensibility != xtypes.Final:
		n.OpenEnded = n.Extensibility == xtypes.Appendable && !n.Delimited
	default:
		for i := range n.Members {
			if n.Kind == Union || i == len(n.Members)-1 {
				n.OpenEnded = findOpenEnd(n.Members[i].Inline) || n.OpenEnded
			}
		}
	}
	return n.OpenEnded
}

// hasFixedHeaders reports whether the record n has the same headers, whoever wrote it.
// Vendors choose other length codes for a member that starts with a DHEADER.
func (b *builder) hasFixedHeaders(n *Node) bool {
	return n.Extensibility != xtypes.Mutable ||
		!b.Wire.KeepsOrigin && !slices.ContainsFunc(n.Members, func(m Member) bool { return m.Node.Delimited })
}
