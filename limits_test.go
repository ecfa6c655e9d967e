package cdr_test

import (
	"bytes"
	"encoding/binary"
	"runtime"
	"slices"
	"testing"

	"github.com/cdr/cdr"
)

func allocatedBy(f func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

// counted returns a header and a count, then size zero bytes.
func counted(header string, count uint32, size int) []byte {
	return append(binary.LittleEndian.AppendUint32(bytesOf(header), count), make([]byte, size)...)
}

func TestAmplifiersAreRefused(t *testing.T) {
	type nothing struct {
		_ struct{} `cdr:"empty"`
	}
	type sparse struct {
		Big cdr.Optional[[1 << 14]float64]
	}
	type greedy struct {
		Kids []greedy
		Big  cdr.Optional[[64]byte]
	}
	const size = 1 << 18
	nested := bytesOf("00010000")
	for left := size; left > 0; left -= 4 {
		nested = binary.LittleEndian.AppendUint32(nested, uint32(left/8))
	}
	unmarshal := func(payload []byte, v any, opts ...cdr.Option) func() error {
		return func() error { return cdr.Unmarshal(payload, v, opts...) }
	}
	stream := func(payload []byte, opts ...cdr.Option) func() error {
		return func() error { return cdr.NewDecoder(bytes.NewReader(payload), opts...).Decode(new([]byte)) }
	}
	tests := []struct {
		name   string
		decode func() error
		kind   error
		text   string
	}{
		{"elements of no bytes", unmarshal(counted("00010000", 1<<31-1, 0), new([]nothing)), cdr.ErrLimit, "cdr.MaxEmptyElements"},
		{"more of them than 32 bits count", unmarshal(counted("00010000", 1<<31, 0), new([]nothing)), cdr.ErrLimit, ""},
		{"many such sequences", unmarshal(append(counted("00010000", 1000, 0), slices.Repeat(bytesOf("00000100"), 1000)...), new([][]nothing)),
			cdr.ErrLimit, "cdr.MaxEmptyElements"},
		{"large absent optionals", unmarshal(counted("00010000", size/4, size), new([]sparse)), cdr.ErrLimit, "cdr.MaxExpansion"},
		{"sequences that each claim the rest", unmarshal(nested, new(greedy)), cdr.ErrLimit, "cdr.MaxExpansion"},
		{"deep nesting", unmarshal(append(bytesOf("00070000"), slices.Repeat(bytesOf("00000000 01000000"), size)...), new(chain)), cdr.ErrLimit, "cdr.MaxDepth"},
		{"stream claims 4 GB", stream(counted("00010000", 0xfffffff0, 10)), cdr.ErrLimit, "cdr.MaxMessageSize"},
		{"stream claims 900 MB", stream(counted("00010000", 900<<20, 10)), cdr.ErrTruncated, "have 10"},
		{"stream over a set limit", stream(counted("00010000", 100, 100), cdr.MaxMessageSize(107)), cdr.ErrLimit, "limit of 107"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			var err error
			allocated := allocatedBy(func() { err = tt.decode() })
			if wantError(t, err, tt.kind, tt.text); allocated > 40<<20 || len(err.Error()) > 1000 {
				t.Errorf("allocated %d bytes, with an error of %d", allocated, len(err.Error()))
			}
		})
	}
}

func TestLimitsCanBeMoved(t *testing.T) {
	var deep *chain
	for range 20_000 {
		deep = &chain{Next: deep}
	}
	_, err := cdr.Marshal(deep)
	wantError(t, err, cdr.ErrLimit, "cdr.MaxDepth")
	payload := marshal(t, deep, cdr.MaxDepth(20_000))
	unmarshal(t, payload, new(chain), cdr.MaxDepth(20_000))
	wantError(t, cdr.Unmarshal(payload, new(chain), cdr.MaxDepth(19_999)), cdr.ErrLimit)

	type sparse struct{ Big cdr.Optional[[1 << 10]byte] }
	payload = counted("00010000", 20_000, 80_000)
	wantError(t, cdr.Unmarshal(payload, new([]sparse), cdr.MaxExpansion(1)), cdr.ErrLimit)
	unmarshal(t, payload, new([]sparse), cdr.MaxExpansion(300))
}

func TestLargeMessagesPassByDefault(t *testing.T) {
	if testing.Short() {
		t.Skip("allocates 1 GB")
	}
	const count = 10_000_000
	var nested [][]byte
	if unmarshal(t, counted("00010000", count, 4*count), &nested); len(nested) != count {
		t.Errorf("got %d elements", len(nested))
	}
	var cloud []byte
	if unmarshal(t, counted("00010000", 500<<20, 500<<20), &cloud); len(cloud) != 500<<20 {
		t.Errorf("got %d bytes", len(cloud))
	}
}

func TestLimitsDoNotDependOnHowAStreamArrives(t *testing.T) {
	if testing.Short() {
		t.Skip("decodes 20 MB")
	}
	type roomy struct {
		_     struct{}   `cdr:"union"`
		Kind  uint8      `cdr:"discriminator"`
		Block [1024]byte `cdr:"default"`
	}
	for _, v := range []any{make([]roomy, 20_000), make([]celsius, 1_100_000)} {
		if err := cdr.NewDecoder(bytes.NewReader(marshal(t, v))).Decode(zeroOf(v)); err != nil {
			t.Errorf("%T: %v", v, err)
		}
	}
}
