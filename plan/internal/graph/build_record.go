package graph

import (
	"reflect"

	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/plan/layout"
	"github.com/cdr/cdr/xtypes"
)

// declaration is a member of a type with its place in memory.
type declaration struct {
	xtypes.Member
	field layout.Field
}

func (b *builder) record(n *Node, k nodeKey) {
	declared := declarations(k)
	if k.keyed {
		declared = b.keyDeclarations(k, declared)
	}
	if b.Wire.IsCDR() && (!k.keyed || b.keyKeepsFraming()) {
		n.Extensibility = k.typ.Extensibility
	}
	n.Kind = Struct
	n.Delimited = n.Extensibility != xtypes.Final && b.Wire.Encoding == wire.XCDR2
	n.Members, n.Absent = make([]Member, len(declared)), make([]Member, len(k.layout.Absent))
	for i, d := range declared {
		n.Members[i].Position = uint32(i)
		if !b.member(n, &n.Members[i], k, d, k.outermost && i == len(declared)-1) {
			return
		}
		n.HasAbsent = n.HasAbsent || !d.Optional && d.field.Presence == layout.ByFlag
		if d.Optional {
			n.Members[i].Inline = &Node{Kind: Optional, Members: n.Members[i : i+1], facts: facts{MinSize: 1}, Layout: &layout.Layout{}}
			n.Members[i].Inline.Skipped = n.Members[i].Node.Skipped
			b.add(n.Members[i].Inline)
		}
	}
	k.keyed = false
	for i, a := range k.layout.Absent {
		n.HasAbsent = true
		if !b.member(n, &n.Absent[i], k, declaration{a.Member, a.Field}, false) {
			return
		}
	}
	switch {
	case !b.Wire.IsCDR():
		b.layOutC(n)
	case k.typ.Kind == xtypes.Union:
		indexCases(n, declared)
	}
	if n.Extensibility == xtypes.Mutable {
		n.ByID = make(map[uint32]int, len(n.Members))
		for i := range n.Members {
			n.ByID[n.Members[i].Header.ID] = i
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
		declared[i] = declaration{m, layout.Field{Name: m.Name, Layout: skipped}}
		if k.layout.Repr != layout.Skipped {
			declared[i].field = k.layout.Fields[i]
		}
	}
	return declared
}

// member compiles m, a member of the record n, and reports success.
func (b *builder) member(n *Node, m *Member, record nodeKey, d declaration, isLast bool) bool {
	m.Field, m.Optional, m.Declared = d.field, d.Optional, d.Default
	m.Header = wire.Member{ID: d.ID, MustUnderstand: d.MustUnderstand}
	m.OptionalHeader = m.Header
	if b.Dialect == xtypes.FastDDS {
		m.OptionalHeader.ID = m.Position
	}
	if record.keyed && d.Optional {
		b.fail("XTypes forbids an optional member in a key")
	}
	k := record.element(d.Type, m.Layout)
	if m.Reader != nil {
		d.TryConstruct = m.Reader.TryConstruct
	}
	k.trims = d.TryConstruct == xtypes.Trim
	if record.owner == nil && record.layout.Go != nil {
		k.owner, k.field = declarer(record.layout.Go, m.Offset), m.Layout.Go
	}
	if isLast && b.isFlexible(k) {
		m.Node = b.flexible(k)
	} else {
		m.Node = b.below(n, k)
	}
	if b.Err != nil {
		return b.Path.AddField(m.Name)
	}
	if d.TryConstruct == xtypes.UseDefault && !m.Node.Skipped && b.Wire.IsCDR() {
		lenient := &Node{Kind: Lenient, Type: m.Node.Type, Layout: m.Layout, Elem: m.Node, Members: []Member{*m}}
		lenient.reachesCycle, lenient.HasUnserialized = n.reachesCycle, n.HasUnserialized
		lenient.Alternative = b.node(nodeKey{typ: d.Type, layout: skipped, keyed: k.keyed})
		m.Node = b.add(lenient)
	}
	m.Inline = m.Node
	if b.Key == KeyPayload && record.typ.Kind == xtypes.Struct {
		m.Header.CountedUnit = b.countedUnit(m.Node.Target())
	}
	if target := m.Node.Target(); target.IsScalar() {
		m.ScalarSize = target.Size
	} else if target.Kind == Time {
		m.ScalarSize = target.Type.ScalarSize()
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
func indexCases(n *Node, declared []declaration) {
	if len(declared) == 0 {
		return
	}
	n.Kind, n.ByValue = Union, map[int64]int{}
	for i, d := range declared {
		for _, label := range d.Labels {
			n.ByValue[label] = i
		}
		if d.DefaultCase {
			n.defaultCase = i
		}
	}
}
