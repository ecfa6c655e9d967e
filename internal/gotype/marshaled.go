package gotype

import (
	"reflect"

	"github.com/cdr/cdr/plan/layout"
	"github.com/cdr/cdr/xtypes"
)

// form is a way to travel through the methods of package encoding.
type form struct {
	word                       string // after as=
	repr                       layout.Repr
	marshal, append, unmarshal Method
}

var forms = []*form{
	{"text", layout.AsText, MarshalText, AppendText, UnmarshalText},
	{"binary", layout.AsBinary, MarshalBinary, AppendBinary, UnmarshalBinary},
}

func formNamed(word string) *form {
	for _, f := range forms {
		if f.word == word {
			return f
		}
	}
	return nil
}

// fits reports whether t has the form's methods, both ways.
func (f *form) fits(t Type) bool {
	return t.Origin(f.unmarshal) != Absent && (t.Origin(f.marshal) != Absent || t.Origin(f.append) != Absent)
}

// partialMethod returns a method of the form that does not stand for the whole of t, or "". A
// promoted one does only if its field is all that t has, and cannot be nil.
func (f *form) partialMethod(t Type) Method {
	for _, m := range []Method{f.marshal, f.append, f.unmarshal} {
		for inner := t; inner.Origin(m) == Promoted; {
			fields := inner.Fields()
			inner = fields[0].Type
			if len(fields) > 1 || inner.Kind() == reflect.Pointer || inner.Kind() == reflect.Interface {
				return m
			}
		}
	}
	return ""
}

// formFor returns the form that as= asks for at this level, if it fits t.
func (s *shape) formFor(t Type) *form {
	if f := formNamed(s.wants()); f != nil && f.fits(t) {
		return f
	}
	return nil
}

// marshaled maps a type that as=text or as=binary fits.
func (b *builder) marshaled(t Type, s *shape) mapping {
	f := formNamed(s.takeAs())
	if m := f.partialMethod(t); m != "" {
		return b.fail("%v gets %s from an embedded field, which cannot stand for the whole; declare the method on %[1]v", t, m)
	}
	typ := &xtypes.Type{Kind: xtypes.String, Bound: s.takeBound()}
	if f.repr == layout.AsBinary {
		typ.Kind, typ.Elem = xtypes.Sequence, &xtypes.Type{Kind: xtypes.Octet}
	}
	return mapping{typ, layoutOf(t, f.repr)}
}
