package plan

import (
	"math"
	"slices"

	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/unsafe"
	"github.com/cdr/cdr/xtypes"
)

// This file compiles headers and what they cover into groups of ops, so that the
// op loop need not return for them. If any op of a group halts, the whole group is undone
// and the walker takes its first op's leaf. Groups are short, which bounds the wasted work.

// inPlace reports whether the op loop can usually run all of ops by itself, inside a group.
func (ops program) inPlace() bool {
	return len(ops) <= maxFlattened && !slices.ContainsFunc(ops, func(o op) bool {
		switch o.code {
		case opCopy, opSwap, opSequence, opDelimited, opWalk:
			return true
		}
		return o.depth+1 >= maxNesting
	})
}

// at returns a copy of ops, less its opEnd, for a value that lies off bytes further on.
func (ops program) at(off uintptr) program {
	moved := slices.Clone(ops[:len(ops)-1])
	for i := range moved {
		moved[i].off += off
		moved[i].flag += off
	}
	return moved
}

// group returns head, then the program of the value at head.off, then any closing op.
func group(head op, content program, closing ...op) program {
	ops := slices.Concat(program{head}, content.at(head.off), closing)
	for i := 1; i < len(ops); i++ {
		o := &ops[i]
		if o.back = uintptr(i) * opSize; i < len(content) {
			o.depth++
		}
	}
	ops[0].span = uintptr(len(ops)-1) * opSize
	return ops
}

// delimitedOps returns a group for the value that o stands for, with its DHEADER before
// its content, or else o alone.
func delimitedOps(o op, content program) program {
	if content == nil || !content.inPlace() {
		return program{o}
	}
	o.code, o.size, o.mask = opOpen, 4, 3
	return group(o, content, op{
		code: opClose, swap: o.swap, size: 4, skipsRest: o.node.extensibility == xtypes.Appendable,
	})
}

// memberOp returns an op that locates m in the record at off, and the content of its group.
func (c *compiler) memberOp(code opcode, m *member, off uintptr, leaves []leaf) (op, program) {
	content := c.contentOf(m) // first, since it compiles the leaves that clears lists
	clears, _ := clearings{}.with(m.node, 0, 1)
	return op{
		clears: clears, code: code, swap: c.swaps(), node: m.node, leaves: leaves,
		presence: m.Presence, off: off + m.Offset, flag: off + m.FlagOffset,
	}, content
}

// contentOf returns the program of a member's value, or one that halts at once.
func (c *compiler) contentOf(m *member) program {
	if !m.node.recursive {
		if c.program(m.node); m.node.ops.inPlace() {
			return m.node.ops
		}
	}
	return program{{code: opWalk}, {code: opEnd}}
}

// optionalOps returns the ops for an optional member of an XCDR2 struct that is not mutable.
func (c *compiler) optionalOps(leaves []leaf) program {
	m := &leaves[0].node.members[0]
	o, content := c.memberOp(opOptional, m, leaves[0].off, leaves)
	o.size = 1
	return group(o, content)
}

// hasParameterOps reports whether ops can take the scalar members of an XCDR1 mutable
// struct. Under FastDDS each also moves the origin, which no op does, so nothing may follow n.
func (c *compiler) hasParameterOps(n *node) bool {
	return !c.swaps() && (!c.format.FastDDS || n.outermost)
}

// mutableProgram returns the body of a mutable struct whose members come as declared.
func (c *compiler) mutableProgram(n *node) program {
	var ops program
	for i := range n.members {
		m := &n.members[i]
		o, content := c.memberOp(opMember, m, 0, []leaf{{path: m.Name, owner: n, member: i}})
		header := c.headerOf(m.header, m.scalarSize)
		o.id, o.size, o.header = m.header.ID, uintptr(len(header)), unsafe.Load32(unsafe.Base(header))
		o.clearsEarly = m.clearsEarly()
		if scalar := m.scalar(); scalar != nil && o.size == 4 && (scalar.size == 1 || !o.swap) {
			flipped := c.headerOf(wire.Member{ID: o.id, MustUnderstand: !m.header.MustUnderstand}, m.scalarSize)
			o.code, o.width, o.bound, o.isParameter = opScalarMember, uint8(scalar.size), scalar.greatest(), !n.delimited
			o.size, o.mask = o.size+uintptr(scalar.size), uintptr(o.header^unsafe.Load32(unsafe.Base(flipped)))
			ops = append(ops, o)
		} else if n.delimited {
			ops = append(ops, group(o, content, op{code: opClose, swap: o.swap, size: o.size - 4, tail: 4})...)
		} else {
			ops = append(ops, op{code: opWalk, leaves: o.leaves})
		}
	}
	if !n.delimited { // one more op finds the sentinel
		ops = append(ops, op{code: opWalk, leaves: []leaf{{owner: n, member: len(n.members)}}})
	}
	return ops.ended(n)
}

// headerOf returns a member's header, at least 4 bytes, with the length of a scalar.
func (c *compiler) headerOf(m wire.Member, scalarSize int) []byte {
	out := wire.Output{Format: c.format}
	mark := out.BeginMember(m, scalarSize)
	size := out.Pos
	out.Zeros(scalarSize)
	out.EndMember(mark)
	return out.Buf[:size]
}

// scalar returns the node of a member that opScalarMember can take, or nil.
func (m *member) scalar() *node {
	n := m.node
	if m.Presence == ByNil {
		n = n.elem
	}
	if n.kind == kindNumber || n.kind == kindBool || n.isEnum32() {
		return n
	}
	return nil
}

// isEnum32 reports whether n is an enum of 32 bits, in memory too, with a value 0.
func (n *node) isEnum32() bool {
	return n.kind == kindEnum && n.size == 4 && n.layout.Size == 4 && n.bound > 0
}

// greatest returns the value up to which all of a scalar's are valid.
func (n *node) greatest() uint32 {
	switch n.kind {
	case kindBool:
		return 1
	case kindEnum:
		return n.bound - 1
	}
	return math.MaxUint32
}
