package layout

import (
	"runtime"

	"github.com/cdr/cdr/unsafe"
)

// Conversion leads from the Go value at p to its wire form, the value that it travels as, and
// back. ToWire calls use to write the wire form. FromWire calls use to fill a zero one, and
// converts that if use returns true. Both return the user's error, if there is one.
//
// Unless onHeap is set the wire form is on the stack, and use must only pass its address down.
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
