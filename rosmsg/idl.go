package rosmsg

import (
	"fmt"

	"github.com/cdr/cdr/idl"
	"github.com/cdr/cdr/xtypes"
)

// parseROSIDL reads the "ros2idl" encoding: IDL files, each under a heading.
func parseROSIDL(name, text string, limit idl.Option) (*xtypes.Type, error) {
	root, err := parseName(name)
	if err != nil {
		return nil, fmt.Errorf("rosmsg: %w", err)
	}
	sections, err := splitSections(name, text)
	if err != nil {
		return nil, err
	}
	// The main file includes every section, so that their order does not matter.
	main, sources := []byte(sections[0].body), map[string][]byte{}
	for _, s := range sections[1:] {
		n, err := s.typeName()
		if err != nil {
			return nil, err
		}
		path := n.String() + ".idl"
		sources[path] = []byte(s.body)
		main = fmt.Appendf(main, "#include %q\n", path)
	}
	schema, err := idl.Parse(name, main, idl.Sources(sources), Includes(), limit)
	if err != nil {
		return nil, err
	}
	useROSForms(schema)
	if err := AddDerived(schema); err != nil {
		return nil, err
	}
	if t := schema.Lookup(root.scoped()); t != nil {
		return t, nil
	}
	return nil, fmt.Errorf("rosmsg: the schema does not define %v", root)
}

func (r *resolver) idlLimit() idl.Option { return idl.MaxSize(max(r.maxSize, idl.DefaultMaxSize)) }

func useROSForms(schema *xtypes.Schema) {
	for _, t := range schema.Types {
		for i := range t.Members {
			t.Members[i].Type = asROS(t.Members[i].Type)
		}
	}
}

// asROS returns a member's type as .msg text gives it: without the typedefs that
// ROS 2 writes for arrays, and with its own form of wstring.
func asROS(t *xtypes.Type) *xtypes.Type {
	t = t.Resolve()
	elem := t
	if t.Elem != nil {
		elem = t.Elem.Resolve()
		if elem.Kind != xtypes.Array {
			t.Elem = elem
		}
	}
	elem.ROSForm = elem.Kind == xtypes.WString
	return t
}

// parseOMGIDL reads the "omgidl" encoding: one self-contained IDL file.
func parseOMGIDL(name, text string, limit idl.Option) (*xtypes.Type, error) {
	schema, err := idl.Parse(name, []byte(text), limit)
	if err != nil {
		return nil, err
	}
	if t := schema.Lookup(name); t != nil {
		return t, nil
	}
	return nil, fmt.Errorf("rosmsg: the schema does not define %q", name)
}
