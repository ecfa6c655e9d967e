package plan

import (
	"encoding"
	"reflect"
	"runtime"
	"sync"

	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/unsafe"
	"github.com/cdr/cdr/xtypes"
)

// This file is the walker for types that run their user's code: a Marshaler, the text and
// binary marshalers, and a Conversion.

func (c *compiler) userCode(n *node, k nodeKey) {
	l := n.layout
	n.hooks, n.goType, c.runsUserCode = &c.plan.Hooks, unsafe.TypeOf(l.Go), true
	switch l.Repr {
	case Custom:
		n.kind, n.hasMarshaler = kindCustom, true
	case AsText:
		n.kind, n.minSize = kindMarshaledText, 4
	case AsBinary:
		n.kind, n.minSize = kindMarshaledBytes, 4
	default:
		n.kind, k.layout = kindConverted, l.Elem
		c.setElem(n, k)
	}
}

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

func (u *userState) reset() {
	*u.out, *u.in = wire.Output{}, wire.Input{}
	userStates.Put(u)
}

// receiver returns a pointer to the value at p, which is on the heap: see facts.holdsReceiver.
func (n *node) receiver(p unsafe.Pointer) any { return n.goType.Interface(unsafe.Hide(p)) }

func (e *encoder) custom(n *node, p unsafe.Pointer) {
	if e.user == nil {
		e.user = newUserState(n.hooks)
	}
	out := e.user.out
	if len(out.Buf) != len(e.Buf) || out.Buf == nil { // a buffer only ever grows
		*out = e.Output
	}
	out.Pos, out.Origin, out.Dropped = e.Pos, e.Origin, e.Dropped
	e.user.marshal(n.receiver(p))
	e.Pos, e.Dropped = out.Pos, out.Dropped
	if len(out.Buf) != len(e.Buf) || out.Err != nil {
		e.Output = *out
	}
}

func (d *decoder) custom(n *node, p unsafe.Pointer) {
	if d.user == nil {
		d.user = newUserState(n.hooks)
	}
	in := d.user.in
	if in.Buf == nil || d.Stream != nil {
		*in = d.Input
	}
	in.Pos, in.End, in.Origin = d.Pos, d.End, d.Origin
	d.user.unmarshal(n.receiver(p))
	d.Pos = in.Pos
	if in.Err != nil || d.Stream != nil {
		d.Input, *in = *in, wire.Input{}
	}
}

// appendMarshaled appends the text or binary form of the value at p.
func (n *node) appendMarshaled(dst []byte, p unsafe.Pointer) (form []byte, err error) {
	v := n.receiver(p)
	if n.kind == kindMarshaledText {
		switch v := v.(type) {
		case encoding.TextAppender:
			return v.AppendText(dst)
		case encoding.TextMarshaler:
			return v.MarshalText()
		}
		return nil, lacksMethod(v, "MarshalText")
	}
	switch v := v.(type) {
	case encoding.BinaryAppender:
		return v.AppendBinary(dst)
	case encoding.BinaryMarshaler:
		return v.MarshalBinary()
	}
	return nil, lacksMethod(v, "MarshalBinary")
}

func lacksMethod(pointer any, name string) error {
	return wire.Errorf(wire.ErrType, "%v has no method %s", reflect.TypeOf(pointer).Elem(), name)
}

func (e *encoder) marshaled(n *node, p unsafe.Pointer) {
	if e.user == nil {
		e.user = newUserState(n.hooks)
	}
	switch form, err := n.appendMarshaled(e.user.form, p); {
	case err != nil:
		e.Fail(err)
	case n.kind == kindMarshaledText:
		e.String(unsafe.String(unsafe.Base(form), len(form)), n.bound) // which only copies it
	case e.Count("sequence", len(form), n.bound):
		e.Bytes(form)
	}
}

func (d *decoder) marshaled(n *node, p unsafe.Pointer) {
	start := d.Pos + wire.Padding(d.Pos-d.Origin, 4)
	var form []byte
	switch {
	case n.kind == kindMarshaledText:
		form = d.text(n)
	case n.trims:
		form = d.Bytes(d.Count("sequence", 0, 1))
		form = form[:min(uint64(len(form)), uint64(n.bound))]
	default:
		form = d.Bytes(d.Count("sequence", n.bound, 1))
	}
	if d.Err == nil {
		d.unmarshal(n, p, form[:len(form):len(form)], start)
	}
}

// unmarshal sets the value at p from its text or binary form, which the methods' contract
// has them copy. Some add to what the value holds, or share it, so it starts as zero.
func (d *decoder) unmarshal(n *node, p unsafe.Pointer, form []byte, at int) bool {
	n.goType.Zero(p)
	var err error
	if v := n.receiver(p); n.kind == kindMarshaledText {
		if text, ok := v.(encoding.TextUnmarshaler); ok {
			err = text.UnmarshalText(form)
		} else {
			err = lacksMethod(v, "UnmarshalText")
		}
	} else if binary, ok := v.(encoding.BinaryUnmarshaler); ok {
		err = binary.UnmarshalBinary(form)
	} else {
		err = lacksMethod(v, "UnmarshalBinary")
	}
	return err == nil || d.Fail(at, err)
}

// Conversion leads from a Go type to the one that it travels as, and back. Both functions
// have use work on a value of the latter, which is on the heap only if that is asked for.
// They return the user's error, if there is one.
type Conversion struct {
	toWire, fromWire func(p unsafe.Pointer, onHeap bool, use *func(wireForm unsafe.Pointer) bool) error
}

// NewConversion returns the Conversion by which a T travels as a W. A Converted layout vouches
// that the addresses which it is given are of a T.
func NewConversion[T, W any](toWire func(T) (W, error), fromWire func(W) (T, error)) *Conversion {
	return &Conversion{
		toWire: func(p unsafe.Pointer, onHeap bool, use *func(unsafe.Pointer) bool) error {
			w, err := toWire(*(*T)(p))
			switch {
			case err != nil:
			case onHeap:
				(*use)(unsafe.Of(new(w)))
			default:
				(*use)(unsafe.Hide(unsafe.Of(&w)))
				runtime.KeepAlive(&w)
			}
			return err
		},
		fromWire: func(p unsafe.Pointer, onHeap bool, use *func(unsafe.Pointer) bool) (err error) {
			var local W
			w := unsafe.HideOf(&local)
			if onHeap {
				w = new(W)
			}
			if (*use)(unsafe.Of(w)) {
				*(*T)(p), err = fromWire(*w)
			}
			runtime.KeepAlive(&local)
			return err
		},
	}
}

// withWireForm calls use with what the value at p converts to. Both stay on the stack, since
// the conversion only copies from the one and calls the other.
func (n *node) withWireForm(p unsafe.Pointer, use func(wireForm unsafe.Pointer) bool) error {
	return n.layout.Conversion.toWire(unsafe.Hide(p), n.elem.holdsReceiver, unsafe.HideOf(&use))
}

// fromWireForm is the way back: fill sets a zero value, which is converted into p if it says so.
func (n *node) fromWireForm(p unsafe.Pointer, fill func(wireForm unsafe.Pointer) bool) error {
	return n.layout.Conversion.fromWire(p, n.elem.holdsReceiver, unsafe.HideOf(&fill))
}

func (e *encoder) converted(n *node, p unsafe.Pointer) bool {
	// A wire form is a new value each time, so it closes no cycle, and its depth stands for it.
	err := n.withWireForm(p, func(wireForm unsafe.Pointer) bool {
		return e.within(n, nil, int(e.depth)+1, func() bool { return e.part(n.elem, wireForm) })
	})
	return err == nil && e.Err == nil || e.Fail(err)
}

// converted has fill set a zero value of the type that n travels as, and converts that into p.
func (d *decoder) converted(n *node, p unsafe.Pointer, fill func(wireForm unsafe.Pointer) bool) bool {
	start := d.Pos
	refusal := d.tryConverting(n, p, fill)
	return d.Err == nil && (refusal == nil || d.Fail(start, refusal))
}

// convertedDefault sets a default through a Conversion. One that nobody declared may be refused,
// as "" is no number. The value is then zero, so that older writers stay readable.
func (d *decoder) convertedDefault(n *node, p unsafe.Pointer, declared *xtypes.Value) bool {
	refusal := d.tryConverting(n, p, func(wireForm unsafe.Pointer) bool { return d.setDefault(n.elem, wireForm, declared) })
	if refusal != nil && declared != nil {
		return d.Fail(d.Pos, refusal)
	}
	if refusal != nil {
		n.parts.clear(p)
	}
	return d.Err == nil
}

func (d *decoder) tryConverting(n *node, p unsafe.Pointer, fill func(wireForm unsafe.Pointer) bool) (refusal error) {
	d.within(n, 1, func() bool {
		refusal = n.fromWireForm(p, fill)
		return true
	})
	return refusal
}
