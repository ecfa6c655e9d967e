package plan

import (
	"fmt"
	"math"
	"strings"
	"sync/atomic"

	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/plan/internal/alloc"
	"github.com/cdr/cdr/unsafe"
	"github.com/cdr/cdr/xtypes"
)

// Plan encodes and decodes one type in one memory layout. It compiles each format at its
// first use, and is safe for concurrent use. The v of its methods must point to a value in
// the plan's layout.
type Plan struct {
	// Name starts the paths in errors. Set it and Hooks, if at all, before the first use.
	Name  string
	Hooks Hooks

	typ     *xtypes.Type
	layout  *Layout
	ledger  *alloc.Ledger
	formats [32]atomic.Pointer[compiled] // chains, by the low bits of the formatID
	// readOnly marks a plan that reads another type's payloads, and may leave parts out.
	readOnly bool
}

// Hooks make and call the public types, which package cdr declares.
type Hooks struct {
	Error func(op, path string, offset int, cause error) error
	// Marshal and Unmarshal run the method of the pointer v, and return the state that it left.
	Marshal   func(v any, out wire.Output) wire.Output
	Unmarshal func(v any, in wire.Input) wire.Input
}

// compiled is a plan in one format. What every call needs comes first.
type compiled struct {
	id   flags
	next *compiled

	start      *op
	format     wire.Format
	header     uint32 // as it lies in memory
	headerSize int
	// copySize is the size of a body that is a short copy of the value's first bytes, or else 0.
	copySize int
	// minRoom is the capacity that encoding needs to set out. None suffices if it is refused.
	minRoom int
	// err refuses the type, and encodeErr also what can be decoded but not encoded.
	err, encodeErr error

	plan    *Plan
	node    *node
	framing wire.Framing
	// exactSize is the size of every payload, if all have one.
	exactSize int
	verbatim  bool // the body is the value's memory
	shortKey  bool // every key fits a key hash
	// encodesOnce keeps Marshal from measuring first, as for a type with user code.
	encodesOnce bool
	// onePiece is set if a value has no more than one string, slice or pointer.
	onePiece bool
	vendors
	views views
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
	plainError := func(op, path string, _ int, cause error) error { return fmt.Errorf("%s %s: %w", op, path, cause) }
	return &Plan{Name: name, Hooks: Hooks{Error: plainError}, typ: t, layout: l, ledger: new(alloc.Ledger)}, nil
}

// Reading returns a plan that only decodes, from payloads of t, into the same Go type as p.
func (p *Plan) Reading(t *xtypes.Type, l *Layout) *Plan {
	return &Plan{Name: p.Name, Hooks: p.Hooks, typ: t, layout: l, ledger: p.ledger, readOnly: true}
}

// Type returns the plan's type, which must not be changed.
func (p *Plan) Type() *xtypes.Type { return p.typ }

// Layout returns the plan's layout, which must not be changed.
func (p *Plan) Layout() *Layout { return p.layout }

// CheckType returns why the type has no form under these options, or nil.
func (p *Plan) CheckType(o *Options) error { return p.in(o.flags).err }

// Check also returns why it cannot be encoded.
func (p *Plan) Check(o *Options) error { return p.in(o.flags).encodeErr }

// Verbatim reports whether a payload is exactly a value's memory, with nothing to check.
func (p *Plan) Verbatim(o *Options) bool {
	return o.flags&rtpsPadding == 0 && !o.flags.hasHeader() && p.in(o.flags).verbatim
}

// loaded returns the plan in a format, if that is compiled already.
func (p *Plan) loaded(id flags) *compiled {
	r := p.formats[id%flags(len(p.formats))].Load()
	for r != nil && r.id != id {
		r = r.next
	}
	return r
}

// in returns the plan in the format that f chooses.
func (p *Plan) in(f flags) *compiled {
	id := f & formatBits
	if r := p.loaded(id); r != nil {
		return r
	}
	var r compiled
	if full, err := p.withDefaults(id); err != nil {
		r = p.refusal(errorPath{}, err)
	} else if full != id {
		r = *p.in(full)
	} else {
		r = p.compile(id)
	}
	// Racing callers may each add one, and those are alike.
	for chain := &p.formats[id%flags(len(p.formats))]; ; {
		r.id, r.next = id, chain.Load()
		if chain.CompareAndSwap(r.next, &r) {
			return &r
		}
	}
}

func (p *Plan) refusal(path errorPath, cause error) compiled {
	err := p.fault("compile", path, -1, cause)
	return compiled{plan: p, minRoom: math.MaxInt, err: err, encodeErr: err}
}

func (p *Plan) compile(id flags) compiled {
	c := newCompiler(p, id)
	root := c.node(nodeKey{typ: p.typ, layout: p.layout, outermost: true, keyed: id&keyBits != 0})
	if c.err != nil {
		return p.refusal(c.path, c.err)
	}
	c.findFacts()
	r := compiled{
		plan: p, node: root, format: c.format, framing: c.framing(root), start: c.programs(root),
		encodesOnce: c.runsUserCode, onePiece: root.pieces <= 1, vendors: c.vendors(root), views: c.views(root),
	}
	if id.hasHeader() {
		header := c.format.Header(r.framing)
		r.header, r.headerSize = unsafe.Load32(unsafe.Base(header[:])), wire.HeaderSize
	}
	if m, ok := c.mapRow(root, 0); ok {
		r.exactSize = r.headerSize + m.pos
		if b := m.onlyCopy(); b.swapWidth == 0 && !root.openEnded && !r.alwaysAsk {
			r.verbatim = b.size == int(p.layout.Size)
			if b.size <= unsafe.MaxShort {
				r.copySize = b.size
			}
		}
	}
	if id&keyBits != 0 {
		size, err := r.maxSize()
		r.shortKey = err == nil && size <= 16
	}
	r.minRoom = r.headerSize + max(r.copySize, 1)
	switch {
	case p.readOnly:
		r.refuseEncoding(wire.Errorf(wire.ErrType, "a Codec from ForWriter only decodes; encode with one from For"))
	case r.tie != "" && c.isDefaultEncoding():
		r.refuseEncoding(needsDialect(r.tie))
	case r.tie != "": // which encodeChecked looks for, given the whole payload
		r.minRoom, r.encodesOnce, r.copySize = math.MaxInt, true, 0
	}
	return r
}

func (r *compiled) refuseEncoding(cause error) {
	r.minRoom, r.encodeErr = math.MaxInt, r.plan.fault("compile", errorPath{}, -1, cause)
}

// framing returns what the header says of the outermost type. It goes by the type, since a
// key may leave out the framing itself.
func (c *compiler) framing(root *node) wire.Framing {
	switch t := root.target().typ; {
	case t.Kind != xtypes.Struct && t.Kind != xtypes.Union:
	case t.Extensibility == xtypes.Mutable:
		return wire.ParameterList
	case t.Extensibility == xtypes.Appendable && c.format.Encoding == wire.XCDR2:
		return wire.Delimited
	}
	return wire.Plain
}
