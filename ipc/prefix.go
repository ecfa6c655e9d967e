package ipc

import (
	"errors"
	"fmt"

	"github.com/cdr/cdr/unsafe/shm"
)

// WritePrefix is [Variable.Write] for only the first size bytes of the encoded value, like
// Robot-IPC's op_size. Readers find zeros after them. If T lies in memory as it does in the
// variable, the time depends on size and not on T.
func (v *Variable[T]) WritePrefix(value *T, size int) error {
	if err := v.checkPrefix(value, size); err != nil {
		return failed("write", v.name, err)
	}
	return v.write(value, size)
}

// ReadPrefix is [Variable.Read] for only the first size bytes of the variable. It leaves the
// rest of *value as it is, but a variable-length tail ends where the prefix does.
func (v *Variable[T]) ReadPrefix(value *T, size int) error {
	if err := v.checkPrefix(value, size); err != nil {
		return failed("read", v.name, err)
	}
	return v.borrow(func(record []byte, _ Stamp) error {
		return failed("read", v.name, v.format.decodePrefix(record[:min(size, len(record))], value))
	})
}

func (v *Variable[T]) checkPrefix(value *T, size int) error {
	switch {
	case value == nil:
		return errNil
	case v.format.framing == lengthFirst:
		return fmt.Errorf("%w: only a C layout has prefixes, and this encoding copies no more than it uses", errors.ErrUnsupported)
	case size < 0 || size > v.format.size:
		return fmt.Errorf("%w: a prefix of %d bytes, and the variable has %d", ErrMismatch, size, v.format.size)
	}
	return nil
}

func (f *format[T]) decodePrefix(prefix []byte, v *T) error {
	switch {
	case f.verbatim:
		shm.Copy(shm.Bytes(v), prefix)
		return nil
	case f.hasTail() && len(prefix) >= f.headSize, len(prefix) == f.size:
		return f.decode(prefix, v)
	}
	record := make([]byte, f.size)
	if _, err := f.encode(record, v); err != nil {
		return fmt.Errorf("keeping the rest of the value: %w", err)
	}
	copy(record, prefix)
	if f.hasTail() {
		record = record[:f.headSize]
	}
	return f.decode(record, v)
}
