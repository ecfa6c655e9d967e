package plan

import (
	"math"
	"math/bits"
	"slices"

	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/unsafe"
	"github.com/cdr/cdr/xtypes"
)

// MaxSize returns the length of the longest payload of the type, or an error that names
// a field without a bound.
func (c *Codec) MaxSize() (int, error) {
	r := c.usual
	if r.err != nil {
		return 0, r.err
	}
	size, err := r.maxSize()
	if err != nil {
		return 0, err
	}
	size += r.headerSize
	if c.options.flags&rtpsPadding != 0 {
		size += wire.Padding(size, 4)
	}
	return size, nil
}

func (r *compiled) maxSize() (int, error) {
	s := newSizer(r.format)
	size := s.end(r.node, 0)
	if s.err == nil && size > min(math.MaxInt, tooLarge)-8 {
		s.unbounded("the greatest size is too large for this platform")
	}
	if s.err != nil {
		return 0, r.plan.fault("compile", s.path, -1, s.err)
	}
	return int(size), nil
}

// estimate gives a little more than the size of a payload, from the lengths of the strings and
// slices that lie in the value. Marshal can then encode straight into its result.
type estimate struct {
	base  int // 0 if the type has no estimate
	terms []term
	texts int // the terms that are strings
}

// term is a string or slice, and the wire size of its elements.
type term struct {
	offset uintptr
	size   int
}

// of rounds each term up to 8 bytes, which covers the padding that it may cause after it.
func (e *estimate) of(v unsafe.Pointer) int {
	size := e.base
	for _, t := range e.terms {
		length := len(*(*string)(unsafe.Add(v, t.offset))) // a slice has its length in the same place
		size += (length*t.size + 7) &^ 7
	}
	return size
}

func (r *compiled) findEstimate() (e estimate) {
	const maxTerms = 32
	steps := 0 // which bounds the work on records that hold each other many times over
	var add func(list parts, offset uintptr) bool
	add = func(list parts, offset uintptr) bool {
		return !slices.ContainsFunc(list, func(p part) bool {
			steps++
			switch n := p.node; {
			case steps > 1024:
				return true
			case p.repr == Record:
				return !add(n.parts, offset+p.offset)
			case p.repr == Scalar, p.repr == Time, n.kind == kindChars, p.repr == Array && n.isFixed:
				return false
			case n.kind == kindString:
				e.terms = append(e.terms, term{offset + p.offset, 1})
				e.texts++
			case n.kind == kindSequence && n.rows != nil && n.rows.elemSize() > 0 && n.rows.elemSize() <= 8*int(n.stride):
				e.terms = append(e.terms, term{offset + p.offset, n.rows.elemSize()})
			default:
				return true
			}
			return len(e.terms) > maxTerms
		})
	}
	// Only 64 bits leave no doubt that the sum fits.
	if r.plan.readOnly || bits.UintSize < 64 || !add(r.node.parts, 0) {
		return estimate{}
	}
	s := newSizer(r.format)
	s.isEmpty = true
	e.base = r.headerSize + int(s.end(r.node, 0))
	return e
}

func newSizer(f wire.Format) *sizer {
	return &sizer{format: f, known: map[sized]int64{}, open: map[*node]bool{}}
}

// sizer finds where the longest value ends. Padding never lets a later start end
// earlier, so the longest value is the one with the longest parts.
type sizer struct {
	format  wire.Format
	isEmpty bool            // so that strings and sequences count as if they were
	asROS   bool            // see rosEnd
	known   map[sized]int64 // bytes taken
	open    map[*node]bool
	err     error
	path    errorPath
}

type sized struct {
	node  *node
	phase int64
}

// tooLarge is where sizes saturate.
const tooLarge = 1 << 60

func (s *sizer) unbounded(why string) int64 {
	if s.err == nil {
		s.err = wire.Errorf(wire.ErrType, "no greatest size: %s", why)
	}
	return 0
}

// after returns the end of size bytes that are aligned like a primitive of unit bytes.
func (s *sizer) after(pos int64, unit int, size int64) int64 {
	return pos + int64(wire.Padding(int(pos&7), s.format.Alignment(unit))) + size
}

func (s *sizer) end(n *node, pos int64) int64 {
	key := sized{n, pos & 7}
	size, ok := s.known[key]
	switch {
	case s.err != nil:
	case s.open[n]:
		s.unbounded("the type is recursive")
	case !ok:
		s.open[n] = true
		size = s.measure(n, key.phase) - key.phase
		s.known[key], s.open[n] = size, false
	}
	return min(pos+size, tooLarge)
}

func (s *sizer) measure(n *node, pos int64) int64 {
	if n.delimited {
		pos = s.after(pos, 4, 4)
	}
	switch n.kind {
	case kindNumber, kindRanged, kindFloat, kindEnum, kindBool, kindQuad:
		return s.after(pos, n.size, int64(n.size))
	case kindChars, kindBlank:
		return pos + int64(n.size)
	case kindTime:
		return s.after(pos, max(4, n.typ.ScalarSize()), 8)
	case kindCustom:
		return s.unbounded("the type writes its own bytes")
	case kindPointer, kindConverted, kindLenient:
		return s.end(n.elem, pos)
	case kindOptional:
		if s.format.Encoding == wire.XCDR1 {
			return s.member(&n.members[0], pos)
		}
		return s.end(n.members[0].node, pos+1)
	case kindArray:
		return s.repeat(n, pos, int64(n.size))
	case kindStruct, kindUnion:
		return s.record(n, pos)
	}
	bound := int64(n.bound)
	switch {
	case s.isEmpty && n.kind == kindString:
		return s.after(pos, 4, 5)
	case s.isEmpty && n.rows.fixed != nil: // whose first element may have more padding than the others
		return s.after(pos, 4, 4+8)
	case s.isEmpty:
		return s.after(s.after(pos, 4, 4), n.rows.sameBytes.align, 0)
	case s.asROS && (bound == 0 || n.kind == kindWString):
		return s.rosEnd(n, pos)
	case bound == 0:
		return s.unbounded("the " + n.noun() + " needs bound=N")
	case n.kind == kindMarshaledBytes:
		return s.after(pos, 4, 4+bound)
	case n.kind == kindString, n.kind == kindMarshaledText:
		return s.after(pos, 4, 4+bound+1)
	case n.kind == kindWString:
		unit, _ := s.format.WideForm(n.typ.ROSForm)
		return s.after(pos, 4, 4+bound*int64(unit))
	case n.kind == kindFlexibleArray && n.elem == nil:
		return pos + bound
	case n.kind == kindFlexibleArray:
		return s.repeat(n, pos, bound)
	}
	return s.repeat(n, s.after(pos, 4, 4), bound)
}

// repeat returns the end of count elements. Their phases come round within 8 elements.
func (s *sizer) repeat(n *node, pos, count int64) int64 {
	type mark struct{ pos, count int64 }
	var seen [8]*mark
	for ; count > 0 && s.err == nil; count-- {
		if before := seen[pos&7]; before != nil {
			period, growth := before.count-count, pos-before.pos
			if rounds := (count - 1) / period; growth > 0 && rounds > tooLarge/growth {
				return tooLarge
			} else if rounds > 0 {
				pos, count = pos+rounds*growth, count-rounds*period
			}
		}
		seen[pos&7] = &mark{pos, count}
		pos = s.end(n.elem, pos)
	}
	return pos
}

func (s *sizer) record(n *node, pos int64) int64 {
	longest := pos
	for i := range n.members {
		m, end := &n.members[i], int64(0)
		if n.extensibility == xtypes.Mutable {
			end = s.member(m, pos)
		} else {
			end = s.end(m.inline, pos)
		}
		if s.err != nil {
			s.path.addField(m.Name)
			return 0
		}
		longest = max(longest, end)
		if n.kind == kindStruct || i == 0 {
			pos = end
		}
	}
	if n.extensibility == xtypes.Mutable && !n.delimited {
		return s.after(longest, 4, 4) // the sentinel
	}
	return longest
}

// member returns the end of a member with its header.
func (s *sizer) member(m *member, pos int64) int64 {
	length := s.end(m.node, 0)
	if s.format.KeepsOrigin {
		pos += 8 // the origin that Fast-CDR keeps may add padding later
	}
	return min(s.after(pos, 4, int64(s.format.MemberHeaderSize(m.header, m.scalarSize, length))+length), tooLarge)
}
