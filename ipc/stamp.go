package ipc

import (
	"sync/atomic"
	"time"

	"github.com/cdr/cdr/unsafe/shm"
)

// Stamp is the time of a write. Later writes have greater stamps, and the zero Stamp
// comes before them all. It holds CLOCK_BOOTTIME: seconds in the high half and
// nanoseconds in the low.
type Stamp uint64

// SinceBoot returns how long the machine had been up at s, suspensions included.
func (s Stamp) SinceBoot() time.Duration {
	return time.Duration(s>>32)*time.Second + time.Duration(uint32(s))
}

// Age returns the time that has passed since s.
func (s Stamp) Age() time.Duration { return max(0, sinceBoot()-s.SinceBoot()) }

// recent is false for a stamp far in the future, which an earlier boot left behind.
func (s Stamp) recent(limit time.Duration) bool {
	return (sinceBoot() - s.SinceBoot()).Abs() < limit
}

func now() Stamp {
	const second = Stamp(time.Second)
	ns := Stamp(sinceBoot())
	return ns/second<<32 | ns%second
}

// Go reads only the monotonic clock without a system call, which would cost more than
// the rest of a write. The boot clock is that clock plus an offset that changes when
// the machine is suspended, so the offset is measured again after offsetLife.
const offsetLife = time.Millisecond

var (
	offset      atomic.Int64 // never above the true one, so no stamp lies in the future
	offsetUntil atomic.Int64
)

func sinceBoot() time.Duration {
	before := time.Duration(shm.Monotonic())
	if int64(before) < offsetUntil.Load() {
		return before + time.Duration(offset.Load())
	}
	boot := bootClock()
	after := time.Duration(shm.Monotonic())
	if known := time.Duration(offset.Load()); known < boot-after || known > boot-before {
		offset.Store(int64(boot - after))
	}
	offsetUntil.Store(int64(before + offsetLife))
	return boot
}
