package idl

import (
	"math"
	"slices"

	"github.com/cdr/cdr/xtypes"
)

// enumeration reads the body of an enum or a bitmask.
func (p *parser) enumeration(s *symbol, notes *annotations) {
	t := s.typ
	if p.tok.text == ":" {
		p.fail("IDL spells the width of an enum or bitmask @bit_bound(8) %v Name", t.Kind)
	}
	t.BitBound = 32
	if note := notes.take("bit_bound"); note != nil && len(note.args) > 0 {
		t.BitBound = int(p.argument(note, "value", p.primitive(xtypes.Uint16)).Int)
	}
	next, hasDefault := int64(0), false
	p.block(s, func() {
		pos, notes := p.here(), p.readAnnotations()
		l := p.literal(s, notes, next)
		if l.Default && hasDefault {
			p.failAt(pos, "%s has a @default_literal already", t.Name)
		}
		next, hasDefault = int64(l.Value)+1, hasDefault || l.Default
		if p.tok.text != "}" {
			p.expect(",")
		}
		l.Doc = p.doc(notes)
		t.Literals = append(t.Literals, l)
	})
}

// literal reads an enumerator or a flag, which has the given value unless it says
// otherwise.
func (p *parser) literal(owner *symbol, notes *annotations, value int64) xtypes.Literal {
	pos, name := p.here(), p.identifier()
	isEnum, number := owner.typ.Kind == xtypes.Enum, p.primitive(xtypes.Int32)
	word := "position"
	if isEnum {
		word = "value"
	}
	switch note := notes.take(word); {
	case note != nil:
		value = p.argument(note, "value", number).Int
	case isEnum && p.accept("="): // RTI Connext's form
		value = p.value(number).Int
	case p.tok.text == "=":
		p.fail("IDL spells a flag's bit @position(N) %s", name)
	}
	if value > math.MaxInt32 || !isEnum && (value < 0 || value >= int64(owner.typ.BitBound)) {
		p.failAt(pos, "%s = %d does not fit bit bound %d", name, value, owner.typ.BitBound)
	}
	l := xtypes.Literal{Name: name, Value: int32(value), Default: isEnum && notes.take("default_literal") != nil}
	p.finish(notes, "an enumerator or flag")

	if !isEnum {
		value = 1 << value
	}
	s := p.declare(pos, name, literalSymbol)
	s.typ, s.value = owner.typ, &xtypes.Value{Int: value}
	// The name belongs to the enclosing scope too. Vendors differ on whether two
	// types may share one, so that is a fault only where it matters.
	switch other := owner.parent.children[name]; {
	case other == nil:
		owner.parent.adopt(name, s)
	case other.kind == literalSymbol:
		owner.parent.adopt(name, &symbol{kind: ambiguousSymbol, name: name, pos: other.pos})
	}
	return l
}

func (p *parser) bitset(s *symbol) {
	t := s.typ
	p.base(s)
	p.block(s, func() {
		p.finish(p.readAnnotations(), "a bitfield")
		pos, field := p.here(), p.bitfieldType()
		for more := true; more; more = p.accept(",") {
			if p.tok.text != ";" {
				field.Name = p.identifier()
				if hasBitfield(t, field.Name) {
					p.failAt(pos, "two bitfields are named %s", field.Name)
				}
			}
			t.Bitfields = append(t.Bitfields, field)
			if t.Bits() > 64 {
				p.failAt(pos, "bitset %s has more than 64 bits", t.Name)
			}
		}
		p.terminator(nil)
	})
}

func hasBitfield(t *xtypes.Type, name string) bool {
	return slices.ContainsFunc(t.Bitfields, func(f xtypes.Bitfield) bool { return f.Name == name }) ||
		t.Base != nil && hasBitfield(t.Base.Resolve(), name)
}

func (p *parser) bitfieldType() xtypes.Bitfield {
	p.expect("bitfield")
	p.expect("<")
	pos, bits := p.here(), p.size("a width", true)
	if bits > 64 {
		p.failAt(pos, "a bitfield has at most 64 bits, not %d", bits)
	}
	field := xtypes.Bitfield{Bits: int(bits), Holder: smallestHolder(int(bits))}
	if p.accept(",") {
		pos, holder := p.here(), p.typeSpec().Resolve()
		if !holds(holder.Kind, field.Bits) {
			p.failAt(pos, "%v cannot hold a bitfield of %d bits", holder, bits)
		}
		field.Holder = holder.Kind
	}
	p.expect(">")
	return field
}

func holds(holder xtypes.Kind, bits int) bool {
	t := xtypes.Type{Kind: holder}
	return holder == xtypes.Bool && bits == 1 || holder.IsInteger() && bits <= 8*t.ScalarSize()
}

func smallestHolder(bits int) xtypes.Kind {
	for _, kind := range []xtypes.Kind{xtypes.Bool, xtypes.Uint8, xtypes.Uint16, xtypes.Uint32} {
		if holds(kind, bits) {
			return kind
		}
	}
	return xtypes.Uint64
}
