package dynamic

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/internal/wire"
)

var (
	// ErrPath means that a path names nothing in the value.
	ErrPath = errors.New("no such path")
	// ErrAbsent means that a path leads to or through an absent optional member,
	// a union case that is not selected, or a key that its map lacks.
	ErrAbsent = errors.New("absent")
)

// JSONError is a fault in JSON text. It wraps [cdr.ErrInvalid], [cdr.ErrBound]
// or [cdr.ErrLimit].
type JSONError struct {
	Path         string // of the member, such as "poses[3].header"
	Line, Column int    // from 1; columns count characters
	Err          error
}

func (e *JSONError) Error() string {
	return fmt.Sprintf("cdr: %s at line %d, column %d: %v", strings.TrimSpace("JSON "+e.Path), e.Line, e.Column, e.Err)
}

// Unwrap returns the cause.
func (e *JSONError) Unwrap() error { return e.Err }

var errRepeatedKey = invalidf("map has the same key twice")

func invalidf(format string, args ...any) error { return wire.Errorf(cdr.ErrInvalid, format, args...) }

// excerpt quotes the start of a user's text for a message.
func excerpt(text string) string {
	const most = 60
	if len(text) > most {
		return strconv.Quote(text[:most]) + "..."
	}
	return strconv.Quote(text)
}

// unknownMember says that a record lacks a name, and which names it has.
func (n *node) unknownMember(kind error, name string) error {
	const most = 12
	var names []string
	for _, m := range n.members[:min(most, len(n.members))] {
		names = append(names, m.Name)
	}
	if len(n.members) > most {
		names = append(names, "...")
	}
	if len(names) == 0 || n.hidden {
		names = []string{"none"}
	}
	return wire.Errorf(kind, "%v has no member %s; it has %s", n.typ, excerpt(name), strings.Join(names, ", "))
}

func newError(op, path string, offset int, cause error) error {
	return &cdr.Error{Op: op, Path: path, Offset: offset, Err: cause}
}
