package workload

import (
	"bytes"
	"fmt"
	"io"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/bench/measure"
)

// Batch is a workload's messages, in memory. Each Case has buffers of its own
// and rotates through the messages; one operation is one message.
type Batch interface {
	Payloads() [][]byte
	// Recode decodes a payload of the batch's type and encodes it again.
	Recode(payload []byte) ([]byte, error)

	Append() measure.Case                      // into a reused buffer
	Unmarshal(opts ...cdr.Option) measure.Case // into a reused value
	Fresh(opts ...cdr.Option) measure.Case     // Unmarshal into a zero value
	Marshal() measure.Case
	MarshalTo() measure.Case
	Size() measure.Case
	CodecAppend() measure.Case
	CodecUnmarshal() measure.Case
	Encoder() measure.Case // to io.Discard
	Decoder() measure.Case // from memory, into a reused value

	Copy() measure.Case  // copy of the payload
	Clone() measure.Case // bytes.Clone of the payload
}

// The loops are written out: a call through a function value for each message
// would add a third to the time of the smallest ones.
type batch[T any] struct {
	values   []T
	payloads [][]byte
	longest  int
	opts     []cdr.Option
	codec    *cdr.Codec[T]
}

func newBatch[T any](values []T, opts []cdr.Option) (Batch, error) {
	codec, err := cdr.For[T](opts...)
	if err != nil {
		return nil, err
	}
	b := &batch[T]{values: values, opts: opts, codec: codec}
	for i := range values {
		payload, err := codec.Marshal(&values[i])
		if err != nil {
			return nil, err
		}
		// Eight-byte elements can be aliased only if the body is aligned.
		placed := append(make([]byte, 4, (len(payload)+19)&^15), payload...)[4:]
		b.payloads = append(b.payloads, placed)
		b.longest = max(b.longest, len(payload))
		if again, err := b.Recode(payload); err != nil {
			return nil, err
		} else if !bytes.Equal(again, payload) {
			return nil, fmt.Errorf("message %d changes in a round trip", i)
		}
	}
	return b, nil
}

// next is the index after i in a rotation. An iterator would read better, but is
// not inlined here.
func next(i, count int) int {
	if i++; i == count {
		return 0
	}
	return i
}

func (b *batch[T]) Payloads() [][]byte { return b.payloads }

func (b *batch[T]) Recode(payload []byte) ([]byte, error) {
	var v T
	if err := b.codec.Unmarshal(payload, &v); err != nil {
		return nil, err
	}
	return b.codec.Marshal(&v)
}

func (b *batch[T]) loop(loop func(n int) error) measure.Case {
	return measure.Case{Loop: loop, Step: len(b.values)}
}

// buffer returns room for any of the payloads, with some to spare as a reused
// buffer has.
func (b *batch[T]) buffer() []byte { return make([]byte, b.longest+256) }

func (b *batch[T]) Append() measure.Case {
	buf := b.buffer()[:0]
	return b.loop(func(n int) error {
		values, opts := b.values, b.opts
		for i := 0; n > 0; i, n = next(i, len(values)), n-1 {
			if _, err := cdr.Append(buf, &values[i], opts...); err != nil {
				return err
			}
		}
		return nil
	})
}

func (b *batch[T]) Unmarshal(opts ...cdr.Option) measure.Case {
	v := new(T)
	return b.loop(func(n int) error {
		payloads := b.payloads
		for i := 0; n > 0; i, n = next(i, len(payloads)), n-1 {
			if err := cdr.Unmarshal(payloads[i], v, opts...); err != nil {
				return err
			}
		}
		return nil
	})
}

func (b *batch[T]) Fresh(opts ...cdr.Option) measure.Case {
	return b.loop(func(n int) error {
		payloads := b.payloads
		for i := 0; n > 0; i, n = next(i, len(payloads)), n-1 {
			var v T
			if err := cdr.Unmarshal(payloads[i], &v, opts...); err != nil {
				return err
			}
		}
		return nil
	})
}

func (b *batch[T]) CodecAppend() measure.Case {
	buf := b.buffer()[:0]
	return b.loop(func(n int) error {
		values, codec := b.values, b.codec
		for i := 0; n > 0; i, n = next(i, len(values)), n-1 {
			if _, err := codec.Append(buf, &values[i]); err != nil {
				return err
			}
		}
		return nil
	})
}

func (b *batch[T]) CodecUnmarshal() measure.Case {
	v := new(T)
	return b.loop(func(n int) error {
		payloads, codec := b.payloads, b.codec
		for i := 0; n > 0; i, n = next(i, len(payloads)), n-1 {
			if err := codec.Unmarshal(payloads[i], v); err != nil {
				return err
			}
		}
		return nil
	})
}

func (b *batch[T]) Copy() measure.Case {
	buf := b.buffer()[4:] // aligned like the payloads
	return b.loop(func(n int) error {
		payloads := b.payloads
		for i := 0; n > 0; i, n = next(i, len(payloads)), n-1 {
			copy(buf, payloads[i])
		}
		return nil
	})
}

// Each returns the Case that calls op with each index in turn. It is for
// operations slow enough that the call does not show.
func Each(count int, op func(i int) error) measure.Case {
	return measure.Case{Step: count, Loop: func(n int) error {
		for i := 0; n > 0; i, n = next(i, count), n-1 {
			if err := op(i); err != nil {
				return err
			}
		}
		return nil
	}}
}

// each is Each over the values, for a call whose result is not needed.
func each[T, R any](values []T, op func(*T) (R, error)) measure.Case {
	return Each(len(values), func(i int) error {
		_, err := op(&values[i])
		return err
	})
}

func (b *batch[T]) Marshal() measure.Case {
	return each(b.values, func(v *T) ([]byte, error) { return cdr.Marshal(v, b.opts...) })
}

func (b *batch[T]) MarshalTo() measure.Case {
	buf := b.buffer()
	return each(b.values, func(v *T) (int, error) { return cdr.MarshalTo(buf, v, b.opts...) })
}

func (b *batch[T]) Size() measure.Case {
	return each(b.values, func(v *T) (int, error) { return cdr.Size(v, b.opts...) })
}

func (b *batch[T]) Clone() measure.Case {
	return each(b.payloads, func(p *[]byte) ([]byte, error) { return bytes.Clone(*p), nil })
}

func (b *batch[T]) Encoder() measure.Case {
	encoder := cdr.NewEncoder(io.Discard, b.opts...)
	return Each(len(b.values), func(i int) error { return encoder.Encode(&b.values[i]) })
}

func (b *batch[T]) Decoder() measure.Case {
	decoder, v := cdr.NewDecoder(&measure.Endless{Data: bytes.Join(b.payloads, nil)}), new(T)
	return Each(len(b.values), func(int) error { return decoder.Decode(v) })
}
