package ipc

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/cdr/cdr"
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

// framing is how the end of a payload is known.
type framing uint8

const (
	fixedSize   framing = iota // it fills its record
	lengthFirst                // a length comes before it
	stringTail                 // a C struct ends in a flexible array of char, which a NUL ends
	sliceTail                  // a C struct ends in any other flexible array: only an extent tells
)

// format stores values of T in records of one size: a variable's buffers, or what
// passes through a FIFO.
type format[T any] struct {
	size     int
	headSize int // of what comes before a tail, if there is one
	framing  framing
	verbatim bool // a record is the memory of a T, and any bytes are a valid one
	borrows  bool // decoding leaves pointers into the payload

	codec    *cdr.Codec[T]
	zeroCopy *cdr.Codec[T]
	custom   Codec[T] // instead of those two
	spare    pool[T]
}

func (f *format[T]) hasTail() bool { return f.framing == stringTail || f.framing == sliceTail }

// encode stores *v in record and returns how much of it is used.
func (f *format[T]) encode(record []byte, v *T) (int, error) {
	room := record
	if f.framing == lengthFirst {
		room = record[lengthSize:]
	}
	n, err := f.marshal(room, v)
	switch {
	case errors.Is(err, io.ErrShortBuffer):
		return 0, fmt.Errorf("the value exceeds ipc.Capacity(%d): %w", len(room), err)
	case err != nil:
		return 0, err
	case n < 0 || n > len(room) || f.framing == fixedSize && n != len(room):
		return 0, fmt.Errorf("%w: the value took %d bytes of %d", ErrMismatch, n, len(room))
	case f.framing == lengthFirst:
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
	if f.hasTail() { // C readers see what follows it, so the encoder gets no room to scribble on
		size, err := f.codec.Size(v)
		if err != nil {
			return 0, err
		}
		buf = buf[:min(size, len(buf))]
	}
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
	if f.framing != lengthFirst {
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
