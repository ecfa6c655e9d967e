package storage

import (
	"math/bits"
	"reflect"
	"unsafe"
)

// The runtime never frees a type that reflect made, so values of run-time types
// live in a bounded family of Go types, chosen by size alone.

// slot has room for a slice header, a string or a pointer, each of which keeps
// its one pointer in the first word.
type slot struct {
	data     unsafe.Pointer
	len, cap int
}

const slotSize = unsafe.Sizeof(slot{})

// sizeClass rounds n up to three significant bits, which wastes under a quarter.
func sizeClass(n uintptr) uintptr {
	step := uintptr(1) << max(0, bits.Len(uint(n))-3)
	return (n + step - 1) &^ (step - 1)
}

// typeForRaw returns a pointer-free type for size bytes. It is exact for all
// that can lie inline, so that an element's stride matches the wire's.
func typeForRaw(size, align uintptr) reflect.Type {
	word := [...]reflect.Type{
		1: reflect.TypeFor[uint8](), 2: reflect.TypeFor[uint16](),
		4: reflect.TypeFor[uint32](), 8: reflect.TypeFor[uint64](),
	}[align]
	switch {
	case size == align:
		return word
	case size > inlineBytes:
		size = sizeClass(size)
	}
	return reflect.ArrayOf(int(size/align), word)
}

// typeForRecord returns the type of a record's allocation, and where its raw
// bytes start.
func typeForRecord(slots, raw, align uintptr) (reflect.Type, uintptr) {
	if slots == 0 {
		return typeForRaw(raw, align), 0
	}
	refs := reflect.ArrayOf(int(sizeClass(slots)), reflect.TypeFor[slot]())
	if raw == 0 {
		return refs, refs.Size()
	}
	block := reflect.StructOf([]reflect.StructField{
		{Name: "Slots", Type: refs},
		{Name: "Raw", Type: reflect.ArrayOf(int(sizeClass((raw+7)/8)), reflect.TypeFor[uint64]())},
	})
	return block, block.Field(1).Offset
}
