//go:build !purego

package unsafe

import "golang.org/x/sys/cpu"

// The processor's string move beats the runtime's loop once a copy outgrows the first
// cache, but it is erratic on unaligned data before Zen 5. AVX-VNNI tells those apart.
var hasFastStringMove = cpu.X86.HasERMS && cpu.X86.HasAVXVNNI

const minStringMove = 16 << 10

// SharedCopy copies between slices of one length that do not overlap.
func SharedCopy(dst, src []byte) {
	if len(src) < minStringMove || !hasFastStringMove {
		copy(dst, src)
	} else {
		stringMove(dst, src)
	}
}

// stringMove moves no more bytes than the shorter slice has.
//
//go:noescape
func stringMove(dst, src []byte)
