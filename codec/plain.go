package codec

import (
	"encoding"
	"errors"
	"reflect"
)

// Sizer gives a [Binary] type a size hint.
type Sizer interface {
	// BinarySize returns the exact length of what MarshalBinary returns.
	BinarySize() int
}

func (c *Codec[T]) useBytes() {
	c.family, c.typeName = Bytes, ""
	c.size = func(v *T) int { return c.value(v).Len() }
	c.appendTo = func(dst []byte, v *T) ([]byte, error) { return append(dst, c.value(v).Bytes()...), nil }
	c.unmarshal = func(data []byte, v *T) error {
		value := c.value(v)
		value.SetBytes(append(value.Bytes()[:0], data...))
		return nil
	}
}

func (c *Codec[T]) useString() {
	c.family, c.typeName = String, "string"
	c.size = func(v *T) int { return c.value(v).Len() }
	c.appendTo = func(dst []byte, v *T) ([]byte, error) { return append(dst, c.value(v).String()...), nil }
	c.unmarshal = func(data []byte, v *T) error {
		if value := c.value(v); value.String() != string(data) {
			value.SetString(string(data))
		}
		return nil
	}
}

func (c *Codec[T]) useBinary(t reflect.Type) error {
	if !has(t, marshalBinary) || !has(t, unmarshalBinary) {
		return errors.New("it needs both MarshalBinary and UnmarshalBinary")
	}
	c.family = Binary
	if has(t, binarySize) {
		c.size = func(v *T) int { return c.message(v).(Sizer).BinarySize() }
	}
	c.useMethods(appenderOf(has(t, appendBinary), encoding.BinaryAppender.AppendBinary, encoding.BinaryMarshaler.MarshalBinary),
		func(m any, data []byte) error { return m.(encoding.BinaryUnmarshaler).UnmarshalBinary(data) })
	return nil
}

func (c *Codec[T]) useText(t reflect.Type) error {
	if !has(t, marshalText) || !has(t, unmarshalText) {
		return errors.New("it needs both MarshalText and UnmarshalText")
	}
	c.family, c.typeName = Text, "string"
	c.useMethods(appenderOf(has(t, appendText), encoding.TextAppender.AppendText, encoding.TextMarshaler.MarshalText),
		func(m any, data []byte) error { return m.(encoding.TextUnmarshaler).UnmarshalText(data) })
	return nil
}

type appender func(message any, dst []byte) ([]byte, error)

// appenderOf prefers a type's append method, which need not allocate.
func appenderOf[A, M any](canAppend bool, appendTo func(A, []byte) ([]byte, error), marshal func(M) ([]byte, error)) appender {
	if canAppend {
		return func(m any, dst []byte) ([]byte, error) { return appendTo(m.(A), dst) }
	}
	return func(m any, dst []byte) ([]byte, error) {
		data, err := marshal(m.(M))
		return append(dst, data...), err
	}
}

func (c *Codec[T]) useMethods(appendTo appender, unmarshal func(message any, data []byte) error) {
	c.appendTo = func(dst []byte, v *T) ([]byte, error) { return appendTo(c.message(v), dst) }
	c.unmarshal = func(data []byte, v *T) error { return unmarshal(c.message(v), data) }
}
