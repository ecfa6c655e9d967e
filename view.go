package cdr

import (
	"github.com/cdr/cdr/plan"
)

// ErrNoView is a payload that [View] or [ViewSlice] cannot use in place, because of the
// type's layout, the byte order or the buffer's alignment. [Unmarshal] may still read it.
var ErrNoView = plan.ErrNoView

// View returns the value that [Unmarshal] would decode, as a pointer into data. Nothing
// is copied, so a change to either shows in the other.
//
// T must be only numbers, bools, enums, and arrays and structs of them. Each must lie at
// the same offset in memory and in the payload, in this machine's byte order, and the
// value's first byte must have T's alignment. Otherwise the error is an [ErrNoView] that
// says why. Bools and enums are checked once, during the call.
func View[T any](data []byte, opts ...Option) (*T, error) {
	values, err := plans.View[T](data, false, opts)
	if err != nil {
		return nil, err
	}
	return &values[0], nil
}

// ViewSlice is [View] for many values. Under [Packed] and [Native] they lie back to back
// and fill data. In CDR, data is the payload of a []T.
func ViewSlice[T any](data []byte, opts ...Option) ([]T, error) {
	return plans.View[T](data, true, opts)
}
