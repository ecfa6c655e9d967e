package plan

import (
	"errors"
	"sync/atomic"

	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/unsafe"
)

// ErrNoView is wrapped by the error for bytes that cannot be used in place.
var ErrNoView = errors.New("no view")

// Viewer uses payloads in place as values of T. It is safe for concurrent use.
type Viewer[T any] struct {
	plan *Plan
	// forms holds, by variant, those of one value and of a row of them.
	forms [2][variants]atomic.Pointer[viewForm]
}

// NewViewer returns the Viewer for p, whose layout must be that of T.
func NewViewer[T any](p *Plan) *Viewer[T] { return &Viewer[T]{plan: p} }

// View returns the one value in data or, for a row, all of them. In CDR a row is a
// sequence, and in a C layout values back to back.
func (v *Viewer[T]) View(data []byte, row bool, o *Options) ([]T, error) {
	var d decoder
	d.start(data, o)
	r, padding := v.plan.readHeader(&d)
	if r == nil || r.err != nil {
		return nil, v.plan.decodeError(&d, r)
	}
	d.Format, d.End = r.format, max(d.Pos, d.End-padding)

	forms := &v.forms[0]
	if row {
		forms = &v.forms[1]
	}
	slot := &forms[variantOf(r.format)]
	if slot.Load() == nil {
		slot.Store(v.plan.viewForm(r, row))
	}
	form := slot.Load()
	if form.err != nil {
		return nil, form.err
	}

	values, count := form.find(&d, r, row)
	if d.Err != nil || d.Pos < d.End && !d.checkTrailing(r) {
		return nil, &Error{Op: "view", Path: d.path.under(v.plan.Name), Offset: d.Pos, Err: d.Err}
	}
	if count == 0 {
		return nil, nil
	}
	// Decoding into the result later must not write through it.
	unsafe.Borrow(unsafe.Base(values), uintptr(len(values)))
	// T has no pointers, and find made sure of its size, alignment and values.
	return *(*[]T)(unsafe.Pointer(&unsafe.Slice{Data: unsafe.Base(values), Len: count, Cap: count})), nil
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
func (f *viewForm) find(d *decoder, r *root, row bool) (values []byte, count int) {
	var outer wire.Scope
	switch {
	case !row:
		count = 1
	case !r.format.IsCDR():
		if count = d.Left() / f.size; !d.options.Has(AllowTrailing) && d.Left()%f.size != 0 {
			count++ // which is then reported as truncated
		}
	default:
		if f.delimited {
			outer = d.BeginLength()
		}
		if count = d.Count("sequence", 0, f.size); count > 0 {
			d.Bytes(f.lead)
		}
	}
	start := d.Pos
	if !d.Need(uint64(count) * uint64(f.size)) {
		return nil, 0
	}
	if values = d.Bytes(count * f.size); f.delimited && !d.LeaveFull(outer) || count == 0 {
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
				d.path.at(i)
			}
			return nil, 0
		}
	}
	return values, count
}

func (p *Plan) viewForm(r *root, row bool) *viewForm {
	f := &viewForm{size: int(p.layout.Size), align: uintptr(p.layout.Go.Align())}
	m := matcher{format: r.format, leading: true}
	count := 1
	if row {
		count = matchedElements
	}
	if row && r.format.IsCDR() {
		// XCDR2 aligns to at most 4, so a DHEADER before the count changes nothing.
		f.delimited, m.base = (&compiler{format: r.format}).needsDHeader(p.typ), 4
	}
	start := m.base
	for i := range int64(count) {
		if !m.match(r.node, i*int64(f.size)) {
			break
		}
	}
	if missing := int64(count)*int64(f.size) - m.pos; missing != 0 {
		m.fail("it takes %d bytes in memory but %d in the buffer", f.size, int64(f.size)-missing)
	} else if f.size == 0 {
		m.fail("it takes no memory")
	}
	if m.err != nil {
		f.err = &Error{Op: "view", Path: m.path.under(p.Name), Offset: -1, Err: m.err}
		return f
	}
	f.lead, f.check = int(m.base-start), checkOf(r.node)
	return f
}
