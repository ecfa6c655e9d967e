package shm

import (
	"bytes"
	"math/rand/v2"
	"testing"
)

func noise(size int, seed byte) []byte {
	b := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{seed}).Read(b)
	return b
}

func TestCopy(t *testing.T) {
	for _, size := range []int{0, 1, 255, 256, 257, 16<<10 - 1, 16 << 10, 32 << 10, 32<<10 + 1, 100_003} {
		for _, spare := range []int{0, 1} {
			src, got, want := noise(size+1+spare, 1)[1:], noise(size+8, 2), noise(size+8, 2)
			Copy(got[3:3+size], src)
			copy(want[3:3+size], src)
			if !bytes.Equal(got, want) {
				t.Errorf("copy of %d bytes from %d differs", size, len(src))
			}
		}
	}
}

func TestValueChecksLengthAndAlignment(t *testing.T) {
	words := new([2]uint32)
	memory := Bytes(words)
	if Value[uint32](memory[4:]) != &words[1] || Value[uint32](memory[1:]) != nil || Value[uint32](memory[:3]) != nil {
		t.Error("want the second word, and nothing that is unaligned or short")
	}
}
