//go:build !linux

package unsafe

import (
	"errors"
	"os"
	"sync/atomic"
	"time"
)

// MapShared needs Linux.
func MapShared(*os.File, int) (*SharedMemory, error) { return nil, errors.ErrUnsupported }

// Detach needs Linux.
func (*SharedMemory) Detach() error { return errors.ErrUnsupported }

// SharedWait sleeps until the timeout.
func SharedWait(_ *atomic.Uint32, _ uint32, timeout time.Duration) { time.Sleep(timeout) }

// SharedWake does nothing, since [SharedWait] only sleeps.
func SharedWake(*atomic.Uint32) {}
