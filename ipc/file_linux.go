package ipc

import (
	"fmt"
	"io/fs"
	"os"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// openOwned opens a file of the given type that belongs to this user or to owner, and
// follows no link.
func openOwned(path string, flag int, kind fs.FileMode, owner int) (*file, error) {
	f, err := os.OpenFile(path, flag|unix.O_NOFOLLOW, 0o600)
	if err != nil {
		return nil, err
	}
	return ownedFile(f, kind, owner)
}

// ownedFile closes f unless it is what openOwned wants.
func ownedFile(f *os.File, kind fs.FileMode, owner int) (*file, error) {
	raw, err := f.SyscallConn()
	opened := &file{File: f, raw: raw}
	if err == nil {
		err = raw.Control(func(fd uintptr) { opened.fd = int(fd) })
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
func (f *file) tryLock(offset int64) error { return f.setLock(offset, unix.F_WRLCK) }

// tryShare is tryLock for a lock that others may share.
func (f *file) tryShare(offset int64) error { return f.setLock(offset, unix.F_RDLCK) }

func (f *file) setLock(offset int64, kind int16) error {
	err := unix.FcntlFlock(uintptr(f.fd), unix.F_OFD_SETLK, &unix.Flock_t{Type: kind, Start: offset, Len: 1})
	if err == unix.EAGAIN || err == unix.EACCES {
		return ErrBusy
	}
	return os.NewSyscallError("lock", err)
}

func (f *file) unlock(offset int64) {
	// Dropping a whole lock needs no memory, so it cannot fail.
	_ = f.setLock(offset, unix.F_UNLCK)
}

// otherLock returns the lock that others hold on a byte, and exclusiveLock when in doubt.
func (f *file) otherLock(offset int64) lockKind {
	lock := unix.Flock_t{Type: unix.F_WRLCK, Start: offset, Len: 1}
	err := f.do(func(fd uintptr) error { return unix.FcntlFlock(fd, unix.F_OFD_GETLK, &lock) })
	switch {
	case err != nil || lock.Type == unix.F_WRLCK:
		return exclusiveLock
	case lock.Type == unix.F_RDLCK:
		return sharedLock
	}
	return noLock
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

func bootClock() time.Duration {
	var t unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_BOOTTIME, &t) // every kernel that Go supports has it
	return time.Duration(t.Nano())
}
