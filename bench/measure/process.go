package measure

import (
	"errors"
	"math"
	"os"
	"runtime"
	"runtime/pprof"
	"time"
)

var ballast, garbage []byte

// Settle readies the process for short rounds, and returns [Config.MarkNsPerByte]. It
// adds live heap, grows the heap to its full size with garbage to sweep, and keeps to one
// core, so that no other sweeps for free.
func Settle(liveMiB int) (markNsPerByte float64) {
	runtime.GOMAXPROCS(1)
	ballast = make([]byte, liveMiB<<20)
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
	runtime.KeepAlive(ballast)
	return float64(least) / float64(headroom)
}

// Profile writes a CPU profile of work to a file.
func Profile(path string, work func() error) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	err = pprof.StartCPUProfile(file)
	if err == nil {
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
