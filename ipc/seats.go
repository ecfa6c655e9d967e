package ipc

import (
	"runtime"
	"time"
)

// A store owns a seat before it takes a buffer through it. The first few stores keep
// one, which halves the atomic operations of a read or write; the rest take one for
// each operation.
const (
	keptSeats  = 4
	writerSeat = seats - 1 // never a reader's, so that readers cannot shut writers out
	noSeat     = seats
)

func (s *store) own(seat uint) bool {
	return s.owners[seat].Load() == 0 && s.owners[seat].CompareAndSwap(0, s.id)
}

// keepSeat gives the store a seat for life, if one is left.
func (s *store) keepSeat() {
	for seat := range uint(keptSeats) {
		if s.own(seat) {
			s.keptSeat = seat
			return
		}
	}
}

// sit returns a seat for one operation, or noSeat.
func (s *store) sit(a access) uint {
	if a == toWrite && s.own(writerSeat) {
		return writerSeat
	}
	for i := range uint(writerSeat) {
		if seat := writerSeat - 1 - i; s.own(seat) { // the kept seats last
			return seat
		}
	}
	return noSeat
}

// leave ends an operation whose seat is vacant again.
func (s *store) leave(seat uint) {
	if seat != s.keptSeat {
		s.owners[seat].Store(0)
	}
	runtime.KeepAlive(s)
}

// vacate gives back whatever a seat of this store holds.
func (s *store) vacate(seat uint) {
	for f := s.load(); !s.swap(f, f.vacated(seat)); {
		f = s.load()
	}
}

func (s *store) holdsAny() bool {
	for seat := range uint(seats) {
		if _, held := s.load().held(seat); held && s.owners[seat].Load() == s.id {
			return true
		}
	}
	return false
}

// reclaim gives back the seats and buffers of processes that have ended, and reports
// whether there were any.
func (s *store) reclaim() (found bool) {
	for seat := range uint(seats) {
		// The kernel drops an owner's lock when it ends, in whatever container, and ids
		// are never reused. Owning the seat first lets others finish if this process is
		// killed too.
		owner := s.owners[seat].Load()
		if owner != 0 && owner != s.id && !s.file.lockedByOther(int64(owner%maxID)) &&
			s.owners[seat].CompareAndSwap(owner, s.id) {
			s.vacate(seat)
			s.owners[seat].Store(0)
			found = true
		}
	}
	return s.reclaimForeign() || found
}

// relieve reclaims for the sake of C writers, which cannot, when a reader finds that they
// have no buffer left. That is also common among live processes, so it does so seldom.
func (s *store) relieve() {
	const interval = 10 * time.Millisecond
	if !Stamp(s.relieved.Load()).recent(interval) {
		s.relieved.Store(uint64(now()))
		s.reclaim()
	}
}

// reclaimForeign gives back the buffers of C peers that have ended. They leave no sign
// of who holds what, so the only proof is that nobody else has the file open.
func (s *store) reclaimForeign() bool {
	if s.load().foreign() == 0 {
		return false
	}
	s.repairing.Lock()
	defer s.repairing.Unlock()
	var dead flags
	if !s.file.whileAlone(func() { dead = s.load().foreign() }) {
		return false
	}
	s.flags.Add(-uint64(dead))
	return dead != 0
}
