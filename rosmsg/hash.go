package rosmsg

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cdr/cdr/xtypes"
)

// The numbers of type_description_interfaces/msg/FieldType that no primitive has.
const (
	nestedID        = 1
	boundedTextStep = 4
	arrayStep       = 48
	boundedStep     = 96
	unboundedStep   = 144
)

// Hash returns the RIHS01 hash by which ROS 2 identifies t, as "RIHS01_" and 64
// hex digits. For a service or an action, pass the type that [Parse], [Service]
// or [Action] returns. Every struct involved needs a ROS 2 name.
func Hash(t *xtypes.Type) (string, error) {
	all, err := describeAll(t)
	if err != nil {
		return "", fmt.Errorf("rosmsg: hash: %w", err)
	}
	referenced := map[string]string{}
	for _, d := range all[1:] {
		referenced[d.name.String()] = d.json()
	}
	var sorted []string
	for _, name := range slices.Sorted(maps.Keys(referenced)) {
		sorted = append(sorted, referenced[name])
	}
	text := fmt.Sprintf(`{"type_description": %s, "referenced_type_descriptions": [%s]}`, all[0].json(), strings.Join(sorted, ", "))
	return fmt.Sprintf("RIHS01_%x", sha256.Sum256([]byte(text))), nil
}

// json returns d with the spacing that is hashed. Names are identifiers, so they
// need no escapes.
func (d *description) json() string {
	fields := make([]string, len(d.fields))
	for i, f := range d.fields {
		id, nested := primitives[f.elem.Kind].id, ""
		if f.elem.Kind == xtypes.Struct {
			id, nested = nestedID, f.nested.String()
		} else if f.elem.Bound > 0 {
			id += boundedTextStep
		}
		switch {
		case f.collection == xtypes.Array:
			id += arrayStep
		case f.capacity > 0:
			id += boundedStep
		case f.collection == xtypes.Sequence:
			id += unboundedStep
		}
		fields[i] = fmt.Sprintf(`{"name": "%s", "type": {"type_id": %d, "capacity": %d, "string_capacity": %d, "nested_type_name": "%s"}}`,
			f.Name, id, f.capacity, f.elem.Bound, nested)
	}
	return fmt.Sprintf(`{"type_name": "%v", "fields": [%s]}`, d.name, strings.Join(fields, ", "))
}
