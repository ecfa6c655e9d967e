package plan

import (
	"fmt"
	"math"
	"math/bits"
	"slices"
	"time"

	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/unsafe"
	"github.com/cdr/cdr/xtypes"
)

// integer is any 64-bit number, signed or not.
type integer struct {
	bits   uint64
	signed bool
}

func (v integer) fits(size int, signed bool) bool {
	return unsafe.Extend64(v.bits, size, signed) == v.bits && (v.signed == signed || int64(v.bits) >= 0)
}

func (v integer) String() string {
	if v.signed {
		return fmt.Sprint(int64(v.bits))
	}
	return fmt.Sprint(v.bits)
}

// load returns the value of the scalar n in memory.
func (n *node) load(p unsafe.Pointer) integer {
	signed := n.isSignedInMemory()
	return integer{unsafe.Extend64(unsafe.LoadBits(p, n.layout.Size), int(n.layout.Size), signed), signed}
}

func (n *node) isSignedInMemory() bool {
	if n.kind == kindNumber {
		return n.signed // a char or a bitmask is its bits, whatever holds them
	}
	return n.layout.Signed
}

func (n *node) isLiteral(v int64) bool {
	_, found := slices.BinarySearch(n.literals, v)
	return found
}

// fromWire returns the value that the bits of the scalar n have on the wire.
func (n *node) fromWire(bits uint64) integer {
	v := integer{unsafe.Extend64(bits, n.size, n.signed), n.signed}
	if n.size < 4 && !n.isLiteral(int64(v.bits)) && n.isLiteral(int64(bits)) {
		v.bits = bits // a narrow enum with values at both ends
	}
	return v
}

var errNoSuchLiteral = wire.Errorf(wire.ErrInvalid, "unknown enumerator")

// checkEnum returns the error for v if n is an enum that lacks it.
func (n *node) checkEnum(v integer) error {
	if n.kind == kindEnum && (!v.fits(8, true) || !n.isLiteral(int64(v.bits))) {
		return wire.Errorf(errNoSuchLiteral, "%v is not a value of enum %v", v, n.heldType())
	}
	return nil
}

func (e *encoder) integer(n *node, v integer) {
	if err := n.checkEnum(v); err != nil {
		e.Fail(err)
	} else if n.kind == kindRanged && !v.fits(n.size, n.signed) {
		e.Fail(wire.Errorf(wire.ErrInvalid, "%v is out of range for %v", v, n.typ))
	}
	e.Uint(n.size, v.bits)
}

// number reads a scalar that has to be checked or converted.
func (d *decoder) number(n *node, p unsafe.Pointer) {
	v := n.fromWire(d.Uint(n.size))
	err := n.checkEnum(v)
	switch {
	case d.Err != nil || err != nil:
	case n.kind == kindFloat:
		err = n.storeFloat(p, v)
	default:
		err = n.store(p, v)
	}
	if err != nil {
		d.Fail(d.Pos-n.size, err)
	}
}

// storeFloat writes a number of another kind to a Go float. An integer must stay exact, and
// a double may be rounded but must stay finite.
func (n *node) storeFloat(p unsafe.Pointer, v integer) error {
	var f float64
	switch {
	case n.typ.Kind == xtypes.Float32:
		f = float64(math.Float32frombits(uint32(v.bits)))
	case n.typ.Kind == xtypes.Float64:
		f = math.Float64frombits(v.bits)
	case v.signed:
		f = float64(int64(v.bits))
	default:
		f = float64(v.bits)
	}
	stored, fractionBits := math.Float64bits(f), 53
	if n.layout.Size == 4 {
		stored, fractionBits = uint64(math.Float32bits(float32(f))), 24
	}
	if n.typ.Kind == xtypes.Float64 && math.Abs(f) > math.MaxFloat32 && !math.IsInf(f, 0) {
		return wire.Errorf(wire.ErrInvalid, "%v does not fit Go's %v", f, n.layout.Go)
	}
	magnitude := v.bits
	if f < 0 {
		magnitude = -magnitude
	}
	if !n.typ.Kind.IsFloat() && bits.Len64(magnitude)-bits.TrailingZeros64(magnitude) > fractionBits {
		return wire.Errorf(wire.ErrInvalid, "%v does not fit Go's %v", v, n.layout.Go)
	}
	unsafe.StoreBits(p, n.layout.Size, stored)
	return nil
}

// store writes v to the scalar n in memory, if it fits.
func (n *node) store(p unsafe.Pointer, v integer) error {
	if n.kind != kindNumber && !v.fits(int(n.layout.Size), n.layout.Signed) {
		return wire.Errorf(wire.ErrInvalid, "%v does not fit Go's %v", v, n.layout.Go)
	}
	unsafe.StoreBits(p, n.layout.Size, v.bits)
	return nil
}

// copyQuad copies a long double between memory and the wire.
func copyQuad(dst, src []byte, f wire.Format) {
	copy(dst, src)
	if f.BigEndian {
		slices.Reverse(dst)
	}
}

// Float128 returns f as an IEEE binary128, least significant byte first.
func Float128(f float64) (quad [16]byte) {
	const fractionBits = 52
	bits := math.Float64bits(f)
	exponent, fraction := bits>>fractionBits&0x7ff, bits&(1<<fractionBits-1)
	switch {
	case exponent == 0x7ff:
		exponent = 0x7fff
	case f != 0: // Frexp makes a subnormal normal, as it is in 128 bits
		mantissa, power := math.Frexp(f)
		exponent, fraction = uint64(power-1+0x3fff), math.Float64bits(mantissa)&(1<<fractionBits-1)
	}
	high, low := bits&(1<<63)|exponent<<48|fraction>>4, fraction<<60
	for i := range 8 {
		quad[i], quad[8+i] = byte(low>>(8*i)), byte(high>>(8*i))
	}
	return quad
}

// writeTime writes a time.Time or time.Duration. ROS 2 keeps the nanoseconds of both
// between 0 and one second.
func writeTime(out *wire.Output, n *node, p unsafe.Pointer) {
	var seconds, nanos int64
	if n.layout.Repr == Duration {
		d := *(*time.Duration)(p)
		seconds, nanos = int64(d/time.Second), int64(d%time.Second)
		if nanos < 0 {
			seconds, nanos = seconds-1, nanos+int64(time.Second)
		}
	} else if t := *(*time.Time)(p); !t.IsZero() {
		seconds, nanos = t.Unix(), int64(t.Nanosecond())
	}
	total := seconds*int64(time.Second) + nanos
	switch whole := n.typ.Kind == xtypes.Int64; {
	case whole && time.Unix(0, total).Unix() == seconds:
		out.Uint(8, uint64(total))
	case !whole && seconds == int64(int32(seconds)):
		out.Uint(4, uint64(seconds))
		out.Uint(4, uint64(nanos))
	default:
		out.Fail(wire.Errorf(wire.ErrInvalid, "%d seconds is out of range for %v", seconds, n.typ))
	}
}

// readTime is the reverse of writeTime. Nanoseconds of a second or more carry over.
func readTime(in *wire.Input, n *node, p unsafe.Pointer) {
	var total int64
	if n.typ.Kind == xtypes.Int64 {
		total = int64(in.Uint(8))
	} else {
		total = int64(int32(in.Uint(4)))*int64(time.Second) + int64(in.Uint(4))
		if total/int64(time.Second) > math.MaxInt32 {
			in.Fail(in.Pos-4, wire.Errorf(wire.ErrInvalid, "nanoseconds carry past the last second of %v", n.typ))
		}
	}
	storeTime(n, p, total)
}

func storeTime(n *node, p unsafe.Pointer, nanos int64) {
	switch {
	case n.layout.Repr == Duration:
		*(*time.Duration)(p) = time.Duration(nanos)
	case nanos == 0:
		*(*time.Time)(p) = time.Time{}
	default:
		*(*time.Time)(p) = time.Unix(0, nanos).UTC()
	}
}
