package cdr

import (
	"reflect"

	"github.com/cdr/cdr/plan"
	"github.com/cdr/cdr/plan/project"
	"github.com/cdr/cdr/unsafe"
	"github.com/cdr/cdr/xtypes"
)

// Codec encodes and decodes T with fixed options. It finds faults of the type once, and
// saves each call the lookup of the type and options. It is safe for concurrent use.
type Codec[T any] struct{ codec plan.Codec }

// For returns the Codec for T, or why T cannot be used with these options.
func For[T any](opts ...Option) (*Codec[T], error) {
	o := plan.Resolve(opts)
	p, err := plans.Plan(reflect.TypeFor[*T](), &o)
	if err != nil {
		return nil, err
	}
	codec := p.Codec(&o)
	if err := codec.Check(); err != nil {
		return nil, err
	}
	return &Codec[T]{codec}, nil
}

// MustFor is [For] for a package-level variable. It panics with the error.
func MustFor[T any](opts ...Option) *Codec[T] {
	c, err := For[T](opts...)
	if err != nil {
		panic(err)
	}
	return c
}

// ForWriter returns a Codec that decodes payloads of the writer's type into T, by member name
// at any depth. Members that T lacks are passed over without allocating. A member that the
// writer lacks is an error, unless it is optional or has a default. Numbers may widen, and
// are range-checked where they narrow. The Codec does not encode.
func ForWriter[T any](writer *xtypes.Type, opts ...Option) (*Codec[T], error) {
	o := plan.Resolve(opts)
	reader, err := plans.Plan(reflect.TypeFor[*T](), &o)
	if err != nil {
		return nil, err
	}
	p, err := project.Plan(reader, writer)
	if err != nil {
		return nil, err
	}
	codec := p.Codec(&o)
	if err := codec.CheckType(); err != nil {
		return nil, err
	}
	return &Codec[T]{codec}, nil
}

// Marshal is like the function [Marshal].
func (c *Codec[T]) Marshal(v *T) ([]byte, error) {
	return c.codec.Marshal(unsafe.Of(v))
}

// Append is like the function [Append].
func (c *Codec[T]) Append(dst []byte, v *T) ([]byte, error) {
	return c.codec.Append(dst, unsafe.Of(v))
}

// MarshalTo is like the function [MarshalTo].
func (c *Codec[T]) MarshalTo(buf []byte, v *T) (int, error) {
	return c.codec.MarshalTo(buf, unsafe.Of(v))
}

// Size is like the function [Size].
func (c *Codec[T]) Size(v *T) (int, error) {
	return c.codec.Size(unsafe.Of(v))
}

// KeyHash is like the function [KeyHash].
func (c *Codec[T]) KeyHash(v *T) ([16]byte, error) {
	return c.codec.KeyHash(unsafe.Of(v))
}

// Unmarshal is like the function [Unmarshal].
func (c *Codec[T]) Unmarshal(data []byte, v *T) error {
	return c.codec.Unmarshal(data, unsafe.Of(v))
}

// MaxSize returns the length of the longest payload of T, or an error that names a field
// without a bound. For XCDR1 parameters under [FastDDS] it may be a few bytes more.
func (c *Codec[T]) MaxSize() (int, error) { return c.codec.MaxSize() }

// Verbatim reports whether a payload is exactly the memory of a T, and every such memory
// a valid T, so that a transport may copy it without the Codec.
func (c *Codec[T]) Verbatim() bool { return c.codec.Verbatim() }
