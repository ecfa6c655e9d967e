package ipc

import (
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/plan"
	"github.com/cdr/cdr/xtypes"
)

// checkCodecs refuses a codec that fits neither A nor B, rather than fall back silently.
func (c *config) checkCodecs[A, B any]() error {
	for _, codec := range c.codecs {
		_, fitsA := codec.(Codec[A])
		if _, fitsB := codec.(Codec[B]); !fitsA && !fitsB {
			return fmt.Errorf("%w: the codec %T is for another type", ErrMismatch, codec)
		}
	}
	return nil
}

// format returns the format that the options give T.
func (c *config) format[T any]() (f *format[T], err error) {
	f = &format[T]{}
	for _, codec := range c.codecs {
		if custom, ok := codec.(Codec[T]); ok {
			f.custom = custom
		}
	}
	switch {
	case f.custom != nil:
		err = f.useCustom(c.capacity)
	case c.cLayout:
		err = f.useCLayout(c.encoding, c.capacity)
	default:
		err = f.useCDR(c.encoding, c.capacity)
	}
	if err == nil && f.size <= 0 {
		err = fmt.Errorf("%v takes no bytes", reflect.TypeFor[T]())
	}
	return f, err
}

func (f *format[T]) useCustom(capacity int) error {
	borrower, known := f.custom.(interface{ Borrows() bool })
	f.borrows = !known || borrower.Borrows()
	if sized, ok := f.custom.(interface{ FixedSize() (int, bool) }); ok {
		if size, fixed := sized.FixedSize(); fixed {
			f.size = size
			return nil
		}
	}
	if capacity == 0 {
		return fmt.Errorf("the size of %v varies: set ipc.Capacity", reflect.TypeFor[T]())
	}
	f.framing = lengthFirst
	return f.setCapacity(capacity)
}

func (f *format[T]) useCDR(opts []cdr.Option, capacity int) error {
	if err := f.useEngine(opts); err != nil {
		return err
	}
	f.framing = lengthFirst
	return f.setCapacity(capacity)
}

func (f *format[T]) useCLayout(opts []cdr.Option, capacity int) error {
	model, err := cdr.TypeOf(reflect.TypeFor[T](), opts...)
	if err != nil {
		return fmt.Errorf("%w (for strings and sequences, use ipc.CDR)", err)
	}
	f.framing = framingOf(model)
	if f.hasTail() {
		// The size that a C peer chose may end within an element.
		opts = append(slices.Clip(opts), cdr.AllowTrailing)
	} else {
		capacity = 0
	}
	if err := f.useEngine(opts); err != nil {
		return err
	}
	f.verbatim = f.codec.Verbatim()
	if err := f.setCapacity(capacity); err != nil || !f.hasTail() {
		return err
	}
	// If the zero value is not valid, neither is a head that a prefix leaves as zeros.
	if size, err := f.codec.Size(new(T)); err == nil {
		f.headSize = min(size, f.size)
	}
	return nil
}

// framingOf returns the framing of a type that has a C layout.
func framingOf(model *xtypes.Type) framing {
	members := model.Resolve().AllMembers()
	if len(members) == 0 {
		return fixedSize
	}
	switch members[len(members)-1].Type.Resolve().Kind {
	case xtypes.String:
		return stringTail
	case xtypes.Sequence:
		return sliceTail
	}
	return fixedSize
}

func (f *format[T]) useEngine(opts []cdr.Option) (err error) {
	resolved := plan.Resolve(opts)
	f.borrows = resolved.Has(cdr.ZeroCopy)
	f.codec, err = cdr.For[T](opts...)
	if err == nil {
		f.zeroCopy, err = cdr.For[T](append(slices.Clip(opts), cdr.ZeroCopy)...)
	}
	return err
}

// setCapacity sizes the records for payloads of up to capacity bytes, or if that is 0, for
// the longest that the type has.
func (f *format[T]) setCapacity(capacity int) (err error) {
	if capacity == 0 {
		capacity, err = f.codec.MaxSize()
	}
	switch {
	case err != nil:
		return fmt.Errorf("%w: set ipc.Capacity", err)
	case f.framing != fixedSize && (capacity <= 0 || capacity > math.MaxInt32-lengthSize):
		return fmt.Errorf("a capacity of %d bytes is not between 1 byte and 2 GiB", capacity)
	case f.framing == lengthFirst:
		capacity += lengthSize
	}
	f.size = capacity
	return nil
}
