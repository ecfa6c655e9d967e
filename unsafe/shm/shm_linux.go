package shm

import (
	"math"
	"os"
	"runtime"
	"sync/atomic"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

const access = unix.PROT_READ | unix.PROT_WRITE

// Map maps the first size bytes of f for reading and writing.
func Map(f *os.File, size int) (*Memory, error) {
	data, err := unix.Mmap(int(f.Fd()), 0, size, access, unix.MAP_SHARED)
	runtime.KeepAlive(f)
	if err != nil {
		return nil, os.NewSyscallError("mmap", err)
	}
	m := &Memory{Bytes: data}
	runtime.AddCleanup(m, func(data []byte) { _ = unix.Munmap(data) }, data)
	return m, nil
}

// Detach lets go of the file and leaves private zeros at the same addresses, so that
// a goroutine that is still looking neither faults nor touches the file.
func (m *Memory) Detach() error {
	// MAP_FIXED replaces only the range that Map made and m still owns.
	_, err := unix.MmapPtr(-1, 0, unsafe.Pointer(unsafe.SliceData(m.Bytes)), uintptr(len(m.Bytes)),
		access, unix.MAP_FIXED|unix.MAP_PRIVATE|unix.MAP_ANONYMOUS|unix.MAP_NORESERVE)
	runtime.KeepAlive(m)
	return os.NewSyscallError("mmap", err)
}

// The futex operations, without the flag that confines them to one process.
const (
	futexWait = 0
	futexWake = 1
)

// Wait sleeps while word holds old, until [Wake] or the timeout. It may
// return early.
func Wait(word *atomic.Uint32, old uint32, timeout time.Duration) {
	limit := unix.NsecToTimespec(int64(timeout))
	// Both pointers are converted in the call, which keeps them alive and in place.
	_, _, _ = unix.Syscall6(unix.SYS_FUTEX, uintptr(unsafe.Pointer(word)), futexWait,
		uintptr(old), uintptr(unsafe.Pointer(&limit)), 0, 0)
}

// Wake ends every [Wait] on word, in any process.
func Wake(word *atomic.Uint32) {
	// The pointer is converted in the call, which keeps it alive and in place.
	_, _, _ = unix.Syscall(unix.SYS_FUTEX, uintptr(unsafe.Pointer(word)), futexWake, math.MaxInt32)
}
