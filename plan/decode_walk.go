package plan

import (
	"bytes"
	"errors"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/plan/internal/fieldpath"
	"github.com/cdr/cdr/plan/internal/graph"
	"github.com/cdr/cdr/plan/layout"
	"github.com/cdr/cdr/unsafe"
	"github.com/cdr/cdr/xtypes"
)

// value reads a value of n into p. Like every step of the walker, it returns false after
// an error, having added its part of the path.
//
// The value is bounded if it ends where the input's scope ends. Only then can an open-ended
// type differ from the writer's.
func (d *decoder) value(n *graph.Node, p unsafe.Pointer, bounded bool) bool {
	if n.IsNothing() && (!bounded || !n.OpenEnded) {
		return true
	}
	switch n.Kind {
	case graph.Pointer:
		target := d.target(n, (*unsafe.Pointer)(p))
		return target != nil && d.within(n, 1, func() bool { return d.part(n.Elem, target, bounded) })
	case graph.Converted:
		return d.converted(n, p, func(wireForm unsafe.Pointer) bool { return d.part(n.Elem, wireForm, bounded) })
	case graph.Lenient:
		return d.lenient(n, p, bounded)
	case graph.Optional:
		return d.optional(&n.Members[0], p)
	case graph.Tail:
		return d.value(n.Elem, p, true)
	case graph.Absent:
		return d.defaultAbsent(n.Elem, p)
	case graph.FlexibleArray:
		return d.flexibleArray(n, p)
	case graph.Array, graph.Sequence, graph.Map, graph.Struct, graph.Union:
		return d.composite(n, p, bounded && n.OpenEnded)
	}
	start := d.Pos
	if n.Skipped {
		d.skip(n)
	} else {
		d.simple(n, p)
	}
	if d.tracer != nil && d.Err == nil {
		d.traceValue(n, p, start)
	}
	return d.Err == nil
}

// part reads one value by its program, if it has one that applies.
func (d *decoder) part(n *graph.Node, p unsafe.Pointer, bounded bool) bool {
	if program := d.root.code.of(n).program; program != nil && (!bounded || !n.OpenEnded) {
		return d.run(program, p)
	}
	return d.value(n, p, bounded)
}

// simple reads a value that has no parts.
func (d *decoder) simple(n *graph.Node, p unsafe.Pointer) {
	start := d.Pos
	switch n.Kind {
	case graph.Number:
		unsafe.StoreBits(p, n.Layout.Size, d.Uint(n.Size))
	case graph.Ranged, graph.Enum, graph.Float:
		d.number(n, p)
	case graph.Bool:
		if n.Layout.Repr == layout.LooseBool {
			*(*bool)(p) = d.Uint(1) != 0
		} else {
			*(*bool)(p) = d.Bool()
		}
	case graph.Quad:
		d.Align(n.Size)
		copyQuad(unsafe.Bytes(p, n.Size), d.Bytes(n.Size), d.Format)
	case graph.String:
		d.setInputText(n.Account, (*string)(p), d.text(n), start)
	case graph.WString:
		var room [128]byte
		d.setText(n.Account, (*string)(p), d.wideText(n, room[:0]), start)
	case graph.Chars:
		d.setInputText(n.Account, (*string)(p), d.Chars(n.Size), start)
	case graph.Blank:
		d.Bytes(n.Size)
	case graph.Time:
		n.ReadTime(&d.Input, p)
	case graph.Custom:
		d.custom(n, p)
	case graph.MarshaledText, graph.MarshaledBytes:
		d.marshaled(n, p)
	}
}

// number reads a scalar that has to be checked or converted.
func (d *decoder) number(n *graph.Node, p unsafe.Pointer) {
	v := n.FromWire(d.Uint(n.Size))
	err := n.CheckEnum(v)
	switch {
	case d.Err != nil || err != nil:
	case n.Kind == graph.Float:
		err = n.StoreFloat(p, v)
	default:
		err = n.Store(p, v)
	}
	if err != nil {
		d.Fail(d.Pos-n.Size, err)
	}
}

// skip passes over a value that has no parts, checking only that its bytes are there.
func (d *decoder) skip(n *graph.Node) {
	switch n.Kind {
	case graph.String:
		d.Bytes(d.Count("string", 0, 1))
	case graph.WString:
		unitSize, perUnit := d.WideForm(n.Type.ROSForm)
		d.Bytes(d.Count("wstring", 0, unitSize/perUnit) * (unitSize / perUnit))
		d.surplus += n.Surplus
	default:
		d.Align(n.Size)
		d.Bytes(n.Size)
	}
}

func (d *decoder) text(n *graph.Node) []byte {
	if !n.Trims {
		return d.Text(n.Bound)
	}
	text := d.Text(0)
	end := int(min(uint64(n.Bound), uint64(len(text))))
	for whole := end - utf8.UTFMax; end > max(whole, 0) && end < len(text) && !utf8.RuneStart(text[end]); {
		end--
	}
	return text[:end]
}

func (d *decoder) wideText(n *graph.Node, room []byte) []byte {
	bound, start := n.Bound, d.Pos
	if n.Trims {
		bound = 0
	}
	text := d.AppendWText(room, bound, n.Type.ROSForm)
	d.surplus += n.Surplus
	// Fast-CDR's text would be twice as long. Up to 6 bytes of that could pass for padding.
	size := d.Pos - start - wire.Padding(start-d.Origin, 4) - 4
	d.inexact = d.inexact || !n.Type.ROSForm && size > 0 && size <= 6 && d.Left() >= 2 && d.Buf[d.Pos]|d.Buf[d.Pos+1] != 0
	for i, units := 0, uint32(0); n.Trims && i < len(text); {
		r, size := utf8.DecodeRune(text[i:])
		units += uint32(utf16.RuneLen(r))
		if units > n.Bound {
			return text[:i]
		}
		i += size
	}
	return text
}

// lenient reads a member that takes its default if the writer's value does not fit it.
func (d *decoder) lenient(n *graph.Node, p unsafe.Pointer, bounded bool) bool {
	before, depth, steps := d.Input, d.depth, d.tracer.depth()
	if d.part(n.Elem, p, bounded) {
		return true
	}
	if !errors.Is(d.Err, wire.ErrBound) && !errors.Is(d.Err, graph.ErrNoSuchLiteral) {
		return false
	}
	before.Buf = d.Buf // which a stream may have moved
	d.Input, d.depth, d.path = before, depth, fieldpath.Path{}
	d.tracer.unwind(steps)
	return d.part(n.Alternative, p, bounded) && d.setDefault(n.Elem, p, n.Members[0].Declared)
}

// mayDescend reports whether what n leads to is within the limit of depth.
func (d *decoder) mayDescend(n *graph.Node) bool {
	return n.Levels == 0 || d.options.allowsDepth(d.depth, n)
}

// within runs read for the count values that n leads to, keeping track of the depth if n is recursive.
func (d *decoder) within(n *graph.Node, count int, read func() bool) bool {
	if n.Levels == 0 || count == 0 {
		return read()
	}
	if !d.mayDescend(n) {
		return d.Fail(d.Pos, d.options.tooDeep())
	}
	d.depth += int32(n.Levels)
	ok := read()
	d.depth -= int32(n.Levels)
	return ok
}

// composite reads a collection, a struct or a union.
func (d *decoder) composite(n *graph.Node, p unsafe.Pointer, bounded bool) (ok bool) {
	var outer wire.Scope
	if n.Delimited {
		outer, bounded = d.BeginLength(), true
		d.traceWord(RoleDHeader, d.Left(), false)
	}
	switch {
	case d.Err != nil:
	case n.Skipped && n.Delimited:
		return d.Leave(outer)
	case n.Kind == graph.Sequence:
		ok = d.sequence(n, p)
	case n.Kind == graph.Array && n.Layout.Repr == layout.Slice:
		ok = d.Need(uint64(n.Size)*uint64(n.Elem.MinSize)) && d.slice(n, (*unsafe.Slice)(p), n.Size)
	case n.Kind == graph.Array:
		ok = d.elements(n, p, 0, n.Size)
	case n.Kind == graph.Map:
		ok = d.goMap(n, (*unsafe.Pointer)(p))
	case n.Skipped:
		ok = d.within(n, 1, func() bool { return d.record(n, p, bounded) })
	default:
		ok = d.record(n, p, bounded)
	}
	if ok && bounded && n.Extensibility != xtypes.Final {
		d.inexact = d.inexact || d.Left() > 0
		d.skipRest()
	}
	return ok && (!n.Delimited || d.Filled() && d.Leave(outer))
}

// count reads the length of a sequence or map. It returns how many elements to keep, and how
// many to pass over after those.
func (d *decoder) count(n *graph.Node) (kept, trimmed int, ok bool) {
	bound := n.Bound
	if n.Trims {
		bound = 0
	}
	kept = d.Count(n.Noun(), bound, n.Elem.MinSize)
	if d.Err != nil {
		return 0, 0, false
	}
	d.traceWord(RoleLength, kept, kept == 0 && n.Surplus > 0)
	if kept == 0 {
		d.surplus += n.Surplus
	}
	ok = n.Elem.MinSize > 0 || d.chargeEmpty(n.Elem, kept)
	if n.Trims && uint64(kept) > uint64(n.Bound) {
		return int(n.Bound), kept - int(n.Bound), ok
	}
	return kept, 0, ok
}

func (d *decoder) sequence(n *graph.Node, p unsafe.Pointer) bool {
	if n.Alternative != nil && !n.Trims && !d.IsDelimitedList() {
		n = n.Alternative
	}
	count, trimmed, ok := d.count(n)
	switch {
	case !ok:
	case n.Skipped: // so there is no slice at p
		ok = d.within(n, count, func() bool { return d.elements(n, p, 0, count) })
	case n.Type.Kind == xtypes.Map:
		s := (*unsafe.Slice)(p)
		ok = d.resize(n, s, count) && d.within(n, count, func() bool { return d.entries(n, s.Data, count) })
	default:
		ok = d.slice(n, (*unsafe.Slice)(p), count)
	}
	return ok && (trimmed == 0 || d.elements(n.Alternative, p, count, trimmed))
}

// slice reads count elements into s.
func (d *decoder) slice(n *graph.Node, s *unsafe.Slice, count int) bool {
	rows := d.root.code.of(n).rows
	if count == 0 || rows == nil || rows.sameBytes.size == 0 {
		return d.resize(n, s, count) && d.within(n, count, func() bool { return d.elements(n, s.Data, 0, count) })
	}
	d.Align(rows.sameBytes.align)
	in := d.Bytes(count * rows.sameBytes.size)
	if in != nil {
		d.setSameBytes(n, &rows.sameBytes, s, unsafe.Base(in), count, d.Pos-len(in))
	}
	return in != nil
}

// elements reads count elements of the collection n into p. Paths number them from first.
func (d *decoder) elements(n *graph.Node, p unsafe.Pointer, first, count int) bool {
	rows := d.root.code.of(n).rows
	switch {
	case count == 0 || n.Elem.IsNothing():
		return true
	case rows == nil:
		for i := range count {
			d.tracer.pushIndex(first + i)
			if !d.value(n.Elem, unsafe.Add(p, uintptr(i)*n.Stride), false) {
				return d.path.AddIndex(first + i)
			}
			d.tracer.pop()
		}
		return true
	case rows.sameBytes.size > 0:
		same := rows.sameBytes
		d.Align(same.align)
		in := d.Bytes(count * same.size)
		if in != nil {
			same.copy(p, unsafe.Base(in), len(in))
		}
		return in != nil
	}
	c, left := unsafe.HideOf(d).rows(rows, d.cursor(p), count)
	if left > 0 {
		return d.path.AddIndex(first + count - left)
	}
	d.moveTo(c)
	return true
}

func (d *decoder) flexibleArray(n *graph.Node, p unsafe.Pointer) bool {
	if n.Elem == nil {
		start := d.Pos
		text, _, _ := bytes.Cut(d.Bytes(d.Left()), []byte{0})
		d.setInputText(n.Account, (*string)(p), text, start)
		return d.Within(start, "string", len(text), n.Bound)
	}
	count := d.Left() / n.Elem.MinSize
	return d.Within(d.Pos, "sequence", count, n.Bound) && d.slice(n, (*unsafe.Slice)(p), count)
}
