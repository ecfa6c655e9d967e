package plan

import (
	"sync"
	"sync/atomic"

	"github.com/cdr/cdr/unsafe"
)

// outcomes counts, for each kind of op, how often it wrote, fell back from writing, read, and
// fell back from reading.
var outcomes sync.Map

func init() {
	for _, kind := range opKinds() {
		outcomes.Store(kind.name, new([4]atomic.Int64))
	}
	onOp = func(kind string, watched *op) {
		entry, _ := outcomes.Load(kind)
		counts, write, read := entry.(*[4]atomic.Int64), watched.write, watched.read
		count := func(first int, next *op) {
			if next == watched.fallback {
				first++
			}
			counts[first].Add(1)
		}
		watched.write = func(o *op, value, base unsafe.Pointer, pos, end uintptr, e *encoder) (*op, cursor) {
			next, c := write(o, value, base, pos, end, e)
			count(0, next)
			return next, c
		}
		watched.read = func(o *op, value, base unsafe.Pointer, pos, end uintptr, d *decoder) (*op, cursor) {
			next, c := read(o, value, base, pos, end, d)
			count(2, next)
			return next, c
		}
	}
}

// NeverRan lists the outcomes that no op has had.
func NeverRan() (missing []string) {
	for _, kind := range opKinds() {
		entry, _ := outcomes.Load(kind.name)
		for i, outcome := range []string{"write", "write fallback", "read", "read fallback"} {
			if entry.(*[4]atomic.Int64)[i].Load() == 0 {
				missing = append(missing, kind.name+": "+outcome)
			}
		}
	}
	return missing
}
