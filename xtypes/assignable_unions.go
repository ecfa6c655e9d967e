package xtypes

import (
	"cmp"
	"slices"
)

// cases tells which member of a union a discriminator selects.
type cases struct {
	labelled map[int64]*Member
	fallback *Member
}

func casesOf(t *Type) cases {
	c := cases{labelled: map[int64]*Member{}}
	for i := range t.Members {
		for _, label := range t.Members[i].Labels {
			c.labelled[label] = &t.Members[i]
		}
		if t.Members[i].DefaultCase {
			c.fallback = &t.Members[i]
		}
	}
	return c
}

// pairCases calls visit with the members that the labels of either union, and then
// their default, select in the two. One of them may be nil.
func pairCases(r, w *Type, visit func(rm, wm *Member)) {
	readers, writers := casesOf(r), casesOf(w)
	seen := map[[2]*Member]bool{{}: true}
	once := func(rm, wm *Member) {
		if both := [2]*Member{rm, wm}; !seen[both] {
			seen[both] = true
			visit(rm, wm)
		}
	}
	for _, member := range slices.Concat(r.Members, w.Members) {
		for _, label := range member.Labels {
			once(cmp.Or(readers.labelled[label], readers.fallback), cmp.Or(writers.labelled[label], writers.fallback))
		}
	}
	once(readers.fallback, writers.fallback)
}

func (m *matcher) compareUnions(at *place, r, w *Type, v view) {
	m.compare(at.member("_d"), r.Discriminator, w.Discriminator, withKeys, true)
	if v == withKeys && r.DiscriminatorKey != w.DiscriminatorKey {
		m.fail(at.member("_d"), "it is part of the key only in the %s", side(r.DiscriminatorKey))
	}
	m.compareNames(at, r.Members, w.Members)
	pairCases(r, w, func(rm, wm *Member) {
		if rm != nil && wm != nil {
			m.compare(at.member(rm.Name), rm.Type, wm.Type, withKeys, false)
		}
	})
	readers, writers := casesOf(r), casesOf(w)
	if r.Extensibility == Final {
		m.requireLabels(at, "reader", r, writers)
		m.requireLabels(at, "writer", m.binding(w, r), readers)
		return
	}
	for label := range readers.labelled {
		if writers.labelled[label] != nil {
			return
		}
	}
	if !m.equivalent(r, w) {
		m.fail(at, "the unions have no label in common")
	}
}

// binding returns what the reader's final union must have of the writer's, which is all
// of it unless the judge lets cases or labels follow.
func (m *matcher) binding(w, r *Type) *Type {
	if !m.judge.Has(AddedLabel) {
		return w
	}
	readers, needed := byID(r.Members), &Type{}
	for _, wm := range w.Members {
		if rm := readers[wm.ID]; rm != nil {
			wm.Labels = wm.Labels[:min(len(wm.Labels), len(rm.Labels))]
		} else if m.judge.Has(AddedCase) {
			continue
		}
		needed.Members = append(needed.Members, wm)
	}
	return needed
}

// requireLabels checks that the other union has each label of the final union t.
func (m *matcher) requireLabels(at *place, side string, t *Type, other cases) {
	for _, member := range t.Members {
		if member.DefaultCase && other.fallback == nil {
			m.fail(at.member(member.Name), "only the %s has a default case, and the union is final", side)
		}
		for _, label := range member.Labels {
			if other.labelled[label] == nil {
				m.fail(at.member(member.Name), "only the %s has the label %d, and the union is final", side, label)
			}
		}
	}
}
