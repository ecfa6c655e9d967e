package unsafe

import (
	"reflect"
	"strings"

	"github.com/modern-go/reflect2"
)

// Type allocates and copies values of a Go type, as the collector needs it done.
type Type struct {
	slice       *reflect2.UnsafeSliceType
	pointerType Pointer // the first word of an interface that holds a pointer to the type
	hasPointers bool
}

// TypeOf prepares t.
func TypeOf(t reflect.Type) Type {
	return Type{
		slice:       reflect2.Type2(reflect.SliceOf(t)).(*reflect2.UnsafeSliceType),
		pointerType: reflect2.PtrOf(reflect.PointerTo(t)), // a reflect.Type points to the type's descriptor
		hasPointers: hasPointers(t),
	}
}

// HasPointers reports whether the collector has to scan values of the type.
func (t *Type) HasPointers() bool { return t.hasPointers }

// New allocates n zero values.
func (t *Type) New(n int) Pointer { return (*Slice)(t.slice.UnsafeMakeSlice(n, n)).Data }

// Assign copies one value, with write barriers. Either address may be on the stack.
func (t *Type) Assign(dst, src Pointer) {
	ContentEscapes(src)
	// The runtime's typed copy keeps neither address.
	t.slice.UnsafeSetIndex(Hide(Pointer(&Slice{dst, 1, 1})), 0, Hide(src))
}

// Zero zeroes the value at p, with write barriers.
func (t *Type) Zero(p Pointer) { reflect.ValueOf(t.Interface(Hide(p))).Elem().SetZero() } // which keeps no address

// OnHeap returns the address of the value at p, or of a copy if that is on the stack.
func (t *Type) OnHeap(p Pointer) Pointer {
	if address, ok := OffStack(p); ok {
		return address
	}
	return t.Clone(p)
}

// Clone returns the address of a shallow copy, on the heap, of the value at p.
func (t *Type) Clone(p Pointer) Pointer {
	address := t.New(1)
	t.Assign(address, p)
	return address
}

// Interface returns an interface that holds p as a pointer to the type.
func (t *Type) Interface(p Pointer) any { return *(*any)(Pointer(&[2]Pointer{t.pointerType, p})) }

// Clone returns a heap copy of n pointer-free bytes, 8-aligned if n is 16 or more.
// Unlike make, it does not zero the memory first.
func Clone(src Pointer, n int) Pointer { return Base(append([]byte(nil), Bytes(src, n)...)) }

// Unzeroed allocates n bytes, at least 1, that may hold anything. The caller must overwrite
// them all before a user sees one. They are aligned as by [Clone].
func Unzeroed(n int) Pointer {
	if n <= 256 { // which are zeroed in less time than the longer way round takes
		return Base(make([]byte, n))
	}
	var b strings.Builder // which is the standard library's one way to such memory
	b.Grow(n)
	return StringBase(b.String())
}
