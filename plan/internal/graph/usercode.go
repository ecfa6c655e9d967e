package graph

import (
	"encoding"
	"reflect"

	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/plan/layout"
	"github.com/cdr/cdr/unsafe"
)

func (b *builder) userCode(n *Node, k nodeKey) {
	l := n.Layout
	n.RunsUserCode, n.GoType, b.RunsUserCode = true, unsafe.TypeOf(l.Go), true
	switch l.Repr {
	case layout.Custom:
		n.Kind, n.HasMarshaler = Custom, true
	case layout.AsText:
		n.Kind, n.MinSize = MarshaledText, 4
	case layout.AsBinary:
		n.Kind, n.MinSize = MarshaledBytes, 4
	default:
		n.Kind, k.layout = Converted, l.Elem
		b.setElem(n, k)
	}
}

// Receiver returns a pointer to the value at p, which is on the heap: see Node.HoldsReceiver.
func (n *Node) Receiver(p unsafe.Pointer) any { return n.GoType.Interface(unsafe.Hide(p)) }

// AppendMarshaled appends the text or binary form of the value at p.
func (n *Node) AppendMarshaled(dst []byte, p unsafe.Pointer) (form []byte, err error) {
	v := n.Receiver(p)
	if n.Kind == MarshaledText {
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

// WithWireForm calls use with what the value at p converts to. Both p and use may be on the
// stack, since the conversion only copies from the one and calls the other.
func (n *Node) WithWireForm(p unsafe.Pointer, use func(wireForm unsafe.Pointer) bool) error {
	return n.Layout.Conversion.ToWire(unsafe.Hide(p), n.Elem.HoldsReceiver, unsafe.HideOf(&use))
}

// FromWireForm is the way back: fill sets a zero value, which is converted into p if it says so.
func (n *Node) FromWireForm(p unsafe.Pointer, fill func(wireForm unsafe.Pointer) bool) error {
	return n.Layout.Conversion.FromWire(p, n.Elem.HoldsReceiver, unsafe.HideOf(&fill))
}

// Unmarshal sets the value at p from its text or binary form, which the methods' contract
// has them copy. Some add to what the value holds, or share it, so it starts as zero.
func (n *Node) Unmarshal(p unsafe.Pointer, form []byte) error {
	n.GoType.Zero(p)
	v := n.Receiver(p)
	if n.Kind == MarshaledText {
		if text, ok := v.(encoding.TextUnmarshaler); ok {
			return text.UnmarshalText(form)
		}
		return lacksMethod(v, "UnmarshalText")
	}
	if binary, ok := v.(encoding.BinaryUnmarshaler); ok {
		return binary.UnmarshalBinary(form)
	}
	return lacksMethod(v, "UnmarshalBinary")
}
