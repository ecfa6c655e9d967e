package cdr_test

import (
	"bytes"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"unsafe"
	"weak"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/internal/testkit"
)

// collect frees all that is unreachable, and empties every sync.Pool, which takes two cycles.
func collect() {
	runtime.GC()
	runtime.GC()
}

// heldBy returns how many bytes stay in the heap for what build returns.
func heldBy[T any](build func() T) int64 {
	live := func() int64 {
		var stats runtime.MemStats
		collect()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	before := live()
	result := build()
	defer runtime.KeepAlive(result)
	defer runtime.KeepAlive(build) // and with it the inputs, whose freeing would hide a leak
	return live() - before
}

// ticket has a string and a slice to keep, between many small pieces to drop.
type ticket struct {
	Before []string
	ID     string
	Code   []byte
	After  [][]uint16
}

func ticketOf(serial, size int) ticket {
	id := fmt.Sprintf("%0*d", size, serial)
	return ticket{slices.Repeat([]string{"some words to drop"}, 30), id, []byte(id), slices.Repeat([][]uint16{make([]uint16, 40)}, 20)}
}

func TestAKeptPieceHoldsLittleElse(t *testing.T) {
	const count, noise = 400, 16 << 10
	for _, size := range []int{4, 40, 128, 129, 600} {
		payloads := make([][]byte, count)
		for i := range payloads {
			payloads[i] = marshal(t, ticketOf(i, size))
		}
		ids, codes := make([]string, count), make([][]byte, count)
		for name, keep := range map[string]func(int, *ticket){
			"string": func(i int, v *ticket) { ids[i] = v.ID },
			"slice":  func(i int, v *ticket) { codes[i] = v.Code },
		} {
			held := heldBy(func() any {
				for i, payload := range payloads {
					var v ticket
					unmarshal(t, payload, &v)
					keep(i, &v)
				}
				return nil
			})
			if most := int64(max(256, 2*size)); held > count*most+noise {
				t.Errorf("a %s of %d bytes holds %d, want at most %d", name, size, held/count, most)
			}
		}
	}
}

func TestAKeptPieceHoldsNoOtherMessage(t *testing.T) {
	type login struct {
		Password string
		Token    []byte
	}
	for name, way := range waysToDecode[login]() {
		var kept []login
		var dropped []weak.Pointer[byte]
		for i := range 40 {
			// The runtime itself packs objects of under 16 bytes together.
			secret := fmt.Sprintf("%020d", i)
			var v login
			if err := way(marshal(t, login{secret, []byte(secret)}), &v, nil); err != nil {
				t.Fatal(err)
			}
			if i%2 == 0 {
				kept = append(kept, v)
			} else {
				dropped = append(dropped, weak.Make(unsafe.StringData(v.Password)), weak.Make(&v.Token[0])) // neither is written
			}
		}
		collect()
		if i := slices.IndexFunc(dropped, func(p weak.Pointer[byte]) bool { return p.Value() != nil }); i >= 0 {
			t.Errorf("%s: dropped piece %d is still in memory", name, i)
		}
		runtime.KeepAlive(kept)
	}
}

func TestNoCallHoldsOnToItsArguments(t *testing.T) {
	type parcel struct {
		Blob  []byte
		Index map[string][]byte
		Heat  celsius
	}
	addresses := func() map[string]weak.Pointer[byte] {
		sent := parcel{make([]byte, 64), map[string][]byte{"a": make([]byte, 64), "b": nil}, 1}
		payload := marshal(t, &sent)
		var borrowed parcel
		unmarshal(t, payload, &borrowed, cdr.ZeroCopy)
		return map[string]weak.Pointer[byte]{
			"an encoded slice": weak.Make(&sent.Blob[0]), "an encoded map": weak.Make(&sent.Index["a"][0]), "a packet": weak.Make(&payload[0]),
		}
	}()
	runtime.GC() // once, so that pools keep what they were given
	for name, address := range addresses {
		if address.Value() != nil {
			t.Errorf("%s is still in memory", name)
		}
	}
}

// gate stays inside its call until all the others are inside theirs.
type gate struct {
	inside *sync.WaitGroup
}

func (g gate) MarshalCDR(w *cdr.Writer) error {
	g.inside.Done()
	g.inside.Wait()
	w.Uint8(1)
	return nil
}

func TestScratchFollowsThePayload(t *testing.T) {
	testkit.SkipUnlessOptimized(t)
	const goroutines, most = 1000, 4 << 10
	calls := map[string]func(gate) error{
		"Marshal": func(g gate) error { _, err := cdr.Marshal(g); return err },
		"Size":    func(g gate) error { _, err := cdr.Size(g); return err },
		"Encoder": func(g gate) error { return cdr.NewEncoder(io.Discard).Encode(g) },
	}
	for name, call := range calls {
		var inside, done sync.WaitGroup
		inside.Add(goroutines)
		allocated := allocatedBy(func() {
			for range goroutines {
				done.Go(func() {
					if err := call(gate{&inside}); err != nil {
						t.Error(err)
					}
				})
			}
			done.Wait()
		})
		if allocated > goroutines*most {
			t.Errorf("%s of 5 bytes takes %d in each goroutine, want at most %d", name, allocated/goroutines, most)
		}
	}
}

func TestABigMessageLeavesNoBigBuffer(t *testing.T) {
	const size, smallOnes = 4 << 20, 1000
	big := struct{ Rows [][]int64 }{slices.Repeat([][]int64{make([]int64, 8)}, size/72)}
	stream := append(marshal(t, make([]byte, size)), bytes.Repeat(marshal(t, []byte("tiny")), smallOnes)...)
	tests := map[string]func() (kept any, err error){
		"Marshal": func() (any, error) { _, err := cdr.Marshal(&big); return nil, err },
		"Encoder": func() (any, error) {
			e := cdr.NewEncoder(io.Discard)
			err := e.Encode(&big)
			for i := 0; i < smallOnes && err == nil; i++ {
				err = e.Encode("tiny")
			}
			return e, err
		},
		"Decoder": func() (_ any, err error) {
			d := cdr.NewDecoder(bytes.NewReader(stream))
			for i := 0; i <= smallOnes && err == nil; i++ {
				err = d.Decode(new([]byte))
			}
			return d, err
		},
	}
	for name, run := range tests {
		held := heldBy(func() any {
			kept, err := run()
			if err != nil {
				t.Fatal(err)
			}
			return kept
		})
		if held > size/16 {
			t.Errorf("%s holds %d bytes", name, held)
		}
	}
}

// A decode that left spare elements alone cannot have spent time on them.
func TestASmallMessageLeavesSpareCapacityAlone(t *testing.T) {
	type entry struct {
		Name  string
		Marks []int16
	}
	long := slices.Repeat([]entry{{"old", []int16{1}}}, 1000)
	for _, length := range []int{0, 1, len(long)} {
		var got []entry
		unmarshal(t, marshal(t, long), &got)
		whole := got
		got = got[:length]
		unmarshal(t, marshal(t, []entry{{"new", []int16{2}}}), &got)
		if &got[0] != &whole[0] || diff(long[1:], whole[1:]) != "" {
			t.Errorf("from a length of %d, the slice was replaced or its spare elements changed", length)
		}
	}
}

func TestZeroCopyOfOneTypeLeavesOthersTheirReuse(t *testing.T) {
	testkit.SkipUnlessOptimized(t)
	type lender struct{ Rows [][]byte }
	type reuser struct{ Rows [][]byte }
	payload := marshal(t, reuser{slices.Repeat([][]byte{make([]byte, 50)}, 5000)})
	unmarshal(t, payload, new(lender), cdr.ZeroCopy)
	got := new(reuser)
	unmarshal(t, payload, got)
	if count := testing.AllocsPerRun(10, func() { unmarshal(t, payload, got) }); count != 0 {
		t.Errorf("%v allocations, want none", count)
	}
}

func TestDecodedBytesAreAlignedAsByMake(t *testing.T) {
	type padded struct {
		Odd   string
		Bytes []byte
	}
	for odd := range 9 {
		for _, size := range []int{8, 16, 24, 128, 136} {
			var got padded
			unmarshal(t, marshal(t, padded{strings.Repeat("x", odd), make([]byte, size)}), &got)
			if _, err := cdr.ViewSlice[uint64](got.Bytes, cdr.Native); err != nil {
				t.Errorf("%d bytes after a string of %d: %v", size, odd, err)
			}
		}
	}
}

func TestMaxMemory(t *testing.T) {
	type sparse struct{ Block cdr.Optional[[1 << 10]byte] }
	type tiny struct{ Block cdr.Optional[[56]byte] }
	const mebibyte = 1 << 20
	tests := []struct {
		name    string
		payload []byte
		into    any
		opts    []cdr.Option
		refused bool
	}{
		{"under a set limit", marshal(t, make([]sparse, 900)), []sparse{}, options(cdr.MaxMemory(mebibyte)), false},
		{"over a set limit", marshal(t, make([]sparse, 1100)), []sparse{}, options(cdr.MaxMemory(mebibyte)), true},
		{"over it in many slices", marshal(t, slices.Repeat([][]sparse{{{}}}, 1100)), [][]sparse{}, options(cdr.MaxMemory(mebibyte)), true},
		{"over it in a map", marshal(t, map[uint8]sparse{1: {}, 2: {}}), map[uint8]sparse{}, options(cdr.MaxMemory(1000)), true},
		{"bytes are not counted", marshal(t, make([]byte, 2*mebibyte)), []byte{}, options(cdr.MaxMemory(mebibyte)), false},
		// 57 bytes for each is within MaxExpansion. The words are the DHEADER and the count, 20 Mi.
		{"over the default", append(bytesOf("00070000 04004001 00004001"), make([]byte, 20*mebibyte)...), []tiny{}, nil, true},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			var err error
			allocated := allocatedBy(func() { err = cdr.Unmarshal(tt.payload, zeroOf(tt.into), tt.opts...) })
			if tt.refused {
				wantError(t, err, cdr.ErrLimit, "cdr.MaxMemory")
			} else if err != nil {
				t.Error(err)
			}
			if allocated > 3*mebibyte {
				t.Errorf("allocated %d bytes", allocated)
			}
		})
	}
}
