package codec

import (
	"fmt"
	"reflect"

	"google.golang.org/protobuf/proto"
)

var errNoDescriptor = fmt.Errorf("%w: a dynamic message must first be made from a descriptor", ErrInvalid)

func (c *Codec[T]) useProtobuf(t reflect.Type) {
	c.family = Protobuf
	// A dynamic message has no descriptor until it is made from one.
	static := reflect.New(t).Interface().(proto.Message).ProtoReflect().Descriptor()
	if static != nil {
		c.typeName = string(static.FullName())
	}
	message := func(v *T) (proto.Message, error) {
		m := c.message(v).(proto.Message)
		if static == nil && m.ProtoReflect().Descriptor() == nil {
			return nil, errNoDescriptor
		}
		return m, nil
	}
	c.size = func(v *T) int {
		m, _ := message(v) // nil has size 0, and encoding then reports the error
		return proto.Size(m)
	}
	c.appendTo = func(dst []byte, v *T) ([]byte, error) {
		m, err := message(v)
		if err != nil {
			return nil, err
		}
		return proto.MarshalOptions{}.MarshalAppend(dst, m)
	}
	c.unmarshal = func(data []byte, v *T) error {
		m, err := message(v)
		if err != nil {
			return err
		}
		return proto.Unmarshal(data, m)
	}
}
