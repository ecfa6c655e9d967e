package plan

import (
	"math/bits"

	"github.com/cdr/cdr/unsafe"
)

// run executes a program for count values that lie stride apart from p. It returns the
// number of values that it did not complete, which is 0 unless there was an error.
//
// It addresses the input from a base b that is aligned like the origin, and keeps
// pos <= end. Each op checks that its last byte is before end, and only then reads.
func (d *decoder) run(ops []op, p unsafe.Pointer, count int, stride uintptr) int {
	if len(ops) == 0 || count == 0 {
		return 0
	}
	o := &ops[0]
	b, pos, end := d.window()
	for {
		at := (pos + o.mask) &^ o.mask
		next := at + o.size
		dst := unsafe.Add(p, o.off)
		if next > end {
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
			unsafe.Copy(dst, unsafe.Add(b, at), int(o.size))
		case opSwap2:
			unsafe.Store16(dst, bits.ReverseBytes16(unsafe.Load16(unsafe.Add(b, at))))
		case opSwap4:
			unsafe.Store32(dst, bits.ReverseBytes32(unsafe.Load32(unsafe.Add(b, at))))
		case opSwap8:
			unsafe.Store64(dst, bits.ReverseBytes64(unsafe.Load64(unsafe.Add(b, at))))
		case opSwap:
			unsafe.Swap(dst, unsafe.Add(b, at), int(o.size), int(o.width))
		case opBool:
			v := *(*byte)(unsafe.Add(b, at))
			if v > 1 {
				goto slow
			}
			*(*byte)(dst) = v
		case opEnum32:
			v := o.wire32(unsafe.Load32(unsafe.Add(b, at)))
			if v >= o.bound {
				goto slow
			}
			unsafe.Store32(dst, v)
		case opCopy8ThenString:
			unsafe.Store64(dst, unsafe.Load64(unsafe.Add(b, at)))
			o, pos, at, next = o.next(), next, next, next+4
			if dst = unsafe.Add(p, o.off); next > end {
				goto slow
			}
			fallthrough
		case opString:
			n := uintptr(o.wire32(unsafe.Load32(unsafe.Add(b, at))) - 1)
			room := end - next
			if n >= room || n > uintptr(o.bound) {
				goto slow
			}
			from, held := unsafe.Add(b, next), (*string)(dst)
			if next += n + 1; *(*byte)(unsafe.Add(from, n)) != 0 {
				goto slow
			}
			if n == uintptr(len(*held)) {
				old := unsafe.StringBase(*held)
				switch {
				case n-8 <= shortText-8:
					second, third, fourth := wordOffsets(n)
					if checkWord(from, old, 0)|checkWord(from, old, second)|checkWord(from, old, third)|checkWord(from, old, fourth) == 0 {
						goto done
					}
				case n-4 < 4:
					if checkHalf(from, old, 0)|checkHalf(from, old, n-4) == 0 {
						goto done
					}
				case n == 0, n < 4 && checkByte(from, old, 0)|checkByte(from, old, n/2)|checkByte(from, old, n-1) == 0:
					goto done
				}
			}
			// New short text moves as one block, of which the slab keeps only the text.
			if s := d.slab; n <= shortText && room >= shortText && s != nil && s.Room >= shortText {
				to, mask := s.Next(), unsafe.Add(unsafe.Pointer(&textMasks), shortText-n)
				if maskedWord(to, from, mask, 0)|maskedWord(to, from, mask, 8)|maskedWord(to, from, mask, 16)|maskedWord(to, from, mask, 24) == 0 {
					s.Room -= n
					*held = unsafe.String(to, int(n))
					break
				}
			}
			if !d.newText(held, from, int(n)) {
				goto slow
			}
		case opBulk:
			n := o.wire32(unsafe.Load32(unsafe.Add(b, at)))
			size, first := uint64(n)*uint64(o.node.stride), next
			if n > 0 {
				mask := uintptr(o.node.elem.dense.align - 1)
				first = (next + mask) &^ mask
			}
			if n > o.bound || uint64(first)+size > uint64(end) {
				goto slow
			}
			s := (*unsafe.Slice)(dst)
			if next = first + uintptr(size); n == 0 {
				truncate(o.node, s)
			} else if from := unsafe.Add(b, first); !d.zeroCopy && d.canReuse(o.node, s, int(n)) {
				s.Len = int(n)
				unsafe.Copy(s.Data, from, int(size))
			} else {
				d.newDense(o.node, s, from, int(n))
			}
		case opSequence:
			n := o.wire32(unsafe.Load32(unsafe.Add(b, at)))
			s, elem := (*unsafe.Slice)(dst), o.node.elem
			if n > o.bound || uint64(n)*uint64(elem.minSize) > uint64(end-next) {
				goto slow
			}
			if n == 0 {
				truncate(o.node, s)
				break
			}
			d.seek(next)
			if !d.resize(o.node, s, int(n)) || !d.each(o.node, s.Data, s.Len) {
				d.path.in(o.leaves[0].path)
				return count
			}
			b, next, end = d.window()
		case opCall:
			if d.seek(pos); !d.value(o.node, dst) {
				d.path.in(o.leaves[0].path)
				return count
			}
			b, next, end = d.window()
		default:
			goto slow
		}
	done:
		if pos = next; !o.last {
			o = o.next()
			continue
		}
		if count--; count == 0 {
			d.seek(pos)
			return 0
		}
		o, p = &ops[0], unsafe.Add(p, stride)
		continue
	slow:
		if d.seek(pos); !d.leaves(o.leaves, p) {
			if d.Err == nil { // an appendable struct ended early
				return 0
			}
			return count
		}
		b, next, end = d.window()
		goto done
	}
}

// window returns the input as run addresses it.
func (d *decoder) window() (b unsafe.Pointer, pos, end uintptr) {
	skip := d.Origin & 7
	return unsafe.Base(d.Buf[skip:len(d.Buf):len(d.Buf)]), uintptr(d.Pos - skip), uintptr(d.End - skip)
}

// seek takes back a position from run.
func (d *decoder) seek(pos uintptr) { d.Pos = int(pos) + d.Origin&7 }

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
