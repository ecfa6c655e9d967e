package plan

import (
	"math"

	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/unsafe"
	"github.com/cdr/cdr/xtypes"
)

// This file compiles DHEADERs and the members of mutable structs.

// delimit makes o the op for a value that starts with a DHEADER, if its content has a program.
func (c *compiler) delimit(o *op) {
	n := o.node
	if c.program(n); n.body == nil {
		return
	}
	o.size, o.mask = 4, 3
	if size, ok := n.body.fixedSize(); ok && n.body.flattens() {
		o.code, o.size, o.inner = opConstant, 4+size, []program{n.body.placed(o.off, o.leaves[0].path)}
		o.putWord(unsafe.Of(&o.header), uint32(size))
		return
	}
	o.code, o.content, o.hasLength, o.skipsRest = opDelimited, n.body.first(), true, n.extensibility == xtypes.Appendable
	if n.kind == kindUnion { // whose writer may lack the case; see decoder.union
		o.minLen = uint32(n.body[0].size) + 1
	}
}

// fixedSize returns the bytes that ops take after a DHEADER, if that is always the same and
// small. An inner DHEADER rules it out: the writer's may differ, and must then meet the outer's end.
func (ops program) fixedSize() (size uintptr, ok bool) {
	for i := range ops {
		if o := &ops[i]; o.code >= opConstant || size+o.size > math.MaxUint16 {
			return 0, false
		}
		_, size = ops[i].place(size)
	}
	return size, true
}

// memberOp returns an op that locates m in the record at off.
func (c *compiler) memberOp(code opcode, m *member, off uintptr, leaves []leaf) op {
	if !m.node.recursive {
		c.program(m.node) // for the leaves that clears lists
	}
	clears, _ := clearings{}.with(m.node, 0, 1)
	return op{
		clears: clears, code: code, swap: c.swaps(), node: m.node, leaves: leaves,
		presence: m.Presence, off: off + m.Offset, flag: off + m.FlagOffset,
	}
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
		o := c.memberOp(opMember, m, 0, []leaf{{path: m.Name, owner: n, member: i}})
		header := c.headerOf(m.header, m.scalarSize)
		o.id, o.size, o.header = m.header.ID, uintptr(len(header)), unsafe.Load32(unsafe.Base(header))
		o.clearsEarly = m.clearsEarly()
		if scalar := m.scalar(); scalar != nil && o.size == 4 && (scalar.size == 1 || !o.swap) {
			flipped := c.headerOf(wire.Member{ID: o.id, MustUnderstand: !m.header.MustUnderstand}, m.scalarSize)
			o.code, o.width, o.bound, o.isParameter = opScalarMember, uint8(scalar.size), uintptr(scalar.greatest()), !n.delimited
			o.size, o.mask = o.size+uintptr(scalar.size), uintptr(o.header^unsafe.Load32(unsafe.Base(flipped)))
			ops = append(ops, o)
		} else if n.delimited {
			o.content, o.hasLength = c.linked(c.contentOf(m.node, 0, ""), nil).first(), o.size > 4
			ops = append(ops, o)
		} else {
			ops = append(ops, op{code: opWalk, leaves: o.leaves})
		}
	}
	if !n.delimited { // one more op finds the sentinel
		ops = append(ops, op{code: opWalk, leaves: []leaf{{owner: n, member: len(n.members)}}})
	}
	return c.linked(ops, nil)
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
