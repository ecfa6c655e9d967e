//go:build !linux

package ipc

import (
	"errors"
	"io/fs"
	"os"
	"time"

	"github.com/cdr/cdr/unsafe/shm"
)

// No file is ever opened here, since pathOf refuses every name.

func openOwned(string, int, fs.FileMode, int) (*file, error) { return nil, errors.ErrUnsupported }
func openFIFO(string, int, int) (*file, error)               { return nil, errors.ErrUnsupported }
func openPolledFIFO(string, int) (*file, error)              { return nil, errors.ErrUnsupported }
func makeFIFO(string) error                                  { return errors.ErrUnsupported }
func allocate(*os.File, int64) error                         { return errors.ErrUnsupported }
func bootClock() time.Duration                               { return time.Duration(shm.Monotonic()) }

func (*file) tryLock(int64) error         { return errors.ErrUnsupported }
func (*file) unlock(int64)                {}
func (*file) tryShare(int64) error        { return errors.ErrUnsupported }
func (*file) otherLock(int64) lockKind    { return exclusiveLock }
func (*file) waitToRead(time.Duration)    {}
func (*file) whileAlone(func()) bool      { return false }
func (*file) queued() (int, error)        { return 0, errors.ErrUnsupported }
func (*file) hasReader() bool             { return true }
func (*file) readNow([]byte) (int, error) { return 0, errors.ErrUnsupported }
func (*file) writeNow([]byte) error       { return errors.ErrUnsupported }
func (*file) usePackets() error           { return errors.ErrUnsupported }
