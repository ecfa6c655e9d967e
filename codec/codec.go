// Package codec picks a serializer from a message's type alone, with the precedence and
// the bytes of VLink. A transport calls [For] once for each type, and needs to know
// nothing of CDR, protobuf or FlatBuffers.
package codec

import (
	"errors"
	"fmt"
	"io"
	"reflect"

	"github.com/cdr/cdr"
)

var (
	// ErrUnsupported means that no family fits a type.
	ErrUnsupported = errors.New("unsupported type")
	// ErrInvalid means that a payload or a value is not one of its family.
	ErrInvalid = errors.New("invalid message")
	// ErrLoan means that a transport lent a buffer of the wrong size.
	ErrLoan = errors.New("unusable loan")

	errNil = errors.New("nil pointer")
)

// Codec encodes and decodes values of type T. It is safe for concurrent use.
type Codec[T any] struct {
	family    Family
	typeName  string
	fixedSize int  // 0 if the size varies
	borrows   bool // a decoded value points into its payload
	indirect  bool // T is a pointer to the message

	size      func(v *T) int // nil or 0 if only encoding tells
	appendTo  func(dst []byte, v *T) ([]byte, error)
	fill      func(buf []byte, v *T) (int, error) // nil unless it beats appendTo
	unmarshal func(data []byte, v *T) error
	view      func(data []byte) (*T, error) // nil unless the family has views
}

// Namer is a message that gives its own [Codec.TypeName].
type Namer interface {
	// SerializedType is called once for each [For], on a zero value.
	SerializedType() string
}

// Family returns the kind of serializer that T has.
func (c *Codec[T]) Family() Family { return c.family }

// TypeName returns the name under which VLink announces the type, apart from payloads.
func (c *Codec[T]) TypeName() string { return c.typeName }

// WithTypeName returns a codec like c whose [Codec.TypeName] is name. It is for types that
// cannot be made a [Namer].
func (c *Codec[T]) WithTypeName(name string) *Codec[T] {
	named := *c
	named.typeName = name
	return &named
}

// FixedSize returns the size of every payload, if they all have the same.
func (c *Codec[T]) FixedSize() (int, bool) { return c.fixedSize, c.fixedSize > 0 }

// Borrows reports whether a decoded value points into its payload, which must then
// outlive it unchanged.
func (c *Codec[T]) Borrows() bool { return c.borrows }

// SizeHint returns the exact size of the payload of *v, or 0 if only encoding tells.
func (c *Codec[T]) SizeHint(v *T) int {
	if c.size == nil || c.isNil(v) {
		return 0
	}
	return c.size(v)
}

// Marshal returns the payload of *v.
func (c *Codec[T]) Marshal(v *T) ([]byte, error) { return c.Append(nil, v) }

// Append appends the payload of *v to dst. After an error it returns dst.
func (c *Codec[T]) Append(dst []byte, v *T) ([]byte, error) {
	if c.isNil(v) {
		return dst, c.failed("encode", errNil)
	}
	out, err := c.appendTo(dst, v)
	if err != nil {
		return dst, c.failed("encode", err)
	}
	return out, nil
}

// MarshalTo writes the payload of *v at the start of buf and returns its length, or
// [io.ErrShortBuffer]. It touches nothing past len(buf).
func (c *Codec[T]) MarshalTo(buf []byte, v *T) (int, error) {
	if c.fill != nil && !c.isNil(v) {
		n, err := c.fill(buf, v)
		return n, c.failed("encode", err)
	}
	out, err := c.Append(buf[:0:len(buf)], v)
	switch {
	case err != nil:
		return 0, err
	case len(out) > len(buf):
		return 0, c.failed("encode", fmt.Errorf("%d bytes into %d: %w", len(out), len(buf), io.ErrShortBuffer))
	case len(out) > 0 && &out[0] != &buf[0]: // the encoder wanted room to spare
		copy(buf, out)
	}
	return len(out), nil
}

// MarshalLoan encodes *v into a buffer that the transport lends. It calls loan once,
// with the payload's exact size, and not at all for an empty payload. It returns the
// loan even with an error, so that the transport can take it back.
func (c *Codec[T]) MarshalLoan(v *T, loan func(size int) ([]byte, error)) (buf []byte, err error) {
	var encoded []byte
	size := c.SizeHint(v)
	if size <= 0 {
		held := scratch.Get().(*[]byte)
		encoded, err = c.Append(*held, v)
		if err != nil {
			return nil, err
		}
		*held, size = encoded, len(encoded)
		defer recycleScratch(held)
	}
	if size == 0 {
		return nil, nil
	}
	buf, err = loan(size)
	if err != nil {
		return buf, c.failed("encode", err)
	}
	if len(buf) != size {
		return buf, c.failed("encode", fmt.Errorf("%w: asked for %d bytes and got %d", ErrLoan, size, len(buf)))
	}
	if encoded != nil {
		copy(buf, encoded)
		return buf, nil
	}
	n, err := c.MarshalTo(buf, v)
	if err == nil && n != size {
		err = c.failed("encode", fmt.Errorf("%w: it promised %d bytes and wrote %d", ErrInvalid, size, n))
	}
	return buf, err
}

// Unmarshal decodes a whole payload into *v. If T is a pointer and *v is nil, it
// allocates the message.
func (c *Codec[T]) Unmarshal(data []byte, v *T) error {
	if v == nil {
		return c.failed("decode", errNil)
	}
	if c.isNil(v) {
		pointer := reflect.ValueOf(v).Elem()
		pointer.Set(reflect.New(pointer.Type().Elem()))
	}
	return c.failed("decode", c.unmarshal(data, v))
}

// View returns the value that [Codec.Unmarshal] would decode, as a pointer into data, which
// must outlive it. It needs a [Fixed] or [CDR] type that [cdr.View] can use in place;
// otherwise the error is a [cdr.ErrNoView] that says why.
func (c *Codec[T]) View(data []byte) (*T, error) {
	if c.view == nil {
		return nil, c.failed("view", fmt.Errorf("%w: want a fixed layout or CDR, and a type that is no pointer", cdr.ErrNoView))
	}
	v, err := c.view(data)
	return v, c.failed("view", err)
}

func (c *Codec[T]) isNil(v *T) bool {
	return v == nil || c.indirect && reflect.ValueOf(v).Elem().IsNil()
}

// message returns the pointer that has the message's methods.
func (c *Codec[T]) message(v *T) any {
	if c.indirect {
		return *v
	}
	return v
}

// value returns the message itself.
func (c *Codec[T]) value(v *T) reflect.Value { return reflect.ValueOf(c.message(v)).Elem() }

func (c *Codec[T]) failed(op string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("codec: %s %v as %v: %w", op, reflect.TypeFor[T](), c.family, err)
}
