package dynamic

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/plan/storage"
	"github.com/cdr/cdr/xtypes"
)

// Set stores a copy of x in the part that a path names, or changes nothing and
// returns why not. x may be:
//
//   - a bool, a string or any number, if the part can hold it;
//   - a slice or array of what its elements take, all dimensions in one;
//   - a [Value] or a [json.RawMessage], for a part of any type;
//   - nil, which makes an optional member absent.
//
// What the path leads through is made as needed, with its defaults: an optional
// member, a union's case, a map's entry, or the element just past a sequence's end.
// A key that its map already has is refused, as is a Value of a union's case that is
// no longer selected.
func (v Value) Set(path string, x any) error {
	err := errNoValue
	if v.node != nil {
		s := setter{Maker: v.codec.storage.Maker(nil, &v.codec.options), codec: v.codec, x: x}
		err = s.setHeld(v, path)
	}
	if err != nil {
		return fmt.Errorf("cdr: %s: %w", strings.TrimSpace("set "+path), err)
	}
	return nil
}

// setter builds anything new aside, and moves it in once nothing can fail.
type setter struct {
	*storage.Maker
	codec *Codec
	x     any
}

// setHeld is set, within the rules of what holds v.
func (s setter) setHeld(v Value, path string) error {
	switch h := v.holder; {
	case h.node == nil:
	case h.node.kind == xtypes.Union && h.index == 0:
		return s.setDiscriminator(h.node, h.ref, path)
	case h.node.kind == xtypes.Union:
		if _, selected := h.node.field(h.ref, h.index); !selected {
			return wire.Errorf(ErrAbsent, "the discriminator does not select %s", h.node.members[h.index].Name)
		}
	case !v.node.isEntry:
		return s.setKey(h, v.ref, path)
	default:
		if i, rest, err := v.node.cutMember(path); err == nil && i == 0 {
			return s.setKey(h, v.ref.MakeField(0), rest)
		}
	}
	return s.set(v.node, v.ref, path)
}

// setKey changes the key of an entry, unless another entry has the new one.
func (s setter) setKey(h holder, key storage.Ref, path string) error {
	built, err := s.build(h.node.elem.members[0].node, path)
	if err != nil {
		return err
	}
	if i := h.node.findKey(h.ref, built); i < h.ref.Len() && i != h.index {
		return errRepeatedKey
	}
	key.Take(built)
	return nil
}

func (s setter) set(n *node, v storage.Ref, path string) error {
	switch {
	case path == "":
		return s.replace(n, v)
	case n.isRecord():
		i, rest, err := n.cutMember(path)
		if err != nil {
			return err
		}
		return s.setMember(n, v, i, rest)
	case n.kind == xtypes.Map:
		return s.setEntry(n, v, path)
	}
	limit := 0
	if n.elem != nil {
		limit = v.Len()
	}
	if n.kind == xtypes.Sequence {
		limit++
	}
	i, rest, err := n.cutIndex(path, limit)
	if err != nil {
		return err
	}
	if i < v.Len() {
		return s.set(n.elem, v.Index(i), rest)
	}
	elem, err := s.build(n.elem, rest)
	if err != nil {
		return err
	}
	if err := n.checkLength(i + 1); err != nil {
		return err
	}
	v.Resize(i + 1)
	v.Index(i).Take(elem)
	return nil
}

// build returns a new default value with x at a path.
func (s setter) build(n *node, path string) (storage.Ref, error) {
	v := s.codec.storage.Zero(n.typ)
	if path == "" {
		return v, s.convert(n, v, s.x)
	}
	if err := s.SetDefault(v); err != nil {
		return v, err
	}
	return v, s.set(n, v, path)
}

func (s setter) replace(n *node, v storage.Ref) error {
	if n.isEntry {
		return invalidf("set the key or the value of a map's entry")
	}
	built, err := s.build(n, "")
	if err == nil {
		v.Take(built)
	}
	return err
}

func (s setter) setMember(n *node, v storage.Ref, i int, path string) error {
	m := &n.members[i]
	field, present := n.field(v, i)
	switch {
	case m.Optional && path == "" && s.x == nil:
		v.ClearField(i)
		return nil
	case n.kind == xtypes.Union && i == 0:
		return s.setDiscriminator(n, v, path)
	case present:
		return s.set(m.node, field, path)
	}
	built, err := s.build(m.node, path)
	if err != nil {
		return err
	}
	if n.kind == xtypes.Union {
		label, err := n.label(i)
		if err != nil {
			return err
		}
		v.Clear()
		v.MakeField(0).SetBits(uint64(label))
	}
	v.MakeField(i).Take(built)
	return nil
}

// setDiscriminator keeps the member if it stays selected.
func (s setter) setDiscriminator(n *node, v storage.Ref, path string) error {
	d, err := s.build(n.members[0].node, path)
	if err != nil {
		return err
	}
	if i := n.selected(int64(d.Bits())); i != n.selected(int64(v.MakeField(0).Bits())) {
		built := s.codec.storage.Zero(n.typ)
		if i > 0 {
			if err := s.DefaultField(built, i); err != nil {
				return err
			}
		}
		v.Take(built)
	}
	v.MakeField(0).Take(d)
	return nil
}

func (s setter) setEntry(n *node, v storage.Ref, path string) error {
	i, key, rest, err := s.codec.cutKey(n, v, path)
	if err != nil {
		return err
	}
	if i < v.Len() {
		return s.setMember(n.elem, v.Index(i), 1, rest)
	}
	value, err := s.build(n.elem.members[1].node, rest)
	if err != nil {
		return err
	}
	if err := n.checkLength(i + 1); err != nil {
		return err
	}
	v.Resize(i + 1)
	v.Index(i).MakeField(0).Take(key)
	v.Index(i).MakeField(1).Take(value)
	return nil
}

// convert stores x in zeroed memory.
func (s setter) convert(n *node, v storage.Ref, x any) error {
	switch x := x.(type) {
	case nil:
		return n.mismatch("nil")
	case json.RawMessage:
		return s.codec.readJSON(new(orderedReader), x, n, v)
	case Value:
		text, err := x.AppendJSON(nil)
		if err != nil {
			return err
		}
		return s.codec.readJSON(new(orderedReader), text, n, v)
	case cdr.LongDouble:
		if n.kind != xtypes.Float128 {
			return n.mismatch("a long double")
		}
		copy(v.Bytes(), x[:])
		return nil
	}
	switch r := reflect.ValueOf(x); {
	case r.Kind() == reflect.Bool:
		return n.setBool(v, r.Bool())
	case r.Kind() == reflect.String:
		return n.setText(v, r.String())
	case r.CanInt() && n.holdsInteger():
		return n.setInteger(v, uint64(r.Int()), r.Int() < 0)
	case r.CanUint() && n.holdsInteger():
		return n.setInteger(v, r.Uint(), false)
	case (r.CanInt() || r.CanUint() || r.CanFloat()) && n.kind.IsFloat():
		return n.setFloat(v, r.Convert(reflect.TypeFor[float64]()).Float())
	case (r.Kind() == reflect.Slice || r.Kind() == reflect.Array) && (n.kind == xtypes.Sequence || n.kind == xtypes.Array):
		return s.convertList(n, v, r)
	}
	return n.mismatch(fmt.Sprintf("a Go %T", x))
}

func (s setter) convertList(n *node, v storage.Ref, list reflect.Value) error {
	if err := n.checkLength(list.Len()); err != nil {
		return err
	}
	v.Resize(list.Len())
	switch x, kind := list.Interface(), n.elem.kind; {
	case (kind == xtypes.Octet || kind == xtypes.Uint8) && copyElems[byte](v, x),
		kind == xtypes.Int8 && copyElems[int8](v, x),
		kind == xtypes.Float32 && copyElems[float32](v, x),
		kind == xtypes.Float64 && copyElems[float64](v, x):
		return nil
	}
	for i := range list.Len() {
		if err := s.convert(n.elem, v.Index(i), list.Index(i).Interface()); err != nil {
			return fmt.Errorf("element %d: %w", i, err)
		}
	}
	return nil
}

// copyElems is the short way for images, maps and scans. It reports whether x is a []T.
func copyElems[T byte | int8 | float32 | float64](v storage.Ref, x any) bool {
	list, ok := x.([]T)
	copy(v.Elems[T](), list)
	return ok
}
