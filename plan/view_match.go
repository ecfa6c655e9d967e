package plan

import (
	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/unsafe"
	"github.com/cdr/cdr/xtypes"
)

// matchedElements is how many elements of an array stand for all. Go aligns
// anything with 8-byte parts to at least 4, so the third is aligned like the first.
const matchedElements = 3

// matcher finds out whether a type is the same bytes in memory and on the wire.
type matcher struct {
	format wire.Format
	// The value starts at base, counted from the origin, and pos counts from there.
	base, pos int64
	leading   bool // no part has been placed yet, so padding comes before the value
	err       error
	path      trail
}

func (m *matcher) fail(format string, args ...any) bool {
	if m.err == nil {
		m.err = wire.Errorf(ErrNoView, format, args...)
	}
	return false
}

// match places n, which lies at off in memory.
func (m *matcher) match(n *node, off int64) bool {
	switch {
	case n.kind == kindBlank:
		m.pos, m.leading = m.pos+int64(n.size), false
		return true
	case n.kind == kindNumber, n.kind == kindBool, n.kind == kindEnum && int(n.layout.Size) == n.size:
		return m.scalar(n.size, off)
	case n.kind == kindRanged, n.kind == kindEnum:
		return m.fail("Go's %v is not the wire's %v", n.layout.Go, n.typ)
	case n.delimited, n.extensibility == xtypes.Mutable:
		return m.fail("it has a length or member headers in the buffer, which memory lacks")
	case n.kind == kindArray && n.layout.Repr == Array:
		return m.array(n, off)
	case n.kind != kindStruct:
		return m.fail("only numbers, bools, enums, arrays and structs can be viewed")
	case n.layout.Partial:
		return m.fail("it has fields that are not serialized")
	}
	for i := range n.members {
		if member := &n.members[i]; !m.match(member.inline, off+int64(member.Offset)) {
			return m.path.in(member.Name)
		}
	}
	return true
}

func (m *matcher) scalar(size int, off int64) bool {
	padding := int64(wire.Padding(int((m.base+m.pos)%8), m.format.Alignment(size)))
	if m.leading {
		m.base, m.leading = m.base+padding, false
	} else {
		m.pos += padding
	}
	switch {
	case m.pos != off:
		return m.fail("it lies at offset %d in memory but at %d in the buffer", off, m.pos)
	case size > 1 && m.format.BigEndian != hostBigEndian:
		return m.fail("its byte order in the buffer is not this machine's")
	}
	m.pos += int64(size)
	return true
}

func (m *matcher) array(n *node, off int64) bool {
	var step int64 // from the end of one element to the end of the next
	for i := range min(n.size, matchedElements) {
		before := m.pos
		if !m.match(n.elem, off+int64(i)*int64(n.stride)) {
			return m.path.at(i)
		}
		step = m.pos - before
	}
	if n.size > matchedElements && step != int64(n.stride) { // elements that are only padding
		return m.fail("its elements take %d bytes in memory but %d in the buffer", n.stride, step)
	}
	m.pos += int64(max(n.size-matchedElements, 0)) * step
	return true
}

// valueCheck leads to the bools and enums of a matched type, whose bytes may be invalid.
type valueCheck struct {
	node  *node
	field *Field       // within the enclosing struct
	parts []valueCheck // an array's element, or a struct's members
}

// checkOf returns nil if any bytes are a valid n.
func checkOf(n *node) *valueCheck {
	c := &valueCheck{node: n}
	switch n.kind {
	case kindBool, kindEnum:
		return c
	case kindArray:
		if elem := checkOf(n.elem); elem != nil && n.size > 0 {
			c.parts = append(c.parts, *elem)
		}
	case kindStruct:
		for i := range n.members {
			if part := checkOf(n.members[i].node); part != nil {
				part.field = &n.members[i].Field
				c.parts = append(c.parts, *part)
			}
		}
	}
	if len(c.parts) == 0 {
		return nil
	}
	return c
}

// run checks the value at an offset of d's buffer, which holds all of it.
func (c *valueCheck) run(d *decoder, at int) bool {
	switch n := c.node; n.kind {
	case kindBool:
		if d.Buf[at] > 1 {
			d.Pos = at
			return d.Bool() // fails, in the decoder's own words
		}
	case kindEnum:
		if err := n.checkEnum(n.load(unsafe.Base(d.Buf[at:]))); err != nil {
			return d.Fail(at, err)
		}
	case kindArray:
		for i := range n.size {
			if !c.parts[0].run(d, at+i*int(n.stride)) {
				return d.path.at(i)
			}
		}
	default:
		for i := range c.parts {
			if part := &c.parts[i]; !part.run(d, at+int(part.field.Offset)) {
				return d.path.in(part.field.Name)
			}
		}
	}
	return true
}
