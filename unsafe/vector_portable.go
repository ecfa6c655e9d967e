//go:build (!amd64 && !arm64) || purego

package unsafe

// Without vectors, the compiler drops every call of the two kernels.
const hasVectors = false

func swapVector(Pointer, Pointer, int, int) { panic("unsafe: no vector kernels") }

func shuffleVector(*shuffler, Pointer, Pointer, int, int) bool { panic("unsafe: no vector kernels") }

// CopyText copies n bytes, more than 32, and reports whether any is 0. The two ranges must
// not overlap.
func CopyText(dst, src Pointer, n int) (hasNUL bool) { return copyTextPortable(dst, src, n) }
