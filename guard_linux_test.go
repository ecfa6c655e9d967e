package cdr_test

import (
	"bytes"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/cdr/cdr"
)

// guarded returns one page of memory between two that fault.
func guarded(t *testing.T) []byte {
	page := os.Getpagesize()
	all, err := syscall.Mmap(-1, 0, 3*page, syscall.PROT_NONE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = syscall.Munmap(all) })
	if err := syscall.Mprotect(all[page:2*page], syscall.PROT_READ|syscall.PROT_WRITE); err != nil {
		t.Fatal(err)
	}
	return all[page : 2*page : 2*page]
}

func TestBuffersAtAGuardPage(t *testing.T) {
	page := guarded(t)
	values := []any{sampleMixed(), make([]cell, 9), make([]bool, 37), [5]cell{}, make([]uint16, 33), []float64{}}
	for n := range 40 {
		values = append(values, []string{"warm", strings.Repeat("x", n)})
	}
	for _, v := range values {
		for _, opts := range [][]cdr.Option{nil, {cdr.BigEndian}, {cdr.XCDR2, cdr.ZeroCopy}, {cdr.NoHeader}} {
			payload := marshal(t, v, opts...)
			for size := range len(payload) + 1 {
				for _, buf := range [][]byte{page[:size], page[len(page)-size:]} {
					_, encodeErr := cdr.MarshalTo(buf, v, opts...)
					encoded := bytes.Equal(buf, payload)
					copy(buf, payload)
					decodeErr := cdr.Unmarshal(buf, zeroOf(v), opts...)
					if whole := size == len(payload); (encodeErr == nil) != whole || encoded != whole || (decodeErr == nil) != whole {
						t.Fatalf("%T in %d of %d bytes: %v, %v", v, size, len(payload), encodeErr, decodeErr)
					}
				}
			}
		}
	}
}
