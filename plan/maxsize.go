package plan

import (
	"math"

	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/xtypes"
)

// MaxSize returns the length of the longest payload of the type, or an error that names
// a field without a bound.
func (p *Plan) MaxSize(o *Options) (int, error) {
	r := p.in(o.flags)
	if r.err != nil {
		return 0, r.err
	}
	size, err := r.maxSize()
	if err != nil {
		return 0, err
	}
	size += r.headerSize
	if o.flags&rtpsPadding != 0 {
		size += wire.Padding(size, 4)
	}
	return size, nil
}

func (r *compiled) maxSize() (int, error) {
	s := sizer{format: r.format, known: map[sized]int64{}, open: map[*node]bool{}}
	size := s.end(r.node, 0)
	if s.err == nil && size > min(math.MaxInt, tooLarge)-8 {
		s.unbounded("the greatest size is too large for this platform")
	}
	if s.err != nil {
		return 0, r.plan.fault("compile", s.path, -1, s.err)
	}
	return int(size), nil
}

// sizer finds where the longest value ends. Padding never lets a later start end
// earlier, so the longest value is the one with the longest parts.
type sizer struct {
	format wire.Format
	known  map[sized]int64 // bytes taken
	open   map[*node]bool
	err    error
	path   errorPath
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
