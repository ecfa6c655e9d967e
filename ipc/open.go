package ipc

import (
	"cmp"
	"errors"
	"fmt"
	"hash/fnv"
	"io/fs"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"github.com/cdr/cdr/unsafe/shm"
)

const (
	variableDir = "/dev/shm"
	// oldHeaderSize is that of Robot-IPC before it had a version hash.
	oldHeaderSize = 40
	// maxID keeps the id of a store a valid file offset.
	maxID = 1 << 62
)

var errUnfinished = errors.New("its creator has not finished it")

func variablePath(name string, c *config) (string, error) {
	return pathOf(cmp.Or(c.dir, variableDir), name, "")
}

// openStore joins or creates the variable whose buffers have size bytes each.
func openStore(path string, size int, c *config) (*store, error) {
	switch {
	case size <= 0 || size > (math.MaxInt-headerSize)/buffers:
		return nil, fmt.Errorf("a variable cannot hold %d bytes", size)
	case c.version == "" || len(c.version) > maxVersion || strings.ContainsRune(c.version, 0):
		return nil, fmt.Errorf("version %q is not a git hash of 1 to %d characters", c.version, maxVersion)
	}
	mayCreate := c.joinOnly == nil
	for b := (backoff{}); ; b.sleep() {
		waited := b.waited()
		s, err := join(path, size, c, mayCreate && waited > c.timeout/2)
		if mayCreate && errors.Is(err, fs.ErrNotExist) {
			if err := create(path, size, c.version); err != nil && !errors.Is(err, fs.ErrExist) {
				return nil, err
			}
			s, err = join(path, size, c, false)
		}
		switch {
		case !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, errUnfinished):
			return s, err
		case mayCreate && waited > c.timeout:
			return nil, fmt.Errorf("%w for %v: %w", ErrBusy, c.timeout, err)
		case !mayCreate && c.joinOnly.Err() != nil:
			return nil, fmt.Errorf("%w: %w", err, c.joinOnly.Err())
		}
	}
}

// create gives the file its name only once it is complete, so that no peer waits for
// a creator that was killed.
func create(path string, size int, version string) error {
	f, err := os.CreateTemp(filepath.Dir(path), ".ipc-")
	if err != nil {
		return err
	}
	err = initialize(f, size, version)
	if err == nil {
		err = os.Link(f.Name(), path)
	}
	return errors.Join(err, f.Close(), os.Remove(f.Name()))
}

func initialize(f *os.File, size int, version string) error {
	// Reserving the memory now turns a full /dev/shm into an error, not a later SIGBUS.
	if err := allocate(f, headerSize+buffers*int64(size)); err != nil {
		return err
	}
	memory, err := shm.Map(f, headerSize)
	if err != nil {
		return err
	}
	clear(memory.Bytes)
	h := shm.Value[header](memory.Bytes)
	copy(h.version[:], version)
	h.flags.Store(uint64(firstFlags))
	h.created.Store(1)
	return memory.Detach()
}

// join opens an existing variable. With adopt, it finishes one whose creator is gone.
func join(path string, size int, c *config, adopt bool) (*store, error) {
	f, err := openOwned(path, os.O_RDWR, 0, c.owner)
	if err != nil {
		return nil, err
	}
	s := &store{file: f, keptSeat: noSeat, timeout: c.timeout, id: 1 + rand.Uint64N(maxID-1)}
	err = s.attach(size)
	if adopt && errors.Is(err, errUnfinished) {
		f.whileAlone(func() { err = s.adopt(size, c.version) })
	}
	if err != nil {
		return nil, errors.Join(err, f.Close())
	}
	if err := s.enter(c.label); err != nil {
		return nil, errors.Join(err, s.close())
	}
	return s, nil
}

// adopt is attach for a file that nobody else has open, and so nobody will finish.
func (s *store) adopt(size int, version string) error {
	if err := s.attach(size); !errors.Is(err, errUnfinished) {
		return err
	}
	if err := initialize(s.file.File, size, version); err != nil {
		return err
	}
	return s.attach(size)
}

// attach maps the file, if it is a finished variable of the right size.
func (s *store) attach(size int) error {
	info, err := s.file.Stat()
	if err != nil {
		return err
	}
	length := headerSize + buffers*size
	if info.Size() == 0 {
		return errUnfinished
	} else if info.Size() != int64(length) {
		return wrongLength(info.Size(), int64(size))
	}
	s.memory, err = shm.Map(s.file.File, length)
	if err != nil {
		return err
	}
	s.header = shm.Value[header](s.memory.Bytes)
	switch created := s.created.Load(); {
	case created == 0:
		return errors.Join(errUnfinished, s.memory.Detach())
	case created != 1 || s.load().current() >= buffers:
		return errors.Join(fmt.Errorf("%w: the file is not a Robot-IPC variable", ErrMismatch), s.memory.Detach())
	}
	for i := range s.data {
		s.data[i] = s.memory.Bytes[headerSize+i*size:][:size:size]
	}
	return nil
}

func wrongLength(length, size int64) error {
	if length < headerSize || (length-headerSize)%buffers != 0 {
		return fmt.Errorf("%w: a file of %d bytes is not a variable of %d-byte values", ErrMismatch, length, size)
	}
	hint := "check the type, ipc.Native and ipc.Capacity, or call ipc.RemoveVariable if the type has changed"
	if length == oldHeaderSize+buffers*size {
		hint = "it may come from a Robot-IPC without a version hash, whose layout differs"
	}
	return fmt.Errorf("%w: its values have %d bytes, not %d: %s", ErrMismatch, (length-headerSize)/buffers, size, hint)
}

// enter makes the store known to the variable's other users.
func (s *store) enter(label string) error {
	if label != "" {
		hash := fnv.New64a()
		_, _ = hash.Write([]byte(label))
		if sum := hash.Sum64() | 1; !s.label.CompareAndSwap(0, sum) && s.label.Load() != sum {
			return fmt.Errorf("%w: its label is not %q", ErrMismatch, label)
		}
	}
	if err := s.file.tryLock(int64(s.id)); err != nil {
		return err
	}
	s.reclaim()
	s.keepSeat()
	return nil
}
