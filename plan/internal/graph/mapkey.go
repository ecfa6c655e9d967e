package graph

import (
	"cmp"

	"github.com/cdr/cdr/plan/layout"
	"github.com/cdr/cdr/unsafe"
)

// WireKey is a map key as it travels: a number that sorts unsigned, or text.
type WireKey struct {
	number uint64
	text   string
}

// Compare orders keys as a map is written.
func (a WireKey) Compare(b WireKey) int {
	return cmp.Or(cmp.Compare(a.number, b.number), cmp.Compare(a.text, b.text))
}

// WireKey returns the key of n at p.
func (n *Node) WireKey(p unsafe.Pointer) (key WireKey, err error) {
	switch {
	case n.Kind == Converted:
		err = n.WithWireForm(p, func(wireForm unsafe.Pointer) bool {
			key, _ = n.Elem.WireKey(wireForm)
			return true
		})
	case n.RunsUserCode:
		var text []byte
		text, err = n.AppendMarshaled(nil, p)
		key.text = string(text)
	case n.Layout.Repr == layout.Text:
		key.text = *(*string)(p)
	default:
		v := n.Load(p)
		key.number = v.Bits
		if v.Signed {
			key.number ^= 1 << 63
		}
	}
	return key, err
}
