package cdr

import (
	"fmt"

	"github.com/cdr/cdr/internal/wire"
)

// Error tells where in a value, and where in its bytes, a call failed. It reads like
//
//	cdr: decode Path.Poses[3].Header.FrameID at byte 212: string length 4096 exceeds bound 32
type Error struct {
	// Op is "encode", "decode", "view", or "compile" for a fault of the type itself.
	Op string
	// Path leads to the field, as in "Path.Poses[3].Header.FrameID".
	Path string
	// Offset counts from the payload's first byte, header included. It is -1 where no byte is at fault.
	Offset int
	// Err is the cause.
	Err error
}

func (e *Error) Error() string {
	if e.Offset < 0 {
		return fmt.Sprintf("cdr: %s %s: %v", e.Op, e.Path, e.Err)
	}
	return fmt.Sprintf("cdr: %s %s at byte %d: %v", e.Op, e.Path, e.Offset, e.Err)
}

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Err }

func newError(op, path string, offset int, cause error) error { return &Error{op, path, offset, cause} }

func typeError(path, format string, args ...any) error {
	return newError("compile", path, -1, wire.Errorf(ErrType, format, args...))
}

// The causes of an [Error], for errors.Is. Others are [ErrNoView], io.ErrShortBuffer, and whatever a
// [Marshaler], an [Unmarshaler] or a Decoder's reader returns.
var (
	// ErrTruncated is input that ends early, or has a length that it has no room for. It
	// also matches io.ErrUnexpectedEOF.
	ErrTruncated = wire.ErrTruncated
	// ErrInvalid is a value that its type does not have: a bool of 2, a NUL in a string, an
	// unknown enumerator, a number out of range, a nil pointer.
	ErrInvalid = wire.ErrInvalid
	// ErrBound is a string, sequence or map longer than its bound.
	ErrBound = wire.ErrBound
	// ErrHeader is an unknown encapsulation header, or one that contradicts the type.
	ErrHeader = wire.ErrHeader
	// ErrTrailing is input left over; see [AllowTrailing].
	ErrTrailing = wire.ErrTrailing
	// ErrLimit is input past a limit. The message names the option that raises it.
	ErrLimit = wire.ErrLimit
	// ErrType is a Go type or a tag that cannot be used.
	ErrType = wire.ErrType
	// ErrMustUnderstand is an unknown member that its writer forbade skipping.
	ErrMustUnderstand = wire.ErrMustUnderstand
	// ErrCycle is a value that contains itself.
	ErrCycle = wire.ErrCycle
	// ErrAmbiguous is input that can be read in two ways: a payload that is another value to
	// another vendor, or a stream in which a [Decoder] cannot tell where a payload starts.
	ErrAmbiguous = wire.ErrAmbiguous
)
