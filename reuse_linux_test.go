package cdr_test

import (
	"runtime/debug"
	"strings"
	"syscall"
	"testing"

	"github.com/cdr/cdr"
)

// A transport may unmap a loaned packet as soon as the program has done with its value.
func TestAnEarlierPacketIsNotRead(t *testing.T) {
	type holder[T any] struct{ Held T }
	a, b := strings.Repeat("a", 40), strings.Repeat("b", 40)
	tests := map[string]any{
		"string":     holder[string]{a},
		"strings":    holder[[]string]{[]string{a, b}},
		"array":      holder[[2]string]{[2]string{a, b}},
		"bytes":      holder[[]byte]{[]byte(a)},
		"structs":    holder[[]leg[mayBorrow]]{[]leg[mayBorrow]{{a, []byte(b), make([]spot[mayBorrow], 3), []float32{1}}}},
		"optional":   holder[cdr.Optional[string]]{cdr.Some(a)},
		"pointer":    holder[*string]{&a},
		"union":      holder[order[mayBorrow]]{order[mayBorrow]{Kind: 3, Reason: a}},
		"map values": holder[map[uint8]string]{map[uint8]string{1: a, 2: b}},
		"map keys":   holder[map[string]uint8]{map[string]uint8{a: 1, b: 2}},
	}
	for name, want := range tests {
		t.Run(name, func(t *testing.T) {
			debug.SetPanicOnFault(true)
			defer func() {
				if fault := recover(); fault != nil {
					t.Errorf("%v\n%s", fault, debug.Stack())
				}
			}()
			payload, page, got := marshal(t, want), guarded(t), zeroOf(want)
			unmarshal(t, page[:copy(page, payload)], got, cdr.ZeroCopy)
			if err := syscall.Mprotect(page, syscall.PROT_NONE); err != nil {
				t.Fatal(err)
			}
			unmarshal(t, payload, got)
			if d := diff(want, deref(got)); d != "" {
				t.Errorf("(-want +got):\n%s", d)
			}
		})
	}
}
