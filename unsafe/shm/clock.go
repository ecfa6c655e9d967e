package shm

import _ "unsafe" // for go:linkname

// Monotonic returns the runtime's monotonic clock in nanoseconds. Package time costs
// more, and in a testing/synctest bubble gives a time that no other process shares. The
// runtime promises to keep the signature (go.dev/issue/67401).
//
//go:linkname Monotonic runtime.nanotime
func Monotonic() int64
