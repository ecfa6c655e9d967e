package gotype

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"

	"github.com/cdr/cdr/plan/layout"
	"github.com/cdr/cdr/xtypes"
)

// member is the Go side of an xtypes.Member.
type member struct {
	field layout.Field
	tag   tag
	at    *place
}

func (b *builder) member(r *record, f Field) {
	t, err := parseTag(f.text(), memberWords)
	if err != nil {
		r.incomplete = true
		b.report(Mistake, err)
		return
	}
	m := xtypes.Member{
		Name: cmp.Or(t.words["name"], MemberName(f.Name)), Hashed: t.has("hashid"), DefaultCase: t.has(defaultCase),
		Key: t.has("key"), Optional: t.has("optional"), External: t.has("external"), MustUnderstand: t.has("mustunderstand"),
	}
	field, goType := layout.Field{Name: f.Name, Offset: f.Offset}, f.Type
	switch {
	case isOptional(goType):
		valueAndFlag := goType.Fields()
		m.Optional, field.Presence, field.FlagOffset = true, layout.ByFlag, f.Offset+valueAndFlag[1].Offset
		goType = valueAndFlag[0].Type
	case m.Optional && goType.Kind() == reflect.Pointer:
		field.Presence = layout.ByNil
	}
	m.External = m.External || goType.Kind() == reflect.Pointer && field.Presence != layout.ByNil
	if err := cmp.Or(annotate(&m, t), r.checkPlace(t)); err != nil {
		r.incomplete = true
		b.report(Mistake, err)
	}
	t.shape.ros = xtypes.IsROSName(r.typ.Name)
	mapped := b.build(goType, t.shape)
	m.Type, field.Layout = mapped.typ, mapped.layout
	if !b.failed {
		b.nameAnonymous(m.Type)
		if err := cmp.Or(t.shape.checkUsed(), readValues(&m, t)); err != nil {
			b.report(Mistake, err)
		}
	}
	if m.Type == r.typ && r.typ.Kind == xtypes.Struct && !m.Optional && goType.Kind() == reflect.Pointer {
		r.incomplete = true
		b.fail("a struct that contains itself never ends; tag the field `cdr:\"optional\"`, so that nil can end it")
	}
	if t.has("discriminator") {
		b.discriminator(r, m, field)
	} else {
		r.add(m, member{field, t, b.at})
	}
}

func (b *builder) discriminator(r *record, m xtypes.Member, field layout.Field) {
	if field.Layout.Repr != layout.Scalar || field.Presence != layout.Always {
		b.fail("a discriminator must be an integer, a bool or an enum")
	}
	if b.failed || r.typ.Kind != xtypes.Union {
		r.incomplete = true
		return
	}
	r.typ.Discriminator, r.typ.DiscriminatorKey, r.layout.Fields = m.Type, m.Key, []layout.Field{field}
}

// nameAnonymous names a struct literal type after the first field that holds it.
func (b *builder) nameAnonymous(t *xtypes.Type) {
	for t.Elem != nil {
		t = t.Elem
	}
	if t.Kind >= xtypes.Struct && t.Name == "" {
		t.Name = b.at.join("_")
	}
}

// annotate sets what a tag says of a member, whatever its type.
func annotate(m *xtypes.Member, t tag) error {
	if len(t.words) == 0 {
		return nil
	}
	if t.has("id") {
		id, err := strconv.ParseUint(t.words["id"], 0, 28)
		if err != nil {
			return fmt.Errorf("id=%s: want a number from 0 to %d", t.words["id"], xtypes.MaxMemberID)
		}
		if m.Hashed {
			return errors.New("a member cannot have both id= and hashid; keep one")
		}
		m.ID = uint32(id)
	}
	choice := slices.Index([]string{"discard", "use_default", "trim"}, cmp.Or(t.words["tryconstruct"], "discard"))
	if choice < 0 {
		return errors.New("write tryconstruct=discard, use_default or trim")
	}
	m.TryConstruct = xtypes.TryConstruct(choice)

	// These two are free text, which may need quotes.
	text := xtypes.Type{Kind: xtypes.String}
	unit, unitErr := text.ParseValue(t.words["unit"])
	hashName, hashErr := text.ParseValue(t.words["hashid"])
	m.Unit, m.HashName = unit.Text, hashName.Text
	return cmp.Or(unitErr, hashErr)
}

// readValues sets the words that give a value of the member's type.
func readValues(m *xtypes.Member, t tag) error {
	for _, word := range []struct {
		name string
		to   **xtypes.Value
	}{{"default", &m.Default}, {"min", &m.Min}, {"max", &m.Max}} {
		if !t.has(word.name) {
			continue
		}
		v, err := m.Type.ParseValue(t.words[word.name])
		if err != nil {
			return fmt.Errorf("%s=: %w", word.name, err)
		}
		*word.to = &v
	}
	return nil
}

// checkPlace checks the words that belong in a union, or do not.
func (r *record) checkPlace(t tag) error {
	isCase := t.has("case") || t.has(defaultCase)
	switch union := r.typ.Kind == xtypes.Union; {
	case !union && r.incomplete: // the word union may be what is misspelled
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
