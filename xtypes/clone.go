package xtypes

import "slices"

// Clone returns a deep copy of t.
func (t *Type) Clone() *Type { return t.Clones()[t] }

// Clones is Clone, and returns the copy of t and that of each type it leads to.
func (t *Type) Clones() map[*Type]*Type {
	clones := map[*Type]*Type{}
	for _, part := range t.Reachable() {
		clones[part] = new(*part)
	}
	for _, t := range clones {
		t.Elem, t.Key, t.Base, t.Discriminator = clones[t.Elem], clones[t.Key], clones[t.Base], clones[t.Discriminator]
		t.Dims, t.Literals, t.Bitfields = slices.Clone(t.Dims), slices.Clone(t.Literals), slices.Clone(t.Bitfields)
		t.Members = slices.Clone(t.Members)
		for i := range t.Members {
			m := &t.Members[i]
			m.Type, m.Labels = clones[m.Type], slices.Clone(m.Labels)
			m.Default, m.Min, m.Max = m.Default.clone(), m.Min.clone(), m.Max.clone()
		}
	}
	return clones
}

func (v *Value) clone() *Value {
	if v == nil {
		return nil
	}
	clone := *v
	clone.Elems = slices.Clone(v.Elems)
	return &clone
}
