package plan

import (
	"cmp"
	"math"
	"reflect"
	"slices"

	"golang.org/x/sys/cpu"

	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/plan/internal/alloc"
	"github.com/cdr/cdr/unsafe"
	"github.com/cdr/cdr/xtypes"
)

// compiler makes the nodes and programs of one plan in one format.
type compiler struct {
	plan    *Plan
	id      flags
	dialect xtypes.Dialect
	format  wire.Format
	// differences are those that touch the type in this encoding.
	differences  []xtypes.Difference
	runsUserCode bool

	nodes map[nodeKey]*node
	all   []*node
	linker

	err  error
	path errorPath // to err
}

func newCompiler(p *Plan, id flags) *compiler {
	c := &compiler{plan: p, id: id, dialect: id.dialect(), nodes: map[nodeKey]*node{}}
	c.differences = differences(p.typ, id&encodingBits)
	c.format = wire.Format{
		Encoding:    encodings[id&encodingBits],
		BigEndian:   id&bigEndian != 0,
		KeepsOrigin: c.dialect.Has(xtypes.ParameterOrigin) && slices.Contains(c.differences, xtypes.ParameterOrigin),
		CountsUnits: c.dialect.Has(xtypes.WStringLength),
	}
	return c
}

// nodeKey is everything that makes one node differ from another.
type nodeKey struct {
	typ       *xtypes.Type
	layout    *Layout
	outermost bool
	inArray   bool // an array here shares the enclosing array's DHEADER
	keyed     bool // part of a serialized key
	trims     bool
	// owner and field are the Go types of the struct and its field that the value is part of.
	owner, field reflect.Type
}

// skipped is the layout of everything within what is passed over.
var skipped = &Layout{Repr: Skipped}

// element returns the key of what a collection holds.
func (k nodeKey) element(t *xtypes.Type, l *Layout) nodeKey {
	return nodeKey{typ: t, layout: cmp.Or(l, skipped), keyed: k.keyed, owner: k.owner, field: k.field}
}

// swaps reports whether the wire's byte order is not the host's.
func (c *compiler) swaps() bool { return c.format.BigEndian != cpu.IsBigEndian }

func (c *compiler) fail(format string, args ...any) {
	if c.err == nil {
		c.err = wire.Errorf(wire.ErrType, format, args...)
	}
}

func (c *compiler) node(k nodeKey) *node {
	k.typ = k.typ.Resolve()
	k.inArray = k.inArray && k.typ.Kind == xtypes.Array
	if k.layout.Repr == Scalar || k.layout.Repr == Skipped || k.layout.Repr == Record && k.typ.Name != "" {
		k.owner, k.field = nil, nil
	}
	if n := c.nodes[k]; n != nil {
		return n
	}
	n := &node{typ: k.typ, layout: k.layout, skipped: k.layout.Repr == Skipped}
	if !n.skipped {
		n.bound = min(k.typ.Bound-1, n.heldType().Bound-1) + 1 // where 0 is the greatest
		n.trims = k.trims && n.bound > 0
	}
	n.building, n.hasUnserialized = true, k.layout.Partial || k.layout.Repr == Custom || k.keyed
	c.nodes[k], c.all = n, append(c.all, n)
	if !c.format.IsCDR() {
		c.checkC(k)
	}
	if c.err == nil {
		c.build(n, k)
	}
	n.building = false
	return n
}

// below compiles a node that n contains.
func (c *compiler) below(n *node, k nodeKey) *node {
	child := c.node(k)
	n.reachesCycle = n.reachesCycle || child.reachesCycle || child.building
	n.hasUnserialized = n.hasUnserialized || child.hasUnserialized || child.building
	return child
}

func (c *compiler) build(n *node, k nodeKey) {
	t, l := k.typ, k.layout
	if l.Repr == Text || l.Repr == Slice || l.Repr == Pointer {
		n.account = c.account(k)
	}
	switch {
	case l.Repr == Pointer:
		n.kind, k.layout = kindPointer, l.Elem
		c.setElem(n, k)
	case l.Repr == Custom, l.Repr == AsText, l.Repr == AsBinary, l.Repr == Converted:
		c.userCode(n, k)
	case l.Repr == Blank || l.Repr == Padding:
		c.blank(n)
	case l.Repr == Time || l.Repr == Duration:
		n.kind, n.minSize = kindTime, 8
	case l.Repr == Text && t.Kind == xtypes.Array:
		n.kind, n.size = kindChars, c.length(t.Len())
		n.minSize = n.size
	case t.Kind == xtypes.String:
		n.kind, n.minSize = kindString, 4
	case t.Kind == xtypes.WString:
		n.kind, n.minSize = kindWString, 4
		if t.ROSForm {
			n.surplus = 1
		}
	case t.Kind == xtypes.Array:
		c.array(n, k)
	case t.Kind == xtypes.Sequence || t.Kind == xtypes.Map:
		c.sequence(n, k)
	case t.Kind == xtypes.Struct || t.Kind == xtypes.Union:
		c.record(n, k)
	case t.Kind == xtypes.Opaque:
		c.fail("only its own Go code can pass over %v", t)
	default:
		c.scalar(n)
	}
}

func (c *compiler) account(k nodeKey) *alloc.Account {
	return c.plan.ledger.Account(alloc.Place{Root: c.plan.layout.Go, Owner: k.owner, Field: k.field, Leaf: k.layout.Go})
}

func (c *compiler) scalar(n *node) {
	t, l := n.typ, n.layout
	n.size, n.signed = t.ScalarSize(), t.Kind.IsSigned()
	if t.Kind == xtypes.Enum {
		c.enum(n)
	}
	if held := n.heldType(); held.Kind == xtypes.Enum {
		n.literals = valuesOf(held)
	}
	inFloat := l.Reader != nil && (l.Go.Kind() == reflect.Float32 || l.Go.Kind() == reflect.Float64)
	switch {
	case t.Kind == xtypes.Float128:
		n.kind = kindQuad
	case n.skipped: // whose values are nobody's concern
	case t.Kind == xtypes.Bool:
		n.kind = kindBool
	case n.heldType().Kind == xtypes.Enum:
		n.kind = kindEnum
	case inFloat && (!t.Kind.IsFloat() || int(l.Size) != n.size):
		n.kind = kindFloat
	case int(l.Size) != n.size, (t.Kind.IsInteger() || t.Kind == xtypes.Enum) && l.Signed != n.signed:
		n.kind = kindRanged
	}
	n.minSize = n.size
}

func (c *compiler) enum(n *node) {
	if c.dialect.Has(xtypes.EnumWidth) && c.format.IsCDR() {
		n.size = 4
	}
	n.signed = n.size == 4 || valuesOf(n.typ)[0] < 0
}

func valuesOf(enum *xtypes.Type) (values []int64) {
	for _, l := range enum.Literals {
		values = append(values, int64(l.Value))
	}
	slices.Sort(values)
	return slices.Compact(values)
}

func (c *compiler) blank(n *node) {
	if n.layout.Repr == Padding && c.format.IsCDR() {
		c.fail("a blank field is padding for cdr.Packed and cdr.Native, and has no place in CDR")
	}
	count, t := int64(1), n.typ
	for ; t.Kind == xtypes.Array; t = t.Elem.Resolve() {
		count *= t.Len()
	}
	n.kind, n.size = kindBlank, c.length(count*int64(t.ScalarSize()))
	n.minSize = n.size
}

// length returns n as an int, which has 32 bits on some platforms.
func (c *compiler) length(n int64) int {
	if n > math.MaxInt {
		c.fail("an array of %d elements is too large for this platform", n)
	}
	return int(n)
}

// setElem compiles what a pointer or collection holds.
func (c *compiler) setElem(n *node, k nodeKey) {
	n.elem, n.stride = c.below(n, k), k.layout.Size
	if n.layout.Repr == Slice || n.layout.Repr == Pointer {
		n.goType = unsafe.TypeOf(k.layout.Go)
	}
}

// elementKey is nodeKey.element, but that Fast DDS puts elements in a key whole.
func (c *compiler) elementKey(k nodeKey, t *xtypes.Type, l *Layout) nodeKey {
	elem := k.element(t, l)
	elem.keyed = elem.keyed && (!c.dialect.Has(xtypes.KeyElements) || c.id&keyBits == rosKey)
	return elem
}

// needsDHeader reports whether a collection of t starts with its length in bytes.
func (c *compiler) needsDHeader(t *xtypes.Type) bool {
	k := t.Resolve().Kind
	return c.format.Encoding == wire.XCDR2 && !k.IsPrimitive() && !c.dialect.Has(xtypes.CollectionDHeader) &&
		(!isEnumerated(k) || !c.dialect.Has(xtypes.EnumDHeader))
}

func isEnumerated(k xtypes.Kind) bool { return k == xtypes.Enum || k == xtypes.Bitmask }

// innermost returns t, or what an array of any dimensions holds.
func innermost(t *xtypes.Type) *xtypes.Type {
	for t = t.Resolve(); t.Kind == xtypes.Array; {
		t = t.Elem.Resolve()
	}
	return t
}

func (c *compiler) array(n *node, k nodeKey) {
	t, l := k.typ, k.layout
	count, elemType := t.Len(), t.Elem
	if !n.skipped && l.Elem.Repr == Text && elemType.Resolve().Kind == xtypes.Char { // the last dimension is a string
		last := len(t.Dims) - 1
		count, elemType = (&xtypes.Type{Dims: t.Dims[:last]}).Len(), &xtypes.Type{Kind: xtypes.Array, Dims: t.Dims[last:], Elem: t.Elem}
	}
	elem := c.elementKey(k, elemType, l.Elem)
	elem.inArray = true
	c.setElem(n, elem)
	n.kind, n.size, n.delimited = kindArray, c.length(count), !k.inArray && c.needsDHeader(innermost(t))
}

func (c *compiler) sequence(n *node, k nodeKey) {
	t, l := k.typ, k.layout
	n.kind, n.minSize, n.delimited = kindSequence, 4, c.needsDHeader(t.Elem)
	elem := c.elementKey(k, t.Elem, l.Elem)
	if t.Kind == xtypes.Map {
		n.delimited = n.delimited || !c.dialect.Has(xtypes.MapDHeader) && c.needsDHeader(t.Key)
		elem.typ = &xtypes.Type{Kind: xtypes.Struct, Members: []xtypes.Member{{Type: t.Key}, {Type: t.Elem, ID: 1}}}
	}
	if l.Repr == GoMap {
		n.kind, n.mapType = kindMap, unsafe.MapTypeOf(l.Go)
		entry := n.mapType.Entry()
		fields := []Field{{Layout: l.Key}, {Layout: l.Elem, Offset: entry.Field(1).Offset}}
		n.goType, elem.layout = unsafe.TypeOf(entry), &Layout{Repr: Record, Size: entry.Size(), Go: entry, Fields: fields}
	}
	c.setElem(n, elem)
	if elem.typ.Resolve().ScalarSize() >= 8 {
		n.surplus = 1
	}
	switch {
	case n.trims:
		n.alternative = c.node(nodeKey{typ: t, layout: skipped, keyed: k.keyed})
	case c.dialect == xtypes.FastDDS && n.elem.kind == kindArray && n.elem.delimited:
		n.alternative, elem.inArray = new(*n), true
		c.setElem(n.alternative, elem)
		c.all = append(c.all, n.alternative)
	}
}
