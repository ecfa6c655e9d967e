package unsafe

import (
	"bytes"
	"testing"
)

func TestSharedCopy(t *testing.T) {
	for _, size := range []int{0, 1, 255, 256, 257, 16<<10 - 1, 16 << 10, 32 << 10, 32<<10 + 1, 100_003} {
		for _, spare := range []int{0, 1} {
			src, got, want := noise(size+1+spare, 1)[1:], noise(size+8, 2), noise(size+8, 2)
			SharedCopy(got[3:3+size], src)
			if copy(want[3:3+size], src); !bytes.Equal(got, want) {
				t.Errorf("copy of %d bytes from %d differs", size, len(src))
			}
		}
	}
}

func TestSharedValueChecksLengthAndAlignment(t *testing.T) {
	words := new([2]uint32)
	memory := SharedBytes(words)
	if SharedValue[uint32](memory[4:]) != &words[1] || SharedValue[uint32](memory[1:]) != nil || SharedValue[uint32](memory[:3]) != nil {
		t.Error("want the second word, and nothing that is unaligned or short")
	}
}
