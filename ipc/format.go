package ipc

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"reflect"
	"slices"
	"sync"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/plan"
)

// Codec turns values into bytes and back; see [WithCodec]. Those of [cdr.For] and of
// package codec fit. It must be safe for concurrent use, is handed a shallow copy of the
// value, and must not keep its arguments.
//
// Two more methods are used if it has them:
//
//	FixedSize() (int, bool) // every value has this size, so no length is stored
//	Borrows() bool          // false: a decoded value does not point into data, which saves a copy
type Codec[T any] interface {
	// MarshalTo encodes *v at the start of buf and returns its length.
	MarshalTo(buf []byte, v *T) (int, error)
	Unmarshal(data []byte, v *T) error
}

// lengthSize is that of the uint32, in host order, before a payload whose size varies.
const lengthSize = 4

// format stores values of T in records of one size: a variable's buffers, or what
// passes through a FIFO.
type format[T any] struct {
	size     int
	prefixed bool // a length comes before the payload
	verbatim bool // a record is the memory of a T, and any bytes are a valid one
	borrows  bool // decoding leaves pointers into the payload

	codec    *cdr.Codec[T]
	zeroCopy *cdr.Codec[T]
	custom   Codec[T] // instead of those two
	spare    pool[T]
}

// checkCodecs refuses a codec that fits neither A nor B, rather than fall back silently.
func checkCodecs[A, B any](c *config) error {
	for _, codec := range c.codecs {
		_, fitsA := codec.(Codec[A])
		if _, fitsB := codec.(Codec[B]); !fitsA && !fitsB {
			return fmt.Errorf("%w: the codec %T is for another type", ErrMismatch, codec)
		}
	}
	return nil
}

func newFormat[T any](c *config) (f *format[T], err error) {
	f = &format[T]{}
	for _, codec := range c.codecs {
		if custom, ok := codec.(Codec[T]); ok {
			f.custom = custom
		}
	}
	if f.custom != nil {
		err = f.useCustom(c.capacity)
	} else {
		err = f.useCDR(c)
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
	return f.setCapacity(capacity)
}

func (f *format[T]) useCDR(c *config) (err error) {
	if f.codec, err = cdr.For[T](c.encoding...); err == nil {
		f.zeroCopy, err = cdr.For[T](append(slices.Clip(c.encoding), cdr.ZeroCopy)...)
	}
	resolved := plan.Resolve(c.encoding)
	f.borrows = resolved.Has(cdr.ZeroCopy)
	if c.cLayout {
		if err == nil {
			f.size, err = f.codec.MaxSize()
		}
		if err == nil {
			if least, sizeErr := f.codec.Size(new(T)); sizeErr == nil && least != f.size {
				err = fmt.Errorf("the size of %v varies", reflect.TypeFor[T]())
			}
		}
		if err != nil {
			return fmt.Errorf("%w (for strings and sequences, use ipc.CDR)", err)
		}
		f.verbatim = f.codec.Verbatim()
		return nil
	}
	if err != nil {
		return err
	}
	capacity := c.capacity
	if capacity == 0 {
		if capacity, err = f.codec.MaxSize(); err != nil {
			return fmt.Errorf("%w: set ipc.Capacity", err)
		}
	}
	return f.setCapacity(capacity)
}

func (f *format[T]) setCapacity(capacity int) error {
	if capacity <= 0 || capacity > math.MaxInt32-lengthSize {
		return fmt.Errorf("a capacity of %d bytes is not between 1 byte and 2 GiB", capacity)
	}
	f.size, f.prefixed = lengthSize+capacity, true
	return nil
}

// encode stores *v in record and returns how much of it is used.
func (f *format[T]) encode(record []byte, v *T) (int, error) {
	room := record
	if f.prefixed {
		room = record[lengthSize:]
	}
	n, err := f.marshal(room, v)
	switch {
	case errors.Is(err, io.ErrShortBuffer):
		return 0, fmt.Errorf("the value exceeds ipc.Capacity(%d): %w", len(room), err)
	case err != nil:
		return 0, err
	case n < 0 || n > len(room) || !f.prefixed && n != len(room):
		return 0, fmt.Errorf("%w: the value took %d bytes of %d", ErrMismatch, n, len(room))
	case f.prefixed:
		binary.NativeEndian.PutUint32(record, uint32(n))
		n += lengthSize
	}
	return n, nil
}

// encodeZeroed leaves nothing of an earlier value in record.
func (f *format[T]) encodeZeroed(record []byte, v *T) error {
	n, err := f.encode(record, v)
	clear(record[n:])
	return err
}

// An interface call would move every caller's value to the heap, whichever codec it
// uses. So marshal and decode pass a custom codec a pooled copy.
func (f *format[T]) marshal(buf []byte, v *T) (int, error) {
	if f.custom == nil {
		return f.codec.MarshalTo(buf, v)
	}
	spare := f.spare.get()
	defer f.spare.put(spare)
	*spare = *v
	return f.custom.MarshalTo(buf, spare)
}

// decode sets *v to the value in record, and leaves no pointer into it.
func (f *format[T]) decode(record []byte, v *T) error {
	data, err := f.payload(record)
	if err != nil {
		return err
	}
	if f.borrows {
		data = bytes.Clone(data)
	}
	if f.custom == nil {
		return f.codec.Unmarshal(data, v)
	}
	spare := f.spare.get()
	defer f.spare.put(spare)
	*spare = *v
	err = f.custom.Unmarshal(data, spare)
	*v = *spare
	return err
}

// view decodes into a spare value, which may then point into record.
func (f *format[T]) view(record []byte, spare *T) error {
	data, err := f.payload(record)
	switch {
	case err != nil:
		return err
	case f.custom != nil:
		return f.custom.Unmarshal(data, spare)
	}
	return f.zeroCopy.Unmarshal(data, spare)
}

func (f *format[T]) payload(record []byte) ([]byte, error) {
	if !f.prefixed {
		return slices.Clip(record), nil
	}
	n, room := binary.NativeEndian.Uint32(record), record[lengthSize:]
	if uint64(n) > uint64(len(room)) {
		return nil, fmt.Errorf("%w: the length at byte 0 is %d, and the capacity %d", ErrMismatch, n, len(room))
	}
	return room[:n:n], nil
}

// pool holds zero values, so that none keeps a pointer into shared memory.
type pool[T any] struct{ values sync.Pool }

func (p *pool[T]) get() *T {
	if v, ok := p.values.Get().(*T); ok {
		return v
	}
	return new(T)
}

func (p *pool[T]) put(v *T) {
	var zero T
	*v = zero
	p.values.Put(v)
}
