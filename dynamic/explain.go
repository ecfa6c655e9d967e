package dynamic

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/plan"
	"github.com/cdr/cdr/xtypes"
)

// Span is a range of a payload's bytes and what they mean.
type Span struct {
	Offset int
	Bytes  []byte // a part of the payload
	Role   Role
	// Path leads to the member that the bytes belong to.
	Path string
	Type *xtypes.Type // for RoleValue
	// Text is the JSON of a value, and for other roles what the bytes say.
	Text string
}

// Role is what a [Span] is for.
type Role string

// The roles of a payload's bytes.
const (
	RoleValue        Role = "value" // a scalar, or a string with its length
	RoleHeader       Role = "header"
	RoleLength       Role = "length" // of a sequence or map
	RoleDHeader      Role = "DHEADER"
	RoleMemberHeader Role = "member header" // an EMHEADER or an XCDR1 parameter header
	RolePresence     Role = "presence"
	RoleSentinel     Role = "sentinel"
	RoleSkipped      Role = "skipped" // members that the type lacks
	RolePadding      Role = "padding"
	RoleUnread       Role = "unread" // allowed after the value, or cut short by the fault
	RoleFault        Role = "fault"  // from a fault to the payload's end; it may have no bytes
)

// Explain decodes a payload and calls report with spans that cover each of its
// bytes once, in order. If it returns an error, the last span is the fault.
func (c *Codec) Explain(payload []byte, report func(Span)) error {
	e := explainer{codec: c, payload: payload, report: report}
	for _, option := range c.given { // a header, if there is one, has the last word
		e.bigEndian = option == cdr.BigEndian || e.bigEndian && option != cdr.LittleEndian
	}
	err := c.storage.Trace(payload, c.zero().ref, &c.options, e.span)
	if err == nil {
		e.gap(len(payload), 3)
		return nil
	}
	fault := Span{Role: RoleFault, Text: err.Error()}
	at := e.end
	if located, ok := errors.AsType[*cdr.Error](err); ok {
		at, fault.Text = min(max(at, located.Offset), len(payload)), located.Err.Error()
		if afterRoot := strings.IndexAny(located.Path, ".["); afterRoot >= 0 {
			inside := c.byDimension(located.Path[afterRoot:])
			located.Path, fault.Path = located.Path[:afterRoot]+inside, strings.TrimPrefix(inside, ".")
		}
	}
	padding := 0
	if at%4 == 0 && len(bytes.TrimLeft(payload[e.end:at], "\x00")) == 0 {
		padding = 7
	}
	e.gap(at, padding)
	e.emit(fault, len(payload))
	return c.withRequestHint(payload, err)
}

type explainer struct {
	codec     *Codec
	payload   []byte
	report    func(Span)
	end       int // of the last span
	bigEndian bool
}

func (e *explainer) emit(s Span, end int) {
	s.Offset, s.Bytes, e.end = e.end, e.payload[e.end:end:end], end
	e.report(s)
}

// gap reports the bytes up to end, as padding if there are no more than most.
func (e *explainer) gap(end, most int) {
	switch gap := e.payload[e.end:end]; {
	case len(gap) == 0:
	case len(gap) > most:
		e.emit(Span{Role: RoleUnread}, end)
	case slices.Max(gap) > 0:
		e.emit(Span{Role: RolePadding, Text: "not zero"}, end)
	default:
		e.emit(Span{Role: RolePadding}, end)
	}
}

func (e *explainer) span(traced plan.Span) {
	e.gap(traced.Offset, len(e.payload))
	end := traced.Offset + traced.Len
	s := Span{Path: e.codec.byDimension(traced.Path)}
	switch number := traced.Value.Int; traced.Role {
	case plan.RoleValue:
		s.Role, s.Type, s.Text = RoleValue, e.codec.nodes[traced.Type].public, string(e.value(traced))
	case plan.RoleHeader:
		s.Role, s.Text = RoleHeader, e.header()
	case plan.RoleLength:
		s.Role, s.Text = RoleLength, fmt.Sprint(number)
	case plan.RoleDHeader:
		s.Role, s.Text = RoleDHeader, fmt.Sprintf("covers up to byte %d", int64(end)+number)
	case plan.RoleMemberHeader:
		s.Role, s.Text = RoleMemberHeader, fmt.Sprintf("id %d", number)
	case plan.RolePresence:
		s.Role, s.Text = RolePresence, [...]string{"absent", "present"}[number&1]
	case plan.RoleSentinel:
		s.Role = RoleSentinel
	case plan.RoleSkipped:
		s.Role, s.Text = RoleSkipped, "not in this type"
	}
	e.emit(s, end)
}

func (e *explainer) header() string {
	format, framing, _ := wire.ParseHeader(e.payload) // only a valid one is traced
	e.bigEndian = format.BigEndian
	text := "XCDR1"
	if format.Encoding == wire.XCDR2 {
		text = "XCDR2"
	}
	text += [...]string{wire.Plain: "", wire.Delimited: ", appendable", wire.ParameterList: ", mutable"}[framing]
	if format.BigEndian {
		text += ", big endian"
	} else {
		text += ", little endian"
	}
	if padding := wire.AnnouncedPadding(e.payload); padding > 0 {
		text += fmt.Sprintf(", final padding %d", padding)
	}
	return text
}

func (e *explainer) value(traced plan.Span) []byte {
	switch n := e.codec.nodes[traced.Type]; {
	case n.isText():
		return appendText(nil, traced.Value.Text)
	case n.kind == xtypes.Float128:
		q := cdr.LongDouble(e.payload[traced.Offset:])
		if e.bigEndian {
			slices.Reverse(q[:])
		}
		return appendLongDouble(nil, q)
	case n.kind.IsFloat():
		return appendFloat(nil, traced.Value.Float, 8*n.typ.ScalarSize())
	default:
		return n.appendInteger(nil, uint64(traced.Value.Int))
	}
}
