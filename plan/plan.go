package plan

import (
	"math"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/unsafe"
	"github.com/cdr/cdr/xtypes"
)

// Plan encodes and decodes one type in one memory layout. It compiles each format at
// its first use, and is safe for concurrent use.
//
// The v of its methods must point to a value in the plan's layout.
type Plan struct {
	// Name starts the paths in errors. Set it, if at all, before the first use.
	Name string

	typ       *xtypes.Type
	layout    *Layout
	roots     [variants]atomic.Pointer[root]
	shortcuts [shortcuts]atomic.Pointer[Shortcut] // by Options.shortcut
	traced    [variants]atomic.Pointer[root]
	// differences gives those of XCDR1 and of XCDR2, so that bad input is quick to refuse.
	differences [2]func() []Difference
}

// root is a plan compiled for one format.
type root struct {
	format    wire.Format
	header    [wire.HeaderSize]byte
	framing   wire.Framing
	openEnded bool // as the node is
	shortKey  bool // every key fits a key hash
	// start is the first op of the node's program, knowing that it starts aligned.
	start *op
	// flat is the size of a body that is a copy of the value's first bytes, or else 0.
	flat  int
	node  *node
	fixed *Fixed // set when one bulk move is faster than ops
	err   error
}

// New returns the plan for t in the layout l, or why t is not a valid type.
func New(t *xtypes.Type, l *Layout) (*Plan, error) {
	if err := t.Validate(); err != nil {
		return nil, err
	}
	name := t.String()
	if t.Name != "" {
		name = name[strings.LastIndexByte(name, ':')+1:]
	}
	return &Plan{Name: name, typ: t, layout: l, differences: [...]func() []Difference{
		wire.XCDR1: sync.OnceValue(func() []Difference { return differences(t, true, false) }),
		wire.XCDR2: sync.OnceValue(func() []Difference { return differences(t, false, true) }),
	}}, nil
}

// Type returns the plan's type.
func (p *Plan) Type() *xtypes.Type { return p.typ }

// Check returns why the type cannot be encoded with these options, or nil.
func (p *Plan) Check(o *Options) error { return p.root(o.variant).err }

func (p *Plan) root(v variant) *root {
	if r := p.roots[v%variants].Load(); r != nil {
		return r
	}
	return p.firstUse(v)
}

// firstUse compiles a variant. Racing callers may each compile it, but share one result.
func (p *Plan) firstUse(v variant) *root {
	var r *root
	if v&encodingBits == 0 {
		r = p.root(v | p.defaultEncoding(v))
	} else {
		r = p.compile(v, false)
	}
	p.roots[v].CompareAndSwap(nil, r)
	if r = p.roots[v].Load(); r.err == nil && r.format.IsCDR() && r.fixed == nil {
		s := &Shortcut{
			start: r.start, flat: r.flat, isFlat: fitsCopyFlat(uintptr(r.flat)),
			header: r.header, headerWord: math.MaxUint64, format: r.format, plan: p, root: r,
		}
		if !r.openEnded {
			s.headerWord = uint64(unsafe.Load32(unsafe.Base(r.header[:])))
		}
		p.shortcuts[v].Store(s)
	}
	return r
}

// defaultEncoding is XCDR1 for Fast DDS and for the types that ROS 2 can have.
func (p *Plan) defaultEncoding(v variant) variant {
	needsXCDR2 := func(t *xtypes.Type) bool {
		return t.Kind >= xtypes.Struct && t.Extensibility != xtypes.Final ||
			slices.ContainsFunc(t.Members, func(m xtypes.Member) bool { return m.Optional })
	}
	if v&fastDDSBit == 0 && slices.ContainsFunc(p.typ.Reachable(), needsXCDR2) {
		return variant(XCDR2)
	}
	return variant(XCDR1)
}

func (p *Plan) compile(v variant, traced bool) *root {
	c := compiler{traced: traced, nodes: map[site]*node{}}
	c.format = wire.Format{
		Encoding:  wire.Encoding(v&encodingBits - variant(XCDR1)),
		BigEndian: v&bigEndianBit != 0,
		FastDDS:   v&fastDDSBit != 0,
	}
	top := site{typ: p.typ, layout: p.layout, outermost: true}
	if v&encodingBits == keyEncoding {
		c.format.Encoding, top.keyed = wire.XCDR2, true
	}
	r := &root{format: c.format, node: c.node(top)}
	if c.err != nil {
		r.err = &Error{Op: "compile", Path: c.path.under(p.Name), Offset: -1, Err: c.err}
		return r
	}
	c.complete()
	outer := r.node.target()
	if outer.kind == kindStruct || outer.kind == kindUnion {
		if outer.extensibility == xtypes.Mutable {
			r.framing = wire.ParameterList
		} else if outer.delimited {
			r.framing = wire.Delimited
		}
	}
	r.header, r.openEnded = c.format.Header(r.framing), r.node.openEnded
	ops := c.ops(r.node.leaves, atOrigin)
	if r.start = ops.first(); len(ops) > 4 && !traced && !r.openEnded {
		r.fixed = c.fixed(r.node, 0)
	}
	if top.keyed {
		size, err := r.maxSize(p.Name)
		r.shortKey = err == nil && size <= 16
	}
	if o := ops.only(); o != nil && o.code <= opCopy && !o.hasBools && o.off == 0 && !r.openEnded {
		r.flat = int(o.size)
	}
	return r
}
