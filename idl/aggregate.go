package idl

import (
	"cmp"
	"slices"

	"github.com/cdr/cdr/xtypes"
)

// constructed reads a struct, union, enum, bitmask or bitset, or a forward
// declaration. The caller applies the annotations that may also follow it.
func (p *parser) constructed(notes *annotations) *xtypes.Type {
	kind := constructedKinds[p.next().text]
	if p.tok.text == "class" || p.tok.text == "struct" {
		p.fail("IDL spells it %v Name { ... }; without %s", kind, p.tok.text)
	}
	pos, name := p.here(), p.identifier()
	canBeForward := kind == xtypes.Struct || kind == xtypes.Union
	if canBeForward && p.tok.text == ";" {
		return p.forwardDeclaration(pos, name, kind, notes)
	}
	s := p.declareType(pos, name, kind)
	switch kind {
	case xtypes.Struct:
		p.structure(s, notes)
	case xtypes.Union:
		p.union(s, notes)
	case xtypes.Bitset:
		p.bitset(s)
	default:
		p.enumeration(s, notes)
	}
	p.define(pos, s)
	return s.typ
}

func (p *parser) forwardDeclaration(pos Position, name string, kind xtypes.Kind, notes *annotations) *xtypes.Type {
	if s := p.scope.children[name]; s != nil && s.kind == typeSymbol && s.typ.Kind == kind {
		notes.repeated = true
		return s.typ
	}
	s := p.declareType(pos, name, kind)
	p.forward = append(p.forward, s)
	return s.typ
}

// base reads the type that s inherits from, if there is one.
func (p *parser) base(s *symbol) {
	if !p.accept(":") {
		return
	}
	if p.tok.text == "public" {
		p.fail("IDL spells inheritance without public")
	}
	n := p.scopedName()
	base := p.namedType(n)
	parent := p.symbols[base.Resolve()]
	switch {
	case base.Resolve().Kind != s.typ.Kind:
		p.failAt(n.pos, "base %v is no %v", n, s.typ.Kind)
	case !parent.defined:
		p.failAt(n.pos, "base %v must be defined first", n)
	}
	p.spend(n.pos, parent.members*memberCost)
	s.typ.Base, s.members = base, parent.members
}

// aggregate holds what must wait for the end of a struct or union's members.
type aggregate struct {
	*symbol
	notSerialized map[string]bool
	positions     map[string]Position
	ids           map[uint32]string
	labels        map[int64]bool
}

func (p *parser) members(s *symbol, notes *annotations, item func(*aggregate)) {
	t := s.typ
	t.AutoIDHash = p.defaults.hashedIDs
	p.setAutoID(notes, &t.AutoIDHash)
	a := &aggregate{s, map[string]bool{}, map[string]Position{}, map[uint32]string{}, map[int64]bool{}}
	p.block(s, func() { item(a) })
	// Members that are not serialized still take their turn in the sequence of ids.
	t.Members = slices.DeleteFunc(t.Members, func(m xtypes.Member) bool { return a.notSerialized[m.Name] })
}

func (p *parser) structure(s *symbol, notes *annotations) {
	p.base(s)
	p.members(s, notes, p.structMembers)
}

// structMembers reads one line of a struct, which may declare several members.
func (p *parser) structMembers(a *aggregate) {
	notes := p.readAnnotations()
	if p.tok.text == "const" || p.tok.text == "typedef" {
		p.declaration(notes)
		return
	}
	t, first := a.typ, len(a.typ.Members)
	inline := constructedKinds[p.tok.text] != 0
	memberType := p.typeSpec()
	if inline && p.tok.text == ";" {
		p.annotateType(memberType, notes)
	}
	for more := !inline || p.tok.text != ";"; more; more = p.accept(",") {
		p.addMember(a, memberType, xtypes.Member{})
	}
	p.terminator(notes)
	doc := p.doc(notes)
	for i := first; i < len(t.Members); i++ {
		m := &t.Members[i]
		m.Doc = doc
		p.setFlag(notes, "key", &m.Key)
		p.setFlag(notes, "optional", &m.Optional)
		if m.Key && m.Optional {
			p.failAt(a.positions[m.Name], "key %s cannot be optional", m.Name)
		}
		p.annotateMember(a, i, notes)
	}
	p.finish(notes, "a member")
}

func (p *parser) addMember(a *aggregate, t *xtypes.Type, m xtypes.Member) {
	pos, name, t := p.declarator(t)
	switch other, taken := a.positions[name]; {
	case taken:
		p.failAt(pos, "%s is already declared at %v", name, other)
	case p.tok.text == "=":
		p.fail("IDL spells a default value @default(value) T %s", name)
	case p.tok.text == ":":
		p.fail("IDL spells bit fields bitset Name { bitfield<N> %s; };", name)
	}
	p.spend(pos, memberCost)
	a.members += 1 + len(name)/memberCost
	a.positions[name] = pos
	m.Name, m.Type = name, p.inOwner(a.name, t)
	a.typ.Members = append(a.typ.Members, m)
}

func (p *parser) union(s *symbol, notes *annotations) {
	t := s.typ
	if p.tok.text == "{" {
		p.fail("IDL spells a union union Name switch (int32) { case 1: T member; };")
	}
	p.expect("switch")
	p.expect("(")
	switchNotes := p.readAnnotations()
	p.setFlag(switchNotes, "key", &t.DiscriminatorKey)
	switchNotes.take("must_understand") // a discriminator always is
	p.finish(switchNotes, "a discriminator")
	pos := p.tok.pos
	t.Discriminator = p.typeSpec()
	if d := t.Discriminator.Resolve(); d.ScalarSize() == 0 || d.Kind.IsFloat() {
		p.failAt(pos, "a discriminator cannot be a %v", d.Kind)
	}
	p.expect(")")
	p.members(s, notes, p.unionCase)
}

func (p *parser) unionCase(a *aggregate) {
	notes := p.readAnnotations()
	var m xtypes.Member
	for p.tok.text == "case" || p.tok.text == "default" {
		if p.next().text == "case" {
			pos, label := p.here(), p.value(a.typ.Discriminator)
			if a.labels[label.Int] {
				p.failAt(pos, "duplicate label %s", a.typ.Discriminator.FormatValue(label))
			}
			a.labels[label.Int], m.Labels = true, append(m.Labels, label.Int)
		} else {
			m.DefaultCase = true
		}
		p.expect(":")
	}
	if m.Labels == nil && !m.DefaultCase {
		p.fail("expected case or default, found %v", p.tok)
	}
	notes.comment = cmp.Or(p.tok.comment, notes.comment)
	p.addAnnotations(notes)
	p.addMember(a, p.typeSpec(), m)
	p.terminator(notes)
	a.typ.Members[len(a.typ.Members)-1].Doc = p.doc(notes)
	p.annotateMember(a, len(a.typ.Members)-1, notes)
	p.finish(notes, "a case of a union")
}

// annotateMember applies the annotations that structs and unions have in common.
func (p *parser) annotateMember(a *aggregate, i int, notes *annotations) {
	m := &a.typ.Members[i]
	p.setFlag(notes, "external", &m.External)
	p.setFlag(notes, "must_understand", &m.MustUnderstand)
	var skipped bool
	if p.setFlag(notes, "non_serialized", &skipped); skipped {
		a.notSerialized[m.Name] = true
	}
	if note := notes.take("hashid"); note != nil {
		m.Hashed = true
		if len(note.args) > 0 {
			m.HashName = p.argument(note, "value", textType).Text
		}
	}
	m.ID = a.typ.ImpliedID(i)
	if note := notes.take("id"); note != nil {
		if m.Hashed {
			p.failAt(note.pos, "@id and @hashid contradict each other")
		}
		m.ID = uint32(p.argument(note, "value", p.primitive(xtypes.Uint32)).Int)
	}
	if other, taken := a.ids[m.ID]; taken && !skipped {
		p.failAt(a.positions[m.Name], "duplicate member id %d: %s and %s", m.ID, other, m.Name)
	} else if !skipped {
		a.ids[m.ID] = m.Name
	}
	if note := notes.take("try_construct"); note != nil {
		m.TryConstruct = xtypes.TryConstruct(p.choice(note, int(xtypes.UseDefault), tryConstructWords...))
	}
	if note := notes.take("unit"); note != nil {
		m.Unit = p.argument(note, "value", textType).Text
	}
	m.Default = p.defaultOf(notes, m.Type)
	if m.Type.Resolve().ScalarSize() > 0 {
		if note := notes.take("range"); note != nil {
			m.Min, m.Max = p.argument(note, "min", m.Type), p.argument(note, "max", m.Type)
		}
		if note := notes.take("min"); note != nil {
			m.Min = p.argument(note, "value", m.Type)
		}
		if note := notes.take("max"); note != nil {
			m.Max = p.argument(note, "value", m.Type)
		}
	}
}

// defaultOf returns the @default among notes, or else that of t's typedef.
func (p *parser) defaultOf(notes *annotations, t *xtypes.Type) *xtypes.Value {
	if note := notes.take("default"); note != nil {
		return p.argument(note, "value", t)
	}
	if t.Kind != xtypes.Alias || p.symbols[t].value == nil {
		return nil
	}
	p.spendOnValue(p.tok.pos, t, *p.symbols[t].value)
	return p.symbols[t].value
}

// annotateType applies the annotations that affect only the finished type.
func (p *parser) annotateType(t *xtypes.Type, notes *annotations) {
	if notes.repeated {
		notes.list = nil
		return
	}
	t.Doc = p.doc(notes)
	isAggregate := t.Kind == xtypes.Struct || t.Kind == xtypes.Union
	switch {
	case t.Base != nil:
		t.Extensibility = t.Base.Resolve().Extensibility
	case isAggregate || p.extensibility != xtypes.Mutable:
		t.Extensibility = p.extensibility
	}
	p.setExtensibility(notes, &t.Extensibility)
	if !isAggregate {
		return
	}
	t.Representation = p.defaults.representation
	p.setRepresentation(notes, &t.Representation)
	topic := !p.defaults.nested
	p.setFlag(notes, "top-level", &topic)
	t.Nested = !topic
	p.setFlag(notes, "nested", &t.Nested)
	if notes.take("topic") != nil {
		t.Nested = false
	}
}
