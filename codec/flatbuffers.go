package codec

import (
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"

	flatbuffers "github.com/google/flatbuffers/go"
)

type packer interface {
	Pack(*flatbuffers.Builder) flatbuffers.UOffsetT
}

// Object is a type of the FlatBuffers object API. flatc generates Pack, but nothing that
// leads from the object to its table, so add that beside the generated code:
//
//	func (t *MonsterT) UnPackFrom(b []byte) { GetRootAsMonster(b, 0).UnPackTo(t) }
type Object interface {
	Pack(*flatbuffers.Builder) flatbuffers.UOffsetT
	UnPackFrom(data []byte)
}

var builders = sync.Pool{New: func() any { return flatbuffers.NewBuilder(0) }}

func (c *Codec[T]) useFlatObject(t reflect.Type) error {
	if !has[Object](t) {
		return fmt.Errorf("decoding needs the method func (t *%s) UnPackFrom(b []byte) { GetRootAs%s(b, 0).UnPackTo(t) }",
			t.Name(), strings.TrimSuffix(t.Name(), "T"))
	}
	c.family = FlatObject
	c.appendTo = func(dst []byte, v *T) ([]byte, error) {
		b := builders.Get().(*flatbuffers.Builder)
		defer builders.Put(b)
		b.Reset()
		b.Finish(c.message(v).(Object).Pack(b))
		return append(dst, b.FinishedBytes()...), nil
	}
	c.unmarshal = func(data []byte, v *T) (err error) {
		if err := checkRoot(data); err != nil {
			return err
		}
		defer recoverBounds(&err)
		c.value(v).SetZero()
		// Generated code keeps pointers into its input, and may slice it up to its capacity.
		c.message(v).(Object).UnPackFrom(slices.Clip(slices.Clone(data)))
		return nil
	}
	return nil
}

// recoverBounds stands in for a verifier, which FlatBuffers for Go lacks: a bad offset
// fails a bounds check.
func recoverBounds(err *error) {
	switch cause := recover().(type) {
	case nil:
	case runtime.Error:
		*err = fmt.Errorf("%w: %w", ErrInvalid, cause)
	default:
		panic(cause)
	}
}

func (c *Codec[T]) useFlatTable() {
	c.family, c.borrows = FlatTable, true
	table := func(v *T) flatbuffers.FlatBuffer { return c.message(v).(flatbuffers.FlatBuffer) }
	c.size = func(v *T) int { return len(table(v).Table().Bytes) }
	c.appendTo = func(dst []byte, v *T) ([]byte, error) {
		t := table(v).Table()
		if len(t.Bytes) < flatbuffers.SizeUOffsetT || flatbuffers.GetUOffsetT(t.Bytes) != t.Pos {
			return nil, fmt.Errorf("%w: the table is not the root of its buffer", ErrInvalid)
		}
		return append(dst, t.Bytes...), nil
	}
	c.unmarshal = func(data []byte, v *T) error {
		if err := checkRoot(data); err != nil {
			return err
		}
		table(v).Init(slices.Clip(data), flatbuffers.GetUOffsetT(data))
		return nil
	}
}

// checkRoot checks what needs no schema: that the root table, its vtable and the start of
// each field lie inside data.
func checkRoot(data []byte) error {
	outside := func(what string, at int64) error {
		return fmt.Errorf("%w: %s at byte %d does not fit in %d bytes", ErrInvalid, what, at, len(data))
	}
	fits := func(at, size int64) bool { return at >= 0 && at+size <= int64(len(data)) }
	const word, half = flatbuffers.SizeUOffsetT, flatbuffers.SizeVOffsetT
	if !fits(0, word) {
		return outside("the root offset", 0)
	}
	root := int64(flatbuffers.GetUOffsetT(data))
	if !fits(root, word) {
		return outside("the root table", root)
	}
	vtable := root - int64(flatbuffers.GetSOffsetT(data[root:]))
	if !fits(vtable, 2*half) {
		return outside("the vtable", vtable)
	}
	size := int64(flatbuffers.GetVOffsetT(data[vtable:]))
	if size < 2*half || size%half != 0 || !fits(vtable, size) {
		return outside("the vtable", vtable)
	}
	for entry := vtable + 2*half; entry < vtable+size; entry += half {
		if field := root + int64(flatbuffers.GetVOffsetT(data[entry:])); !fits(field, 1) {
			return outside("a field", field)
		}
	}
	return nil
}
