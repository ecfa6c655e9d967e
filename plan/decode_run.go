package plan

import (
	"math/bits"
	"time"
	std "unsafe"

	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/unsafe"
)

// readOps runs ops from o on for count values in a row, the first at p, on b[pos:end].
// It returns where it halted and why. It is one function, with gotos, because the compiler
// keeps its state in registers only as long as the usual paths make no call.
//
// Each op checks that its last byte is before end, and only then reads. Every address in
// the value comes from the layout that the ops were compiled for.
func readOps(o *op, p unsafe.Pointer, count int, b unsafe.Pointer, pos, end uintptr, h *heap) (*op, unsafe.Pointer, int, uintptr, halt) {
	var f struct {
		frame
		*heap
		branch     branch  // what clear keeps, and where it goes on
		groupStart uintptr // the position of the outermost open group
		// need is the room that refill must make, or 0 to learn a name; text is any string
		// to go on from.
		need  uintptr
		text  unsafe.Pointer
		block bytes32 // short text that is too near the end to be read as a block
	}
	f.count, f.heap = count, h
ops:
	for {
		dst := std.Add(p, o.off)
		if o.code <= lastBlockOp {
			at := (pos + o.mask) & o.keep
			if at+o.size > end {
				goto stop
			}
			switch from := std.Add(b, at); o.code {
			case opCopy1:
				*(*byte)(dst) = *(*byte)(from)
			case opCopy3:
				copy3(dst, from, o.tail)
			case opCopy7:
				copy7(dst, from, o.tail)
			case opCopy16:
				copy16(dst, from, o.tail)
			case opCopy32:
				copy32(dst, from, o.tail)
			case opCopy64:
				copy64(dst, from, o.tail)
			case opCopyLoop:
				copyLoop(dst, from, o.tail)
			case opSwap2:
				unsafe.Store16(dst, bits.ReverseBytes16(unsafe.Load16(from)))
			case opSwap4:
				unsafe.Store32(dst, bits.ReverseBytes32(unsafe.Load32(from)))
			case opSwap8:
				unsafe.Store64(dst, bits.ReverseBytes64(unsafe.Load64(from)))
			case opSwapRun:
				if o.width == 8 {
					swapWords(dst, from, o.size)
				} else {
					swapHalves(dst, from, o.size)
				}
			case opCopy, opSwap:
				return o, p, f.count, at + o.size, begun
			case opBool:
				v := *(*byte)(from)
				if v > 1 {
					goto stop
				}
				*(*byte)(dst) = v
			case opEnum32:
				v := o.word(from)
				if v > o.bound {
					goto stop
				}
				unsafe.Store32(dst, v)
			case opTime:
				seconds, nanos := int32(o.word(from)), o.word(std.Add(from, 4))
				if seconds == 0 || nanos >= uint32(time.Second) {
					goto stop
				}
				*(*time.Time)(dst) = time.Unix(int64(seconds), int64(nanos)).UTC()
			case opDelimited, opOpen:
				length := uintptr(o.word(from))
				if length > end-at-4 {
					goto stop
				}
				if o.code == opDelimited {
					return o, p, f.count, at + 4, begun
				}
				if o.depth == 0 {
					f.groupStart = pos
				}
				f.marks[o.depth%maxNesting], end = end, at+4+length
			case opSwitch:
				label := o.label(from)
				if label >= uint(len(o.branches)) || o.branches[label].member < 0 {
					goto stop
				}
				if f.branch = o.branches[label]; o.depth == 0 {
					f.groupStart = pos
				}
				pos = at + o.size
				copyNumber(std.Add(p, o.flag), from, uint8(o.size))
				goto clear
			case opOptional:
				if *(*byte)(from) > 1 {
					goto stop
				}
				if f.start, pos = pos, at+1; *(*byte)(from) == 0 {
					goto absent
				}
				goto present
			case opCopy8ThenStrings:
				*(*bytes8)(dst) = *(*bytes8)(from)
				pos, o = at+8, o.next()
				dst = std.Add(p, o.off)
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
			if at+4 > end {
				goto stop
			}
			s := (*unsafe.Slice)(dst)
			for unsafe.Load32(std.Add(b, at)) == 0 { // Empty sequences tend to come in runs.
				if s.Cap > 0 {
					if s.Len > 0 && o.code == opSequence || !unsafe.Owned(s.Data, uintptr(s.Cap)*o.stride) {
						goto elements
					}
					s.Len = 0
				}
				if pos, at, o = at+4, at+4, o.next(); !o.isSequence() || at+4 > end {
					continue ops
				}
				s = (*unsafe.Slice)(std.Add(p, o.off))
			}
			n := uintptr(o.shortWord(std.Add(b, at)))
			size := n * o.stride
			if n > o.shortLen {
				goto elements
			}
			if o.code == opStringRows {
				if n > uintptr(s.Cap) || size/stringSize*4 > end-at-4 {
					goto elements
				}
				s.Len, dst, f.start, f.tail, pos = int(n), s.Data, pos, size-stringSize, at+4
				goto strings
			}
			start := (at + 4 + o.mask) & o.keep
			if start+size > end {
				goto elements
			}
			if f.zeroCopy && uintptr(std.Add(b, start))&o.node.elemMask == 0 {
				*s, pos = unsafe.Slice{Data: std.Add(b, start), Len: int(n), Cap: int(n)}, start+size
				unsafe.Borrow(s.Data, size)
				break
			}
			if n > uintptr(s.Cap) || !unsafe.Owned(s.Data, uintptr(s.Cap)*o.stride) || f.isNearPacket(s.Data) && f.overlaps(s.Data, size) {
				if f.slab == nil || f.slab.Room&^7 < size {
					f.need = size + 7
					goto refill
				}
				f.slab.Room &^= 7
				s.Data, s.Cap = f.slab.Take(size), int(n)
				unsafe.Own(s.Data, size)
			}
			s.Len, pos = int(n), start+size
			switch to, from := s.Data, std.Add(b, start); {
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
			if at+o.size > end || (unsafe.Load32(std.Add(b, at))^o.header)&uint32(o.keep) != 0 {
				if o.isParameter {
					goto stop
				}
				goto member
			}
			from := std.Add(b, at+4)
			if o.width == 1 && uint32(*(*byte)(from)) > o.bound || o.width == 4 && unsafe.Load32(from) > o.bound {
				goto stop
			}
			switch o.presence {
			case ByFlag:
				*(*bool)(std.Add(p, o.flag)) = true
			case ByNil:
				if dst = *(*unsafe.Pointer)(dst); dst == nil {
					goto stop
				}
			}
			pos = at + o.size
			copyNumber(dst, from, o.width)
		case opMember:
			goto member
		case opJump:
			o = o.last()
		case opClose:
			if pos != end && !o.skipsRest {
				goto stop
			}
			pos, end = end, f.marks[o.depth%maxNesting]
		case opWalk:
			goto stop
		}
		o = o.next()
		continue

	elements: // of a sequence that does not move in place, and whose length word is there
		if next := (pos+3)&^3 + 4; o.depth == 0 {
			if n := o.word(std.Add(b, next-4)); n <= o.maxLen && uint64(n)*uint64(o.node.elem.minSize) <= uint64(end-next) {
				return o, p, f.count, next, begun
			}
		}
		goto stop

	member: // whose header may be anything, or missing
		{
			at := (pos + 3) &^ 3
			if f.start = pos; at+4 >= end || !wire.SameID(o.word(std.Add(b, at)), o.id) {
				if !o.clearsEarly {
					goto stop
				}
				goto absent
			}
			header, next := o.word(std.Add(b, at)), at+4
			length := wire.ScalarLength(header)
			if length == 0 && next+4 <= end {
				var skip uint64
				skip, length = wire.StatedLength(header, o.word(std.Add(b, next)))
				next += uintptr(skip)
			}
			if o.code != opMember || length-1 >= uint64(end-next) {
				goto stop
			}
			f.marks[o.depth%maxNesting], pos, end = end, next, next+uintptr(length)
		}

	present: // a member whose group starts at f.start
		if o.depth == 0 {
			f.groupStart = f.start
		}
		if o.presence == ByFlag {
			*(*bool)(std.Add(p, o.flag)) = true
		}
		o = o.next()
		continue

	absent: // an optional member, which becomes zero
		if o.clears == nil {
			goto undo
		}
		if o.presence == ByFlag {
			*(*bool)(std.Add(p, o.flag)) = false
		}
		f.branch = branch{skip: o.span}

	clear: // an absent member, or the cases of a union that are not selected
		for i := range o.clears {
			switch c := &o.clears[i]; {
			case c.member == f.branch.member:
			case c.repr == Scalar:
				zeroNumber(std.Add(dst, c.off), c.size)
			case c.repr == Text:
				*(*string)(std.Add(dst, c.off)) = ""
			case c.repr == Pointer:
				*(*unsafe.Pointer)(std.Add(dst, c.off)) = nil
			default:
				*(*unsafe.Slice)(std.Add(dst, c.off)) = unsafe.Slice{}
			}
		}
		o = o.skip(f.branch.skip).next()
		continue

	refill: // the loop's one call, from one place, so that only this path saves registers
		if !f.provide(o, f.need, std.Add(b, pos)) {
			goto undo
		}
		if f.text == nil {
			continue
		}
		dst, f.text = f.text, nil

	strings: // from dst on. Each is kept if equal to the input, or a known name, or cut from the slab.
		for ; ; dst = std.Add(dst, stringSize) {
			at := (pos+3)&^3 + 4
			if at >= end {
				goto undo
			}
			from := std.Add(b, at)
			n := uintptr(o.shortWord(std.Add(from, -4)) - 1)
			if pos = at + n + 1; n > uintptr(o.bound) || pos > end || *(*byte)(std.Add(from, n)) != 0 {
				goto undo
			}
			var doubt uint64
			if n == 0 {
				if len(*(*string)(dst)) > 0 {
					*(*string)(dst) = ""
				}
				goto held
			}
			if n == uintptr(len(*(*string)(dst))) {
				var same bool
				switch old := *(*unsafe.Pointer)(dst); {
				case n-8 <= 8:
					x, y := unsafe.Load64(from), unsafe.Load64(std.Add(from, n-8))
					if x == unsafe.Load64(old) && y == unsafe.Load64(std.Add(old, n-8)) {
						doubt = (x - lowBits) | (y - lowBits)
						goto held
					}
				case n-4 < 4:
					x, y := unsafe.Load32(from), unsafe.Load32(std.Add(from, n-4))
					if x == unsafe.Load32(old) && y == unsafe.Load32(std.Add(old, n-4)) {
						doubt = uint64((x - lowBits>>32) | (y - lowBits>>32))
						goto held
					}
				case n > 16:
					if doubt, same = sameWords(from, old, n); same && (n <= shortText || !f.zeroCopy && unsafe.Owned(old, n)) {
						goto held
					}
				default:
					if x := fewBytes(from, n); x == fewBytes(old, n) {
						doubt = uint64(x-lowBits>>40) & (1<<24 - 1)
						goto held
					}
				}
			}
			if n <= shortText {
				// Short text is one block, less what a mask hides, with no branch on its length.
				if pos-n+shortText > end {
					if to := unsafe.Pointer(&f.block); n >= 16 {
						copy32(to, from, n-16)
					} else if n >= 4 {
						copyWords(to, from, n)
					} else {
						copyBytes(to, from, n)
					}
					from = unsafe.Pointer(&f.block)
				}
				mask := std.Add(unsafe.Pointer(&textMasks), shortText-n)
				if table := o.names.table.Load(); table != nil {
					w, x, y, z := masked(from, mask, 0), masked(from, mask, 8), masked(from, mask, 16), masked(from, mask, 24)
					for i := firstSlot(w, x, y, z); ; i++ {
						known := table[i].Load()
						if known == nil {
							f.need, f.text, pos = 0, dst, pos-n-5
							goto refill
						}
						if known.words[0] == w && known.words[1] == x && known.words[2] == y && known.words[3] == z && known.size == n {
							*(*string)(dst), doubt = unsafe.String(unsafe.Pointer(known), int(n)), 0
							goto held
						}
					}
				}
				if f.slab == nil || f.slab.Room < shortText {
					f.need, f.text, pos = shortText, dst, pos-n-5
					goto refill
				}
				doubt = maskedDoubt(from, mask, 0) | maskedDoubt(from, mask, 8) | maskedDoubt(from, mask, 16) | maskedDoubt(from, mask, 24)
				to := f.slab.Take(n) // which keeps only the text
				*(*bytes32)(to), *(*string)(dst) = *(*bytes32)(from), unsafe.String(to, int(n))
			} else if f.zeroCopy {
				*(*string)(dst) = unsafe.String(std.Add(b, at), int(n)) // not from, or f.block would escape
				unsafe.Borrow(from, n)
				doubt, _ = sameWords(from, from, n)
			} else {
				if f.slab == nil || f.slab.Room < n {
					f.need, f.text, pos = n, dst, pos-n-5
					goto refill
				}
				to := f.slab.Take(n)
				*(*string)(dst) = unsafe.String(to, int(n))
				unsafe.Own(to, n)
				for doubt = moveWord(to, from, 0) | moveWord(to, from, 8); n > 16; n -= 16 {
					doubt |= moveWord(to, from, n-8) | moveWord(to, from, n-16)
				}
			}
		held:
			if doubt&highBits != 0 && hasNUL(*(*string)(dst)) {
				goto undo
			}
			if f.tail == 0 {
				break
			}
			f.tail -= stringSize
		}
		o = o.next()
	}
undo: // what the op has read
	pos = f.start
stop: // and leave the op, or its whole group, to the walker
	if o.back > 0 {
		o, pos = o.first(), f.groupStart
	}
	return o, p, f.count, pos, refused
}
