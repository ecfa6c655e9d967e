package plan

import (
	"encoding"
	"reflect"
	"sync"

	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/unsafe"
	"github.com/cdr/cdr/xtypes"
)

// This file is the walker for types that run their user's code: a Marshaler, the text and
// binary marshalers, and a Conversion.

// userCode is what such a node needs.
type userCode struct {
	hooks      *Hooks
	conversion *Conversion
	// wireForms holds zero values of the type that a Conversion leads to.
	wireForms sync.Pool
	wireType  unsafe.Type
	wireZero  unsafe.Pointer
}

func (c *compiler) userCode(n *node, k nodeKey) {
	l := n.layout
	n.user, n.goType, c.runsUserCode = &userCode{hooks: &c.plan.Hooks, conversion: l.Conversion}, unsafe.TypeOf(l.Go), true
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
		n.user.wireType = unsafe.TypeOf(l.Elem.Go)
		n.user.wireZero = n.user.wireType.New(1)
	}
}

// receiver returns a pointer to the value at p that is being encoded. User code may keep its
// address, so a value on the stack, which nothing else can see, is copied first.
func (n *node) receiver(p unsafe.Pointer) any {
	address, ok := unsafe.OffStack(p)
	if !ok {
		address = n.goType.New(1)
		n.goType.Assign(address, p)
	}
	return n.goType.Interface(address)
}

func (e *encoder) custom(n *node, p unsafe.Pointer) {
	e.Output = n.user.hooks.Marshal(n.receiver(p), e.Output)
}

func (d *decoder) custom(n *node, p unsafe.Pointer) {
	d.Input = n.user.hooks.Unmarshal(n.goType.Interface(p), d.Input)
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
	space := scratches.Get().(*scratch)
	form, err := n.appendMarshaled(space.bytes, p)
	switch {
	case err != nil:
		e.Fail(err)
	case n.kind == kindMarshaledText:
		e.String(unsafe.String(unsafe.Base(form), len(form)), n.bound) // which only copies it
	case e.Count("sequence", len(form), n.bound):
		e.Bytes(form)
	}
	space.release(nil) // form may be the user's own memory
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
	n.parts.clear(p)
	var err error
	v := n.goType.Interface(p)
	if text, ok := v.(encoding.TextUnmarshaler); ok && n.kind == kindMarshaledText {
		err = text.UnmarshalText(form)
	} else if binary, ok := v.(encoding.BinaryUnmarshaler); ok && n.kind == kindMarshaledBytes {
		err = binary.UnmarshalBinary(form)
	} else {
		err = lacksMethod(v, "to unmarshal with")
	}
	return err == nil || d.Fail(at, err)
}

// newWireForm returns a zero value on the heap, to give back with release.
func (u *userCode) newWireForm() unsafe.Pointer {
	if p, ok := u.wireForms.Get().(unsafe.Pointer); ok {
		return p
	}
	return u.wireType.New(1)
}

func (u *userCode) release(wireForm unsafe.Pointer) {
	u.wireType.Assign(wireForm, u.wireZero)
	u.wireForms.Put(wireForm)
}

// withWireForm calls use with what the value at p converts to.
func (u *userCode) withWireForm(p unsafe.Pointer, use func(wireForm unsafe.Pointer)) error {
	wireForm := u.newWireForm()
	err := u.conversion.toWire(wireForm, unsafe.Hide(p)) // which only copies from p
	if err == nil {
		use(wireForm)
	}
	u.release(wireForm)
	return err
}

func (e *encoder) converted(n *node, p unsafe.Pointer) (ok bool) {
	err := n.user.withWireForm(p, func(wireForm unsafe.Pointer) {
		ok = e.within(n, wireForm, 1, func() bool { return e.part(n.elem, wireForm) })
	})
	return ok || e.Fail(err)
}

// converted has fill set a zero value of the type that n travels as, and converts that into p.
func (d *decoder) converted(n *node, p unsafe.Pointer, fill func(wireForm unsafe.Pointer) bool) bool {
	start := d.Pos
	filled, refusal := d.tryConverting(n, p, fill)
	return filled && (refusal == nil || d.Fail(start, refusal))
}

// convertedDefault sets a default through a Conversion. One that nobody declared may be refused,
// as "" is no number. The value is then zero, so that older writers stay readable.
func (d *decoder) convertedDefault(n *node, p unsafe.Pointer, declared *xtypes.Value) bool {
	filled, refusal := d.tryConverting(n, p, func(wireForm unsafe.Pointer) bool { return d.setDefault(n.elem, wireForm, declared) })
	if refusal != nil && declared != nil {
		return d.Fail(d.Pos, refusal)
	}
	if refusal != nil {
		n.parts.clear(p)
	}
	return filled
}

func (d *decoder) tryConverting(n *node, p unsafe.Pointer, fill func(wireForm unsafe.Pointer) bool) (filled bool, refusal error) {
	wireForm := n.user.newWireForm()
	filled = d.within(n, 1, func() bool { return fill(wireForm) })
	if filled {
		refusal = n.user.conversion.fromWire(p, wireForm)
	}
	n.user.release(wireForm)
	return filled, refusal
}
