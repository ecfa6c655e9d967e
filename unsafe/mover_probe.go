package unsafe

import "math"

// probe checks the integers in one window for each lane. It lays them out as fields of
// 64-bit words, so that two subtractions check any mix of widths: a value is in range if
// neither value-low nor high-value sets its field's top bit. Only an invalid field borrows
// from the next, and by then the answer is no.
type probe struct {
	pick register // as in a step
	// flip has the sign bits, whose flipping orders signed values as unsigned.
	flip, low, high, tops register
	// A byte i of value-low that has 0xff in enums must also not be in a gap. It is if
	// bit i>>4&7 is set in byte i&15 of gaps[i>>7].
	enums    register
	gaps     [2]register
	src      [lanes]int
	loadSize uint8
	hasGaps  bool
	_        [14]byte // keeps the next probe's registers aligned
}

// gapTable is one lane of a probe's gaps, or zero for no gaps.
type gapTable [2][vectorSize]byte

// suitsProbes reports whether a probe can check d.
func (d *domain) suitsProbes() bool {
	if d.values != nil {
		return d.span() <= math.MaxUint8
	}
	return d.low <= d.high && (d.span() <= math.MaxInt64 || d.span() == math.MaxUint64)
}

func (d *domain) gapTable() (table gapTable) {
	if d.values == nil {
		return table
	}
	for i := range vectorSize {
		table[0][i], table[1][i] = 0xff, 0xff
	}
	for _, v := range d.values {
		i := v - d.low
		table[i>>7][i&15] &^= 1 << (i >> 4 & 7)
	}
	return table
}

// prober shares out integers among the lanes of a shuffler's probes.
type prober struct{ lanes []probeLane }

// probeLane is what a prober knows of one lane.
type probeLane struct {
	window, used int
	gaps         gapTable
}

// add checks the integers of m, unless all that they can hold is valid.
func (p *prober) add(s *shuffler, m *move) {
	from, d := m.Check.From, m.valid
	signBit := uint64(1) << (8*from.Size - 1)
	if d.values == nil && d.span() == 2*signBit-1 {
		return
	}
	size := from.Size
	if d.span() >= signBit {
		size++ // the top bit must be clear in every difference between valid values
	}
	var flip uint64
	if from.Signed {
		flip = signBit
	}
	gaps := d.gapTable()
	for src := m.Src; src < m.Src+m.srcSize(); src += from.Size {
		index, at := p.place(s, src, from.Size, size, gaps)
		to, lane := &s.probes[index/lanes], index%lanes
		to.src[lane] = p.lanes[index].window
		for i := range from.Size {
			to.pick[lane][at+i] = byte(src + from.byteAt(i) - to.src[lane])
			to.flip[lane][at+i] = byte(flip >> (8 * i))
			to.low[lane][at+i] = byte((uint64(d.low) ^ flip) >> (8 * i))
			to.high[lane][at+i] = byte((uint64(d.high) ^ flip) >> (8 * i))
		}
		to.tops[lane][at+size-1] = 0x80
		if d.values != nil {
			to.enums[lane][at], to.hasGaps = 0xff, true
			to.gaps[0][lane], to.gaps[1][lane] = gaps[0], gaps[1]
		}
	}
}

// place finds a lane, and an offset in it, for a field of size bytes that holds the srcSize
// bytes at src. It adds a lane if none of the last few will do.
func (p *prober) place(s *shuffler, src, srcSize, size int, gaps gapTable) (index, at int) {
	const tried = 4
	for index = max(0, len(p.lanes)-tried); ; index++ {
		if index == len(p.lanes) {
			p.lanes = append(p.lanes, probeLane{window: min(src, s.srcStride-s.loadSize)})
			if index%lanes == 0 {
				s.probes = append(s.probes, probe{pick: register{pickNothing, pickNothing}, loadSize: uint8(s.loadSize)})
			}
		}
		lane := &p.lanes[index]
		at = lane.used
		if at%8+size > 8 {
			at += 8 - at%8
		}
		inWindow := lane.window <= src && src+srcSize <= lane.window+s.loadSize
		sharesGaps := gaps == gapTable{} || lane.gaps == gapTable{} || gaps == lane.gaps
		if inWindow && sharesGaps && at+size <= vectorSize {
			lane.used = at + size
			if gaps != (gapTable{}) {
				lane.gaps = gaps
			}
			return index, at
		}
	}
}
