package codec

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/plan"
	"github.com/cdr/cdr/rosmsg"
)

// useCDR takes Fast-CDR's side wherever vendors differ, since VLink encodes with it.
func (c *Codec[T]) useCDR(t reflect.Type, opts []cdr.Option) error {
	c.family = CDR
	if err := c.useEngine(t, append([]cdr.Option{cdr.FastDDS}, opts...)); err != nil {
		return err
	}
	if model, err := cdr.TypeOf(t, opts...); err == nil {
		rosName, _ := rosmsg.DDSName(model) // empty for a type that is not of ROS
		c.typeName = cmp.Or(rosName, model.Name, c.typeName)
	}
	return nil
}

func (c *Codec[T]) useFixed(t reflect.Type, opts []cdr.Option) (err error) {
	c.family = Fixed
	opts = append(slices.Clip(opts), cdr.Native)
	if err := c.useEngine(t, opts); err != nil {
		return err
	}
	c.fixedSize, err = c.nativeSize(t, opts)
	if err != nil {
		return err
	}
	c.size = func(*T) int { return c.fixedSize }
	unmarshal, view := c.unmarshal, c.view
	c.unmarshal = func(data []byte, v *T) error {
		if len(data) != c.fixedSize {
			return c.wrongSize(data)
		}
		return unmarshal(data, v)
	}
	if view != nil {
		c.view = func(data []byte) (*T, error) {
			if len(data) != c.fixedSize {
				return nil, c.wrongSize(data)
			}
			return view(data)
		}
	}
	return nil
}

func (c *Codec[T]) wrongSize(data []byte) error {
	return fmt.Errorf("%w: got %d bytes, and the type has %d", ErrInvalid, len(data), c.fixedSize)
}

func (c *Codec[T]) nativeSize(t reflect.Type, opts []cdr.Option) (int, error) {
	if engine, err := cdr.For[T](opts...); err == nil {
		return engine.MaxSize()
	}
	return cdr.Size(reflect.New(t).Interface(), opts...) // T is a pointer
}

func (c *Codec[T]) useEngine(t reflect.Type, opts []cdr.Option) error {
	size := func(v *T) (int, error) { return cdr.Size(*v, opts...) }
	if c.indirect {
		// A cdr.Codec of a pointer would encode a reference, which a C layout cannot hold.
		_, err := cdr.Size(reflect.New(t).Interface(), opts...)
		if e, ok := errors.AsType[*cdr.Error](err); ok && e.Op == "compile" {
			return err
		}
		c.appendTo = func(dst []byte, v *T) ([]byte, error) { return cdr.Append(dst, *v, opts...) }
		c.fill = func(buf []byte, v *T) (int, error) { return cdr.MarshalTo(buf, *v, opts...) }
		c.unmarshal = func(data []byte, v *T) error { return cdr.Unmarshal(data, *v, opts...) }
	} else {
		engine, err := cdr.For[T](opts...)
		if err != nil {
			return err
		}
		size, c.appendTo, c.fill, c.unmarshal = engine.Size, engine.Append, engine.MarshalTo, engine.Unmarshal
		c.view = func(data []byte) (*T, error) { return cdr.View[T](data, opts...) }
	}
	c.size = func(v *T) int {
		n, _ := size(v) // encoding then reports the error
		return n
	}
	resolved := plan.Resolve(opts)
	c.borrows = resolved.Has(cdr.ZeroCopy)
	return nil
}
