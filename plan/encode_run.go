package plan

import (
	"math/bits"
	"strings"

	"github.com/cdr/cdr/unsafe"
)

// run executes a program for count values that lie stride apart from p. It returns the
// number of values that it did not complete, which is 0 unless there was an error.
//
// It addresses the buffer from a base b that is aligned like the origin, and keeps
// pos <= end. Each op checks that its last byte is before end, and only then writes. It
// zeroes its padding with one store as wide as its alignment, which its own bytes cover,
// so nothing past the payload is ever touched.
func (e *encoder) run(ops []op, p unsafe.Pointer, count int, stride uintptr) int {
	if len(ops) == 0 || count == 0 {
		return 0
	}
	o := &ops[0]
	b, pos, end := e.window()
	for {
		at := (pos + o.mask) &^ o.mask
		next := at + o.size
		src := unsafe.Add(p, o.off)
		if next > end {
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
			unsafe.Copy(unsafe.Add(b, at), src, int(o.size))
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
			unsafe.Swap(unsafe.Add(b, at), src, int(o.size), int(o.width))
		case opEnum32:
			v := unsafe.Load32(src)
			if v >= o.bound {
				goto slow
			}
			unsafe.Store32(unsafe.Add(b, pos), 0)
			unsafe.Store32(unsafe.Add(b, at), o.wire32(v))
		case opCopy8ThenString:
			unsafe.Store64(unsafe.Add(b, pos), 0)
			unsafe.Store64(unsafe.Add(b, at), unsafe.Load64(src))
			o, pos, at, next = o.next(), next, next, next+4
			src = unsafe.Add(p, o.off)
			fallthrough
		case opString:
			s := *(*string)(src)
			n := uintptr(len(s))
			if next += n + 1; next > end || n > uintptr(o.bound) {
				goto slow
			}
			unsafe.Store32(unsafe.Add(b, pos), 0)
			unsafe.Store32(unsafe.Add(b, at), o.wire32(uint32(n)+1))
			*(*byte)(unsafe.Add(b, next-1)) = 0
			to, from := unsafe.Add(b, at+4), unsafe.StringBase(s)
			var suspect uint64
			switch {
			case n-8 <= shortText-8:
				second, third, fourth := wordOffsets(n)
				suspect = moveWord(to, from, 0) | moveWord(to, from, second) | moveWord(to, from, third) | moveWord(to, from, fourth)
			case n-4 < 4:
				suspect = uint64(moveHalf(to, from, 0) | moveHalf(to, from, n-4))
			case n-1 < 3:
				suspect = uint64(moveByte(to, from, 0) | moveByte(to, from, n/2) | moveByte(to, from, n-1))
			case n > 0:
				unsafe.Copy(to, from, len(s))
				suspect = highBits
			}
			if suspect&highBits != 0 && strings.IndexByte(s, 0) >= 0 {
				goto slow
			}
		case opBulk:
			s := (*unsafe.Slice)(src)
			size, first := uintptr(s.Len)*o.node.stride, next
			if size > 0 {
				mask := uintptr(o.node.elem.dense.align - 1)
				first = (next + mask) &^ mask
			}
			if next = first + size; next > end || uint(s.Len) > uint(o.bound) {
				goto slow
			}
			unsafe.Store32(unsafe.Add(b, pos), 0)
			unsafe.Store32(unsafe.Add(b, first-4), 0) // the padding, or else the length's place
			unsafe.Store32(unsafe.Add(b, at), o.wire32(uint32(s.Len)))
			if size > 0 {
				unsafe.Copy(unsafe.Add(b, first), s.Data, int(size))
			}
		case opSequence:
			s := (*unsafe.Slice)(src)
			if uint(s.Len) > uint(o.bound) {
				goto slow
			}
			unsafe.Store32(unsafe.Add(b, pos), 0)
			unsafe.Store32(unsafe.Add(b, at), o.wire32(uint32(s.Len)))
			if s.Len == 0 {
				break
			}
			e.seek(next)
			if left := e.run(o.node.elem.ops, s.Data, s.Len, o.node.stride); left > 0 {
				e.path.at(s.Len - left)
				e.path.in(o.leaves[0].path)
				return count
			}
			b, next, end = e.window()
		case opCall:
			if e.seek(pos); !e.value(o.node, src) {
				e.path.in(o.leaves[0].path)
				return count
			}
			b, next, end = e.window()
		default:
			goto slow
		}
	done:
		if pos = next; !o.last {
			o = o.next()
			continue
		}
		if count--; count == 0 {
			e.seek(pos)
			return 0
		}
		o, p = &ops[0], unsafe.Add(p, stride)
		continue
	slow:
		if e.seek(pos); !e.leaves(o.leaves, p) {
			return count
		}
		b, next, end = e.window()
		goto done
	}
}

// window returns the buffer as run addresses it.
func (e *encoder) window() (b unsafe.Pointer, pos, end uintptr) {
	skip := e.Origin & 7
	return unsafe.Base(e.Buf[skip:]), uintptr(e.Pos - skip), uintptr(len(e.Buf) - skip)
}

// seek takes back a position from run.
func (e *encoder) seek(pos uintptr) { e.Pos = int(pos) + e.Origin&7 }

// leaves does an op's work with the walker.
func (e *encoder) leaves(leaves []leaf, p unsafe.Pointer) bool {
	for i := range leaves {
		if l := &leaves[i]; !e.value(l.node, unsafe.Add(p, l.off)) {
			return e.path.in(l.path)
		}
	}
	return true
}
