package measure

import (
	"errors"
	"math"
	"runtime"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

var config = Config{Rounds: 4, Round: time.Millisecond}

func TestFastestRoundCountsAndRoundsInterleave(t *testing.T) {
	var order []string
	clocked := func(name string, nsByRound ...int) Case {
		return Case{Step: 7, Timed: func(n int) (time.Duration, error) {
			if n%7 != 0 {
				t.Errorf("%d operations are not whole rotations", n)
			}
			ns := 100
			if n*ns >= int(config.Round) { // calibration is over
				ns, nsByRound = nsByRound[0], nsByRound[1:]
				order = append(order, name)
			}
			return time.Duration(n * ns), nil
		}}
	}
	r, err := config.Compare(clocked("a", 90, 50, 70, 80), Case{}, clocked("b", 30, 40, 40, 20))
	if err != nil {
		t.Fatal(err)
	}
	if r[0].Ns != 50 || !math.IsNaN(r[1].Ns) || r[2].Ns != 20 {
		t.Errorf("got %v, want 50, NaN and 20 ns", r)
	}
	if diff := cmp.Diff([]string{"a", "b", "a", "b", "a", "b", "a", "b"}, order); diff != "" {
		t.Error(diff)
	}
}

var sink []byte

func TestAllocationsAreCounted(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	r, err := config.Compare(Repeat(func() error { sink = make([]byte, 4096); return nil }))
	if err != nil {
		t.Fatal(err)
	}
	if math.Round(r[0].Allocs) != 1 || int(r[0].Bytes)/1024 != len(sink)/1024 {
		t.Errorf("got %+v, want 1 allocation of 4 KiB", r[0])
	}
}

func TestMarkingIsChargedByTheByte(t *testing.T) {
	const price = 1e6 // so high that the time of the loop does not show
	c := Config{Rounds: 2, Round: 1, MarkNsPerByte: price}
	r, err := c.Compare(Repeat(func() error { sink = make([]byte, 4096); return nil }))
	if err != nil {
		t.Fatal(err)
	}
	if r[0].Ns < 4096*price || r[0].Headroom != 0 {
		t.Errorf("got %+v, want the price of 4 KiB and no stretched round", r[0])
	}
}

func TestMedian(t *testing.T) {
	if odd, even := Median([]float64{9, 1, 2}), Median([]float64{9, 1, 4, 2}); odd != 2 || even != 3 {
		t.Errorf("got %v and %v, want 2 and 3", odd, even)
	}
}

func TestErrorEndsTheComparison(t *testing.T) {
	want := errors.New("broken")
	if _, err := config.Compare(Repeat(func() error { return want })); !errors.Is(err, want) {
		t.Errorf("got %v, want %v", err, want)
	}
}

func TestGeoMeanSkipsWhatWasNotMeasured(t *testing.T) {
	if got := GeoMean([]float64{2, math.NaN(), 8}); math.Abs(got-4) > 1e-9 {
		t.Errorf("got %v, want 4", got)
	}
}
