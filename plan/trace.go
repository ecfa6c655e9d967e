package plan

import (
	"math"

	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/plan/internal/fieldpath"
	"github.com/cdr/cdr/plan/internal/graph"
	"github.com/cdr/cdr/plan/layout"
	"github.com/cdr/cdr/unsafe"
	"github.com/cdr/cdr/xtypes"
)

// Span is a range of a payload's bytes and what they mean. Spans come in order and do
// not overlap; the bytes between them are padding.
type Span struct {
	Offset, Len int
	Role        Role
	// Path leads from the root, without its name, to the value that the bytes belong to.
	Path string
	// Type is set for RoleValue.
	Type *xtypes.Type
	// Value is the value, or in Int what the Role says. A long double has none.
	Value xtypes.Value

	align   int
	surplus bool // see decoder.estimatedSurplus
}

// Role is what a Span is for.
type Role uint8

// The roles of a payload's bytes.
const (
	RoleValue        Role = iota // a primitive, enum, bitmask, bitset, or a string with its length
	RoleHeader                   // the encapsulation header; Int is its identifier
	RoleLength                   // Int is the count of a sequence or map
	RoleDHeader                  // Int is the number of bytes that it covers
	RoleMemberHeader             // an EMHEADER or parameter header; Int is the member id
	RolePresence                 // Int is 1 if the optional member follows
	RoleSentinel                 // the end of an XCDR1 parameter list
	RoleSkipped                  // members that the type lacks
)

type tracer struct {
	emit func(Span)
	path []string
	end  int // of the last span
}

// Trace is Unmarshal by the walker alone, calling emit for each span that it has read, up to
// any fault. The value must be zero.
func (p *Plan) Trace(data []byte, v unsafe.Pointer, o *Options, emit func(Span)) error {
	if o.flags.hasHeader() && len(data) >= wire.HeaderSize {
		if _, _, err := wire.ParseHeader(data); err == nil {
			emit(Span{Role: RoleHeader, Len: wire.HeaderSize, Value: xtypes.Value{Int: int64(data[1])}})
		}
	}
	return p.decodeAny(data, v, o.with(0, walkerOnly), &tracer{emit: emit})
}

// The methods that keep the path do nothing on a nil tracer.

func (t *tracer) pushIndex(i int) {
	if t != nil {
		t.push(fieldpath.Index(i))
	}
}

func (t *tracer) depth() int {
	if t == nil {
		return 0
	}
	return len(t.path)
}

func (t *tracer) unwind(depth int) {
	if t != nil {
		t.path = t.path[:depth]
	}
}

func (t *tracer) push(step string) {
	if t != nil {
		t.path = append(t.path, step)
	}
}

func (t *tracer) pop() { t.unwind(t.depth() - 1) }

func (d *decoder) trace(s Span) {
	if d.tracer != nil && s.Len > 0 {
		d.tracer.span(s)
	}
}

func (t *tracer) span(s Span) {
	if s.Offset >= t.end { // a lenient member may be read twice
		s.Path, t.end = fieldpath.Short(t.path), s.Offset+s.Len
		t.emit(s)
	}
}

// traceWord reports the 4 bytes just read.
func (d *decoder) traceWord(role Role, v int, surplus bool) {
	if d.tracer != nil && d.Err == nil {
		d.tracer.span(Span{Role: role, Offset: d.Pos - 4, Len: 4, Value: xtypes.Value{Int: int64(v)}, align: 4, surplus: surplus})
	}
}

func (d *decoder) tracePresence() {
	if d.tracer != nil {
		d.tracer.number(RolePresence, d.Pos-1, 1, int64(d.Buf[d.Pos-1]))
	}
}

func (t *tracer) number(role Role, offset, length int, v int64) {
	t.span(Span{Role: role, Offset: offset, Len: length, Value: xtypes.Value{Int: v}})
}

// nextMember is NextMember, traced.
func (d *decoder) nextMember() (m wire.Member, outer wire.Scope, ok bool) {
	at := d.Pos + wire.Padding(d.Pos-d.Origin, 4)
	m, outer, ok = d.NextMember()
	if d.tracer != nil && d.Err == nil && d.Pos > at {
		role := RoleSentinel
		if ok {
			role = RoleMemberHeader
		}
		d.tracer.number(role, at, d.Pos-at, int64(m.ID))
	}
	return m, outer, ok
}

// traceValue reports the value that was just read into p, from start on.
func (d *decoder) traceValue(n *graph.Node, p unsafe.Pointer, start int) {
	s := Span{Role: RoleValue, Type: n.Type, align: 4, surplus: n.Surplus > 0}
	if size := max(n.Size, n.Type.ScalarSize()); n.Kind == graph.Chars || n.Kind == graph.Blank || n.Kind == graph.Custom {
		s.align = 1
	} else if size > 0 {
		s.align = d.Alignment(size)
	}
	switch {
	case n.Layout.Repr == layout.Text:
		s.Value.Text = *(*string)(p)
	case !n.IsScalar() || n.Skipped || n.Kind == graph.Float:
	case n.Type.Kind == xtypes.Float32:
		s.Value.Float = float64(math.Float32frombits(unsafe.Load32(p)))
	case n.Type.Kind == xtypes.Float64:
		s.Value.Float = math.Float64frombits(unsafe.Load64(p))
	default:
		s.Value.Int = int64(n.Load(p).Bits)
	}
	s.Offset = start + wire.Padding(start-d.Origin, s.align)
	s.Len = d.Pos - s.Offset
	d.trace(s)
}
