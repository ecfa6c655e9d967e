package plan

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
	*compiler
	*vendors
	cause     xtypes.Difference // of the last drift
	scopes    map[*node]bool    // those already followed
	open      map[*node]bool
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

func (c *compiler) findTies(root *node, v *vendors) {
	f := tieFinder{compiler: c, vendors: v, scopes: map[*node]bool{}, open: map[*node]bool{}, stepsLeft: 1 << 14}
	if slices.ContainsFunc(f.follow(root, drifts{{}}), func(d drift) bool { return d.lead > 0 }) {
		v.streamTie = f.cause
	}
	v.streamTie = cmp.Or(v.tie, v.streamTie)
	v.alwaysAsk = v.alwaysAsk || v.tie != "" || f.stepsLeft < 0
}

func (f *tieFinder) tieIf(tied bool) {
	if tied {
		f.tie = cmp.Or(f.tie, f.cause)
	}
}

// takesUp notes that something may bring the readings together again.
func (f *tieFinder) takesUp(d drift, may bool) {
	f.tieIf(may && !d.unlikely)
	f.alwaysAsk = f.alwaysAsk || may
}

// scalar follows a number of size bytes, which the other reads as otherSize.
func (f *tieFinder) scalar(all drifts, size, otherSize int) drifts {
	return all.mapped(func(d drift) drifts {
		if d.afterParameter && size >= 8 {
			f.alwaysAsk = f.alwaysAsk || d.lead > 0 // since two such drifts may cancel
			d.lead, d.afterParameter, f.cause = farLead, false, xtypes.ParameterOrigin
		}
		at := d.pos + wire.Padding(d.pos, f.format.Alignment(size))
		other := d.pos + d.lead + wire.Padding(d.pos+d.lead, f.format.Alignment(otherSize))
		f.takesUp(d, d.apart && at == other)
		if size != otherSize {
			f.cause = xtypes.EnumWidth
		}
		f.alwaysAsk = f.alwaysAsk || d.misread && at == other
		d.misread = at != other && d.misread || size != otherSize && (at != other || f.format.BigEndian)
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
func (f *tieFinder) scope(n *node, follow func(drifts) drifts) {
	if outer := f.cause; !f.scopes[n] {
		f.scopes[n] = true
		follow(drifts{{}})
		f.cause = outer
	}
}

func (f *tieFinder) follow(n *node, all drifts) drifts {
	n = n.target()
	f.stepsLeft--
	if f.stepsLeft < 0 || f.open[n] {
		return all
	}
	f.open[n] = true
	defer delete(f.open, n)
	if !n.delimited {
		return f.content(n, all)
	}
	f.scope(n, func(inner drifts) drifts { return f.content(n, inner) })
	if n.elem == nil || n.typ.Kind == xtypes.Map || !isEnumerated(n.elem.typ.Kind) {
		return f.framed(all)
	}
	all = f.choice(f.beforeSmallWord(all), 4, 4).anywhere()
	f.cause = xtypes.EnumDHeader
	f.tieIf(n.kind == kindSequence && n.elem.typ.Kind == xtypes.Bitmask && n.elem.minSize == 1) // its DHEADER is as good a count
	return all.mapped(func(d drift) drifts {
		return drifts{{pos: d.pos, lead: farLead, apart: true, afterParameter: d.afterParameter}}
	})
}

// content is follow for what comes after any DHEADER.
func (f *tieFinder) content(n *node, all drifts) drifts {
	switch size, otherSize := sizes(n); {
	case size == 4 && n.typ.Kind == xtypes.Enum:
		return f.scalar(f.beforeSmallWord(all), size, otherSize)
	case size > 0:
		return f.scalar(all, size, otherSize)
	case n.kind == kindWString && !n.typ.ROSForm:
		all = f.scalar(f.beforeSmallWord(all), 4, 4)
		f.cause = xtypes.WStringLength
		return all.mapped(func(d drift) (next drifts) {
			for size := 0; size < 16; size += 2 {
				next = append(next, drift{(d.pos + size) % 8, min(d.lead+size, farLead), d.apart, d.misread, d.unlikely, d.afterParameter})
			}
			return next
		})
	case n.kind == kindString, n.kind == kindWString, n.kind == kindMarshaledText:
		return f.framed(all)
	case n.kind == kindMarshaledBytes:
		return f.choice(f.beforeSmallWord(all), 4, 4).anywhere()
	case n.kind == kindTime:
		return f.scalar(f.scalar(all, 4, 4), 4, 4)
	case n.kind == kindOptional && f.format.Encoding == wire.XCDR2:
		all = f.choice(all, 1, 1)
		return all.with(f.follow(n.members[0].node, all)...)
	case n.kind == kindOptional, n.extensibility == xtypes.Mutable:
		return f.headedMembers(n, all)
	case n.kind == kindStruct:
		for i := range n.members {
			all = f.follow(n.members[i].inline, all)
		}
		return all
	case n.kind == kindUnion:
		size, otherSize = sizes(n.members[0].node.target())
		all = f.choice(all, size, otherSize)
		cases := all
		for _, m := range n.members[1:] {
			cases = cases.with(f.follow(m.node, all)...)
		}
		return cases
	case n.kind == kindArray && n.size <= 8:
		for range n.size {
			all = f.follow(n.elem, all)
		}
		return all
	case n.kind == kindArray:
		return f.repeated(n, f.follow(n.elem, all))
	case n.elem != nil:
		return f.repeated(n, f.choice(f.beforeSmallWord(all), 4, 4))
	}
	return all.anywhere()
}

// sizes returns a scalar's size for the standard and for Fast-CDR, or zeros.
func sizes(n *node) (size, otherSize int) {
	if n.typ == nil || n.kind == kindChars {
		return 0, 0
	}
	if n.typ.Kind == xtypes.Enum {
		return n.typ.ScalarSize(), 4
	}
	return n.typ.ScalarSize(), n.typ.ScalarSize()
}

// repeated follows any number of n's elements.
func (f *tieFinder) repeated(n *node, all drifts) drifts {
	for known := 0; known < len(all); {
		known = len(all)
		all = all.with(f.follow(n.elem, all)...)
	}
	return all
}

func (f *tieFinder) headedMembers(n *node, all drifts) drifts {
	for i := range n.members {
		m := n.members[i].node
		f.scope(&node{}, func(inner drifts) drifts { return f.follow(m, inner) })
	}
	return f.framed(all).mapped(func(d drift) drifts {
		d.afterParameter = f.format.Encoding == wire.XCDR1
		return drifts{d}
	})
}
