package plan

import (
	"math"
	"slices"

	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/unsafe"
	"github.com/cdr/cdr/xtypes"
)

// program is a list of ops. Once linked, they lead from the first to the last.
type program []op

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

// maxFlattened is the most leaves that a nested value may bring into its parent's
// program. It keeps programs linear in the size of the type graph.
const maxFlattened = 64

// maxFlattenedPath does the same for the bytes of a leaf's path, which each parent copies.
const maxFlattenedPath = 256

// flattens reports whether ops, or their leaves, may join their parent's.
func (ops program) flattens() bool { return ops.weight(maxFlattened) <= maxFlattened }

// weight counts the leaves of ops and of their inner programs, stopping once past a limit.
// A long path alone is past it.
func (ops program) weight(limit int) (weight int) {
	for i := 0; i < len(ops) && weight <= limit; i++ {
		o := &ops[i]
		if weight += len(o.leaves); weight > limit || slices.ContainsFunc(o.leaves, func(l leaf) bool { return len(l.path) > maxFlattenedPath }) {
			return limit + 1
		}
		for _, inner := range o.inner {
			weight += inner.weight(limit - weight)
		}
	}
	return weight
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
	case n.kind == kindUnion && n.delimited && !c.traced && !n.recursive:
		if o, ok := c.unionOp(n.undelimited()); ok {
			n.body = c.linked(program{o}, nil)
		}
	case n.elem != nil && n.kind != kindPointer && !n.elem.recursive:
		if c.collect(n.elem); n.kind == kindSequence && n.delimited && n.bare == nil {
			n.body = c.ops(n.undelimited(), anywhere)
		}
	}
	n.ops = c.ops(n.leaves, anywhere)
}

// undelimited returns the leaf for what follows n's DHEADER.
func (n *node) undelimited() []leaf {
	content := *n
	content.delimited = false
	return []leaf{{node: &content}}
}

func (c *compiler) structProgram(n *node) {
	if n.delimited {
		n.evolving = c.ops(c.memberLeaves(n, true), afterWord)
		n.body = n.evolving
		return
	}
	if n.openEnded {
		n.evolving = c.ops(c.memberLeaves(n, true), anywhere)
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
			if c.program(m.inline); m.inline.ops.flattens() {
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
	if o := n.ops.only(); o != nil && o.code <= opSwap && !o.hasBools && o.off == 0 && o.size == n.layout.Size && o.size&o.mask == 0 {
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
	anywhere  = phase{0, 1}
	afterWord = phase{0, 4}
	atOrigin  = phase{0, 8}
)

// ops makes a linked program of leaves, merging those that one op can take.
func (c *compiler) ops(leaves []leaf, at phase) program {
	var ops program
	for i := range leaves {
		o, aligned := c.leafOp(leaves[i:i+1:len(leaves)]), false
		switch align := int(o.mask) + 1; {
		case o.code > opSwap:
			at = anywhere
		case align > at.modulus:
			at = phase{int(o.size) % align, align}
		default:
			aligned = at.remainder%align == 0
			at.remainder = (at.remainder + wire.Padding(at.remainder, align) + int(o.size%8)) % at.modulus
		}
		if len(ops) == 0 || !ops[len(ops)-1].absorb(&o, aligned) {
			ops = append(ops, o)
		}
	}
	return c.linked(ops, nil)
}

// absorb makes o do the work of the next op too, if it can. Aligned tells that next is a
// block that follows without padding, whatever the position.
func (o *op) absorb(next *op, aligned bool) bool {
	switch {
	case o.code <= opSwap && aligned && o.off+o.size == next.off && o.width == next.width:
		limit := uintptr(math.MaxInt32)
		if o.hasBools || next.hasBools {
			limit = longBlock
		}
		if next.size > limit || o.size > limit-next.size || o.hasBools && next.hasBools && o.lastBool != o.size-1 {
			return false
		}
		if next.hasBools {
			if o.lastBool = o.size; !o.hasBools {
				o.hasBools, o.firstBool = true, o.size
			}
		}
		o.size += next.size
		o.setBlockCode()
	case next.code != opString:
		return false
	case o.code == opCopy16 && o.size == 8 && o.mask >= 3 && !o.hasBools:
		o.code, o.flag, o.off, o.tail, o.bound = opStamped, o.off, next.off, 0, next.bound
	case o.isText() && o.bound == next.bound && o.off+o.tail+stringSize == next.off:
		o.tail += stringSize
	default:
		return false
	}
	o.leaves = o.leaves[:len(o.leaves)+1] // next's leaf lies right after them
	return true
}

// linked completes ops, so that they run in order and go on with next.
func (c *compiler) linked(ops program, next *op) program {
	twins := make([]op, len(ops))
	for i := len(ops) - 1; i >= 0; i-- {
		o := &ops[i]
		if o.next, o.keep, o.one = next, ^o.mask, 1; o.swap {
			o.turn, o.one = 8, 1<<24
		}
		o.beforeSequence = next != nil && next.code >= opBulk && next.code <= opSequence
		if o.isText() || o.code == opStringRows {
			o.names = c.newNames()
		}
		starts := make([]*op, len(o.inner))
		for j, inner := range o.inner {
			if starts[j] = next; len(inner) > 0 {
				starts[j] = c.linked(inner, next).first()
			}
			o.content = starts[j]
		}
		for j := range o.branches {
			o.branches[j].first = starts[max(o.branches[j].member, 0)]
		}
		quick, general := o.functions()
		twins[i] = *o
		twins[i].write, twins[i].read, twins[i].slow = general.write, general.read, o
		o.write, o.read, o.slow = quick.write, quick.read, &twins[i]
		next = o
	}
	return ops
}

// nothing stands for an empty program.
var nothing = &op{
	write: func(_ *op, value, base unsafe.Pointer, pos, end uintptr, _ *encoder) (*op, cursor) {
		return nil, cursor{value, base, pos, end}
	},
	read: func(_ *op, value, base unsafe.Pointer, pos, end uintptr, _ *decoder) (*op, cursor) {
		return nil, cursor{value, base, pos, end}
	},
}

// first returns the op to start with.
func (ops program) first() *op {
	if len(ops) == 0 {
		return nothing
	}
	return &ops[0]
}

// only returns the op of a program that has just one, or nil.
func (ops program) only() *op {
	if len(ops) != 1 {
		return nil
	}
	return &ops[0]
}

// placed returns a copy of ops, to be linked, for a value at an offset and a path.
func (ops program) placed(off uintptr, path string) program {
	ops = slices.Clone(ops)
	for i := range ops {
		o := &ops[i]
		o.off, o.flag = o.off+off, o.flag+off
		o.leaves, o.inner, o.branches = slices.Clone(o.leaves), slices.Clone(o.inner), slices.Clone(o.branches)
		for j, l := range o.leaves {
			o.leaves[j] = leaf{node: l.node, off: l.off + off, path: joinPath(path, l.path)}
		}
		for j, inner := range o.inner {
			o.inner[j] = inner.placed(off, path)
		}
	}
	return ops
}

// contentOf returns the ops for a value of n at an offset and a path, to be linked.
func (c *compiler) contentOf(n *node, off uintptr, path string) program {
	if !n.recursive {
		if c.program(n); n.ops.flattens() {
			return n.ops.placed(off, path)
		}
	}
	return program{{code: opWalk, leaves: []leaf{{node: n, off: off, path: path}}}}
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
	case size <= longBlock/2:
		o.code, o.tail = opCopyLoop, size-64
	default:
		o.code = opCopy
	}
}

// leafOp returns the op for one leaf.
func (c *compiler) leafOp(leaves []leaf) op {
	n := leaves[0].node
	o := op{code: opWalk, off: leaves[0].off, node: n, leaves: leaves, swap: c.swaps()}
	if c.traced || n.recursive {
		return o
	}
	if b, ok := c.block(n); ok {
		o.size, o.mask, o.width = uintptr(b.size), uintptr(b.align-1), uint8(b.width)
		o.setBlockCode()
		return o
	}
	switch wordMask := uintptr(c.format.Alignment(4) - 1); {
	case n.kind == kindBool:
		o.code, o.size, o.hasBools = opCopy1, 1, true
	case n.isEnum32():
		o.code, o.size, o.mask, o.bound = opEnum32, 4, wordMask, uintptr(n.greatest())
	case n.kind == kindTime && n.layout.Repr == Time && n.typ.Kind == xtypes.Struct:
		o.code, o.size, o.mask = opTime, 8, wordMask
	case n.kind == kindString:
		o.code, o.bound = opString, uintptr(min(wire.Limit(n.bound), longText))
	case n.kind == kindPointer:
		c.program(n.elem)
		o.code, o.content = opPointer, n.elem.ops.first()
	case n.delimited:
		c.delimit(&o)
	case n.kind == kindUnion:
		if choice, ok := c.unionOp(leaves); ok {
			return choice
		}
	case n.kind == kindSequence && n.bare == nil && n.elem.minSize > 0:
		c.sequenceOp(&o)
	case n.kind == kindOptional && c.format.Encoding == wire.XCDR2:
		m := &n.members[0]
		o = c.memberOp(opOptional, m, o.off, leaves)
		o.inner = []program{c.contentOf(m.node, o.off, leaves[0].path)}
	}
	return o
}

// sequenceOp makes o the op that suits its sequence.
func (c *compiler) sequenceOp(o *op) {
	const shortRow = 64 // strings, which bounds the work that a failure repeats
	n := o.node
	c.program(n)
	o.code, o.maxLen, o.stride, o.size = opSequence, wire.Limit(n.bound), n.stride, uintptr(n.elem.minSize)
	o.content = n.elem.ops.first()
	if dense := n.elem.dense; dense.size > 0 {
		if o.code, o.mask, o.width = opBulk, uintptr(dense.align-1), uint8(dense.width); !o.swap {
			o.shortLen = min(uintptr(o.maxLen), longBlock/o.stride, math.MaxUint8)
		}
	} else if n.elem.steady != nil {
		o.code = opSteady
	} else if row := n.elem.ops.only(); row != nil && row.code == opString && row.off == 0 && row.tail+stringSize == o.stride {
		o.code, o.bound = opStringRows, row.bound
		o.shortLen = min(uintptr(o.maxLen), shortRow*stringSize/o.stride)
	}
}
