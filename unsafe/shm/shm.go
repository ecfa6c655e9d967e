// Package shm is the memory that package ipc shares between processes: mapped files,
// futexes and a clock. Its API may change in any release.
package shm

import (
	"runtime"
	"sync/atomic"
	"unsafe"

	raw "github.com/cdr/cdr/unsafe"
)

// Value returns the T that lies at the start of memory, or nil if memory is
// too short or not aligned for one. T must hold no pointers: other processes write
// to the memory, and the collector does not scan it.
func Value[T any](memory []byte) *T {
	var v *T
	p := unsafe.Pointer(unsafe.SliceData(memory))
	if uintptr(len(memory)) < unsafe.Sizeof(*v) || uintptr(p)%unsafe.Alignof(*v) != 0 {
		return nil
	}
	// The checks above keep the whole value aligned and inside memory.
	return (*T)(p)
}

// Bytes returns the memory of *v, to be copied to or from another process.
// T must hold no pointers, since a store through the result has no write barrier.
func Bytes[T any](v *T) []byte {
	// The slice covers exactly the object that v points to.
	return unsafe.Slice((*byte)(unsafe.Pointer(v)), unsafe.Sizeof(*v))
}

// FinishLoads keeps the plain loads before it ahead of the atomic loads after it, which an
// atomic load alone does only on x86.
func FinishLoads() {
	if runtime.GOARCH != "amd64" && runtime.GOARCH != "386" {
		var fence atomic.Uint32
		fence.Store(1)
	}
}

// Memory is a file mapped into every process that uses it. It is unmapped
// once it is unreachable, so it must be kept alive while Bytes is in use.
type Memory struct {
	Bytes []byte
}

// minBulkCopy is where a bulk copy starts to beat the runtime's.
const minBulkCopy = 256

// Copy copies between slices that do not overlap, as many bytes as the shorter has.
func Copy(dst, src []byte) {
	if n := min(len(dst), len(src)); n >= minBulkCopy {
		raw.CopyBulk(raw.Base(dst), raw.Base(src), n)
	} else {
		copy(dst, src)
	}
}
