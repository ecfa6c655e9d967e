package cdr

import (
	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/plan"
)

// Error tells where a call failed: Op is "encode", "decode", "view" or, for a fault of the type
// itself, "compile"; Path leads to the field; Offset counts from the payload's first byte;
// and Err is the cause. It reads like
//
//	cdr: decode Path.Poses[3].Header.FrameID at byte 212: string length 4096 exceeds bound 32
type Error = plan.Error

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
	// ErrAmbiguous is a stream in which a [Decoder] cannot tell where a payload starts.
	ErrAmbiguous = wire.ErrAmbiguous
)
