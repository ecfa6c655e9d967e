package idl

import (
	"math"

	"github.com/cdr/cdr/xtypes"
)

var primitiveKinds = map[string]xtypes.Kind{
	"boolean": xtypes.Bool, "octet": xtypes.Octet, "char": xtypes.Char, "wchar": xtypes.WChar,
	"int8": xtypes.Int8, "int16": xtypes.Int16, "int32": xtypes.Int32, "int64": xtypes.Int64,
	"uint8": xtypes.Uint8, "uint16": xtypes.Uint16, "uint32": xtypes.Uint32, "uint64": xtypes.Uint64,
	"short": xtypes.Int16, "long": xtypes.Int32, "float": xtypes.Float32, "double": xtypes.Float64,
}

var templateKinds = map[string]xtypes.Kind{
	"string": xtypes.String, "wstring": xtypes.WString, "sequence": xtypes.Sequence, "map": xtypes.Map,
}

var constructedKinds = map[string]xtypes.Kind{
	"struct": xtypes.Struct, "union": xtypes.Union, "enum": xtypes.Enum, "bitmask": xtypes.Bitmask, "bitset": xtypes.Bitset,
}

func (p *parser) primitive(kind xtypes.Kind) *xtypes.Type {
	if p.primitives[kind] == nil {
		p.primitives[kind] = &xtypes.Type{Kind: kind}
	}
	return p.primitives[kind]
}

func (p *parser) typeSpec() *xtypes.Type {
	defer p.nest(p.tok.pos)()
	first := p.tok
	switch word := first.text; {
	case first.kind != wordToken && word != "::":
		p.fail("expected a type, found %v", first)
	case constructedKinds[word] != 0:
		notes := &annotations{}
		t := p.constructed(notes)
		if s := p.symbols[t]; s.defined {
			p.annotateType(t, notes)
		} else {
			s.used = true
		}
		return t
	case word == "unsigned":
		p.next()
		return p.primitive(p.unsignedKind())
	case primitiveKinds[word] == 0 && templateKinds[word] == 0:
		return p.namedType(p.scopedName())
	}
	p.next()
	if kind := templateKinds[first.text]; kind != 0 {
		return p.template(first, kind)
	}
	switch {
	case first.text == "long" && p.accept("long"):
		return p.primitive(xtypes.Int64)
	case first.text == "long" && p.accept("double"):
		return p.primitive(xtypes.Float128)
	}
	return p.primitive(primitiveKinds[first.text])
}

func (p *parser) unsignedKind() xtypes.Kind {
	switch {
	case p.accept("short"):
		return xtypes.Uint16
	case p.tok.text == "char":
		p.fail("IDL spells unsigned char as uint8 or octet")
	case !p.accept("long"):
		p.fail("expected short or long after unsigned; IDL spells unsigned int as uint32 or unsigned long")
	case p.accept("long"):
		return xtypes.Uint64
	}
	return xtypes.Uint32
}

func (p *parser) namedType(n scopedName) *xtypes.Type {
	s := p.lookup(n)
	if s == nil && p.includeImplied(n) {
		s = p.lookup(n)
	}
	switch name := n.parts[0]; {
	case s == nil && (name == "any" || name == "Object" || name == "ValueBase"), s != nil && s.isInterface:
		return p.standIn(n)
	case s == nil && name == "fixed":
		p.failAt(n.pos, "type %s is not part of DDS-XTypes", name)
	case s == nil:
		p.undeclared("type", n)
	case s.kind != typeSymbol:
		p.failAt(n.pos, "%v is not a type; see %v", n, s.pos)
	}
	s.used = true
	return s.typ
}

func (p *parser) template(keyword token, kind xtypes.Kind) *xtypes.Type {
	// ROS 2 does not escape a package that is named like a keyword.
	if p.tok.text == "::" {
		rest := p.scopedName()
		return p.namedType(scopedName{pos: keyword.pos, parts: append([]string{keyword.text}, rest.parts...)})
	}
	t := &xtypes.Type{Kind: kind}
	p.positions[t] = keyword.pos
	isText := kind == xtypes.String || kind == xtypes.WString
	if isText && p.tok.text != "<" {
		return t
	}
	p.expect("<")
	if kind == xtypes.Map {
		t.Key = p.elementType()
		p.expect(",")
	}
	if !isText {
		t.Elem = p.elementType()
	}
	if p.tok.text == "[" {
		p.fail("an array inside a %v needs a name: typedef T Name[N];", kind)
	}
	if isText || p.accept(",") {
		t.Bound = p.size("a bound", true)
	}
	if p.tok.text == ">>" {
		p.tok.text = ">"
		p.tok.pos.Column++
	} else {
		p.expect(">")
	}
	return t
}

func (p *parser) elementType() *xtypes.Type {
	notes := p.readAnnotations()
	p.finish(notes, "an element")
	return p.typeSpec()
}

// size reads a positive constant.
func (p *parser) size(what string, inTemplate bool) uint32 {
	pos := p.tok.pos
	n := p.evaluate(context{target: p.primitive(xtypes.Int64), inTemplate: inTemplate}).Int
	if n < 1 || n > math.MaxUint32 {
		p.failAt(pos, "%s must be between 1 and %d, not %d", what, uint32(math.MaxUint32), n)
	}
	return uint32(n)
}

// declarator reads a name and any dimensions, which make t an array.
func (p *parser) declarator(t *xtypes.Type) (pos Position, name string, declared *xtypes.Type) {
	switch pos = p.tok.pos; p.tok.text {
	case "[":
		p.fail("IDL spells an array T name[N], and a list sequence<T> name")
	case "*", "&":
		p.fail("IDL has no pointers; it spells them @external T name or @optional T name")
	}
	name = p.identifier()
	if name == "int" && p.tok.kind == wordToken {
		p.failAt(pos, "IDL spells short, long and long long without int")
	}
	if p.tok.text == "@" { // XTypes annotates an array's elements here
		notes := p.readAnnotations()
		if p.tok.text != "[" {
			p.failAt(pos, "IDL spells an annotation before the type: @key T %s", name)
		}
		p.finish(notes, "an element")
	}
	var dims []uint32
	for p.accept("[") {
		if p.tok.text == "]" {
			p.fail("an array needs a length; IDL spells a list sequence<T> %s", name)
		}
		dims = append(dims, p.size("a dimension", false))
		p.expect("]")
	}
	if dims != nil {
		t = &xtypes.Type{Kind: xtypes.Array, Dims: dims, Elem: t}
		p.positions[t] = pos
	}
	p.spendOnChain(pos, t)
	return pos, name, t
}

// spendOnChain pays for the walk down t's typedefs and elements, which each use of
// it takes again.
func (p *parser) spendOnChain(pos Position, t *xtypes.Type) {
	for ; t != nil; t = t.Elem {
		p.spend(pos, linkCost)
	}
}

// inOwner gives the wstrings spelled out in t the form that their owner's name
// implies.
func (p *parser) inOwner(owner string, t *xtypes.Type) *xtypes.Type {
	if t.Name != "" {
		return t
	}
	if t.Kind == xtypes.WString {
		p.spend(p.tok.pos, len(owner))
		t.ROSForm = xtypes.IsROSName(owner)
	}
	for c := range t.Children() {
		p.inOwner(owner, c)
	}
	return t
}
