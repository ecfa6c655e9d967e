package unsafe

import (
	"reflect"
	"sync"

	"github.com/modern-go/reflect2"
)

// MapType reads and fills Go maps of one type. A map is passed as its one word,
// and must be on the heap.
type MapType struct {
	typ   reflect.Type
	raw   *reflect2.UnsafeMapType
	spare sync.Pool // of *Entries
}

// MapTypeOf prepares the map type t.
func MapTypeOf(t reflect.Type) *MapType {
	return &MapType{typ: t, raw: reflect2.Type2(t).(*reflect2.UnsafeMapType)}
}

// value views the word m as a map, which is pointer-shaped.
func (t *MapType) value(m Pointer) reflect.Value {
	return reflect.ValueOf(t.raw.UnsafeIndirect(Pointer(&m)))
}

// Len returns the number of entries of m.
func (t *MapType) Len(m Pointer) int { return t.value(m).Len() }

// Emptied clears m and returns it, or a new map with room for n entries if m is nil.
func (t *MapType) Emptied(m Pointer, n int) Pointer {
	if m == nil && n > 0 {
		return reflect.MakeMapWithSize(t.typ, n).UnsafePointer()
	}
	t.value(m).Clear()
	return m
}

// Set copies a key and a value into m.
func (t *MapType) Set(m, key, value Pointer) { t.raw.UnsafeSetIndex(Pointer(&m), key, value) }

// Entries is scratch space for the keys and values of a map, zero when handed out.
type Entries struct {
	keys, values reflect.Value
	// Order numbers the entries, for the caller to sort.
	Order []int
}

// Key returns the address of key i.
func (e *Entries) Key(i int) Pointer { return e.keys.Index(i).Addr().UnsafePointer() }

// Value returns the address of value i.
func (e *Entries) Value(i int) Pointer { return e.values.Index(i).Addr().UnsafePointer() }

// Clear zeroes the entries.
func (e *Entries) Clear() {
	e.keys.Clear()
	e.values.Clear()
}

// Scratch returns n zero entries. Give them back with [MapType.Release].
func (t *MapType) Scratch(n int) *Entries {
	e, _ := t.spare.Get().(*Entries)
	if e == nil {
		e = &Entries{
			keys:   reflect.New(reflect.SliceOf(t.typ.Key())).Elem(),
			values: reflect.New(reflect.SliceOf(t.typ.Elem())).Elem(),
		}
	}
	for _, list := range [...]reflect.Value{e.keys, e.values} {
		list.SetLen(0)
		list.Grow(n)
		list.SetLen(n)
	}
	e.Order = e.Order[:0]
	for i := range n {
		e.Order = append(e.Order, i)
	}
	return e
}

// Entries returns a copy of m's entries. Give them back with [MapType.Release].
func (t *MapType) Entries(m Pointer) *Entries {
	v := t.value(m)
	e := t.Scratch(v.Len())
	var next reflect.MapIter
	next.Reset(v)
	for i := 0; i < len(e.Order) && next.Next(); i++ {
		e.keys.Index(i).SetIterKey(&next)
		e.values.Index(i).SetIterValue(&next)
	}
	return e
}

// Release takes back scratch entries.
func (t *MapType) Release(e *Entries) {
	e.Clear()
	t.spare.Put(e)
}
