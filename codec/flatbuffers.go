package codec

import (
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strings"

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

func (c *Codec[T]) useFlatObject(t reflect.Type) (err error) {
	if !has(t, unpackFrom) {
		return fmt.Errorf("decoding needs the method func (t *%s) UnPackFrom(b []byte) { GetRootAs%s(b, 0).UnPackTo(t) }",
			t.Name(), strings.TrimSuffix(t.Name(), "T"))
	}
	c.family = FlatObject
	defer recoverFault(&err)
	root := shapes{}.of(reflect.PointerTo(t))
	if !root.isTable() {
		return errNoTable
	}
	c.appendTo = func(dst []byte, v *T) (out []byte, err error) {
		defer recoverFault(&err)
		b := builders.Get().(*flatbuffers.Builder)
		b.Finish(c.message(v).(Object).Pack(b))
		out = append(dst, b.FinishedBytes()...)
		recycleBuilder(b)
		return out, nil
	}
	c.unmarshal = func(data []byte, v *T) (err error) {
		if err := buffer(data).verify(root); err != nil {
			return err
		}
		defer recoverFault(&err)
		c.value(v).SetZero()
		c.message(v).(Object).UnPackFrom(slices.Clip(slices.Clone(data))) // which keeps pointers into its input
		d := detacher{heirSize: len(data) / 2}
		d.detach(root, c.value(v))
		return nil
	}
	return nil
}

var errNoTable = errors.New("only a table can be the root of a FlatBuffer")

// recoverFault catches how generated code refuses an object: a union with the wrong value
// fails a type assertion, and a struct that lacks an inner one follows nil.
func recoverFault(err *error) {
	switch cause := recover().(type) {
	case nil:
	case runtime.Error:
		*err = fmt.Errorf("%w: %w", ErrInvalid, cause)
	default:
		panic(cause)
	}
}

// useFlatTable needs the table's object type, from which alone its schema can be learnt.
func (c *Codec[T]) useFlatTable(t reflect.Type) (err error) {
	unpack, ok := reflect.PointerTo(t).MethodByName("UnPack")
	if !ok || unpack.Type.NumOut() != 1 || !unpack.Type.Out(0).Implements(pack.In) {
		return errors.New("its payloads cannot be verified: generate it with flatc --gen-object-api")
	}
	defer recoverFault(&err)
	root := shapes{}.of(unpack.Type.Out(0))
	if !root.isTable() {
		return errNoTable
	}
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
		if err := buffer(data).verify(root); err != nil {
			return err
		}
		table(v).Init(slices.Clip(data), flatbuffers.GetUOffsetT(data))
		return nil
	}
	return nil
}
