package xtypes

import (
	"bytes"
	"maps"
	"slices"
)

// In the rules of assignability, r is the reader's type and w the writer's.

// compare checks that r is assignable from w, strongly if asked.
func (m *matcher) compare(at *place, r, w *Type, v view, strongly bool) {
	r, w = r.Resolve(), w.Resolve()
	if strongly {
		m.requireEnd(at, r, w)
	}
	for m.compareOutermost(at, r, w, v) {
		at, r, w, v = &place{parent: at, step: "[]"}, r.Elem.Resolve(), w.Elem.Resolve(), withKeys
		if !strongly { // Elements are always compared strongly, and once covers all levels.
			m.requireEnd(at, r, w)
			strongly = true
		}
	}
}

// requireEnd is what strong assignability adds: a reader can find the end of a
// value unlike its own only if the value is delimited, which a final one is not.
func (m *matcher) requireEnd(at *place, r, w *Type) {
	leaf := w
	for leaf.Elem != nil {
		leaf = leaf.Elem
	}
	delimited := leaf.Kind != Struct && leaf.Kind != Union || leaf.Extensibility != Final
	if !delimited && !m.equivalent(r, w) {
		m.undelimited = append(m.undelimited, placedPair{at, pair{reader: r, writer: w}})
	}
}

// equivalent reports whether r and w have the same minimal identifier.
func (m *matcher) equivalent(r, w *Type) bool {
	if r.isDeclared() && w.isDeclared() {
		return m.readers.ids[r] == m.writers.ids[w]
	}
	return bytes.Equal(m.readers.identifier(r), m.writers.identifier(w))
}

// compareOutermost reports whether r and w have elements that remain to be compared.
func (m *matcher) compareOutermost(at *place, r, w *Type, v view) bool {
	m.steps -= int64(1 + len(w.Dims))
	if m.steps < 0 {
		return false
	}
	if r.Kind != w.Kind {
		if !holdsBitmask(r, w) && !holdsBitmask(w, r) {
			m.failTypes(at, r, w)
		}
		return false
	}
	switch r.Kind {
	case String, WString:
		if r.ROSForm != w.ROSForm {
			m.fail(at, "only one wstring has ROS 2's form, 4 bytes a unit")
		}
		if m.CheckStringBounds {
			m.compareBounds(at, r, w)
		}
	case Sequence, Map:
		if m.CheckSequenceBounds {
			m.compareBounds(at, r, w)
		}
		if r.Kind == Map {
			m.compare(&place{parent: at, step: "[key]"}, r.Key, w.Key, withKeys, false)
		}
	case Array:
		if !slices.Equal(r.Dims, w.Dims) {
			m.failTypes(at, r, w)
		}
	case Bitmask:
		if r.BitBound != w.BitBound {
			m.fail(at, "the bit bound is %d in the reader and %d in the writer", r.BitBound, w.BitBound)
		}
	case Bitset:
		if r.ScalarSize() != w.ScalarSize() || !m.equivalent(r, w) {
			m.fail(at, "the fields of the bitsets differ")
		}
	case Opaque:
		if r.Name != w.Name {
			m.fail(at, "%s and %s write their own bytes, which cannot be compared", brief(r), brief(w))
		}
	case Enum, Struct, Union:
		m.enqueue(at, pair{r, w, v})
	}
	return r.Elem != nil
}

// holdsBitmask reports whether t is the unsigned integer of a bitmask's size.
func holdsBitmask(t, mask *Type) bool {
	return mask.Kind == Bitmask && t.Kind.IsInteger() && !t.Kind.IsSigned() && t.Kind != Octet &&
		t.ScalarSize() == mask.ScalarSize()
}

func (m *matcher) failTypes(at *place, r, w *Type) {
	m.fail(at, "the reader has %s and the writer has %s", brief(r), brief(w))
}

// brief spells a type for a message, or just its kind if the spelling may be long.
func brief(t *Type) string {
	if t.Name != "" {
		return t.Kind.String() + " " + t.Name
	}
	if plainDepth(t) > 8 {
		return t.Kind.String()
	}
	return t.String()
}

func (m *matcher) compareBounds(at *place, r, w *Type) {
	if r.Bound != 0 && (w.Bound == 0 || w.Bound > r.Bound) {
		m.fail(at, "the reader's %s holds less than the writer's %s", brief(r), brief(w))
	}
}

func (m *matcher) enqueue(at *place, p pair) {
	if p.reader.Kind == Enum && p.view == withoutKeys {
		p.view = withKeys
	}
	if !m.queued[p] {
		m.queued[p] = true
		m.queue = append(m.queue, placedPair{at, p})
	}
}

func (m *matcher) compareDeclared(at *place, p pair) {
	r, w := p.reader, p.writer
	m.steps -= ownParts(r) + ownParts(w)
	if r.Extensibility != w.Extensibility {
		m.fail(at, "the reader's %s is %v and the writer's is %v", brief(r), r.Extensibility, w.Extensibility)
	}
	switch {
	case r.Kind == Enum:
		m.compareEnums(at, r, w, p.view)
	case r.Kind == Union && p.view == asKey:
		m.compareUnionKeys(at, r, w)
	case r.Kind == Union:
		m.compareUnions(at, r, w, p.view)
	case p.view == asKey:
		m.compareStructKeys(at, r, w)
	default:
		m.compareStructs(at, r, w, p.view)
	}
}

// indexBy maps a key of each item to the item.
func indexBy[K comparable, T any](items []T, key func(*T) K) map[K]*T {
	index := make(map[K]*T, len(items))
	for i := range items {
		index[key(&items[i])] = &items[i]
	}
	return index
}

func byID(members []Member) map[uint32]*Member {
	return indexBy(members, func(m *Member) uint32 { return m.ID })
}

func byName(members []Member) map[string]*Member {
	return indexBy(members, func(m *Member) string { return m.Name })
}

func (m *matcher) compareEnums(at *place, r, w *Type, v view) {
	byValue := m.judge.Has(EnumValues)
	if r.ScalarSize() != w.ScalarSize() && !byValue {
		m.fail(at, "the enum takes %d bits in the reader and %d in the writer", 8*r.ScalarSize(), 8*w.ScalarSize())
	}
	value, name := func(l *Literal) int32 { return l.Value }, func(l *Literal) string { return l.Name }
	readerValues, readerNames := indexBy(r.Literals, value), indexBy(r.Literals, name)
	last := slices.Max(slices.Collect(maps.Keys(readerValues)))
	for _, l := range w.Literals {
		sameValue, sameName := readerValues[l.Value], readerNames[l.Name]
		if byValue && sameValue == nil {
			sameName = nil
		}
		switch {
		case sameName != nil && sameName != sameValue:
			m.fail(at, "%s is %d in the reader and %d in the writer", l.Name, sameName.Value, l.Value)
		case sameValue != sameName:
			m.fail(at, "%d is %s in the reader and %s in the writer", l.Value, sameValue.Name, l.Name)
		case sameValue == nil && r.Extensibility == Final:
			m.fail(at, "only the writer has %s, and the enum is final", l.Name)
		case sameValue == nil && v == asKey && (!byValue || l.Value < last):
			m.fail(at, "only the writer has %s, and the enum is a key", l.Name)
		}
	}
	writerValues, writerNames := indexBy(w.Literals, value), indexBy(w.Literals, name)
	for _, l := range r.Literals {
		if r.Extensibility == Final && writerValues[l.Value] == nil && writerNames[l.Name] == nil {
			m.fail(at, "only the reader has %s, and the enum is final", l.Name)
		}
	}
}

// compareNames checks that names and ids pair the members in the same way.
func (m *matcher) compareNames(at *place, r, w []Member) {
	if m.IgnoreMemberNames {
		return
	}
	ids, names := byID(w), byName(w)
	for _, rm := range r {
		switch sameID, sameName := ids[rm.ID], names[rm.Name]; {
		case sameID == nil && m.judge.Has(MovedMember):
		case sameName != nil && sameName != sameID:
			m.fail(at.member(rm.Name), "its id is %d in the reader and %d in the writer", rm.ID, sameName.ID)
		case sameID != sameName:
			m.fail(at.member(rm.Name), "the writer's member with id %d is named %s", rm.ID, sameID.Name)
		}
	}
}

func (m *matcher) compareStructs(at *place, r, w *Type, v view) {
	readers, writers := r.AllMembers(), w.AllMembers()
	m.compareNames(at, readers, writers)
	readerIDs, writerIDs := byID(readers), byID(writers)
	inOrder, common := r.Extensibility != Mutable && w.Extensibility != Mutable, false
	for i, rm := range readers {
		here, wm := at.member(rm.Name), writerIDs[rm.ID]
		if inOrder && i < len(writers) && writers[i].ID != rm.ID {
			m.fail(here, "the writer has %s (id %d) in its place, and members of %v structs keep their order",
				writers[i].Name, writers[i].ID, r.Extensibility)
		}
		if wm == nil {
			m.checkLoneMember(here, "reader", &rm, r.Extensibility)
			continue
		}
		common = true
		if !inOrder {
			m.compare(here, rm.Type, wm.Type, withoutKeys, false)
			continue
		}
		if rm.Optional != wm.Optional {
			m.fail(here, "it is optional only in the %s", side(rm.Optional))
		}
		m.compare(here, rm.Type, wm.Type, withKeys, true)
	}
	for _, wm := range writers {
		if readerIDs[wm.ID] == nil {
			m.checkLoneMember(at.member(wm.Name), "writer", &wm, w.Extensibility)
		}
	}
	if !common && !m.equivalent(r, w) {
		m.fail(at, "the structs have no member id in common")
	}
	switch {
	case v == withKeys && m.judge.Has(MovedKey):
		m.compareMovableKeys(at, readers, writers)
	case v == withKeys:
		m.compareKeyMembers(at, declaredKeys(readers), declaredKeys(writers))
	}
}

func side(reader bool) string {
	if reader {
		return "reader"
	}
	return "writer"
}

func (m *matcher) checkLoneMember(at *place, side string, member *Member, e Extensibility) {
	switch {
	case e == Final:
		m.fail(at, "only the %s has it, and the struct is final", side)
	case member.MustUnderstand && !member.Optional:
		m.fail(at, "only the %s has it, and it must be understood", side)
	}
}
