package plan

import (
	"bytes"
	"errors"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/unsafe"
	"github.com/cdr/cdr/xtypes"
)

// value reads a value of n into p. Like every step of the walker, it returns false after
// an error, having added its part of the path.
//
// The value is bounded if it ends where the input's scope ends. Only then can an open-ended
// type differ from the writer's.
func (d *decoder) value(n *node, p unsafe.Pointer, bounded bool) bool {
	if n.isNothing() && (!bounded || !n.openEnded) {
		return true
	}
	switch n.kind {
	case kindPointer:
		target := d.target(n, (*unsafe.Pointer)(p))
		return target != nil && d.within(n, 1, func() bool { return d.part(n.elem, target, bounded) })
	case kindConverted:
		return d.converted(n, p, func(wireForm unsafe.Pointer) bool { return d.part(n.elem, wireForm, bounded) })
	case kindLenient:
		return d.lenient(n, p, bounded)
	case kindOptional:
		return d.optional(&n.members[0], p)
	case kindTail:
		return d.value(n.elem, p, true)
	case kindAbsent:
		return d.defaultAbsent(n.elem, p)
	case kindFlexibleArray:
		return d.flexibleArray(n, p)
	case kindArray, kindSequence, kindMap, kindStruct, kindUnion:
		return d.composite(n, p, bounded && n.openEnded)
	}
	start := d.Pos
	if n.skipped {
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
func (d *decoder) part(n *node, p unsafe.Pointer, bounded bool) bool {
	if n.program != nil && (!bounded || !n.openEnded) {
		return d.run(n.program, p)
	}
	return d.value(n, p, bounded)
}

// simple reads a value that has no parts.
func (d *decoder) simple(n *node, p unsafe.Pointer) {
	start := d.Pos
	switch n.kind {
	case kindNumber:
		unsafe.StoreBits(p, n.layout.Size, d.Uint(n.size))
	case kindRanged, kindEnum, kindFloat:
		d.number(n, p)
	case kindBool:
		if n.layout.Repr == LooseBool {
			*(*bool)(p) = d.Uint(1) != 0
		} else {
			*(*bool)(p) = d.Bool()
		}
	case kindQuad:
		d.Align(n.size)
		copyQuad(unsafe.Bytes(p, n.size), d.Bytes(n.size), d.Format)
	case kindString:
		d.setInputText(n.account, (*string)(p), d.text(n), start)
	case kindWString:
		var room [128]byte
		d.setText(n.account, (*string)(p), d.wideText(n, room[:0]), start)
	case kindChars:
		d.setInputText(n.account, (*string)(p), d.Chars(n.size), start)
	case kindBlank:
		d.Bytes(n.size)
	case kindTime:
		readTime(&d.Input, n, p)
	case kindCustom:
		d.custom(n, p)
	case kindMarshaledText, kindMarshaledBytes:
		d.marshaled(n, p)
	}
}

// skip passes over a value that has no parts, checking only that its bytes are there.
func (d *decoder) skip(n *node) {
	switch n.kind {
	case kindString:
		d.Bytes(d.Count("string", 0, 1))
	case kindWString:
		unitSize, perUnit := d.WideForm(n.typ.ROSForm)
		d.Bytes(d.Count("wstring", 0, unitSize/perUnit) * (unitSize / perUnit))
		d.surplus += n.surplus
	default:
		d.Align(n.size)
		d.Bytes(n.size)
	}
}

func (d *decoder) text(n *node) []byte {
	if !n.trims {
		return d.Text(n.bound)
	}
	text := d.Text(0)
	end := int(min(uint64(n.bound), uint64(len(text))))
	for whole := end - utf8.UTFMax; end > max(whole, 0) && end < len(text) && !utf8.RuneStart(text[end]); {
		end--
	}
	return text[:end]
}

func (d *decoder) wideText(n *node, room []byte) []byte {
	bound, start := n.bound, d.Pos
	if n.trims {
		bound = 0
	}
	text := d.AppendWText(room, bound, n.typ.ROSForm)
	d.surplus += n.surplus
	// Fast-CDR's text would be twice as long. Up to 6 bytes of that could pass for padding.
	size := d.Pos - start - wire.Padding(start-d.Origin, 4) - 4
	d.inexact = d.inexact || !n.typ.ROSForm && size > 0 && size <= 6 && d.Left() >= 2 && d.Buf[d.Pos]|d.Buf[d.Pos+1] != 0
	for i, units := 0, uint32(0); n.trims && i < len(text); {
		r, size := utf8.DecodeRune(text[i:])
		units += uint32(utf16.RuneLen(r))
		if units > n.bound {
			return text[:i]
		}
		i += size
	}
	return text
}

// lenient reads a member that takes its default if the writer's value does not fit it.
func (d *decoder) lenient(n *node, p unsafe.Pointer, bounded bool) bool {
	before, depth, steps := d.Input, d.depth, d.tracer.depth()
	if d.part(n.elem, p, bounded) {
		return true
	}
	if !errors.Is(d.Err, wire.ErrBound) && !errors.Is(d.Err, errNoSuchLiteral) {
		return false
	}
	before.Buf = d.Buf // which a stream may have moved
	d.Input, d.depth, d.path = before, depth, errorPath{}
	d.tracer.unwind(steps)
	return d.part(n.alternative, p, bounded) && d.setDefault(n.elem, p, n.members[0].declared)
}

// within runs read for the count values that n leads to, keeping track of the depth if n is recursive.
func (d *decoder) within(n *node, count int, read func() bool) bool {
	if n.levels == 0 || count == 0 {
		return read()
	}
	if !d.options.allowsDepth(d.depth, n) {
		return d.Fail(d.Pos, d.options.tooDeep())
	}
	d.depth += int32(n.levels)
	ok := read()
	d.depth -= int32(n.levels)
	return ok
}

// composite reads a collection, a struct or a union.
func (d *decoder) composite(n *node, p unsafe.Pointer, bounded bool) (ok bool) {
	var outer wire.Scope
	if n.delimited {
		outer, bounded = d.BeginLength(), true
		d.traceWord(RoleDHeader, d.Left(), false)
	}
	switch {
	case d.Err != nil:
	case n.skipped && n.delimited:
		return d.Leave(outer)
	case n.kind == kindSequence:
		ok = d.sequence(n, p)
	case n.kind == kindArray && n.layout.Repr == Slice:
		ok = d.Need(uint64(n.size)*uint64(n.elem.minSize)) && d.slice(n, (*unsafe.Slice)(p), n.size)
	case n.kind == kindArray:
		ok = d.elements(n, p, 0, n.size)
	case n.kind == kindMap:
		ok = d.goMap(n, (*unsafe.Pointer)(p))
	case n.skipped:
		ok = d.within(n, 1, func() bool { return d.record(n, p, bounded) })
	default:
		ok = d.record(n, p, bounded)
	}
	if ok && bounded && n.extensibility != xtypes.Final {
		d.inexact = d.inexact || d.Left() > 0
		d.skipRest()
	}
	return ok && (!n.delimited || d.Filled() && d.Leave(outer))
}

// count reads the length of a sequence or map. It returns how many elements to keep, and how
// many to pass over after those.
func (d *decoder) count(n *node) (kept, trimmed int, ok bool) {
	bound := n.bound
	if n.trims {
		bound = 0
	}
	kept = d.Count(n.noun(), bound, n.elem.minSize)
	if d.Err != nil {
		return 0, 0, false
	}
	d.traceWord(RoleLength, kept, kept == 0 && n.surplus > 0)
	if kept == 0 {
		d.surplus += n.surplus
	}
	ok = n.elem.minSize > 0 || d.chargeEmpty(n.elem, kept)
	if n.trims && uint64(kept) > uint64(n.bound) {
		return int(n.bound), kept - int(n.bound), ok
	}
	return kept, 0, ok
}

func (d *decoder) sequence(n *node, p unsafe.Pointer) bool {
	if n.alternative != nil && !n.trims && !d.IsDelimitedList() {
		n = n.alternative
	}
	count, trimmed, ok := d.count(n)
	switch {
	case !ok:
	case n.skipped: // so there is no slice at p
		ok = d.within(n, count, func() bool { return d.elements(n, p, 0, count) })
	case n.typ.Kind == xtypes.Map:
		s := (*unsafe.Slice)(p)
		ok = d.resize(n, s, count) && d.within(n, count, func() bool { return d.entries(n, s.Data, count) })
	default:
		ok = d.slice(n, (*unsafe.Slice)(p), count)
	}
	return ok && (trimmed == 0 || d.elements(n.alternative, p, count, trimmed))
}

// slice reads count elements into s.
func (d *decoder) slice(n *node, s *unsafe.Slice, count int) bool {
	if count == 0 || n.rows == nil || n.rows.sameBytes.size == 0 {
		return d.resize(n, s, count) && d.within(n, count, func() bool { return d.elements(n, s.Data, 0, count) })
	}
	d.Align(n.rows.sameBytes.align)
	in := d.Bytes(count * n.rows.sameBytes.size)
	if in != nil {
		d.setSameBytes(n, s, unsafe.Base(in), count, d.Pos-len(in))
	}
	return in != nil
}

// elements reads count elements of the collection n into p. Paths number them from first.
func (d *decoder) elements(n *node, p unsafe.Pointer, first, count int) bool {
	switch {
	case count == 0 || n.elem.isNothing():
		return true
	case n.rows == nil:
		for i := range count {
			d.tracer.pushIndex(first + i)
			if !d.value(n.elem, unsafe.Add(p, uintptr(i)*n.stride), false) {
				return d.path.addIndex(first + i)
			}
			d.tracer.pop()
		}
		return true
	case n.rows.sameBytes.size > 0:
		same := n.rows.sameBytes
		d.Align(same.align)
		in := d.Bytes(count * same.size)
		if in != nil {
			same.copy(p, unsafe.Base(in), len(in))
		}
		return in != nil
	}
	c, left := unsafe.HideOf(d).rows(n.rows, d.cursor(p), count)
	if left > 0 {
		return d.path.addIndex(first + count - left)
	}
	d.moveTo(c)
	return true
}

func (d *decoder) flexibleArray(n *node, p unsafe.Pointer) bool {
	if n.elem == nil {
		start := d.Pos
		text, _, _ := bytes.Cut(d.Bytes(d.Left()), []byte{0})
		d.setInputText(n.account, (*string)(p), text, start)
		return d.Within(start, "string", len(text), n.bound)
	}
	count := d.Left() / n.elem.minSize
	return d.Within(d.Pos, "sequence", count, n.bound) && d.slice(n, (*unsafe.Slice)(p), count)
}
