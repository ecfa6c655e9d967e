package rtps

import (
	"encoding/binary"
	"reflect"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/internal/wire"
)

// Marshal returns v as discovery data: an encapsulation header, then the parameters in the
// order of the fields, then the others. [Raw] values must already be in the given byte order.
func Marshal[T any](v *T, order binary.ByteOrder) ([]byte, error) {
	header := wire.Format{BigEndian: isBigEndian(order)}.Header(wire.ParameterList)
	payload, err := AppendInline(header[:], v, order)
	if err != nil {
		return nil, err
	}
	return payload, nil
}

// AppendInline appends v without a header, as the inline QoS of a submessage. On an error it
// returns dst as it was given.
func AppendInline[T any](dst []byte, v *T, order binary.ByteOrder) ([]byte, error) {
	list, l, err := structOf(v)
	if err != nil {
		return dst, err
	}
	e := encoder{list: dst, order: order, options: valueOptions(order)}
	for _, f := range l.fields {
		e.field(f, list.Field(f.index))
	}
	if l.others != nil {
		for _, p := range list.Field(l.others.index).Interface().([]Parameter) {
			if _, taken := l.byID[p.ID]; taken || p.ID <= wire.RTPSSentinel {
				e.fail(l.others.name, wire.Errorf(cdr.ErrInvalid, "id %#04x is a field's, or pads or ends the list", p.ID))
			}
			e.parameter(l.others.name, p.ID, p.Value)
		}
	}
	e.parameter(l.name, wire.RTPSSentinel, nil)
	if e.err != nil {
		return dst, e.err
	}
	return e.list, nil
}

// encoder writes a list, and keeps its first error.
type encoder struct {
	list, scratch []byte
	order         binary.ByteOrder
	options       []cdr.Option
	err           error
}

func (e *encoder) fail(path string, err error) {
	if e.err == nil && err != nil {
		e.err = errorAt("encode", path, len(e.list)+wire.RTPSHeaderSize, err)
	}
}

func (e *encoder) field(f field, v reflect.Value) {
	switch {
	case f.repeated:
		for i := range v.Len() {
			e.value(f, v.Index(i).Addr())
		}
	case v.Kind() != reflect.Pointer:
		e.value(f, v.Addr())
	case !v.IsNil():
		e.value(f, v)
	}
}

func (e *encoder) value(f field, pointer reflect.Value) {
	if raw, ok := pointer.Interface().(*Raw); ok {
		if *raw != nil {
			e.parameter(f.name, f.id, *raw)
		}
		return
	}
	var err error
	e.scratch, err = cdr.Append(e.scratch[:0], pointer.Interface(), e.options...)
	e.fail(f.name, err)
	e.parameter(f.name, f.id, e.scratch)
}

func (e *encoder) parameter(path string, id uint16, value []byte) {
	var err error
	e.list, err = wire.AppendRTPSParameter(e.list, e.order, id, value)
	e.fail(path, err)
}
