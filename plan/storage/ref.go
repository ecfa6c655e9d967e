package storage

import (
	"reflect"
	std "unsafe"

	"golang.org/x/exp/constraints"

	"github.com/cdr/cdr/plan/layout"
	"github.com/cdr/cdr/unsafe"
)

// Ref is a checked reference to a value in the memory of a [Storage]. A method
// that does not suit the value's form panics, as does an index out of range.
//
// Every use of unsafe here rests on one invariant: p points at memory laid out
// as l says, within an allocation whose Go type has a pointer at each slot.
type Ref struct {
	p unsafe.Pointer
	l *layout.Layout
}

func newRef(l *layout.Layout) Ref { return Ref{reflect.New(l.Go).UnsafePointer(), l} }

func (r Ref) mustBe(repr layout.Repr) {
	if r.l.Repr != repr {
		panic("storage: Ref method does not suit the value")
	}
}

// Field returns field i of a record, in the order of [plan.Layout.Fields], and whether
// it holds a value.
func (r Ref) Field(i int) (Ref, bool) {
	f := &r.l.Fields[i]
	p := unsafe.Add(r.p, f.Offset)
	if f.Layout.Repr == layout.Pointer {
		p = *(*unsafe.Pointer)(p)
		if p == nil {
			return Ref{}, false
		}
		return Ref{p, f.Layout.Elem}, true
	}
	return Ref{p, f.Layout}, f.Presence != layout.ByFlag || *(*bool)(unsafe.Add(r.p, f.FlagOffset))
}

// MakeField returns field i after making it present. If it was not, it is zeroed
// memory, with nothing in its own boxed members and arrays.
func (r Ref) MakeField(i int) Ref {
	field, ok := r.Field(i)
	switch f := &r.l.Fields[i]; {
	case ok:
	case f.Presence == layout.ByFlag:
		*(*bool)(unsafe.Add(r.p, f.FlagOffset)) = true
	default:
		field = newRef(f.Layout.Elem)
		*(*unsafe.Pointer)(unsafe.Add(r.p, f.Offset)) = field.p
	}
	return field
}

// ClearField zeroes field i, which makes an optional member absent.
func (r Ref) ClearField(i int) {
	f := &r.l.Fields[i]
	Ref{unsafe.Add(r.p, f.Offset), f.Layout}.Clear()
	if f.Presence == layout.ByFlag {
		*(*bool)(unsafe.Add(r.p, f.FlagOffset)) = false
	}
}

// Clear zeroes the value.
func (r Ref) Clear() {
	switch r.l.Repr {
	case layout.Text:
		*(*string)(r.p) = ""
	case layout.Slice:
		*(*slot)(r.p) = slot{}
	case layout.Pointer:
		*(*unsafe.Pointer)(r.p) = nil
	case layout.Record:
		for i := range r.l.Fields {
			r.ClearField(i)
		}
	default:
		clear(r.Bytes())
	}
}

// Take moves src, a value of the same type that is not used again, into r.
func (r Ref) Take(src Ref) {
	src.mustBe(r.l.Repr)
	switch r.l.Repr {
	case layout.Text:
		r.SetText(src.Text())
	case layout.Slice:
		if r.l.Elem != src.l.Elem {
			panic("storage: Take from another type")
		}
		*(*slot)(r.p) = *(*slot)(src.p)
	case layout.Record:
		for i := range r.l.Fields {
			if field, ok := src.Field(i); ok {
				r.MakeField(i).Take(field)
			} else {
				r.ClearField(i)
			}
		}
	default:
		copy(r.Bytes(), src.Bytes())
	}
}

// Bytes returns the memory of a scalar, or of an array that lies in place.
func (r Ref) Bytes() []byte {
	if r.l.Repr != layout.Array {
		r.mustBe(layout.Scalar)
	}
	return std.Slice((*byte)(r.p), r.l.Size)
}

// Bits returns a scalar of up to 8 bytes, sign-extended if it is signed.
func (r Ref) Bits() uint64 {
	r.mustBe(layout.Scalar)
	return unsafe.Extend64(unsafe.LoadBits(r.p, r.l.Size), int(r.l.Size), r.l.Signed)
}

// SetBits stores as many low bits as a scalar of up to 8 bytes holds.
func (r Ref) SetBits(bits uint64) {
	r.mustBe(layout.Scalar)
	unsafe.StoreBits(r.p, r.l.Size, bits)
}

// Text returns a string.
func (r Ref) Text() string {
	r.mustBe(layout.Text)
	return *(*string)(r.p)
}

// SetText stores a string.
func (r Ref) SetText(s string) {
	r.mustBe(layout.Text)
	*(*string)(r.p) = s
}

func (r Ref) elements() (unsafe.Pointer, int) {
	if r.l.Repr == layout.Array {
		return r.p, int(r.l.Size / r.l.Elem.Size)
	}
	r.mustBe(layout.Slice)
	s := (*slot)(r.p)
	return s.data, s.len
}

// Len returns the number of elements of an array, sequence or map.
func (r Ref) Len() int {
	_, n := r.elements()
	return n
}

// Index returns element i. That of a map is a record of the key and the value.
func (r Ref) Index(i int) Ref {
	data, n := r.elements()
	if uint(i) >= uint(n) {
		panic("storage: Ref index out of range")
	}
	return Ref{unsafe.Add(data, uintptr(i)*r.l.Elem.Size), r.l.Elem}
}

// Elems returns the scalars of an array or sequence in place, as numbers of
// their size.
func (r Ref) Elems[T constraints.Integer | constraints.Float]() []T {
	data, n := r.elements()
	if r.l.Elem.Repr != layout.Scalar || r.l.Elem.Size != std.Sizeof(T(0)) {
		panic("storage: Elems does not suit the value")
	}
	return std.Slice((*T)(data), n)
}

// Resize gives a sequence, map or boxed array n elements, of which the new ones
// are zeroed memory. An array that lies in place keeps its length.
func (r Ref) Resize(n int) {
	if r.l.Repr == layout.Array {
		return
	}
	r.mustBe(layout.Slice)
	s := (*slot)(r.p)
	old := s.len
	switch {
	case n < 0:
		panic("storage: negative length")
	case n <= old:
		s.len = n
	case n <= s.cap:
		s.len = n
		for i := old; i < n; i++ {
			r.Index(i).Clear()
		}
	default:
		elem := r.l.Elem.Go
		grown := reflect.MakeSlice(reflect.SliceOf(elem), n, max(n, 2*old))
		if old > 0 {
			reflect.Copy(grown, reflect.SliceAt(elem, s.data, old))
		}
		*s = slot{grown.UnsafePointer(), n, grown.Cap()}
	}
}
