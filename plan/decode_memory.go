package plan

import (
	"errors"
	"io"
	"math"
	"math/bits"

	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/unsafe"
)

// This file finds memory for decoded values: what the target already holds, the input
// itself under ZeroCopy, the slab, or a new allocation within the limit.

// charge counts the allocation of count values of a size against MaxExpansion. Text and
// dense elements are never charged, being no larger than their input.
func (d *decoder) charge(count int, size uintptr) bool {
	const smallest = 16 // so that many tiny allocations also run out
	overflow, cost := bits.Mul64(uint64(count), uint64(size))
	if overflow == 0 && cost <= math.MaxInt/2 {
		d.spent += max(cost, smallest)
		if d.spent <= freeAllocation {
			return true
		}
		if factor := uint64(d.options.maxExpansion); factor > 0 && d.inputReaches((d.spent-freeAllocation)/factor) {
			return true
		}
	}
	return d.Fail(d.Pos, wire.Errorf(wire.ErrLimit,
		"%d bytes of input would take more than %d times as much memory; raise the limit with cdr.MaxExpansion",
		len(d.Buf), d.options.maxExpansion))
}

// inputReaches reports whether the input has size bytes in all. It reads a stream that
// far, since the limits must not depend on how its bytes arrive.
func (d *decoder) inputReaches(size uint64) bool {
	if size <= uint64(len(d.Buf)) {
		return true
	}
	if d.stream == nil || size > uint64(d.stream.Limit) {
		return false
	}
	err := d.stream.Fill(int(size))
	if d.Buf = d.stream.Buffered(); err != nil && !errors.Is(err, io.EOF) {
		d.Fail(d.Pos, err)
	}
	return err == nil
}

// chargeEmpty counts elements that take no input against MaxEmptyElements.
func (d *decoder) chargeEmpty(elem *node, count int) bool {
	if count > int(d.options.maxEmptyElements-d.empties) {
		if elem.opaque && d.inputReaches(uint64(d.Pos)+uint64(count)) { // the user's code reads something
			return true
		}
		return d.Fail(d.Pos-4, wire.Errorf(wire.ErrLimit,
			"more than %d elements that take no bytes; raise the limit with cdr.MaxEmptyElements", d.options.maxEmptyElements))
	}
	d.empties += int32(count)
	return true
}

// take returns size bytes of the slab, a multiple of mask+1 and aligned to it.
func (d *decoder) take(size, mask uintptr) unsafe.Pointer {
	d.reserve(size, mask)
	return d.slab.Take(size)
}

// reserve makes room in the slab for size bytes that end aligned to mask+1.
func (d *decoder) reserve(size, mask uintptr) {
	inline(func() {
		if d.slab == nil {
			d.slab = unsafe.Slabs.Get().(*unsafe.Slab)
		}
		d.slab.Reserve(size, mask)
	})
}

// release ends a call's use of the slab.
func (d *decoder) release() {
	if d.slab != nil {
		unsafe.Slabs.Put(d.slab)
	}
}

// clone returns a copy of size pointer-free bytes, aligned to mask+1.
func (d *decoder) clone(from unsafe.Pointer, size int, mask uintptr) unsafe.Pointer {
	if size > unsafe.MaxPiece {
		return unsafe.Clone(from, size)
	}
	to := d.take(uintptr(size), mask)
	unsafe.Copy(to, from, size)
	return to
}

// setInputText is setText for bytes of the input, which ZeroCopy may borrow. Short text
// is copied all the same: that is as fast, and an op can then keep it without asking
// whether it was borrowed.
func (d *decoder) setInputText(held *string, text []byte) {
	if d.zeroCopy && len(text) > shortText {
		unsafe.Borrow(unsafe.Base(text), uintptr(len(text)))
		*held = unsafe.String(unsafe.Base(text), len(text))
		return
	}
	d.setText(held, text)
}

// setText sets a string to a copy of text, or keeps it if it is equal and not borrowed.
func (d *decoder) setText(held *string, text []byte) {
	size := uintptr(len(text))
	switch {
	case size == 0:
		*held = ""
	case *held != string(text), size > shortText && !unsafe.Owned(unsafe.StringBase(*held), size):
		to := d.clone(unsafe.Base(text), len(text), 0)
		if size > shortText {
			unsafe.Own(to, size)
		}
		*held = unsafe.String(to, len(text))
	}
}

// canReuse reports whether count elements may be written to the memory that s holds:
// it has room, and is part of neither an earlier packet nor this one.
func (d *decoder) canReuse(n *node, s *unsafe.Slice, count int) bool {
	return inlineValue(func() bool {
		return count <= s.Cap && !d.overlaps(s.Data, uintptr(count)*n.stride) && unsafe.Owned(s.Data, uintptr(s.Cap)*n.stride)
	})
}

// overlaps reports whether any of the size bytes at p, at least 1, are in the input.
func (d *decoder) overlaps(p unsafe.Pointer, size uintptr) bool {
	return uintptr(p)+size-1-uintptr(unsafe.Base(d.Buf)) < size-1+uintptr(len(d.Buf))
}

// isOwned reports whether the memory of s is surely not borrowed from a packet.
func isOwned(s *unsafe.Slice, stride uintptr) bool {
	return s.Cap == 0 || unsafe.Owned(s.Data, uintptr(s.Cap)*stride)
}

// empty truncates a slice. It keeps the capacity, unless that is in a packet.
func empty(n *node, s *unsafe.Slice) {
	if !isOwned(s, n.stride) {
		*s = unsafe.Slice{}
	} else {
		reslice(n, s, 0)
	}
}

// reslice changes a slice's length within its capacity. Elements past the length keep
// their slices and pointers for later messages, unless it was the program that cut them
// off: filtering in place leaves copies there, which share memory with live elements.
func reslice(n *node, s *unsafe.Slice, count int) {
	if held := s.Len; !n.elem.refers || held == count {
		s.Len = count
	} else if !unsafe.Reslice(s, count) && held < s.Cap {
		zeroElements(n, unsafe.Add(s.Data, uintptr(held)*n.stride), s.Cap-held)
	}
}

// resize gives a slice count elements, whose contents are about to be overwritten.
func (d *decoder) resize(n *node, s *unsafe.Slice, count int) bool {
	switch {
	case count == 0:
		empty(n, s)
	case d.canReuse(n, s, count):
		reslice(n, s, count)
	case !d.charge(count, n.stride):
		return false
	case n.elem.isPlain() && uintptr(count)*n.stride-1 < unsafe.MaxPiece:
		size := uintptr(count) * n.stride
		*s = unsafe.Slice{Data: d.take(size, n.elemMask), Len: count, Cap: count}
		clear(unsafe.Bytes(s.Data, int(size))) // or an error would leave another message's bytes
		unsafe.Own(s.Data, size)
	default:
		old := *s
		*s = unsafe.Slice{Data: n.alloc.New(count), Len: count, Cap: count}
		if unsafe.Own(s.Data, uintptr(count)*n.stride); n.elem.partial {
			// What is not serialized must not depend on whether the memory could be reused.
			for i := range uintptr(min(count, old.Len)) {
				n.alloc.Assign(unsafe.Add(s.Data, i*n.stride), unsafe.Add(old.Data, i*n.stride))
			}
		}
	}
	return true
}

// setDense points a slice at count dense elements of the input, or at a copy of them.
func (d *decoder) setDense(n *node, s *unsafe.Slice, from unsafe.Pointer, count int) {
	size := uintptr(count) * n.stride
	switch {
	case d.zeroCopy && uintptr(from)&n.elemMask == 0:
		unsafe.Borrow(from, size)
		*s = unsafe.Slice{Data: from, Len: count, Cap: count}
	case d.canReuse(n, s, count):
		s.Len = count
		unsafe.CopyBulk(s.Data, from, int(size))
	default:
		*s = unsafe.Slice{Data: d.clone(from, int(size), n.elemMask), Len: count, Cap: count}
		unsafe.Own(s.Data, size)
	}
}

// target returns what the pointer at p points to, allocating it if need be.
func (d *decoder) target(n *node, p unsafe.Pointer) unsafe.Pointer {
	pointer := (*unsafe.Pointer)(p)
	if *pointer == nil && d.charge(1, n.stride) {
		*pointer = n.alloc.New(1)
	}
	return *pointer
}
