//go:build !race

package binary

import "testing"

func TestTinyOnAnUnusedProcessor(t *testing.T) {
	for size := range tinySize + 1 {
		clear(slabs[:])
		if buf := tiny(size); len(buf) != size || cap(buf) != size {
			t.Errorf("tiny(%d) has length %d and capacity %d", size, len(buf), cap(buf))
		}
	}
}
