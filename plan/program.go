package plan

import (
	"math"

	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/xtypes"
)

type opcode uint8

// The copy ops move a run of bytes that is the same in memory and on the wire, with
// overlapping moves sized for up to that many bytes.
const (
	opCopy1 opcode = iota
	opCopy3
	opCopy7
	opCopy16
	opCopy32
	opCopy64
	opCopy
	opSwap2 // one number in the other byte order
	opSwap4
	opSwap8
	opSwap // a run of them
	opBool
	opEnum32
	opCopy8ThenStrings // opCopy16 of 8 bytes, going on to the next op without a dispatch
	opStrings          // strings that follow each other in memory and have one bound
	opBulk             // a sequence of dense elements in host order, without a DHEADER
	opSequence         // any other sequence without a DHEADER
	opDelimited        // an XCDR2 appendable or mutable struct, or a sequence with a DHEADER
	opOptional         // in XCDR2
	opPointer
	opCall // the walker's business from the start
	opEnd
	opWalk // always the slow path
)

// program is a list of ops that ends with opEnd.
type program []op

// op is a step of a program. It first aligns, and makes sure of size bytes.
type op struct {
	code opcode
	// swap is set when numbers on the wire are in the other byte order.
	swap  bool
	width uint8   // opSwap
	bound uint32  // the greatest length, or for opEnum32 the count of values from 0
	mask  uintptr // alignment - 1
	size  uintptr
	off   uintptr // in memory
	count uintptr // opStrings
	node  *node
	// elemMask and stride are the wire alignment less 1 and the size of opBulk's elements.
	elemMask, stride uintptr
	// leaves is what the op stands for.
	leaves []leaf
}

// leaf is a value that a program does not look into.
type leaf struct {
	node *node
	off  uintptr
	path string // from the program's node
	// owner is set on the first leaf of each member of an evolving program.
	owner  *node
	member int
}

// block is a run of bytes that memory and wire share, but for a swap of each width bytes.
type block struct{ size, align, width int }

// maxFlattened is the most leaves that a nested struct may bring into its parent's
// program. It keeps programs linear in the size of the type graph.
const maxFlattened = 64

// program compiles n's ops, and first those of the nodes that they depend on.
func (c *compiler) program(n *node) {
	if n.compiled {
		return
	}
	n.compiled, n.leaves = true, []leaf{{node: n}}
	switch {
	case n.kind == kindArray && n.void && n.minSize == 0:
		n.leaves = nil
		c.collect(n.elem)
	case n.kind == kindStruct && n.extensibility != xtypes.Mutable:
		c.structProgram(n)
	case n.elem != nil && n.kind != kindPointer && !n.elem.recursive:
		c.collect(n.elem)
	}
	n.ops = c.ops(n.leaves, anywhere)
}

func (c *compiler) structProgram(n *node) {
	if n.delimited || n.openEnded {
		n.evolving = c.ops(c.memberLeaves(n, true), anywhere)
	}
	if n.delimited {
		n.body = n.evolving
		return
	}
	leaves := c.memberLeaves(n, false)
	if n.body = c.ops(leaves, anywhere); !n.recursive && !c.traced {
		n.leaves = leaves
	}
}

func (c *compiler) memberLeaves(n *node, evolving bool) []leaf {
	var leaves []leaf
	for i := range n.members {
		m := &n.members[i]
		parts := []leaf{{node: m.inline}}
		// An XCDR1 member is missing if it does not fit whole in the final padding,
		// which the op for a first part could not tell.
		if !m.inline.recursive && (!evolving || n.delimited) {
			if c.program(m.inline); len(m.inline.leaves) <= maxFlattened {
				parts = m.inline.leaves
			}
		}
		if evolving && i == len(n.members)-1 && m.inline.openEnded {
			parts = []leaf{{node: &node{kind: kindTail, elem: m.node}}}
		}
		for j, part := range parts {
			if !m.optional {
				part.off += m.Offset
			}
			if part.path = joinPath(m.Name, part.path); evolving && j == 0 && n.extensibility == xtypes.Appendable {
				part.owner, part.member = n, i
			}
			leaves = append(leaves, part)
		}
	}
	return leaves
}

// collect finds the bulk form, if any, of n as the element of a collection.
func (c *compiler) collect(n *node) {
	if c.program(n); n.collected || c.traced {
		return
	}
	n.collected = true
	if o := n.ops.only(); o != nil && o.code <= opSwap && o.off == 0 && o.size == n.layout.Size && o.size&o.mask == 0 {
		n.dense = block{int(o.size), int(o.mask) + 1, int(o.width)}
	} else if o != nil && o.code == opStrings && o.off == 0 && o.count*stringSize == n.layout.Size {
		n.strings = o
	} else {
		n.steady = c.steady(n)
	}
}

// block returns the run of bytes that n is, if it is one.
func (c *compiler) block(n *node) (b block, ok bool) {
	switch {
	case c.traced || n.recursive:
	case n.kind == kindNumber:
		b = block{size: n.size, align: c.format.Alignment(n.size)}
		if n.size > 1 && c.swaps() {
			b.width = n.size
		}
	case n.kind == kindArray && n.layout.Repr == Array && !n.delimited:
		c.program(n)
		if b = n.elem.dense; int64(b.size)*int64(n.size) > math.MaxInt32 {
			return b, false
		}
		b.size *= n.size
	}
	return b, b.size > 0
}

// phase is what is known of a position at compile time: its remainder by modulus.
type phase struct{ remainder, modulus int }

var (
	anywhere = phase{0, 1}
	atOrigin = phase{0, 8}
)

// ops makes a program of leaves, merging blocks that follow each other without a gap
// both in memory and, whatever the position, on the wire.
func (c *compiler) ops(leaves []leaf, at phase) program {
	var ops program
	for i, l := range leaves {
		b, isBlock := c.block(l.node)
		if !isBlock {
			if o := c.op(leaves[i : i+1]); len(ops) > 0 && ops[len(ops)-1].isContinuedBy(&o) {
				previous := &ops[len(ops)-1]
				previous.count, previous.leaves = previous.count+1, leaves[i-len(previous.leaves):i+1]
			} else {
				ops = append(ops, o)
			}
			if at.remainder++; l.node.kind != kindBool {
				at = anywhere
			}
			continue
		}
		var previous *op
		if len(ops) > 0 && b.align <= at.modulus && at.remainder%b.align == 0 {
			previous = &ops[len(ops)-1]
		}
		if previous != nil && previous.code <= opSwap && previous.off+previous.size == l.off &&
			int(previous.width) == b.width && int(previous.size) <= math.MaxInt32-b.size {
			previous.size += uintptr(b.size)
			previous.leaves = leaves[i-len(previous.leaves) : i+1]
			previous.code = blockCode(previous)
		} else {
			o := op{off: l.off, size: uintptr(b.size), mask: uintptr(b.align - 1), width: uint8(b.width), leaves: leaves[i : i+1]}
			o.code = blockCode(&o)
			ops = append(ops, o)
		}
		if b.align > at.modulus {
			at = phase{0, b.align}
		}
		at.remainder = (at.remainder + wire.Padding(at.remainder, b.align) + b.size%8) % at.modulus
	}
	return append(ops, op{code: opEnd}).fused()
}

// isContinuedBy reports whether next is one more string for o.
func (o *op) isContinuedBy(next *op) bool {
	return o.code == opStrings && next.code == opStrings && o.bound == next.bound && o.off+o.count*stringSize == next.off
}

// fused joins the commonest neighbours, so that one dispatch runs both.
func (ops program) fused() program {
	for i := range len(ops) - 1 {
		o, next := &ops[i], &ops[i+1]
		if o.code == opCopy16 && o.size == 8 && o.mask >= 3 && next.code == opStrings {
			o.code = opCopy8ThenStrings
		}
	}
	return ops
}

// only returns the op of a program that has just one, or nil.
func (ops program) only() *op {
	if len(ops) != 2 {
		return nil
	}
	return &ops[0]
}

func blockCode(o *op) opcode {
	switch size := o.size; {
	case o.width > 0 && size > uintptr(o.width):
		return opSwap
	case o.width > 0:
		return opSwap2 + opcode(o.width/4)
	case size == 1:
		return opCopy1
	case size <= 3:
		return opCopy3
	case size <= 7:
		return opCopy7
	case size <= 16:
		return opCopy16
	case size <= 32:
		return opCopy32
	case size <= 64:
		return opCopy64
	}
	return opCopy
}

// op returns the op for one leaf that is not a block.
func (c *compiler) op(leaves []leaf) op {
	n := leaves[0].node
	o := op{
		code: opCall, off: leaves[0].off, node: n, leaves: leaves,
		swap: c.swaps(), bound: wire.Limit(n.bound),
	}
	word := func(code opcode) { o.code, o.size, o.mask = code, 4, uintptr(c.format.Alignment(4)-1) }
	isSequence := n.kind == kindSequence && n.bare == nil
	if isSequence && !n.recursive {
		c.program(n)
	}
	switch {
	case c.traced:
		o.code = opWalk
	case n.recursive:
	case n.kind == kindBool:
		o.code, o.size = opBool, 1
	case n.kind == kindEnum && n.size == 4 && n.layout.Size == 4:
		word(opEnum32)
		o.bound = n.bound
	case n.kind == kindString:
		word(opStrings)
		o.count = 1
	case n.delimited && (isSequence || n.kind == kindStruct):
		word(opDelimited)
	case isSequence && n.elem.dense.size > 0 && n.elem.dense.width == 0:
		word(opBulk)
		o.elemMask, o.stride = uintptr(n.elem.dense.align-1), n.stride
	case isSequence && n.elem.minSize > 0:
		word(opSequence)
	case n.kind == kindOptional && c.format.Encoding == wire.XCDR2:
		o.code, o.size = opOptional, 1
	case n.kind == kindPointer && leaves[0].owner == nil:
		o.code = opPointer
	}
	if o.code == opCall && leaves[0].owner != nil {
		o.size = 4 // the slow path looks for the end of the struct in the last 3 bytes
	}
	return o
}
