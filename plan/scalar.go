package plan

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/unsafe"
	"github.com/cdr/cdr/xtypes"
)

// loadBits reads a number of 1, 2, 4 or 8 bytes from memory.
func loadBits(p unsafe.Pointer, size uintptr) uint64 {
	switch size {
	case 1:
		return uint64(*(*uint8)(p))
	case 2:
		return uint64(unsafe.Load16(p))
	case 4:
		return uint64(unsafe.Load32(p))
	}
	return unsafe.Load64(p)
}

// storeBits writes the low size bytes of v to memory.
func storeBits(p unsafe.Pointer, size uintptr, v uint64) {
	switch size {
	case 1:
		*(*uint8)(p) = uint8(v)
	case 2:
		unsafe.Store16(p, uint16(v))
	case 4:
		unsafe.Store32(p, uint32(v))
	default:
		unsafe.Store64(p, v)
	}
}

// extend widens the low size bytes of v to 64 bits.
func extend(v uint64, size int, signed bool) uint64 {
	spare := uint(64-8*size) & 63
	if signed {
		return uint64(int64(v<<spare) >> spare)
	}
	return v << spare >> spare
}

// integer is any 64-bit number, signed or not.
type integer struct {
	bits   uint64
	signed bool
}

func (v integer) fits(size int, signed bool) bool {
	return extend(v.bits, size, signed) == v.bits && (v.signed == signed || int64(v.bits) >= 0)
}

func (v integer) String() string {
	if v.signed {
		return fmt.Sprint(int64(v.bits))
	}
	return fmt.Sprint(v.bits)
}

// load returns the value of the scalar n in memory.
func (n *node) load(p unsafe.Pointer) integer {
	signed := n.layout.Signed
	if n.kind == kindNumber {
		signed = n.signed // a char or a bitmask is its bits, whatever holds them
	}
	return integer{extend(loadBits(p, n.layout.Size), int(n.layout.Size), signed), signed}
}

// checkEnum returns the error for v if n is an enum that lacks it.
func (n *node) checkEnum(v integer) error {
	if n.kind == kindEnum && (!v.fits(8, true) || !n.isValue(int64(v.bits))) {
		return wire.Errorf(wire.ErrInvalid, "%v is not a value of enum %v", v, n.typ)
	}
	return nil
}

// store writes v to the scalar n in memory, if it fits.
func (n *node) store(p unsafe.Pointer, v integer) error {
	if n.kind != kindNumber && !v.fits(int(n.layout.Size), n.layout.Signed) {
		return wire.Errorf(wire.ErrInvalid, "%v does not fit Go's %v", v, n.layout.Go)
	}
	storeBits(p, n.layout.Size, v.bits)
	return nil
}

// copyQuad copies a long double between memory and the wire.
func copyQuad(dst, src []byte, f wire.Format) {
	if copy(dst, src); f.BigEndian {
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
		if seconds, nanos = int64(d/time.Second), int64(d%time.Second); nanos < 0 {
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
