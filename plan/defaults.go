package plan

import (
	"math"
	"strings"

	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/plan/internal/alloc"
	"github.com/cdr/cdr/plan/internal/graph"
	"github.com/cdr/cdr/plan/layout"
	"github.com/cdr/cdr/unsafe"
	"github.com/cdr/cdr/xtypes"
)

// This file sets what the input lacks: to its default (DDS-XTypes 1.3, 7.2.2.4.4.4.9), or to zero.

// Defaults sets values of the layouts within a plan to their defaults.
type Defaults struct {
	root  *compiled
	nodes map[*layout.Layout]*graph.Node
}

// Defaults returns the Defaults of the given layouts and all within them. No layout may serve two types.
func (p *Plan) Defaults(layouts map[*xtypes.Type]*layout.Layout) (*Defaults, error) {
	// A record of them all gives one graph, which also has the layouts within them.
	all, record := &xtypes.Type{Kind: xtypes.Struct}, &layout.Layout{Repr: layout.Record, Go: p.layout.Go}
	for t, l := range layouts {
		all.Members, record.Fields = append(all.Members, xtypes.Member{Type: t}), append(record.Fields, layout.Field{Layout: l})
	}
	g, fault := graph.Build(all, record, xcdr2.format(), p.ledger)
	if fault.Err != nil {
		return nil, fault.Err
	}
	// A default runs no program and has no input that could size a block, so this root is nearly empty.
	defaults := &Defaults{&compiled{plan: p, onePiece: true}, map[*layout.Layout]*graph.Node{}}
	for _, n := range g.Nodes[1:] {
		if n.Kind != graph.Lenient { // which shares the layout of its Elem
			defaults.nodes[n.Layout] = n
		}
	}
	return defaults, nil
}

// Budget holds a value that is built from some other input than CDR to the limits that
// decoding as many bytes has. Its first error is final.
type Budget struct{ d decoder }

// NewBudget returns a Budget that input pays for.
func NewBudget(input []byte, o *Options) Budget {
	return Budget{decoder{Input: wire.Input{Buf: input}, options: o}}
}

// Charge counts the allocation of count values of a size.
func (b *Budget) Charge(count int, size uintptr) error {
	b.d.charge(cost(count, size))
	return b.d.Err
}

// SetDefault gives the value at p its default. If field is not negative, p is a record, and
// only that field of it is set.
func (b *Budget) SetDefault(defaults *Defaults, l *layout.Layout, p unsafe.Pointer, field int) error {
	b.d.root = defaults.root
	if n := defaults.nodes[l]; field < 0 {
		b.d.setDefault(n, p, nil)
	} else {
		b.d.defaultMember(&n.Members[field], p)
	}
	b.d.claims = alloc.Claims{} // such values share no memory
	return b.d.Err
}

// defaultAbsent sets what the writer's type does not give the record n at p: the members that
// it lacks, and the flags of those that are optional only to the reader.
func (d *decoder) defaultAbsent(n *graph.Node, p unsafe.Pointer) bool {
	if !n.HasAbsent {
		return true
	}
	for i := range n.Members {
		if m := &n.Members[i]; !m.Optional {
			m.Mark(p, true)
		}
	}
	return d.defaultMembers(n.Absent, p)
}

// defaultMembers gives members of the record at p their defaults.
func (d *decoder) defaultMembers(members []graph.Member, p unsafe.Pointer) bool {
	for i := range members {
		if !d.defaultMember(&members[i], p) {
			return d.path.AddField(members[i].Name)
		}
	}
	return true
}

// defaultMember gives a member its default. That of an optional member is to be absent.
func (d *decoder) defaultMember(m *graph.Member, p unsafe.Pointer) bool {
	if m.Optional {
		m.Clear(p)
		return true
	}
	return d.setDefault(m.Node, m.In(p), m.Declared)
}

// setDefault stores a declared value, or else the type's own default.
func (d *decoder) setDefault(n *graph.Node, p unsafe.Pointer, declared *xtypes.Value) bool {
	switch {
	case n.NoMemory:
	case n.Kind == graph.Pointer:
		target := d.target(n, (*unsafe.Pointer)(p))
		return target != nil && d.within(n, 1, func() bool { return d.setDefault(n.Elem, target, declared) })
	case n.Kind == graph.Converted:
		return d.convertedDefault(n, p, declared)
	case n.Kind == graph.Lenient:
		return d.setDefault(n.Elem, p, declared)
	case n.IsRecord():
		// A default takes no input, so its work counts against the memory limit too.
		return d.charge(cost(len(n.Members), 8)) && d.defaultAbsent(n, p) && d.defaultRecord(n, p)
	case n.Layout.Repr == layout.Array:
		return d.charge(cost(1, 8)) && d.defaultElements(n, p, n.Size, declared)
	case n.Kind == graph.Array, declared != nil && n.Kind == graph.Sequence:
		s, count := (*unsafe.Slice)(p), n.Size
		if n.Kind == graph.Sequence {
			count = len(declared.Elems)
		}
		return d.charge(cost(count, n.Stride)-sliceCost(n, count)) && d.resize(n, s, count) &&
			d.within(n, count, func() bool { return d.defaultElements(n, s.Data, count, declared) })
	case declared != nil:
		return d.setConstant(n, p, declared)
	case n.Kind == graph.Enum:
		return d.setConstant(n, p, &xtypes.Value{Int: int64(n.HeldType().DefaultLiteral().Value)})
	default:
		n.Parts.Clear(p)
	}
	return true
}

func (d *decoder) defaultRecord(n *graph.Node, p unsafe.Pointer) bool {
	if n.Kind == graph.Struct {
		return d.defaultMembers(n.Members, p)
	}
	if !d.defaultMembers(n.Members[:1], p) {
		return false
	}
	i := n.ClearOtherCases(p)
	return i == 0 || d.defaultMembers(n.Members[i:i+1], p)
}

func (d *decoder) defaultElements(n *graph.Node, p unsafe.Pointer, count int, declared *xtypes.Value) bool {
	if n.Elem.NoMemory || declared == nil && n.Elem.Kind == graph.Number {
		clear(unsafe.Bytes(p, count*int(n.Elem.Parts.Size())))
		return true
	}
	for i := range count {
		var v *xtypes.Value
		if declared != nil && len(declared.Elems) == count {
			v = &declared.Elems[i]
		}
		if !d.setDefault(n.Elem, unsafe.Add(p, uintptr(i)*n.Stride), v) {
			return d.path.AddIndex(i)
		}
	}
	return true
}

func (d *decoder) setConstant(n *graph.Node, p unsafe.Pointer, v *xtypes.Value) bool {
	bits := uint64(v.Int)
	switch k := n.Type.Kind; {
	case n.Kind == graph.MarshaledText:
		return d.unmarshal(n, p, []byte(v.Text), d.Pos)
	case n.Kind == graph.MarshaledBytes:
		return d.unmarshal(n, p, bytesOf(v), d.Pos)
	case n.Kind == graph.Chars:
		*(*string)(p), _, _ = strings.Cut(string(bytesOf(v)), "\x00")
		return true
	case n.Layout.Repr == layout.Text:
		*(*string)(p) = v.Text
		return true
	case n.Kind == graph.Time:
		n.StoreTime(p, v.Int)
		return true
	case k == xtypes.Float128:
		*(*[16]byte)(p) = layout.Float128(v.Float)
		return true
	case k == xtypes.Float64:
		bits = math.Float64bits(v.Float)
	case k == xtypes.Float32:
		bits = uint64(math.Float32bits(float32(v.Float)))
	}
	store := n.Store
	if n.Kind == graph.Float {
		store = n.StoreFloat
	}
	err := store(p, graph.Integer{Bits: bits, Signed: n.Type.Kind.IsSigned()})
	return err == nil || d.Fail(d.Pos, err)
}

func bytesOf(v *xtypes.Value) (b []byte) {
	for _, elem := range v.Elems {
		b = append(b, byte(elem.Int))
	}
	return b
}
