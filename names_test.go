package cdr_test

import (
	"bytes"
	"fmt"
	"math"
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
		Child string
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

// outgrow makes the one string field of T forget its names.
func outgrow[T any](t *testing.T, with func(text string) T) {
	t.Helper()
	for i := range 200 {
		unmarshal(t, marshal(t, with(fmt.Sprint("name", i))), new(T))
	}
}

// New text is cut next to earlier text, with moves that are wider than it.
func TestNewTextOfEveryLength(t *testing.T) {
	type note struct {
		Stamp uint32
		Text  string
	}
	outgrow(t, func(text string) note { return note{Text: text} })
	var want, got []note
	for n := range 300 {
		for _, letter := range []string{"a", "\x01", "\xc3"} {
			v := note{math.MaxUint32, strings.Repeat(letter, n)}
			payload := marshal(t, &v)
			want, got = append(want, v), append(got, note{})
			unmarshal(t, payload, &got[len(got)-1])
			for i := range min(n, 40) {
				bad := bytes.Clone(payload)
				bad[12+i] = 0
				wantError(t, cdr.Unmarshal(bad, new(note)), cdr.ErrInvalid, "NUL")
			}
		}
	}
	if d := diff(want, got); d != "" {
		t.Errorf("(-want +got):\n%s", d)
	}
}

func TestHeldTextThatIsNotASCIIDoesNotAllocate(t *testing.T) {
	if instrumented() {
		t.Skip("the build's checks allocate")
	}
	type caption struct{ Text string }
	outgrow(t, func(text string) caption { return caption{text} })
	for _, text := range []string{"größe", strings.Repeat("größe", 20)} {
		payload, held := marshal(t, caption{text}), caption{text}
		allocations := testing.AllocsPerRun(2, func() {
			for range 5000 { // several chunks of text
				if err := cdr.Unmarshal(payload, &held); err != nil {
					t.Fatal(err)
				}
			}
		})
		if allocations != 0 {
			t.Errorf("%d bytes: %v allocations, want 0", len(text), allocations)
		}
	}
}

func TestAKnownNameFollowedByNULsIsRefused(t *testing.T) {
	type frame struct{ ID string }
	unmarshal(t, bytesOf("00010000 04000000 6d617000"), new(frame))
	wantError(t, cdr.Unmarshal(bytesOf("00010000 05000000 6d61700000"), new(frame)), cdr.ErrInvalid, "NUL")
}
