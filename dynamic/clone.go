package dynamic

import (
	"slices"

	"github.com/cdr/cdr/xtypes"
)

// cloneTypes returns a deep copy of each type, given all that they lead to.
func cloneTypes(types []*xtypes.Type) map[*xtypes.Type]*xtypes.Type {
	clones := make(map[*xtypes.Type]*xtypes.Type, len(types))
	for _, t := range types {
		clones[t] = new(*t)
	}
	for _, t := range clones {
		t.Elem, t.Key, t.Base, t.Discriminator = clones[t.Elem], clones[t.Key], clones[t.Base], clones[t.Discriminator]
		t.Dims, t.Literals, t.Bitfields = slices.Clone(t.Dims), slices.Clone(t.Literals), slices.Clone(t.Bitfields)
		t.Members = slices.Clone(t.Members)
		for i := range t.Members {
			m := &t.Members[i]
			m.Type, m.Labels = clones[m.Type], slices.Clone(m.Labels)
			if m.Default != nil {
				m.Default = new(*m.Default)
				m.Default.Elems = slices.Clone(m.Default.Elems)
			}
		}
	}
	return clones
}
