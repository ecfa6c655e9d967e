package xtypes

import (
	"cmp"
	"slices"
)

// isDeclared reports whether t has a TypeObject of its own. The identifier of any
// other type spells it out.
func (t *Type) isDeclared() bool { return t.Kind >= Enum && t.Kind <= Alias || t.Kind >= Struct }

// catalog lists the declared types of a valid graph and finds its cycles.
type catalog struct {
	root    *Type
	dialect Dialect
	// standIn maps a copy of a type to the one that is listed in its place.
	standIn map[*Type]*Type
	// types are in the order in which a depth-first walk meets them, as in idlc's output.
	types []*Type
	// components are strongly connected, each after those that it refers to.
	components []component

	// The state of Tarjan's algorithm.
	index map[*Type]int // from 1; finished once the type is in a component
	stack []*Type
}

type component struct {
	types     []*Type // by name
	recursive bool
}

const finished = -1

func newCatalog(root *Type, standIn map[*Type]*Type, d Dialect) *catalog {
	c := &catalog{root: root, dialect: d, standIn: standIn, index: map[*Type]int{}}
	c.visit(root)
	return c
}

func (c *catalog) listed(t *Type) *Type { return cmp.Or(c.standIn[t], t) }

// visit returns the least index of an unfinished type that t leads to, or finished.
func (c *catalog) visit(t *Type) int {
	if !t.isDeclared() {
		return c.visitChildren(t)
	}
	t = c.listed(t)
	if c.index[t] != 0 {
		return c.index[t]
	}
	c.types = append(c.types, t)
	index, bottom := len(c.types), len(c.stack)
	c.index[t], c.stack = index, append(c.stack, t)
	low := c.visitChildren(t)
	if low != finished && low < index {
		return low
	}
	types := slices.Clone(c.stack[bottom:])
	c.stack = c.stack[:bottom]
	for _, member := range types {
		c.index[member] = finished
	}
	slices.SortStableFunc(types, func(a, b *Type) int { return cmp.Compare(a.Name, b.Name) })
	c.components = append(c.components, component{types, low == index})
	return finished
}

func (c *catalog) visitChildren(t *Type) int {
	low := finished
	for child := range t.Children() {
		if t.Kind == Bitset {
			break // Its TypeObject repeats the fields of its base.
		}
		if reached := c.visit(child); reached != finished && (low == finished || reached < low) {
			low = reached
		}
	}
	return low
}

// identities holds the identifiers and TypeObjects of a catalog's types.
type identities struct {
	*catalog
	equivalence Equivalence
	ids         map[*Type]hashID
	objects     map[*Type][]byte
}

// identify hashes each component, as XTypes 1.3, 7.3.4.9 describes.
func (c *catalog) identify(e Equivalence) *identities {
	s := &identities{c, e, make(map[*Type]hashID, len(c.types)), make(map[*Type][]byte, len(c.types))}
	for _, group := range c.components {
		if !group.recursive {
			t := group.types[0]
			s.objects[t] = s.serialize(t)
			s.ids[t] = hashID{equivalence: e, hash: hashOf(s.objects[t])}
			continue
		}
		draft := s.serializeComponent(group.types, equivalenceHash{})
		s.serializeComponent(group.types, componentHash(componentSequence(draft)))
	}
	return s
}

func (s *identities) serializeComponent(types []*Type, hash equivalenceHash) [][]byte {
	for i, t := range types {
		s.ids[t] = hashID{s.equivalence, hash, uint32(len(types)), uint32(i + 1)}
	}
	objects := make([][]byte, len(types))
	for i, t := range types {
		objects[i] = s.serialize(t)
		s.objects[t] = objects[i]
	}
	return objects
}

// serialize returns the TypeObject of a declared type.
func (s *identities) serialize(t *Type) []byte {
	w := newObjectWriter(s)
	w.typeObject(t)
	return slices.Clip(w.Written())
}

// identifier returns the serialized TypeIdentifier of any type.
func (s *identities) identifier(t *Type) []byte {
	w := newObjectWriter(s)
	w.identifier(t, Discard)
	return slices.Clip(w.Written())
}
