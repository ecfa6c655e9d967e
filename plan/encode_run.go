package plan

import (
	"github.com/cdr/cdr/unsafe"
	"github.com/cdr/cdr/xtypes"
)

// execute follows ops from o to the end of their program, or to an error.
func (e *encoder) execute(o *op, c cursor) cursor {
	inline(func() {
		if o != nil { // A call before the loop has the compiler leave the cursor in its registers.
			for o, c = o.write(o, c.value, c.base, c.pos, c.end, e); o != nil; {
				o, c = o.write(o, c.value, c.base, c.pos, c.end, e)
			}
		}
	})
	return c
}

// run executes a program for count values in a row, at least 1, the first at p. It returns
// how many it did not complete, which is 0 unless there was an error.
func (e *encoder) run(first *op, p unsafe.Pointer, count int, stride uintptr) int {
	c := e.cursor(unsafe.Hide(p))
	for {
		if c = unsafe.HideOf(e).execute(first, c); e.Err != nil {
			return count
		}
		if count--; count == 0 {
			e.moveTo(c)
			return 0
		}
		c.value = unsafe.Add(c.value, stride)
	}
}

// runOne is run for one value, and reports success.
func (e *encoder) runOne(ops program, p unsafe.Pointer) bool { return e.run(ops.first(), p, 1, 0) == 0 }

// cursor hands over from the walker to ops, and moveTo back.
func (e *encoder) cursor(value unsafe.Pointer) cursor {
	return window(value, e.Buf, e.Pos, len(e.Buf), e.Origin)
}

func (e *encoder) moveTo(c cursor) { e.Pos = len(e.Buf) - int(c.end-c.pos) }

// failedIn ends the program after an error in what o stands for.
func (e *encoder) failedIn(o *op) (*op, cursor) {
	e.path.in(o.leaves[0].path)
	return nil, cursor{}
}

// writeLeaves does any op's work with the walker.
func writeLeaves(o *op, value, base unsafe.Pointer, pos, end uintptr, e *encoder) (*op, cursor) {
	if e.moveTo(cursor{value, base, pos, end}); e.leaves(o.leaves, value) {
		return o.next, e.cursor(value)
	}
	return nil, cursor{}
}

func (e *encoder) leaves(leaves []leaf, p unsafe.Pointer) bool {
	for i := range leaves {
		var ok bool
		if l := &leaves[i]; l.owner != nil && l.owner.extensibility == xtypes.Mutable {
			if l.member == len(l.owner.members) { // the sentinel, which composite writes
				return true
			}
			m := &l.owner.members[l.member]
			ok = !m.present(p) || e.member(m, m.header, p)
		} else {
			ok = e.value(l.node, unsafe.Add(p, l.off))
		}
		if !ok {
			return e.path.in(leaves[i].path)
		}
	}
	return true
}
