package unsafe

import (
	"reflect"

	"github.com/modern-go/reflect2"
)

// TypeKey identifies the dynamic type of v; it is 0 for nil. Go never frees or
// moves a type.
func TypeKey(v any) uintptr { return reflect2.RTypeOf(v) }

// DataWord returns the second word of the interface v: v itself if it is shaped
// like a pointer (see [PointerShaped]), else the address of a read-only copy.
func DataWord(v any) Pointer { return reflect2.PtrOf(v) }

// PointerShaped reports whether an interface holds values of t in its data word,
// as it does a pointer, a map, or a struct or array of just one of those.
func PointerShaped(t reflect.Type) bool {
	return t.Size() == reflect.TypeFor[Pointer]().Size() && DataWord(reflect.Zero(t).Interface()) == nil
}

// Hide returns p, unseen by escape analysis. The caller must know that p points to
// the heap, or that the result is only passed down the stack.
func Hide(p Pointer) Pointer { return reflect2.NoEscape(p) }

// OffStack returns p, unseen by escape analysis, unless it points into this goroutine's stack.
// The address must come from one that [MayStayOnStack] was told of.
func OffStack(p Pointer) (Pointer, bool) {
	if onStack(p) {
		return nil, false
	}
	return Hide(p), true
}

var escaped struct {
	never bool
	to    Pointer
}

// ContentEscapes makes the compiler put on the heap whatever the value at p
// points to, while the value itself may stay on the stack. It does not read p.
func ContentEscapes(p Pointer) {
	if escaped.never {
		escaped.to = *(*Pointer)(p)
	}
}

// Escapes makes the compiler put the value at p on the heap.
func Escapes(p Pointer) {
	if escaped.never {
		escaped.to = p
	}
}

// MayStayOnStack is ContentEscapes where [OffStack] can tell a stack address, and else Escapes.
func MayStayOnStack(p Pointer) {
	if KnowsStack {
		ContentEscapes(p)
	} else {
		Escapes(p)
	}
}

// Box returns the address of a heap copy of v, which is pointer-shaped but not a
// pointer. If what v points to may be on the caller's stack, that is copied too. A closure
// cannot be, and gives nil.
func Box(v any) Pointer {
	box := reflect.New(reflect.TypeOf(v))
	word := DataWord(v)
	if safe, ok := OffStack(word); ok || word == nil {
		*(*Pointer)(box.UnsafePointer()) = safe
		return box.UnsafePointer()
	}
	t := box.Type().Elem()
	for t.Kind() == reflect.Struct || t.Kind() == reflect.Array {
		t = onlyPart(t)
	}
	// The box is one word, the pointer or map t. Value.Set and SetIterKey copy
	// out of the hidden word and keep no reference to it.
	clone := reflect.NewAt(t, box.UnsafePointer()).Elem()
	original := reflect.NewAt(t, Hide(Pointer(&word))).Elem()
	switch t.Kind() {
	case reflect.Pointer:
		clone.Set(reflect.New(t.Elem()))
		clone.Elem().Set(original.Elem())
	case reflect.Map:
		clone.Set(reflect.MakeMapWithSize(t, original.Len()))
		key, value := reflect.New(t.Key()).Elem(), reflect.New(t.Elem()).Elem()
		var entries reflect.MapIter
		for entries.Reset(original); entries.Next(); {
			key.SetIterKey(&entries)
			value.SetIterValue(&entries)
			clone.SetMapIndex(key, value)
		}
	default:
		return nil
	}
	return box.UnsafePointer()
}

// onlyPart returns the one element or field of t that takes up space.
func onlyPart(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Struct {
		for f := range t.Fields() {
			if f.Type.Size() > 0 {
				return f.Type
			}
		}
	}
	return t.Elem()
}

// HideOf is Hide for a typed pointer.
func HideOf[T any](p *T) *T { return (*T)(Hide(Pointer(p))) }
