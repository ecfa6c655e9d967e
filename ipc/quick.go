package ipc

import (
	"runtime"

	"github.com/cdr/cdr/unsafe/shm"
)

// Atomic steps are nearly all the time that a small value takes. The functions here read
// with none, and write with two and no search. They leave every case that is not the usual
// one to the general functions.

// maxQuickSize is about where the copy starts to hide the rest.
const maxQuickSize = 4096

// lane is the way to one buffer. The zero lane is shut.
type lane[T any] struct {
	value *T
	write flags // the delta of a hold through the store's kept seat, or 0 if it has none
}

func (v *Variable[T]) hasLanes() bool { return v.format.verbatim && v.format.size <= maxQuickSize }

func (v *Variable[T]) openLanes() {
	if !v.hasLanes() {
		return
	}
	s := v.store
	for buffer := range uint(buffers) {
		l := &v.lanes[buffer]
		l.value = shm.Value[T](s.data[buffer]) // a verbatim T has no pointers
		if l.value != nil && s.keptSeat != noSeat {
			l.write = hold{s.keptSeat, buffer}.delta(uint(toWrite))
		}
	}
}

// quickRead copies the current buffer without holding it, and then checks that no write came
// between. No writer touches the current buffer, and one that becomes current again has a
// new stamp. So the stamp is loaded first and last, around the two looks at the flags.
func (v *Variable[T]) quickRead(after Stamp, value *T) (Stamp, error) {
	s := v.store
	shared := s.header
	buffer := shared.load().current() % buffers
	from, stamp := v.lanes[buffer].value, shared.stamp(buffer)
	// Without a spare buffer, the general read looks for those of dead processes.
	if f := shared.load(); f.current() != buffer || !f.hasSpare() ||
		stamp <= after || from == nil || value == nil || s.closed.Load() {
		return v.read(after, value)
	}
	*value = *from
	shm.FinishLoads()
	if shared.load().current() != buffer || shared.stamp(buffer) != stamp {
		return v.read(after, value)
	}
	runtime.KeepAlive(s)
	return stamp, nil
}

func (v *Variable[T]) quickWrite(value *T) error {
	if v.lanes[0].write == 0 || value == nil {
		return v.write(value, v.format.size)
	}
	s := v.store
	shared := s.header
	f := shared.load()
	var buffer uint
	if f.current() == 0 {
		buffer = 1
	}
	into, delta := v.lanes[buffer].value, v.lanes[buffer].write
	if !f.atRest() || delta == 0 || !shared.swap(f, f+delta) {
		return v.write(value, v.format.size)
	}
	if s.closed.Load() {
		s.abandon(hold{s.keptSeat, buffer})
		return v.write(value, v.format.size)
	}
	*into = *value
	at := now()
	shared.setStamp(buffer, max(at, shared.stamp(f.current())+1))
	if !shared.swap(f+delta, firstFlags.with(15, buffer)) {
		s.publish(hold{s.keptSeat, buffer}, at, v.format.size)
	} else if shared.written.armed() {
		shared.written.ring()
	}
	runtime.KeepAlive(s)
	return nil
}
