package rosmsg

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/cdr/cdr/xtypes"
)

var separator = strings.Repeat("=", 80)

// Format returns the .msg text of t, followed by that of each dependency as
// recordings hold them (the "ros2msg" schema encoding). A service or an action
// gives its .srv or .action text. Of the constants, it writes those that belong to
// these types.
//
// It is an error if t uses anything that .msg text cannot say and that changes
// the bytes or the hash. Typedefs and base types are written out in place.
func Format(t *xtypes.Type, constants ...xtypes.Constant) (string, error) {
	text, err := format(t, constants)
	if err != nil {
		return "", fmt.Errorf("rosmsg: .msg text: %w", err)
	}
	return text, nil
}

func format(t *xtypes.Type, constants []xtypes.Constant) (string, error) {
	all, err := describeAll(t)
	if err != nil {
		return "", err
	}
	scopes := map[string][]xtypes.Constant{}
	for _, c := range constants {
		if scope, name, ok := strings.Cut(c.Name, "_Constants::"); ok {
			c.Name = name
			scopes[scope] = append(scopes[scope], c)
		}
	}
	parts, derived := interfaceParts(all)
	var out strings.Builder
	for i, d := range slices.Concat(parts, all) {
		switch {
		case i >= len(parts) && derived[d.name]:
			continue
		case i >= len(parts):
			fmt.Fprintf(&out, "%s\nMSG: %s\n", separator, d.name.reference())
		case i > 0:
			out.WriteString("---\n")
		}
		if err := d.writeText(&out, scopes[d.typ.Name]); err != nil {
			return "", fmt.Errorf("%v: %w", d.name, err)
		}
	}
	return out.String(), nil
}

// interfaceParts returns the messages of the root's own file, and the names of all
// the types that this file defines.
func interfaceParts(all []*description) (parts []*description, derived map[typeName]bool) {
	root := all[0]
	count := len(partSuffixes[root.name.folder])
	if count > 0 && len(root.fields) > count {
		var types []*xtypes.Type
		for _, f := range root.fields[:count] {
			types = append(types, f.elem)
		}
		if whole, err := compose(types...); err == nil && sameHash(whole, root.typ) {
			derived = map[typeName]bool{}
			for _, d := range expand(root.name, make([]*message, count)) {
				derived[d.name] = true
			}
			// Descriptions are in breadth-first order, so the parts follow the root.
			return all[1 : 1+count], derived
		}
	}
	return all[:1], map[typeName]bool{root.name: true}
}

func sameHash(a, b *xtypes.Type) bool {
	hashA, errA := Hash(a)
	hashB, errB := Hash(b)
	return errA == nil && errB == nil && hashA == hashB
}

// reference returns the shortest spelling of n that holds in any package.
func (n typeName) reference() string {
	if (typeName{base: n.base}).in(n.pkg) == n && n.folder == "msg" {
		return n.pkg + "/" + n.base
	}
	return n.String()
}

func (d *description) writeText(out *strings.Builder, constants []xtypes.Constant) error {
	if d.typ.Extensibility != xtypes.Final {
		return fmt.Errorf("a .msg type is final, not %v", d.typ.Extensibility)
	}
	for _, c := range constants {
		f, err := describeField(xtypes.Member{Name: c.Name, Type: c.Type, Default: &c.Value})
		if err == nil {
			err = f.writeText(out, "=")
		}
		if err != nil {
			return fmt.Errorf("constant %q: %w", c.Name, err)
		}
	}
	if d.typ.IsPlaceholder() {
		return nil
	}
	for _, f := range d.fields {
		if err := f.writeText(out, " "); err != nil {
			return fmt.Errorf("member %q: %w", f.Name, err)
		}
	}
	return nil
}

func (f *fieldDescription) writeText(out *strings.Builder, beforeValue string) error {
	typ := primitives[f.elem.Kind].name
	switch {
	case f.Key:
		return errors.New("it is a key, and only IDL can declare one")
	case f.elem.Kind == xtypes.Struct:
		typ = f.nested.reference()
	case typ == "":
		return fmt.Errorf("only IDL can declare a %v; the char of .msg text is a uint8", f.elem.Kind)
	case f.elem.Bound > 0:
		typ += fmt.Sprintf("<=%d", f.elem.Bound)
	}
	switch {
	case f.collection == xtypes.Array:
		typ += fmt.Sprintf("[%d]", f.capacity)
	case f.capacity > 0:
		typ += fmt.Sprintf("[<=%d]", f.capacity)
	case f.collection == xtypes.Sequence:
		typ += "[]"
	}
	value := ""
	if f.Default != nil {
		text, err := formatValue(f.Type.Resolve(), *f.Default)
		if err != nil {
			return err
		}
		value = beforeValue + text
	}
	fmt.Fprintf(out, "%s %s%s\n", typ, f.Name, value)
	return nil
}

func formatValue(t *xtypes.Type, v xtypes.Value) (text string, err error) {
	switch {
	case t.Elem != nil:
		items := make([]string, len(v.Elems))
		for i, e := range v.Elems {
			items[i], err = formatValue(t.Elem.Resolve(), e)
			if err != nil {
				return "", err
			}
		}
		return "[" + strings.Join(items, ", ") + "]", nil
	case !isText(t):
		return t.FormatValue(v), nil
	case !utf8.ValidString(v.Text):
		return "", fmt.Errorf("%q is not UTF-8, as .msg text is", v.Text)
	}
	return strconv.Quote(v.Text), nil
}
