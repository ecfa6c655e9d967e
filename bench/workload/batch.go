package workload

import (
	"bytes"
	"fmt"
	"io"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/bench/measure"
)

// Batch is a workload's messages, in memory. Each Case has buffers of its own and
// rotates through the messages; one operation is one message. The loops are written
// out where a call through a function value would add a third to the time.
type Batch struct {
	typed
	values   []any // pointers
	payloads [][]byte
	longest  int
	opts     []cdr.Option
}

// typed is the few loops that need the Go type. Each is compiled for every workload.
type typed interface {
	zero() any
	fresh(payloads [][]byte, opts []cdr.Option, n int) error
	codecAppend(buf []byte, n int) error
	codecUnmarshal(payloads [][]byte, v any, n int) error
}

func newBatch(t typed, values []any, opts []cdr.Option) (Batch, error) {
	b := Batch{typed: t, values: values, opts: opts}
	for i, v := range values {
		payload, err := cdr.Marshal(v, opts...)
		if err != nil {
			return b, err
		}
		// Eight-byte elements can be aliased only if the body is aligned.
		placed := append(make([]byte, 4, (len(payload)+19)&^15), payload...)[4:]
		b.payloads = append(b.payloads, placed)
		b.longest = max(b.longest, len(payload))
		if again, err := b.Recode(payload); err != nil {
			return b, err
		} else if !bytes.Equal(again, payload) {
			return b, fmt.Errorf("message %d changes in a round trip", i)
		}
	}
	return b, nil
}

// next is the index after i in a rotation. An iterator would read better, but is
// not inlined here.
func next(i, count int) int {
	i++
	if i == count {
		return 0
	}
	return i
}

// Payloads returns the encoded messages.
func (b Batch) Payloads() [][]byte { return b.payloads }

// Recode decodes a payload of the batch's type and encodes it again.
func (b Batch) Recode(payload []byte) ([]byte, error) {
	v := b.zero()
	if err := cdr.Unmarshal(payload, v, b.opts...); err != nil {
		return nil, err
	}
	return cdr.Marshal(v, b.opts...)
}

func (b Batch) loop(loop func(n int) error) measure.Case {
	return measure.Case{Loop: loop, Step: len(b.values)}
}

// buffer returns room for any of the payloads, with some to spare as a reused
// buffer has.
func (b Batch) buffer() []byte { return make([]byte, b.longest+256) }

// Append encodes into a reused buffer.
func (b Batch) Append() measure.Case {
	buf := b.buffer()[:0]
	return b.loop(func(n int) error {
		values, opts := b.values, b.opts
		for i := 0; n > 0; i, n = next(i, len(values)), n-1 {
			if _, err := cdr.Append(buf, values[i], opts...); err != nil {
				return err
			}
		}
		return nil
	})
}

// Unmarshal decodes into a reused value.
func (b Batch) Unmarshal(opts ...cdr.Option) measure.Case {
	v := b.zero()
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

// Fresh decodes into a zero local variable.
func (b Batch) Fresh(opts ...cdr.Option) measure.Case {
	return b.loop(func(n int) error { return b.fresh(b.payloads, opts, n) })
}

// CodecAppend is Append through a Codec.
func (b Batch) CodecAppend() measure.Case {
	buf := b.buffer()[:0]
	return b.loop(func(n int) error { return b.codecAppend(buf, n) })
}

// CodecUnmarshal is Unmarshal through a Codec.
func (b Batch) CodecUnmarshal() measure.Case {
	v := b.zero()
	return b.loop(func(n int) error { return b.codecUnmarshal(b.payloads, v, n) })
}

// Copy copies the payloads.
func (b Batch) Copy() measure.Case {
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
func each[T, R any](values []T, op func(T) (R, error)) measure.Case {
	return Each(len(values), func(i int) error {
		_, err := op(values[i])
		return err
	})
}

// Marshal encodes into a new slice.
func (b Batch) Marshal() measure.Case {
	return each(b.values, func(v any) ([]byte, error) { return cdr.Marshal(v, b.opts...) })
}

// MarshalTo encodes into a loaned buffer.
func (b Batch) MarshalTo() measure.Case {
	buf := b.buffer()
	return each(b.values, func(v any) (int, error) { return cdr.MarshalTo(buf, v, b.opts...) })
}

// Size measures the messages.
func (b Batch) Size() measure.Case {
	return each(b.values, func(v any) (int, error) { return cdr.Size(v, b.opts...) })
}

// Clone copies the payloads into new slices.
func (b Batch) Clone() measure.Case {
	return each(b.payloads, func(p []byte) ([]byte, error) { return bytes.Clone(p), nil })
}

// Encoder writes to io.Discard.
func (b Batch) Encoder() measure.Case {
	encoder := cdr.NewEncoder(io.Discard, b.opts...)
	return Each(len(b.values), func(i int) error { return encoder.Encode(b.values[i]) })
}

// Decoder reads from memory into a reused value.
func (b Batch) Decoder() measure.Case {
	decoder, v := cdr.NewDecoder(&measure.Endless{Data: bytes.Join(b.payloads, nil)}), b.zero()
	return Each(len(b.values), func(int) error { return decoder.Decode(v) })
}
