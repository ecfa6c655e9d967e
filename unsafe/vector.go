//go:build (amd64 || arm64) && !purego

package unsafe

import (
	"runtime"

	"golang.org/x/sys/cpu"
)

// hasVectors reports whether the assembly kernels may run. Every arm64
// processor that Go supports has NEON.
var hasVectors = runtime.GOARCH == "arm64" || cpu.X86.HasAVX2

// swapVector is Swap for a size of at least vectorSize.
//
//go:noescape
func swapVector(dst, src Pointer, size, width int)

// shuffleVector runs s on batches of records, a stride apart but for the last, which starts
// at the given offsets and may overlap the one before it. It reports whether all their
// strict bools and checked integers were valid. There must be at least one step or permute.
//
//go:noescape
func shuffleVector(s *shuffler, dst, src Pointer, dstLast, srcLast int) bool

// CopyText copies n bytes, more than 32, and reports whether any is 0. The two ranges must
// not overlap.
//
//go:noescape
func CopyText(dst, src Pointer, n int) (hasNUL bool)
