package plan

import (
	"math"
	"math/bits"
	"time"
	std "unsafe"

	"github.com/cdr/cdr/unsafe"
)

// writeOps runs ops from o on for count values in a row, the first at p, into b[pos:end].
// It returns where it halted and why. It is one function, with gotos, because the compiler
// keeps its state in registers only as long as it makes no call.
//
// Each op checks that its last byte is in the buffer, and only then writes. It zeroes its
// padding with one store as wide as its alignment, which its own bytes cover, so nothing
// past the payload is ever touched. Every address in the value comes from the layout that
// the ops were compiled for.
func writeOps(o *op, p unsafe.Pointer, count int, b unsafe.Pointer, pos, end uintptr) (*op, unsafe.Pointer, int, uintptr, halt) {
	var f frame
	f.count = count
ops:
	for {
		src := std.Add(p, o.off)
		if o.code <= lastBlockOp {
			at := (pos + o.mask) & o.keep
			if at+o.size > end {
				goto stop
			}
			switch pad, to := std.Add(b, pos), std.Add(b, at); o.code {
			case opCopy1, opBool:
				*(*byte)(to) = *(*byte)(src)
			case opCopy3:
				*(*byte)(pad) = 0
				copy3(to, src, o.tail)
			case opCopy7:
				*(*bytes4)(pad) = bytes4{}
				copy7(to, src, o.tail)
			case opCopy16:
				*(*bytes8)(pad) = bytes8{}
				copy16(to, src, o.tail)
			case opCopy32:
				*(*bytes8)(pad) = bytes8{}
				copy32(to, src, o.tail)
			case opCopy64:
				*(*bytes8)(pad) = bytes8{}
				copy64(to, src, o.tail)
			case opCopyLoop:
				*(*bytes8)(pad) = bytes8{}
				copyLoop(to, src, o.tail)
			case opSwap2:
				*(*byte)(pad) = 0
				unsafe.Store16(to, bits.ReverseBytes16(unsafe.Load16(src)))
			case opSwap4:
				*(*bytes4)(pad) = bytes4{}
				unsafe.Store32(to, bits.ReverseBytes32(unsafe.Load32(src)))
			case opSwap8:
				*(*bytes8)(pad) = bytes8{}
				unsafe.Store64(to, bits.ReverseBytes64(unsafe.Load64(src)))
			case opSwapRun:
				if *(*bytes8)(pad) = (bytes8{}); o.width == 8 {
					swapWords(to, src, o.size)
				} else {
					swapHalves(to, src, o.size)
				}
			case opCopy, opSwap, opDelimited: // at least 4 bytes, and 8 if it aligns to 8
				*(*bytes4)(pad) = bytes4{}
				*(*bytes4)(std.Add(pad, o.mask&4)) = bytes4{}
				return o, p, f.count, at + o.size, begun
			case opEnum32:
				if unsafe.Load32(src) > o.bound {
					goto stop
				}
				*(*bytes4)(pad) = bytes4{}
				o.putWord(to, unsafe.Load32(src))
			case opTime:
				t := (*time.Time)(src)
				if uint64(t.Unix()) > math.MaxInt32 {
					goto stop
				}
				*(*bytes4)(pad) = bytes4{}
				o.putWord(to, uint32(t.Unix()))
				o.putWord(std.Add(to, 4), uint32(t.Nanosecond()))
			case opOpen:
				f.marks[o.depth%maxNesting] = pos
				*(*bytes4)(pad) = bytes4{}
			case opSwitch:
				label := o.label(std.Add(p, o.flag))
				if label >= uint(len(o.branches)) || o.branches[label].member < 0 {
					goto stop
				}
				skip := o.branches[label].skip
				f.marks[o.depth%maxNesting] = pos
				zeroNumber(pad, uint8(o.size))
				copyNumber(to, std.Add(p, o.flag), uint8(o.size))
				pos, o = at+o.size, o.skip(skip).next()
				continue
			case opOptional:
				f.marks[o.depth%maxNesting] = pos
				if *(*bool)(to) = o.present(p); !*(*bool)(to) {
					pos, o = at+1, o.last().next()
					continue
				}
			case opCopy8ThenStrings:
				*(*bytes8)(pad) = bytes8{}
				*(*bytes8)(to) = *(*bytes8)(src)
				pos, o = at+8, o.next()
				src = std.Add(p, o.off)
				f.start, f.tail = pos, o.tail
				goto strings
			}
			pos, o = at+o.size, o.next()
			continue
		}

		switch at := (pos + 3) &^ 3; o.code {
		case opEnd:
			if f.count--; f.count == 0 {
				return o, p, 0, pos, finished
			}
			p, o = std.Add(p, o.stride), o.first()
			continue
		case opStrings:
			f.start, f.tail = pos, o.tail
			goto strings
		case opBulk, opStringRows, opSequence:
			s := (*unsafe.Slice)(src)
			if at+4 > end {
				goto stop
			}
			*(*bytes4)(std.Add(b, pos)) = bytes4{}
			for s.Len == 0 { // Empty sequences tend to come in runs, which need no dispatch.
				*(*bytes4)(std.Add(b, at)) = bytes4{}
				if pos, at, o = at+4, at+4, o.next(); !o.isSequence() || at+4 > end {
					continue ops
				}
				s = (*unsafe.Slice)(std.Add(p, o.off))
			}
			n := uintptr(s.Len)
			if n > o.shortLen {
				if n > uintptr(o.maxLen) || o.depth > 0 {
					goto stop
				}
				o.putWord(std.Add(b, at), uint32(n))
				return o, p, f.count, at + 4, begun
			}
			if o.code == opStringRows {
				unsafe.Store32(std.Add(b, at), uint32(n)*o.one)
				src, f.start, f.tail, pos = s.Data, pos, n*o.stride-stringSize, at+4
				goto strings
			}
			start, size := (at+4+o.mask)&o.keep, n*o.stride
			if start+size > end {
				goto stop
			}
			*(*bytes4)(std.Add(b, start-4)) = bytes4{} // the padding, or else the length's place
			unsafe.Store32(std.Add(b, at), uint32(n)*o.one)
			pos = start + size
			switch to, from := std.Add(b, start), s.Data; {
			case size-32 <= 32:
				copy64(to, from, size-32)
			case size-16 <= 16:
				copy32(to, from, size-16)
			case size > 64:
				copyLoop(to, from, size-64)
			case size >= 4:
				copyWords(to, from, size)
			default:
				copyBytes(to, from, size)
			}
		case opScalarMember:
			if o.presence == ByFlag {
				if !*(*bool)(std.Add(p, o.flag)) {
					break
				}
			} else if o.presence == ByNil {
				if src = *(*unsafe.Pointer)(src); src == nil {
					break
				}
			}
			if at+o.size > end || o.width == 4 && unsafe.Load32(src) > o.bound {
				goto stop
			}
			*(*bytes4)(std.Add(b, pos)) = bytes4{}
			unsafe.Store32(std.Add(b, at), o.header)
			pos = at + o.size
			copyNumber(std.Add(b, at+4), src, o.width)
		case opMember:
			if !o.present(p) {
				o = o.last()
				break
			}
			if at+o.size > end {
				goto stop
			}
			*(*bytes4)(std.Add(b, pos)) = bytes4{}
			unsafe.Store32(std.Add(b, at), o.header)
			f.marks[o.depth%maxNesting], pos = pos, at+o.size
		case opJump:
			o = o.last()
		case opClose:
			if at = (f.marks[o.depth%maxNesting]+3)&^3 + o.tail; o.size > 0 {
				o.putWord(std.Add(b, at), uint32(pos-at-4))
			}
		case opWalk:
			goto stop
		}
		o = o.next()
		continue

	strings: // from src on
		for ; ; src = std.Add(src, stringSize) {
			n, at := uintptr(len(*(*string)(src))), (pos+3)&^3
			if n > uintptr(o.bound) || at+n+5 > end {
				goto undo
			}
			to, from := std.Add(b, at), *(*unsafe.Pointer)(src)
			*(*bytes4)(std.Add(b, pos)) = bytes4{}
			unsafe.Store32(to, uint32(n+1)*o.one)
			*(*byte)(std.Add(to, n+4)), pos = 0, at+n+5
			var doubt uint64
			switch to := std.Add(to, 4); {
			case n-8 <= 8:
				doubt = moveWord(to, from, 0) | moveWord(to, from, n-8)
			case n-4 < 4:
				doubt = uint64(moveHalf(to, from, 0) | moveHalf(to, from, n-4))
			case n > 16:
				doubt = moveWord(to, from, n-8) | moveWord(to, from, n-16)
				for n -= 16; int(n) > 16; n -= 16 {
					doubt |= moveWord(to, from, n-8) | moveWord(to, from, n-16)
				}
				doubt |= moveWord(to, from, 0) | moveWord(to, from, 8)
			case n > 0:
				doubt = uint64(moveByte(to, from, 0) | moveByte(to, from, n/2) | moveByte(to, from, n-1))
			}
			if doubt&highBits != 0 && hasNUL(*(*string)(src)) {
				goto undo
			}
			if f.tail == 0 {
				break
			}
			f.tail -= stringSize
		}
		o = o.next()
	}
undo: // what the op has written
	pos = f.start
stop: // and leave the op, or its whole group, to the walker
	if o.back > 0 {
		o, pos = o.first(), f.marks[0]
	}
	return o, p, f.count, pos, refused
}
