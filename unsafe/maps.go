package unsafe

import (
	"math"
	"math/bits"
	"reflect"
	"sync"
)

// maxPooledRows is the size in bytes of the largest rows that are kept for another call.
const maxPooledRows = 4 << 20

// MapType copies the entries of Go maps of one type to and from rows. A map is passed as
// its one word, and must be on the heap. A MapType is safe for concurrent use.
type MapType struct {
	entry       reflect.Type
	stride      int
	keyKind     reflect.Kind
	access      mapAccess
	maxUnranked int // the most entries that need no sorting once they are collected
	// spare[i] holds rows with room for 1<<i entries, so that small maps never keep
	// the rows of a large one alive.
	spare []sync.Pool
}

// Rows is Len entries on the heap, back to back, of the type [MapType.Entry].
type Rows struct {
	Data Pointer
	Len  int

	used, room int // entries to clear, and entries allocated
	// What Sorted works in. Outside it, both hold only zeros.
	unsorted Pointer
	ranks    []rank
}

// MapTypeOf prepares the map type t.
func MapTypeOf(t reflect.Type) *MapType {
	entry := reflect.StructOf([]reflect.StructField{{Name: "Key", Type: t.Key()}, {Name: "Value", Type: t.Elem()}})
	stride := int(entry.Size())
	access, maxUnranked := accessFor(t, entry), math.MaxInt
	if isOrdered(t.Key().Kind()) {
		maxUnranked = access.maxOrdered()
	}
	return &MapType{
		maxUnranked: maxUnranked,
		entry:       entry,
		stride:      stride,
		keyKind:     t.Key().Kind(),
		access:      access,
		spare:       make([]sync.Pool, bits.Len(uint(maxPooledRows/max(stride, 1)))),
	}
}

// Entry returns the type struct{ Key K; Value V }.
func (t *MapType) Entry() reflect.Type { return t.entry }

// Len returns the number of entries of m, which may be nil.
func (t *MapType) Len(m Pointer) int {
	return len(asMap[int, int](m)) // maps of all types keep their length in one place
}

// Emptied clears m and returns it, or a new map with room for n entries if m is nil.
func (t *MapType) Emptied(m Pointer, n int) Pointer {
	if m == nil && n == 0 {
		return nil
	}
	return t.access.emptied(m, n)
}

// Insert copies n entries into m, in order, and returns n. It stops at the first whose
// key m already has and returns its index; that key may then have either value.
func (t *MapType) Insert(m, entries Pointer, n int) (inserted int) {
	return t.access.insert(m, entries, n)
}

// Sorted returns a copy of m's entries. Keys that are integers, bools or strings come in
// Go's order, and others in any. Give the rows back with [MapType.Release].
func (t *MapType) Sorted(m Pointer) *Rows {
	n := t.Len(m)
	r := t.Scratch(n)
	if n == 0 {
		return r
	}
	if n <= t.maxUnranked {
		t.access.collect(r.Data, m, n)
		return r
	}
	if r.unsorted == nil {
		r.unsorted, r.ranks = t.access.allocate(r.room), make([]rank, 2*r.room)
	}
	t.access.collect(r.unsorted, m, n)
	order, spare := r.ranks[:n], r.ranks[n:2*n]
	keyColumn{r.unsorted, t.stride}.sort(t.keyKind, order, spare)
	t.access.gather(r.Data, r.unsorted, order)
	t.access.zero(r.unsorted, n)
	clear(r.ranks[:2*n])
	return r
}

// Scratch returns n zero entries. Give them back with [MapType.Release].
func (t *MapType) Scratch(n int) *Rows {
	var r *Rows
	room := n
	if class := sizeClass(n); class < len(t.spare) {
		r, _ = t.spare[class].Get().(*Rows)
		room = 1 << class
	}
	if r == nil {
		r = &Rows{Data: t.access.allocate(room), room: room}
	}
	r.Len, r.used = n, n
	return r
}

// Release zeroes rows that t handed out, and keeps them for another call unless they are large.
func (t *MapType) Release(r *Rows) {
	t.access.zero(r.Data, r.used)
	if class := sizeClass(r.room); class < len(t.spare) {
		t.spare[class].Put(r)
	}
}

// sizeClass returns the least i for which 1<<i is n or more.
func sizeClass(n int) int { return bits.Len(uint(max(n, 1) - 1)) }
