package plan

import (
	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/unsafe"
	"github.com/cdr/cdr/xtypes"
)

// run executes ops from o on for count values in a row, at least 1, the first at p. It
// returns how many it did not complete, which is 0 unless there was an error.
func (d *decoder) run(o *op, p unsafe.Pointer, count int) int {
	return d.resume(o, p, count, ready)
}

// resume is run from an op at which the loop may have halted.
func (d *decoder) resume(o *op, p unsafe.Pointer, count int, why halt) int {
	for {
		switch {
		case why == ready:
		case d.step(o, p, why):
			if o = o.last().next(); o.code == opEnd && count == 1 {
				return 0
			}
		case d.Err == nil: // the walker has finished the struct
			return 0
		default:
			return count
		}
		if o.code == opWalk { // which would halt at once
			why = refused
			continue
		}
		var pos uintptr
		b, shift := window(d.Buf, d.Pos, d.End, d.Origin)
		d.packet = d.Buf
		o, p, count, pos, why = readOps(o, p, count, b, uintptr(d.Pos-shift), uintptr(d.End-shift), &d.heap)
		if d.Pos = int(pos) + shift; why == finished {
			return 0
		}
	}
}

// step completes the op at which the loop halted. Its result is as for leaves.
func (d *decoder) step(o *op, p unsafe.Pointer, why halt) bool {
	if why == refused {
		return d.leaves(o.leaves, p)
	}
	dst, head := unsafe.Add(p, o.off), unsafe.Add(unsafe.Base(d.Buf), uintptr(d.Pos)-o.size)
	switch o.code {
	case opCopy, opSwap:
		block{width: int(o.width)}.copy(dst, head, int(o.size))
		return true
	case opDelimited:
		return d.delimited(o.node, dst, int(o.word(head))) || d.path.in(o.leaves[0].path)
	}
	s, count := (*unsafe.Slice)(dst), int(o.word(head))
	if o.code != opBulk {
		return d.resize(o.node, s, count) && d.elements(o.node, s.Data, count) || d.path.in(o.leaves[0].path)
	}
	start, size := d.Pos+wire.Padding(d.Pos-d.Origin, int(o.mask)+1), count*int(o.stride)
	if count == 0 || size > d.End-start {
		return d.slice(o.node, s, count) || d.path.in(o.leaves[0].path)
	}
	d.Pos = start + size
	d.setDense(o.node, s, unsafe.Add(unsafe.Base(d.Buf), uintptr(start)), count)
	return true
}

// leaves does an op's work with the walker. It also returns false, with no error, when it
// has read the rest of a struct whose members are not those of the reader's type.
func (d *decoder) leaves(leaves []leaf, p unsafe.Pointer) bool {
	for i := range leaves {
		switch l := &leaves[i]; {
		case l.owner != nil && l.owner.extensibility == xtypes.Mutable:
			return d.inOrder(l.owner, p, l.member)
		case l.owner != nil && d.endsBefore(&l.owner.members[l.member]):
			d.defaultMembers(l.owner.members[l.member:], p)
			return false
		default:
			if d.tracer.push(l.path); !d.value(l.node, unsafe.Add(p, l.off)) {
				return d.path.in(l.path)
			}
			d.tracer.pop()
		}
	}
	return true
}

// inOrder reads member i of a mutable struct if it comes next, or clears it if it may.
// Else it reads the rest of the struct and returns false.
func (d *decoder) inOrder(n *node, p unsafe.Pointer, i int) bool {
	switch {
	case i == len(n.members):
	case d.IsNext(n.members[i].header):
		_, outer, ok := d.NextMember()
		return ok && (d.member(&n.members[i], p, outer) || d.path.in(n.members[i].Name))
	case n.members[i].clearsEarly():
		zeroMember(&n.members[i], p)
		return true
	}
	d.mutable(n, p, i)
	return false
}

// delimited completes opDelimited, whose DHEADER has been read and checked.
func (d *decoder) delimited(n *node, p unsafe.Pointer, length int) bool {
	switch outer := d.Enter(length); {
	case n.kind == kindSequence:
		return d.run(&n.body[0], p, 1) == 0 && d.LeaveFull(outer)
	case n.extensibility == xtypes.Mutable:
		return d.mutableBody(n, p) && d.Leave(outer)
	default:
		return d.run(&n.body[0], p, 1) == 0 && d.Leave(outer)
	}
}

// mutableBody reads a mutable struct by its program, and then any members that follow.
// In XCDR1 the program's last op does that.
func (d *decoder) mutableBody(n *node, p unsafe.Pointer) bool {
	return d.run(&n.body[0], p, 1) == 0 && (!n.delimited || d.Left() == 0 || d.mutable(n, p, len(n.members)))
}
