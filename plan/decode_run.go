package plan

import (
	"math/bits"

	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/unsafe"
	"github.com/cdr/cdr/xtypes"
)

// run executes the program at first for count values, at least 1, that lie stride apart
// from p. It returns how many it did not complete, which is 0 unless there was an error.
//
// Each op checks that its last byte is before d.End, and only then reads. The position
// lives in d.Pos across every call, which spares the compiler from saving it on each turn
// of the loop.
func (d *decoder) run(first *op, p unsafe.Pointer, count int, stride uintptr) int {
	pos := uintptr(d.Pos)
	for {
		for o := first; o.code != opEnd; o = o.next() {
			at := aligned(pos, d.Origin, o.mask)
			next := at + o.size
			b, dst := unsafe.Base(d.Buf), unsafe.Add(p, o.off)
			if next > uintptr(d.End) {
				goto slow
			}
			switch o.code {
			case opCopy1:
				*(*byte)(dst) = *(*byte)(unsafe.Add(b, at))
			case opCopy3:
				unsafe.Store16(dst, unsafe.Load16(unsafe.Add(b, at)))
				unsafe.Store16(unsafe.Add(dst, o.size-2), unsafe.Load16(unsafe.Add(b, next-2)))
			case opCopy7:
				unsafe.Store32(dst, unsafe.Load32(unsafe.Add(b, at)))
				unsafe.Store32(unsafe.Add(dst, o.size-4), unsafe.Load32(unsafe.Add(b, next-4)))
			case opCopy16:
				unsafe.Store64(dst, unsafe.Load64(unsafe.Add(b, at)))
				unsafe.Store64(unsafe.Add(dst, o.size-8), unsafe.Load64(unsafe.Add(b, next-8)))
			case opCopy32:
				unsafe.Copy16(dst, unsafe.Add(b, at))
				unsafe.Copy16(unsafe.Add(dst, o.size-16), unsafe.Add(b, next-16))
			case opCopy64:
				copy64(dst, unsafe.Add(b, at), o.size)
			case opCopy:
				d.Pos = int(next)
				unsafe.Copy(dst, unsafe.Add(b, at), int(o.size))
				goto resume
			case opSwap2:
				unsafe.Store16(dst, bits.ReverseBytes16(unsafe.Load16(unsafe.Add(b, at))))
			case opSwap4:
				unsafe.Store32(dst, bits.ReverseBytes32(unsafe.Load32(unsafe.Add(b, at))))
			case opSwap8:
				unsafe.Store64(dst, bits.ReverseBytes64(unsafe.Load64(unsafe.Add(b, at))))
			case opSwap:
				d.Pos = int(next)
				unsafe.Swap(dst, unsafe.Add(b, at), int(o.size), int(o.width))
				goto resume
			case opBool:
				v := *(*byte)(unsafe.Add(b, at))
				if v > 1 {
					goto slow
				}
				*(*byte)(dst) = v
			case opEnum32:
				v := o.word(unsafe.Add(b, at))
				if v >= o.bound {
					goto slow
				}
				unsafe.Store32(dst, v)
			case opCopy8ThenStrings:
				unsafe.Store64(dst, unsafe.Load64(unsafe.Add(b, at)))
				o, pos = o.next(), next
				dst = unsafe.Add(p, o.off)
				fallthrough
			case opStrings:
				if next = d.strings(o, dst, o.count, pos); next == 0 {
					goto slow
				}
			case opBulk:
				n, s := o.word(unsafe.Add(b, at)), (*unsafe.Slice)(dst)
				if n == 0 {
					if s.Len = 0; unsafe.EverBorrowed() {
						d.Pos = int(next)
						empty(o.node, s)
						goto resume
					}
					break
				}
				start, total := aligned(next, d.Origin, o.elemMask), uint64(n)*uint64(o.stride)
				if n > o.bound || uint64(start)+total > uint64(d.End) {
					goto slow
				}
				from, size := unsafe.Add(b, start), uintptr(total)
				if next = start + size; int(n) > s.Cap || d.zeroCopy || unsafe.EverBorrowed() || d.overlaps(s.Data, size) || size >= longBlock {
					d.Pos = int(next)
					d.setDense(o.node, s, from, int(n))
					goto resume
				}
				if s.Len = int(n); size-16 > shortBlock-16 {
					d.Pos = int(next)
					unsafe.Copy(s.Data, from, int(size))
					goto resume
				}
				copyShort(s.Data, from, size)
			case opSequence:
				n, s := o.word(unsafe.Add(b, at)), (*unsafe.Slice)(dst)
				if n == 0 {
					if s.Len == 0 && !unsafe.EverBorrowed() {
						break
					}
					d.Pos = int(next)
					empty(o.node, s)
					goto resume
				}
				if n > o.bound || uint64(n)*uint64(o.node.elem.minSize) > uint64(uintptr(d.End)-next) {
					goto slow
				}
				if d.Pos = int(next); !d.resize(o.node, s, int(n)) || !d.elements(o.node, s.Data, s.Len) {
					goto fail
				}
				goto resume
			case opDelimited:
				length := uintptr(o.word(unsafe.Add(b, at)))
				if length > uintptr(d.End)-next {
					goto slow
				}
				if d.Pos = int(next); !d.delimited(o, dst, int(length)) {
					goto fail
				}
				goto resume
			case opOptional:
				m, present := &o.node.members[0], *(*byte)(unsafe.Add(b, at))
				if present > 1 {
					goto slow
				}
				if d.Pos = int(next); present == 0 {
					zeroMember(m, dst)
				} else if m.markPresent(dst); d.run(&m.node.ops[0], m.in(dst), 1, 0) > 0 {
					goto fail
				}
				goto resume
			case opPointer, opCall:
				if d.Pos = int(pos); !d.value(o.node, dst) {
					goto fail
				}
				goto resume
			default:
				goto slow
			}
			pos = next
			continue
		slow:
			if d.Pos = int(pos); !d.leaves(o.leaves, p) {
				if d.Err == nil { // an appendable struct ended early
					return 0
				}
				return count
			}
		resume:
			pos = uintptr(d.Pos)
			continue
		fail:
			d.path.in(o.leaves[0].path)
			return count
		}
		if count--; count == 0 {
			d.Pos = int(pos)
			return 0
		}
		p = unsafe.Add(p, stride)
	}
}

// leaves does an op's work with the walker. It also returns false, with no error, when
// the input of an appendable struct ends and the remaining members took their defaults.
func (d *decoder) leaves(leaves []leaf, p unsafe.Pointer) bool {
	for i := range leaves {
		l := &leaves[i]
		if l.owner != nil && d.endsBefore(&l.owner.members[l.member]) {
			d.defaultMembers(l.owner.members[l.member:], p)
			return false
		}
		if d.tracer.push(l.path); !d.value(l.node, unsafe.Add(p, l.off)) {
			return d.path.in(l.path)
		}
		d.tracer.pop()
	}
	return true
}

// delimited completes opDelimited, whose DHEADER has been read and checked.
func (d *decoder) delimited(o *op, p unsafe.Pointer, length int) bool {
	switch n, outer := o.node, d.Enter(length); {
	case n.kind == kindSequence:
		return d.sequence(n, (*unsafe.Slice)(p)) && d.LeaveFull(outer)
	case n.extensibility == xtypes.Mutable:
		return d.inOrder(o, p) && d.Leave(outer)
	default:
		return d.run(&n.evolving[0], p, 1, 0) == 0 && d.Leave(outer)
	}
}

// inOrder reads an XCDR2 mutable struct for as long as its members come as declared, and
// leaves the rest, if any, to the walker.
func (d *decoder) inOrder(o *op, p unsafe.Pointer) bool {
	n := o.node
	for i := range n.members {
		m := &n.members[i]
		at, b, end := aligned(uintptr(d.Pos), d.Origin, 3), unsafe.Base(d.Buf), uintptr(d.End)
		var header uint32
		if at+4 < end {
			header = o.word(unsafe.Add(b, at))
		}
		if at+4 >= end || !m.header.Matches(header) {
			if m.Presence == Always {
				return d.mutable(n, p, i)
			}
			zeroMember(m, p)
			continue
		}
		start, length := at+4, wire.ScalarLength(header)
		if length == 0 && start+4 <= end {
			var skip uint64
			skip, length = wire.StatedLength(header, o.word(unsafe.Add(b, start)))
			start += uintptr(skip)
		}
		if length == 0 || length > uint64(end-start) {
			return d.mutable(n, p, i)
		}
		m.markPresent(p)
		if from := unsafe.Add(b, start); length == uint64(m.quick) && (m.node.kind != kindBool || *(*byte)(from) <= 1) {
			copyNumber(m.in(p), from, m.quick)
			d.Pos = int(start + m.quick)
			continue
		}
		d.Pos = int(start)
		if outer := d.Enter(int(length)); d.run(&m.node.ops[0], m.in(p), 1, 0) > 0 || !d.LeaveFull(outer) {
			return d.path.in(m.Name)
		}
	}
	return d.Left() == 0 || d.mutable(n, p, len(n.members))
}
