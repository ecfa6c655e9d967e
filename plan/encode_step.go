package plan

import (
	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/unsafe"
	"github.com/cdr/cdr/xtypes"
)

// run executes ops from o on for count values in a row, at least 1, the first at p. It
// returns how many it did not complete, which is 0 unless there was an error.
func (e *encoder) run(o *op, p unsafe.Pointer, count int) int {
	return e.resume(o, p, count, ready)
}

// resume is run from an op at which the loop may have halted.
func (e *encoder) resume(o *op, p unsafe.Pointer, count int, why halt) int {
	for {
		if why != ready {
			if !e.step(o, p, why) {
				return count
			}
			if o = o.last().next(); o.code == opEnd && count == 1 {
				return 0
			}
		}
		if o.code == opWalk { // which would halt at once
			why = refused
			continue
		}
		var pos uintptr
		b, shift := window(e.Buf, e.Pos, len(e.Buf), e.Origin)
		o, p, count, pos, why = writeOps(o, p, count, b, uintptr(e.Pos-shift), uintptr(len(e.Buf)-shift))
		if e.Pos = int(pos) + shift; why == finished {
			return 0
		}
	}
}

// step completes the op at which the loop halted.
func (e *encoder) step(o *op, p unsafe.Pointer, why halt) bool {
	if why == refused {
		return e.leaves(o.leaves, p)
	}
	src := unsafe.Add(p, o.off)
	switch o.code {
	case opCopy, opSwap:
		block{width: int(o.width)}.copy(unsafe.Base(e.Buf[e.Pos-int(o.size):]), src, int(o.size))
		return true
	case opDelimited:
		return e.delimited(o, src) || e.path.in(o.leaves[0].path)
	}
	s := (*unsafe.Slice)(src)
	if o.code == opBulk {
		start, size := e.Pos+wire.Padding(e.Pos-e.Origin, int(o.mask)+1), s.Len*int(o.stride)
		if size <= len(e.Buf)-start {
			if start > e.Pos {
				*(*bytes4)(e.Buf[e.Pos:]) = bytes4{}
			}
			e.Pos = start + size
			unsafe.CopyBulk(unsafe.Add(unsafe.Base(e.Buf), uintptr(start)), s.Data, size)
			return true
		}
	}
	return e.elements(o.node, s.Data, s.Len) || e.path.in(o.leaves[0].path)
}

// leaves does an op's work with the walker.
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

// delimited completes opDelimited, whose DHEADER ends at e.Pos.
func (e *encoder) delimited(o *op, p unsafe.Pointer) bool {
	start := e.Offset()
	if e.run(&o.node.body[0], p, 1) > 0 {
		return false
	}
	if length := e.Pos - start; e.Dropped == 0 && length < 1<<30 { // the usual case of EndLength
		o.putWord(unsafe.Base(e.Buf[start-4:]), uint32(length))
		return true
	}
	e.EndLength(start)
	return e.Err == nil
}
