package idl

import (
	"slices"

	"github.com/cdr/cdr/xtypes"
)

// moduleDefaults is what a module's annotations pass on to the types inside it.
type moduleDefaults struct {
	nested, hashedIDs bool
	representation    xtypes.Representation
}

func (p *parser) definition() {
	if !p.declaration(p.readAnnotations()) {
		if spelling := idlSpellings[p.tok.text]; spelling != "" {
			p.fail("expected a definition, found %v; IDL spells it %s", p.tok, spelling)
		}
		p.fail("expected a definition (module, struct, union, enum, bitmask, bitset, typedef or const), found %v", p.tok)
	}
}

// declaration reads one up to its semicolon, and reports whether there was one.
func (p *parser) declaration(notes *annotations) bool {
	defer p.nest(p.tok.pos)()
	switch keyword := p.tok.text; keyword {
	case "module":
		p.module(notes)
	case "typedef":
		p.typedef(notes)
	case "const":
		p.constant(notes)
	case "struct", "union", "enum", "bitmask", "bitset":
		t := p.constructed(notes)
		p.terminator(notes)
		if p.symbols[t].defined {
			p.annotateType(t, notes)
		} else {
			notes.list = nil // the definition repeats them
		}
	case "interface", "local", "abstract":
		p.serviceInterface()
	case "exception", "native", "typeid", "typeprefix":
		p.warn(p.tok.pos, "%s declares no data type and is ignored", keyword)
		p.until(";")
		p.terminator(nil)
	case "@annotation":
		p.next()
		p.annotations[p.identifier()] = true
		p.until(";")
		p.terminator(nil)
	case ";":
		p.terminator(nil)
	default:
		return false
	}
	p.finish(notes, "this definition")
	return true
}

// terminator reads a semicolon, and adds the annotations after it to notes.
func (p *parser) terminator(notes *annotations) {
	p.expect(";")
	for p.tok.kind == trailerToken {
		if t := p.next(); notes != nil {
			p.addTrailer(notes, t)
		}
	}
}

// block reads items between braces, with s as the scope.
func (p *parser) block(s *symbol, item func()) {
	open := p.tok.pos
	// A directive after a brace is read as that brace is passed, so the scope
	// changes first.
	outer := p.scope
	p.scope = s
	p.expect("{")
	for p.tok.text != "}" {
		if p.tok.kind == endToken {
			p.failAt(open, `the "{" of %s is not closed`, s.name)
		}
		item()
	}
	p.scope = outer
	p.next()
}

// namespace reads the name of a module or interface, which may be open already.
func (p *parser) namespace() *symbol {
	pos, name := p.here(), p.identifier()
	if s := p.scope.children[name]; s != nil && s.kind == moduleSymbol {
		return s
	}
	return p.declare(pos, name, moduleSymbol)
}

func (p *parser) module(notes *annotations) {
	p.next()
	s, outer := p.namespace(), p.defaults
	if p.tok.text == "::" {
		p.fail("IDL spells nested modules module a { module b { ... }; };")
	}
	p.setFlag(notes, "default_nested", &p.defaults.nested)
	p.setAutoID(notes, &p.defaults.hashedIDs)
	p.setRepresentation(notes, &p.defaults.representation)
	p.block(s, p.definition)
	p.defaults = outer
	p.terminator(nil)
}

// serviceInterface keeps the types of an interface and skips its operations.
func (p *parser) serviceInterface() {
	if p.next().text != "interface" {
		p.expect("interface")
	}
	p.warn(p.tok.pos, "the operations of interfaces are ignored")
	s := p.namespace()
	s.isInterface = true
	if p.until(";", "{"); p.tok.text == "{" {
		p.block(s, func() {
			if !p.declaration(p.readAnnotations()) {
				p.until(";")
				p.terminator(nil)
			}
		})
	}
	p.terminator(nil)
}

func (p *parser) typedef(notes *annotations) {
	p.next()
	p.addAnnotations(notes)
	target := p.typeSpec()
	var declared []*symbol
	for more := true; more; more = p.accept(",") {
		pos, name, t := p.declarator(target)
		// Each ROS 2 file repeats the array typedefs that it needs.
		s := p.scope.children[name]
		if s != nil && s.kind == typeSymbol && (s.typ == t || s.typ.Kind == xtypes.Alias && sameSpelling(s.typ.Elem, t)) {
			continue
		}
		s = p.declareType(pos, name, xtypes.Alias)
		s.typ.Elem = p.inOwner(s.name, t)
		p.define(pos, s)
		declared = append(declared, s)
	}
	p.terminator(notes)
	doc := p.doc(notes)
	for _, s := range declared {
		s.typ.Doc = doc
		s.value = p.defaultOf(notes, s.typ.Elem)
	}
}

func sameSpelling(a, b *xtypes.Type) bool {
	if a == b || a == nil || b == nil || a.Name != "" || b.Name != "" {
		return a == b
	}
	return a.Kind == b.Kind && a.Bound == b.Bound && slices.Equal(a.Dims, b.Dims) &&
		sameSpelling(a.Key, b.Key) && sameSpelling(a.Elem, b.Elem)
}

func (p *parser) constant(notes *annotations) {
	p.next()
	t := p.typeSpec()
	pos, name := p.here(), p.identifier()
	p.expect("=")
	v := p.value(t)
	s := p.declare(pos, name, constantSymbol)
	s.typ, s.value, p.constantPositions[s.name] = t, &v, pos
	p.terminator(nil)
	p.schema.Constants = append(p.schema.Constants, xtypes.Constant{Name: s.name, Type: t, Value: v, Doc: p.doc(notes)})
}
