// Package graph is what the engine knows of a type before it sees a value. It turns a type, a
// layout and a format into nodes, and works out their sizes, their memory and where vendors
// would read them otherwise. It knows nothing of ops, or of the state of a call. Package plan
// has the glossary.
//
// A method of a Node that takes an address trusts it to be that of a value in the node's layout.
package graph

import (
	"cmp"
	"math"
	"reflect"
	"slices"

	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/plan/internal/alloc"
	"github.com/cdr/cdr/plan/internal/fieldpath"
	"github.com/cdr/cdr/plan/layout"
	"github.com/cdr/cdr/unsafe"
	"github.com/cdr/cdr/xtypes"
)

// Format is all that decides a value's bytes apart from its type.
type Format struct {
	Encoding  wire.Encoding
	BigEndian bool
	Dialect   xtypes.Dialect
	Key       KeyForm
}

// Graph is the nodes of a type in one layout and one format. It does not change once built.
type Graph struct {
	Format
	Wire wire.Format
	Root *Node
	// Nodes holds each at its Index, and nil at 0.
	Nodes        []*Node
	RunsUserCode bool
	// differences are those that touch the type in this encoding.
	differences []xtypes.Difference
}

// Fault is why a type has no graph, and where in the type.
type Fault struct {
	Path fieldpath.Path
	Err  error
}

// builder makes a Graph.
type builder struct {
	Graph
	rootType reflect.Type
	ledger   *alloc.Ledger
	known    map[nodeKey]*Node
	Fault
}

// Build returns the graph of the valid type t in the layout l, or a Fault with an error.
func Build(t *xtypes.Type, l *layout.Layout, f Format, ledger *alloc.Ledger) (*Graph, Fault) {
	b := &builder{Graph: Graph{Format: f, Nodes: []*Node{nil}}, rootType: l.Go, ledger: ledger, known: map[nodeKey]*Node{}}
	b.differences = DifferencesIn(t, f.Encoding == wire.XCDR1, f.Encoding == wire.XCDR2)
	b.Wire = wire.Format{
		Encoding:    f.Encoding,
		BigEndian:   f.BigEndian,
		KeepsOrigin: f.Dialect.Has(xtypes.ParameterOrigin) && slices.Contains(b.differences, xtypes.ParameterOrigin),
		CountsUnits: f.Dialect.Has(xtypes.WStringLength),
	}
	b.Root = b.node(nodeKey{typ: t, layout: l, outermost: true, keyed: f.Key != WholeSample})
	if b.Err == nil {
		b.findFacts()
	}
	return new(b.Graph), b.Fault
}

// add makes n part of the graph.
func (b *builder) add(n *Node) *Node {
	n.Index, b.Nodes = len(b.Nodes), append(b.Nodes, n)
	return n
}

// nodeKey is everything that makes one node differ from another.
type nodeKey struct {
	typ       *xtypes.Type
	layout    *layout.Layout
	outermost bool
	inArray   bool // an array here shares the enclosing array's DHEADER
	keyed     bool // part of a serialized key
	trims     bool
	// owner and field are the Go types of the struct and its field that the value is part of.
	owner, field reflect.Type
}

// skipped is the layout of everything within what is passed over.
var skipped = &layout.Layout{Repr: layout.Skipped}

// element returns the key of what a collection holds.
func (k nodeKey) element(t *xtypes.Type, l *layout.Layout) nodeKey {
	return nodeKey{typ: t, layout: cmp.Or(l, skipped), keyed: k.keyed, owner: k.owner, field: k.field}
}

func (b *builder) fail(format string, args ...any) {
	if b.Err == nil {
		b.Err = wire.Errorf(wire.ErrType, format, args...)
	}
}

func (b *builder) node(k nodeKey) *Node {
	k.typ = k.typ.Resolve()
	k.inArray = k.inArray && k.typ.Kind == xtypes.Array
	if k.layout.Repr == layout.Scalar || k.layout.Repr == layout.Skipped || k.layout.Repr == layout.Record && k.typ.Name != "" {
		k.owner, k.field = nil, nil
	}
	if n := b.known[k]; n != nil {
		return n
	}
	n := &Node{Type: k.typ, Layout: k.layout, Skipped: k.layout.Repr == layout.Skipped}
	if !n.Skipped {
		n.Bound = min(k.typ.Bound-1, n.HeldType().Bound-1) + 1 // where 0 is the greatest
		n.Trims = k.trims && n.Bound > 0
	}
	n.building, n.HasUnserialized = true, k.layout.Partial || k.layout.Repr == layout.Custom || k.keyed
	b.known[k] = b.add(n)
	if !b.Wire.IsCDR() {
		b.checkC(k)
	}
	if b.Err == nil {
		b.build(n, k)
	}
	n.building = false
	return n
}

// below compiles a node that n contains.
func (b *builder) below(n *Node, k nodeKey) *Node {
	child := b.node(k)
	n.reachesCycle = n.reachesCycle || child.reachesCycle || child.building
	n.HasUnserialized = n.HasUnserialized || child.HasUnserialized || child.building
	return child
}

func (b *builder) build(n *Node, k nodeKey) {
	t, l := k.typ, k.layout
	if l.Repr == layout.Text || l.Repr == layout.Slice || l.Repr == layout.Pointer {
		n.Account = b.account(k)
	}
	switch {
	case l.Repr == layout.Pointer:
		n.Kind, k.layout = Pointer, l.Elem
		b.setElem(n, k)
	case l.Repr == layout.Custom, l.Repr == layout.AsText, l.Repr == layout.AsBinary, l.Repr == layout.Converted:
		b.userCode(n, k)
	case l.Repr == layout.Blank || l.Repr == layout.Padding:
		b.blank(n)
	case l.Repr == layout.Time || l.Repr == layout.Duration:
		n.Kind, n.MinSize = Time, 8
	case l.Repr == layout.Text && t.Kind == xtypes.Array:
		n.Kind, n.Size = Chars, b.length(t.Len())
		n.MinSize = n.Size
	case t.Kind == xtypes.String:
		n.Kind, n.MinSize = String, 4
	case t.Kind == xtypes.WString:
		n.Kind, n.MinSize = WString, 4
		if t.ROSForm {
			n.Surplus = 1
		}
	case t.Kind == xtypes.Array:
		b.array(n, k)
	case t.Kind == xtypes.Sequence || t.Kind == xtypes.Map:
		b.sequence(n, k)
	case t.Kind == xtypes.Struct || t.Kind == xtypes.Union:
		b.record(n, k)
	case t.Kind == xtypes.Opaque:
		b.fail("only its own Go code can pass over %v", t)
	default:
		b.scalar(n)
	}
}

func (b *builder) account(k nodeKey) *alloc.Account {
	return b.ledger.Account(alloc.Place{Root: b.rootType, Owner: k.owner, Field: k.field, Leaf: k.layout.Go})
}

func (b *builder) scalar(n *Node) {
	t, l := n.Type, n.Layout
	n.Size, n.Signed = t.ScalarSize(), t.Kind.IsSigned()
	if t.Kind == xtypes.Enum {
		b.enum(n)
	}
	if held := n.HeldType(); held.Kind == xtypes.Enum {
		n.Literals = valuesOf(held)
	}
	inFloat := l.Reader != nil && (l.Go.Kind() == reflect.Float32 || l.Go.Kind() == reflect.Float64)
	switch {
	case t.Kind == xtypes.Float128:
		n.Kind = Quad
	case n.Skipped: // whose values are nobody's concern
	case t.Kind == xtypes.Bool:
		n.Kind = Bool
	case n.HeldType().Kind == xtypes.Enum:
		n.Kind = Enum
	case inFloat && (!t.Kind.IsFloat() || int(l.Size) != n.Size):
		n.Kind = Float
	case int(l.Size) != n.Size, (t.Kind.IsInteger() || t.Kind == xtypes.Enum) && l.Signed != n.Signed:
		n.Kind = Ranged
	}
	n.MinSize = n.Size
}

func (b *builder) enum(n *Node) {
	if b.Dialect.Has(xtypes.EnumWidth) && b.Wire.IsCDR() {
		n.Size = 4
	}
	n.Signed = n.Size == 4 || valuesOf(n.Type)[0] < 0
}

func valuesOf(enum *xtypes.Type) (values []int64) {
	for _, l := range enum.Literals {
		values = append(values, int64(l.Value))
	}
	slices.Sort(values)
	return slices.Compact(values)
}

func (b *builder) blank(n *Node) {
	if n.Layout.Repr == layout.Padding && b.Wire.IsCDR() {
		b.fail("a blank field is padding for cdr.Packed and cdr.Native, and has no place in CDR")
	}
	count, t := int64(1), n.Type
	for ; t.Kind == xtypes.Array; t = t.Elem.Resolve() {
		count *= t.Len()
	}
	n.Kind, n.Size = Blank, b.length(count*int64(t.ScalarSize()))
	n.MinSize = n.Size
}

// length returns n as an int, which has 32 bits on some platforms.
func (b *builder) length(n int64) int {
	if n > math.MaxInt {
		b.fail("an array of %d elements is too large for this platform", n)
	}
	return int(n)
}

// setElem compiles what a pointer or collection holds.
func (b *builder) setElem(n *Node, k nodeKey) {
	n.Elem, n.Stride = b.below(n, k), k.layout.Size
	if n.Layout.Repr == layout.Slice || n.Layout.Repr == layout.Pointer {
		n.GoType = unsafe.TypeOf(k.layout.Go)
	}
}

// elementKey is nodeKey.element, but that Fast DDS puts elements in a key whole.
func (b *builder) elementKey(k nodeKey, t *xtypes.Type, l *layout.Layout) nodeKey {
	elem := k.element(t, l)
	elem.keyed = elem.keyed && (!b.Dialect.Has(xtypes.KeyElements) || b.Key == ROSKey)
	return elem
}

// NeedsDHeader reports whether a collection of t starts with its length in bytes.
func (g *Graph) NeedsDHeader(t *xtypes.Type) bool {
	k := t.Resolve().Kind
	return g.Wire.Encoding == wire.XCDR2 && !k.IsPrimitive() && !g.Dialect.Has(xtypes.CollectionDHeader) &&
		(!isEnumerated(k) || !g.Dialect.Has(xtypes.EnumDHeader))
}

func isEnumerated(k xtypes.Kind) bool { return k == xtypes.Enum || k == xtypes.Bitmask }

// innermost returns t, or what an array of any dimensions holds.
func innermost(t *xtypes.Type) *xtypes.Type {
	for t = t.Resolve(); t.Kind == xtypes.Array; {
		t = t.Elem.Resolve()
	}
	return t
}

func (b *builder) array(n *Node, k nodeKey) {
	t, l := k.typ, k.layout
	count, elemType := t.Len(), t.Elem
	if !n.Skipped && l.Elem.Repr == layout.Text && elemType.Resolve().Kind == xtypes.Char { // the last dimension is a string
		last := len(t.Dims) - 1
		count, elemType = (&xtypes.Type{Dims: t.Dims[:last]}).Len(), &xtypes.Type{Kind: xtypes.Array, Dims: t.Dims[last:], Elem: t.Elem}
	}
	elem := b.elementKey(k, elemType, l.Elem)
	elem.inArray = true
	b.setElem(n, elem)
	n.Kind, n.Size, n.Delimited = Array, b.length(count), !k.inArray && b.NeedsDHeader(innermost(t))
}

func (b *builder) sequence(n *Node, k nodeKey) {
	t, l := k.typ, k.layout
	n.Kind, n.MinSize, n.Delimited = Sequence, 4, b.NeedsDHeader(t.Elem)
	elem := b.elementKey(k, t.Elem, l.Elem)
	if t.Kind == xtypes.Map {
		n.Delimited = n.Delimited || !b.Dialect.Has(xtypes.MapDHeader) && b.NeedsDHeader(t.Key)
		elem.typ = &xtypes.Type{Kind: xtypes.Struct, Members: []xtypes.Member{{Type: t.Key}, {Type: t.Elem, ID: 1}}}
	}
	if l.Repr == layout.GoMap {
		n.Kind, n.MapType = Map, unsafe.MapTypeOf(l.Go)
		entry := n.MapType.Entry()
		fields := []layout.Field{{Layout: l.Key}, {Layout: l.Elem, Offset: entry.Field(1).Offset}}
		n.GoType, elem.layout = unsafe.TypeOf(entry), &layout.Layout{Repr: layout.Record, Size: entry.Size(), Go: entry, Fields: fields}
	}
	b.setElem(n, elem)
	if elem.typ.Resolve().ScalarSize() >= 8 {
		n.Surplus = 1
	}
	switch {
	case n.Trims:
		n.Alternative = b.node(nodeKey{typ: t, layout: skipped, keyed: k.keyed})
	case b.Dialect == xtypes.FastDDS && n.Elem.Kind == Array && n.Elem.Delimited:
		n.Alternative, elem.inArray = new(*n), true
		b.setElem(n.Alternative, elem)
		b.add(n.Alternative)
	}
}
