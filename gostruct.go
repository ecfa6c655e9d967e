package cdr

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/cdr/cdr/plan"
	"github.com/cdr/cdr/xtypes"
)

// record is a Go struct being mapped. What depends on its base waits for finish, since
// in a recursive type the base may not be complete until then.
type record struct {
	mapping
	tag      tag
	path     []string
	fields   []plan.Field // of typ.Members
	tags     []tag        // of typ.Members
	base     *record
	baseAt   uintptr
	finished bool
}

func (b *builder) record(t reflect.Type) mapping {
	r := &record{path: slices.Clone(b.path), mapping: mapping{
		&xtypes.Type{Kind: xtypes.Struct},
		&plan.Layout{Repr: plan.Record, Size: t.Size(), Go: t},
	}}
	b.named[t], b.records = r.mapping, append(b.records, r)
	if err := r.readTypeTag(t); err != nil {
		return b.fail("%v", err)
	}
	var hidden []string
	for f := range t.Fields() {
		text := f.Tag.Get("cdr")
		b.path = append(b.path, f.Name)
		switch {
		case text == "" && strings.HasPrefix(strings.TrimSpace(string(f.Tag)), "cdr:") && !strings.Contains(string(f.Tag), `cdr:""`):
			b.fail("malformed struct tag; write `cdr:\"word,word\"`")
		case f.Name == "_" && f.Type.Size() == 0:
		case text == "-":
			r.layout.Partial = true
		case f.Name == "_":
			b.padding(r, f, text)
		case f.Anonymous && text == "" && r.takesBase(f.Type):
			base := b.build(f.Type, &shape{})
			if i := slices.IndexFunc(b.records, func(other *record) bool { return other.layout == base.layout }); i >= 0 {
				r.base, r.baseAt, r.typ.Base = b.records[i], f.Offset, base.typ
			}
		case f.IsExported() || f.Anonymous && (f.Type.Kind() == reflect.Struct || text != "" || isStructPointer(f.Type)):
			b.member(r, f, text)
		case text != "":
			b.fail("an unexported field is skipped, so its tag has no effect; export the field")
		case f.Type.Size() > 0:
			r.layout.Partial, hidden = true, append(hidden, f.Name)
		}
		b.path = b.path[:len(b.path)-1]
	}
	b.checkWhole(r, hidden)
	return r.mapping
}

func isStructPointer(t reflect.Type) bool {
	return t.Kind() == reflect.Pointer && t.Elem().Kind() == reflect.Struct
}

func (r *record) readTypeTag(t reflect.Type) (err error) {
	var texts []string
	for f := range t.Fields() {
		if text := f.Tag.Get("cdr"); f.Name == "_" && f.Type.Size() == 0 && text != "" && text != "-" {
			texts = append(texts, text)
		}
	}
	if r.tag, err = parseTag(strings.Join(texts, ","), typeWords); err != nil {
		return err
	}
	typ := r.typ
	typ.Name, typ.Nested, typ.AutoIDHash = scopedName(r.tag.words["name"], t), r.tag.has("nested"), r.tag.words["autoid"] == "hash"
	if r.tag.has("union") {
		typ.Kind = xtypes.Union
	}
	given := r.extensibilities()
	switch {
	case len(given) > 1:
		return fmt.Errorf("a type cannot be both %v and %v; keep one", given[0], given[1])
	case len(given) == 1:
		typ.Extensibility = given[0]
	}
	if r.tag.has("autoid") && !typ.AutoIDHash && r.tag.words["autoid"] != "sequential" {
		return errors.New("write autoid=hash or autoid=sequential")
	}
	if r.tag.has("dialect") {
		typ.Dialect, err = xtypes.ParseDialect(r.tag.words["dialect"])
	}
	for _, name := range xtypes.SplitList(r.tag.words["representation"], '|') {
		encoding, ok := representations[strings.ToLower(strings.TrimSpace(name))]
		if !ok {
			return fmt.Errorf("unknown representation %q; write xcdr1, xcdr2 or xcdr1|xcdr2", name)
		}
		typ.Representation |= encoding
	}
	return err
}

var representations = map[string]xtypes.Representation{"xcdr1": xtypes.XCDR1, "xcdr2": xtypes.XCDR2}

func (r *record) extensibilities() []xtypes.Extensibility {
	all := []xtypes.Extensibility{xtypes.Final, xtypes.Appendable, xtypes.Mutable}
	return slices.DeleteFunc(all, func(e xtypes.Extensibility) bool { return !r.tag.has(e.String()) })
}

// takesBase reports whether an embedded t, coming next, is r's base type.
func (r *record) takesBase(t reflect.Type) bool {
	if r.typ.Kind != xtypes.Struct || r.base != nil || len(r.fields) > 0 || t.Kind() != reflect.Struct ||
		t.ConvertibleTo(timeType) || isOptional(t) || isCustom(t) {
		return false
	}
	embedded := record{mapping: mapping{typ: &xtypes.Type{}}}
	return embedded.readTypeTag(t) != nil || !embedded.tag.has("union")
}

func (r *record) add(m xtypes.Member, f plan.Field, t tag) {
	r.typ.Members, r.fields, r.tags = append(r.typ.Members, m), append(r.fields, f), append(r.tags, t)
}

func (b *builder) padding(r *record, f reflect.StructField, text string) {
	if text != "" {
		b.fail("a tag about the type goes on _ struct{}, and padding takes none")
	}
	inner := f.Type
	for inner.Kind() == reflect.Array {
		inner = inner.Elem()
	}
	if !isInteger(inner) {
		b.fail("a blank field is padding, so it must be _ [N]byte or an integer")
	}
	r.add(xtypes.Member{Name: fmt.Sprintf("_%s_%d", r.typ.Name, f.Index[0]), Type: b.build(f.Type, &shape{}).typ},
		plan.Field{Name: "_", Offset: f.Offset, Layout: &plan.Layout{Repr: plan.Padding}}, tag{})
}

func (b *builder) member(r *record, f reflect.StructField, text string) {
	t, err := parseTag(text, memberWords)
	if err != nil {
		b.fail("%v", err)
		return
	}
	m := xtypes.Member{
		Name: cmp.Or(t.words["name"], MemberName(f.Name)), Hashed: t.has("hashid"), HashName: t.words["hashid"],
		Key: t.has("key"), Optional: t.has("optional"), External: t.has("external"), MustUnderstand: t.has("mustunderstand"),
	}
	field, goType := plan.Field{Name: f.Name, Offset: f.Offset}, f.Type
	switch {
	case isOptional(goType):
		m.Optional, field.Presence, field.FlagOffset = true, plan.ByFlag, f.Offset+goType.Field(1).Offset
		goType = goType.Field(0).Type
	case m.Optional && goType.Kind() == reflect.Pointer:
		field.Presence = plan.ByNil
	}
	m.External = m.External || goType.Kind() == reflect.Pointer && field.Presence != plan.ByNil
	t.shape.ros = xtypes.IsROSName(r.typ.Name)
	mapped := b.build(goType, t.shape)
	if m.Type, field.Layout = mapped.typ, mapped.layout; b.err != nil {
		return
	}
	nameAnonymous(r, f, m.Type)
	if err := cmp.Or(t.shape.checkUsed(), annotate(&m, t), checkPlace(r, t)); err != nil {
		b.fail("%v", err)
	}
	if t.has("discriminator") {
		r.typ.Discriminator, r.typ.DiscriminatorKey, r.layout.Fields = m.Type, m.Key, []plan.Field{field}
		return
	}
	r.add(m, field, t)
}

// nameAnonymous names a struct literal type after the first field that holds it.
func nameAnonymous(r *record, f reflect.StructField, t *xtypes.Type) {
	for t.Elem != nil {
		t = t.Elem
	}
	if t.Kind >= xtypes.Struct && t.Name == "" {
		t.Name = strings.Join(append(slices.Clone(r.path), f.Name), "_")
	}
}

// annotate sets what a tag says of a member, given its type.
func annotate(m *xtypes.Member, t tag) error {
	if t.has("id") {
		id, err := strconv.ParseUint(t.words["id"], 0, 28)
		if m.ID = uint32(id); err != nil {
			return fmt.Errorf("id=%s: want a number from 0 to %d", t.words["id"], xtypes.MaxMemberID)
		}
		if m.Hashed {
			return errors.New("a member cannot have both id= and hashid; keep one")
		}
	}
	for _, word := range []struct {
		name string
		to   **xtypes.Value
	}{{"default", &m.Default}, {"min", &m.Min}, {"max", &m.Max}} {
		if t.has(word.name) {
			v, err := m.Type.ParseValue(t.words[word.name])
			if *word.to = &v; err != nil {
				return fmt.Errorf("%s=: %w", word.name, err)
			}
		}
	}
	// These two are free text, which may need quotes.
	text := xtypes.Type{Kind: xtypes.String}
	unit, unitErr := text.ParseValue(t.words["unit"])
	hashName, hashErr := text.ParseValue(m.HashName)
	m.Unit, m.HashName = unit.Text, hashName.Text

	choice := slices.Index([]string{"discard", "use_default", "trim"}, cmp.Or(t.words["tryconstruct"], "discard"))
	if choice < 0 {
		return errors.New("write tryconstruct=discard, use_default or trim")
	}
	m.TryConstruct, m.DefaultCase = xtypes.TryConstruct(choice), t.has(defaultCase)
	return cmp.Or(unitErr, hashErr)
}

// checkPlace checks the words that belong in a union, or do not.
func checkPlace(r *record, t tag) error {
	isCase := t.has("case") || t.has(defaultCase)
	switch union := r.typ.Kind == xtypes.Union; {
	case !union && t.has(defaultCase):
		return errors.New("default alone marks a union's default case; for a default value write default=V")
	case !union && (isCase || t.has("discriminator")):
		return errors.New("discriminator and case= belong in a union; add the field _ struct{} `cdr:\"union\"`")
	case union && isCase == t.has("discriminator"):
		return errors.New("a union's field needs either discriminator, or case= or default")
	case t.has("discriminator") && r.typ.Discriminator != nil:
		return errors.New("a union has only one discriminator")
	}
	for word := range t.words {
		if t.has("discriminator") && word != "discriminator" && word != "key" && word != "name" {
			return errors.New("a discriminator takes only the words as= and key")
		}
	}
	return nil
}

// checkWhole applies the rules that need all of r's fields.
func (b *builder) checkWhole(r *record, hidden []string) {
	bare := len(r.fields) == 0 && r.base == nil && r.typ.Kind == xtypes.Struct
	switch {
	case b.err != nil:
	case bare && len(hidden) > 0:
		b.fail("%v has only unexported fields (%s), which would be lost; export them, add MarshalCDR and UnmarshalCDR, or tag the field `cdr:\"-\"`",
			r.layout.Go, strings.Join(hidden, ", "))
	case r.tag.has("empty") && (len(r.fields) > 0 || r.typ.Kind == xtypes.Union):
		b.fail("a struct tagged empty cannot have members; remove the word")
	case bare && !r.tag.has("empty"):
		r.add(xtypes.Placeholder(), plan.Field{Layout: &plan.Layout{Repr: plan.Blank}}, tag{})
	case r.typ.Kind != xtypes.Union:
	case r.typ.Discriminator == nil:
		b.fail("a union needs a field tagged discriminator")
	case r.layout.Fields[0].Layout.Repr != plan.Scalar || r.layout.Fields[0].Presence != plan.Always:
		b.fail("the discriminator %s must be an integer, a bool or an enum", r.layout.Fields[0].Name)
	}
}

// finish gives r its inherited fields, its ids and its labels.
func (b *builder) finish(r *record) {
	if r.finished || b.err != nil {
		return
	}
	if r.finished = true; r.base != nil {
		b.finish(r.base)
		for _, f := range r.base.layout.Fields {
			f.Offset, f.FlagOffset = f.Offset+r.baseAt, f.FlagOffset+r.baseAt
			r.layout.Fields = append(r.layout.Fields, f)
		}
		if r.layout.Partial = r.layout.Partial || r.base.layout.Partial; len(r.extensibilities()) == 0 {
			r.typ.Extensibility = r.base.typ.Extensibility
		}
	}
	r.layout.Fields = append(r.layout.Fields, r.fields...)
	for i, t := range r.tags {
		m := &r.typ.Members[i]
		if !t.has("id") {
			m.ID = r.typ.ImpliedID(i)
		}
		// IDL needs @external where a struct would otherwise contain itself.
		m.External = m.External || r.fields[i].Presence == plan.ByNil && contains(m.Type, r.typ, map[*xtypes.Type]bool{})
		for _, text := range xtypes.SplitList(t.words["case"], '|') {
			label, err := r.typ.Discriminator.ParseValue(text)
			if m.Labels = append(m.Labels, label.Int); err != nil {
				b.path = append(r.path, r.fields[i].Name)
				b.fail("case=: %v", err)
			}
		}
	}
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

// explain words a fault of the type model with the names of Go fields, where it can.
func (b *builder) explain(fault *xtypes.TypeError) error {
	path := b.path
	for _, r := range slices.Backward(b.records) {
		for i, f := range r.fields {
			m := &r.typ.Members[i]
			m.Name = f.Name
			for t := m.Type; t != nil; t = t.Elem {
				if t == fault.Type {
					path = append(slices.Clone(r.path), f.Name)
				}
			}
		}
	}
	if again, ok := errors.AsType[*xtypes.TypeError](fault.Type.Validate()); ok && again.Type == fault.Type {
		fault = again
	}
	return typeError(strings.Join(path, "."), "%v", fault)
}
