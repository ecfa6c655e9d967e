package xtypes

import (
	"slices"
	"strconv"
	"strings"
)

const unnamed = "Unnamed"

// WithNames returns copies of valid types in which everything that IDL must declare
// has a name. An array directly inside a sequence or map gets a typedef, as does a
// root that is only a primitive or a collection. A struct, union or enum without a
// name is named after the member that holds it.
func WithNames(types []*Type) []*Type {
	n := newNamer(reachable(types...))
	n.nameAll = true
	named := make([]*Type, len(types))
	for i, t := range types {
		named[i] = n.copy(t, unnamed)
		if named[i].Name == "" {
			named[i] = n.typedef(named[i], unnamed)
		}
	}
	return named
}

// withTypedefs returns root, or a copy with only the typedefs that [WithNames] gives
// to arrays. They are part of a type's identity.
//
// With share set, an anonymous type that many members use is copied once and named
// after the first, which keeps the result as small as root.
func withTypedefs(root *Type, share bool) *Type {
	all := root.Reachable()
	if !slices.ContainsFunc(all, holdsBareArray) {
		return root
	}
	n := newNamer(all)
	n.share = share
	return n.copy(root, unnamed)
}

func holdsBareArray(t *Type) bool { return t.Kind != Alias && t.Elem != nil && t.Elem.Kind == Array }

// namer copies a type graph, and names what IDL cannot spell without a name.
type namer struct {
	share, nameAll bool
	copies         map[*Type]*Type
	taken          map[string]bool // in lower case, since IDL names may not differ in case alone
}

func newNamer(all []*Type) *namer {
	n := &namer{copies: map[*Type]*Type{}, taken: map[string]bool{}}
	for _, t := range all {
		n.taken[strings.ToLower(t.Name)] = true
	}
	return n
}

func (n *namer) copy(t *Type, place string) *Type {
	if t == nil || t.Kind < Alias && !n.nameAll {
		return t
	}
	if known := n.copies[t]; known != nil {
		return known
	}
	c := new(*t)
	if t.isDeclared() || n.share {
		n.copies[t] = c
	}
	switch {
	case !t.isDeclared():
		c.Name = ""
	case t.Name != "":
		place = t.Name
	case n.nameAll && t.Kind != Opaque:
		place = n.unused(place)
		c.Name = place
	}
	c.Base, c.Discriminator = n.copy(t.Base, place+"_base"), n.copy(t.Discriminator, place+"_kind")
	c.Key, c.Elem = n.copy(t.Key, place+"_key"), n.copy(t.Elem, place)
	if holdsBareArray(t) {
		c.Elem = n.typedef(c.Elem, place+"_array")
	}
	c.Members = slices.Clone(t.Members)
	for i, m := range t.Members {
		c.Members[i].Type = n.copy(m.Type, place+"_"+m.Name)
	}
	return c
}

func (n *namer) typedef(t *Type, stem string) *Type {
	return &Type{Kind: Alias, Name: n.unused(stem), Elem: t}
}

func (n *namer) unused(stem string) string {
	name := stem
	for i := 2; n.taken[strings.ToLower(name)]; i++ {
		name = stem + strconv.Itoa(i)
	}
	n.taken[strings.ToLower(name)] = true
	return name
}
