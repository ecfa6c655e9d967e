package unsafe

import "unsafe"

// SharedValue returns the T that lies at the start of memory, or nil if memory is
// too short or not aligned for one. T must hold no pointers: other processes write
// to the memory, and the collector does not scan it.
func SharedValue[T any](memory []byte) *T {
	var v *T
	p := unsafe.Pointer(unsafe.SliceData(memory))
	if uintptr(len(memory)) < unsafe.Sizeof(*v) || uintptr(p)%unsafe.Alignof(*v) != 0 {
		return nil
	}
	// The checks above keep the whole value aligned and inside memory.
	return (*T)(p)
}

// SharedBytes returns the memory of *v, to be copied to or from another process.
// T must hold no pointers, since a store through the result has no write barrier.
func SharedBytes[T any](v *T) []byte {
	// The slice covers exactly the object that v points to.
	return unsafe.Slice((*byte)(unsafe.Pointer(v)), unsafe.Sizeof(*v))
}

// SharedMemory is a file mapped into every process that uses it. It is unmapped
// once it is unreachable, so it must be kept alive while Bytes is in use.
type SharedMemory struct {
	Bytes []byte
}

// SharedCopy copies between slices that do not overlap, as many bytes as the shorter has.
func SharedCopy(dst, src []byte) {
	if n := min(len(dst), len(src)); n >= minBulkCopy {
		CopyBulk(Base(dst), Base(src), n)
	} else {
		copy(dst, src)
	}
}
