package plan

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/plan/internal/alloc"
	"github.com/cdr/cdr/plan/internal/fieldpath"
	"github.com/cdr/cdr/plan/internal/graph"
	"github.com/cdr/cdr/plan/layout"
	"github.com/cdr/cdr/unsafe"
	"github.com/cdr/cdr/xtypes"
)

// Plan encodes and decodes one type in one memory layout. It compiles each format at its
// first use, and is safe for concurrent use.
type Plan struct {
	// Name starts the paths in errors. Set it and Hooks, if at all, before the first use.
	Name  string
	Hooks Hooks

	typ     *xtypes.Type
	layout  *layout.Layout
	ledger  *alloc.Ledger
	formats [32]atomic.Pointer[compiled] // chains, by the low bits of the format
	// reader is the type that memory has, in a plan that reads another type's payloads, and else nil.
	reader *xtypes.Type
}

// Hooks make and call the public types, which package cdr declares.
type Hooks struct {
	Error func(op, path string, offset int, cause error) error
	// NewWriter and NewReader return the state behind a new Writer or Reader, and a function
	// that passes that to the method of the pointer v.
	NewWriter func() (out *wire.Output, marshal func(v any))
	NewReader func() (in *wire.Input, unmarshal func(v any))
}

// compiled is a plan in one format: the root of a call, r for short. What every call needs comes first.
type compiled struct {
	id   flags
	next *compiled

	start      *op // nil if the type is refused
	format     wire.Format
	header     uint32 // as it lies in memory
	headerSize int
	// copySize is the size of a body that is a short copy of the value's first bytes, or else 0.
	copySize int
	// fixed is set if one call of a kernel converts the body.
	fixed *Fixed
	// err refuses the type, and encodeErr also what can be decoded but not encoded.
	err, encodeErr error

	plan     *Plan
	graph    *graph.Graph
	node     *graph.Node // its root
	code     code
	framing  wire.Framing
	goType   unsafe.Type
	estimate estimate
	verbatim bool // the body is the value's memory
	shortKey bool // a key that fits a key hash is its own
	// encodesOnce keeps Marshal from measuring first, as for a type with user code.
	encodesOnce bool
	// onePiece is set if a value has no more than one string, slice or pointer, so that a block
	// needs no room for others.
	onePiece bool
	graph.Vendors
	views views
}

// New returns the plan for t in the layout l, or why t is not a valid type.
func New(t *xtypes.Type, l *layout.Layout) (*Plan, error) {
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
func (p *Plan) Reading(t *xtypes.Type, l *layout.Layout) *Plan {
	return &Plan{Name: p.Name, Hooks: p.Hooks, typ: t, layout: l, ledger: p.ledger, reader: p.typ}
}

// readOnly reports whether p reads another type's payloads, and so may leave parts out.
func (p *Plan) readOnly() bool { return p.reader != nil }

// Type returns the plan's type, which must not be changed.
func (p *Plan) Type() *xtypes.Type { return p.typ }

// Layout returns the plan's layout, which must not be changed.
func (p *Plan) Layout() *layout.Layout { return p.layout }

// Codec is a plan with options. The v of its methods must point to a value in the plan's layout.
type Codec struct {
	// usual is the format that is encoded. Most payloads to decode have it too.
	usual *compiled
	// minRoom is the capacity with which encode may go straight to the first op.
	minRoom int
	options Options
	// byValue is set if v is what an interface holds, which may be shared or in read-only memory.
	byValue bool
}

// Codec returns p with these options.
func (p *Plan) Codec(o *Options) Codec {
	r := p.in(o.flags)
	minRoom := r.headerSize + max(r.copySize, 1)
	if r.encodeErr != nil || r.Tie != "" || r.node.HoldsReceiver || o.flags&rtpsPadding != 0 {
		minRoom = math.MaxInt
	} else if r.fixed != nil {
		minRoom = r.headerSize + r.fixed.Size
	}
	return Codec{usual: r, minRoom: minRoom, options: *o}
}

// CheckType returns why the type has no form under the options, or nil.
func (c *Codec) CheckType() error { return c.usual.err }

// Check also returns why it cannot be encoded.
func (c *Codec) Check() error { return c.usual.encodeErr }

// Verbatim reports whether a payload is exactly a value's memory, with nothing to check.
func (c *Codec) Verbatim() bool {
	return c.options.flags&rtpsPadding == 0 && c.usual.headerSize == 0 && c.usual.verbatim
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
	if r := p.loaded(f & formatBits); r != nil {
		return r
	}
	return p.add(f & formatBits)
}

// add compiles a format. One that leaves choices to the type is a copy of the format that they lead to.
func (p *Plan) add(id flags) *compiled {
	var r compiled
	if full, err := p.withDefaults(id); err != nil {
		r = p.refusal(fieldpath.Path{}, err)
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

func (p *Plan) refusal(path fieldpath.Path, cause error) compiled {
	err := p.fault("compile", path, -1, cause)
	return compiled{plan: p, err: err, encodeErr: err}
}

func (p *Plan) compile(id flags) compiled {
	g, fault := graph.Build(p.typ, p.layout, id.format(), p.ledger)
	if fault.Err != nil {
		return p.refusal(fault.Path, fault.Err)
	}
	root := g.Root
	r := compiled{
		id: id, plan: p, graph: g, node: root, code: make(code, len(g.Nodes)), goType: unsafe.TypeOf(p.layout.Go), format: g.Wire,
		encodesOnce: g.RunsUserCode, onePiece: root.Pieces <= 1, shortKey: g.Key != graph.WholeSample && g.PadsShortKeys(), Vendors: g.Vendors(),
	}
	c := compiler{compiled: &r}
	r.start, r.framing, r.views = c.programs(), r.findFraming(), r.findViews()
	if id.hasHeader() {
		header := r.format.Header(r.framing)
		r.header, r.headerSize = unsafe.Load32(unsafe.Base(header[:])), wire.HeaderSize
	}
	if m, ok := c.mapRow(root, 0); ok && !r.AlwaysAsk {
		b := m.onlyCopy()
		r.verbatim = b.swapWidth == 0 && b.size == int(p.layout.Size) && b.size > 0
		if b.swapWidth == 0 && b.size > 0 && b.size <= unsafe.MaxShort {
			r.copySize = b.size
		} else if m.suitsOneCall() {
			r.fixed = m.fixed(0, p.layout.Size, root.HasUnserialized)
		}
	}
	r.estimate = r.findEstimate()
	if r.Tie == "" && r.AlwaysAsk && slices.Contains(r.Differences, xtypes.ParameterOrigin) && !r.isDefaultEncoding() {
		r.Tie = xtypes.ParameterOrigin // which is rare then, but costs only a reading of what is written
	}
	switch {
	case p.readOnly():
		r.refuseEncoding(wire.Errorf(wire.ErrType, "a Codec from ForWriter only decodes; encode with one from For"))
	case r.Tie != "" && r.isDefaultEncoding():
		r.refuseEncoding(needsDialect(r.Tie))
	case r.Tie != "": // which encodeChecked looks for, given the whole payload
		r.encodesOnce = true
	}
	return r
}

// refuseEncoding sets encodeErr, and closes the shortcuts of Marshal and KeyHash, which do not look at it.
func (r *compiled) refuseEncoding(cause error) {
	r.encodeErr = r.plan.fault("compile", fieldpath.Path{}, -1, cause)
	r.estimate, r.shortKey = estimate{}, false
}

// findFraming returns what the header says of the outermost type. It goes by the type, since a
// key may leave out the framing itself.
func (r *compiled) findFraming() wire.Framing {
	switch t := r.node.Target().Type; {
	case t.Kind != xtypes.Struct && t.Kind != xtypes.Union:
	case t.Extensibility == xtypes.Mutable:
		return wire.ParameterList
	case t.Extensibility == xtypes.Appendable && r.format.Encoding == wire.XCDR2:
		return wire.Delimited
	}
	return wire.Plain
}

// fault returns the error of a call. An offset of -1 blames no byte.
func (p *Plan) fault(op string, path fieldpath.Path, offset int, cause error) error {
	return p.Hooks.Error(op, path.Under(p.Name), offset, cause)
}
