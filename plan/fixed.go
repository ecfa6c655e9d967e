package plan

import (
	"math"
	std "unsafe"

	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/unsafe"
	"github.com/cdr/cdr/xtypes"
)

// Fixed converts values that are only numbers and bools at offsets known in advance.
type Fixed struct {
	// Size is a value's wire size, with any padding before it.
	Size           int
	Encode, Decode *unsafe.Mover

	// The offsets hold for a value that starts at phase, counted modulo align.
	phase, align int
	// first is the alignment of the first part, and lead the padding before it.
	first, lead int
}

// Fixed returns the bulk form of a value that starts at the alignment origin, if it has
// one. In a C layout it also holds for values in a row.
func (p *Plan) Fixed(f wire.Format) (*Fixed, bool) {
	r := p.root(variantOf(f))
	if r.err != nil {
		return nil, false
	}
	fixed := r.fixed
	if fixed == nil {
		fixed = (&compiler{format: f}).fixed(r.node, 0)
	}
	return fixed, fixed != nil
}

// maxFixedSteps bounds the work of listing a value's moves, which arrays multiply.
const maxFixedSteps = 4096

// mapper lists the moves from memory to wire of a fixed value.
type mapper struct {
	*compiler
	moves      []unsafe.Move
	start, pos int
	align      int
	first      int // the first move's alignment
	steps      int
	keepGaps   bool
}

func (c *compiler) mapMoves(n *node, phase int) (*mapper, bool) {
	m := &mapper{compiler: c, start: phase, pos: phase, align: 1}
	return m, m.add(n, 0) && m.pos > phase && n.layout.Size > 0 && n.layout.Size <= math.MaxInt32
}

// fixed returns the bulk form of n starting at a phase, or nil.
func (c *compiler) fixed(n *node, phase int) *Fixed {
	m, ok := c.mapMoves(n, phase)
	if !ok {
		return nil
	}
	f := &Fixed{Size: m.pos - phase, phase: phase, align: m.align, first: max(m.first, 1)}
	f.lead = wire.Padding(phase, f.first)
	back := make([]unsafe.Move, len(m.moves))
	for i := range m.moves {
		back[i] = m.moves[i]
		back[i].Dst, back[i].Src = back[i].Src, back[i].Dst
		m.moves[i].Bool = unsafe.NotBool // a Go bool is already 0 or 1
	}
	f.Encode = unsafe.NewMover(m.moves, f.Size, int(n.layout.Size), false)
	f.Decode = unsafe.NewMover(back, int(n.layout.Size), f.Size, m.keepGaps)
	return f
}

// steady returns the bulk form of n in a row. A value's most aligned part fixes the
// phase at which it ends, so all values after the first start at that phase.
func (c *compiler) steady(n *node) *Fixed {
	first, ok := c.mapMoves(n, 0)
	if !ok {
		return nil
	}
	return c.fixed(n, first.pos%first.align)
}

func (m *mapper) add(n *node, off uintptr) bool {
	if m.steps++; m.steps > maxFixedSteps || n.delimited || n.recursive || n.kind == kindOptional {
		return false
	}
	if b, ok := m.block(n); ok {
		return m.move(off, b, unsafe.NotBool)
	}
	m.keepGaps = m.keepGaps || n.layout.Partial || n.kind == kindBlank && n.layout.Size > 0
	switch {
	case n.kind == kindBlank:
		return m.advance(n.size)
	case n.kind == kindBool:
		return m.move(off, block{size: 1, align: 1}, n.boolRule())
	case n.kind == kindArray && n.layout.Repr == Array && n.elem.kind == kindBool && n.size > 0:
		return m.move(off, block{size: n.size, align: 1}, n.elem.boolRule())
	case n.kind == kindArray && n.layout.Repr == Array:
		for i := range n.size {
			if !m.add(n.elem, off+uintptr(i)*n.stride) {
				return false
			}
		}
		return true
	case n.kind == kindStruct && n.extensibility != xtypes.Mutable:
		for i := range n.members {
			if !m.add(n.members[i].inline, off+n.members[i].Offset) {
				return false
			}
		}
		return true
	}
	return false
}

func (m *mapper) move(off uintptr, b block, rule unsafe.BoolRule) bool {
	if m.pos == m.start {
		m.first = b.align
	}
	m.pos, m.align = m.pos+wire.Padding(m.pos, b.align), max(m.align, b.align)
	m.moves = append(m.moves, unsafe.Move{Dst: m.pos - m.start, Src: int(off), Size: b.size, Swap: b.width, Bool: rule})
	return m.advance(b.size)
}

// advance moves on, unless the value is too large for its size to be safe in an int.
func (m *mapper) advance(size int) bool {
	fits := size <= math.MaxInt32/2-m.pos
	m.pos += size
	return fits
}

func (n *node) boolRule() unsafe.BoolRule {
	if n.layout.Repr == LooseBool {
		return unsafe.LooseBool
	}
	return unsafe.StrictBool
}

// leadIn returns how many of count values, starting at offset from the origin, must go one
// by one before f applies. It applies to the first too if that differs only in the padding
// before it: a move then starts f.lead bytes before the aligned offset, inside the payload.
func (f *Fixed) leadIn(offset, count int) int {
	if f == nil {
		return count
	}
	if start := (offset+f.first-1)&-f.first - f.lead; start >= 0 && start&(f.align-1) == f.phase {
		return 0
	}
	return min(count, 1)
}

// put writes padding and then count values at dst, where leadIn has found that f applies.
func (f *Fixed) put(dst unsafe.Pointer, padding int, p unsafe.Pointer, count int) {
	if padding == f.lead {
		f.Encode.Move(dst, p, count)
		return
	}
	// The move starts with f.lead zeros, which miss some padding or else reach earlier bytes.
	// Both are in one aligned unit, which is inside the payload, as leadIn made sure.
	for i := range padding {
		*(*byte)(std.Add(dst, i)) = 0
	}
	var before uint64
	unit := std.Add(dst, padding-f.first)
	copyNumber(unsafe.Pointer(&before), unit, uint8(f.first))
	f.Encode.Move(std.Add(dst, padding-f.lead), p, count)
	copyNumber(unit, unsafe.Pointer(&before), uint8(f.first))
}

// sizeOf returns the wire size of count values, or math.MaxInt if it is larger.
func (f *Fixed) sizeOf(count int) int {
	return int(min(uint64(count)*uint64(f.Size), math.MaxInt))
}

// copy moves size bytes of such blocks between memory and the wire.
func (b block) copy(dst, src unsafe.Pointer, size int) {
	inline(func() {
		if b.width == 0 {
			unsafe.CopyBulk(dst, src, size)
		} else {
			unsafe.Swap(dst, src, size, b.width)
		}
	})
}

// Verbatim reports whether a payload is exactly a value's memory, with nothing to check.
func (p *Plan) Verbatim(o *Options) bool {
	r := p.root(o.variant)
	return o.headerSize() == 0 && !o.Has(RTPSPadding) && r.flat > 0 && r.flat == int(p.layout.Size)
}
