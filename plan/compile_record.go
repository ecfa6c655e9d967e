package plan

import (
	"reflect"

	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/xtypes"
)

// declaration is a member of a type with its place in memory.
type declaration struct {
	xtypes.Member
	field Field
}

func (c *compiler) record(n *node, k nodeKey) {
	declared := declarations(k)
	if k.keyed {
		declared = c.keyDeclarations(k, declared)
	}
	if c.format.IsCDR() && (!k.keyed || c.keyKeepsFraming()) {
		n.extensibility = k.typ.Extensibility
	}
	n.kind = kindStruct
	n.delimited = n.extensibility != xtypes.Final && c.format.Encoding == wire.XCDR2
	n.members, n.absent = make([]member, len(declared)), make([]member, len(k.layout.Absent))
	for i, d := range declared {
		n.members[i].position = uint32(i)
		if !c.member(n, &n.members[i], k, d, k.outermost && i == len(declared)-1) {
			return
		}
		n.hasAbsent = n.hasAbsent || !d.Optional && d.field.Presence == ByFlag
		if d.Optional {
			n.members[i].inline = &node{kind: kindOptional, members: n.members[i : i+1], facts: facts{minSize: 1}, layout: &Layout{}}
			n.members[i].inline.skipped = n.members[i].node.skipped
			c.all = append(c.all, n.members[i].inline)
		}
	}
	k.keyed = false
	for i, a := range k.layout.Absent {
		n.hasAbsent = true
		if !c.member(n, &n.absent[i], k, declaration{a.Member, a.Field}, false) {
			return
		}
	}
	switch {
	case !c.format.IsCDR():
		c.layOutC(n)
	case k.typ.Kind == xtypes.Union:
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
func declarations(k nodeKey) []declaration {
	members := k.typ.AllMembers()
	if k.typ.Kind == xtypes.Union {
		discriminator := xtypes.Member{Type: k.typ.Discriminator, Key: k.typ.DiscriminatorKey, MustUnderstand: true}
		members = append([]xtypes.Member{discriminator}, members...)
	}
	declared := make([]declaration, len(members))
	for i, m := range members {
		declared[i] = declaration{m, Field{Name: m.Name, Layout: skipped}}
		if k.layout.Repr != Skipped {
			declared[i].field = k.layout.Fields[i]
		}
	}
	return declared
}

// member compiles m, a member of the record n, and reports success.
func (c *compiler) member(n *node, m *member, record nodeKey, d declaration, isLast bool) bool {
	m.Field, m.optional, m.declared = d.field, d.Optional, d.Default
	m.header = wire.Member{ID: d.ID, MustUnderstand: d.MustUnderstand}
	m.optionalHeader = m.header
	if c.dialect == xtypes.FastDDS {
		m.optionalHeader.ID = m.position
	}
	if record.keyed && d.Optional {
		c.fail("XTypes forbids an optional member in a key")
	}
	k := record.element(d.Type, m.Layout)
	if m.Reader != nil {
		d.TryConstruct = m.Reader.TryConstruct
	}
	k.trims = d.TryConstruct == xtypes.Trim
	if record.owner == nil && record.layout.Go != nil {
		k.owner, k.field = declarer(record.layout.Go, m.Offset), m.Layout.Go
	}
	if isLast && c.isFlexible(k) {
		m.node = c.flexible(k)
	} else {
		m.node = c.below(n, k)
	}
	if c.err != nil {
		return c.path.addField(m.Name)
	}
	if d.TryConstruct == xtypes.UseDefault && !m.node.skipped && c.format.IsCDR() {
		lenient := &node{kind: kindLenient, typ: m.node.typ, layout: m.Layout, elem: m.node, members: []member{*m}}
		lenient.reachesCycle, lenient.hasUnserialized = n.reachesCycle, n.hasUnserialized
		lenient.alternative = c.node(nodeKey{typ: d.Type, layout: skipped, keyed: k.keyed})
		m.node, c.all = lenient, append(c.all, lenient)
	}
	m.inline = m.node
	if c.id&keyBits == keyPayload && record.typ.Kind == xtypes.Struct {
		m.header.CountedUnit = c.countedUnit(m.node.target())
	}
	if target := m.node.target(); target.isScalar() {
		m.scalarSize = target.size
	} else if target.kind == kindTime {
		m.scalarSize = target.typ.ScalarSize()
	}
	return true
}

// declarer returns t, or the struct embedded in it, that declares the field at an offset.
func declarer(t reflect.Type, offset uintptr) reflect.Type {
	for i := 0; t.Kind() == reflect.Struct && i < t.NumField(); i++ {
		if f := t.Field(i); f.Anonymous && f.Type.Kind() == reflect.Struct && offset-f.Offset < f.Type.Size() {
			return declarer(f.Type, offset-f.Offset)
		} else if f.Type.Size() > 0 && f.IsExported() {
			break // only a first member is a base, whose fields stand among t's own
		}
	}
	return t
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
