package codec

import (
	"reflect"

	"google.golang.org/protobuf/proto"
)

func (c *Codec[T]) useProtobuf(t reflect.Type) {
	c.family = Protobuf
	// A dynamic message has no descriptor until it is made from one.
	if d := reflect.New(t).Interface().(proto.Message).ProtoReflect().Descriptor(); d != nil {
		c.typeName = string(d.FullName())
	}
	c.size = func(v *T) int { return proto.Size(c.message(v).(proto.Message)) }
	c.useMethods(
		func(m any, dst []byte) ([]byte, error) {
			return proto.MarshalOptions{}.MarshalAppend(dst, m.(proto.Message))
		},
		func(m any, data []byte) error { return proto.Unmarshal(data, m.(proto.Message)) })
}
