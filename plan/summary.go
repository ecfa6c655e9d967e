package plan

import (
	"math"

	"github.com/cdr/cdr/xtypes"
)

// This file works out what a node inherits from its parts. That must wait for the whole
// graph, since in a recursive type a part may still be unfinished while the node is built.

// summarize sets n.minSize and n.opaque. It follows only the parts that every value has,
// among which a valid type has no cycle.
func (c *compiler) summarize(n *node) {
	if n.summarized {
		return
	}
	n.summarized = true
	include := func(part *node, times int) {
		c.summarize(part)
		n.minSize = saturate(int64(n.minSize) + int64(min(times, math.MaxInt32))*int64(part.minSize))
		n.opaque = n.opaque || part.opaque
	}
	switch {
	case n.kind == kindPointer:
		include(n.elem, 1)
	case n.kind == kindArray:
		include(n.elem, n.size)
		if n.delimited {
			n.minSize = max(n.minSize, 4)
		}
	case n.kind != kindStruct && n.kind != kindUnion:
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

// survey sets n.void and n.refers. It follows only what lies in place in memory, which
// has no cycle either.
func survey(n *node) {
	if n.surveyed {
		return
	}
	n.surveyed = true
	switch repr := n.layout.Repr; repr {
	case Record:
		n.void = true
		for i := range n.members {
			m := &n.members[i]
			survey(m.node)
			n.void, n.refers = n.void && m.node.void && !m.optional, n.refers || m.node.refers
		}
	case Array:
		survey(n.elem)
		n.void, n.refers = n.elem.void || n.size == 0, n.elem.refers
	default:
		n.void, n.refers = n.kind == kindBlank, repr == Slice || repr == Pointer || repr == GoMap || repr == Custom
	}
}

// findOpenEnd sets n.openEnded. A way back to n itself adds nothing.
func findOpenEnd(n *node) bool {
	if n.endKnown {
		return n.openEnded
	}
	n.endKnown = true
	switch {
	case n.kind == kindPointer:
		n.openEnded = findOpenEnd(n.elem)
	case n.kind != kindStruct && n.kind != kindUnion:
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
