package xtypes

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cdr/cdr/internal/wire"
)

// Equivalence selects one of the two descriptions that every type has.
type Equivalence uint8

// The equivalences, with their values on the wire.
const (
	Minimal  Equivalence = 0xf1 // what matching needs: no type names, hashed member names
	Complete Equivalence = 0xf2 // enough to rebuild the type
)

// TypeObject is the description of a declared type, with its TypeIdentifier. Like
// all type metadata here, both are little-endian XCDR2 without a header.
type TypeObject struct{ ID, Data []byte }

// MaxPlainDepth is how many anonymous sequences, maps and array dimensions may nest
// in a type that has a TypeObject. Each member that uses one spells it out again.
const MaxPlainDepth = 64

// TypeIdentifier returns the identifier of t: a hash for a declared type, a place in
// a strongly connected component for a recursive one, and otherwise a plain
// description. Like all the methods that describe t, it follows the dialect that t names.
func (t *Type) TypeIdentifier(e Equivalence) ([]byte, error) { return NoDialect.TypeIdentifier(t, e) }

// TypeIdentifier is [Type.TypeIdentifier] in the dialect d.
func (d Dialect) TypeIdentifier(t *Type, e Equivalence) ([]byte, error) {
	s, err := d.identities(t, e)
	if err != nil {
		return nil, err
	}
	return s.identifier(s.root), nil
}

// TypeObjects describes each declared type that t reaches, t itself first. These
// are what the type lookup service answers with.
func (t *Type) TypeObjects(e Equivalence) ([]TypeObject, error) { return NoDialect.TypeObjects(t, e) }

// TypeObjects is [Type.TypeObjects] in the dialect d.
func (d Dialect) TypeObjects(t *Type, e Equivalence) ([]TypeObject, error) {
	s, err := d.identities(t, e)
	if err != nil {
		return nil, err
	}
	var objects []TypeObject
	for _, t := range s.distinct(s.types) {
		objects = append(objects, TypeObject{s.identifier(t), s.objects[t]})
	}
	return objects, nil
}

// TypeInformation returns what DDS discovery carries for a topic of type t: the
// minimal and complete identifiers of t and of all that it depends on. It is
// little-endian XCDR2 without a header.
func (t *Type) TypeInformation() ([]byte, error) { return NoDialect.TypeInformation(t) }

// TypeInformation is [Type.TypeInformation] in the dialect d.
func (d Dialect) TypeInformation(t *Type) ([]byte, error) {
	minimal, complete, err := d.topicIdentities(t)
	if err != nil {
		return nil, err
	}
	w := newObjectWriter(nil)
	w.delimited(func() {
		w.dependencies(minimalMemberID, minimal)
		w.dependencies(completeMemberID, complete)
	})
	return w.Written(), nil
}

// TypeMapping returns all TypeObjects of t in the container that Cyclone DDS takes
// with a topic's TypeInformation: the minimal ones, the complete ones, and which
// identifiers belong together.
func (t *Type) TypeMapping() ([]byte, error) { return NoDialect.TypeMapping(t) }

// TypeMapping is [Type.TypeMapping] in the dialect d.
func (d Dialect) TypeMapping(t *Type) ([]byte, error) {
	minimal, complete, err := d.topicIdentities(t)
	if err != nil {
		return nil, err
	}
	w, types := newObjectWriter(nil), minimal.types
	for _, s := range []*identities{minimal, complete} {
		w.sequence(len(types), func(i int) {
			w.hashID(s.ids[types[i]])
			w.object(s.objects[types[i]])
		})
	}
	w.sequence(len(types), func(i int) {
		w.hashID(complete.ids[types[i]])
		w.hashID(minimal.ids[types[i]])
	})
	return w.Written(), nil
}

func (w *objectWriter) dependencies(memberID uint32, s *identities) {
	withSize := func(t *Type) {
		w.delimited(func() {
			w.hashID(s.ids[t])
			w.Uint(4, uint64(len(s.objects[t])))
		})
	}
	others := s.distinct(s.types[1:])
	mark := w.BeginMember(wire.Member{ID: memberID}, 0)
	w.delimited(func() {
		withSize(s.types[0])
		w.Uint(4, uint64(len(others)))
		w.sequence(len(others), func(i int) { withSize(others[i]) })
	})
	w.EndMember(mark)
}

// distinct keeps the first of the types that share an identifier, as those that
// differ only in name share their minimal one.
func (s *identities) distinct(types []*Type) []*Type {
	seen := make(map[hashID]bool, len(types))
	return slices.DeleteFunc(slices.Clone(types), func(t *Type) bool {
		repeated := seen[s.ids[t]]
		seen[s.ids[t]] = true
		return repeated
	})
}

func (d Dialect) identities(t *Type, e Equivalence) (*identities, error) {
	if e != Minimal && e != Complete {
		return nil, fmt.Errorf("xtypes: equivalence %#x is neither Minimal nor Complete", uint8(e))
	}
	c, err := d.describable(t)
	if err != nil {
		return nil, fmt.Errorf("xtypes: no TypeObject: %w", err)
	}
	return c.identify(e), nil
}

func (d Dialect) topicIdentities(t *Type) (minimal, complete *identities, err error) {
	minimal, err = d.identities(t, Minimal)
	if err != nil {
		return nil, nil, err
	}
	if !t.isDeclared() {
		return nil, nil, fmt.Errorf("xtypes: %s cannot be the type of a topic; put it in a struct", brief(t))
	}
	return minimal, minimal.identify(Complete), nil
}

// describable returns the catalog of a type that TypeObjects can describe. A name
// stands for one type, however many copies of it the graph holds.
func (d Dialect) describable(root *Type) (*catalog, error) {
	if err := root.Validate(); err != nil {
		return nil, err
	}
	if err := checkUse(root); err != nil {
		return nil, err
	}
	d, err := d.For(root)
	if err != nil {
		return nil, err
	}
	root = d.described(withTypedefs(root, false))
	named, standIn := map[string]*Type{}, map[*Type]*Type{}
	var copies []*Type
	for _, t := range root.Reachable() {
		if !t.isDeclared() {
			continue
		}
		if err := checkDeclared(t); err != nil {
			return nil, &TypeError{t, err}
		}
		if first := named[t.Name]; first != nil {
			standIn[t], copies = first, append(copies, t)
		} else {
			named[t.Name] = t
		}
	}
	c := newCatalog(root, standIn, d)
	if len(copies) > 0 {
		s := c.identify(Complete)
		for _, t := range copies {
			if !bytes.Equal(s.serialize(t), s.serialize(standIn[t])) {
				return nil, &TypeError{t, errors.New("two different types have this name; give one another with the tag name=")}
			}
		}
	}
	return c, nil
}

func checkDeclared(t *Type) error {
	if err := checkName(t.Name); err != nil {
		return err
	}
	for _, part := range []*Type{t.Base, t.Discriminator, t.Elem} {
		if err := checkUse(part); err != nil {
			return err
		}
	}
	for i := range t.Members {
		if err := checkMember(t, &t.Members[i]); err != nil {
			return err
		}
	}
	for _, l := range t.Literals {
		if err := checkName(l.Name); err != nil {
			return err
		}
	}
	for _, f := range t.Bitfields {
		if f.Name == "" {
			continue
		}
		if err := checkName(f.Name); err != nil {
			return err
		}
		if f.Holder != Bool && !f.Holder.IsInteger() {
			return fmt.Errorf("field %s cannot be held in a %v", f.Name, f.Holder)
		}
	}
	return nil
}

func checkMember(t *Type, m *Member) error {
	if err := checkName(m.Name); err != nil {
		return err
	}
	// A label of 32 unsigned bits wraps around without loss.
	wide := slices.IndexFunc(m.Labels, func(label int64) bool { return label != int64(int32(label)) })
	err := checkUse(m.Type)
	switch {
	case wide >= 0 && t.Kind == Union && t.Discriminator.Resolve().ScalarSize() > 4:
		err = fmt.Errorf("label %d does not fit the 32 bits that a TypeObject has for it", m.Labels[wide])
	case m.Key && m.Optional:
		err = errors.New("XTypes forbids an optional key")
	case m.TryConstruct > Trim:
		err = errors.New("unknown try_construct")
	case strings.Contains(m.Unit+m.HashName, "\x00"):
		err = errors.New("its unit or hashid has a NUL")
	}
	if err != nil {
		return fmt.Errorf("member %s: %w", m.Name, err)
	}
	return nil
}

// checkUse checks a reference to t, which may be nil, down to the declared types in it.
func checkUse(t *Type) error {
	if t != nil && plainDepth(t) > MaxPlainDepth {
		return errPlainDepth
	}
	for ; t != nil; t = t.Elem {
		switch {
		case t.Kind == Opaque:
			return fmt.Errorf("%v writes its own bytes, so nothing describes them", t)
		case t.isDeclared() && t.Name == "":
			return fmt.Errorf("the %v has no name; declare it as a Go type, or give it one with the tag name=", t.Kind)
		case t.isDeclared():
			return nil
		case slices.Contains(t.Dims, 0):
			return errors.New("an array needs at least one element")
		}
		if err := checkUse(t.Key); err != nil {
			return err
		}
	}
	return nil
}

var errPlainDepth = wire.Errorf(ErrLimit,
	"anonymous collections and dimensions nest deeper than the limit of %d (xtypes.MaxPlainDepth)", MaxPlainDepth)

// plainDepth counts the collections and dimensions around t's element, to just past the limit.
func plainDepth(t *Type) (depth int) {
	for ; t.Elem != nil && t.Kind != Alias && depth <= MaxPlainDepth; t = t.Elem {
		depth += max(1, len(t.Dims))
	}
	return depth
}

// checkName also keeps control characters in a received name out of messages.
func checkName(name string) error {
	switch {
	case name == "":
		return errors.New("a name is empty")
	case len(name) > maxNameLength:
		return fmt.Errorf("the name %.32q… is longer than the %d bytes that XTypes allows", name, maxNameLength)
	case !utf8.ValidString(name) || strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsPrint(r) }):
		return fmt.Errorf("the name %q is not printable", name)
	}
	return nil
}
