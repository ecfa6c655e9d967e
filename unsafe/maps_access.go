package unsafe

import (
	"cmp"
	"reflect"
	"slices"
	"unsafe"

	"github.com/modern-go/reflect2"
	"golang.org/x/exp/constraints"
)

// mapAccess is the work on a map and its rows that depends on their types. Each pointer
// to rows has n entries behind it, or one for each rank.
type mapAccess interface {
	allocate(n int) (rows Pointer)
	zero(rows Pointer, n int)
	// collect copies out the n entries of m, at least one. It puts them in key order if
	// they are at most maxOrdered.
	collect(rows, m Pointer, n int)
	maxOrdered() int
	// gather copies to dst the entries of src that order lists.
	gather(dst, src Pointer, order []rank)
	emptied(m Pointer, n int) Pointer
	insert(m, rows Pointer, n int) int
}

// accessFor returns compiled code for the map type t if there is any of its shape, and
// reflection otherwise.
func accessFor(t, entry reflect.Type) mapAccess {
	var access mapAccess
	switch key := t.Key(); {
	case !isOrdered(key.Kind()):
	case key.Kind() == reflect.String:
		access = typedAccess("", t.Elem())
	case key.Size() == 1:
		access = typedAccess(signBit[uint8](key), t.Elem())
	case key.Size() == 2:
		access = typedAccess(signBit[uint16](key), t.Elem())
	case key.Size() == 4:
		access = typedAccess(signBit[uint32](key), t.Elem())
	case key.Size() == 8:
		access = typedAccess(signBit[uint64](key), t.Elem())
	}
	if access == nil {
		return newReflectedMap(t, entry)
	}
	return access
}

// signBit returns the top bit of K if t is signed, and else 0.
func signBit[K constraints.Unsigned](t reflect.Type) K {
	if reflect.Zero(t).CanInt() {
		return ^K(0)>>1 + 1
	}
	return 0
}

// typedAccess returns the typedMap whose values are laid out like value, or nil.
func typedAccess[K cmp.Ordered](bias K, value reflect.Type) mapAccess {
	switch kind := value.Kind(); {
	case kind == reflect.String:
		return &typedMap[K, string]{bias}
	case kind == reflect.Slice:
		return &typedMap[K, Slice]{bias}
	case kind == reflect.Pointer, kind == reflect.Map:
		return &typedMap[K, Pointer]{bias}
	case isPlain[uint8](value):
		return &typedMap[K, uint8]{bias}
	case isPlain[uint16](value):
		return &typedMap[K, uint16]{bias}
	case isPlain[uint32](value):
		return &typedMap[K, uint32]{bias}
	case isPlain[uint64](value):
		return &typedMap[K, uint64]{bias}
	case isPlain[[2]uint32](value):
		return &typedMap[K, [2]uint32]{bias}
	case isPlain[[3]uint32](value):
		return &typedMap[K, [3]uint32]{bias}
	case isPlain[[2]uint64](value):
		return &typedMap[K, [2]uint64]{bias}
	case isPlain[[3]uint64](value):
		return &typedMap[K, [3]uint64]{bias}
	}
	return nil
}

// isPlain reports whether t has the size and alignment of V, and no pointers.
func isPlain[V any](t reflect.Type) bool {
	like := reflect.TypeFor[V]()
	return t.Size() == like.Size() && t.Align() == like.Align() && !hasPointers(t)
}

func hasPointers(t reflect.Type) bool {
	switch kind := t.Kind(); kind {
	case reflect.Array:
		return hasPointers(t.Elem())
	case reflect.Struct:
		return slices.ContainsFunc(slices.Collect(t.Fields()), func(f reflect.StructField) bool { return hasPointers(f.Type) })
	case reflect.Float32, reflect.Float64, reflect.Complex64, reflect.Complex128:
		return false
	default:
		return kind == reflect.String || !isOrdered(kind)
	}
}

// typedMap handles a map as a map[K]V. A map does not record its type: each operation is
// told how to hash and compare keys, and the size, alignment and pointers of a slot. So one
// map type can stand for another that agrees in those. Integers and bools of one size are
// all hashed and compared as plain memory.
type typedMap[K cmp.Ordered, V any] struct {
	bias K // orders signed keys when it is added to them
}

// maxCollectedInOrder is the most entries that are quicker to move into place than to rank.
const maxCollectedInOrder = 8

type entry[K comparable, V any] struct {
	key   K
	value V
}

func asMap[K comparable, V any](m Pointer) map[K]V { return *(*map[K]V)(Pointer(&m)) }

func (*typedMap[K, V]) allocate(n int) Pointer {
	return Pointer(unsafe.SliceData(make([]entry[K, V], n)))
}

func (*typedMap[K, V]) zero(rows Pointer, n int) { clear(unsafe.Slice((*entry[K, V])(rows), n)) }

func (*typedMap[K, V]) maxOrdered() int { return maxCollectedInOrder }

func (t *typedMap[K, V]) less(a, b K) bool {
	var none K
	if t.bias != none {
		a, b = a+t.bias, b+t.bias
	}
	return a < b
}

func (t *typedMap[K, V]) collect(rows, m Pointer, n int) {
	entries, i := unsafe.Slice((*entry[K, V])(rows), n), 0
	for key, value := range asMap[K, V](m) {
		at := i
		for ; n <= maxCollectedInOrder && at > 0 && t.less(key, entries[at-1].key); at-- {
			entries[at] = entries[at-1]
		}
		entries[at] = entry[K, V]{key, value}
		i++
		if i == n {
			break // spares the search of the slots that are left
		}
	}
}

func (*typedMap[K, V]) gather(dst, src Pointer, order []rank) {
	to, from := unsafe.Slice((*entry[K, V])(dst), len(order)), unsafe.Slice((*entry[K, V])(src), len(order))
	for i, r := range order {
		to[i] = from[r.index]
	}
}

func (*typedMap[K, V]) emptied(m Pointer, n int) Pointer {
	if m == nil {
		made := make(map[K]V, n)
		return *(*Pointer)(Pointer(&made))
	}
	clear(asMap[K, V](m))
	return m
}

func (*typedMap[K, V]) insert(m, rows Pointer, n int) int {
	to := asMap[K, V](m)
	before := len(to)
	for i, e := range unsafe.Slice((*entry[K, V])(rows), n) {
		to[e.key] = e.value
		if len(to) == before+i {
			return i
		}
	}
	return n
}

// reflectedMap handles a map of any type.
type reflectedMap struct {
	typ                 reflect.Type
	raw                 *reflect2.UnsafeMapType
	entry               reflect2.Type
	rows                *reflect2.UnsafeSliceType
	stride, valueOffset int
}

func newReflectedMap(t, entry reflect.Type) *reflectedMap {
	return &reflectedMap{
		typ:         t,
		raw:         reflect2.Type2(t).(*reflect2.UnsafeMapType),
		entry:       reflect2.Type2(entry),
		rows:        reflect2.Type2(reflect.SliceOf(entry)).(*reflect2.UnsafeSliceType),
		stride:      int(entry.Size()),
		valueOffset: int(entry.Field(1).Offset),
	}
}

// value views the word m as a map, which is pointer-shaped.
func (t *reflectedMap) value(m Pointer) reflect.Value {
	return reflect.ValueOf(t.raw.UnsafeIndirect(Pointer(&m)))
}

// slice views rows as a slice. The result must not outlive the header.
func (t *reflectedMap) slice(rows *Slice) reflect.Value {
	return reflect.ValueOf(t.rows.UnsafeIndirect(Hide(Pointer(rows))))
}

func (t *reflectedMap) allocate(n int) Pointer { return (*Slice)(t.rows.UnsafeMakeSlice(n, n)).Data }

func (t *reflectedMap) zero(rows Pointer, n int) { t.slice(&Slice{rows, n, n}).Clear() }

func (*reflectedMap) maxOrdered() int { return 1 }

func (t *reflectedMap) collect(rows, m Pointer, n int) {
	entries := t.slice(&Slice{rows, n, n})
	var next reflect.MapIter
	next.Reset(t.value(m))
	for i := 0; i < n && next.Next(); i++ {
		e := entries.Index(i)
		e.Field(0).SetIterKey(&next)
		e.Field(1).SetIterValue(&next)
	}
}

func (t *reflectedMap) gather(dst, src Pointer, order []rank) {
	for i, r := range order {
		t.entry.UnsafeSet(unsafe.Add(dst, i*t.stride), unsafe.Add(src, r.index*t.stride))
	}
}

func (t *reflectedMap) emptied(m Pointer, n int) Pointer {
	if m == nil {
		return reflect.MakeMapWithSize(t.typ, n).UnsafePointer()
	}
	t.value(m).Clear()
	return m
}

func (t *reflectedMap) insert(m, rows Pointer, n int) int {
	counted := asMap[int, int](m) // for its length alone
	before := len(counted)
	for i := range n {
		key := unsafe.Add(rows, i*t.stride)
		t.raw.UnsafeSetIndex(Pointer(&m), key, unsafe.Add(key, t.valueOffset))
		if len(counted) == before+i {
			return i
		}
	}
	return n
}
