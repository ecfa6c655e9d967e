package graph

import (
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/unsafe"
	"github.com/cdr/cdr/xtypes"
)

// Integer is any 64-bit number, signed or not.
type Integer struct {
	Bits   uint64
	Signed bool
}

// Fits reports whether an integer of size bytes can hold v.
func (v Integer) Fits(size int, signed bool) bool {
	return unsafe.Extend64(v.Bits, size, signed) == v.Bits && (v.Signed == signed || int64(v.Bits) >= 0)
}

func (v Integer) String() string {
	if v.Signed {
		return fmt.Sprint(int64(v.Bits))
	}
	return fmt.Sprint(v.Bits)
}

// Load returns the value of the scalar n in memory.
func (n *Node) Load(p unsafe.Pointer) Integer {
	signed := n.IsSignedInMemory()
	return Integer{unsafe.Extend64(unsafe.LoadBits(p, n.Layout.Size), int(n.Layout.Size), signed), signed}
}

// IsSignedInMemory reports whether loading the scalar n extends its sign.
func (n *Node) IsSignedInMemory() bool {
	if n.Kind == Number {
		return n.Signed // a char or a bitmask is its bits, whatever holds them
	}
	return n.Layout.Signed
}

func (n *Node) isLiteral(v int64) bool {
	_, found := slices.BinarySearch(n.Literals, v)
	return found
}

// FromWire returns the value that the bits of the scalar n have on the wire.
func (n *Node) FromWire(bits uint64) Integer {
	v := Integer{unsafe.Extend64(bits, n.Size, n.Signed), n.Signed}
	if n.Size < 4 && !n.isLiteral(int64(v.Bits)) && n.isLiteral(int64(bits)) {
		v.Bits = bits // a narrow enum with values at both ends
	}
	return v
}

// ErrNoSuchLiteral is wrapped by the error for a value that an enum lacks.
var ErrNoSuchLiteral = wire.Errorf(wire.ErrInvalid, "unknown enumerator")

// CheckEnum returns the error for v if n is an enum that lacks it.
func (n *Node) CheckEnum(v Integer) error {
	if n.Kind == Enum && (!v.Fits(8, true) || !n.isLiteral(int64(v.Bits))) {
		return wire.Errorf(ErrNoSuchLiteral, "%v is not a value of enum %v", v, n.HeldType())
	}
	return nil
}

// StoreFloat writes a number of another kind to a Go float. An integer must stay exact, and
// a double may be rounded but must stay finite.
func (n *Node) StoreFloat(p unsafe.Pointer, v Integer) error {
	var f float64
	switch {
	case n.Type.Kind == xtypes.Float32:
		f = float64(math.Float32frombits(uint32(v.Bits)))
	case n.Type.Kind == xtypes.Float64:
		f = math.Float64frombits(v.Bits)
	case v.Signed:
		f = float64(int64(v.Bits))
	default:
		f = float64(v.Bits)
	}
	stored, fractionBits := math.Float64bits(f), 53
	if n.Layout.Size == 4 {
		stored, fractionBits = uint64(math.Float32bits(float32(f))), 24
	}
	if n.Type.Kind == xtypes.Float64 && math.Abs(f) > math.MaxFloat32 && !math.IsInf(f, 0) {
		return wire.Errorf(wire.ErrInvalid, "%v does not fit Go's %v", f, n.Layout.Go)
	}
	magnitude := v.Bits
	if f < 0 {
		magnitude = -magnitude
	}
	if !n.Type.Kind.IsFloat() && bits.Len64(magnitude)-bits.TrailingZeros64(magnitude) > fractionBits {
		return wire.Errorf(wire.ErrInvalid, "%v does not fit Go's %v", v, n.Layout.Go)
	}
	unsafe.StoreBits(p, n.Layout.Size, stored)
	return nil
}

// Store writes v to the scalar n in memory, if it fits.
func (n *Node) Store(p unsafe.Pointer, v Integer) error {
	if n.Kind != Number && !v.Fits(int(n.Layout.Size), n.Layout.Signed) {
		return wire.Errorf(wire.ErrInvalid, "%v does not fit Go's %v", v, n.Layout.Go)
	}
	unsafe.StoreBits(p, n.Layout.Size, v.Bits)
	return nil
}
