package unsafe

import (
	"bytes"
	"fmt"
	"slices"
	"testing"

	"github.com/cdr/cdr/internal/testkit"
)

// minCopiedText is the fewest bytes that CopyText takes.
const minCopiedText = 33

func TestCopyText(t *testing.T) {
	text, background := bytes.ReplaceAll(noise(300, 1), []byte{0}, []byte{1}), noise(400, 2)
	for name, copyText := range map[string]func(dst, src Pointer, n int) bool{"CopyText": CopyText, "portable": copyTextPortable} {
		for n := minCopiedText; n < 170; n++ {
			// NULs just outside the text must not count.
			for nul := -1; nul <= n; nul++ {
				src, at := slices.Clone(text), (n+nul)%37
				src[1+nul] = 0
				got, want := slices.Clone(background), slices.Clone(background)
				copy(want[at:], src[1:1+n])
				if hasNUL := copyText(Base(got[at:]), Base(src[1:]), n); hasNUL != (nul >= 0 && nul < n) || !bytes.Equal(want, got) {
					t.Fatalf("%s of %d bytes with a NUL at %d: got %v and % x, want % x", name, n, nul, hasNUL, got, want)
				}
			}
		}
	}
}

func BenchmarkCopyText(b *testing.B) {
	for _, n := range []int{40, 100, 300, 2000, 20000, 1 << 20} {
		dst, src := make([]byte, n+4)[4:], bytes.Repeat([]byte{'a'}, n)
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			testkit.Compare(b, func() { CopyText(Base(dst), Base(src), n) }, func() {
				if bytes.IndexByte(src, 0) < 0 {
					copy(dst, src)
				}
			})
		})
	}
}
