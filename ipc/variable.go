package ipc

import (
	"context"
	"errors"
	"os"
	"time"

	"github.com/cdr/cdr/unsafe/shm"
)

// Variable is a named value that processes share. Every read gives one whole write,
// the newest. It is safe for concurrent use.
type Variable[T any] struct {
	store  *store
	format *format[T]
	lanes  [buffers]lane[T]
	name   string
	// notWritten is made once, since a reader may poll for the first value.
	notWritten error
}

// OpenVariable joins the variable called name, and creates it if there is none.
func OpenVariable[T any](name string, opts ...Option) (*Variable[T], error) {
	v := &Variable[T]{name: name, notWritten: failed("read", name, ErrNotWritten)}
	if err := v.open(configure(opts)); err != nil {
		return nil, failed("open", name, err)
	}
	return v, nil
}

func (v *Variable[T]) open(c *config) error {
	path, err := variablePath(v.name, c)
	if err != nil {
		return err
	}
	if err := c.checkCodecs[T, T](); err != nil {
		return err
	}
	v.format, err = c.format[T]()
	if err != nil {
		return err
	}
	v.store, err = openStore(path, v.format.size, c)
	if err != nil {
		return err
	}
	v.openLanes()
	return nil
}

// RemoveVariable removes a variable's name. Processes that have it open go on sharing
// it among themselves, and the next [OpenVariable] creates a new one.
func RemoveVariable(name string, opts ...Option) error {
	path, err := variablePath(name, configure(opts))
	if err == nil {
		err = os.Remove(path)
	}
	return failed("remove", name, err)
}

// Size returns the size of the variable as a C peer states it.
func (v *Variable[T]) Size() int { return v.format.size }

// Write makes *value the variable's value. After an error, the old one stands.
func (v *Variable[T]) Write(value *T) error { return v.quickWrite(value) }

// write publishes at most the first limit bytes of a value, and zeros after them.
func (v *Variable[T]) write(value *T, limit int) error {
	if value == nil {
		return failed("write", v.name, errNil)
	}
	s := v.store
	h, err := s.take(toWrite)
	if err != nil {
		return failed("write", v.name, err)
	}
	record, dirty := s.overwrite(h)
	if v.hasLanes() {
		dirty = len(record) // a quick write that is killed leaves no sign
	}
	if v.format.verbatim {
		shm.Copy(record[:limit], shm.Bytes(value))
	} else {
		n, err := v.encode(h, value)
		if err != nil {
			return failed("write", v.name, err)
		}
		dirty, limit = max(dirty, n), min(limit, n)
	}
	if limit < dirty {
		clear(record[limit:dirty])
	}
	s.publish(h, now(), max(limit, v.format.headSize))
	return nil
}

// encode gives the buffer up if the codec fails or panics.
func (v *Variable[T]) encode(h hold, value *T) (int, error) {
	encoded := false
	defer func() {
		if !encoded {
			v.store.abandon(h)
		}
	}()
	n, err := v.format.encode(v.store.data[h.buffer], value)
	encoded = err == nil
	return n, err
}

// Read copies the variable's value to *value. Before the first write it returns
// [ErrNotWritten] and leaves *value alone.
func (v *Variable[T]) Read(value *T) error {
	_, err := v.quickRead(0, value)
	return err
}

// ReadStamped is [Variable.Read], and also returns when that value was written.
func (v *Variable[T]) ReadStamped(value *T) (Stamp, error) { return v.quickRead(0, value) }

// read reads the value if it is newer than after, and else returns v.notWritten.
func (v *Variable[T]) read(after Stamp, value *T) (Stamp, error) {
	if value == nil {
		return 0, failed("read", v.name, errNil)
	}
	s := v.store
	h, err := s.take(toRead)
	if err != nil {
		return 0, failed("read", v.name, err)
	}
	stamp := s.stamp(h.buffer)
	switch {
	case stamp <= after:
		s.endRead(h)
		return 0, v.notWritten
	case !v.format.verbatim:
		return stamp, v.decode(h, value)
	}
	shm.Copy(shm.Bytes(value), s.data[h.buffer%buffers])
	s.endRead(h)
	return stamp, nil
}

func (v *Variable[T]) decode(h hold, value *T) error {
	defer v.store.endRead(h)
	return failed("read", v.name, v.format.decode(v.record(h), value))
}

// record returns the bytes of a held buffer that make its value.
func (v *Variable[T]) record(h hold) []byte {
	if v.format.hasTail() {
		return v.store.filled(h)
	}
	return v.store.data[h.buffer]
}

// Wait reads the first value that it finds with a stamp greater than after, and returns
// that stamp, also when the value does not decode. Pass 0 for any value, and then the
// stamp last returned. Values written while nobody waits are skipped.
func (v *Variable[T]) Wait(ctx context.Context, after Stamp, value *T) (Stamp, error) {
	for ctx.Err() == nil {
		if stamp, err := v.quickRead(after, value); !errors.Is(err, v.notWritten) {
			return max(stamp, after), err
		}
		v.store.sleepUntilNewer(after)
	}
	return after, failed("wait for", v.name, ctx.Err())
}

// Age returns the time since the value was written, or [ErrNotWritten].
func (v *Variable[T]) Age() (age time.Duration, err error) {
	err = v.BorrowBytes(func(_ []byte, stamp Stamp) error {
		age = stamp.Age()
		return nil
	})
	return age, err
}

// Borrow calls use with the value where it lies in shared memory, and returns its
// error. A type that cannot be used in place is decoded, with its strings and
// sequences left in place where the encoding allows.
//
// use must not change the value or keep any part of it, and should be brief: writes
// wait while three older values are borrowed.
func (v *Variable[T]) Borrow(use func(value *T, stamp Stamp) error) error {
	return v.borrow(func(record []byte, stamp Stamp) error {
		if v.format.verbatim {
			if value := shm.Value[T](record); value != nil {
				return use(value, stamp)
			}
		}
		value := v.format.spare.get()
		defer v.format.spare.put(value)
		if err := v.format.view(record, value); err != nil {
			return failed("read", v.name, err)
		}
		return use(value, stamp)
	})
}

// BorrowBytes is [Variable.Borrow] for the encoded value.
func (v *Variable[T]) BorrowBytes(use func(encoded []byte, stamp Stamp) error) error {
	return v.borrow(func(record []byte, stamp Stamp) error {
		encoded, err := v.format.payload(record)
		if err != nil {
			return failed("read", v.name, err)
		}
		return use(encoded, stamp)
	})
}

func (v *Variable[T]) borrow(use func(record []byte, stamp Stamp) error) error {
	h, err := v.store.take(toRead)
	if err != nil {
		return failed("read", v.name, err)
	}
	defer v.store.endRead(h)
	if stamp := v.store.stamp(h.buffer); stamp != 0 {
		return use(v.record(h), stamp)
	}
	return v.notWritten
}

// Close waits for reads and writes in progress, and lets go of the variable. Its name
// and value stay for other processes; see [RemoveVariable].
func (v *Variable[T]) Close() error { return failed("close", v.name, v.store.close()) }
