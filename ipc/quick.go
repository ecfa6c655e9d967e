package ipc

import (
	"runtime"

	"github.com/cdr/cdr/unsafe/shm"
)

// Most reads and writes of a small value find that nobody holds a buffer, and then the
// two atomic steps are nearly all of their time. The functions here take those steps with
// no search and only the copy in between, and leave every other case to the general ones.

// maxQuickSize is about where the copy starts to hide the rest.
const maxQuickSize = 4096

// lane is the way to one buffer through a store's kept seat. The zero lane is shut.
type lane[T any] struct {
	value       *T
	read, write flags // the deltas of the two holds
	_           flags // makes the size a power of two
}

func (v *Variable[T]) openLanes() {
	s := v.store
	if !v.format.verbatim || v.format.size > maxQuickSize || s.keptSeat == noSeat {
		return
	}
	for buffer := range uint(buffers) {
		h := hold{s.keptSeat, buffer}
		v.lanes[buffer] = lane[T]{
			value: shm.Value[T](s.data[buffer]), // a verbatim T has no pointers
			read:  h.delta(uint(toRead)),
			write: h.delta(uint(toWrite)),
		}
	}
}

func (v *Variable[T]) quickRead(after Stamp, value *T) (Stamp, error) {
	s := v.store
	shared := s.header
	f := shared.load()
	l := &v.lanes[f.current()%buffers]
	from, delta := l.value, l.read
	if !f.atRest() || from == nil || value == nil || !shared.swap(f, f+delta) {
		return v.read(after, value)
	}
	stamp := shared.stamp(f.current())
	if s.closed.Load() || stamp <= after {
		shared.flags.Add(-uint64(delta))
		return v.read(after, value)
	}
	*value = *from
	shared.flags.Add(-uint64(delta))
	runtime.KeepAlive(s)
	return stamp, nil
}

func (v *Variable[T]) quickWrite(value *T) error {
	if v.lanes[0].value == nil || value == nil {
		return v.write(value)
	}
	at := now()
	s := v.store
	shared := s.header
	f := shared.load()
	var buffer uint
	if f.current() == 0 {
		buffer = 1
	}
	into, delta := v.lanes[buffer].value, v.lanes[buffer].write
	if !f.atRest() || into == nil || !shared.swap(f, f+delta) {
		return v.write(value)
	}
	if s.closed.Load() {
		s.abandon(hold{s.keptSeat, buffer})
		return v.write(value)
	}
	*into = *value
	shared.setStamp(buffer, max(at, shared.stamp(f.current())+1))
	if !shared.swap(f+delta, firstFlags.with(15, buffer)) {
		s.publish(hold{s.keptSeat, buffer}, at)
	} else if shared.written.armed() {
		shared.written.ring()
	}
	runtime.KeepAlive(s)
	return nil
}
