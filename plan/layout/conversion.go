package layout

import (
	"runtime"

	"github.com/cdr/cdr/unsafe"
)

// Conversion leads from a Go type to the one that it travels as, and back. Both functions
// have use work on a value of the latter, which is on the heap only if that is asked for.
// They return the user's error, if there is one.
type Conversion struct {
	ToWire, FromWire func(p unsafe.Pointer, onHeap bool, use *func(wireForm unsafe.Pointer) bool) error
}

// NewConversion returns the Conversion by which a T travels as a W. A Converted layout vouches
// that the addresses which it is given are of a T.
func NewConversion[T, W any](toWire func(T) (W, error), fromWire func(W) (T, error)) *Conversion {
	return &Conversion{
		ToWire: func(p unsafe.Pointer, onHeap bool, use *func(unsafe.Pointer) bool) error {
			w, err := toWire(*(*T)(p))
			switch {
			case err != nil:
			case onHeap:
				(*use)(unsafe.Of(new(w)))
			default:
				(*use)(unsafe.Hide(unsafe.Of(&w)))
				runtime.KeepAlive(&w)
			}
			return err
		},
		FromWire: func(p unsafe.Pointer, onHeap bool, use *func(unsafe.Pointer) bool) (err error) {
			var local W
			w := unsafe.HideOf(&local)
			if onHeap {
				w = new(W)
			}
			if (*use)(unsafe.Of(w)) {
				*(*T)(p), err = fromWire(*w)
			}
			runtime.KeepAlive(&local)
			return err
		},
	}
}
