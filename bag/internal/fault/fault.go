// Package fault holds the kinds of error that the storage formats share.
package fault

import (
	"errors"

	"github.com/cdr/cdr/internal/wire"
)

// Package bag exports and documents these.
var (
	ErrFormat    = errors.New("not a ROS 2 recording")
	ErrTruncated = errors.New("recording cut short")
	ErrCorrupt   = errors.New("recording damaged")
)

// Truncated returns an ErrTruncated with the given text.
func Truncated(format string, args ...any) error {
	return wire.Errorf(ErrTruncated, "the recording is cut short: "+format, args...)
}

// Corrupt returns an ErrCorrupt with the given text.
func Corrupt(format string, args ...any) error { return wire.Errorf(ErrCorrupt, format, args...) }

// TooLarge returns the error for something that needs more memory than limit.
func TooLarge(what string, limit int) error {
	return wire.Errorf(wire.ErrLimit, "%s would exceed the limit of %d bytes; raise bag.MaxMemory", what, limit)
}
