package graph

import (
	"cmp"
	"slices"

	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/xtypes"
)

// tieFinder follows the standard's reading of a type and Fast-CDR's side by side, to find out
// whether one payload can be two values.
//
// After a difference the two readings drift apart. Both must still end where their scope
// does, so a tie needs something later in that scope to take up the drift: padding, or a count,
// flag or discriminator that each reads from other bytes. That is not to be expected past a
// string or a header, which one reading would have to find, whole, in the other's other values.
type tieFinder struct {
	*Graph
	*Vendors
	cause     xtypes.Difference // of the last drift
	scopes    map[*Node]bool    // those already followed
	open      map[*Node]bool
	stepsLeft int
}

// drift is one way in which the two readings may stand.
type drift struct {
	pos  int // the standard's, modulo 8
	lead int // how far the other is ahead; farLead is any amount that padding cannot take up
	// apart is set once they have read a value from different bytes.
	apart bool
	// misread is set once they have read an enum from different bytes.
	misread bool
	// unlikely is set once they would have had to read a string or a header apart.
	unlikely bool
	// afterParameter is set while they may differ on the origin of alignment.
	afterParameter bool
}

const farLead = 8

type drifts []drift

func (all drifts) with(more ...drift) drifts {
	all = slices.Clip(all)
	for _, d := range more {
		if !slices.Contains(all, d) {
			all = append(all, d)
		}
	}
	return all
}

// mapped returns what change makes of each drift.
func (all drifts) mapped(change func(d drift) drifts) (next drifts) {
	for _, d := range all {
		next = next.with(change(d)...)
	}
	return next
}

// anywhere returns the drifts after a value of any length, which both read alike.
func (all drifts) anywhere() drifts {
	return all.mapped(func(d drift) (next drifts) {
		for d.pos = 0; d.pos < 8; d.pos++ {
			next = append(next, d)
		}
		return next
	})
}

func (g *Graph) findTies(v *Vendors) {
	f := tieFinder{Graph: g, Vendors: v, scopes: map[*Node]bool{}, open: map[*Node]bool{}, stepsLeft: 1 << 14}
	if slices.ContainsFunc(f.follow(g.Root, drifts{{}}), func(d drift) bool { return d.lead > 0 }) {
		v.StreamTie = f.cause
	}
	v.StreamTie = cmp.Or(v.Tie, v.StreamTie)
	// The drifts take a parameter to move the origin always. Where it does not, another difference may tie.
	hidesAnother := slices.Contains(v.Differences, xtypes.ParameterOrigin) && len(DifferencesOf(xtypes.FastDDS, v.Differences)) > 1
	v.AlwaysAsk = v.AlwaysAsk || v.Tie != "" || f.stepsLeft < 0 || hidesAnother
}

func (f *tieFinder) tieIf(tied bool) {
	if tied {
		f.Tie = cmp.Or(f.Tie, f.cause)
	}
}

// takesUp notes that something may bring the readings together again.
func (f *tieFinder) takesUp(d drift, may bool) {
	f.tieIf(may && !d.unlikely)
	f.AlwaysAsk = f.AlwaysAsk || may
}

// scalar follows a number of size bytes, which the other reads as otherSize.
func (f *tieFinder) scalar(all drifts, size, otherSize int) drifts {
	return all.mapped(func(d drift) drifts {
		if d.afterParameter && size >= 8 {
			f.AlwaysAsk = f.AlwaysAsk || d.lead > 0 // since two such drifts may cancel
			d.lead, d.afterParameter, f.cause = farLead, false, xtypes.ParameterOrigin
		}
		at := d.pos + wire.Padding(d.pos, f.Wire.Alignment(size))
		other := d.pos + d.lead + wire.Padding(d.pos+d.lead, f.Wire.Alignment(otherSize))
		f.takesUp(d, d.apart && at == other)
		if size != otherSize {
			f.cause = xtypes.EnumWidth
		}
		f.AlwaysAsk = f.AlwaysAsk || d.misread && at == other
		d.misread = at != other && d.misread || size != otherSize && (at != other || f.Wire.BigEndian)
		// An enum alone is no tie: where the other reads it, the standard has zeros of padding.
		d.apart = at != other && (d.apart || size == otherSize)
		d.pos, d.lead = (at+size)%8, min(max(other+otherSize-at-size, d.lead&farLead), farLead)
		return drifts{d}
	})
}

// choice follows a number that decides how many bytes come next.
func (f *tieFinder) choice(all drifts, size, otherSize int) drifts {
	for _, d := range f.scalar(all, size, size) {
		f.takesUp(d, d.apart)
	}
	f.tieIf(size != otherSize && slices.ContainsFunc(all, func(d drift) bool { return d.pos%4 != 0 }))
	return f.scalar(all, size, otherSize)
}

// framed follows a string, or a header with all that it covers.
func (f *tieFinder) framed(all drifts) drifts {
	return f.scalar(f.beforeSmallWord(all), 4, 4).anywhere().mapped(func(d drift) drifts {
		d.unlikely = d.unlikely || d.apart
		return drifts{d}
	})
}

// beforeSmallWord returns the drifts that may come before a length or an enum. Fast-CDR's
// wstring cannot have run on into one, since half of it is zero.
func (f *tieFinder) beforeSmallWord(all drifts) drifts {
	if f.cause == xtypes.WStringLength {
		all = slices.DeleteFunc(slices.Clone(all), func(d drift) bool { return d.lead > 0 && !d.apart })
	}
	return all
}

// scope follows what lies under a length of its own, once for each node.
func (f *tieFinder) scope(n *Node, follow func(drifts) drifts) {
	if outer := f.cause; !f.scopes[n] {
		f.scopes[n] = true
		follow(drifts{{}})
		f.cause = outer
	}
}

func (f *tieFinder) follow(n *Node, all drifts) drifts {
	n = n.Target()
	f.stepsLeft--
	if f.stepsLeft < 0 || f.open[n] {
		return all
	}
	f.open[n] = true
	defer delete(f.open, n)
	if !n.Delimited {
		return f.content(n, all)
	}
	f.scope(n, func(inner drifts) drifts { return f.content(n, inner) })
	if n.Elem == nil || n.Type.Kind == xtypes.Map || !isEnumerated(n.Elem.Type.Kind) {
		return f.framed(all)
	}
	all = f.choice(f.beforeSmallWord(all), 4, 4).anywhere()
	f.cause = xtypes.EnumDHeader
	f.tieIf(n.Kind == Sequence && n.Elem.Type.Kind == xtypes.Bitmask && n.Elem.MinSize == 1) // its DHEADER is as good a count
	return all.mapped(func(d drift) drifts {
		return drifts{{pos: d.pos, lead: farLead, apart: true, afterParameter: d.afterParameter}}
	})
}

// content is follow for what comes after any DHEADER.
func (f *tieFinder) content(n *Node, all drifts) drifts {
	switch size, otherSize := sizes(n); {
	case size == 4 && n.Type.Kind == xtypes.Enum:
		return f.scalar(f.beforeSmallWord(all), size, otherSize)
	case size > 0:
		return f.scalar(all, size, otherSize)
	case n.Kind == WString && !n.Type.ROSForm:
		all = f.scalar(f.beforeSmallWord(all), 4, 4)
		f.cause = xtypes.WStringLength
		return all.mapped(func(d drift) (next drifts) {
			for size := 0; size < 16; size += 2 {
				next = append(next, drift{(d.pos + size) % 8, min(d.lead+size, farLead), d.apart, d.misread, d.unlikely, d.afterParameter})
			}
			return next
		})
	case n.Kind == String, n.Kind == WString, n.Kind == MarshaledText:
		return f.framed(all)
	case n.Kind == MarshaledBytes:
		return f.choice(f.beforeSmallWord(all), 4, 4).anywhere()
	case n.Kind == Time:
		return f.scalar(f.scalar(all, 4, 4), 4, 4)
	case n.Kind == Optional && f.Wire.Encoding == wire.XCDR2:
		all = f.choice(all, 1, 1)
		return all.with(f.follow(n.Members[0].Node, all)...)
	case n.Kind == Optional, n.Extensibility == xtypes.Mutable:
		return f.headedMembers(n, all)
	case n.Kind == Struct:
		for i := range n.Members {
			all = f.follow(n.Members[i].Inline, all)
		}
		return all
	case n.Kind == Union:
		size, otherSize = sizes(n.Members[0].Node.Target())
		all = f.choice(all, size, otherSize)
		cases := all
		for _, m := range n.Members[1:] {
			cases = cases.with(f.follow(m.Node, all)...)
		}
		return cases
	case n.Kind == Array && n.Size <= 8:
		for range n.Size {
			all = f.follow(n.Elem, all)
		}
		return all
	case n.Kind == Array:
		return f.repeated(n, f.follow(n.Elem, all))
	case n.Elem != nil:
		return f.repeated(n, f.choice(f.beforeSmallWord(all), 4, 4))
	}
	return all.anywhere()
}

// sizes returns a scalar's size for the standard and for Fast-CDR, or zeros.
func sizes(n *Node) (size, otherSize int) {
	if n.Type == nil || n.Kind == Chars {
		return 0, 0
	}
	if n.Type.Kind == xtypes.Enum {
		return n.Type.ScalarSize(), 4
	}
	return n.Type.ScalarSize(), n.Type.ScalarSize()
}

// repeated follows any number of n's elements.
func (f *tieFinder) repeated(n *Node, all drifts) drifts {
	for known := 0; known < len(all); {
		known = len(all)
		all = all.with(f.follow(n.Elem, all)...)
	}
	return all
}

func (f *tieFinder) headedMembers(n *Node, all drifts) drifts {
	for i := range n.Members {
		m := n.Members[i].Node
		f.scope(&Node{}, func(inner drifts) drifts { return f.follow(m, inner) })
	}
	return f.framed(all).mapped(func(d drift) drifts {
		d.afterParameter = f.Wire.Encoding == wire.XCDR1
		return drifts{d}
	})
}
