package plan

import (
	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/unsafe"
)

// putCount writes a sequence's length, and returns the position after it, or else 0.
func (o *op) putCount(c cursor, n int) uintptr {
	return inlineValue(func() uintptr {
		if at := c.word(); at+4 <= c.end && uint(n) <= uint(o.maxLen) {
			*(*bytes4)(c.wire(c.pos)) = bytes4{}
			o.putWord(c.wire(at), uint32(n))
			return at + 4
		}
		return 0
	})
}

// takeCount reads a sequence's length, and returns it if the input may hold that many, or else -1.
func (o *op) takeCount(c cursor) int {
	return inlineValue(func() int {
		if at := c.word() + 4; at <= c.end {
			if n := o.word(c.wire(at - 4)); n <= o.maxLen && uint64(n)*uint64(o.size) <= uint64(c.end-at) {
				return int(n)
			}
		}
		return -1
	})
}

func writeSequence(o *op, value, base unsafe.Pointer, pos, end uintptr, e *encoder) (*op, cursor) {
	c := cursor{value, base, pos, end}
	s := (*unsafe.Slice)(c.field(o))
	if c.pos = o.putCount(c, s.Len); c.pos == 0 {
		return writeLeaves(o, value, base, pos, end, e)
	}
	if s.Len == 0 {
		return o.next, c
	}
	c, left := e.each(o.content, c.on(s.Data), s.Len, o.stride)
	if left > 0 {
		e.path.at(s.Len - left)
		return e.failedIn(o)
	}
	return o.next, c.on(value)
}

// prepare gives o's slice n elements to overwrite, and returns the cursor after their count.
func (d *decoder) prepare(o *op, c cursor, n int) cursor {
	inlineLoop(func() {
		s := (*unsafe.Slice)(c.field(o))
		if c.pos = c.word() + 4; n == 0 {
			empty(o.node, s)
		} else if d.canReuse(o.node, s, n) {
			reslice(o.node, s, n)
		} else {
			d.moveTo(c)
			d.resize(o.node, s, n)
			c = d.cursor(c.value) // since checking the limit may read a stream
		}
	})
	return c
}

func readSequence(o *op, value, base unsafe.Pointer, pos, end uintptr, d *decoder) (*op, cursor) {
	c := cursor{value, base, pos, end}
	n := o.takeCount(c)
	if n < 0 {
		return readLeaves(o, value, base, pos, end, d)
	}
	if c = d.prepare(o, c, n); d.Err != nil {
		return d.failedIn(o)
	}
	if n == 0 {
		return o.next, c
	}
	c, left := d.each(o.content, c.on((*unsafe.Slice)(c.field(o)).Data), n, o.stride)
	if left > 0 {
		d.path.at(n - left)
		return d.failedIn(o)
	}
	return o.next, c.on(value)
}

// readNewRows lets the quick function try again, if what it lacked was capacity.
func readNewRows(o *op, value, base unsafe.Pointer, pos, end uintptr, d *decoder) (*op, cursor) {
	c := cursor{value, base, pos, end}
	n := o.takeCount(c)
	if n <= (*unsafe.Slice)(c.field(o)).Cap || n > int(o.shortLen) {
		return readSequence(o, value, base, pos, end, d)
	}
	if c = d.prepare(o, c, n); d.Err != nil {
		return d.failedIn(o)
	}
	return o.slow, c.movedTo(pos)
}

// writeSteady goes on only if there is room for the most that its elements can take.
func writeSteady(o *op, value, base unsafe.Pointer, pos, end uintptr, e *encoder) (*op, cursor) {
	c, f := cursor{value, base, pos, end}, o.node.elem.steady
	s := (*unsafe.Slice)(c.field(o))
	from, n := s.Data, s.Len
	if c.pos = o.putCount(c, n); c.pos == 0 || n > 0 && uint64(n)*uint64(f.Size)+8 > uint64(end-c.pos) {
		return writeLeaves(o, value, base, pos, end, e)
	}
	if f.leadIn(int(c.pos), n) > 0 {
		c = e.execute(o.content, c.on(from)).on(value) // which cannot fail
		if n--; n > 0 {
			from = unsafe.Add(from, o.stride)
		}
	}
	if n > 0 {
		padding := wire.Padding(int(c.pos), f.first)
		f.put(c.wire(c.pos), padding, from, n)
		c.pos += uintptr(padding - f.lead + n*f.Size)
	}
	return o.next, c
}

// readSteady has the walker find any fault, from the start.
func readSteady(o *op, value, base unsafe.Pointer, pos, end uintptr, d *decoder) (*op, cursor) {
	c, f := cursor{value, base, pos, end}, o.node.elem.steady
	n := o.takeCount(c)
	if n < 0 {
		return readLeaves(o, value, base, pos, end, d)
	}
	if c = d.prepare(o, c, n); d.Err != nil {
		return d.failedIn(o)
	}
	if n == 0 {
		return o.next, c
	}
	to := (*unsafe.Slice)(c.field(o)).Data
	if f.leadIn(int(c.pos), n) > 0 {
		if c = d.execute(o.content, c.on(to)).on(value); d.Err != nil {
			d.path.at(0)
			return d.failedIn(o)
		}
		if n--; n == 0 {
			return o.next, c
		}
		to = unsafe.Add(to, o.stride)
	}
	start := c.pos + uintptr(wire.Padding(int(c.pos), f.first)-f.lead)
	if next := uint64(start) + uint64(n)*uint64(f.Size); next <= uint64(c.end) && f.Decode.Move(to, c.wire(start), n) {
		return o.next, c.movedTo(uintptr(next))
	}
	return readLeaves(o, value, c.base, pos, c.end, d)
}
