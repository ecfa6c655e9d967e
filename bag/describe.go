package bag

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/idl"
	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/rosmsg"
	"github.com/cdr/cdr/xtypes"
)

// defaultPackage holds the structs that name none.
const defaultPackage = "go_msgs"

// latchedQoS is reliable and transient-local, in the form that every release reads.
const latchedQoS = `- history: 1
  depth: 1
  reliability: 1
  durability: 1
  deadline: {sec: 9223372036, nsec: 854775807}
  lifespan: {sec: 9223372036, nsec: 854775807}
  liveliness: 1
  liveliness_lease_duration: {sec: 9223372036, nsec: 854775807}
  avoid_ros_namespace_conventions: false`

// describe returns a channel for a Go type: with .msg text if ROS 2 has such a type,
// and else with IDL.
func describe(goType reflect.Type, opts []cdr.Option) (*Channel, error) {
	if slices.ContainsFunc(opts, func(o cdr.Option) bool { return o == cdr.NoHeader || o == cdr.Packed || o == cdr.Native }) {
		return nil, errors.New("a recorded message is CDR with its header; leave out cdr.NoHeader, cdr.Packed and cdr.Native")
	}
	t, err := cdr.TypeOf(goType, opts...)
	if err != nil {
		return nil, err
	}
	if kind := t.Resolve().Kind; kind != xtypes.Struct && kind != xtypes.Union {
		return nil, wire.Errorf(cdr.ErrType, "a message must be a struct, not %v; write serialized ones with WriteMessage", goType)
	}
	if t.Name == "" {
		return nil, wire.Errorf(cdr.ErrType, "a recorded type needs a name; declare the struct as a type, or tag it with name=")
	}
	c := &Channel{Encoding: cdrEncoding, Metadata: map[string]string{}}
	named := withROSNames(t.Resolve())
	c.Schema, err = rosmsg.Format(named, rosmsg.StandardSchema().Constants...)
	if err == nil {
		c.Type, c.SchemaEncoding = rosName(named), "ros2msg"
		return c, nil
	}
	c.Schema, err = idl.Format(t)
	if err != nil {
		return nil, fmt.Errorf("describing %v: %w", goType, err)
	}
	c.Type, c.SchemaEncoding = t.Name, "omgidl"
	c.Schema, err = withDialect(c.Schema, t, opts)
	return c, err
}

// withROSNames puts the structs that have only their Go names into the package of t.
func withROSNames(t *xtypes.Type) *xtypes.Type {
	pkg := defaultPackage
	if xtypes.IsROSName(t.Name) {
		pkg, _, _ = strings.Cut(t.Name, "::")
	}
	t = t.Clone()
	parts := t.Reachable()
	// A base keeps its name, since only one that is no ROS 2 message is written out in place.
	for _, part := range parts {
		for derived := part; derived.Base != nil; derived = derived.Base {
			derived.Base = new(*derived.Base)
		}
	}
	for _, part := range parts {
		if part.Kind == xtypes.Struct && part.Name != "" && !strings.Contains(part.Name, "::") {
			part.Name = pkg + "::msg::" + strings.ToUpper(part.Name[:1]) + part.Name[1:]
		}
	}
	return t
}

func rosName(t *xtypes.Type) string { return strings.ReplaceAll(t.Name, "::", "/") }

// complete returns the schema to record for a CDR channel, and adds to its metadata, so
// that both have what players need. It never changes what is there.
func (w *Writer) complete(c *Channel, metadata map[string]string) definitionKey {
	if _, ok := metadata[qosKey]; !ok {
		metadata[qosKey] = ""
	}
	d := c.definition
	key := definitionKey{c.Type, c.SchemaEncoding, c.Schema}
	if d == nil || d.definitionKey != key {
		d = w.definitions.definitionOf(key)
	}
	if scoped, err := rosmsg.ScopedName(key.name); err == nil && strings.Count(key.name, "/") == 1 {
		key.name = strings.ReplaceAll(scoped, "::", "/") // old names lack their /msg/
	}
	schema, err := d.schema()
	if err != nil {
		if !key.isRecorded() {
			key.format = "" // the container's word for none
		}
		return key
	}
	if !key.isRecorded() || key.format == "unknown" {
		if text, err := rosmsg.Format(schema.Root, schema.Constants...); err == nil {
			key.format, key.text = "ros2msg", text
		}
	}
	if hash, err := rosmsg.Hash(schema.Root); err == nil && metadata[hashKey] == "" {
		metadata[hashKey] = hash
	}
	return key
}
