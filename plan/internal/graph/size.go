package graph

import (
	"math"

	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/plan/internal/fieldpath"
	"github.com/cdr/cdr/xtypes"
)

// MaxSize returns the length of the longest body, or a Fault that names a field without a bound.
func (g *Graph) MaxSize() (int, Fault) {
	s := newSizer(g.Wire)
	size := s.end(g.Root, 0)
	if s.err == nil && size > min(math.MaxInt, tooLarge)-8 {
		s.unbounded("the greatest size is too large for this platform")
	}
	return int(size), Fault{s.path, s.err}
}

// EmptySize is MaxSize for a value whose strings and sequences are empty, but that each sequence
// is followed by what lead says may come before its elements.
func (g *Graph) EmptySize(lead func(sequence *Node) (align, padding int)) int {
	s := newSizer(g.Wire)
	s.lead = lead
	return int(s.end(g.Root, 0))
}

func newSizer(f wire.Format) *sizer {
	return &sizer{format: f, known: map[sized]int64{}, open: map[*Node]bool{}}
}

// sizer finds where the longest value ends. Padding never lets a later start end
// earlier, so the longest value is the one with the longest parts.
type sizer struct {
	format wire.Format
	// lead, if set, has strings and sequences count as if they were empty. See EmptySize.
	lead  func(sequence *Node) (align, padding int)
	asROS bool            // see rosEnd
	known map[sized]int64 // bytes taken
	open  map[*Node]bool
	err   error
	path  fieldpath.Path
}

type sized struct {
	node  *Node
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

func (s *sizer) end(n *Node, pos int64) int64 {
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

func (s *sizer) measure(n *Node, pos int64) int64 {
	if n.Delimited {
		pos = s.after(pos, 4, 4)
	}
	switch n.Kind {
	case Number, Ranged, Float, Enum, Bool, Quad:
		return s.after(pos, n.Size, int64(n.Size))
	case Chars, Blank:
		return pos + int64(n.Size)
	case Time:
		return s.after(pos, max(4, n.Type.ScalarSize()), 8)
	case Custom:
		return s.unbounded("the type writes its own bytes")
	case Pointer, Converted, Lenient:
		return s.end(n.Elem, pos)
	case Optional:
		if s.format.Encoding == wire.XCDR1 {
			return s.member(&n.Members[0], pos)
		}
		return s.end(n.Members[0].Node, pos+1)
	case Array:
		return s.repeat(n, pos, int64(n.Size))
	case Struct, Union:
		return s.record(n, pos)
	}
	bound := int64(n.Bound)
	switch {
	case s.lead != nil && n.Kind == String:
		return s.after(pos, 4, 5)
	case s.lead != nil:
		align, padding := s.lead(n)
		return s.after(s.after(pos, 4, 4), align, int64(padding))
	case s.asROS && (bound == 0 || n.Kind == WString):
		return s.rosEnd(n, pos)
	case bound == 0:
		return s.unbounded("the " + n.Noun() + " needs bound=N")
	case n.Kind == MarshaledBytes:
		return s.after(pos, 4, 4+bound)
	case n.Kind == String, n.Kind == MarshaledText:
		return s.after(pos, 4, 4+bound+1)
	case n.Kind == WString:
		unit, _ := s.format.WideForm(n.Type.ROSForm)
		return s.after(pos, 4, 4+bound*int64(unit))
	case n.Kind == FlexibleArray && n.Elem == nil:
		return pos + bound
	case n.Kind == FlexibleArray:
		return s.repeat(n, pos, bound)
	}
	return s.repeat(n, s.after(pos, 4, 4), bound)
}

// repeat returns the end of count elements. Their phases come round within 8 elements.
func (s *sizer) repeat(n *Node, pos, count int64) int64 {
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
		pos = s.end(n.Elem, pos)
	}
	return pos
}

func (s *sizer) record(n *Node, pos int64) int64 {
	longest := pos
	for i := range n.Members {
		m, end := &n.Members[i], int64(0)
		if n.Extensibility == xtypes.Mutable {
			end = s.member(m, pos)
		} else {
			end = s.end(m.Inline, pos)
		}
		if s.err != nil {
			s.path.AddField(m.Name)
			return 0
		}
		longest = max(longest, end)
		if n.Kind == Struct || i == 0 {
			pos = end
		}
	}
	if n.Extensibility == xtypes.Mutable && !n.Delimited {
		return s.after(longest, 4, 4) // the sentinel
	}
	return longest
}

// member returns the end of a member with its header.
func (s *sizer) member(m *Member, pos int64) int64 {
	length := s.end(m.Node, 0)
	if s.format.KeepsOrigin {
		pos += 8 // the origin that Fast-CDR keeps may add padding later
	}
	return min(s.after(pos, 4, int64(s.format.MemberHeaderSize(m.Header, m.ScalarSize, length))+length), tooLarge)
}

// rosEnd returns the end of a wstring, or of what has no bound, as rmw_fastrtps reckons a key's
// greatest size: the one has a unit too many, and the other is empty. A node raises that size
// when it meets a longer key, so ours is the hash of one that has not.
func (s *sizer) rosEnd(n *Node, pos int64) int64 {
	pos = s.after(pos, 4, 4)
	switch {
	case n.Kind == WString:
		return pos + 4*(int64(n.Bound)+1)
	case n.Kind == String, n.Kind == MarshaledText:
		return pos + 1
	case n.Elem != nil && n.Elem.IsScalar():
		return s.after(pos, n.Elem.Size, 0)
	}
	return pos
}

// EarliestEnd returns the least XCDR1 offset at which a value that starts at pos can end, or
// some offset past limit.
func (n *Node) EarliestEnd(pos, limit int) int {
	n = n.Target()
	switch {
	case n.MinSize > limit-pos || n.Kind == Optional:
		return limit + 1
	case n.Kind == Struct && n.MinSize > 0:
		for i := range n.Members {
			pos = n.Members[i].Inline.EarliestEnd(pos, limit)
		}
		return pos
	case n.Kind == Array && n.MinSize > 0:
		for range n.Size {
			pos = n.Elem.EarliestEnd(pos, limit)
		}
		return pos
	case n.Kind == Union:
		return n.Members[0].Node.EarliestEnd(pos, limit)
	case n.IsScalar():
		pos += wire.Padding(pos, n.Size)
	}
	return pos + n.MinSize
}
