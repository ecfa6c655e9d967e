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

// shuffleVector runs every step of s on n records, and reports whether all their
// strict bools were 0 or 1. There must be at least one step and one record.
//
//go:noescape
func shuffleVector(s *shuffler, dst, src Pointer, n int) bool
