package plan

import (
	"math/bits"
	"slices"

	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/plan/internal/graph"
	"github.com/cdr/cdr/plan/layout"
	"github.com/cdr/cdr/unsafe"
)

// MaxSize returns the length of the longest payload of the type, or an error that names
// a field without a bound.
func (c *Codec) MaxSize() (int, error) {
	r := c.usual
	if r.err != nil {
		return 0, r.err
	}
	size, fault := r.graph.MaxSize()
	if fault.Err != nil {
		return 0, r.plan.fault("compile", fault.Path, -1, fault.Err)
	}
	size += r.headerSize
	if c.options.flags&rtpsPadding != 0 {
		size += wire.Padding(size, 4)
	}
	return size, nil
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
	elemSize := func(n *graph.Node) int { return r.code.of(n).rows.elemSize() }
	var add func(list graph.Parts, offset uintptr) bool
	add = func(list graph.Parts, offset uintptr) bool {
		return !slices.ContainsFunc(list, func(p graph.Part) bool {
			steps++
			switch n := p.Node; {
			case steps > 1024:
				return true
			case p.Repr == layout.Record:
				return !add(n.Parts, offset+p.Offset)
			case p.Repr == layout.Scalar, p.Repr == layout.Time, n.Kind == graph.Chars, p.Repr == layout.Array && n.IsFixed:
				return false
			case n.Kind == graph.String:
				e.terms = append(e.terms, term{offset + p.Offset, 1})
				e.texts++
			case n.Kind == graph.Sequence && elemSize(n) > 0 && elemSize(n) <= 8*int(n.Stride):
				e.terms = append(e.terms, term{offset + p.Offset, elemSize(n)})
			default:
				return true
			}
			return len(e.terms) > maxTerms
		})
	}
	// Only 64 bits leave no doubt that the sum fits.
	if r.plan.readOnly() || bits.UintSize < 64 || !add(r.node.Parts, 0) {
		return estimate{}
	}
	e.base = r.headerSize + r.graph.EmptySize(func(n *graph.Node) (align, padding int) {
		if rows := r.code.of(n).rows; rows.fixed == nil {
			return rows.sameBytes.align, 0
		}
		return 1, 8 // the first element may have more padding than the others
	})
	return e
}
