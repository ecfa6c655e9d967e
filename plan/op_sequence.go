package plan

import (
	"github.com/cdr/cdr/internal/inline"
	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/plan/internal/alloc"
	"github.com/cdr/cdr/plan/internal/fieldpath"
	"github.com/cdr/cdr/plan/internal/graph"
	"github.com/cdr/cdr/plan/layout"
	"github.com/cdr/cdr/unsafe"
	"github.com/cdr/cdr/xtypes"
)

// rows is how a collection's elements are taken. It has at most one of three bulk forms. The
// program does one element, and serves where there is no such form or it cannot go on. Elements
// that are sameBytes need none.
type rows struct {
	sameBytes   block
	fixed       *Fixed
	strings     stringRun
	program     *op
	stride      uintptr
	hasBulkForm bool // fixed or strings
}

// findRows returns the rows of the collection n, and keeps them in its code.
func (c *compiler) findRows(n *graph.Node) *rows {
	if known := c.code.of(n).rows; known != nil {
		return known
	}
	r := &rows{stride: n.Stride}
	c.code.of(n).rows = r
	r.sameBytes = c.wholeBlock(n.Elem)
	if r.sameBytes.size > 0 {
		return r
	}
	m, isFixed := c.mapRow(n.Elem, 0)
	if isFixed {
		// A value's most aligned part fixes the phase at which it ends, so all values after
		// the first start at that phase.
		m, isFixed = c.mapRow(n.Elem, m.pos%m.align)
	}
	if isFixed {
		r.fixed = m.fixed(0, n.Stride, n.Elem.HasUnserialized)
	} else if isWidenedFloat(n.Elem) {
		r.fixed = c.widenedFloats()
	} else if !n.Elem.IsHeavy() {
		leaves := flatten(nil, leaf{node: n.Elem})
		if run := c.stringsAt(leaves); run.count == len(leaves) && uintptr(run.count)*stringSize == n.Stride {
			r.strings = run
		}
	}
	r.hasBulkForm = r.fixed != nil || r.strings.count > 0
	c.need(n.Elem, &r.program)
	return r
}

// elemSize returns the wire size of an element after the first, if all have one, or else 0.
func (r *rows) elemSize() int {
	switch {
	case r == nil:
		return 0
	case r.fixed != nil:
		return r.fixed.Size
	}
	return r.sameBytes.size
}

// maxStringRows bounds the work that is repeated when a run of strings is left to their program.
const maxStringRows = 64

// rows writes count elements, at least 1, from c.value on. It returns how many it did not
// complete, which is 0 unless there was an error.
func (e *encoder) rows(r *rows, c cursor, count int) (cursor, int) {
	inline.Loop(func() {
		if r.hasBulkForm {
			c, count = e.bulkRows(r, c, count)
			if count == 0 || e.Err != nil {
				return
			}
		}
		for {
			c = e.execute(r.program, c)
			if e.Err != nil {
				return
			}
			count--
			if count == 0 {
				return
			}
			c.value = unsafe.Add(c.value, r.stride)
		}
	})
	return c, count
}

// bulkRows is rows for those with a bulk form. It stops before a batch that may have a fault.
func (e *encoder) bulkRows(r *rows, c cursor, count int) (cursor, int) {
	for {
		batch := 0
		switch f := r.fixed; {
		case f == nil:
			if next := r.strings.write(c, min(count, maxStringRows)*r.strings.count); next > 0 {
				batch, c.pos = min(count, maxStringRows), next
			}
		case !f.startsAt(c.pos):
		case !f.hasChecks && e.OnlyCounts(f.sizeOf(count), int(c.pos)):
			e.moveTo(c)
			if e.ReserveBulk(f.sizeOf(count)) == nil && e.Err == nil {
				return e.cursor(c.value), 0
			}
		default:
			batch = f.fitting(count, c)
			if batch > 0 && !f.write(c.wire(c.pos), c.value, batch) {
				return c, count
			}
			c.pos += uintptr(batch * f.Size)
		}
		if batch == 0 && e.Err == nil { // the program finds the phase, makes room, or words the error
			batch, c = 1, e.execute(r.program, c)
		}
		if e.Err != nil {
			return c, count
		}
		count -= batch
		if count == 0 {
			return c, 0
		}
		c.value = unsafe.Add(c.value, uintptr(batch)*r.stride)
	}
}

// rows reads count elements, as the encoder's writes them.
func (d *decoder) rows(r *rows, c cursor, count int) (cursor, int) {
	inline.Loop(func() {
		if r.hasBulkForm {
			c, count = d.bulkRows(r, c, count)
			if count == 0 || d.Err != nil {
				return
			}
		}
		for {
			c = d.execute(r.program, c)
			if d.Err != nil {
				return
			}
			count--
			if count == 0 {
				return
			}
			c.value = unsafe.Add(c.value, r.stride)
		}
	})
	return c, count
}

func (d *decoder) bulkRows(r *rows, c cursor, count int) (cursor, int) {
	for {
		batch := 0
		switch f := r.fixed; {
		case f == nil:
			if next := r.strings.read(c, min(count, maxStringRows)*r.strings.count, d); next > 0 {
				batch, c.pos = min(count, maxStringRows), next
			}
		case f.startsAt(c.pos):
			batch = f.fitting(count, c)
			if batch > 0 && !f.read(c.value, c.wire(c.pos), batch) {
				return c, count
			}
			c.pos += uintptr(batch * f.Size)
		}
		if batch == 0 {
			batch, c = 1, d.execute(r.program, c)
		}
		if d.Err != nil {
			return c, count
		}
		count -= batch
		if count == 0 {
			return c, 0
		}
		c.value = unsafe.Add(c.value, uintptr(batch)*r.stride)
	}
}

// sequenceOp takes a sequence with no DHEADER.
type sequenceOp struct {
	op
	byteOrder
	bound   uint32
	minSize uint32 // of an element on the wire
	node    *graph.Node
	rows    *rows
	path    *fieldpath.Step
}

func (c *compiler) isSequence(l *leaf) bool {
	return l.is(graph.Sequence) && !l.node.Delimited && l.node.Alternative == nil && l.node.Elem.MinSize > 0 && l.node.Type.Kind != xtypes.Map
}

func (c *compiler) newSequenceOp(o op, l *leaf) sequenceOp {
	return sequenceOp{o, byteOrder{c.swaps()}, wire.Limit(l.node.Bound), uint32(l.node.Elem.MinSize), l.node, c.findRows(l.node), l.path}
}

func matchSequence(c *compiler, leaves []leaf, _ phase) match {
	if !c.isSequence(&leaves[0]) {
		return match{}
	}
	return match{1, anywhere, func(o op) *op {
		a := c.newSequenceOp(o.running(writeSequence, readSequence), &leaves[0])
		if a.rows.strings.count > 0 {
			general := a
			general.read = readByFallback
			a.write, a.fallback = writeStringRows, &general.op
		}
		return &a.op
	}}
}

// writeStringRows takes a short sequence of short strings, with no call.
func writeStringRows(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *encoder) (*op, cursor) {
	a, c := o.as[sequenceOp](), cursor{value, base, pos, end}
	s, run := (*unsafe.Slice)(c.field(o)), &a.rows.strings
	next := a.putCount(c, s.Len)
	if next > 0 && s.Len > 0 && s.Len <= maxStringRows {
		next = run.writeAllShort(cursor{s.Data, base, next, end}, s.Len*run.count)
	}
	if next == 0 || s.Len > maxStringRows {
		return o.fallback, c
	}
	return o.next, c.movedTo(next)
}

// putCount writes a sequence's length, and returns the position after it, or else 0.
func (a *sequenceOp) putCount(c cursor, count int) uintptr {
	return inline.Value(func() uintptr {
		at := c.nextWord()
		if at+4 > c.end || uint(count) > uint(a.bound) {
			return 0
		}
		c.padWord()
		a.putWord(c.wire(at), uint32(count))
		return at + 4
	})
}

// takeCount reads a sequence's length, and returns it if the input may hold that many, or else -1.
func (a *sequenceOp) takeCount(c cursor) int {
	return inline.Value(func() int {
		start := c.nextWord() + 4
		if start > c.end {
			return -1
		}
		count := a.word(c.wire(start - 4))
		if count > a.bound || uint64(count)*uint64(a.minSize) > uint64(c.end-start) {
			return -1
		}
		return int(count)
	})
}

func writeSequence(o *op, value, base unsafe.Pointer, pos, end uintptr, e *encoder) (*op, cursor) {
	a, c := o.as[sequenceOp](), cursor{value, base, pos, end}
	s := (*unsafe.Slice)(c.field(o))
	start := a.putCount(c, s.Len)
	if start == 0 {
		return o.fallback, c
	}
	if s.Len == 0 {
		return o.next, c.movedTo(start)
	}
	if a.node.Levels > 0 && !e.descend(a.node, s.Data, s.Len) {
		return o.fallback, c
	}
	c, left := e.rows(a.rows, cursor{s.Data, base, start, end}, s.Len)
	if left > 0 {
		e.path.AddIndex(s.Len - left)
		return failedIn(&e.path, a.path)
	}
	e.depth -= int32(a.node.Levels)
	return o.next, c.on(value)
}

func readSequence(o *op, value, base unsafe.Pointer, pos, end uintptr, d *decoder) (*op, cursor) {
	a, c := o.as[sequenceOp](), cursor{value, base, pos, end}
	n, s, count, start := a.node, (*unsafe.Slice)(c.field(o)), a.takeCount(c), c.nextWord()+4
	if count < 0 || count > 0 && !d.mayDescend(n) {
		return o.fallback, c
	}
	if !d.reuse(n, s, count) {
		if !d.tryCharge(sliceCost(n, count)) {
			return o.fallback, c
		}
		d.renew(n, s, count, d.offset(start))
	}
	if count == 0 {
		d.surplus += n.Surplus
		return o.next, c.movedTo(start)
	}
	d.depth += int32(n.Levels)
	c, left := d.rows(a.rows, cursor{s.Data, base, start, end}, count)
	d.depth -= int32(n.Levels)
	if left > 0 {
		d.path.AddIndex(count - left)
		return failedIn(&d.path, a.path)
	}
	return o.next, c.on(value)
}

// copyRowsOp takes a sequence whose elements are the same bytes in memory and on the wire.
type copyRowsOp struct {
	sequenceOp
	elem placement
	// shortCount is the most elements that are moved in place, in the host's order.
	shortCount uintptr
	account    *alloc.Account
	surplus    int32
	// beforeAnother is set if the next op is a short one of these too, so that one call runs both.
	beforeAnother bool
}

func matchCopyRows(c *compiler, leaves []leaf, _ phase) match {
	l := &leaves[0]
	if !c.isSequence(l) || c.findRows(l.node).sameBytes.size == 0 {
		return match{}
	}
	return match{1, anywhere, func(o op) *op {
		same := c.findRows(l.node).sameBytes
		general := &copyRowsOp{sequenceOp: c.newSequenceOp(o.running(writeCopyRows, readCopyRows), l), elem: placed(same.size, same.align)}
		if c.swaps() || same.swapWidth > 0 { // a big-endian host swaps a long double even in its own order
			return &general.op
		}
		fast := *general
		fast.op, fast.account, fast.surplus = o.running(writeShortRows, readShortRows), l.node.Account, l.node.Surplus
		fast.beforeAnother, c.lastShortRows = o.next != nil && o.next == c.lastShortRows, &fast.op
		fast.fallback, fast.shortCount = &general.op, min(uintptr(fast.bound), unsafe.MaxShort/fast.elem.size)
		return &fast.op
	}}
}

func writeShortRows(o *op, value, base unsafe.Pointer, pos, end uintptr, _ *encoder) (*op, cursor) {
	for c := (cursor{value, base, pos, end}); ; o = o.next {
		a := o.as[copyRowsOp]()
		s, at := (*unsafe.Slice)(c.field(o)), c.nextWord()
		count := uintptr(s.Len)
		if count == 0 && at+4 <= end {
			c.padWord()
			unsafe.Store32(c.wire(at), 0)
			c.pos = at + 4
		} else {
			start, _ := a.elem.place(at + 4)
			size := count * a.elem.size
			if count-1 >= a.shortCount || start+size > end {
				return o.fallback, c
			}
			c.padWord()
			unsafe.Store32(c.wire(start-4), 0) // the padding, or else the length's place
			unsafe.Store32(c.wire(at), uint32(count))
			unsafe.CopyShort(c.wire(start), s.Data, size)
			c.pos = start + size
		}
		if !a.beforeAnother {
			return o.next, c
		}
	}
}

// readShortRows only fills memory that the slice or the block already has. Such elements hold no
// pointer and no unserialized state, and cost nothing against the limits.
func readShortRows(o *op, value, base unsafe.Pointer, pos, end uintptr, d *decoder) (*op, cursor) {
	for c := (cursor{value, base, pos, end}); ; o = o.next {
		a := o.as[copyRowsOp]()
		s, at := (*unsafe.Slice)(c.field(o)), c.nextWord()
		if at+4 > end || a.account.MayHoldPacket() {
			return o.fallback, c
		}
		count := uintptr(unsafe.Load32(c.wire(at)))
		if count == 0 {
			s.Len = 0
			d.surplus += a.surplus
			c.pos = at + 4
		} else {
			start, _ := a.elem.place(at + 4)
			size := count * a.elem.size
			if count > a.shortCount || start+size > end {
				return o.fallback, c
			}
			if count > uintptr(s.Cap) {
				if size > min(d.block.Room, alloc.MaxPiece) || d.guardSize == guardsAll { // ZeroCopy may borrow instead
					return o.fallback, c
				}
				s.Data, s.Cap = d.block.Cut(size, sliceMask), int(count)
			} else if !d.tryReuse(s.Data, size) {
				return o.fallback, c
			}
			s.Len = int(count)
			unsafe.CopyShort(s.Data, c.wire(start), size)
			c.pos = start + size
		}
		if !a.beforeAnother {
			return o.next, c
		}
	}
}

func writeCopyRows(o *op, value, base unsafe.Pointer, pos, end uintptr, e *encoder) (*op, cursor) {
	a, c := o.as[copyRowsOp](), cursor{value, base, pos, end}
	s := (*unsafe.Slice)(c.field(o))
	next := a.putCount(c, s.Len)
	if next > 0 && s.Len == 0 {
		return o.next, c.movedTo(next)
	}
	start, _ := a.elem.place(next)
	size := uintptr(s.Len) * a.elem.size
	if next == 0 || start > end || size > end-start || e.OnlyCounts(int(size), int(pos)) {
		return o.fallback, c
	}
	if start > next {
		unsafe.Store32(c.wire(next), 0)
	}
	a.rows.sameBytes.copy(c.wire(start), s.Data, int(size))
	return o.next, c.movedTo(start + size)
}

func readCopyRows(o *op, value, base unsafe.Pointer, pos, end uintptr, d *decoder) (*op, cursor) {
	a, c := o.as[copyRowsOp](), cursor{value, base, pos, end}
	count := a.takeCount(c)
	if count <= 0 {
		return readSequence(o, value, base, pos, end, d)
	}
	start, _ := a.elem.place(c.nextWord() + 4)
	next := start + uintptr(count)*a.elem.size
	if next > end {
		return o.fallback, c
	}
	d.setSameBytes(a.node, &a.rows.sameBytes, (*unsafe.Slice)(c.field(o)), c.wire(start), count, d.offset(start))
	return o.next, c.movedTo(next)
}

// arrayOp takes an array in place with no DHEADER, whose elements are not one block.
type arrayOp struct {
	op
	rows  *rows
	count int
	path  *fieldpath.Step
}

func matchArray(c *compiler, leaves []leaf, _ phase) match {
	l := &leaves[0]
	if !l.is(graph.Array) || l.node.Delimited || l.node.Layout.Repr != layout.Array || l.node.Size == 0 || c.findRows(l.node).sameBytes.size > 0 {
		return match{}
	}
	return match{1, anywhere, func(o op) *op {
		return &(&arrayOp{o.running(writeArray, readArray), c.findRows(l.node), l.node.Size, l.path}).op
	}}
}

func writeArray(o *op, value, base unsafe.Pointer, pos, end uintptr, e *encoder) (*op, cursor) {
	a := o.as[arrayOp]()
	c, left := e.rows(a.rows, cursor{unsafe.Add(value, o.offset), base, pos, end}, a.count)
	if left > 0 {
		e.path.AddIndex(a.count - left)
		return failedIn(&e.path, a.path)
	}
	return o.next, c.on(value)
}

func readArray(o *op, value, base unsafe.Pointer, pos, end uintptr, d *decoder) (*op, cursor) {
	a := o.as[arrayOp]()
	c, left := d.rows(a.rows, cursor{unsafe.Add(value, o.offset), base, pos, end}, a.count)
	if left > 0 {
		d.path.AddIndex(a.count - left)
		return failedIn(&d.path, a.path)
	}
	return o.next, c.on(value)
}
