package measure

import (
	"errors"
	"math"
	"os"
	"runtime"
	"runtime/pprof"
	"time"
)

var garbage []byte

// MarkNsPerByte returns the time of one collection of the present heap, divided by
// the bytes that can be allocated between two. It leaves the heap as a busy program
// has it: grown to its full size, with garbage to sweep.
func MarkNsPerByte() float64 {
	least := time.Duration(math.MaxInt64)
	for range 5 {
		start := time.Now()
		runtime.GC()
		least = min(least, time.Since(start))
	}
	var heap runtime.MemStats
	runtime.ReadMemStats(&heap)
	headroom := heap.NextGC - heap.HeapAlloc
	const block = 4096
	for range 5 * headroom / 2 / block {
		garbage = make([]byte, block)
		garbage[0] = 1 // or the page would stay unmapped
	}
	return float64(least) / float64(headroom)
}

// Profile writes a CPU profile of work to a file.
func Profile(path string, work func() error) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	if err = pprof.StartCPUProfile(file); err == nil {
		err = work()
		pprof.StopCPUProfile()
	}
	return errors.Join(err, file.Close())
}

// Endless reads its Data over and over.
type Endless struct {
	Data []byte
	rest []byte
}

func (e *Endless) Read(p []byte) (int, error) {
	if len(e.rest) == 0 {
		e.rest = e.Data
	}
	n := copy(p, e.rest)
	e.rest = e.rest[n:]
	return n, nil
}
