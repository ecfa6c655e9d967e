package plan

import (
	"sync"

	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/plan/internal/graph"
	"github.com/cdr/cdr/unsafe"
	"github.com/cdr/cdr/xtypes"
)

// This file is the walker for types that run their user's code: a Marshaler, the text and
// binary marshalers, and a Conversion.

// userState is what one call shows to user code. That may keep what it sees, so this is on the
// heap, and holds a copy of the call's own state.
type userState struct {
	out       *wire.Output
	in        *wire.Input
	marshal   func(v any)
	unmarshal func(v any)
	form      []byte // room for a text or binary form
}

var userStates sync.Pool

func newUserState(hooks *Hooks) *userState {
	u, ok := userStates.Get().(*userState)
	if !ok {
		u = &userState{form: make([]byte, 0, 256)}
		u.out, u.marshal = hooks.NewWriter()
		u.in, u.unmarshal = hooks.NewReader()
	}
	return u
}

// release ends a call, which may have run no user code.
func (u *userState) release() {
	if u != nil {
		u.reset()
	}
}

// reset stays out of line, since every call would otherwise have to jump over it.
//
//go:noinline
func (u *userState) reset() {
	*u.out, *u.in = wire.Output{}, wire.Input{}
	userStates.Put(u)
}

// forMethods returns v, or a copy of it, as a user's methods may have it: to keep, and to write to.
func (c *Codec) forMethods(v unsafe.Pointer) unsafe.Pointer {
	if c.byValue {
		return c.usual.goType.Clone(v)
	}
	return c.usual.goType.OnHeap(v)
}

// custom runs MarshalCDR on the userState's copy of e. A whole copy is slow, so after the first it
// moves only the positions, unless the buffer has changed or the method has failed.
func (e *encoder) custom(n *graph.Node, p unsafe.Pointer) {
	if e.user == nil {
		e.user = newUserState(&e.root.plan.Hooks)
	}
	out := e.user.out
	if len(out.Buf) != len(e.Buf) || out.Buf == nil { // a buffer only ever grows
		*out = e.Output
	}
	out.Pos, out.Origin, out.Dropped = e.Pos, e.Origin, e.Dropped
	e.user.marshal(n.Receiver(p))
	e.Pos, e.Dropped = out.Pos, out.Dropped
	if len(out.Buf) != len(e.Buf) || out.Err != nil {
		e.Output = *out
	}
}

// custom runs UnmarshalCDR likewise. A stream may move its buffer at any read.
func (d *decoder) custom(n *graph.Node, p unsafe.Pointer) {
	if d.user == nil {
		d.user = newUserState(&d.root.plan.Hooks)
	}
	in := d.user.in
	if in.Buf == nil || d.Stream != nil {
		*in = d.Input
	}
	in.Pos, in.End, in.Origin = d.Pos, d.End, d.Origin
	d.user.unmarshal(n.Receiver(p))
	d.Pos = in.Pos
	if in.Err != nil || d.Stream != nil {
		d.Input, *in = *in, wire.Input{}
	}
}

func (e *encoder) marshaled(n *graph.Node, p unsafe.Pointer) {
	if e.user == nil {
		e.user = newUserState(&e.root.plan.Hooks)
	}
	switch form, err := n.AppendMarshaled(e.user.form, p); {
	case err != nil:
		e.Fail(err)
	case n.Kind == graph.MarshaledText:
		e.String(unsafe.String(unsafe.Base(form), len(form)), n.Bound) // which only copies it
	case e.Count("sequence", len(form), n.Bound):
		e.Bytes(form)
	}
}

func (d *decoder) marshaled(n *graph.Node, p unsafe.Pointer) {
	start := d.Pos + wire.Padding(d.Pos-d.Origin, 4)
	var form []byte
	switch {
	case n.Kind == graph.MarshaledText:
		form = d.text(n)
	case n.Trims:
		form = d.Bytes(d.Count("sequence", 0, 1))
		form = form[:min(uint64(len(form)), uint64(n.Bound))]
	default:
		form = d.Bytes(d.Count("sequence", n.Bound, 1))
	}
	if d.Err == nil {
		d.unmarshal(n, p, form[:len(form):len(form)], start)
	}
}

func (e *encoder) converted(n *graph.Node, p unsafe.Pointer) bool {
	// A wire form is a new value each time, so it closes no cycle, and its depth stands for it.
	err := n.WithWireForm(p, func(wireForm unsafe.Pointer) bool {
		return e.within(n, nil, int(e.depth)+1, func() bool { return e.part(n.Elem, wireForm) })
	})
	return err == nil && e.Err == nil || e.Fail(err)
}

// converted has fill set a zero value of the type that n travels as, and converts that into p.
func (d *decoder) converted(n *graph.Node, p unsafe.Pointer, fill func(wireForm unsafe.Pointer) bool) bool {
	start := d.Pos
	refusal := d.tryConverting(n, p, fill)
	return d.Err == nil && (refusal == nil || d.Fail(start, refusal))
}

// convertedDefault sets a default through a Conversion. One that nobody declared may be refused,
// as "" is no number. The value is then zero, so that older writers stay readable.
func (d *decoder) convertedDefault(n *graph.Node, p unsafe.Pointer, declared *xtypes.Value) bool {
	refusal := d.tryConverting(n, p, func(wireForm unsafe.Pointer) bool { return d.setDefault(n.Elem, wireForm, declared) })
	if refusal != nil && declared != nil {
		return d.Fail(d.Pos, refusal)
	}
	if refusal != nil {
		n.Parts.Clear(p)
	}
	return d.Err == nil
}

func (d *decoder) tryConverting(n *graph.Node, p unsafe.Pointer, fill func(wireForm unsafe.Pointer) bool) (refusal error) {
	d.within(n, 1, func() bool {
		refusal = n.FromWireForm(p, fill)
		return true
	})
	return refusal
}

// unmarshal sets the value at p from its text or binary form, and blames a fault on an offset.
func (d *decoder) unmarshal(n *graph.Node, p unsafe.Pointer, form []byte, at int) bool {
	err := n.Unmarshal(p, form)
	return err == nil || d.Fail(at, err)
}
