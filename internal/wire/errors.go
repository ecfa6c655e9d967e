package wire

import (
	"errors"
	"fmt"
	"io"
)

// The kinds of failure, documented where the root package exports them.
var (
	ErrTruncated      = Errorf(io.ErrUnexpectedEOF, "input is truncated")
	ErrInvalid        = errors.New("invalid value")
	ErrBound          = errors.New("bound exceeded")
	ErrHeader         = errors.New("bad encapsulation header")
	ErrTrailing       = errors.New("bytes left over")
	ErrLimit          = errors.New("limit exceeded")
	ErrType           = errors.New("unsupported type")
	ErrMustUnderstand = errors.New("unknown must-understand member")
	ErrCycle          = errors.New("value contains itself")
	ErrAmbiguous      = errors.New("ambiguous stream")
)

// Errorf returns an error with the given text alone that errors.Is matches to kind.
func Errorf(kind error, format string, args ...any) error {
	return &kindError{kind, fmt.Sprintf(format, args...)}
}

type kindError struct {
	kind error
	text string
}

func (e *kindError) Error() string { return e.text }
func (e *kindError) Unwrap() error { return e.kind }

// overBound is the error for a length above a bound; what is "string" or the like.
func overBound(what string, length uint64, bound uint32) error {
	return Errorf(ErrBound, "%s length %d exceeds bound %d", what, length, bound)
}
