package plan

import (
	"math"
	"slices"

	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/plan/internal/graph"
	"github.com/cdr/cdr/plan/layout"
	"github.com/cdr/cdr/unsafe"
	"github.com/cdr/cdr/xtypes"
)

// mapper lists the moves from memory to the wire of fixed values.
type mapper struct {
	*compiler
	moves   []unsafe.Move
	headers []headerWord
	clocks  []clockColumn
	// The bytes lie from start up to pos, both counted from a position that is aligned to mask+1.
	start, pos, mask int
	// origin is where alignment counts from within an XCDR1 parameter, and else -1.
	origin int
	// first and align are the alignment of the first part and the greatest. lead is the first
	// part's too if the mask had to grow for it, and else 1.
	first, align, lead int
	stepsLeft          int // which bounds the work, since arrays multiply it
	keepGaps           bool
}

func (c *compiler) newMapper(at phase, steps int) *mapper {
	return &mapper{compiler: c, start: at.remainder, pos: at.remainder, mask: at.mask, origin: -1, align: 1, lead: 1, stepsLeft: steps}
}

// mapRow maps a whole value that starts so many bytes after the origin.
func (c *compiler) mapRow(n *graph.Node, remainder int) (*mapper, bool) {
	m := c.newMapper(phase{remainder, 7}, 4096)
	return m, c.id&walkerOnly == 0 && m.add(n, 0) && m.pos > m.start && n.Layout.Size <= math.MaxInt32
}

// place pads for an alignment, if the position is known well enough.
func (m *mapper) place(align int) bool {
	if m.origin >= 0 {
		m.pos += wire.Padding(m.pos-m.origin, align)
		return true
	}
	if align-1 > m.mask {
		if m.pos > m.start {
			return false
		}
		m.start, m.pos, m.mask, m.lead = 0, 0, align-1, align
	}
	if m.pos == m.start {
		m.first = align
	}
	m.pos, m.align = m.pos+wire.Padding(m.pos, align), max(m.align, align)
	return true
}

// advance moves on, unless the value is too large for its size to be safe in an int.
func (m *mapper) advance(size int) bool {
	fits := size <= math.MaxInt32/2-m.pos
	m.pos += size
	return fits
}

// move adds one, whose Dst it sets, joining it to the last if it can.
func (m *mapper) move(next unsafe.Move, align int) bool {
	if !m.place(align) {
		return false
	}
	next.Dst = m.pos - m.start
	if last := len(m.moves) - 1; last >= 0 && next.Check == nil && next == (unsafe.Move{
		Dst: m.moves[last].Dst + m.moves[last].Size, Src: m.moves[last].Src + m.moves[last].Size,
		Size: next.Size, Swap: m.moves[last].Swap, Bool: m.moves[last].Bool, Check: m.moves[last].Check,
	}) {
		m.moves[last].Size += next.Size
	} else {
		m.moves = append(m.moves, next)
	}
	return m.advance(next.Size)
}

// add maps a value of n at an offset in memory, if it is fixed.
func (m *mapper) add(n *graph.Node, offset uintptr) bool {
	m.stepsLeft--
	if m.stepsLeft < 0 || !n.IsFixed {
		return false
	}
	if !n.Delimited {
		return m.content(n, offset)
	}
	if !m.place(4) {
		return false
	}
	at := m.pos
	ok := m.advance(4) && m.content(n, offset)
	out := wire.Output{Format: m.format}
	out.Uint(4, uint64(m.pos-at-4))
	m.addHeader(at, out.Written(), out.Written())
	return ok
}

// content is add for what follows any DHEADER.
func (m *mapper) content(n *graph.Node, offset uintptr) bool {
	if b := m.blockOf(n); b.size > 0 {
		return m.move(unsafe.Move{Src: int(offset), Size: b.size, Swap: b.swapWidth}, b.align)
	}
	m.keepGaps = m.keepGaps || n.Kind == graph.Blank && n.Layout.Size > 0
	scalar, count := n, 1
	if n.Kind == graph.Array && n.Elem.IsScalar() && n.Size <= math.MaxInt32/16 {
		scalar, count = n.Elem, n.Size
	}
	switch size, align := scalar.Size*count, m.format.Alignment(max(scalar.Size, 1)); {
	case n.Kind == graph.Blank:
		return m.advance(n.Size)
	case n.Kind == graph.Time:
		ok := m.place(m.clockAlignment(n))
		m.clocks = append(m.clocks, clockColumn{clock: m.clock(n), at: uintptr(m.pos - m.start), offset: offset})
		m.keepGaps = m.keepGaps || n.Layout.Repr == layout.Time // which holds a pointer
		return ok && m.advance(8)
	case count == 0:
		return true
	case scalar.Skipped && (scalar.IsScalar() || scalar.Kind == graph.Quad):
		return m.place(align) && m.advance(size)
	case scalar.Kind == graph.Bool && scalar.Layout.Repr == layout.LooseBool:
		return m.move(unsafe.Move{Src: int(offset), Size: size, Bool: unsafe.LooseBool}, 1)
	case scalar.Kind == graph.Bool:
		return m.move(unsafe.Move{Src: int(offset), Size: size, Bool: unsafe.StrictBool}, 1)
	case scalar.Kind == graph.Enum || scalar.Kind == graph.Ranged:
		check := m.check(scalar)
		return check.Min <= check.Max && m.move(unsafe.Move{Src: int(offset), Size: size, Check: check}, align)
	case n.Kind == graph.Array:
		for i := range n.Size {
			if !m.add(n.Elem, offset+uintptr(i)*n.Stride) {
				return false
			}
		}
		return true
	}
	return m.members(n, offset)
}

func (m *mapper) members(n *graph.Node, offset uintptr) bool {
	add := func(member *graph.Member) bool { return m.add(member.Node, offset+member.Offset) }
	for i := range n.Members {
		if n.Extensibility == xtypes.Mutable && !m.headed(&n.Members[i], add) || n.Extensibility != xtypes.Mutable && !add(&n.Members[i]) {
			return false
		}
	}
	if n.Extensibility != xtypes.Mutable || n.Delimited {
		return true
	}
	if !m.place(4) {
		return false
	}
	out := wire.Output{Format: m.format}
	out.Sentinel()
	m.addHeader(m.pos, out.Written(), out.Written())
	return m.advance(out.Pos)
}

// headed maps a member of a mutable struct under its header.
func (m *mapper) headed(member *graph.Member, add func(*graph.Member) bool) bool {
	if !m.place(4) {
		return false
	}
	at, outer := m.pos, m.origin
	m.pos += m.format.MemberHeaderSize(member.Header, member.ScalarSize, 0)
	start := m.pos
	if m.format.Encoding == wire.XCDR1 {
		m.origin = start
	}
	if !add(member) || m.pos-start > math.MaxUint16 {
		return false
	}
	m.origin = outer
	header, flipped := m.headerOf(member.Header, member.ScalarSize, m.pos-start)
	m.addHeader(at, header, flipped)
	return true
}

// addHeader notes a header at a position. The bits in which flipped differs may be either.
func (m *mapper) addHeader(at int, header, flipped []byte) {
	for i := 0; i < len(header); i += 4 {
		word := unsafe.Load32(unsafe.Base(header[i:]))
		m.headers = append(m.headers, headerWord{uintptr(at - m.start + i), word, ^(word ^ unsafe.Load32(unsafe.Base(flipped[i:])))})
	}
}

// onlyCopy returns the block that the value is, or none.
func (m *mapper) onlyCopy() block {
	if len(m.moves) != 1 || m.moves[0] != (unsafe.Move{Size: m.pos - m.start, Swap: m.moves[0].Swap}) {
		return block{}
	}
	return block{m.moves[0].Size, m.first, m.moves[0].Swap}
}

// wholeBlock returns the block that all of n's memory is, at any position and in rows, or none.
func (c *compiler) wholeBlock(n *graph.Node) block {
	m, isFixed := c.mapRow(n, 0)
	if b := m.onlyCopy(); isFixed && b.size > 0 && b.size == int(n.Layout.Size) && b.align == m.align && b.size%b.align == 0 {
		return b
	}
	return block{}
}

// fixed returns the form of what was mapped, which lies in size bytes of memory from an offset on.
func (m *mapper) fixed(offset, size uintptr, keepGaps bool) *Fixed {
	f := &Fixed{Size: m.pos - m.start, headers: m.headers, clocks: m.clocks, hasChecks: len(m.clocks) > 0, at: phase{m.start, m.align - 1}}
	for i := range f.clocks {
		f.clocks[i].stride = size
	}
	if len(m.moves) == 0 {
		return f
	}
	toWire, toMemory := slices.Clone(m.moves), slices.Clone(m.moves)
	for i, move := range m.moves {
		toWire[i].Src, toWire[i].Bool = move.Src-int(offset), unsafe.NotBool // a Go bool is already 0 or 1
		toMemory[i].Dst, toMemory[i].Src, toMemory[i].Size = toWire[i].Src, move.Dst, sizeInMemory(move)
		if move.Check != nil {
			toMemory[i].Check, f.hasChecks = reversed(move.Check), true
		}
	}
	f.Encode = unsafe.NewMover(toWire, f.Size, int(size), false)
	f.Decode = unsafe.NewMover(toMemory, int(size), f.Size, keepGaps || m.keepGaps)
	return f
}

func sizeInMemory(toWire unsafe.Move) int {
	if toWire.Check == nil {
		return toWire.Size
	}
	return toWire.Size / toWire.Check.To.Size * toWire.Check.From.Size
}
