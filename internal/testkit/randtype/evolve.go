package randtype

import (
	"slices"

	"github.com/cdr/cdr/xtypes"
)

// Evolve returns another version of t, under new names, such that each version
// reads the other's XCDR2. Appendable structs gain or lose members at their end;
// mutable ones gain, lose and reorder them. Keys and must-understand members stay.
func (g *Generator) Evolve(t *xtypes.Type) *xtypes.Type {
	g.finished = nil
	return g.evolve(t, map[*xtypes.Type]*xtypes.Type{})
}

func (g *Generator) evolve(t *xtypes.Type, versions map[*xtypes.Type]*xtypes.Type) *xtypes.Type {
	if t == nil || t.Kind < xtypes.Alias {
		return t
	}
	if versions[t] != nil {
		return versions[t]
	}
	next := *t
	versions[t] = &next
	if t.Name != "" {
		next.Name = t.Name + g.name("v")
	}
	next.Elem = g.evolve(t.Elem, versions)
	// A change to a base would fall in the middle of the derived type, so the new
	// version holds the inherited members itself.
	next.Base, next.Members = nil, slices.Clone(t.AllMembers())
	for i, m := range next.Members {
		next.Members[i].Type = g.evolve(m.Type, versions)
	}
	if t.Kind == xtypes.Struct && t.Extensibility != xtypes.Final {
		g.changeMembers(&next)
	}
	return &next
}

func (g *Generator) changeMembers(t *xtypes.Type) {
	defer g.begin(t)()
	isMutable, old := t.Extensibility == xtypes.Mutable, len(t.Members)
	grows := g.oneIn(2)
	if grows {
		for range g.between(1, 2) {
			g.add(t, g.structMember(t, 1))
		}
	}
	if old > 1 && (isMutable || !grows) {
		lost := old - 1
		if isMutable {
			lost = g.rand.IntN(old)
		}
		if m := t.Members[lost]; !m.Key && !m.MustUnderstand {
			t.Members = slices.Delete(t.Members, lost, lost+1)
		}
	}
	if isMutable {
		g.rand.Shuffle(len(t.Members), func(i, j int) { t.Members[i], t.Members[j] = t.Members[j], t.Members[i] })
	}
}
