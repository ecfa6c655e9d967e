//go:build !purego

package unsafe

import "golang.org/x/sys/cpu"

// The processor's string move beats the runtime's loop once a copy outgrows the first
// cache, but it is erratic on unaligned data before Zen 5. AVX-VNNI tells those apart.
var hasFastStringMove = cpu.X86.HasERMS && cpu.X86.HasAVXVNNI

const (
	maxWideCopy   = 32 << 10
	minStringMove = 16 << 10
)

// CopyBulk is Copy for ranges that do not overlap and may be long.
func CopyBulk(dst, src Pointer, n int) {
	switch {
	case uint(n-minBulkCopy) <= maxWideCopy-minBulkCopy && hasPermutes:
		wideCopy(dst, src, n)
	case n >= minStringMove && hasFastStringMove:
		stringMove(dst, src, n)
	default:
		Copy(dst, src, n)
	}
}

//go:noescape
func stringMove(dst, src Pointer, n int)

// wideCopy copies at least 128 bytes with AVX-512.
//
//go:noescape
func wideCopy(dst, src Pointer, n int)
