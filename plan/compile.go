package plan

import (
	"math"
	"sync/atomic"

	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/unsafe"
	"github.com/cdr/cdr/xtypes"
)

// compiler makes the nodes of one plan in one format.
type compiler struct {
	format     wire.Format
	traced     bool // no shortcuts: the walker sees every value
	nodes      map[site]*node
	all        []*node
	nameTables *atomic.Int32 // see names
	err        error
	path       trail // to err
}

// site is everything that makes one node differ from another.
type site struct {
	typ       *xtypes.Type
	layout    *Layout
	outermost bool
	inArray   bool // an array here shares the enclosing array's DHEADER
	keyed     bool // part of a serialized key
}

// child returns the site of a member or element of s.
func (s site) child(t *xtypes.Type, l *Layout) site {
	return site{typ: t, layout: l, keyed: s.keyed}
}

// swaps reports whether the wire's byte order is not the host's.
func (c *compiler) swaps() bool { return c.format.BigEndian != hostBigEndian }

func (c *compiler) fail(format string, args ...any) {
	if c.err == nil {
		c.err = wire.Errorf(wire.ErrType, format, args...)
	}
}

func (c *compiler) node(s site) *node {
	s.typ = s.typ.Resolve()
	s.inArray = s.inArray && s.typ.Kind == xtypes.Array
	if n := c.nodes[s]; n != nil {
		return n
	}
	n := &node{typ: s.typ, layout: s.layout, bound: s.typ.Bound, outermost: s.outermost, building: true}
	n.partial = s.layout.Partial || s.layout.Repr == Custom
	c.nodes[s], c.all = n, append(c.all, n)
	if !c.format.IsCDR() {
		c.checkC(s)
	}
	if c.err == nil {
		c.build(n, s)
	}
	n.building = false
	return n
}

// complete runs the passes that need the whole graph.
func (c *compiler) complete() {
	for _, n := range c.all {
		c.summarize(n)
		survey(n)
		findOpenEnd(n)
	}
	for _, n := range c.all {
		c.program(n)
	}
}

// below compiles a node that n contains.
func (c *compiler) below(n *node, s site) *node {
	child := c.node(s)
	n.recursive = n.recursive || child.recursive || child.building
	n.partial = n.partial || child.partial || child.building
	return child
}

func (c *compiler) build(n *node, s site) {
	t, l := s.typ, s.layout
	switch {
	case l.Repr == Pointer:
		n.kind, s.layout = kindPointer, l.Elem
		c.setElem(n, s)
	case l.Repr == Custom:
		n.kind, n.opaque, n.alloc = kindCustom, true, unsafe.TypeOf(l.Go)
	case l.Repr == AsText || l.Repr == AsBinary || l.Repr == Converted:
		c.fail("the engine does not run as=text, as=binary or conversions yet")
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
	case t.Kind == xtypes.Array:
		c.array(n, s)
	case t.Kind == xtypes.Sequence || t.Kind == xtypes.Map:
		c.sequence(n, s)
	case t.Kind == xtypes.Struct || t.Kind == xtypes.Union:
		c.record(n, s)
	default:
		c.scalar(n)
	}
}

func (c *compiler) scalar(n *node) {
	t, l := n.typ, n.layout
	n.size, n.signed = t.ScalarSize(), t.Kind.IsSigned()
	switch {
	case t.Kind == xtypes.Bool:
		n.kind = kindBool
	case t.Kind == xtypes.Float128:
		n.kind = kindQuad
	case t.Kind == xtypes.Enum:
		c.enum(n)
	case int(l.Size) != n.size, t.Kind.IsInteger() && l.Signed != n.signed:
		n.kind = kindRanged
	}
	n.minSize = n.size
}

func (c *compiler) enum(n *node) {
	n.kind, n.byValue = kindEnum, make(map[int64]int, len(n.typ.Literals))
	if c.format.FastDDS && c.format.IsCDR() {
		n.size = 4
	}
	n.signed = n.size == 4
	for _, l := range n.typ.Literals {
		n.byValue[int64(l.Value)] = 0
		n.signed = n.signed || l.Value < 0
	}
	for n.isValue(int64(n.bound)) {
		n.bound++
	}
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
func (c *compiler) setElem(n *node, s site) {
	n.elem, n.stride = c.below(n, s), s.layout.Size
	if n.layout.Repr == Slice || n.layout.Repr == Pointer {
		n.alloc, n.elemMask = unsafe.TypeOf(s.layout.Go), uintptr(s.layout.Go.Align()-1)
	}
}

// elemSite returns the site of a collection's elements. Fast DDS puts them in a key whole.
func (c *compiler) elemSite(s site, t *xtypes.Type, l *Layout) site {
	elem := s.child(t, l)
	elem.keyed = elem.keyed && !c.format.FastDDS
	return elem
}

// needsDHeader reports whether a collection of t starts with its length in bytes.
func (c *compiler) needsDHeader(t *xtypes.Type) bool {
	k := t.Resolve().Kind
	return c.format.Encoding == wire.XCDR2 && !k.IsPrimitive() &&
		(!c.format.FastDDS || k != xtypes.Enum && k != xtypes.Bitmask)
}

func (c *compiler) array(n *node, s site) {
	t, l := s.typ, s.layout
	count, elemType := t.Len(), t.Elem
	if l.Elem.Repr == Text && elemType.Resolve().Kind == xtypes.Char { // the last dimension is a string
		last := len(t.Dims) - 1
		count, elemType = (&xtypes.Type{Dims: t.Dims[:last]}).Len(), &xtypes.Type{Kind: xtypes.Array, Dims: t.Dims[last:], Elem: t.Elem}
	}
	elem := c.elemSite(s, elemType, l.Elem)
	elem.inArray = true
	c.setElem(n, elem)

	innermost := t
	for innermost.Kind == xtypes.Array {
		innermost = innermost.Elem.Resolve()
	}
	n.kind, n.size, n.delimited = kindArray, c.length(count), !s.inArray && c.needsDHeader(innermost)
}

func (c *compiler) sequence(n *node, s site) {
	t, l := s.typ, s.layout
	n.kind, n.minSize = kindSequence, 4
	n.delimited = c.needsDHeader(t.Elem) || t.Kind == xtypes.Map && !c.format.FastDDS && c.needsDHeader(t.Key)
	switch {
	case l.Repr == GoMap:
		n.kind, n.mapType = kindMap, unsafe.MapTypeOf(l.Go)
		n.key = c.below(n, c.elemSite(s, t.Key, l.Key))
		c.setElem(n, c.elemSite(s, t.Elem, l.Elem))
	case t.Kind == xtypes.Map:
		entry := &xtypes.Type{Kind: xtypes.Struct, Members: []xtypes.Member{{Type: t.Key}, {Type: t.Elem, ID: 1}}}
		c.setElem(n, c.elemSite(s, entry, l.Elem))
	default:
		elem := c.elemSite(s, t.Elem, l.Elem)
		if c.setElem(n, elem); c.format.FastDDS && n.elem.kind == kindArray && n.elem.delimited {
			bare := *n
			n.bare, elem.inArray = &bare, true
			c.setElem(n.bare, elem)
			c.all = append(c.all, n.bare)
		}
	}
}
