package ipc

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync/atomic"
	"time"

	"github.com/cdr/cdr/unsafe/shm"
)

// line is a caller's end of a function, as bytes. At most one request from Go is
// unanswered at a time, and the ledger keeps that debt when its caller gives up or is
// killed. So the next reply is always that request's.
//
// It opens the request FIFO only to write, which lets it see whether a server is there.
type line struct {
	function
	ownSizes uint32
	closed   atomic.Bool
	rivals   bool                // another caller was waiting when this one last unlocked
	buf      [2 * MaxRecord]byte // with room to see that a reply is too long
}

const (
	// spinFor is how long a caller stays awake for its reply: being woken takes longer than
	// most handlers do.
	spinFor = 20 * time.Microsecond
	// lastCheck is the longest time between looks at a call's context and server.
	lastCheck = 8 * time.Millisecond
)

func (l *line) argSize() uint32 { return l.ownSizes & 0xffff }

func (l *line) stopped(ctx context.Context) error {
	if l.closed.Load() {
		return ErrClosed
	}
	return ctx.Err()
}

// exchange sends a request and returns its reply, which is valid until the next call.
func (l *line) exchange(ctx context.Context, request []byte) ([]byte, error) {
	if err := l.enter(ctx); err != nil {
		return nil, err
	}
	defer l.unlock(callLock)
	if l.owed.Load() != 0 {
		late, err := l.await(ctx)
		clear(late)
		if err != nil && !errors.Is(err, ErrNoReply) {
			return nil, fmt.Errorf("an earlier call is unanswered (if it never will be, see Caller.Reset): %w", err)
		}
	}
	if err := l.send(ctx, request, now()); err != nil {
		return nil, err
	}
	return l.await(ctx)
}

func (l *line) reset(ctx context.Context) error {
	if err := l.enter(ctx); err != nil {
		return err
	}
	l.owed.Store(0)
	l.unlock(callLock)
	return nil
}

// enter takes callLock, and queues for it unless nobody seems to want it.
func (l *line) enter(ctx context.Context) error {
	if !l.rivals && l.locks.tryLock(callLock) == nil {
		return nil
	}
	if err := l.lock(ctx, queueLock); err != nil {
		return err
	}
	defer l.unlock(queueLock)
	return l.lock(ctx, callLock)
}

func (l *line) lock(ctx context.Context, offset int64) (err error) {
	try := func() bool {
		err = l.locks.tryLock(offset)
		return !errors.Is(err, ErrBusy)
	}
	for done := try(); !done; done = l.released.sleepUnless(try) {
		if err := l.stopped(ctx); err != nil {
			return fmt.Errorf("another caller is waiting for its reply: %w", err)
		}
	}
	return err
}

func (l *line) unlock(offset int64) {
	l.locks.unlock(offset)
	l.rivals = l.released.armed()
	l.released.ring()
}

// send writes a request once a server has room for it. A stamp other than 0 says that
// it is owed a reply.
func (l *line) send(ctx context.Context, request []byte, stamp Stamp) error {
	for b := (backoff{}); ; b.sleep() {
		err := l.trySend(request, stamp)
		if !errors.Is(err, ErrNoServer) && !errors.Is(err, ErrBusy) {
			return err
		}
		if stopped := l.stopped(ctx); stopped != nil {
			return fmt.Errorf("%w: %w", err, stopped)
		}
		if b.expired(ctx, l.config.timeout) {
			return fmt.Errorf("%w for %v", err, l.config.timeout)
		}
	}
}

func (l *line) trySend(request []byte, stamp Stamp) error {
	if err := l.connect(); err != nil {
		return err
	}
	if err := l.checkSizes(l.ownSizes); err != nil {
		return err
	}
	if stamp == 0 {
		return l.requests.writeNow(request)
	}
	if err := l.drain(l.replies); err != nil { // of what C callers left unread
		return err
	}
	l.failureLen.Store(0)
	l.owed.Store(uint64(stamp))
	err := l.requests.writeNow(request)
	if err != nil {
		l.owed.Store(0)
	}
	return err
}

func (l *line) connect() (err error) {
	if l.requests == nil {
		l.requests, err = openFIFO(l.path+requestSuffix, os.O_WRONLY, l.config.owner)
	}
	return err
}

func (l *line) drain(fifo *file) error {
	for {
		n, err := fifo.readNow(l.buf[:])
		clear(l.buf[:n])
		if n < len(l.buf) {
			return err
		}
	}
}

// await returns the reply that is owed, or ErrNoReply once it is sure that none will
// come. Either settles the debt.
func (l *line) await(ctx context.Context) ([]byte, error) {
	inquiry := notProbed
	for spin, pause := spinFor, pollInterval; ; spin, pause = 0, min(2*pause, lastCheck) {
		n, err := l.readWithin(ctx, spin, pause)
		over := n > 0
		if !over && err == nil {
			over, err = l.handled(&inquiry)
		}
		if over && n == 0 {
			n, err = l.replies.readNow(l.buf[:])
		}
		switch {
		case err != nil:
			return nil, err
		case over:
			l.owed.Store(0)
			return l.buf[:n], l.outcome(n)
		}
		if err := l.stopped(ctx); err != nil {
			return nil, err
		}
	}
}

// readWithin reads a reply if one comes within pause. It keeps looking for spin first.
func (l *line) readWithin(ctx context.Context, spin, pause time.Duration) (int, error) {
	for until := shm.Monotonic() + int64(spin); shm.Monotonic() < until; {
		if n, err := l.replies.readNow(l.buf[:]); n > 0 || err != nil {
			return n, err
		}
	}
	if deadline, ok := ctx.Deadline(); ok && time.Until(deadline) > 0 { // past it, let its timer run
		pause = min(pause, max(0, time.Until(deadline)))
	}
	l.replies.waitToRead(pause)
	return l.replies.readNow(l.buf[:])
}

func (l *line) outcome(replyLen int) error {
	switch n := min(l.failureLen.Load(), uint32(len(l.failure))); {
	case replyLen > 0:
		return nil
	case n > 0:
		return fmt.Errorf("%w: the server said %q", ErrNoReply, l.failure[:n])
	}
	return fmt.Errorf("%w: the server ended, or dropped the request", ErrNoReply)
}

// handled reports whether the owed reply is either written already or never will be.
// The order of its checks matters: each rules out what could change behind the last.
func (l *line) handled(inquiry *inquiry) (bool, error) {
	if served, err := l.served(); err != nil {
		return false, err
	} else if !served {
		return l.withdraw()
	}
	if n, err := l.requests.queued(); n > 0 || err != nil {
		return false, err
	}
	// A request that no Go server took may be in the hands of a C one beside them.
	switch l.locks.otherLock(serverLock) {
	case exclusiveLock:
		return l.handling.Load() == 0 && (l.takenByGo() || l.hasOneServer(inquiry)), nil
	case sharedLock:
		return l.poolIsIdle() && l.takenByGo(), nil
	}
	return l.askC(inquiry)
}

func (l *line) takenByGo() bool { return l.taken.Load() == l.owed.Load() }

func (l *line) served() (bool, error) {
	switch err := l.connect(); {
	case errors.Is(err, ErrNoServer):
		return false, nil
	case err != nil:
		return false, err
	}
	return l.requests.hasReader(), nil
}

// withdraw takes back a request that its server left unread, so that the next server
// does not run it, and reports whether there is still none that could have.
func (l *line) withdraw() (bool, error) {
	requests, err := openFIFO(l.path+requestSuffix, os.O_RDONLY, l.config.owner)
	if err != nil {
		return false, err
	}
	if err := errors.Join(l.drain(requests), requests.Close()); err != nil {
		return false, err
	}
	served, err := l.served()
	return !served && err == nil, err
}
