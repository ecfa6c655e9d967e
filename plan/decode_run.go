package plan

import (
	"github.com/cdr/cdr/unsafe"
	"github.com/cdr/cdr/xtypes"
)

// execute follows ops from o to the end of their program, or to an error.
func (d *decoder) execute(o *op, c cursor) cursor {
	inline(func() {
		// A call before the loop has the compiler leave the cursor in its registers.
		for o, c = o.read(o, c.value, c.base, c.pos, c.end, d); o != nil; {
			o, c = o.read(o, c.value, c.base, c.pos, c.end, d)
		}
	})
	return c
}

// each executes a program for count values in a row, at least 1, from c.value on. It returns
// how many it did not complete, which is 0 unless there was an error.
func (d *decoder) each(first *op, c cursor, count int, stride uintptr) (cursor, int) {
	inlineLoop(func() {
		for {
			if c = d.execute(first, c); d.Err != nil {
				return
			}
			if count--; count == 0 {
				return
			}
			c.value = unsafe.Add(c.value, stride)
		}
	})
	return c, count
}

// run is each for the walker.
func (d *decoder) run(first *op, p unsafe.Pointer, count int, stride uintptr) int {
	c, left := unsafe.HideOf(d).each(first, d.cursor(unsafe.Hide(p)), count, stride)
	if left == 0 {
		d.moveTo(c)
	}
	return left
}

// runOne is run for one value, and reports success.
func (d *decoder) runOne(ops program, p unsafe.Pointer) bool { return d.run(ops.first(), p, 1, 0) == 0 }

// cursor hands over from the walker to ops, and moveTo back.
func (d *decoder) cursor(value unsafe.Pointer) cursor {
	return window(value, d.Buf, d.Pos, d.End, d.Origin)
}

func (d *decoder) moveTo(c cursor) { d.Pos, d.End = int(c.pos)+d.Origin&7, int(c.end)+d.Origin&7 }

// failedIn ends the program after an error in what o stands for.
func (d *decoder) failedIn(o *op) (*op, cursor) {
	d.path.in(o.leaves[0].path)
	return nil, cursor{}
}

// readLeaves does any op's work with the walker.
func readLeaves(o *op, value, base unsafe.Pointer, pos, end uintptr, d *decoder) (*op, cursor) {
	if d.moveTo(cursor{value, base, pos, end}); d.leaves(o.leaves, value) {
		return o.next, d.cursor(value)
	}
	return nil, d.cursor(value)
}

// leaves also returns false, with no error, when it has read the rest of a struct whose
// members are not those of the reader's type.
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

// mutableBody reads a mutable struct by its program, and then any members that follow.
// In XCDR1 the program's last op does that.
func (d *decoder) mutableBody(n *node, p unsafe.Pointer) bool {
	return d.runOne(n.body, p) && (!n.delimited || d.Left() == 0 || d.mutable(n, p, len(n.members)))
}
