package plan

import (
	"math/bits"

	"github.com/cdr/cdr/unsafe"
	"github.com/cdr/cdr/xtypes"
)

// run executes the program at first for count values, at least 1, that lie stride apart
// from p. It returns how many it did not complete, which is 0 unless there was an error.
//
// Each op checks that its last byte is in the buffer, and only then writes. It zeroes its
// padding with one store as wide as its alignment, which its own bytes cover, so nothing
// past the payload is ever touched. The position lives in e.Pos across every call, which
// spares the compiler from saving it on each turn of the loop.
func (e *encoder) run(first *op, p unsafe.Pointer, count int, stride uintptr) int {
	pos := uintptr(e.Pos)
	for {
		for o := first; o.code != opEnd; o = o.next() {
			at := aligned(pos, e.Origin, o.mask)
			next := at + o.size
			b, src := unsafe.Base(e.Buf), unsafe.Add(p, o.off)
			if next > uintptr(len(e.Buf)) {
				goto slow
			}
			switch o.code {
			case opCopy1, opBool:
				*(*byte)(unsafe.Add(b, at)) = *(*byte)(src)
			case opCopy3:
				*(*byte)(unsafe.Add(b, pos)) = 0
				unsafe.Store16(unsafe.Add(b, at), unsafe.Load16(src))
				unsafe.Store16(unsafe.Add(b, next-2), unsafe.Load16(unsafe.Add(src, o.size-2)))
			case opCopy7:
				unsafe.Store32(unsafe.Add(b, pos), 0)
				unsafe.Store32(unsafe.Add(b, at), unsafe.Load32(src))
				unsafe.Store32(unsafe.Add(b, next-4), unsafe.Load32(unsafe.Add(src, o.size-4)))
			case opCopy16:
				unsafe.Store64(unsafe.Add(b, pos), 0)
				unsafe.Store64(unsafe.Add(b, at), unsafe.Load64(src))
				unsafe.Store64(unsafe.Add(b, next-8), unsafe.Load64(unsafe.Add(src, o.size-8)))
			case opCopy32:
				unsafe.Store64(unsafe.Add(b, pos), 0)
				unsafe.Copy16(unsafe.Add(b, at), src)
				unsafe.Copy16(unsafe.Add(b, next-16), unsafe.Add(src, o.size-16))
			case opCopy64:
				unsafe.Store64(unsafe.Add(b, pos), 0)
				copy64(unsafe.Add(b, at), src, o.size)
			case opCopy:
				unsafe.Store64(unsafe.Add(b, pos), 0)
				e.Pos = int(next)
				unsafe.Copy(unsafe.Add(b, at), src, int(o.size))
				goto resume
			case opSwap2:
				*(*byte)(unsafe.Add(b, pos)) = 0
				unsafe.Store16(unsafe.Add(b, at), bits.ReverseBytes16(unsafe.Load16(src)))
			case opSwap4:
				unsafe.Store32(unsafe.Add(b, pos), 0)
				unsafe.Store32(unsafe.Add(b, at), bits.ReverseBytes32(unsafe.Load32(src)))
			case opSwap8:
				unsafe.Store64(unsafe.Add(b, pos), 0)
				unsafe.Store64(unsafe.Add(b, at), bits.ReverseBytes64(unsafe.Load64(src)))
			case opSwap: // at least 4 bytes, and 8 if it aligns to 8
				unsafe.Store32(unsafe.Add(b, pos), 0)
				unsafe.Store32(unsafe.Add(b, pos+o.mask&4), 0)
				e.Pos = int(next)
				unsafe.Swap(unsafe.Add(b, at), src, int(o.size), int(o.width))
				goto resume
			case opEnum32:
				v := unsafe.Load32(src)
				if v >= o.bound {
					goto slow
				}
				unsafe.Store32(unsafe.Add(b, pos), 0)
				o.putWord(unsafe.Add(b, at), v)
			case opCopy8ThenStrings:
				unsafe.Store64(unsafe.Add(b, pos), 0)
				unsafe.Store64(unsafe.Add(b, at), unsafe.Load64(src))
				o, pos = o.next(), next
				src = unsafe.Add(p, o.off)
				fallthrough
			case opStrings:
				if next = e.strings(o, src, o.count, pos); next == 0 {
					goto slow
				}
			case opBulk:
				s := (*unsafe.Slice)(src)
				if s.Len == 0 {
					unsafe.Store32(unsafe.Add(b, pos), 0)
					unsafe.Store32(unsafe.Add(b, at), 0)
					break
				}
				start, size := aligned(next, e.Origin, o.elemMask), uintptr(s.Len)*o.stride
				if next = start + size; next > uintptr(len(e.Buf)) || uint(s.Len) > uint(o.bound) || size >= longBlock {
					goto slow
				}
				unsafe.Store32(unsafe.Add(b, pos), 0)
				unsafe.Store32(unsafe.Add(b, start-4), 0) // the padding, or else the length's place
				o.putWord(unsafe.Add(b, at), uint32(s.Len))
				if size-16 > shortBlock-16 {
					e.Pos = int(next)
					unsafe.Copy(unsafe.Add(b, start), s.Data, int(size))
					goto resume
				}
				copyShort(unsafe.Add(b, start), s.Data, size)
			case opSequence:
				s := (*unsafe.Slice)(src)
				if uint(s.Len) > uint(o.bound) {
					goto slow
				}
				unsafe.Store32(unsafe.Add(b, pos), 0)
				if o.putWord(unsafe.Add(b, at), uint32(s.Len)); s.Len > 0 {
					if e.Pos = int(next); !e.elements(o.node, s.Data, s.Len) {
						goto fail
					}
					goto resume
				}
			case opDelimited:
				unsafe.Store32(unsafe.Add(b, pos), 0)
				if e.Pos = int(next); !e.delimited(o, src) {
					goto fail
				}
				goto resume
			case opOptional:
				m := &o.node.members[0]
				if *(*bool)(unsafe.Add(b, at)) = m.present(src); m.present(src) {
					if e.Pos = int(next); e.run(&m.node.ops[0], m.in(src), 1, 0) > 0 {
						goto fail
					}
					goto resume
				}
			case opPointer:
				target := *(*unsafe.Pointer)(src)
				if target == nil {
					goto slow
				}
				if e.Pos = int(pos); e.run(&o.node.elem.ops[0], target, 1, 0) > 0 {
					goto fail
				}
				goto resume
			case opCall:
				if e.Pos = int(pos); !e.value(o.node, src) {
					goto fail
				}
				goto resume
			default:
				goto slow
			}
			pos = next
			continue
		slow:
			if e.Pos = int(pos); !e.leaves(o.leaves, p) {
				return count
			}
		resume:
			pos = uintptr(e.Pos)
			continue
		fail:
			e.path.in(o.leaves[0].path)
			return count
		}
		if count--; count == 0 {
			e.Pos = int(pos)
			return 0
		}
		p = unsafe.Add(p, stride)
	}
}

// leaves does an op's work with the walker.
func (e *encoder) leaves(leaves []leaf, p unsafe.Pointer) bool {
	for i := range leaves {
		if l := &leaves[i]; !e.value(l.node, unsafe.Add(p, l.off)) {
			return e.path.in(l.path)
		}
	}
	return true
}

// delimited completes opDelimited, whose DHEADER ends at e.Pos.
func (e *encoder) delimited(o *op, p unsafe.Pointer) (ok bool) {
	start := e.Offset()
	switch n := o.node; {
	case n.kind == kindSequence:
		ok = e.sequence(n, (*unsafe.Slice)(p))
	case n.extensibility == xtypes.Mutable:
		ok = e.inOrder(o, p)
	default:
		ok = e.run(&n.body[0], p, 1, 0) == 0
	}
	return ok && e.endLength(o, start)
}

// endLength is EndLength, with the usual case in place.
func (e *encoder) endLength(o *op, start int) bool {
	if length := e.Pos - start; e.Dropped == 0 && length < 1<<30 {
		o.putWord(unsafe.Add(unsafe.Base(e.Buf), uintptr(start-4)), uint32(length))
		return true
	}
	e.EndLength(start)
	return e.Err == nil
}

// inOrder writes the members of an XCDR2 mutable struct.
func (e *encoder) inOrder(o *op, p unsafe.Pointer) bool {
	for i := range o.node.members {
		m := &o.node.members[i]
		if !m.present(p) {
			continue
		}
		pos := uintptr(e.Pos)
		at, b, src := aligned(pos, e.Origin, 3), unsafe.Base(e.Buf), m.in(p)
		if at+12 > uintptr(len(e.Buf)) {
			if !e.member(m, m.header, p) {
				return e.path.in(m.Name)
			}
			continue
		}
		unsafe.Store32(unsafe.Add(b, pos), 0)
		unsafe.Store32(unsafe.Add(b, at), m.emHeader)
		switch e.Pos = int(at + 4 + m.quick); {
		case m.quick > 0:
			copyNumber(unsafe.Add(b, at+4), src, m.quick)
		case m.hasLength:
			e.Pos += 4
			if start := e.Offset(); e.run(&m.node.ops[0], src, 1, 0) > 0 || !e.endLength(o, start) {
				return e.path.in(m.Name)
			}
		case e.run(&m.node.ops[0], src, 1, 0) > 0:
			return e.path.in(m.Name)
		}
	}
	return true
}
