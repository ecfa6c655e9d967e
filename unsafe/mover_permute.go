package unsafe

import (
	"runtime"

	"golang.org/x/sys/cpu"
)

// hasPermutes reports whether the vector kernel can use AVX-512. It makes rows that need
// no probes up to twice as fast.
var hasPermutes = runtime.GOARCH == "amd64" && hasVectors && cpu.X86.HasAVX512BW && cpu.X86.HasAVX512VBMI

// permuteSize is the bytes in an AVX-512 register.
const permuteSize = 64

// permute is a step for AVX-512. Its loads and stores are masked, so one
// step takes a short record whole, and steps over gaps that must be kept.
type permute struct {
	// pick gives each byte's index in the source window. clamp is the most that it
	// is stored as, which is 0 in a gap to fill, and legal the most that it may be.
	pick, clamp, legal [permuteSize]byte
	load, store        uint64 // a bit for each byte of the window, and of the result
	src, dst           int
	_                  [32]byte // keeps the next step's vectors on cache lines
}

// addPermutes adds the steps that write the given bytes, which are in order.
func (s *shuffler) addPermutes(bytes []origin) {
	for len(bytes) > 0 {
		// Take bytes while both they and their sources span at most one register.
		n, low, high := 0, s.srcStride, 0
		for ; n < len(bytes) && bytes[n].dst-bytes[0].dst < permuteSize; n++ {
			if src := bytes[n].src; src != zeroFill {
				if max(high, src)-min(low, src) >= permuteSize {
					break
				}
				low, high = min(low, src), max(high, src)
			}
		}
		// Even masked bytes delay a load of the same address, so stay inside the record.
		p := permute{src: max(0, min(low, s.srcStride-permuteSize)), dst: max(0, min(bytes[0].dst, s.dstStride-permuteSize))}
		for i := range p.legal {
			p.legal[i] = 0xff
		}
		for _, o := range bytes[:n] {
			i := o.dst - p.dst
			p.store |= 1 << i
			if o.src != zeroFill {
				p.load |= 1 << (o.src - p.src)
				p.pick[i] = byte(o.src - p.src)
				p.clamp[i], p.legal[i] = o.clamp, o.legal
			}
		}
		s.permutes, bytes = append(s.permutes, p), bytes[n:]
	}
}
