package gotype

import (
	"errors"
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/cdr/cdr/xtypes"
)

// Fault is a reason why a type cannot be used.
type Fault struct {
	Class Class
	Path  string // such as Path.Poses.Header
	// Struct has the field at fault, whose index is Field. Field is -1 for a fault of the whole
	// struct, and Struct is nil for one outside any.
	Struct Type
	Field  int
	Err    error // may be a *Slip
}

// Class tells faults apart by what could mend them.
type Class uint8

// The classes.
const (
	// Mistake is wrong wherever the type is used.
	Mistake Class = iota
	// Unencodable is a type without a wire form, which an option or a conversion could give it.
	Unencodable
	// Unknown is a type of kind reflect.Invalid, which may well be fine.
	Unknown
)

// place is a field on the way from the root to the type being mapped.
type place struct {
	owner Type
	index int
	name  string
	outer *place
}

func (p *place) String() string { return p.join(".") }

// join returns the names from the root down to p.
func (p *place) join(separator string) string {
	var names []string
	for ; p != nil; p = p.outer {
		names = append(names, p.name)
	}
	slices.Reverse(names)
	return strings.Join(names, separator)
}

func (p *place) fault(class Class, err error) Fault {
	return Fault{Class: class, Path: p.String(), Struct: p.owner, Field: p.index, Err: err}
}

// report notes the first fault of the current field, and returns a stand-in for its type.
func (b *builder) report(class Class, err error) mapping {
	if !b.failed {
		b.faults, b.failed = append(b.faults, b.at.fault(class, err)), true
	}
	return mapping{&xtypes.Type{Kind: xtypes.Uint8}, standIn}
}

func (b *builder) fail(format string, args ...any) mapping {
	return b.report(Mistake, fmt.Errorf(format, args...))
}

// failRecord notes a fault of r as a whole, or of its field with the given index.
func (b *builder) failRecord(r *record, field int, err error) {
	r.incomplete = true
	b.faults = append(b.faults, Fault{Path: r.at.String(), Struct: r.goType, Field: field, Err: err})
}

// Explain words an error from the validation of m.Type with the names of Go fields, and finds
// the field at fault. It returns false if the error only follows from one of m.Faults. It spoils m.
func (m *Mapping) Explain(err error) (Fault, bool) {
	invalid, ok := errors.AsType[*xtypes.TypeError](err)
	if !ok {
		return m.root.fault(Mistake, err), true
	}
	fault := m.holderOf(invalid.Type).fault(Mistake, invalid)
	i := slices.IndexFunc(m.records, func(r *record) bool { return r.typ == invalid.Type })
	if i < 0 {
		return fault, len(m.Faults) == 0 || !errors.Is(err, xtypes.ErrLimit)
	}
	r := m.records[i]
	fault.Struct, fault.Field = r.goType, r.firstInvalidField()
	for level := r; level != nil; level = level.base {
		for i, member := range level.members {
			level.typ.Members[i].Name = member.field.Name
		}
	}
	if inGoNames := ownError(r.typ); inGoNames != nil {
		fault.Err = inGoNames
	}
	return fault, !r.incomplete
}

// holderOf returns the first field that holds t, or else the root.
func (m *Mapping) holderOf(t *xtypes.Type) *place {
	for _, r := range m.records {
		for i, member := range r.members {
			for held := r.typ.Members[i].Type; held != nil; held = held.Elem {
				if held == t || held.Key == t {
					return member.at
				}
			}
		}
	}
	return m.root
}

// firstInvalidField returns the index of the field that makes r invalid, or -1 if r is so without any.
func (r *record) firstInvalidField() int {
	all := r.typ.Members
	count := sort.Search(len(all), func(n int) bool {
		r.typ.Members = all[:n]
		return ownError(r.typ) != nil
	})
	r.typ.Members = all
	if count == 0 {
		return -1
	}
	return r.members[count-1].at.index
}

// ownError returns why t is invalid, if the cause lies in t itself.
func ownError(t *xtypes.Type) error {
	if invalid, ok := errors.AsType[*xtypes.TypeError](t.Validate()); ok && invalid.Type == t {
		return invalid
	}
	return nil
}
