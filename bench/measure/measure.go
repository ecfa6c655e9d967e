// Package measure times operations against each other. Rounds are interleaved,
// so that a busy spell hits all alike, and the fastest round of each counts.
package measure

import (
	"math"
	"runtime"
	"slices"
	"time"
)

// Case is one thing to time. The zero Case stands for one that is left out.
type Case struct {
	// Loop does n operations in this process.
	Loop func(n int) error
	// Timed does n operations and says how long they took. It is for work in
	// another process, or with set-up that must not count.
	Timed func(n int) (time.Duration, error)
	// Step makes n a multiple of itself, so that a round covers whole rotations.
	Step int

	remote func(n int) (Result, error)
}

// Result is the cost of one operation. Figures that were not measured are NaN.
type Result struct {
	Ns            float64
	Allocs, Bytes float64 // Loop only
	// Headroom is about how many bytes are allocated between two collections, or 0
	// if rounds need not hold any.
	Headroom float64
}

// allocates tells steady allocation, above 10 MB/s, from a pool's rare refill.
func (r Result) allocates() bool { return r.Bytes/r.Ns > 0.01 }

// Config says how long to measure.
type Config struct {
	Rounds int
	Round  time.Duration // of a case that does not allocate
	// MarkNsPerByte, if set, keeps every round short. Such a round pays for its own
	// sweeping, but seldom holds a mark phase, so this much is added for each byte
	// that it allocates. See [Settle].
	MarkNsPerByte float64
}

const (
	// A round that allocates is stretched to hold this many collections, or its
	// minimum would be the round that happened to have none.
	collections = 6
	minStretch  = 4
	maxStretch  = 12
)

// Compare times the cases and returns their results in the same order.
func (c Config) Compare(cases ...Case) ([]Result, error) {
	if c.MarkNsPerByte == 0 {
		runtime.GC()
	}
	nan := math.NaN()
	best := slices.Repeat([]Result{{nan, nan, nan, nan}}, len(cases))
	for round := range c.Rounds {
		for i, one := range cases {
			if one.Loop == nil && one.Timed == nil && one.remote == nil {
				continue
			}
			var err error
			if round == 0 {
				best[i], err = c.warmUp(one)
				if err != nil {
					return nil, err
				}
			}
			r, err := c.run(one, c.count(one, best[i]))
			if err != nil {
				return nil, err
			}
			if round == 0 {
				best[i] = r
			}
			best[i] = Result{Ns: min(r.Ns, best[i].Ns), Allocs: min(r.Allocs, best[i].Allocs), Bytes: min(r.Bytes, best[i].Bytes), Headroom: r.Headroom}
		}
	}
	return best, nil
}

// warmUp fills a case's caches and buffers, and returns a first estimate.
func (c Config) warmUp(one Case) (Result, error) {
	n := max(one.Step, 1)
	if r, err := c.run(one, n); err != nil {
		return r, err
	}
	for ; ; n *= 4 {
		if r, err := c.run(one, n); err != nil || r.Ns*float64(n) >= float64(c.Round)/8 {
			return r, err
		}
	}
}

// count returns how many operations make a round.
func (c Config) count(one Case, estimate Result) int {
	count := float64(c.Round) / estimate.Ns
	if estimate.Headroom > 0 {
		count = min(max(collections*estimate.Headroom/estimate.Bytes, minStretch*count), maxStretch*count)
	}
	step := max(one.Step, 1)
	return step * int(math.Ceil(count/float64(step)))
}

func (c Config) run(one Case, n int) (Result, error) {
	per := func(total uint64) float64 { return float64(total) / float64(n) }
	if one.remote != nil {
		return one.remote(n)
	}
	if one.Timed != nil {
		took, err := one.Timed(n)
		return Result{Ns: per(uint64(took)), Allocs: math.NaN(), Bytes: math.NaN()}, err
	}
	if n > 1 && c.MarkNsPerByte == 0 {
		// The collections that other cases caused have emptied this one's pools.
		if err := one.Loop(1); err != nil {
			return Result{}, err
		}
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	start := time.Now()
	err := one.Loop(n)
	took := time.Since(start)
	runtime.ReadMemStats(&after)
	r := Result{Ns: per(uint64(took)), Allocs: per(after.Mallocs - before.Mallocs), Bytes: per(after.TotalAlloc - before.TotalAlloc)}
	r.Ns += r.Bytes * c.MarkNsPerByte
	if r.allocates() && c.MarkNsPerByte == 0 {
		r.Headroom = float64(after.NextGC) / 2
		runtime.GC() // a collection still under way would slow the next case
	}
	return r, err
}

// Repeat returns the Case that calls op. The call costs a nanosecond or two;
// write the Loop out where that matters.
func Repeat(op func() error) Case {
	return Case{Loop: func(n int) error {
		for range n {
			if err := op(); err != nil {
				return err
			}
		}
		return nil
	}}
}

// GeoMean returns the geometric mean of the values that are not NaN.
func GeoMean(values []float64) float64 {
	var sum, n float64
	for _, v := range values {
		if !math.IsNaN(v) {
			sum += math.Log(v)
			n++
		}
	}
	return math.Exp(sum / n)
}

// Median returns the middle of the values, of which there must be some.
func Median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}
