package plan

import (
	"cmp"
	"slices"

	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/xtypes"
)

// declaration is a member of a type with its place in memory.
type declaration struct {
	xtypes.Member
	field Field
}

func (c *compiler) record(n *node, s site) {
	declared := declarations(s)
	if s.keyed {
		declared = keyDeclarations(s, declared)
	} else if c.format.IsCDR() {
		n.extensibility = s.typ.Extensibility
	}
	n.kind = kindStruct
	n.delimited = n.extensibility != xtypes.Final && c.format.Encoding == wire.XCDR2
	n.members = make([]member, len(declared))
	for i, d := range declared {
		m := &n.members[i]
		*m = member{
			Field: d.field, position: uint32(i), optional: d.Optional, declared: d.Default,
			header: wire.Member{ID: d.ID, MustUnderstand: d.MustUnderstand},
		}
		if s.keyed && d.Optional {
			c.fail("XTypes forbids an optional member in a key")
		}
		at := s.child(d.Type, d.field.Layout)
		if s.outermost && i == len(declared)-1 && c.isFlexible(at) {
			m.node = c.flexible(at)
		} else {
			m.node = c.below(n, at)
		}
		if c.err != nil {
			c.path.in(m.Name)
			return
		}
		c.addMember(n, i)
	}
	switch {
	case !c.format.IsCDR():
		c.layOutC(n)
	case s.typ.Kind == xtypes.Union:
		indexCases(n, declared)
	}
	if n.extensibility == xtypes.Mutable {
		n.byID = make(map[uint32]int, len(n.members))
		for i := range n.members {
			n.byID[n.members[i].header.ID] = i
		}
	}
}

// declarations lists a struct's members, or a union's discriminator and cases.
func declarations(s site) []declaration {
	members := s.typ.AllMembers()
	if s.typ.Kind == xtypes.Union {
		discriminator := xtypes.Member{Type: s.typ.Discriminator, Key: s.typ.DiscriminatorKey, MustUnderstand: true}
		members = append([]xtypes.Member{discriminator}, members...)
	}
	declared := make([]declaration, len(members))
	for i, m := range members {
		declared[i] = declaration{m, s.layout.Fields[i]}
	}
	return declared
}

// keyDeclarations picks the members that make up a key (DDS-XTypes 1.3, 7.6.8).
func keyDeclarations(s site, all []declaration) []declaration {
	keys := slices.DeleteFunc(slices.Clone(all), func(d declaration) bool { return !d.Key })
	if len(keys) == 0 && !s.outermost {
		keys = all
	}
	if s.typ.Kind == xtypes.Struct {
		slices.SortFunc(keys, func(a, b declaration) int { return cmp.Compare(a.ID, b.ID) })
	}
	return keys
}

// addMember completes n.members[i], whose node is compiled.
func (c *compiler) addMember(n *node, i int) {
	m := &n.members[i]
	if m.inline = m.node; m.optional {
		m.inline = &node{kind: kindOptional, members: n.members[i : i+1], minSize: 1, layout: &Layout{}}
		c.all = append(c.all, m.inline)
	}
	// A pointer still being built has no target yet, and is not to a scalar.
	target := m.node
	for target != nil && target.kind == kindPointer {
		target = target.elem
	}
	if target != nil && target.kind <= kindBool {
		m.scalarSize = target.size
	} else if m.node.kind == kindTime {
		m.scalarSize = m.node.typ.ScalarSize()
	}
}

// indexCases makes n a union, unless a key left it no more than its discriminator.
func indexCases(n *node, declared []declaration) {
	if len(declared) == 0 {
		return
	}
	n.kind, n.byValue = kindUnion, map[int64]int{}
	for i, d := range declared {
		for _, label := range d.Labels {
			n.byValue[label] = i
		}
		if d.DefaultCase {
			n.defaultCase = i
		}
	}
}
