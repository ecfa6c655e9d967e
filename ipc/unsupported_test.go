//go:build !linux

package ipc

import (
	"errors"
	"testing"
)

func TestUnsupported(t *testing.T) {
	_, variable := OpenVariable[int32]("v")
	_, caller := OpenCaller[int32, int32]("f")
	for _, err := range []error{variable, caller, Serve[int32, int32](t.Context(), "f", nil), RemoveVariable("v")} {
		if !errors.Is(err, errors.ErrUnsupported) {
			t.Errorf("got %v, want %v", err, errors.ErrUnsupported)
		}
	}
}
