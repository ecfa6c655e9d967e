package cdr_test

import (
	"bytes"
	"os"
	"reflect"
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
		values = append(values, []string{"warm", strings.Repeat("x", n)}, strings.Repeat("x", n))
	}
	// A block of each size ends the payload, after padding.
	for _, number := range []any{uint8(0), uint16(0), uint32(0), uint64(0)} {
		for _, n := range []int{1, 2, 3, 4, 5, 9, 17, 33, 65} {
			values = append(values, reflect.New(reflect.StructOf([]reflect.StructField{
				{Name: "Text", Type: reflect.TypeFor[string]()},
				{Name: "Block", Type: reflect.ArrayOf(n, reflect.TypeOf(number))},
			})).Elem().Interface())
		}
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
