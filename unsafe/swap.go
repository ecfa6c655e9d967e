package unsafe

import (
	"math/bits"
	"unsafe"
)

// vectorSize is the bytes in the narrowest vector register that the kernels use.
const vectorSize = 16

// Swap copies size bytes from src to dst, reversing every element of width 2,
// 4, 8 or 16 bytes. size must be a multiple of width, and both pointers must
// have that many bytes behind them, at any alignment. The two ranges may be the
// same, but must not otherwise overlap.
func Swap(dst, src Pointer, size, width int) {
	if size >= vectorSize && hasVectors {
		swapVector(dst, src, size, width)
		return
	}
	swapPortable(dst, src, size, width)
}

func swapPortable(dst, src Pointer, size, width int) {
	// Every loop stops before i reaches size, so no pointer leaves its range.
	i := 0
	switch width {
	case 2:
		const low = 0x00ff00ff00ff00ff
		for ; i <= size-8; i += 8 {
			v := Load64(unsafe.Add(src, i))
			Store64(unsafe.Add(dst, i), v&low<<8|v>>8&low)
		}
		for ; i < size; i += 2 {
			Store16(unsafe.Add(dst, i), bits.ReverseBytes16(Load16(unsafe.Add(src, i))))
		}
	case 4:
		for ; i <= size-16; i += 16 {
			a, b := Load64(unsafe.Add(src, i)), Load64(unsafe.Add(src, i+8))
			Store64(unsafe.Add(dst, i), bits.RotateLeft64(bits.ReverseBytes64(a), 32))
			Store64(unsafe.Add(dst, i+8), bits.RotateLeft64(bits.ReverseBytes64(b), 32))
		}
		for ; i < size; i += 4 {
			Store32(unsafe.Add(dst, i), bits.ReverseBytes32(Load32(unsafe.Add(src, i))))
		}
	case 8:
		for ; i <= size-16; i += 16 {
			a, b := Load64(unsafe.Add(src, i)), Load64(unsafe.Add(src, i+8))
			Store64(unsafe.Add(dst, i), bits.ReverseBytes64(a))
			Store64(unsafe.Add(dst, i+8), bits.ReverseBytes64(b))
		}
		if i < size {
			Store64(unsafe.Add(dst, i), bits.ReverseBytes64(Load64(unsafe.Add(src, i))))
		}
	case 16:
		for ; i < size; i += 16 {
			a, b := Load64(unsafe.Add(src, i)), Load64(unsafe.Add(src, i+8))
			Store64(unsafe.Add(dst, i), bits.ReverseBytes64(b))
			Store64(unsafe.Add(dst, i+8), bits.ReverseBytes64(a))
		}
	}
}
