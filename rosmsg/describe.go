package rosmsg

import (
	"errors"
	"fmt"
	"strings"

	"github.com/cdr/cdr/xtypes"
)

// description is a struct in the terms of ROS 2, from which both its hash and its
// .msg text are made.
type description struct {
	name   typeName
	typ    *xtypes.Type
	fields []fieldDescription
}

type fieldDescription struct {
	xtypes.Member
	collection xtypes.Kind // Array, Sequence or 0
	capacity   uint32      // an array's size or a sequence's bound
	elem       *xtypes.Type
	nested     typeName // the name of elem, if it is a struct
}

// describeAll returns t and then the structs that it depends on, each name once.
func describeAll(t *xtypes.Type) ([]*description, error) {
	if err := t.Validate(); err != nil {
		return nil, err
	}
	var all []*description
	seen := map[*xtypes.Type]bool{}
	byName := map[typeName]*description{}
	for queue := []*xtypes.Type{t.Resolve()}; len(queue) > 0; queue = queue[1:] {
		if seen[queue[0]] {
			continue
		}
		seen[queue[0]] = true
		d, err := describe(queue[0])
		if err != nil {
			return nil, err
		}
		if other := byName[d.name]; other == nil {
			all, byName[d.name] = append(all, d), d
		} else if other.json() != d.json() {
			return nil, fmt.Errorf("two different types are named %v", d.name)
		}
		for _, f := range d.fields {
			if f.elem.Kind == xtypes.Struct {
				queue = append(queue, f.elem)
			}
		}
	}
	return all, nil
}

func describe(t *xtypes.Type) (*description, error) {
	name, err := nameOf(t)
	if err != nil {
		return nil, err
	}
	members := t.AllMembers()
	if t.Extensibility == xtypes.Mutable {
		return nil, fmt.Errorf("%v: ROS 2 has no mutable types", name)
	}
	// In ROS 2 such a base is a field, and the same bytes have another hash.
	if base := t.Base; base != nil && (xtypes.IsROSName(base.Name) || strings.HasSuffix(base.Name, "Header")) {
		return nil, fmt.Errorf("%v: ROS 2 has no base types, so the embedded %v needs a field's name, such as `cdr:\"name=header\"`", name, base)
	}
	if len(members) == 0 {
		return nil, fmt.Errorf("%v: a ROS 2 message without fields takes one byte; drop the tag word \"empty\"", name)
	}
	d := &description{name: name, typ: t}
	for _, m := range members {
		f, err := describeField(m)
		if err != nil {
			return nil, fmt.Errorf("%v: member %q: %w", name, m.Name, err)
		}
		d.fields = append(d.fields, f)
	}
	return d, nil
}

func describeField(m xtypes.Member) (f fieldDescription, err error) {
	f.Member, f.elem = m, m.Type.Resolve()
	switch t := f.elem; {
	case t.Kind == xtypes.Sequence:
		f.collection, f.capacity, f.elem = t.Kind, t.Bound, t.Elem.Resolve()
	case t.Kind == xtypes.Array && len(t.Dims) == 1 && t.Dims[0] > 0:
		f.collection, f.capacity, f.elem = t.Kind, t.Dims[0], t.Elem.Resolve()
	}
	switch kind := f.elem.Kind; {
	case !isIdentifier(m.Name):
		err = errors.New("a field's name has only letters, digits and underscores")
	case m.Optional:
		err = errors.New("ROS 2 has no optional members; use a sequence with bound=1")
	case kind == xtypes.Struct:
		f.nested, err = nameOf(f.elem)
	case kind == xtypes.Array || kind == xtypes.Sequence:
		err = fmt.Errorf("ROS 2 has no %v: a collection has one dimension and room for an element", m.Type.Resolve())
	case kind == xtypes.WString && !f.elem.ROSForm:
		err = errors.New("ROS 2 writes a wstring in its own form; use as=wstring-ros")
	case primitives[kind].id == 0:
		err = fmt.Errorf("ROS 2 has no %v types, such as %v", kind, f.elem)
	}
	return f, err
}
