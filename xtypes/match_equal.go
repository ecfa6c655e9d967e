package xtypes

import "fmt"

// requireEqual fails unless the identifiers are equal, at the first part in which they differ.
// Equal complete identifiers imply equal minimal ones, so those decide.
func (m *matcher) requireEqual() {
	var at *place
	r, w := m.readers.root, m.writers.root
	if m.equivalent(r, w) {
		return
	}
	for seen := map[*Type]bool{}; !seen[r]; {
		seen[r] = true
		if step, innerR, innerW := m.firstUnequalPart(r, w); innerR != nil {
			at, r, w = &place{parent: at, step: step}, innerR, innerW
		}
	}
	m.failFor(EqualIdentifiers, at, "%s, and %v needs equal type identifiers", unequalInItself(r, w), m.readers.dialect)
}

// firstUnequalPart returns the first types that r and w have in one place and that differ.
func (m *matcher) firstUnequalPart(r, w *Type) (step string, innerR, innerW *Type) {
	differ := func(r, w *Type) bool { return r != nil && w != nil && !m.equivalent(r, w) }
	switch {
	case r.Kind != w.Kind:
		return "", nil, nil
	case differ(r.Base, w.Base):
		return "", r.Base, w.Base
	case differ(r.Discriminator, w.Discriminator):
		return "._d", r.Discriminator, w.Discriminator
	case differ(r.Key, w.Key):
		return "[key]", r.Key, w.Key
	case differ(r.Elem, w.Elem) && r.Kind == Alias:
		return "", r.Elem, w.Elem
	case differ(r.Elem, w.Elem):
		return "[]", r.Elem, w.Elem
	}
	for i, rm := range r.Members[:min(len(r.Members), len(w.Members))] {
		if wm := w.Members[i]; rm.Name == wm.Name && differ(rm.Type, wm.Type) {
			return "." + rm.Name, rm.Type, wm.Type
		}
	}
	return "", nil, nil
}

func unequalInItself(r, w *Type) string {
	if r.Kind != w.Kind || !r.isDeclared() {
		return fmt.Sprintf("the reader has %s and the writer has %s", brief(r), brief(w))
	}
	if name := firstUnshared(r.Members, w.Members); name != "" {
		return "only the reader has " + name
	}
	if name := firstUnshared(w.Members, r.Members); name != "" {
		return "only the writer has " + name
	}
	return fmt.Sprintf("the reader's %s is not declared as the writer's is", brief(r))
}

// firstUnshared returns the first name among members that the others lack, or "".
func firstUnshared(members, others []Member) string {
	names := byName(others)
	for _, m := range members {
		if names[m.Name] == nil {
			return m.Name
		}
	}
	return ""
}
