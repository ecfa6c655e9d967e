package plan

import (
	"bytes"
	std "unsafe"

	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/unsafe"
	"github.com/cdr/cdr/xtypes"
)

// value reads a value of n into p. Like every step of the walker, it returns false after
// an error, having added its part of the path.
func (d *decoder) value(n *node, p unsafe.Pointer) bool {
	switch n.kind {
	case kindPointer:
		target := d.target(n, p)
		return target != nil && d.part(n.elem, target)
	case kindOptional:
		return d.optional(&n.members[0], p)
	case kindTail:
		return d.bounded(n.elem, p)
	case kindRest:
		return d.rest(n, p)
	case kindArray, kindSequence, kindMap, kindStruct, kindUnion:
		return d.composite(n, p, false)
	}
	start := d.Pos
	if d.simple(n, p); d.tracer != nil && d.Err == nil {
		d.traceValue(n, p, start)
	}
	return d.Err == nil
}

// part reads one value by the faster of its program and the walker.
func (d *decoder) part(n *node, p unsafe.Pointer) bool {
	if len(n.ops) == 0 || n.ops[0].code != opWalk {
		return d.runOne(n.ops, p)
	}
	return d.value(n, p)
}

// simple reads a value that has no parts.
func (d *decoder) simple(n *node, p unsafe.Pointer) {
	switch n.kind {
	case kindNumber:
		storeBits(p, n.layout.Size, d.Uint(n.size))
	case kindRanged, kindEnum:
		d.integer(n, p)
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
		d.setInputText((*string)(p), d.Text(n.bound))
	case kindWString:
		var room [128]byte
		d.setText((*string)(p), d.AppendWText(room[:0], n.bound, n.typ.ROSForm))
	case kindChars:
		d.setInputText((*string)(p), d.Chars(n.size))
	case kindBlank:
		d.Bytes(n.size)
	case kindTime:
		readTime(&d.Input, n, p)
	case kindCustom:
		d.custom(n, p)
	}
}

func (d *decoder) integer(n *node, p unsafe.Pointer) {
	v := integer{extend(d.Uint(n.size), n.size, n.signed), n.signed}
	if n.kind == kindEnum && !n.isValue(int64(v.bits)) && n.size < 4 && n.isValue(int64(extend(v.bits, n.size, false))) {
		v.bits = extend(v.bits, n.size, false) // a narrow enum with values at both ends
	}
	err := n.checkEnum(v)
	if err == nil && d.Err == nil {
		err = n.store(p, v)
	}
	if err != nil {
		d.Fail(d.Pos-n.size, err)
	}
}

// composite reads a collection, a struct or a union. An open-ended type can differ from
// the writer's only if it is bounded: if it ends where the input's scope ends.
func (d *decoder) composite(n *node, p unsafe.Pointer, bounded bool) (ok bool) {
	if n.recursive && !d.descend() {
		return false
	}
	var outer wire.Scope
	if n.delimited {
		if outer = d.BeginLength(); d.Err != nil {
			return false
		}
		d.traceWord(RoleDHeader, d.Left())
	}
	switch bounded = bounded || n.delimited; {
	case n.kind == kindSequence:
		ok = d.sequence(n, (*unsafe.Slice)(p))
	case n.kind == kindArray && n.layout.Repr == Array:
		ok = d.elements(n, p, n.size)
	case n.kind == kindArray:
		ok = d.Need(uint64(n.size)*uint64(n.elem.minSize)) && d.slice(n, (*unsafe.Slice)(p), n.size)
	case n.kind == kindMap:
		ok = d.goMap(n, (*unsafe.Pointer)(p))
	case n.extensibility == xtypes.Mutable && n.body != nil:
		ok = d.mutableBody(n, p)
	case n.extensibility == xtypes.Mutable:
		ok = d.mutable(n, p, 0)
	case n.kind == kindUnion:
		ok = d.union(n, p, bounded)
	case bounded:
		ok = d.runOne(n.evolving, p)
	default:
		ok = d.runOne(n.body, p)
	}
	if ok && bounded && n.extensibility != xtypes.Final {
		d.skipRest()
	}
	if n.recursive {
		d.depth--
	}
	return ok && (!n.delimited || d.LeaveFull(outer))
}

func (d *decoder) descend() bool {
	d.depth++
	return d.depth <= d.options.maxDepth || d.Fail(d.Pos, tooDeep(d.options.maxDepth))
}

// count reads the length of a sequence or map whose entries take at least minSize bytes.
func (d *decoder) count(n *node, minSize int) (count int, ok bool) {
	if count = d.Count(n.noun(), n.bound, minSize); d.Err != nil {
		return 0, false
	}
	d.traceWord(RoleLength, count)
	return count, minSize > 0 || d.chargeEmpty(n.elem, count)
}

func (d *decoder) sequence(n *node, s *unsafe.Slice) bool {
	if n.bare != nil && !d.IsDelimitedList() {
		n = n.bare
	}
	count, ok := d.count(n, n.elem.minSize)
	return ok && d.slice(n, s, count)
}

// slice reads count elements into s.
func (d *decoder) slice(n *node, s *unsafe.Slice, count int) bool {
	dense := n.elem.dense
	if count == 0 || dense.size == 0 || dense.width > 0 {
		return d.resize(n, s, count) && d.elements(n, s.Data, count)
	}
	d.Align(dense.align)
	in := d.Bytes(count * dense.size)
	if in != nil {
		d.setDense(n, s, unsafe.Base(in), count)
	}
	return in != nil
}

// elements reads count elements of the collection n, the first of them into p.
func (d *decoder) elements(n *node, p unsafe.Pointer, count int) bool {
	if count == 0 {
		return true
	}
	if dense := n.elem.dense; dense.size > 0 {
		d.Align(dense.align)
		in := d.Bytes(count * dense.size)
		if in != nil {
			dense.copy(p, unsafe.Base(in), len(in))
		}
		return in != nil
	}
	steady := n.elem.steady
	lead := steady.leadIn(d.Pos-d.Origin, count)
	if lead > 0 && !d.eachFrom(n, p, 0, lead) {
		return false
	}
	if lead == count {
		return true
	}
	rest, shift := unsafe.Add(p, uintptr(lead)*n.stride), wire.Padding(d.Pos-d.Origin, steady.first)-steady.lead
	size := uint64(steady.sizeOf(count-lead)) + uint64(shift)
	if d.Has(size) && steady.Decode.Move(rest, std.Add(unsafe.Base(d.Buf), d.Pos+shift), count-lead) {
		d.Pos += int(size)
		return true
	}
	// Something is wrong, and going one by one finds what.
	return d.Err == nil && d.eachFrom(n, rest, lead, count)
}

// eachFrom reads the elements from first up to count, the first of them into p.
func (d *decoder) eachFrom(n *node, p unsafe.Pointer, first, count int) bool {
	if d.tracer != nil {
		return d.traceElements(n, p, count)
	}
	if first == count || len(n.elem.ops) == 0 {
		return true
	}
	left := d.run(&n.elem.ops[0], p, count-first, n.stride)
	return left == 0 || d.path.at(count-left)
}

// rest reads a flexible array member.
func (d *decoder) rest(n *node, p unsafe.Pointer) bool {
	if n.elem == nil {
		start := d.Pos
		text, _, _ := bytes.Cut(d.Bytes(d.Left()), []byte{0})
		d.setInputText((*string)(p), text)
		return d.Within(start, "string", len(text), n.bound)
	}
	count := d.Left() / n.elem.minSize
	return d.Within(d.Pos, "sequence", count, n.bound) && d.slice(n, (*unsafe.Slice)(p), count)
}

func (d *decoder) goMap(n *node, m *unsafe.Pointer) bool {
	count, ok := d.count(n, saturate(int64(n.key.minSize)+int64(n.elem.minSize)))
	if !ok || count > 0 && !d.charge(count, 2*(n.key.layout.Size+n.stride)) { // maps keep spare slots
		return false
	}
	if *m = n.mapType.Emptied(*m, count); count == 0 {
		return true
	}
	entry := n.mapType.Scratch(1)
	defer n.mapType.Release(entry)
	key, value := entry.Key(0), entry.Value(0)
	for i := range count {
		start := d.Pos
		if !d.part(n.key, key) || !d.part(n.elem, value) {
			return d.path.at(i)
		}
		if n.mapType.Set(*m, key, value); n.mapType.Len(*m) != i+1 {
			d.Fail(start, wire.Errorf(wire.ErrInvalid, "map has the same key twice"))
			return d.path.at(i)
		}
		entry.Clear() // the map now holds what the entry pointed to
	}
	return true
}
