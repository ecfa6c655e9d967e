package dynamic

import (
	"github.com/cdr/cdr"
	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/xtypes"
)

// maxDimensions keeps the nesting of an array's JSON in proportion to its type's.
const maxDimensions = 64

// discriminatorName is the name of a union's discriminator in JSON and in paths.
const discriminatorName = "_d"

// node is a type with the tables that JSON and paths look things up in.
type node struct {
	typ    *xtypes.Type // without typedefs
	public *xtypes.Type // the caller's, of which typ is a copy
	kind   xtypes.Kind
	elem   *node // array, sequence; for a map, a struct of key and value

	isInteger, isSigned bool
	magnitudes          [2]uint64 // integer: of its greatest and its least value

	members []member // as the fields of a storage.Ref: a union's discriminator is first
	byName  map[string]int
	hidden  bool // ROS 2's empty message, whose one member JSON leaves out
	isEntry bool // of a map

	cases       map[int64]int // union: label to index in members
	defaultCase int           // union: index in members, or 0

	names  map[int64]string // enum
	values map[string]int64 // enum
}

type member struct {
	*xtypes.Member
	node     *node
	jsonKey  string // ,"name": or, for the first, {"name":
	shortKey shortKey
}

// shortKey is the start of a JSON key, in a size that is copied without a call.
type shortKey [16]byte

// buildNodes returns the nodes of a valid type and its parts, given the copy of each.
func buildNodes(clones map[*xtypes.Type]*xtypes.Type) (nodeSet, error) {
	nodes := make(nodeSet, len(clones))
	for public, t := range clones {
		if len(t.Dims) > maxDimensions {
			return nil, wire.Errorf(cdr.ErrLimit, "cdr: an array has %d dimensions; the most is %d", len(t.Dims), maxDimensions)
		}
		n := &node{typ: t, public: public, kind: t.Kind, isInteger: t.Kind.IsInteger(), isSigned: t.Kind.IsSigned()}
		if n.isInteger {
			least, greatest := t.Range()
			n.magnitudes = [2]uint64{greatest, -uint64(least)}
		}
		nodes[t] = n
	}
	for _, n := range nodes {
		nodes.link(n)
	}
	return nodes, nil
}

type nodeSet map[*xtypes.Type]*node

func (nodes nodeSet) link(n *node) {
	switch t := n.typ; t.Kind {
	case xtypes.Array, xtypes.Sequence:
		n.elem = nodes[t.Elem.Resolve()]
	case xtypes.Map:
		n.elem = &node{typ: entryType(t), public: entryType(n.public), kind: xtypes.Struct, isEntry: true}
		nodes.link(n.elem)
	case xtypes.Struct:
		nodes.setMembers(n, t.AllMembers())
		n.hidden = t.IsPlaceholder()
	case xtypes.Union:
		nodes.setMembers(n, append([]xtypes.Member{{Name: discriminatorName, Type: t.Discriminator}}, t.Members...))
		n.cases = map[int64]int{}
		for i, m := range n.members {
			for _, label := range m.Labels {
				n.cases[label] = i
			}
			if m.DefaultCase {
				n.defaultCase = i
			}
		}
	case xtypes.Enum:
		n.names, n.values = map[int64]string{}, map[string]int64{}
		for _, l := range t.Literals {
			n.names[int64(l.Value)], n.values[l.Name] = l.Name, int64(l.Value)
		}
	}
}

func entryType(t *xtypes.Type) *xtypes.Type {
	return &xtypes.Type{Kind: xtypes.Struct, Members: []xtypes.Member{{Name: "key", Type: t.Key}, {Name: "value", Type: t.Elem, ID: 1}}}
}

func (nodes nodeSet) setMembers(n *node, members []xtypes.Member) {
	n.members, n.byName = make([]member, len(members)), make(map[string]int, len(members))
	for i := range members {
		m := &members[i]
		key, _ := appendQuoted([]byte{"{,"[min(i, 1)]}, m.Name)
		n.members[i] = member{Member: m, node: nodes[m.Type.Resolve()], jsonKey: string(key) + ":"}
		copy(n.members[i].shortKey[:], n.members[i].jsonKey)
		n.byName[m.Name] = i
	}
}

func (n *node) isText() bool { return n.kind == xtypes.String || n.kind == xtypes.WString }

// isNumber reports whether n is an integer or a float that Go has a type for.
func (n *node) isNumber() bool {
	return n.isInteger || n.kind == xtypes.Float32 || n.kind == xtypes.Float64
}

func (n *node) isRecord() bool { return n.members != nil }

// isBytes reports whether n is a list of bytes, which JSON may hold as base64.
func (n *node) isBytes() bool {
	return n.elem != nil && len(n.typ.Dims) <= 1 && (n.elem.kind == xtypes.Octet || n.elem.kind == xtypes.Uint8)
}

// selected returns the index of the member that a discriminator selects, or 0.
func (n *node) selected(discriminator int64) int {
	if i, ok := n.cases[discriminator]; ok {
		return i
	}
	return n.defaultCase
}

// label returns a discriminator that selects member i of a union.
func (n *node) label(i int) (int64, error) {
	if labels := n.members[i].Labels; len(labels) > 0 {
		return labels[0], nil
	}
	d := n.members[0].node
	if d.kind == xtypes.Enum {
		for _, l := range d.typ.Literals {
			if n.selected(int64(l.Value)) == i {
				return int64(l.Value), nil
			}
		}
	} else {
		least, greatest := d.typ.Range()
		for label := range int64(len(n.cases)) + 1 {
			if uint64(label) <= greatest && n.selected(label) == i {
				return label, nil
			}
			if -label >= least && n.selected(-label) == i {
				return -label, nil
			}
		}
	}
	return 0, invalidf("no discriminator selects %s", n.members[i].Name)
}
