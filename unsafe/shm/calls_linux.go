package shm

import (
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// The system calls here must not block, since they do not tell the scheduler. Telling it
// wakes the runtime's monitor thread in an idle process, which costs more than the call.
// Each pointer is converted in its call, which keeps it alive and in place.

// Read reads from a descriptor that does not block.
func Read(fd int, buf []byte) (int, error) {
	n, _, errno := unix.RawSyscall(unix.SYS_READ, uintptr(fd), uintptr(unsafe.Pointer(unsafe.SliceData(buf))), uintptr(len(buf)))
	return result(n, errno)
}

// Write writes to a descriptor that does not block.
func Write(fd int, buf []byte) (int, error) {
	n, _, errno := unix.RawSyscall(unix.SYS_WRITE, uintptr(fd), uintptr(unsafe.Pointer(unsafe.SliceData(buf))), uintptr(len(buf)))
	return result(n, errno)
}

// Queued returns the number of unread bytes in a FIFO.
func Queued(fd int) (int, error) {
	var n uint32
	_, _, errno := unix.RawSyscall(unix.SYS_IOCTL, uintptr(fd), unix.TIOCINQ, uintptr(unsafe.Pointer(&n)))
	return result(uintptr(n), errno)
}

func result(n uintptr, errno syscall.Errno) (int, error) {
	if errno != 0 {
		return 0, errno
	}
	return int(n), nil
}
