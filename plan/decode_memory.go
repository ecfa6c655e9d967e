package plan

import (
	"errors"
	"io"
	"math"
	"math/bits"

	"github.com/cdr/cdr/internal/inline"
	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/plan/internal/alloc"
	"github.com/cdr/cdr/plan/internal/graph"
	"github.com/cdr/cdr/unsafe"
)

// This file finds memory for decoded values: what the target already holds, the input itself
// under ZeroCopy, a piece of a block, or an allocation within the limits.

// memory is the part of a decoder's state that this file keeps.
type memory struct {
	block alloc.Block
	// A short slice that starts up to guardSize bytes after guardStart is not for the fast
	// ops to write: it may overlap the input, or the call may not reuse it.
	guardStart, guardSize uintptr
	// spent is the bytes that count against the limits, which allow at least allowed.
	spent, allowed uint64
	empties        int32 // elements that took no input
}

// guardsAll is the guardSize of a call that borrows, or reuses nothing.
const guardsAll = math.MaxUint

// freeAllocation is what decoding may allocate on top of MaxExpansion.
const freeAllocation = 16 << 20

// cost returns what count values of a size count against the limits. Many tiny allocations
// must run out too.
func cost(count int, size uintptr) uint64 {
	overflow, bytes := bits.Mul64(uint64(count), uint64(size))
	if overflow != 0 {
		return math.MaxInt64
	}
	return min(max(bytes, 16), math.MaxInt64)
}

// tryCharge counts an allocation, if it is plainly within the limits.
func (d *decoder) tryCharge(cost uint64) bool {
	spent := d.spent + cost
	if spent > d.allowed && spent > uint64(min(freeAllocation, d.options.maxMemory)) {
		return false
	}
	d.spent = spent
	return true
}

// charge counts an allocation against the limits, or fails. Text, and numbers that take no
// more memory than input, are never charged.
func (d *decoder) charge(cost uint64) bool {
	if d.tryCharge(cost) {
		return true
	}
	d.spent += cost
	most, factor := uint64(d.options.maxMemory), uint64(d.options.maxExpansion)
	if d.spent > freeAllocation && (factor == 0 || !d.inputReaches((d.spent-freeAllocation)/factor)) {
		return d.Fail(d.Pos, wire.Errorf(wire.ErrLimit,
			"%d bytes of input would take more than %d times as much memory; raise the limit with cdr.MaxExpansion", len(d.Buf), factor))
	}
	if d.spent > most {
		return d.Fail(d.Pos, wire.Errorf(wire.ErrLimit, "the value would take more than %d bytes of memory; raise the limit with cdr.MaxMemory", most))
	}
	d.allowed = min(most, freeAllocation+factor*min(uint64(len(d.Buf)), math.MaxUint32))
	return true
}

// inputReaches reports whether the input has size bytes in all. It reads a stream that
// far, since the limits must not depend on how its bytes arrive.
func (d *decoder) inputReaches(size uint64) bool {
	if size <= uint64(len(d.Buf)) {
		return true
	}
	if d.Stream == nil || size > uint64(d.Stream.Limit) {
		return false
	}
	err := d.Stream.Fill(int(size))
	d.Buf = d.Stream.Buffered()
	if err != nil && !errors.Is(err, io.EOF) {
		d.Fail(d.Pos, err)
	}
	return err == nil
}

// chargeEmpty counts elements that take no input against MaxEmptyElements.
func (d *decoder) chargeEmpty(elem *graph.Node, count int) bool {
	if limit := d.options.maxEmptyElements; count > limit-int(d.empties) {
		if elem.HasMarshaler && d.inputReaches(uint64(d.Pos)+uint64(count)) { // the user's code reads something
			return true
		}
		return d.Fail(d.Pos-4, wire.Errorf(wire.ErrLimit,
			"more than %d elements that take no bytes; raise the limit with cdr.MaxEmptyElements", limit))
	}
	d.empties += int32(count)
	return true
}

// sharedMemory reports whether two parts of the value at v shared memory that was reused, so
// that one has overwritten the other. The payload must then be read again, reusing nothing.
func (d *decoder) sharedMemory(v unsafe.Pointer) bool {
	return !d.claims.Empty() && d.claims.Overlap(v, d.root.plan.layout.Size)
}

// piece returns 1 to alloc.MaxPiece bytes aligned to mask+1, for what starts at pos in the input.
func (d *decoder) piece(size, mask uintptr, pos int) (p unsafe.Pointer) {
	inline.Do(func() {
		var following int
		if d.block.Room < size && !d.root.onePiece {
			// No more can follow than the input has left, or has beyond the least of its type.
			following = min(len(d.Buf)-pos, len(d.Buf)-d.root.node.MinSize) - int(size)
			following = max(following+unsafe.TextSlack, 0)
		}
		p = d.block.Take(size, mask, uintptr(following))
	})
	return p
}

// tryReuse is claim for up to unsafe.MaxShort bytes, if that needs no call.
func (d *decoder) tryReuse(p unsafe.Pointer, size uintptr) bool {
	return inline.Value(func() bool { return uintptr(p)-d.guardStart > d.guardSize && d.claims.TryAdd(p, size) })
}

// sliceMask aligns the piece of a slice, or of a pointer's target, as make would.
const sliceMask = 7

// clone returns a copy of size bytes of the input, at pos.
func (d *decoder) clone(from unsafe.Pointer, size, mask uintptr, pos int) unsafe.Pointer {
	if size > alloc.MaxPiece {
		return unsafe.Clone(from, int(size))
	}
	to := d.piece(size, mask, pos)
	unsafe.CopyShort(to, from, size)
	return to
}

// setInputText is setText for bytes of the input, which ZeroCopy borrows unless they are as
// quick to copy.
func (d *decoder) setInputText(account *alloc.Account, held *string, text []byte, pos int) {
	if len(text) > unsafe.ShortText && d.options.flags&zeroCopy != 0 {
		account.Borrow()
		*held = unsafe.String(unsafe.Base(text), len(text))
		return
	}
	d.setText(account, held, text, pos)
}

// setText sets a string to a copy of text, or keeps it if it is equal.
func (d *decoder) setText(account *alloc.Account, held *string, text []byte, pos int) {
	switch {
	case len(text) == 0:
		*held = ""
	case account.MayHoldPacket() || *held != string(text):
		*held = unsafe.String(d.clone(unsafe.Base(text), uintptr(len(text)), 0, pos), len(text))
	}
}

// claim reports whether size bytes at p may be reused, and if so notes that they are.
func (d *decoder) claim(p unsafe.Pointer, size uintptr) bool {
	inInput := uintptr(p)+size-1-uintptr(unsafe.Base(d.Buf)) < size-1+uintptr(len(d.Buf))
	if size > 0 && (inInput || d.options.flags&noReuse != 0) {
		return false
	}
	if size > 0 && !d.claims.TryAdd(p, size) {
		d.claims.Add(p, size)
	}
	return true
}

// reuse gives a slice count elements in the memory that it holds, if it can. Those past its
// length keep their own memory too, for a later and longer message.
func (d *decoder) reuse(n *graph.Node, s *unsafe.Slice, count int) bool {
	return inline.Value(func() bool {
		if count > s.Cap {
			return false
		}
		if n.Account.MayHoldPacket() && s.Data != nil {
			*s = unsafe.Slice{}
			return count == 0
		}
		if count > 0 && !d.claim(s.Data, uintptr(count)*n.Stride) {
			return false
		}
		s.Len = count
		return true
	})
}

// sliceCost is cost for the elements of n, which are free if they are no larger than their input.
func sliceCost(n *graph.Node, count int) uint64 {
	if n.Elem.IsFixed && n.Stride <= uintptr(n.Elem.MinSize) {
		return 0
	}
	return cost(count, n.Stride)
}

// allocate returns count zero values of n's elem. They take over the unserialized state of
// the first values at old, which must not depend on whether that memory could be reused.
func (d *decoder) allocate(n *graph.Node, count int, old unsafe.Pointer, oldCount, pos int) (p unsafe.Pointer) {
	if size := uintptr(count) * n.Stride; size-1 < alloc.MaxPiece && !n.GoType.HasPointers() {
		p = d.piece(size, sliceMask, pos)
		clear(unsafe.Bytes(p, int(size)))
	} else {
		p = n.GoType.New(count)
	}
	for i := 0; i < min(count, oldCount) && n.Elem.HasUnserialized; i++ {
		n.GoType.Assign(unsafe.Add(p, uintptr(i)*n.Stride), unsafe.Add(old, uintptr(i)*n.Stride))
	}
	return p
}

// resize gives a slice count elements, whose contents are about to be overwritten.
func (d *decoder) resize(n *graph.Node, s *unsafe.Slice, count int) bool {
	if d.reuse(n, s, count) {
		return true
	}
	if !d.charge(sliceCost(n, count)) {
		return false
	}
	d.renew(n, s, count, d.Pos)
	return true
}

// renew is resize into new memory, which was charged for.
func (d *decoder) renew(n *graph.Node, s *unsafe.Slice, count, pos int) {
	held := s.Len
	if held > 0 && n.Account.MayHoldPacket() {
		held = 0
	}
	*s = unsafe.Slice{Data: d.allocate(n, count, s.Data, held, pos), Len: count, Cap: count}
}

// setSameBytes points a slice at count elements of the input, at pos, or at a copy of them.
func (d *decoder) setSameBytes(n *graph.Node, same *block, s *unsafe.Slice, from unsafe.Pointer, count, pos int) {
	size := uintptr(count) * n.Stride
	var data unsafe.Pointer
	switch {
	case d.options.flags&zeroCopy != 0 && same.swapWidth == 0 && uintptr(from)%uintptr(n.Elem.Layout.Go.Align()) == 0:
		n.Account.Borrow()
		data = from
	case d.reuse(n, s, count):
		same.copy(s.Data, from, int(size))
		return
	case same.swapWidth == 0:
		data = d.clone(from, size, sliceMask, pos)
	case size > alloc.MaxPiece:
		data = unsafe.Unzeroed(int(size))
		same.copy(data, from, int(size))
	default:
		data = d.piece(size, sliceMask, pos)
		same.copy(data, from, int(size))
	}
	*s = unsafe.Slice{Data: data, Len: count, Cap: count}
}

// target returns what the pointer at p is to point to, or nil after an error.
func (d *decoder) target(n *graph.Node, p *unsafe.Pointer) unsafe.Pointer {
	if *p != nil && !n.Account.MayHoldPacket() && d.claim(*p, n.Stride) {
		return *p
	}
	if !d.charge(cost(1, n.Stride)) {
		return nil
	}
	return d.newTarget(n, p, d.Pos)
}

// newTarget is target in new memory, which was charged for.
func (d *decoder) newTarget(n *graph.Node, p *unsafe.Pointer, pos int) unsafe.Pointer {
	held := 0
	if *p != nil && !n.Account.MayHoldPacket() {
		held = 1
	}
	*p = d.allocate(n, 1, *p, held, pos)
	return *p
}
