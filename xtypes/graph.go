package xtypes

import (
	"iter"
	"slices"
	"strings"
)

// Children yields the types that t refers to directly, in declaration order.
func (t *Type) Children() iter.Seq[*Type] {
	return func(yield func(*Type) bool) {
		for _, c := range [...]*Type{t.Base, t.Discriminator, t.Key, t.Elem} {
			if c != nil && !yield(c) {
				return
			}
		}
		for i := range t.Members {
			if c := t.Members[i].Type; c != nil && !yield(c) {
				return
			}
		}
	}
}

// Reachable returns t and every type that it depends on, each once, nearest first.
func (t *Type) Reachable() []*Type { return reachable(t) }

func reachable(roots ...*Type) (all []*Type) {
	seen := map[*Type]bool{}
	add := func(t *Type) {
		if !seen[t] {
			seen[t] = true
			all = append(all, t)
		}
	}
	for _, t := range roots {
		add(t)
	}
	for i := 0; i < len(all); i++ {
		for c := range all[i].Children() {
			add(c)
		}
	}
	return all
}

// Schema is what an IDL or .msg text declares.
type Schema struct {
	// Types holds the named types, each after those that it needs, cycles aside.
	Types     []*Type
	Constants []Constant
}

// Constant is a named value. Those of a ROS 2 message pkg::msg::X are in the
// scope pkg::msg::X_Constants, as in the IDL that ROS 2 generates.
type Constant struct {
	Name  string // scoped
	Type  *Type
	Value Value
	Doc   string // see [Type.Doc]
}

// Reachable returns the types of s and of its constants, then all that they depend on, each once.
func (s *Schema) Reachable() []*Type {
	roots := slices.Clone(s.Types)
	for _, c := range s.Constants {
		roots = append(roots, c.Type)
	}
	return reachable(roots...)
}

// Lookup returns the type with a scoped name, written with "::" or "/", or nil.
func (s *Schema) Lookup(name string) *Type {
	name = strings.TrimPrefix(strings.ReplaceAll(name, "/", "::"), "::")
	for _, t := range s.Types {
		if t.Name == name {
			return t
		}
	}
	return nil
}
