package ipc

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// file is an open file, with the system calls that package os lacks.
type file struct {
	*os.File
	raw syscall.RawConn
	fd  int // for callers that know the file stays open; others go through do
}

// openOwned opens a file of the given type that belongs to this user or to owner, and
// follows no link.
func openOwned(path string, flag int, kind fs.FileMode, owner int) (*file, error) {
	f, err := os.OpenFile(path, flag|unix.O_NOFOLLOW, 0o600)
	if err != nil {
		return nil, err
	}
	opened := &file{File: f}
	if opened.raw, err = f.SyscallConn(); err == nil {
		err = opened.raw.Control(func(fd uintptr) { opened.fd = int(fd) })
	}
	if err == nil {
		err = opened.check(kind, owner)
	}
	if err != nil {
		_ = f.Close()
		return nil, err
	}
	return opened, nil
}

func (f *file) check(kind fs.FileMode, owner int) error {
	info, err := f.Stat()
	if err != nil {
		return err
	}
	if info.Mode().Type() != kind {
		return fmt.Errorf("%s is the wrong kind of file (%v)", f.Name(), info.Mode())
	}
	if uid := int(info.Sys().(*syscall.Stat_t).Uid); uid != owner && uid != os.Geteuid() {
		return fmt.Errorf("%s belongs to user %d (see ipc.Owner): %w", f.Name(), uid, fs.ErrPermission)
	}
	return nil
}

// do runs a system call that does not block, while another goroutine may close f.
func (f *file) do(call func(fd uintptr) error) (err error) {
	if f.raw.Control(func(fd uintptr) { err = call(fd) }) != nil {
		return ErrClosed
	}
	return err
}

// tryLock locks one byte, or returns ErrBusy. The lock belongs to the open file, so two
// handles in one process exclude each other too, and it ends with the process.
func (f *file) tryLock(offset int64) error {
	err := unix.FcntlFlock(uintptr(f.fd), unix.F_OFD_SETLK, &unix.Flock_t{Type: unix.F_WRLCK, Start: offset, Len: 1})
	if err == unix.EAGAIN || err == unix.EACCES {
		return ErrBusy
	}
	return os.NewSyscallError("lock", err)
}

func (f *file) unlock(offset int64) {
	// Dropping a whole lock needs no memory, so it cannot fail.
	_ = unix.FcntlFlock(uintptr(f.fd), unix.F_OFD_SETLK, &unix.Flock_t{Type: unix.F_UNLCK, Start: offset, Len: 1})
}

// lockedByOther is true when in doubt.
func (f *file) lockedByOther(offset int64) bool {
	lock := unix.Flock_t{Type: unix.F_WRLCK, Start: offset, Len: 1}
	err := f.do(func(fd uintptr) error { return unix.FcntlFlock(fd, unix.F_OFD_GETLK, &lock) })
	return err != nil || lock.Type != unix.F_UNLCK
}

func (f *file) fcntl(command, arg int) error {
	return f.do(func(fd uintptr) error {
		_, err := unix.FcntlInt(fd, command, arg)
		return err
	})
}

// whileAlone calls do if nobody else has the file open or mapped, and reports whether
// that was so throughout. A write lease proves it, and holds back whoever opens the
// file meanwhile. The kernel announces those with a signal: SIGURG is one that Go
// programs receive all the time.
func (f *file) whileAlone(do func()) bool {
	if f.fcntl(unix.F_SETSIG, int(unix.SIGURG)) != nil || f.fcntl(unix.F_SETLEASE, unix.F_WRLCK) != nil {
		return false
	}
	do()
	return f.fcntl(unix.F_SETLEASE, unix.F_UNLCK) == nil
}

// allocate makes f at least size bytes long, with storage behind them where the file
// system can promise it.
func allocate(f *os.File, size int64) error {
	for {
		switch err := unix.Fallocate(int(f.Fd()), 0, 0, size); err {
		case unix.EINTR:
		case unix.EOPNOTSUPP:
			return f.Truncate(size)
		default:
			return os.NewSyscallError("fallocate", err)
		}
	}
}

func makeFIFO(path string) error {
	if err := unix.Mkfifo(path, 0o600); err != nil && err != unix.EEXIST {
		return &fs.PathError{Op: "mkfifo", Path: path, Err: err}
	}
	return nil
}

// openFIFO never blocks. To write only, it returns ErrNoServer while nobody reads.
func openFIFO(path string, flag, owner int) (*file, error) {
	f, err := openOwned(path, flag|unix.O_NONBLOCK, fs.ModeNamedPipe, owner)
	if errors.Is(err, unix.ENXIO) {
		return nil, ErrNoServer
	}
	return f, err
}

// queued returns the number of unread bytes in a FIFO.
func (f *file) queued() (int, error) {
	n, err := unix.IoctlGetUint32(f.fd, unix.TIOCINQ)
	return int(n), os.NewSyscallError("ioctl", err)
}

// hasReader reports whether anyone could read what is written to a FIFO. It is true
// when in doubt.
func (f *file) hasReader() bool {
	events := []unix.PollFd{{Fd: int32(f.fd)}}
	_, err := unix.Poll(events, 0)
	return err != nil || events[0].Revents&unix.POLLERR == 0
}

// readNow reads what a FIFO holds, which may be nothing.
func (f *file) readNow(buf []byte) (int, error) {
	n, err := unix.Read(f.fd, buf)
	if err == unix.EAGAIN {
		return 0, nil
	}
	return max(n, 0), os.NewSyscallError("read", err)
}

// writeNow writes a whole record to a FIFO or nothing: ErrBusy if the FIFO is full, and
// ErrNoServer if nobody reads it.
func (f *file) writeNow(record []byte) error {
	switch _, err := unix.Write(f.fd, record); err {
	case unix.EAGAIN:
		return ErrBusy
	case unix.EPIPE:
		return ErrNoServer
	default:
		return os.NewSyscallError("write", err)
	}
}

// usePackets keeps each write to f apart: a read ends where that write did.
func (f *file) usePackets() error {
	return os.NewSyscallError("fcntl", f.fcntl(unix.F_SETFL, unix.O_NONBLOCK|unix.O_DIRECT))
}

func bootClock() time.Duration {
	var t unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_BOOTTIME, &t) // every kernel that Go supports has it
	return time.Duration(t.Nano())
}
