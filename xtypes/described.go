package xtypes

import (
	"cmp"
	"slices"
)

// described returns the type that d's TypeObjects describe for root: root itself, or a copy
// with the differences that the model can hold. The others are up to [objectWriter].
func (d Dialect) described(root *Type) *Type {
	var edits []func(*Type)
	for _, e := range typeEdits {
		if d.Has(e.difference) {
			edits = append(edits, e.edit)
		}
	}
	if len(edits) == 0 {
		return root
	}
	all := root.Reachable()
	copies := make(map[*Type]*Type, len(all))
	for _, t := range all {
		copies[t] = new(*t)
	}
	for _, c := range copies {
		c.Base, c.Discriminator, c.Key, c.Elem = copies[c.Base], copies[c.Discriminator], copies[c.Key], copies[c.Elem]
		c.Members = slices.Clone(c.Members)
		for i := range c.Members {
			c.Members[i].Type = copies[c.Members[i].Type]
		}
		for _, edit := range edits {
			edit(c)
		}
	}
	return copies[root]
}

var typeEdits = []struct {
	difference Difference
	edit       func(*Type)
}{
	{EnumWidth, widenEnum},
	{Int8Kinds, replaceInt8},
	{CaseIDs, numberCasesFromZero},
	{KeyFlags, eachMember(func(m *Member) { m.MustUnderstand = m.MustUnderstand || m.Key })},
	{RangeAnnotations, eachMember(func(m *Member) { m.Min, m.Max = nil, nil })},
	{LabelOrder, eachMember(func(m *Member) { m.Labels = slices.SortedFunc(slices.Values(m.Labels), compareAsInt32) })},
}

func eachMember(edit func(*Member)) func(*Type) {
	return func(t *Type) {
		for i := range t.Members {
			edit(&t.Members[i])
		}
	}
}

func compareAsInt32(a, b int64) int { return cmp.Compare(int32(a), int32(b)) }

func widenEnum(t *Type) {
	if t.Kind == Enum {
		t.BitBound = 32
	}
}

func replaceInt8(t *Type) {
	switch t.Kind {
	case Int8:
		t.Kind = Char
	case Uint8:
		t.Kind = Octet
	}
}

// numberCasesFromZero lowers the ids that count up from the discriminator's.
func numberCasesFromZero(t *Type) {
	for i := 0; t.Kind == Union && i < len(t.Members) && t.Members[i].ID == uint32(i+1); i++ {
		t.Members[i].ID--
	}
}
