package ipc

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync/atomic"
	"time"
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
	buf      [2 * MaxRecord]byte // with room to see that a reply is too long
}

const (
	// lastCheck is the longest time between looks at a call's context and server.
	lastCheck = 8 * time.Millisecond
	// probeAfter is how long a C server gets to reply before it is probed.
	probeAfter = time.Second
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
		if _, err := l.await(ctx); err != nil && !errors.Is(err, ErrNoReply) {
			if l.argSize() == 1 {
				return nil, fmt.Errorf("an earlier call is unanswered (see Caller.Reset): %w", err)
			}
			return nil, fmt.Errorf("an earlier call is unanswered: %w", err)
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

// enter takes callLock.
func (l *line) enter(ctx context.Context) error {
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
	if theirs := l.sizes.Load(); theirs != l.ownSizes && theirs != 0 && l.locks.lockedByOther(serverLock) {
		return fmt.Errorf("%w: the server takes %d bytes and returns %d, not %d and %d", ErrMismatch,
			theirs&0xffff, theirs>>16, l.argSize(), l.ownSizes>>16)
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
		if n, err := fifo.readNow(l.buf[:]); n < len(l.buf) {
			return err
		}
	}
}

// await returns the reply that is owed, or ErrNoReply once it is sure that none will
// come. Either settles the debt.
func (l *line) await(ctx context.Context) ([]byte, error) {
	probed := false
	for pause := pollInterval; ; pause = min(2*pause, lastCheck) {
		n, err := l.readWithin(ctx, pause)
		over := n > 0
		if !over && err == nil {
			if over, err = l.handled(&probed); over {
				n, err = l.replies.readNow(l.buf[:])
			}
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

func (l *line) readWithin(ctx context.Context, pause time.Duration) (int, error) {
	start := time.Now()
	until := start.Add(pause)
	if deadline, ok := ctx.Deadline(); ok && deadline.Before(until) && deadline.After(start) {
		until = deadline
	}
	if err := l.replies.SetReadDeadline(until); err != nil {
		return 0, err
	}
	n, err := l.replies.Read(l.buf[:])
	if errors.Is(err, os.ErrDeadlineExceeded) {
		return 0, nil
	}
	return n, err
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
func (l *line) handled(probed *bool) (bool, error) {
	if served, err := l.served(); err != nil {
		return false, err
	} else if !served {
		return l.withdraw()
	}
	if n, err := l.requests.queued(); n > 0 || err != nil {
		return false, err
	}
	switch {
	case l.locks.lockedByOther(serverLock):
		return l.handling.Load() == 0, nil
	case *probed:
		return true, nil
	case l.argSize() == 1 || Stamp(l.owed.Load()).recent(probeAfter):
		return false, nil
	}
	err := l.probe()
	if *probed = err == nil; errors.Is(err, ErrNoServer) || errors.Is(err, ErrBusy) {
		return false, nil
	}
	return false, err
}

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

// probe sends a C server one byte. It runs its handlers in turn and discards a short
// read, so once the byte is gone every earlier request has been handled. As a packet,
// the byte cannot join the request after it.
func (l *line) probe() error {
	requests, err := openFIFO(l.path+requestSuffix, os.O_WRONLY, l.config.owner)
	if err != nil {
		return err
	}
	if err = requests.usePackets(); err == nil {
		err = requests.writeNow([]byte{0})
	}
	return errors.Join(err, requests.Close())
}
