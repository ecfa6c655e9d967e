package plan

import (
	std "unsafe"

	"github.com/cdr/cdr/unsafe"
)

// clearing is a part of a value that an op can set to zero.
type clearing struct {
	off    uintptr
	repr   Repr  // Scalar, Text, Slice or Pointer
	size   uint8 // of a Scalar
	member int   // the union's case that it is part of, or else 1
}

// clearings is what zero does for a value, as a list.
type clearings []clearing

// maxClearings keeps the list short enough to beat the walker.
const maxClearings = 32

// with adds the parts of a value of n at an offset. It fails if they are many, or not all simple.
func (list clearings) with(n *node, off uintptr, member int) (_ clearings, ok bool) {
	switch l := n.layout; {
	case n.void:
	case l.Repr == Scalar && l.Size <= 8, l.Repr == Text, l.Repr == Slice, l.Repr == Pointer:
		list = append(list, clearing{off, l.Repr, uint8(l.Size), member})
	case n.kind == kindStruct && len(n.leaves) > 0 && n.leaves[0].node != n: // which bounds the nesting
		for _, part := range n.leaves {
			if part.node.kind == kindStruct || part.node.kind == kindOptional {
				return nil, false
			}
			if list, ok = list.with(part.node, off+part.off, member); !ok {
				return nil, false
			}
		}
	default:
		return nil, false
	}
	return list, len(list) <= maxClearings
}

// apply zeroes the parts of the value at p, but for those of the member to keep.
func (list clearings) apply(p unsafe.Pointer, keep int) {
	inline(func() {
		for i := range list {
			switch c := &list[i]; {
			case c.member == keep:
			case c.repr == Scalar:
				zeroNumber(std.Add(p, c.off), c.size)
			case c.repr == Text:
				*(*string)(std.Add(p, c.off)) = ""
			case c.repr == Pointer:
				*(*unsafe.Pointer)(std.Add(p, c.off)) = nil
			default:
				*(*unsafe.Slice)(std.Add(p, c.off)) = unsafe.Slice{}
			}
		}
	})
}
