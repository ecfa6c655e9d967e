package unsafe

import (
	"math/bits"
	"unsafe"
)

// movePortable makes each move on n records. Taking the records in the inner
// loop pays for the choice of a move's form only once.
func movePortable(moves []move, dst, src Pointer, n, dstStride, srcStride int) bool {
	ok := true
	for k := range moves {
		m := &moves[k]
		// A move is not empty and lies within its record, and i < n below, so
		// every pointer is at a byte of some record.
		d := unsafe.Add(dst, m.Dst)
		if m.Src == zeroFill {
			zeroColumn(d, m.Size, n, dstStride)
			continue
		}
		s := unsafe.Add(src, m.Src)
		switch {
		case m.integers != nil:
			for i := range n {
				ok = m.integers.Move(unsafe.Add(d, i*dstStride), unsafe.Add(s, i*srcStride), m.Size/m.Check.To.Size) && ok
			}
		case m.Check != nil:
			ok = convertColumn(m, d, s, n, dstStride, srcStride) && ok
		case m.Bool != NotBool:
			var seen uint64
			for i := range n {
				seen |= copyBools(unsafe.Add(d, i*dstStride), unsafe.Add(s, i*srcStride), m.Size)
			}
			ok = ok && (m.Bool == LooseBool || seen&^lowBits == 0)
		case m.Size == 1:
			for i := range n {
				*(*byte)(unsafe.Add(d, i*dstStride)) = *(*byte)(unsafe.Add(s, i*srcStride))
			}
		case m.Swap == 0:
			for i := range n {
				Copy(unsafe.Add(d, i*dstStride), unsafe.Add(s, i*srcStride), m.Size)
			}
		case m.Size == 2:
			for i := range n {
				Store16(unsafe.Add(d, i*dstStride), bits.ReverseBytes16(Load16(unsafe.Add(s, i*srcStride))))
			}
		case m.Size == 4 && m.Swap == 4:
			for i := range n {
				Store32(unsafe.Add(d, i*dstStride), bits.ReverseBytes32(Load32(unsafe.Add(s, i*srcStride))))
			}
		case m.Size == 8 && m.Swap == 8:
			for i := range n {
				Store64(unsafe.Add(d, i*dstStride), bits.ReverseBytes64(Load64(unsafe.Add(s, i*srcStride))))
			}
		default:
			for i := range n {
				Swap(unsafe.Add(d, i*dstStride), unsafe.Add(s, i*srcStride), m.Size, m.Swap)
			}
		}
	}
	return ok
}

// zeroColumn clears size bytes in each of n records.
func zeroColumn(dst Pointer, size, n, stride int) {
	for i := range n {
		// Padding is short: two stores that may overlap are quicker than a call.
		switch p := unsafe.Add(dst, i*stride); {
		case size == 1:
			*(*byte)(p) = 0
		case size < 4:
			Store16(p, 0)
			Store16(unsafe.Add(p, size-2), 0)
		case size <= 8:
			Store32(p, 0)
			Store32(unsafe.Add(p, size-4), 0)
		default:
			clear(unsafe.Slice((*byte)(p), size))
		}
	}
}

// lowBits has the lowest bit of each byte set.
const lowBits = 0x0101010101010101

// copyBools copies size bytes, storing 1 for any but 0. It returns the bits that
// it saw set, in any of the eight bytes of its result.
func copyBools(dst, src Pointer, size int) (seen uint64) {
	i := 0
	for ; i <= size-8; i += 8 {
		v := Load64(unsafe.Add(src, i))
		seen |= v
		// Adding 0x7f carries any of a byte's seven low bits into its top one.
		Store64(unsafe.Add(dst, i), (v&(0x7f*lowBits)+0x7f*lowBits|v)>>7&lowBits)
	}
	for ; i < size; i++ {
		v := uint64(*(*byte)(unsafe.Add(src, i)))
		seen |= v
		*(*byte)(unsafe.Add(dst, i)) = byte((v + 0xff) >> 8)
	}
	return seen
}
