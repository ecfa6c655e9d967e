package plan

import (
	"math"
	"slices"

	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/xtypes"
)

// leaf is a value that a program does not look into.
type leaf struct {
	node *node
	off  uintptr
	path string // from the program's node
	// owner is set on the first leaf of each member of an appendable struct's evolving
	// program. For a mutable struct, owner and member stand in for node and off.
	owner  *node
	member int
}

// block is a run of bytes that memory and wire share, but for a swap of each width bytes.
type block struct{ size, align, width int }

// maxFlattened is the most leaves or ops that a nested struct may bring into its parent's
// program. It keeps programs linear in the size of the type graph.
const maxFlattened = 64

// maxFlattenedPath does the same for the bytes of a leaf's path, which each parent copies.
const maxFlattenedPath = 256

// flattens reports whether n's leaves may join its parent's.
func (n *node) flattens() bool {
	return max(len(n.leaves), len(n.ops)) <= maxFlattened &&
		!slices.ContainsFunc(n.leaves, func(l leaf) bool { return len(l.path) > maxFlattenedPath })
}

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
	case n.kind == kindStruct && !c.traced && !n.recursive && (n.delimited || c.hasParameterOps(n)):
		n.body = c.mutableProgram(n)
	case n.elem != nil && n.kind != kindPointer && !n.elem.recursive:
		if c.collect(n.elem); n.kind == kindSequence && n.delimited && n.bare == nil {
			content := *n
			content.delimited = false
			n.body = c.ops(n, []leaf{{node: &content}}, anywhere)
		}
	}
	n.ops = c.ops(n, n.leaves, anywhere)
}

func (c *compiler) structProgram(n *node) {
	if n.delimited || n.openEnded {
		n.evolving = c.ops(n, c.memberLeaves(n, true), anywhere)
	}
	if n.delimited {
		n.body = n.evolving
		return
	}
	leaves := c.memberLeaves(n, false)
	if n.body = c.ops(n, leaves, anywhere); !n.recursive && !c.traced {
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
			if c.program(m.inline); m.inline.flattens() {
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

// ops makes a program of n's leaves, merging blocks that follow each other without a gap
// both in memory and, whatever the position, on the wire.
func (c *compiler) ops(n *node, leaves []leaf, at phase) program {
	var ops program
	for i, l := range leaves {
		b, isBlock := c.block(l.node)
		if !isBlock {
			if more, previous := c.leafOps(leaves[i:i+1]), ops.open(); previous != nil && previous.isContinuedBy(&more[0]) {
				previous.tail, previous.leaves = previous.tail+stringSize, leaves[i-len(previous.leaves):i+1]
			} else {
				ops = append(ops, more...)
			}
			if at.remainder++; l.node.kind != kindBool {
				at = anywhere
			}
			continue
		}
		var previous *op
		if b.align <= at.modulus && at.remainder%b.align == 0 {
			previous = ops.open()
		}
		if previous != nil && previous.code <= opSwap && previous.off+previous.size == l.off &&
			int(previous.width) == b.width && int(previous.size) <= math.MaxInt32-b.size {
			previous.size += uintptr(b.size)
			previous.leaves = leaves[i-len(previous.leaves) : i+1]
			previous.setBlockCode()
		} else {
			o := op{off: l.off, size: uintptr(b.size), mask: uintptr(b.align - 1), width: uint8(b.width), leaves: leaves[i : i+1]}
			o.setBlockCode()
			ops = append(ops, o)
		}
		if b.align > at.modulus {
			at = phase{0, b.align}
		}
		at.remainder = (at.remainder + wire.Padding(at.remainder, b.align) + b.size%8) % at.modulus
	}
	return ops.fused().ended(n)
}

// open returns the last op so far, unless there is none or it is part of a group.
func (ops program) open() *op {
	if len(ops) == 0 || ops[len(ops)-1].back > 0 {
		return nil
	}
	return &ops[len(ops)-1]
}

// ended completes a program for values of n.
func (ops program) ended(n *node) program {
	for i := range ops {
		o := &ops[i]
		if o.keep, o.one = ^o.mask, 1; o.swap {
			o.turn, o.one = 8, 1<<24
		}
	}
	return append(ops, op{code: opEnd, stride: n.layout.Size, back: uintptr(len(ops)) * opSize})
}

// isContinuedBy reports whether next is one more string for o.
func (o *op) isContinuedBy(next *op) bool {
	return o.code == opStrings && next.code == opStrings && o.bound == next.bound && o.off+o.tail+stringSize == next.off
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

// setBlockCode picks the op for a block of o.size bytes.
func (o *op) setBlockCode() {
	switch size := o.size; {
	case o.width >= 4 && size > uintptr(o.width) && size <= shortSwap:
		o.code = opSwapRun
	case o.width > 0 && size > uintptr(o.width):
		o.code = opSwap
	case o.width > 0:
		o.code = opSwap2 + opcode(o.width/4)
	case size == 1:
		o.code = opCopy1
	case size <= 3:
		o.code, o.tail = opCopy3, size-2
	case size <= 7:
		o.code, o.tail = opCopy7, size-4
	case size <= 16:
		o.code, o.tail = opCopy16, size-8
	case size <= 32:
		o.code, o.tail = opCopy32, size-16
	case size <= 64:
		o.code, o.tail = opCopy64, size-32
	case size <= 2*longBlock:
		o.code, o.tail = opCopyLoop, size-64
	default:
		o.code = opCopy
	}
}

// leafOps returns the op, or the group, for one leaf that is not a block.
func (c *compiler) leafOps(leaves []leaf) program {
	n := leaves[0].node
	o := op{code: opWalk, off: leaves[0].off, node: n, leaves: leaves, swap: c.swaps()}
	word := func(code opcode) { o.code, o.size, o.mask = code, 4, uintptr(c.format.Alignment(4)-1) }
	if c.traced || n.recursive {
		return program{o}
	}
	isSequence := n.kind == kindSequence && n.bare == nil
	if isSequence || n.kind == kindStruct {
		c.program(n)
	}
	switch {
	case n.kind == kindBool:
		o.code, o.size = opBool, 1
	case n.isEnum32():
		word(opEnum32)
		o.bound = n.greatest()
	case n.kind == kindTime && n.layout.Repr == Time && n.typ.Kind == xtypes.Struct:
		word(opTime)
		o.size = 8
	case n.kind == kindString:
		word(opStrings)
		o.bound, o.names = min(wire.Limit(n.bound), longText), c.newNames()
	case n.delimited && (isSequence || n.kind == kindStruct):
		word(opDelimited)
		return delimitedOps(o, n.body)
	case n.kind == kindUnion && n.delimited:
		if content := c.unionOps(op{node: n, swap: o.swap}); content != nil {
			return delimitedOps(o, content.ended(n))
		}
	case n.kind == kindUnion:
		if ops := c.unionOps(o); ops != nil {
			return ops
		}
	case isSequence && n.elem.minSize > 0:
		word(opSequence)
		c.specializeSequence(&o)
	case n.kind == kindOptional && c.format.Encoding == wire.XCDR2:
		return c.optionalOps(leaves)
	}
	return program{o}
}

// specializeSequence makes an opSequence one that moves short sequences in place, if it can.
func (c *compiler) specializeSequence(o *op) {
	const shortRow = 64 // strings, which bounds the work that a halt repeats
	o.maxLen, o.stride = wire.Limit(o.node.bound), o.node.stride
	if elem := o.node.elem; elem.dense.size > 0 && elem.dense.width == 0 {
		o.code, o.mask = opBulk, uintptr(elem.dense.align-1)
		o.shortLen = min(uintptr(o.maxLen), longBlock/o.stride, math.MaxUint8)
	} else if row := elem.ops.only(); row != nil && row.code == opStrings && row.off == 0 && row.tail+stringSize == o.stride {
		o.code, o.bound, o.names = opStringRows, row.bound, c.newNames()
		o.shortLen = min(uintptr(o.maxLen), shortRow*stringSize/o.stride)
	}
}
