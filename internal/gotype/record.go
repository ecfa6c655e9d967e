package gotype

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/cdr/cdr/plan/layout"
	"github.com/cdr/cdr/xtypes"
)

// record is a Go struct being mapped. What depends on its base waits for finish, since
// in a recursive type the base may not be complete until then.
type record struct {
	mapping
	goType  Type
	at      *place // where it was first met
	tag     tag
	members []member // parallel to typ.Members
	base    *record
	baseAt  uintptr
	// incomplete marks a fault after which the rules about the whole struct would mislead.
	incomplete bool
	finished   bool
}

func (b *builder) record(t Type, s *shape) mapping {
	fields := t.Fields()
	if problem := lostState(t, fields); problem != "" {
		return b.unencodable(t, s, problem, "if the type is yours, export those fields or tag each `cdr:\"-\"`")
	}
	r := &record{typ: &xtypes.Type{Kind: xtypes.Struct}, layout: layoutOf(t, layout.Record), goType: t, at: b.at}
	b.named[t], b.records = r.mapping, append(b.records, r)
	if index, err := r.readTypeTag(fields); err != nil {
		b.failRecord(r, index, err)
	}
	for i, f := range fields {
		b.at = &place{t, i, f.Name, r.at}
		b.field(r, f)
		b.failed = false
	}
	b.at = r.at
	if err := r.complete(); err != nil && !r.incomplete {
		b.failRecord(r, -1, err)
	}
	return r.mapping
}

func (b *builder) field(r *record, f Field) {
	switch text := f.text(); {
	case f.Tag != "" && f.isMalformed():
		r.incomplete = true
		b.fail("malformed struct tag; write `cdr:\"word,word\"`")
	case f.isAboutType():
	case text == "-":
		r.layout.Partial = true
	case f.Name == "_":
		b.padding(r, f)
	case f.Embedded && text == "" && b.takeAsBase(r, f):
	case f.isVisible() || f.Embedded && text != "":
		b.member(r, f)
	case text != "":
		r.incomplete = true
		b.fail("an unexported field is skipped, so its tag has no effect; export the field")
	case !f.Type.IsEmpty():
		r.layout.Partial = true
	}
}

func (f Field) isAboutType() bool { return f.Name == "_" && f.Type.IsEmpty() }

// isVisible reports whether other packages can reach the field, or the fields that it promotes.
func (f Field) isVisible() bool {
	if f.Exported || !f.Embedded {
		return f.Exported
	}
	return f.Type.Kind() == reflect.Struct || f.Type.Kind() == reflect.Pointer && f.Type.Elem().Kind() == reflect.Struct
}

// readTypeTag applies the words about the type, and returns the index of a field that has some.
func (r *record) readTypeTag(fields []Field) (index int, err error) {
	var texts []string
	for i, f := range fields {
		if f.isAboutType() && f.text() != "" && f.text() != "-" {
			texts, index = append(texts, f.text()), i
		}
	}
	r.tag, err = parseTag(strings.Join(texts, ","), typeWords)
	r.typ.Name, r.typ.Nested = scopedName(r.tag.words["name"], r.goType), r.tag.has("nested")
	if r.tag.has("union") {
		r.typ.Kind = xtypes.Union
	}
	if err != nil {
		return index, err
	}
	return index, r.applyChoices()
}

var representations = map[string]xtypes.Representation{"xcdr1": xtypes.XCDR1, "xcdr2": xtypes.XCDR2}

// applyChoices applies the type words that choose among alternatives.
func (r *record) applyChoices() (err error) {
	switch given := r.extensibilities(); {
	case len(given) > 1:
		return fmt.Errorf("a type cannot be both %v and %v; keep one", given[0], given[1])
	case len(given) == 1:
		r.typ.Extensibility = given[0]
	}
	r.typ.AutoIDHash = r.tag.words["autoid"] == "hash"
	if r.tag.has("autoid") && !r.typ.AutoIDHash && r.tag.words["autoid"] != "sequential" {
		return errors.New("write autoid=hash or autoid=sequential")
	}
	for _, name := range xtypes.SplitList(r.tag.words["representation"], '|') {
		encoding, ok := representations[strings.ToLower(name)]
		if !ok {
			return fmt.Errorf("unknown representation %q; write xcdr1, xcdr2 or xcdr1|xcdr2", name)
		}
		r.typ.Representation |= encoding
	}
	if r.tag.has("dialect") {
		r.typ.Dialect, err = xtypes.ParseDialect(r.tag.words["dialect"])
	}
	return err
}

func (r *record) extensibilities() []xtypes.Extensibility {
	all := []xtypes.Extensibility{xtypes.Final, xtypes.Appendable, xtypes.Mutable}
	return slices.DeleteFunc(all, func(e xtypes.Extensibility) bool { return !r.tag.has(e.String()) })
}

// takeAsBase makes an embedded field r's base type, if it comes first and travels as a plain
// struct. It reports whether the field is dealt with.
func (b *builder) takeAsBase(r *record, f Field) bool {
	if r.typ.Kind != xtypes.Struct || r.base != nil || len(r.members) > 0 || isOptional(f.Type) ||
		f.Type.Kind() != reflect.Struct && f.Type.Kind() != reflect.Invalid {
		return false
	}
	base := b.build(f.Type, &shape{})
	if b.failed {
		r.incomplete = true
		return true
	}
	i := slices.IndexFunc(b.records, func(other *record) bool { return other.layout == base.layout })
	if i < 0 || b.records[i].typ.Kind != xtypes.Struct {
		return false
	}
	r.base, r.baseAt, r.typ.Base = b.records[i], f.Offset, base.typ
	return true
}

func (b *builder) padding(r *record, f Field) {
	if f.text() != "" {
		b.fail("a tag about the type goes on _ struct{}, and padding takes none")
	}
	inner := f.Type
	for inner.Kind() == reflect.Array {
		inner = inner.Elem()
	}
	if !isInteger(inner) && inner.Kind() != reflect.Invalid {
		b.fail("a blank field is padding, so it must be _ [N]byte or an integer")
	}
	r.add(xtypes.Member{Name: fmt.Sprintf("_%s_%d", r.typ.Name, b.at.index), Type: b.build(f.Type, &shape{}).typ},
		member{field: layout.Field{Name: "_", Offset: f.Offset, Layout: &layout.Layout{Repr: layout.Padding}}, at: b.at})
}

func (r *record) add(declared xtypes.Member, m member) {
	r.typ.Members, r.members = append(r.typ.Members, declared), append(r.members, m)
}

// complete applies the rules that need all of r's own fields.
func (r *record) complete() error {
	switch {
	case r.tag.has("empty") && (len(r.members) > 0 || r.typ.Kind == xtypes.Union):
		return errors.New("a struct tagged empty cannot have members; remove the word")
	case r.typ.Kind == xtypes.Union && r.typ.Discriminator == nil:
		return errors.New("a union needs a field tagged discriminator")
	case r.typ.Kind == xtypes.Struct && len(r.members) == 0 && r.base == nil && !r.tag.has("empty"):
		r.add(xtypes.Placeholder(), member{field: layout.Field{Layout: &layout.Layout{Repr: layout.Blank}}, at: &place{r.goType, -1, "_", r.at}})
	}
	return nil
}

// finish gives r its inherited fields, its ids and its labels.
func (b *builder) finish(r *record) {
	if r.finished {
		return
	}
	r.finished = true
	if r.base != nil {
		b.finish(r.base)
		r.inherit()
	}
	for i, m := range r.members {
		r.layout.Fields = append(r.layout.Fields, m.field)
		declared := &r.typ.Members[i]
		if !m.tag.has("id") {
			declared.ID = r.typ.ImpliedID(i)
		}
		// IDL needs @external where a struct would otherwise contain itself.
		if m.field.Presence == layout.ByNil && contains(declared.Type, r.typ, map[*xtypes.Type]bool{}) {
			declared.External = true
		}
		if err := r.readLabels(declared, m.tag); err != nil {
			r.incomplete = true
			b.faults = append(b.faults, m.at.fault(Mistake, err))
		}
	}
}

func (r *record) inherit() {
	for _, f := range r.base.layout.Fields {
		f.Offset, f.FlagOffset = f.Offset+r.baseAt, f.FlagOffset+r.baseAt
		r.layout.Fields = append(r.layout.Fields, f)
	}
	r.layout.Partial = r.layout.Partial || r.base.layout.Partial
	r.incomplete = r.incomplete || r.base.incomplete
	if len(r.extensibilities()) == 0 {
		r.typ.Extensibility = r.base.typ.Extensibility
	}
}

func (r *record) readLabels(m *xtypes.Member, t tag) error {
	if r.typ.Discriminator == nil {
		return nil
	}
	for _, text := range xtypes.SplitList(t.words["case"], '|') {
		label, err := r.typ.Discriminator.ParseValue(text)
		if err != nil {
			return fmt.Errorf("case=: %w", err)
		}
		m.Labels = append(m.Labels, label.Int)
	}
	return nil
}

// contains reports whether t is inner or holds it other than in a sequence or map.
func contains(t, inner *xtypes.Type, seen map[*xtypes.Type]bool) bool {
	if t == inner || seen[t] || t.Kind == xtypes.Sequence || t.Kind == xtypes.Map {
		return t == inner
	}
	seen[t] = true
	for child := range t.Children() {
		if contains(child, inner, seen) {
			return true
		}
	}
	return false
}
