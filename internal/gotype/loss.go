package gotype

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/cdr/cdr/plan/layout"
	"github.com/cdr/cdr/xtypes"
)

// serializers are the methods by which a type says that its exported fields are not its whole value.
var serializers = []Method{MarshalText, AppendText, MarshalBinary, AppendBinary, MarshalJSON, MarshalJSONTo, GobEncode}

// lostState says how skipping the unexported fields of the struct t would lose its value, or returns "".
func lostState(t Type, fields []Field) string {
	var hidden, data []string
	sendsData := false
	for _, f := range fields {
		switch {
		case f.Name == "_" || f.Type.IsEmpty() || f.text() == "-":
		case f.isVisible() || f.text() != "":
			sendsData = true
		case isMachinery(f.Type):
			hidden = append(hidden, f.Name)
		default:
			hidden, data = append(hidden, f.Name), append(data, f.Name)
		}
	}
	if len(hidden) > 0 && !sendsData {
		return fmt.Sprintf("%v has only unexported fields (%s), which would be lost", t, strings.Join(hidden, ", "))
	}
	for _, m := range serializers {
		if len(data) > 0 && t.Origin(m) == Declared {
			return fmt.Sprintf("%v has %s and unexported fields (%s), which would be lost", t, m, strings.Join(data, ", "))
		}
	}
	return ""
}

// isMachinery reports whether t is a lock, a channel or a function, which no serializer would send.
func isMachinery(t Type) bool {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return t.Kind() == reflect.Func || t.Kind() == reflect.Chan || t.PkgPath() == "sync" && t.Name() != "Map"
}

// checkAbsentValues refuses a plain optional field that decodes, when absent, to a zero value
// that cannot be encoded again.
func (b *builder) checkAbsentValues(r *record) {
	for i, m := range r.members {
		declared := r.typ.Members[i]
		if !declared.Optional || m.field.Presence != layout.Always || r.typ.Kind == xtypes.Union {
			continue
		}
		if why := whyZeroFails(declared.Type, m.field.Layout, map[*layout.Layout]bool{}); why != "" {
			b.faults = append(b.faults, m.at.fault(Mistake, fmt.Errorf(
				"an absent optional would decode to a zero value that cannot be encoded, since %s; make the field a cdr.Optional or a pointer", why)))
		}
	}
}

// whyZeroFails returns "" if Go's zero value in the layout l is a value of t, or if only the
// user's code can tell.
func whyZeroFails(t *xtypes.Type, l *layout.Layout, seen map[*layout.Layout]bool) string {
	if seen[l] {
		return ""
	}
	seen[l] = true
	t = t.Resolve()
	switch l.Repr {
	case layout.Pointer:
		return "it has a nil pointer"
	case layout.Scalar:
		if t.Kind == xtypes.Enum && !slices.ContainsFunc(t.Literals, func(l xtypes.Literal) bool { return l.Value == 0 }) {
			return fmt.Sprintf("%v has no enumerator 0", t)
		}
	case layout.Array:
		if t.Len() > 0 {
			return whyZeroFails(t.Elem, l.Elem, seen)
		}
	case layout.Record:
		for i, member := range writtenWhenZero(t) {
			if member != nil && i < len(l.Fields) && l.Fields[i].Presence == layout.Always {
				if why := whyZeroFails(member, l.Fields[i].Layout, seen); why != "" {
					return why
				}
			}
		}
	}
	return ""
}

// writtenWhenZero parallels a record's plan.Layout.Fields with their types, or nil for the cases
// that a discriminator of 0 does not select.
func writtenWhenZero(t *xtypes.Type) []*xtypes.Type {
	var types []*xtypes.Type
	if t.Kind == xtypes.Union {
		types = make([]*xtypes.Type, 1+len(t.Members))
		types[0] = t.Discriminator
		if i := t.Case(0); i >= 0 {
			types[1+i] = t.Members[i].Type
		}
		return types
	}
	for _, m := range t.AllMembers() {
		types = append(types, m.Type)
	}
	return types
}
