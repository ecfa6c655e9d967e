package unsafe

import (
	"sync"
	"testing"

	"github.com/cdr/cdr/internal/testkit"
)

var (
	global int
	onHeap *int
)

func TestOffStackPassesOtherMemory(t *testing.T) {
	onHeap = new(int)
	for name, p := range map[string]Pointer{"nil": nil, "a global": Of(&global), "the heap": Of(onHeap), "a literal": StringBase("text")} {
		if got, ok := OffStack(p); !ok || got != p {
			t.Errorf("%s: got %p, %v; want %p", name, got, ok, p)
		}
	}
}

// findsLocals reports whether OffStack holds back both ends of each frame down to a depth,
// before and after the stack has moved.
func findsLocals(depth int) bool {
	var frame [256]byte
	MayStayOnStack(Of(&frame))
	isHeldBack := func(i int) bool {
		p, ok := OffStack(Of(&frame[i]))
		return p == nil && !ok
	}
	return isHeldBack(0) && (depth == 0 || findsLocals(depth-1)) && isHeldBack(len(frame)-1)
}

func TestOffStackHoldsBackLocals(t *testing.T) {
	testkit.SkipUnlessOptimized(t) // where locals may be on the heap
	var wait sync.WaitGroup
	for _, depth := range []int{0, 10, 5000} {
		wait.Go(func() { // on a new, small stack
			if !findsLocals(depth) {
				t.Errorf("a local within %d frames passed", depth)
			}
		})
	}
	wait.Wait()
}
