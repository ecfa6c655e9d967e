package plan

import (
	"github.com/cdr/cdr/unsafe"
	"github.com/cdr/cdr/xtypes"
)

// execute follows ops from o to the end of their program, or to an error.
func (e *encoder) execute(o *op, c cursor) cursor {
	inline(func() {
		// A call before the loop has the compiler leave the cursor in its registers.
		for o, c = o.write(o, c.value, c.base, c.pos, c.end, e); o != nil; {
			o, c = o.write(o, c.value, c.base, c.pos, c.end, e)
		}
	})
	return c
}

// each executes a program for count values in a row, at least 1, from c.value on. It returns
// how many it did not complete, which is 0 unless there was an error.
func (e *encoder) each(first *op, c cursor, count int, stride uintptr) (cursor, int) {
	inlineLoop(func() {
		for {
			if c = e.execute(first, c); e.Err != nil {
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
func (e *encoder) run(first *op, p unsafe.Pointer, count int, stride uintptr) int {
	c, left := unsafe.HideOf(e).each(first, e.cursor(unsafe.Hide(p)), count, stride)
	if left == 0 {
		e.moveTo(c)
	}
	return left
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
