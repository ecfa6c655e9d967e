package ipc

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"runtime"
	"strings"
)

// The causes that [errors.Is] finds in this package's errors.
var (
	// ErrNotWritten means that no process has written the variable yet.
	ErrNotWritten = errors.New("never written")
	// ErrMismatch means that two sides disagree about a size or a [Label].
	ErrMismatch = errors.New("type mismatch")
	// ErrName means that a name is empty, too long or a path.
	ErrName = errors.New("invalid name")
	// ErrBusy means that others held what was needed for the whole [Timeout], or
	// that a function has a server that does not share it; see [Pool].
	ErrBusy = errors.New("busy")
	// ErrNoServer means that nobody served a function, so the call was not sent.
	ErrNoServer = errors.New("no server")
	// ErrNoReply means that a call will never be answered: its handler failed or
	// gave no reply, or its server ended.
	ErrNoReply = errors.New("no reply")
	// ErrClosed means that Close has been called. It is [fs.ErrClosed].
	ErrClosed = fs.ErrClosed
)

// failed says which operation on which name met err, if there is one.
func failed(op, name string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("ipc: %s %q: %w", op, name, err)
}

// maxFileName is Linux's NAME_MAX.
const maxFileName = 255

// pathOf returns the path of a name in dir, if that is still a file's with a suffix added.
// Leading slashes are dropped, as by shm_open.
func pathOf(dir, name, suffix string) (string, error) {
	name = strings.TrimLeft(name, "/")
	switch limit := maxFileName - len(suffix); {
	case runtime.GOOS != "linux":
		return "", errors.ErrUnsupported
	case name == "" || name == "." || name == ".." || strings.ContainsAny(name, "/\x00"):
		return "", fmt.Errorf(`%w: want a plain name such as "imu" or "/imu", not a path`, ErrName)
	case len(name) > limit:
		return "", fmt.Errorf("%w: %d bytes exceed the limit of %d", ErrName, len(name), limit)
	}
	return filepath.Join(dir, name), nil
}
