package dynamic

import (
	"encoding/json"
	"fmt"
	"iter"
	"math"

	"golang.org/x/exp/constraints"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/plan/storage"
	"github.com/cdr/cdr/xtypes"
)

// Value refers to a message, or to a part of one. Copies of a Value share its
// memory, as copies of a slice do. The zero Value is empty: [Codec.Unmarshal]
// can fill it.
//
// A path names a part, as in poses[3].header.frame_id, grid[1][2], limits["speed"]
// or shape._d, which is a union's discriminator. The empty path is the Value itself.
type Value struct {
	codec     *Codec
	node      *node
	ref, root storage.Ref
	holder    holder
}

// holder is the union or map whose rules a change to a Value must keep, if there is one.
type holder struct {
	node  *node
	ref   storage.Ref
	index int // of the union's member or the map's entry
}

// Type returns the value's type, without typedefs, or nil if it is empty.
func (v Value) Type() *xtypes.Type {
	if v.node == nil {
		return nil
	}
	return v.node.public
}

// Len returns the number of elements of a sequence, a map or an array over all its
// dimensions, and 0 for any other value.
func (v Value) Len() int {
	if v.node == nil || v.node.elem == nil {
		return 0
	}
	return v.ref.Len()
}

// Index returns element i, and panics unless 0 <= i < v.Len(). An element of a map
// is a struct with the members key and value.
func (v Value) Index(i int) Value {
	v.holder = holder{}
	if v.node.kind == xtypes.Map {
		v.holder = holder{v.node, v.ref, i}
	}
	v.node, v.ref = v.node.elem, v.ref.Index(i)
	return v
}

func (v Value) member(i int) (Value, bool) {
	ref, ok := v.node.field(v.ref, i)
	switch {
	case v.node.kind == xtypes.Union:
		v.holder = holder{v.node, v.ref, i}
	case !v.node.isEntry || i > 0:
		v.holder = holder{}
	}
	v.node, v.ref = v.node.members[i].node, ref
	return v, ok
}

// Members yields the members that a struct or union holds, in declared order.
// Absent ones are left out.
func (v Value) Members() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		if v.node == nil || v.node.hidden {
			return
		}
		for i := range v.node.members {
			if m, ok := v.member(i); ok && !yield(v.node.members[i].Name, m) {
				return
			}
		}
	}
}

// At returns the part that a path names. It stays a part of v until what holds it
// is set, resized or decoded again.
func (v Value) At(path string) (Value, error) {
	var err error
	if v.node == nil {
		err = errNoValue
	}
	for rest := path; rest != "" && err == nil; {
		v, rest, err = v.step(rest)
	}
	if err != nil {
		return Value{}, fmt.Errorf("cdr: get %s: %w", path, err)
	}
	return v, nil
}

// Get returns the part that a path names, as Go holds it:
//
//   - a boolean or number as the Go type of its width, or a [cdr.LongDouble];
//   - char as byte, wchar as uint16, a bitmask or bitset as an unsigned integer;
//   - a string, wstring or enumerator's name as string;
//   - a sequence or array of any of these as a new slice, all dimensions in one;
//   - anything else as a [Value].
func (v Value) Get(path string) (any, error) {
	part, err := v.At(path)
	if err != nil {
		return nil, err
	}
	n := part.node
	if n.kind == xtypes.Sequence || n.kind == xtypes.Array {
		n = n.elem
	}
	switch {
	case n.isText():
		return part.collect(storage.Ref.Text), nil
	case n.kind == xtypes.Enum:
		return part.collect(func(r storage.Ref) string { return n.names[int64(r.Bits())] }), nil
	case n.kind == xtypes.Bool:
		return part.collect(func(r storage.Ref) bool { return r.Bits() != 0 }), nil
	case n.kind == xtypes.Float32:
		return part.numbers(func(bits uint64) float32 { return math.Float32frombits(uint32(bits)) }), nil
	case n.kind == xtypes.Float64:
		return part.numbers(math.Float64frombits), nil
	case n.kind == xtypes.Float128:
		return part.collect(func(r storage.Ref) cdr.LongDouble { return cdr.LongDouble(r.Bytes()) }), nil
	}
	switch signed := n.kind.IsSigned(); n.typ.ScalarSize() {
	case 1:
		return part.integers[int8, uint8](signed), nil
	case 2:
		return part.integers[int16, uint16](signed), nil
	case 4:
		return part.integers[int32, uint32](signed), nil
	case 8:
		return part.integers[int64, uint64](signed), nil
	}
	return part, nil
}

// Get is [Value.GetAs] as a function.
func Get[T any](v Value, path string) (T, error) { return v.GetAs[T](path) }

// GetAs is [Value.Get] for a part whose Go type is known.
func (v Value) GetAs[T any](path string) (T, error) {
	part, err := v.Get(path)
	typed, ok := part.(T)
	if err == nil && !ok {
		err = wire.Errorf(cdr.ErrType, "cdr: get %s: it is a %T, not a %T", path, part, typed)
	}
	return typed, err
}

// collect returns v as a T, or its elements as a []T.
func (v Value) collect[T any](read func(storage.Ref) T) any {
	if v.node.elem == nil {
		return read(v.ref)
	}
	all := make([]T, v.Len())
	for i := range all {
		all[i] = read(v.ref.Index(i))
	}
	return all
}

// numbers is collect for what lies in memory as T.
func (v Value) numbers[T constraints.Integer | constraints.Float](fromBits func(uint64) T) any {
	if v.node.elem == nil {
		return fromBits(v.ref.Bits())
	}
	return append([]T{}, v.ref.Elems[T]()...)
}

func (v Value) integers[S constraints.Signed, U constraints.Unsigned](signed bool) any {
	if signed {
		return v.numbers(func(bits uint64) S { return S(bits) })
	}
	return v.numbers(func(bits uint64) U { return U(bits) })
}

// AppendJSON appends the value's JSON.
func (v Value) AppendJSON(dst []byte) ([]byte, error) {
	if v.node == nil {
		return append(dst, "null"...), nil
	}
	return writeJSON(nil, dst, v, unmeasured)
}

// MarshalJSON implements [json.Marshaler].
func (v Value) MarshalJSON() ([]byte, error) { return v.AppendJSON(nil) }

// UnmarshalJSON implements [json.Unmarshaler] for a Value that is not empty. It
// replaces the value, unless it fails. Missing members take their defaults.
func (v Value) UnmarshalJSON(text []byte) error {
	if v.node == nil {
		return fmt.Errorf("cdr: %w", errNoValue)
	}
	return v.Set("", json.RawMessage(text))
}

// String returns the value's JSON, or why there is none.
func (v Value) String() string {
	text, err := v.AppendJSON(nil)
	if err != nil {
		return err.Error()
	}
	return string(text)
}
