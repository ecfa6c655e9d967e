package ipc

import (
	"flag"
	"maps"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// The property tests are seeded; -rapid.seed overrides it.
func init() {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
}

// The flags must always split exactly into what the seats hold and what C peers do.
func TestSeatsAccountForEveryGoHold(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		f, foreign, holds := firstFlags, flags(0), map[uint]hold{}
		pick := func(t *rapid.T) (uint, access) {
			a := rapid.SampledFrom([]access{toRead, toWrite}).Draw(t, "access")
			buffer, ok := f.readable()
			if a == toWrite {
				buffer, ok = f.writable()
			}
			if !ok {
				t.Skip()
			}
			return buffer, a
		}
		t.Repeat(map[string]func(*rapid.T){
			"Go takes": func(t *rapid.T) {
				buffer, a := pick(t)
				if h := (hold{rapid.UintRange(0, seats-1).Draw(t, "seat"), buffer}); f.seat(h.seat) == vacant {
					f, holds[h.seat] = f+h.delta(uint(a)), h
				}
			},
			"C takes": func(t *rapid.T) {
				buffer, a := pick(t)
				f, foreign = f+flags(a)<<(4*buffer), foreign+flags(a)<<(4*buffer)
			},
			"Go ends": func(t *rapid.T) {
				if len(holds) == 0 {
					return
				}
				h := holds[rapid.SampledFrom(slices.Sorted(maps.Keys(holds))).Draw(t, "seat")]
				switch delete(holds, h.seat); {
				case rapid.Bool().Draw(t, "killed"):
					f = f.vacated(h.seat)
				case f.state(h.buffer) == writing:
					f = f.published(h)
				default:
					f -= h.delta(uint(toRead))
				}
			},
			"": func(t *rapid.T) {
				for seat := range uint(seats) {
					h, want := holds[seat]
					if buffer, held := f.held(seat); held != want || held && buffer != h.buffer || f.seat(seat) == idle {
						t.Fatalf("seat %d of %#016x, with holds %v", seat, uint64(f), holds)
					}
				}
				if _, spare := f.writable(); spare != f.hasSpare() || f.foreign() != foreign || f.state(f.current()) == writing ||
					f.atRest() != (len(holds) == 0 && foreign == 0) {
					t.Fatalf("flags %#016x, with %#04x held by C", uint64(f), uint64(foreign))
				}
			},
		})
	})
}

func TestFlagsDoNotRecurUnderAStalledWriter(t *testing.T) {
	stalled := firstFlags + hold{0, 1}.delta(writing)
	f := stalled
	for _, buffer := range []uint{2, 0} {
		h := hold{1, buffer}
		f = (f + h.delta(writing)).published(h)
	}
	if f == stalled || f.withSeat(0, holding+1) != stalled {
		t.Errorf("two writes turned %#016x into %#016x", uint64(stalled), uint64(f))
	}
}
