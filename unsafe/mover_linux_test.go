package unsafe

import (
	"bytes"
	"os"
	"testing"

	"golang.org/x/sys/unix"
)

// fence returns a function that copies bytes to the start or the end of a mapping
// whose neighbouring pages fault.
func fence(t *testing.T, atEnd bool) func([]byte) ([]byte, Pointer) {
	const size = 1 << 20
	page := os.Getpagesize()
	mapping, err := unix.Mmap(-1, 0, size+2*page, unix.PROT_NONE, unix.MAP_ANON|unix.MAP_PRIVATE)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := unix.Munmap(mapping); err != nil {
			t.Error(err)
		}
	})
	if err := unix.Mprotect(mapping[page:page+size], unix.PROT_READ|unix.PROT_WRITE); err != nil {
		t.Fatal(err)
	}
	return func(b []byte) ([]byte, Pointer) {
		at := page
		if atEnd {
			at += size - len(b)
		}
		return mapping[at:][:copy(mapping[at:], b)], Pointer(&mapping[at])
	}
}

func TestKernelsStayBetweenGuardPages(t *testing.T) {
	for _, atEnd := range []bool{false, true} {
		places := map[bool]func([]byte) ([]byte, Pointer){false: fence(t, atEnd), true: fence(t, atEnd)}
		checkMovers(t, 2, func(b []byte, isDst bool) ([]byte, Pointer) { return places[isDst](b) })
		for size := 1; size < 700; size++ {
			in, src := places[false](noise(size, 3))
			out, dst := places[true](make([]byte, size))
			if CopyBulk(dst, src, size); !bytes.Equal(out, in) {
				t.Fatalf("CopyBulk of % x: got % x", in, out)
			}
		}
		for size := minCopiedText; size < 700; size++ {
			in, src := places[false](bytes.Repeat([]byte("text"), size)[:size])
			out, dst := places[true](make([]byte, size))
			if CopyText(dst, src, size) || !bytes.Equal(out, in) {
				t.Fatalf("CopyText of %q: got a NUL or %q", in, out)
			}
		}
		for _, width := range []int{2, 4, 8, 16} {
			for size := width; size < 400; size += width {
				in, src := places[false](noise(size, 3))
				out, dst := places[true](make([]byte, size))
				Swap(dst, src, size, width)
				if out[0] != in[width-1] || out[size-1] != in[size-width] {
					t.Fatalf("Swap of % x, width %d: got % x", in, width, out)
				}
			}
		}
	}
}
