package graph

import (
	"math"
	"time"

	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/plan/layout"
	"github.com/cdr/cdr/unsafe"
	"github.com/cdr/cdr/xtypes"
)

// WriteTime writes the time.Time or time.Duration at p. ROS 2 keeps the nanoseconds of both
// between 0 and one second.
func (n *Node) WriteTime(out *wire.Output, p unsafe.Pointer) {
	var seconds, nanos int64
	if n.Layout.Repr == layout.Duration {
		d := *(*time.Duration)(p)
		seconds, nanos = int64(d/time.Second), int64(d%time.Second)
		if nanos < 0 {
			seconds, nanos = seconds-1, nanos+int64(time.Second)
		}
	} else if t := *(*time.Time)(p); !t.IsZero() {
		seconds, nanos = t.Unix(), int64(t.Nanosecond())
	}
	total := seconds*int64(time.Second) + nanos
	switch whole := n.Type.Kind == xtypes.Int64; {
	case whole && time.Unix(0, total).Unix() == seconds:
		out.Uint(8, uint64(total))
	case !whole && seconds == int64(int32(seconds)):
		out.Uint(4, uint64(seconds))
		out.Uint(4, uint64(nanos))
	default:
		out.Fail(wire.Errorf(wire.ErrInvalid, "%d seconds is out of range for %v", seconds, n.Type))
	}
}

// ReadTime is the reverse of WriteTime. Nanoseconds of a second or more carry over.
func (n *Node) ReadTime(in *wire.Input, p unsafe.Pointer) {
	var total int64
	if n.Type.Kind == xtypes.Int64 {
		total = int64(in.Uint(8))
	} else {
		total = int64(int32(in.Uint(4)))*int64(time.Second) + int64(in.Uint(4))
		if total/int64(time.Second) > math.MaxInt32 {
			in.Fail(in.Pos-4, wire.Errorf(wire.ErrInvalid, "nanoseconds carry past the last second of %v", n.Type))
		}
	}
	n.StoreTime(p, total)
}

// StoreTime sets the time or duration at p from nanoseconds.
func (n *Node) StoreTime(p unsafe.Pointer, nanos int64) {
	switch {
	case n.Layout.Repr == layout.Duration:
		*(*time.Duration)(p) = time.Duration(nanos)
	case nanos == 0:
		*(*time.Time)(p) = time.Time{}
	default:
		*(*time.Time)(p) = time.Unix(0, nanos).UTC()
	}
}
