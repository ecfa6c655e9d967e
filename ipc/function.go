package ipc

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"sync/atomic"

	"github.com/cdr/cdr/unsafe/shm"
)

const (
	functionDir = "/tmp/robot_ipc"

	requestSuffix = "_req"
	replySuffix   = "_res"
	ledgerSuffix  = "_go"

	// MaxRecord is the most bytes that a function's argument or result may take:
	// PIPE_BUF, up to which writes to a FIFO do not mingle.
	MaxRecord = 4096
)

// ledger is what the Go users of a function share, in a file beside its FIFOs. Records
// carry no id or status, so this is how a reply is matched with its call.
type ledger struct {
	owed     atomic.Uint64 // the Stamp of a request whose reply has not been read, or 0
	released bell          // rings when a caller unlocks

	// The rest is the servers', and means nothing unless one holds serverLock.
	sizes      atomic.Uint32 // of the argument and, in the high half, the result
	handling   atomic.Uint32 // a bit for each post, set from before a request is read until it is answered
	failureLen atomic.Uint32
	failure    [992]byte     // why the last request got no reply
	taken      atomic.Uint64 // what was owed when a server last read a request
}

const ledgerSize = 1024

// The bytes of the ledger's file that are locked.
const (
	serverLock = iota // shared among the servers of a pool
	callLock
	queueLock // held while waiting for callLock, so that its holder cannot jump back in
	joinLock  // held while a server takes its post
	postLocks // a pool's server holds this byte plus its post
)

// signature is how a function's records are encoded.
type signature[Arg, Result any] struct {
	arg    *format[Arg]
	result *format[Result] // nil if the function does not reply
}

func (c *config) signature[Arg, Result any]() (s signature[Arg, Result], err error) {
	if err := c.checkCodecs[Arg, Result](); err != nil {
		return s, err
	}
	if reflect.TypeFor[Arg]().Size() == 0 {
		return s, errors.New("an empty argument would wake no server: use a uint32")
	}
	s.arg, err = c.recordFormat[Arg]()
	if err == nil && reflect.TypeFor[Result]().Size() > 0 {
		s.result, err = c.recordFormat[Result]()
	}
	return s, err
}

// recordFormat returns the format of T, if a FIFO can carry it.
func (c *config) recordFormat[T any]() (*format[T], error) {
	f, err := c.format[T]()
	switch {
	case err != nil:
		return nil, err
	case f.size > MaxRecord:
		return nil, fmt.Errorf("a record of %d bytes exceeds the FIFO's limit of %d: share large values as a Variable",
			f.size, MaxRecord)
	case f.framing == sliceTail:
		return nil, fmt.Errorf("a FIFO would lose the length of the slice that ends %v: use an array, or ipc.CDR",
			reflect.TypeFor[T]())
	}
	return f, nil
}

func (s signature[Arg, Result]) resultSize() int {
	if s.result == nil {
		return 0
	}
	return s.result.size
}

func (s signature[Arg, Result]) packedSizes() uint32 { return uint32(s.arg.size | s.resultSize()<<16) }

// checkSizes compares packed sizes with those of the Go servers, if there are any.
func (f *function) checkSizes(own uint32) error {
	if theirs := f.sizes.Load(); theirs != own && theirs != 0 && f.locks.lockedByOther(serverLock) {
		return fmt.Errorf("%w: the server takes %d bytes and returns %d, not %d and %d", ErrMismatch,
			theirs&0xffff, theirs>>16, own&0xffff, own>>16)
	}
	return nil
}

// function is the files of a function, as a server and a caller both have them.
type function struct {
	*ledger
	path     string
	config   *config
	locks    *file
	memory   *shm.Memory
	requests *file // nil until its user opens it
	replies  *file
}

func functionPath(name string, c *config) (string, error) {
	return pathOf(cmp.Or(c.dir, functionDir), name, requestSuffix)
}

// open makes whichever files are missing.
func (f *function) open(path string, c *config) (err error) {
	f.path, f.config = path, c
	defer func() {
		if err != nil {
			err = errors.Join(err, f.close())
		}
	}()
	if err := makeDir(filepath.Dir(path), c); err != nil {
		return err
	}
	if err := errors.Join(makeFIFO(path+requestSuffix), makeFIFO(path+replySuffix)); err != nil {
		return err
	}
	f.locks, err = openOwned(path+ledgerSuffix, os.O_RDWR|os.O_CREATE, 0, c.owner)
	if err != nil {
		return err
	}
	if err := allocate(f.locks.File, ledgerSize); err != nil {
		return err
	}
	f.memory, err = shm.Map(f.locks.File, ledgerSize)
	if err != nil {
		return err
	}
	f.ledger = shm.Value[ledger](f.memory.Bytes)
	f.replies, err = openFIFO(path+replySuffix, os.O_RDWR, c.owner)
	return err
}

// makeDir also checks who owns the default directory, which anyone could have made.
func makeDir(dir string, c *config) error {
	if err := os.MkdirAll(dir, 0o700); err != nil || c.dir != "" {
		return err
	}
	d, err := openOwned(dir, os.O_RDONLY, fs.ModeDir, c.owner)
	if err != nil {
		return err
	}
	return d.Close()
}

func (f *function) close() (err error) {
	for _, file := range []*file{f.requests, f.replies, f.locks} {
		if file != nil {
			err = errors.Join(err, file.Close())
		}
	}
	if f.memory != nil {
		err = errors.Join(err, f.memory.Detach())
	}
	return err
}

// RemoveFunction removes a function's files. Call it only when no process uses them.
func RemoveFunction(name string, opts ...Option) error {
	path, err := functionPath(name, configure(opts))
	if err == nil {
		err = errors.Join(os.Remove(path+requestSuffix), os.Remove(path+replySuffix))
		if e := os.Remove(path + ledgerSuffix); !errors.Is(e, fs.ErrNotExist) { // C peers make none
			err = errors.Join(err, e)
		}
	}
	return failed("remove", name, err)
}
