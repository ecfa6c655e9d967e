package xtypes

import (
	"slices"
	"strconv"
	"strings"
)

// withTypedefs returns root, or a copy in which each array directly inside a
// sequence or map has a typedef. IDL cannot do without one, and a typedef is part of
// a type's identity, so it gets the name that package idl prints.
//
// With share set, an anonymous type that many members use is copied once and named
// after the first, which keeps the result as small as root.
func withTypedefs(root *Type, share bool) *Type {
	all := root.Reachable()
	if !slices.ContainsFunc(all, holdsBareArray) {
		return root
	}
	c := typedefCopier{share: share, copies: map[*Type]*Type{}, taken: map[string]bool{}}
	for _, t := range all {
		c.taken[strings.ToLower(t.Name)] = true
	}
	return c.copy(root, "Unnamed")
}

func holdsBareArray(t *Type) bool { return t.Kind != Alias && t.Elem != nil && t.Elem.Kind == Array }

type typedefCopier struct {
	share  bool
	copies map[*Type]*Type
	taken  map[string]bool // in lower case, since IDL names may not differ in case alone
}

func (c *typedefCopier) copy(t *Type, place string) *Type {
	if t == nil || t.Kind < Alias {
		return t
	}
	if known := c.copies[t]; known != nil {
		return known
	}
	result := new(*t)
	if t.isDeclared() || c.share {
		c.copies[t] = result
	}
	if t.Name != "" {
		place = t.Name
	}
	result.Base, result.Elem = c.copy(t.Base, place), c.copy(t.Elem, place)
	if holdsBareArray(t) {
		result.Elem = &Type{Kind: Alias, Name: c.unused(place + "_array"), Elem: result.Elem}
	}
	result.Members = slices.Clone(t.Members)
	for i, m := range t.Members {
		result.Members[i].Type = c.copy(m.Type, place+"_"+m.Name)
	}
	return result
}

func (c *typedefCopier) unused(stem string) string {
	name := stem
	for n := 2; c.taken[strings.ToLower(name)]; n++ {
		name = stem + strconv.Itoa(n)
	}
	c.taken[strings.ToLower(name)] = true
	return name
}
