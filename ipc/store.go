package ipc

import (
	"errors"
	"fmt"
	"math/bits"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cdr/cdr/unsafe/shm"
)

// header starts a variable's file. The fields from label to extents lie in bytes that
// Robot-IPC reserves and never reads.
type header struct {
	created atomic.Uint32
	version [maxVersion + 4]byte
	label   atomic.Uint64
	written bell
	_       [4]byte
	owners  [seats]atomic.Uint64 // the id of the store in each seat, or 0
	extents [buffers]extent
	_       [40]byte
	flags   atomic.Uint64
	stamps  [buffers]uint64
}

// extent says how much of a buffer a write has filled; zeros follow. It belongs to whoever
// holds the buffer. A writer that knows nothing of extents changes the buffer's stamp
// alone, which voids this.
type extent struct {
	stamp  Stamp
	length uint64
}

const (
	headerSize = 296
	maxVersion = 40
)

func (h *header) load() flags { return flags(h.flags.Load()) }

func (h *header) swap(old, next flags) bool { return h.flags.CompareAndSwap(uint64(old), uint64(next)) }

func (h *header) stamp(buffer uint) Stamp {
	return Stamp(atomic.LoadUint64(&h.stamps[buffer%buffers]))
}

func (h *header) setStamp(buffer uint, at Stamp) {
	if bits.UintSize == 64 {
		h.stamps[buffer%buffers] = uint64(at) // one store, which the swap that publishes it orders
	} else {
		atomic.StoreUint64(&h.stamps[buffer%buffers], uint64(at))
	}
}

// store is one process's handle on a variable, as bytes.
type store struct {
	*header
	keptSeat uint // noSeat, or a seat that is this store's until it closes
	closed   atomic.Bool
	data     [buffers][]byte

	id        uint64 // the byte of file that is locked for as long as the store lives
	timeout   time.Duration
	file      *file
	memory    *shm.Memory
	repairing sync.Mutex
	relieved  atomic.Uint64 // the Stamp of the last call of relieve that did its work
}

// access is the purpose of a hold, as the step that it adds to the buffer's state.
type access uint

const (
	toRead  access = 1
	toWrite access = writing
)

// tryTake takes a buffer through a seat of this store, if both are free.
func (s *store) tryTake(seat uint, a access) (h hold, ok bool) {
	h.seat = seat
	for {
		f := s.load()
		if a == toRead {
			h.buffer, ok = f.readable()
		} else {
			h.buffer, ok = f.writable()
		}
		if !ok || f.seat(seat) != vacant {
			return h, false
		}
		if s.swap(f, f+h.delta(uint(a))) {
			if a == toRead && !f.hasSpare() {
				s.relieve()
			}
			break
		}
	}
	// Either close sees this hold and waits for it, or this sees that it has begun.
	if s.closed.Load() {
		s.vacate(seat)
		return h, false
	}
	return h, true
}

// take takes the current buffer to read, or a spare one to write.
func (s *store) take(a access) (hold, error) {
	var b backoff
	for {
		if s.keptSeat != noSeat {
			if h, ok := s.tryTake(s.keptSeat, a); ok {
				return h, nil
			}
		}
		if s.closed.Load() {
			return hold{}, ErrClosed
		}
		if seat := s.sit(a); seat != noSeat {
			if h, ok := s.tryTake(seat, a); ok {
				return h, nil
			}
			s.leave(seat)
		}
		if s.reclaim() {
			continue
		}
		if b.waited() >= s.timeout {
			return hold{}, s.stuck()
		}
		b.sleep()
	}
}

func (s *store) stuck() error {
	f := s.load()
	if f.foreign() != 0 {
		return fmt.Errorf("%w for %v (flags %#016x): C peers hold buffers; those of a killed one come back "+
			"once a single Go process has the variable open", ErrBusy, s.timeout, uint64(f))
	}
	return fmt.Errorf("%w for %v (flags %#016x): see ipc.Timeout", ErrBusy, s.timeout, uint64(f))
}

// filled returns the part of a held buffer that may not be zeros.
func (s *store) filled(h hold) []byte {
	data, e := s.data[h.buffer], s.extents[h.buffer]
	if e.stamp != s.stamp(h.buffer) {
		return data
	}
	return data[:min(e.length, uint64(len(data)))]
}

// overwrite returns a buffer that was taken to write, and how much of it is not zeros. All
// of it counts as filled until it is published, since the write may never end.
func (s *store) overwrite(h hold) (data []byte, filled int) {
	data, filled = s.data[h.buffer], len(s.filled(h))
	s.extents[h.buffer].length = uint64(len(data))
	return data, filled
}

// endRead gives up a buffer taken to read.
func (s *store) endRead(h hold) {
	s.flags.Add(-uint64(h.delta(uint(toRead))))
	s.leave(h.seat)
}

// abandon gives up a buffer without publishing it.
func (s *store) abandon(h hold) {
	s.vacate(h.seat)
	s.leave(h.seat)
}

// publish makes a buffer with length written bytes current, unless a concurrent write is newer.
func (s *store) publish(h hold, at Stamp, length int) {
	f := s.load()
	// The value that is current now gives way whatever the clocks say.
	replaced := s.stamp(f.current())
	at = max(at, replaced+1)
	s.setStamp(h.buffer, at)
	s.extents[h.buffer] = extent{at, uint64(length)}
	for ; ; f = s.load() {
		if f.seat(h.seat) == overtaken+h.buffer {
			s.swap(f, f.withSeat(h.seat, holding+h.buffer))
			continue
		}
		next := f.published(h)
		if rival := s.stamp(f.current()); rival != replaced && rival >= at {
			next = f.vacated(h.seat)
		}
		if s.swap(f, next) {
			break
		}
	}
	s.written.ring()
	s.leave(h.seat)
}

// sleepUntilNewer returns after a while, or once a write may have followed after.
func (s *store) sleepUntilNewer(after Stamp) {
	s.written.sleepUnless(func() bool { return s.stamp(s.load().current()) > after })
	runtime.KeepAlive(s)
}

// close waits for the holds of other goroutines and lets go of the file. The store's
// seats are then reclaimed like those of a process that was killed.
func (s *store) close() error {
	if s.closed.Swap(true) {
		return ErrClosed
	}
	for b := (backoff{}); s.holdsAny(); b.sleep() {
		if b.waited() >= s.timeout {
			return fmt.Errorf("%w: a value is still borrowed, so the memory stays mapped until it is collected", ErrBusy)
		}
	}
	return errors.Join(s.memory.Detach(), s.file.Close())
}
