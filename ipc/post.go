package ipc

import (
	"errors"
	"fmt"
	"os"
)

// Each Go server of a function has a post, which is its bit of the ledger's handling. A
// pool's server also locks its post's byte, so that a bit left by a dead one is known as such.
const (
	solePost = 0
	posts    = 32
)

// takePost makes this process a server of the function, and returns its bit.
func (f *function) takePost(sizes uint32) (bit uint32, err error) {
	if err := f.lockSoon(joinLock); err != nil {
		return 0, err
	}
	defer f.locks.unlock(joinLock)
	if f.config.pool {
		return f.joinPool(sizes)
	}
	if err := f.locks.tryLock(serverLock); err != nil {
		return 0, fmt.Errorf("%w: %s", err, alreadyServed)
	}
	f.handling.Store(0)
	f.sizes.Store(sizes)
	return 1 << solePost, nil
}

const alreadyServed = "it already has a server (to share it, give each ipc.Pool)"

func (f *function) lockSoon(offset int64) error {
	for b := (backoff{}); ; b.sleep() {
		if err := f.locks.tryLock(offset); !errors.Is(err, ErrBusy) || b.waited() >= f.config.timeout {
			return err
		}
	}
}

func (f *function) joinPool(sizes uint32) (bit uint32, err error) {
	if err := f.locks.tryShare(serverLock); err != nil {
		return 0, fmt.Errorf("%w: %s", err, alreadyServed)
	}
	if err := f.checkSizes(sizes); err != nil {
		return 0, err
	}
	f.sizes.Store(sizes)
	f.claimOrphan()
	for post := solePost + 1; post < posts; post++ {
		if err := f.locks.tryLock(postLocks + int64(post)); errors.Is(err, ErrBusy) {
			continue
		} else if err != nil {
			return 0, err
		}
		f.handling.And(^uint32(1<<post | 1<<solePost)) // whoever set these is gone
		return 1 << post, nil
	}
	return 0, fmt.Errorf("%w: a pool has at most %d Go servers", ErrBusy, posts-1)
}

// claimOrphan answers for a request whose server has ended, if there is no other. Its caller
// would otherwise suppose that a C server of the pool is still at work on it.
func (f *function) claimOrphan() {
	owed := f.owed.Load()
	requests, err := openFIFO(f.path+requestSuffix, os.O_WRONLY, f.config.owner)
	if err == nil {
		_ = requests.Close() // nothing was written
	} else if errors.Is(err, ErrNoServer) {
		f.taken.Store(owed)
	}
}

// poolIsIdle reports whether no live server of a pool has a request in hand.
func (f *function) poolIsIdle() bool {
	handling := f.handling.Load()
	for post := solePost + 1; post < posts; post++ {
		if handling&(1<<post) != 0 && f.locks.lockedByOther(postLocks+int64(post)) {
			return false
		}
	}
	return true
}
