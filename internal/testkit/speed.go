package testkit

import (
	"math"
	"testing"
	"time"
)

// Compare is a benchmark of ours, and of a peer unless that is nil, taking turns. It reports
// our time, the peer's, and the speed-up.
func Compare(b *testing.B, ours, peer func()) {
	ourTime, peerTime := math.Inf(1), math.Inf(1)
	for b.Loop() {
		ourTime = min(ourTime, fastest(ours))
		if peer != nil {
			peerTime = min(peerTime, fastest(peer))
		}
	}
	b.ReportMetric(ourTime, "ns/op")
	if peer != nil {
		b.ReportMetric(peerTime, "peer-ns/op")
		b.ReportMetric(peerTime/ourTime, "x")
	}
}

// fastest returns the nanoseconds that f takes in the best of many short rounds, which a
// busy machine disturbs least.
func fastest(f func()) float64 {
	best := math.Inf(1)
	for n, rounds := 1, 0; rounds < 10; {
		start := time.Now()
		for range n {
			f()
		}
		took := time.Since(start)
		if took < 50*time.Microsecond {
			n *= 2
			continue
		}
		best = min(best, float64(took)/float64(n))
		rounds++
	}
	return best
}
