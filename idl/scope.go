package idl

import (
	"maps"
	"slices"
	"strings"

	"github.com/cdr/cdr/xtypes"
)

type symbolKind uint8

const (
	moduleSymbol symbolKind = iota
	typeSymbol
	constantSymbol
	literalSymbol   // an enumerator or a flag
	ambiguousSymbol // a literal that two types of one module declare
)

// symbol is a declared name, and the scope of the names declared inside it.
type symbol struct {
	kind     symbolKind
	name     string // scoped
	pos      Position
	parent   *symbol
	children map[string]*symbol

	typ   *xtypes.Type
	value *xtypes.Value // of a constant or literal; a typedef's @default

	isInterface   bool // of a module
	defined, used bool // of a type
	members       int  // of a struct, inherited ones included
}

func (s *symbol) adopt(name string, child *symbol) {
	if s.children == nil {
		s.children = map[string]*symbol{}
	}
	s.children[name] = child
}

// declare adds a name to the current scope.
func (p *parser) declare(pos Position, name string, kind symbolKind) *symbol {
	if other := p.scope.children[name]; other != nil {
		p.failAt(pos, "%s is already declared at %v", name, other.pos)
	}
	s := &symbol{kind: kind, name: name, pos: pos, parent: p.scope}
	if p.scope != p.root {
		p.spend(pos, len(p.scope.name))
		s.name = p.scope.name + "::" + name
	}
	p.scope.adopt(name, s)
	return s
}

// declareType adds a type, or returns the one that a forward declaration added.
func (p *parser) declareType(pos Position, name string, kind xtypes.Kind) *symbol {
	if s := p.scope.children[name]; s != nil && s.kind == typeSymbol && s.typ.Kind == kind && !s.defined {
		return s
	}
	s := p.declare(pos, name, typeSymbol)
	s.typ = &xtypes.Type{Kind: kind, Name: s.name}
	p.symbols[s.typ] = s
	return s
}

// define completes a type.
func (p *parser) define(pos Position, s *symbol) {
	// Validation comes too late to stop the walks along an endless chain.
	links := 0
	for t := s.typ; t != nil; links++ {
		if t.Kind == xtypes.Alias {
			t = t.Elem
		} else {
			t = t.Base
		}
	}
	if links > xtypes.MaxDepth {
		p.pastLimit(pos, "typedefs and bases nest deeper than the limit of %d", xtypes.MaxDepth)
	}
	p.spend(pos, links*linkCost)
	s.pos, s.defined, p.positions[s.typ] = pos, true, pos
	p.schema.Types = append(p.schema.Types, s.typ)
}

// scopedName is a reference such as a::B.
type scopedName struct {
	pos      Position
	absolute bool
	parts    []string
}

func (n scopedName) String() string {
	if n.absolute {
		return "::" + strings.Join(n.parts, "::")
	}
	return strings.Join(n.parts, "::")
}

func (p *parser) scopedName() scopedName {
	n := scopedName{pos: p.tok.pos}
	n.absolute = p.accept("::")
	for more := true; more; more = p.accept("::") {
		n.parts = append(n.parts, p.identifier())
	}
	return n
}

// lookup finds a name in the nearest scope that has all of it, or returns nil.
func (p *parser) lookup(n scopedName) *symbol {
	scope := p.scope
	if n.absolute {
		scope = p.root
	}
	for ; scope != nil; scope = scope.parent {
		if s, matched := scope.descend(n.parts); matched == len(n.parts) {
			p.crosstalk.noteUse(n.pos, s.pos.File)
			return s
		}
	}
	return nil
}

// descend follows as many of parts as it can.
func (s *symbol) descend(parts []string) (last *symbol, matched int) {
	for ; matched < len(parts) && s.children[parts[matched]] != nil; matched++ {
		s = s.children[parts[matched]]
	}
	return s, matched
}

// undeclared fails on a name that lookup did not find, with the likeliest cause.
func (p *parser) undeclared(what string, n scopedName) {
	if spelling := idlSpellings[n.String()]; spelling != "" {
		p.failAt(n.pos, "unknown %s %v; IDL spells it %s", what, n, spelling)
	}
	if lower := strings.ToLower(n.String()); primitiveKinds[lower] != 0 || templateKinds[lower] != 0 {
		p.failAt(n.pos, "unknown %s %v; IDL spells it %s", what, n, lower)
	}
	for scope := p.scope; scope != nil; scope = scope.parent {
		s, matched := scope.descend(n.parts)
		if matched != len(n.parts)-1 {
			continue
		}
		for _, name := range slices.Sorted(maps.Keys(s.children)) {
			if isNear(n.parts[matched], name) {
				p.failAt(n.pos, "unknown %s %v; did you mean %s?", what, n, s.children[name].name)
			}
		}
	}
	p.failAt(n.pos, "unknown %s %v; it must be declared or included before its use", what, n)
}
