package plan

import (
	"reflect"
	"sync"

	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/unsafe"
)

// Marshaler is a type that writes its own bytes.
type Marshaler interface {
	MarshalCDR(w *wire.Writer) error
}

// Unmarshaler is a type that reads its own bytes.
type Unmarshaler interface {
	UnmarshalCDR(r *wire.Reader) error
}

// User code gets a copy of the engine's state, which itself stays on the stack.
var (
	writers = sync.Pool{New: func() any { return new(wire.Writer) }}
	readers = sync.Pool{New: func() any { return new(wire.Reader) }}
)

// receiver returns the Custom value at p as an I, and its address. User code may keep
// that address, so a value on the stack, which nothing else can see, is copied first.
func receiver[I any](n *node, p unsafe.Pointer) (v I, address unsafe.Pointer, ok bool) {
	if address, ok = unsafe.OffStack(p); !ok {
		address = n.alloc.New(1)
		n.alloc.Assign(address, p)
	}
	v, ok = reflect.TypeAssert[I](reflect.NewAt(n.layout.Go, address))
	return v, address, ok
}

func (e *encoder) custom(n *node, p unsafe.Pointer) {
	v, _, ok := receiver[Marshaler](n, p)
	if !ok {
		e.Fail(wire.Errorf(wire.ErrType, "%v has UnmarshalCDR but no MarshalCDR", n.layout.Go))
		return
	}
	w := writers.Get().(*wire.Writer)
	out := wire.OutputOf(w)
	*out = e.Output
	if err := v.MarshalCDR(w); err != nil {
		out.Fail(err)
	}
	e.Output, *out = *out, wire.Output{}
	writers.Put(w)
}

func (d *decoder) custom(n *node, p unsafe.Pointer) {
	v, address, ok := receiver[Unmarshaler](n, p)
	if !ok {
		d.Fail(d.Pos, wire.Errorf(wire.ErrType, "%v has MarshalCDR but no UnmarshalCDR", n.layout.Go))
		return
	}
	r := readers.Get().(*wire.Reader)
	in := wire.InputOf(r)
	*in = d.Input
	if err := v.UnmarshalCDR(r); err != nil {
		in.Fail(d.Pos, err)
	}
	d.Input, *in = *in, wire.Input{}
	if readers.Put(r); address != p {
		n.alloc.Assign(p, address)
	}
}
