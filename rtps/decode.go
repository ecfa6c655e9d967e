package rtps

import (
	"bytes"
	"encoding/binary"
	"reflect"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/internal/wire"
)

// Parameter is a parameter that no field has.
type Parameter struct {
	ID    uint16
	Value Raw
}

// Raw is a parameter's value as it is, with its padding and in the list's byte order.
// A nil Raw is absent.
type Raw []byte

// Unmarshal decodes discovery data, which starts with an encapsulation header, into v. It
// overwrites every tagged field, and keeps no reference to data.
func Unmarshal[T any](data []byte, v *T) error {
	name := reflect.TypeFor[T]().Name()
	order, err := orderOf(data)
	if err != nil {
		return errorAt("decode", name, 0, err)
	}
	end, err := decode(data, wire.HeaderSize, v, order)
	if err == nil && len(bytes.TrimLeft(data[end:], "\x00")) > 0 {
		return errorAt("decode", name, end, wire.Errorf(cdr.ErrTrailing, "%d bytes follow the end mark", len(data)-end))
	}
	return err
}

// UnmarshalInline decodes the list without a header that data starts with, such as the inline
// QoS of a submessage, whose flags give the byte order. It returns what follows the list.
func UnmarshalInline[T any](data []byte, v *T, order binary.ByteOrder) (rest []byte, err error) {
	end, err := decode(data, 0, v, order)
	if err != nil {
		return nil, err
	}
	return data[end:], nil
}

func orderOf(data []byte) (binary.ByteOrder, error) {
	if len(data) < wire.HeaderSize {
		return nil, wire.Errorf(cdr.ErrTruncated, "truncated: the header needs %d bytes, have %d", wire.HeaderSize, len(data))
	}
	f, framing, err := wire.ParseHeader(data)
	switch {
	case err != nil || f.Encoding != wire.XCDR1 || framing != wire.ParameterList:
		return nil, wire.Errorf(cdr.ErrHeader, "the header %#x is not that of a parameter list, 0x0002 or 0x0003", data[:2])
	case f.BigEndian:
		return binary.BigEndian, nil
	}
	return binary.LittleEndian, nil
}

// decode reads the list that starts at an offset, and returns where it ends.
func decode[T any](data []byte, at int, v *T, order binary.ByteOrder) (end int, err error) {
	list, l, err := structOf(v)
	if err != nil {
		return 0, err
	}
	for _, f := range l.fields {
		list.Field(f.index).SetZero()
	}
	others := new([]Parameter)
	if l.others != nil {
		others = list.Field(l.others.index).Addr().Interface().(*[]Parameter)
		*others = nil
	}
	options, seen := valueOptions(order), make([]bool, len(l.fields))
	for {
		id, value, err := wire.NextRTPSParameter(data[at:], order)
		start := at + wire.RTPSHeaderSize
		switch i, known := l.byID[id]; {
		case err != nil:
			return 0, errorAt("decode", l.name, at, err)
		case id == wire.RTPSSentinel:
			return start, nil
		case known && seen[i] && !l.fields[i].repeated:
			return 0, errorAt("decode", l.fields[i].name, at,
				wire.Errorf(cdr.ErrInvalid, "parameter %#04x comes twice; tag a slice with repeated to take each", id))
		case known:
			f := l.fields[i]
			seen[i] = true
			if err := decodeValue(value, nextValue(f, list.Field(f.index)), options); err != nil {
				return 0, errorAt("decode", f.name, start, err)
			}
		case l.others != nil && id != wire.RTPSPad:
			*others = append(*others, Parameter{id, bytes.Clone(value)})
		case id&wire.RTPSMustUnderstand != 0:
			return 0, errorAt("decode", l.name, at, wire.Errorf(cdr.ErrMustUnderstand, "unknown must-understand parameter %#04x", id))
		}
		at = start + len(value)
	}
}

// nextValue makes room in a field for a parameter's value, and points to it.
func nextValue(f field, v reflect.Value) reflect.Value {
	switch {
	case f.repeated:
		v.Grow(1)
		v.SetLen(v.Len() + 1)
		return v.Index(v.Len() - 1).Addr()
	case v.Kind() == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		return v
	}
	return v.Addr()
}

func decodeValue(value []byte, pointer reflect.Value, options []cdr.Option) error {
	if raw, ok := pointer.Interface().(*Raw); ok {
		*raw = bytes.Clone(value)
		return nil
	}
	return cdr.Unmarshal(value, pointer.Interface(), options...)
}
