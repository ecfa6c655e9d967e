package cdr_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/cdr/cdr"
)

// Each test has a type of its own, since what a field remembers lasts as long as its type.

func TestRepeatedNamesDoNotAllocate(t *testing.T) {
	if instrumented() {
		t.Skip("the build's checks allocate")
	}
	type transform struct {
		Frame string
		Pose  [7]float64
		Child string // too near the end to be read as a block
	}
	var payloads [][]byte
	for i := range 60 {
		payloads = append(payloads, marshal(t, transform{Frame: fmt.Sprint("größe_", i), Child: strings.Repeat("c", 1+i%32)}))
	}
	allocations := testing.AllocsPerRun(2, func() {
		for range 20 { // several chunks of text
			for _, payload := range payloads {
				var fresh transform
				if err := cdr.Unmarshal(payload, &fresh); err != nil {
					t.Fatal(err)
				}
			}
		}
	})
	if allocations != 0 {
		t.Errorf("%v allocations, want 0", allocations)
	}
}

func TestNamesThatOutgrowTheirField(t *testing.T) {
	type label struct{ Text string }
	var readers sync.WaitGroup
	for range 4 {
		readers.Go(func() {
			var want, got []label
			for i := range 2000 {
				v := label{fmt.Sprint(strings.Repeat("x", i%7*5), i%(1+i/4))}
				payload, err := cdr.Marshal(v)
				if want, got = append(want, v), append(got, label{}); err == nil {
					err = cdr.Unmarshal(payload, &got[i])
				}
				if err != nil {
					t.Error(err)
				}
			}
			if d := diff(want, got); d != "" {
				t.Errorf("(-want +got):\n%s", d)
			}
		})
	}
	readers.Wait()
}

func TestAKnownNameFollowedByNULsIsRefused(t *testing.T) {
	type frame struct{ ID string }
	unmarshal(t, bytesOf("00010000 04000000 6d617000"), new(frame))
	wantError(t, cdr.Unmarshal(bytesOf("00010000 05000000 6d61700000"), new(frame)), cdr.ErrInvalid, "NUL")
}
