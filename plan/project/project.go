// Package project lays a writer's type over the memory of a reader's, by member name. The
// engine then reads the writer's payloads straight into the reader's values.
package project

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cdr/cdr/internal/release"
	"github.com/cdr/cdr/internal/spelling"
	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/plan"
	"github.com/cdr/cdr/plan/layout"
	"github.com/cdr/cdr/xtypes"
)

// Plan returns a plan that decodes payloads of writer into the values of reader.
func Plan(reader *plan.Plan, writer *xtypes.Type) (*plan.Plan, error) {
	p := projector{known: map[pair]*layout.Layout{}, path: []string{reader.Name}}
	if err := writer.Validate(); err != nil {
		return nil, reader.Hooks.Error("compile", reader.Name, -1, wire.Errorf(wire.ErrType, "the writer's type: %v", err))
	}
	writer = writer.Clone()
	layout, err := p.layout(writer, reader.Type(), reader.Layout())
	if err != nil {
		return nil, reader.Hooks.Error("compile", strings.Join(p.path, "."), -1, wire.Errorf(wire.ErrType, "%v", err))
	}
	return reader.Reading(writer, layout), nil
}

type projector struct {
	known map[pair]*layout.Layout
	path  []string // to the field at hand, where an error leaves it
}

type pair struct {
	writer, reader *xtypes.Type
	memory         *layout.Layout
}

// layout returns where the parts of the writer's type lie in memory, which has the reader's.
func (p *projector) layout(writer, reader *xtypes.Type, memory *layout.Layout) (_ *layout.Layout, err error) {
	writer, reader = writer.Resolve(), reader.Resolve()
	key := pair{writer, reader, memory}
	if l := p.known[key]; l != nil {
		return l, nil
	}
	l := new(*memory)
	l.Reader, p.known[key] = reader, l
	switch {
	case memory.Repr == layout.Pointer || memory.Repr == layout.Converted:
		l.Elem, err = p.layout(writer, reader, memory.Elem)
	case !holds(memory, reader, writer):
		err = fmt.Errorf("the writer has %v, which does not go into %v", describe(writer), describe(reader))
	case memory.Repr == layout.Record:
		err = p.record(l, writer, reader)
	case memory.Repr == layout.GoMap:
		l.Key, err = p.layout(writer.Key, reader.Key, memory.Key)
		if err == nil {
			l.Elem, err = p.layout(writer.Elem, reader.Elem, memory.Elem)
		}
	case memory.Elem != nil && (memory.Elem.Repr != layout.Text || !isKind(reader.Elem, xtypes.Char)):
		l.Elem, err = p.layout(writer.Elem, reader.Elem, memory.Elem)
	case writer.Kind == reader.Kind:
		err = sameValues(writer, reader)
	}
	return l, err
}

func describe(t *xtypes.Type) string {
	if t.Name == "" {
		return t.String()
	}
	return fmt.Sprintf("%v %v", t.Kind, t)
}

func isKind(t *xtypes.Type, kinds ...xtypes.Kind) bool {
	return slices.Contains(kinds, t.Resolve().Kind)
}

func isWhole(t *xtypes.Type) bool {
	return t.Kind.IsInteger() || isKind(t, xtypes.Char, xtypes.WChar, xtypes.Enum, xtypes.Bitmask, xtypes.Bitset)
}

// holds reports whether memory, which has the reader's type, can take the outermost level of the writer's.
func holds(memory *layout.Layout, reader, writer *xtypes.Type) bool {
	isRow := writer.Kind == xtypes.Array && len(writer.Dims) == 1
	switch {
	case memory.Repr == layout.Custom: // whose code is the judge
		return true
	case memory.Repr == layout.Text:
		return isKind(writer, xtypes.String, xtypes.WString) || isRow && isKind(writer.Elem, xtypes.Char)
	case memory.Repr == layout.AsBinary:
		return writer.Kind == xtypes.Sequence && isKind(writer.Elem, xtypes.Octet, xtypes.Uint8)
	case memory.Repr == layout.Time || memory.Repr == layout.Duration:
		members := writer.AllMembers()
		return writer.Kind == xtypes.Int64 || writer.Kind == xtypes.Struct && writer.Extensibility == xtypes.Final && len(members) == 2 &&
			isKind(members[0].Type, xtypes.Int32) && isKind(members[1].Type, xtypes.Uint32) && !members[0].Optional && !members[1].Optional
	case reader.Kind == xtypes.Sequence:
		return writer.Kind == xtypes.Sequence || isRow && (reader.Bound == 0 || writer.Dims[0] <= reader.Bound)
	case reader.Kind == xtypes.Array:
		return writer.Kind == xtypes.Array && slices.Equal(writer.Dims, reader.Dims) && (memory.Elem.Repr != layout.Text || isKind(writer.Elem, xtypes.Char) == isKind(reader.Elem, xtypes.Char))
	case isKind(reader, xtypes.Float32, xtypes.Float64):
		return writer.Kind.IsInteger() || isKind(writer, xtypes.Float32, xtypes.Float64)
	case isWhole(reader):
		return isWhole(writer)
	}
	return writer.Kind == reader.Kind
}

// sameValues refuses enums or bitmasks that number a name differently, or name a number
// differently. Values are what is read.
func sameValues(writer, reader *xtypes.Type) error {
	values, names := map[string]int32{}, map[int32]string{}
	for _, l := range reader.Literals {
		values[l.Name], names[l.Value] = l.Value, l.Name
	}
	for _, l := range writer.Literals {
		value, isNamed := values[l.Name]
		name, isNumbered := names[l.Value]
		switch {
		case isNamed && value != l.Value:
			return fmt.Errorf("%s is %d to the writer, but %d in %v", l.Name, l.Value, value, reader)
		case !isNamed && isNumbered && plain(name) != plain(l.Name):
			return fmt.Errorf("%d is %s to the writer, but %s in %v; read it as an integer", l.Value, l.Name, name, reader)
		}
	}
	return nil
}

// membersOf lists a struct's members, or a union's discriminator and cases, as a layout does.
func membersOf(t *xtypes.Type) []xtypes.Member {
	if t.Kind == xtypes.Union {
		return append([]xtypes.Member{{Name: "_d", Type: t.Discriminator}}, t.Members...)
	}
	return t.AllMembers()
}

// record replaces the fields of l, which are the reader's, with the writer's.
func (p *projector) record(l *layout.Layout, writer, reader *xtypes.Type) error {
	held, written, wanted := l.Fields, membersOf(writer), membersOf(reader)
	l.Fields = make([]layout.Field, len(written))
	for i, m := range written {
		l.Fields[i] = layout.Field{Name: m.Name, Layout: &layout.Layout{Repr: layout.Skipped}}
	}
	sources := matchNames(wanted, written)
	for i, m := range wanted {
		field, source := held[i], sources[i]
		p.path = append(p.path, field.Name)
		var err error
		switch {
		case field.Layout.Repr == layout.Blank || field.Layout.Repr == layout.Padding:
		case source >= 0:
			field.Reader = &wanted[i]
			field.Layout, err = p.member(reader, written[source], m, field.Layout)
			l.Fields[source] = field
		case reader.Kind == xtypes.Union:
			err = checkUnselected(writer, m)
			m.Optional = true
			l.Absent = append(l.Absent, layout.Absent{Field: field, Member: m})
		case m.Optional || m.Default != nil || release.WasAdded(reader.Name, m.Name):
			l.Absent = append(l.Absent, layout.Absent{Field: field, Member: m})
		default:
			err = lacks(writer, written, m.Name)
		}
		if err != nil {
			return err
		}
		p.path = p.path[:len(p.path)-1]
	}
	return nil
}

// member returns where a written member lies in memory, which has a wanted one of the record reader.
func (p *projector) member(reader *xtypes.Type, written, wanted xtypes.Member, memory *layout.Layout) (*layout.Layout, error) {
	switch {
	case !sameLabels(wanted, written):
		return nil, fmt.Errorf("the writer's case %s has other labels", written.Name)
	case written.Optional && !wanted.Optional && wanted.Default != nil:
		return nil, fmt.Errorf("the writer's %s is optional, and would not take the default when absent; tag the field optional", written.Name)
	case isOldGID(reader, written.Type.Resolve(), memory):
		return oldGIDLayout(memory), nil
	}
	return p.layout(written.Type, wanted.Type, memory)
}

// checkUnselected refuses a case that the writer has under another name. Its value would read as zero.
func checkUnselected(writer *xtypes.Type, wanted xtypes.Member) error {
	isWanted := func(label int64) bool { return slices.Contains(wanted.Labels, label) }
	for _, m := range writer.Members {
		if m.DefaultCase && wanted.DefaultCase || slices.ContainsFunc(m.Labels, isWanted) {
			return fmt.Errorf("the writer's %v has %s in place of the case %s; tag the field name=", writer, m.Name, wanted.Name)
		}
	}
	return nil
}

func sameLabels(a, b xtypes.Member) bool {
	return a.DefaultCase == b.DefaultCase && slices.Equal(slices.Sorted(slices.Values(a.Labels)), slices.Sorted(slices.Values(b.Labels)))
}

// matchNames returns, for each wanted member, the index of the written one with its name, or
// -1. A Go field cannot say how a schema spells a name, so failing an equal name it takes the
// only one left that differs just in letter case and underscores.
func matchNames(wanted, written []xtypes.Member) []int {
	const ambiguous = -1
	exact, alike := map[string]int{}, map[string]int{}
	for i, m := range written {
		exact[m.Name] = i
	}
	sources, taken := make([]int, len(wanted)), map[int]bool{}
	for i, m := range wanted {
		source, ok := exact[m.Name]
		if !ok {
			source = -1
		}
		sources[i], taken[source] = source, true
	}
	for i, m := range written {
		if _, seen := alike[plain(m.Name)]; seen && !taken[i] {
			alike[plain(m.Name)] = ambiguous
		} else if !taken[i] {
			alike[plain(m.Name)] = i
		}
	}
	for i, m := range wanted {
		if source, ok := alike[plain(m.Name)]; ok && sources[i] < 0 {
			sources[i] = source
			delete(alike, plain(m.Name))
		}
	}
	return sources
}

func plain(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }

func lacks(writer *xtypes.Type, written []xtypes.Member, name string) error {
	var names []string
	for _, m := range written {
		names = append(names, m.Name)
	}
	const advice = "tag the field name=, optional or default="
	if near := spelling.Closest(name, names); near != "" {
		return fmt.Errorf("the writer's %v has no member %s; the nearest is %s; %s", writer, name, near, advice)
	}
	return fmt.Errorf("the writer's %v has no member %s; %s", writer, name, advice)
}
