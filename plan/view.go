package plan

import (
	"errors"
	"sync"

	"golang.org/x/sys/cpu"

	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/plan/internal/fieldpath"
	"github.com/cdr/cdr/plan/internal/graph"
	"github.com/cdr/cdr/plan/layout"
	"github.com/cdr/cdr/unsafe"
	"github.com/cdr/cdr/xtypes"
)

// ErrNoView is wrapped by the error for bytes that cannot be used in place.
var ErrNoView = errors.New("no view")

// View returns the one value in data or, for a row, all of them, in place. In CDR a row is a
// sequence, and in a C layout values back to back.
func (c *Cache) View[T any](data []byte, row bool, opts []Option) ([]T, error) {
	codec, _, err := c.Target((*T)(nil), opts)
	if err != nil {
		return nil, err
	}
	p := codec.usual.plan
	var d decoder
	d.start(data, &codec.options)
	padding, err := d.readHeader(p)
	if err != nil {
		return nil, err
	}
	d.End = max(d.Pos, d.End-padding)
	form := d.root.views.one
	if row {
		form = d.root.views.row
	}
	if err := form().err; err != nil {
		return nil, err
	}
	values, count := form().find(&d, row)
	if d.Err != nil || d.Pos < d.End && !d.checkTrailing() {
		return nil, p.fault("view", d.path, d.Pos, d.Err)
	}
	if count == 0 {
		return nil, nil
	}
	// T has no pointers, and find made sure of its size, alignment and values.
	return *(*[]T)(unsafe.Pointer(&unsafe.Slice{Data: unsafe.Base(values), Len: count, Cap: count})), nil
}

// views works out a format's view forms when they are first needed.
type views struct{ one, row func() *viewForm }

func (r *compiled) findViews() views {
	p, root, format, delimited := r.plan, r.node, r.format, r.graph.NeedsDHeader(r.plan.typ)
	return views{
		sync.OnceValue(func() *viewForm { return p.viewForm(root, format, false, false) }),
		sync.OnceValue(func() *viewForm { return p.viewForm(root, format, true, delimited) }),
	}
}

// viewForm is what is known, before the bytes, of viewing a type in one format.
type viewForm struct {
	err       error
	size      int
	align     uintptr // in memory
	lead      int     // padding before the first value of a row
	delimited bool    // a row starts with a DHEADER
	check     *valueCheck
}

// find returns the bytes of the values, and how many there are.
func (f *viewForm) find(d *decoder, row bool) (values []byte, count int) {
	var outer wire.Scope
	switch {
	case !row:
		count = 1
	case !d.IsCDR():
		count = d.Left() / f.size
		if d.options.flags&allowTrailing == 0 && d.Left()%f.size != 0 {
			count++ // which is then reported as truncated
		}
	default:
		if f.delimited {
			outer = d.BeginLength()
		}
		count = d.Count("sequence", 0, f.size)
		if count > 0 {
			d.Bytes(f.lead)
		}
	}
	start := d.Pos
	if !d.Need(uint64(count) * uint64(f.size)) {
		return nil, 0
	}
	values = d.Bytes(count * f.size)
	if f.delimited && (!d.Filled() || !d.Leave(outer)) || count == 0 {
		return nil, 0
	}
	if past := uintptr(unsafe.Base(values)) % f.align; past != 0 {
		d.Fail(start, wire.Errorf(ErrNoView,
			"the value's address must be a multiple of %d, so the buffer would have to start %d bytes later", f.align, f.align-past))
		return nil, 0
	}
	for i := 0; f.check != nil && i < count; i++ {
		if !f.check.run(d, start+i*f.size) {
			if row {
				d.path.AddIndex(i)
			}
			return nil, 0
		}
	}
	return values, count
}

func (p *Plan) viewForm(root *graph.Node, format wire.Format, row, delimited bool) *viewForm {
	f := &viewForm{size: int(p.layout.Size), align: uintptr(p.layout.Go.Align())}
	m := matcher{format: format, leading: true}
	count := 1
	if row {
		count = matchedElements
	}
	if row && format.IsCDR() {
		// XCDR2 aligns to at most 4, so a DHEADER before the count changes nothing.
		f.delimited, m.base = delimited, 4
	}
	start := m.base
	for i := range int64(count) {
		if !m.match(root, i*int64(f.size)) {
			break
		}
	}
	if missing := int64(count)*int64(f.size) - m.pos; missing != 0 {
		m.fail("it takes %d bytes in memory but %d in the buffer", f.size, int64(f.size)-missing)
	} else if f.size == 0 {
		m.fail("it takes no memory")
	}
	if m.err != nil {
		f.err = p.fault("view", m.path, -1, m.err)
		return f
	}
	f.lead, f.check = int(m.base-start), checkOf(root)
	return f
}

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
	path      fieldpath.Path
}

func (m *matcher) fail(format string, args ...any) bool {
	if m.err == nil {
		m.err = wire.Errorf(ErrNoView, format, args...)
	}
	return false
}

// match places n, which lies at off in memory.
func (m *matcher) match(n *graph.Node, off int64) bool {
	switch {
	case n.Kind == graph.Blank:
		m.pos, m.leading = m.pos+int64(n.Size), false
		return true
	case n.Kind == graph.Number, n.Kind == graph.Bool, n.Kind == graph.Enum && int(n.Layout.Size) == n.Size:
		return m.scalar(n.Size, off)
	case n.Kind == graph.Ranged, n.Kind == graph.Enum:
		return m.fail("Go's %v is not the wire's %v", n.Layout.Go, n.Type)
	case n.Delimited, n.Extensibility == xtypes.Mutable:
		return m.fail("it has a length or member headers in the buffer, which memory lacks")
	case n.Kind == graph.Array && n.Layout.Repr == layout.Array:
		return m.array(n, off)
	case n.Kind != graph.Struct:
		return m.fail("only numbers, bools, enums, arrays and structs can be viewed")
	case n.Layout.Partial:
		return m.fail("it has fields that are not serialized")
	}
	for i := range n.Members {
		if member := &n.Members[i]; !m.match(member.Inline, off+int64(member.Offset)) {
			return m.path.AddField(member.Name)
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
	case size > 1 && m.format.BigEndian != cpu.IsBigEndian:
		return m.fail("its byte order in the buffer is not this machine's")
	}
	m.pos += int64(size)
	return true
}

func (m *matcher) array(n *graph.Node, off int64) bool {
	var step int64 // from the end of one element to the end of the next
	for i := range min(n.Size, matchedElements) {
		before := m.pos
		if !m.match(n.Elem, off+int64(i)*int64(n.Stride)) {
			return m.path.AddIndex(i)
		}
		step = m.pos - before
	}
	if n.Size > matchedElements && step != int64(n.Stride) { // elements that are only padding
		return m.fail("its elements take %d bytes in memory but %d in the buffer", n.Stride, step)
	}
	m.pos += int64(max(n.Size-matchedElements, 0)) * step
	return true
}

// valueCheck leads to the bools and enums of a matched type, whose bytes may be invalid.
type valueCheck struct {
	node  *graph.Node
	field *layout.Field // within the enclosing struct
	parts []valueCheck  // an array's element, or a struct's members
}

// checkOf returns nil if any bytes are a valid n.
func checkOf(n *graph.Node) *valueCheck {
	c := &valueCheck{node: n}
	switch n.Kind {
	case graph.Bool, graph.Enum:
		return c
	case graph.Array:
		if elem := checkOf(n.Elem); elem != nil && n.Size > 0 {
			c.parts = append(c.parts, *elem)
		}
	case graph.Struct:
		for i := range n.Members {
			if part := checkOf(n.Members[i].Node); part != nil {
				part.field = &n.Members[i].Field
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
	switch n := c.node; n.Kind {
	case graph.Bool:
		if d.Buf[at] > 1 {
			d.Pos = at
			return d.Bool() // fails, in the decoder's own words
		}
	case graph.Enum:
		if err := n.CheckEnum(n.Load(unsafe.Base(d.Buf[at:]))); err != nil {
			return d.Fail(at, err)
		}
	case graph.Array:
		for i := range n.Size {
			if !c.parts[0].run(d, at+i*int(n.Stride)) {
				return d.path.AddIndex(i)
			}
		}
	default:
		for i := range c.parts {
			if part := &c.parts[i]; !part.run(d, at+int(part.field.Offset)) {
				return d.path.AddField(part.field.Name)
			}
		}
	}
	return true
}
