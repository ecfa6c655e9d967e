//go:build !linux

package shm

import (
	"errors"
	"os"
	"sync/atomic"
	"time"
)

// Map needs Linux.
func Map(*os.File, int) (*Memory, error) { return nil, errors.ErrUnsupported }

// Detach needs Linux.
func (*Memory) Detach() error { return errors.ErrUnsupported }

// Wait sleeps until the timeout.
func Wait(_ *atomic.Uint32, _ uint32, timeout time.Duration) { time.Sleep(timeout) }

// Wake does nothing, since [Wait] only sleeps.
func Wake(*atomic.Uint32) {}
