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

func (c *Codec[T]) useFlatObject(t reflect.Type) (err error) {
	if !has[Object](t) {
		return fmt.Errorf("decoding needs the method func (t *%s) UnPackFrom(b []byte) { GetRootAs%s(b, 0).UnPackTo(t) }",
			t.Name(), strings.TrimSuffix(t.Name(), "T"))
	}
	c.family = FlatObject
	defer recoverFault(&err)
	root := shapes{}.of(reflect.PointerTo(t))
	c.appendTo = func(dst []byte, v *T) (out []byte, err error) {
		defer recoverFault(&err)
		b := builders.Get().(*flatbuffers.Builder)
		defer builders.Put(b)
		b.Reset()
		b.Finish(c.message(v).(Object).Pack(b))
		return append(dst, b.FinishedBytes()...), nil
	}
	c.unmarshal = func(data []byte, v *T) (err error) {
		if err := buffer(data).checkRoot(); err != nil {
			return err
		}
		if err := buffer(data).verify(root); err != nil {
			return err
		}
		defer recoverFault(&err)
		c.value(v).SetZero()
		// Generated code keeps pointers into its input, and may slice it up to its capacity.
		c.message(v).(Object).UnPackFrom(slices.Clip(slices.Clone(data)))
		return nil
	}
	return nil
}

// recoverFault catches how generated code refuses things: a number outside the payload
// fails a bounds check, and a union with the wrong value a type assertion.
func recoverFault(err *error) {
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
		if err := buffer(data).checkRoot(); err != nil {
			return err
		}
		table(v).Init(slices.Clip(data), flatbuffers.GetUOffsetT(data))
		return nil
	}
}
