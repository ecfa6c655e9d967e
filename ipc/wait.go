package ipc

import (
	"context"
	"math/rand/v2"
	"sync/atomic"
	"time"

	"github.com/cdr/cdr/unsafe/shm"
)

const (
	firstPause = 20 * time.Microsecond
	lastPause  = 2 * time.Millisecond
)

// backoff paces the attempts at something that another process must allow.
type backoff struct {
	start time.Time
	pause time.Duration
}

// sleep waits a little longer each time, and by a random share so that rivals part.
func (b *backoff) sleep() {
	if b.pause == 0 {
		b.start = time.Now()
	}
	b.pause = min(max(2*b.pause, firstPause), lastPause)
	time.Sleep(b.pause/2 + rand.N(b.pause/2))
}

// waited returns the time since the first sleep.
func (b *backoff) waited() time.Duration {
	if b.pause == 0 {
		return 0
	}
	return time.Since(b.start)
}

// expired reports whether the timeout has passed, unless ctx has a deadline instead.
func (b *backoff) expired(ctx context.Context, timeout time.Duration) bool {
	_, ok := ctx.Deadline()
	return !ok && b.waited() >= timeout
}

// pollInterval is how soon a sleeper notices what rings no bell: a C peer's write, a
// killed process or the end of its context.
const pollInterval = time.Millisecond

// bell is a futex in shared memory. It is odd while someone may be asleep, so ringing
// is otherwise free, and a sleeper that is killed leaves nothing to clean up.
type bell struct{ word atomic.Uint32 }

// sleepUnless returns done, or else sleeps until the bell rings or pollInterval passes.
func (b *bell) sleepUnless(done func() bool) bool {
	armed := b.word.Or(1) | 1
	if done() {
		return true
	}
	shm.Wait(&b.word, armed, pollInterval)
	return false
}

// armed reports whether ring has anything to do.
func (b *bell) armed() bool { return b.word.Load()%2 == 1 }

func (b *bell) ring() {
	if w := b.word.Load(); w%2 == 1 && b.word.CompareAndSwap(w, w+1) {
		shm.Wake(&b.word)
	}
}
