package ipc

import (
	"cmp"
	"io/fs"
	"os"
	"time"

	"golang.org/x/sys/unix"

	"github.com/cdr/cdr/unsafe/shm"
)

func makeFIFO(path string) error {
	if err := unix.Mkfifo(path, 0o600); err != nil && err != unix.EEXIST {
		return &fs.PathError{Op: "mkfifo", Path: path, Err: err}
	}
	return nil
}

// openFIFO never blocks. To write only, it returns ErrNoServer while nobody reads.
//
// It keeps the file out of the runtime's poller, which would wake a thread of this process
// for every record that passes.
func openFIFO(path string, flag, owner int) (*file, error) {
	fd, err := unix.Open(path, flag|unix.O_NONBLOCK|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
	if err == unix.ENXIO {
		return nil, ErrNoServer
	} else if err != nil {
		return nil, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	blockErr := unix.SetNonblock(fd, false) // package os polls any other descriptor
	f := os.NewFile(uintptr(fd), path)
	if err := cmp.Or(blockErr, unix.SetNonblock(fd, true)); err != nil {
		_ = f.Close()
		return nil, os.NewSyscallError("fcntl", err)
	}
	return ownedFile(f, fs.ModeNamedPipe, owner)
}

// openPolledFIFO opens a FIFO for long waits, which then hold no thread.
func openPolledFIFO(path string, owner int) (*file, error) {
	return openOwned(path, os.O_RDWR|unix.O_NONBLOCK, fs.ModeNamedPipe, owner)
}

// waitToRead sleeps until a FIFO is not empty, or until the timeout. It may return early.
func (f *file) waitToRead(timeout time.Duration) {
	limit := unix.NsecToTimespec(int64(timeout))
	_, _ = unix.Ppoll([]unix.PollFd{{Fd: int32(f.fd), Events: unix.POLLIN}}, &limit, nil)
}

// queued returns the number of unread bytes in a FIFO.
func (f *file) queued() (int, error) {
	n, err := shm.Queued(f.fd)
	return n, os.NewSyscallError("ioctl", err)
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
	n, err := shm.Read(f.fd, buf)
	if err == unix.EAGAIN {
		return 0, nil
	}
	return n, os.NewSyscallError("read", err)
}

// writeNow writes a whole record to a FIFO or nothing: ErrBusy if the FIFO is full, and
// ErrNoServer if nobody reads it.
func (f *file) writeNow(record []byte) error {
	switch _, err := shm.Write(f.fd, record); err {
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
