package workload

import "github.com/cdr/cdr"

// messages are a Batch's values, with their Go type.
type messages[T any] struct {
	values []T
	codec  *cdr.Codec[T]
}

func batchOf[T any](values []T, opts []cdr.Option) (Batch, error) {
	codec, err := cdr.For[T](opts...)
	if err != nil {
		return Batch{}, err
	}
	return newBatch(&messages[T]{values, codec}, exactly(len(values), func(i int) any { return &values[i] }), opts)
}

func (*messages[T]) zero() any { return new(T) }

func (*messages[T]) fresh(payloads [][]byte, opts []cdr.Option, n int) error {
	for i := 0; n > 0; i, n = next(i, len(payloads)), n-1 {
		var v T
		if err := cdr.Unmarshal(payloads[i], &v, opts...); err != nil {
			return err
		}
	}
	return nil
}

func (m *messages[T]) codecAppend(buf []byte, n int) error {
	values, codec := m.values, m.codec
	for i := 0; n > 0; i, n = next(i, len(values)), n-1 {
		if _, err := codec.Append(buf, &values[i]); err != nil {
			return err
		}
	}
	return nil
}

func (m *messages[T]) codecUnmarshal(payloads [][]byte, v any, n int) error {
	reused, codec := v.(*T), m.codec
	for i := 0; n > 0; i, n = next(i, len(payloads)), n-1 {
		if err := codec.Unmarshal(payloads[i], reused); err != nil {
			return err
		}
	}
	return nil
}
