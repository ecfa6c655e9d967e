package unsafe

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// noise returns n seeded random bytes.
func noise(n int, seed byte) []byte {
	b := make([]byte, n)
	_, _ = rand.NewChaCha8([32]byte{seed}).Read(b) // never fails
	return b
}

var swapKernels = map[string]func(dst, src Pointer, size, width int){"Swap": Swap, "portable": swapPortable}

func TestSwap(t *testing.T) {
	const margin = 40
	source, background := noise(500, 1), noise(500, 2)
	for name, swap := range swapKernels {
		for _, width := range []int{2, 4, 8, 16} {
			for size := 0; size <= 400; size += width {
				for _, at := range []int{0, 1, 2, 4, 8, 16, 23, 24, 30} {
					src := source[at%7:]
					want := slices.Clone(background[:size+margin])
					copy(want[at:at+size], src)
					for element := range slices.Chunk(want[at:at+size], width) {
						slices.Reverse(element)
					}

					apart := slices.Clone(background[:size+margin])
					swap(Pointer(&apart[at]), Pointer(&src[0]), size, width)
					inPlace := slices.Clone(background[:size+margin])
					copy(inPlace[at:at+size], src)
					swap(Pointer(&inPlace[at]), Pointer(&inPlace[at]), size, width)
					if !bytes.Equal(want, apart) || !bytes.Equal(want, inPlace) {
						t.Fatalf("%s of %d bytes at %d, width %d:\n%s\nin place:\n%s", name, size, at, width,
							cmp.Diff(want, apart), cmp.Diff(want, inPlace))
					}
				}
			}
		}
	}
}

func BenchmarkSwap(b *testing.B) {
	for _, size := range []int{8, 24, 72, 4320, 1 << 20} {
		dst, src := make([]byte, size), noise(size, 1)
		b.Run(fmt.Sprintf("%d/copy", size), func(b *testing.B) {
			for b.Loop() {
				copy(dst, src)
			}
		})
		for name, swap := range swapKernels {
			b.Run(fmt.Sprintf("%d/%s", size, name), func(b *testing.B) {
				for b.Loop() {
					swap(Pointer(&dst[0]), Pointer(&src[0]), size, 4)
				}
			})
		}
	}
}
