//go:build unix

package main

import (
	"errors"
	"os/signal"
	"syscall"
)

// surviveClosedPipe makes a write fail, where the program would be killed.
func surviveClosedPipe() { signal.Ignore(syscall.SIGPIPE) }

func isClosedPipe(err error) bool { return errors.Is(err, syscall.EPIPE) }
