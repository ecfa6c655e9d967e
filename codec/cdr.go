package codec

import (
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
	if model, err := cdr.TypeOf(t, opts...); err == nil && model.Name != "" {
		if c.typeName, err = rosmsg.DDSName(model); err != nil {
			c.typeName = model.Name
		}
	}
	return nil
}

func (c *Codec[T]) useFixed(t reflect.Type, opts []cdr.Option) (err error) {
	c.family = Fixed
	opts = append(slices.Clip(opts), cdr.Native)
	if err := c.useEngine(t, opts); err != nil {
		return err
	}
	if c.fixedSize, err = c.nativeSize(t, opts); err != nil {
		return err
	}
	c.size = func(*T) int { return c.fixedSize }
	unmarshal := c.unmarshal
	c.unmarshal = func(data []byte, v *T) error {
		if len(data) != c.fixedSize {
			return fmt.Errorf("%w: got %d bytes, and the type has %d", ErrInvalid, len(data), c.fixedSize)
		}
		return unmarshal(data, v)
	}
	return nil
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
		var e *cdr.Error
		if _, err := cdr.Size(reflect.New(t).Interface(), opts...); errors.As(err, &e) && e.Op == "compile" {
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
	}
	c.size = func(v *T) int {
		n, _ := size(v) // encoding then reports the error
		return n
	}
	resolved := plan.Resolve(opts)
	c.borrows = resolved.Has(cdr.ZeroCopy)
	return nil
}
