package plan

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/cdr/cdr/internal/inline"
	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/plan/internal/alloc"
	"github.com/cdr/cdr/unsafe"
	"github.com/cdr/cdr/xtypes"
)

// This file sets what the input lacks: to its default (DDS-XTypes 1.3, 7.2.2.4.4.4.9), or to zero.

// Defaults sets values of the layouts within a plan to their defaults.
type Defaults struct {
	root  compiled
	nodes map[*Layout]*node
}

// Defaults compiles those of the given layouts, each of which must serve one type.
func (p *Plan) Defaults(layouts map[*xtypes.Type]*Layout) (*Defaults, error) {
	c := newCompiler(p, xcdr2|walkerOnly)
	defaults := &Defaults{compiled{plan: p, onePiece: true}, map[*Layout]*node{}}
	for t, l := range layouts {
		c.node(nodeKey{typ: t, layout: l})
	}
	if c.err != nil {
		return nil, c.err
	}
	c.findFacts()
	for k, n := range c.nodes {
		defaults.nodes[k.layout] = n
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
func (b *Budget) SetDefault(defaults *Defaults, l *Layout, p unsafe.Pointer, field int) error {
	b.d.root = &defaults.root
	if n := defaults.nodes[l]; field < 0 {
		b.d.setDefault(n, p, nil)
	} else {
		b.d.defaultMember(&n.members[field], p)
	}
	b.d.claims = alloc.Claims{} // such values share no memory
	return b.d.Err
}

// defaultAbsent sets what the writer's type does not give the record n at p: the members that
// it lacks, and the flags of those that are optional only to the reader.
func (d *decoder) defaultAbsent(n *node, p unsafe.Pointer) bool {
	if !n.hasAbsent {
		return true
	}
	for i := range n.members {
		if m := &n.members[i]; !m.optional {
			m.mark(p, true)
		}
	}
	return d.defaultMembers(n.absent, p)
}

// defaultMembers gives members of the record at p their defaults.
func (d *decoder) defaultMembers(members []member, p unsafe.Pointer) bool {
	for i := range members {
		if !d.defaultMember(&members[i], p) {
			return d.path.addField(members[i].Name)
		}
	}
	return true
}

// defaultMember gives a member its default. That of an optional member is to be absent.
func (d *decoder) defaultMember(m *member, p unsafe.Pointer) bool {
	if m.optional {
		m.clear(p)
		return true
	}
	return d.setDefault(m.node, m.in(p), m.declared)
}

// setDefault stores a declared value, or else the type's own default.
func (d *decoder) setDefault(n *node, p unsafe.Pointer, declared *xtypes.Value) bool {
	switch {
	case n.noMemory:
	case n.kind == kindPointer:
		target := d.target(n, (*unsafe.Pointer)(p))
		return target != nil && d.within(n, 1, func() bool { return d.setDefault(n.elem, target, declared) })
	case n.kind == kindConverted:
		return d.convertedDefault(n, p, declared)
	case n.kind == kindLenient:
		return d.setDefault(n.elem, p, declared)
	case n.isRecord():
		// A default takes no input, so its work counts against the memory limit too.
		return d.charge(cost(len(n.members), 8)) && d.defaultAbsent(n, p) && d.defaultRecord(n, p)
	case n.layout.Repr == Array:
		return d.charge(cost(1, 8)) && d.defaultElements(n, p, n.size, declared)
	case n.kind == kindArray, declared != nil && n.kind == kindSequence:
		s, count := (*unsafe.Slice)(p), n.size
		if n.kind == kindSequence {
			count = len(declared.Elems)
		}
		return d.charge(cost(count, n.stride)-n.sliceCost(count)) && d.resize(n, s, count) &&
			d.within(n, count, func() bool { return d.defaultElements(n, s.Data, count, declared) })
	case declared != nil:
		return d.setConstant(n, p, declared)
	case n.kind == kindEnum:
		return d.setConstant(n, p, &xtypes.Value{Int: int64(n.heldType().DefaultLiteral().Value)})
	default:
		n.parts.clear(p)
	}
	return true
}

func (d *decoder) defaultRecord(n *node, p unsafe.Pointer) bool {
	if n.kind == kindStruct {
		return d.defaultMembers(n.members, p)
	}
	if !d.defaultMembers(n.members[:1], p) {
		return false
	}
	i := n.clearOtherCases(p)
	return i == 0 || d.defaultMembers(n.members[i:i+1], p)
}

func (d *decoder) defaultElements(n *node, p unsafe.Pointer, count int, declared *xtypes.Value) bool {
	if n.elem.noMemory || declared == nil && n.elem.kind == kindNumber {
		clear(unsafe.Bytes(p, count*int(n.elem.parts.size())))
		return true
	}
	for i := range count {
		var v *xtypes.Value
		if declared != nil && len(declared.Elems) == count {
			v = &declared.Elems[i]
		}
		if !d.setDefault(n.elem, unsafe.Add(p, uintptr(i)*n.stride), v) {
			return d.path.addIndex(i)
		}
	}
	return true
}

func (d *decoder) setConstant(n *node, p unsafe.Pointer, v *xtypes.Value) bool {
	bits := uint64(v.Int)
	switch k := n.typ.Kind; {
	case n.kind == kindMarshaledText:
		return d.unmarshal(n, p, []byte(v.Text), d.Pos)
	case n.kind == kindMarshaledBytes:
		return d.unmarshal(n, p, bytesOf(v), d.Pos)
	case n.kind == kindChars:
		*(*string)(p), _, _ = strings.Cut(string(bytesOf(v)), "\x00")
		return true
	case n.layout.Repr == Text:
		*(*string)(p) = v.Text
		return true
	case n.kind == kindTime:
		storeTime(n, p, v.Int)
		return true
	case k == xtypes.Float128:
		*(*[16]byte)(p) = Float128(v.Float)
		return true
	case k == xtypes.Float64:
		bits = math.Float64bits(v.Float)
	case k == xtypes.Float32:
		bits = uint64(math.Float32bits(float32(v.Float)))
	}
	store := n.store
	if n.kind == kindFloat {
		store = n.storeFloat
	}
	err := store(p, integer{bits, n.typ.Kind.IsSigned()})
	return err == nil || d.Fail(d.Pos, err)
}

func bytesOf(v *xtypes.Value) (b []byte) {
	for _, elem := range v.Elems {
		b = append(b, byte(elem.Int))
	}
	return b
}

// parts lists the serialized memory of a value, to zero it or to tell whether it is.
type parts []part

type part struct {
	offset, size uintptr
	// repr is Scalar for any run of plain bytes. A Record or an Array is one too large to list.
	repr Repr
	node *node
}

// partsOf lists those of n, given those of what it holds in place.
func partsOf(n *node) (list parts) {
	add := func(p part) {
		if last := len(list) - 1; last >= 0 && p.repr == Scalar && list[last].repr == Scalar && list[last].offset+list[last].size == p.offset {
			list[last].size += p.size
		} else {
			list = append(list, p)
		}
	}
	switch repr := n.layout.Repr; {
	case n.noMemory:
	case n.kind == kindLenient:
		return n.elem.parts
	case n.isRecord() || n.kind == kindOptional:
		for _, m := range slices.Concat(n.members, n.absent) {
			inner := m.node.parts
			if len(inner) > 8 {
				inner = parts{{repr: Record, node: m.node}}
			}
			for _, p := range inner {
				p.offset += m.Offset
				add(p)
			}
			if m.Presence == ByFlag {
				add(part{offset: m.FlagOffset, size: 1, repr: Scalar})
			}
		}
	case repr == Array && n.elem.parts.size() == n.stride, repr == LooseBool, repr == Duration:
		add(part{size: n.layout.Size, repr: Scalar})
	default:
		add(part{size: n.layout.Size, repr: repr, node: n})
	}
	return list
}

// size returns the bytes of a list that is one run of plain bytes, or else 0.
func (list parts) size() uintptr {
	if len(list) != 1 || list[0].repr != Scalar {
		return 0
	}
	return list[0].size
}

// clear zeroes the value at p.
func (list parts) clear(p unsafe.Pointer) {
	inline.Do(func() {
		for i := range list {
			switch part, at := &list[i], unsafe.Add(p, list[i].offset); {
			case part.repr == Scalar && part.size == 8:
				unsafe.Store64(at, 0)
			case part.repr == Scalar && part.size == 4:
				unsafe.Store32(at, 0)
			case part.repr == Text:
				*(*string)(at) = ""
			case part.repr == Slice:
				*(*unsafe.Slice)(at) = unsafe.Slice{}
			case part.repr == Pointer || part.repr == GoMap:
				*(*unsafe.Pointer)(at) = nil
			default:
				part.clear(at)
			}
		}
	})
}

func (part *part) clear(at unsafe.Pointer) {
	switch n := part.node; part.repr {
	case Scalar:
		clear(unsafe.Bytes(at, int(part.size)))
	case Record:
		n.parts.clear(at)
	case Array:
		for i := range uintptr(n.size) {
			n.elem.parts.clear(unsafe.Add(at, i*n.stride))
		}
	case Time:
		*(*time.Time)(at) = time.Time{}
	default:
		n.goType.Zero(at)
	}
}

// anySet reports whether the value at p is not zero. An empty slice or map counts as zero.
func (list parts) anySet(p unsafe.Pointer) bool {
	for i := range list {
		if list[i].isSet(unsafe.Add(p, list[i].offset)) {
			return true
		}
	}
	return false
}

func (part *part) isSet(at unsafe.Pointer) bool {
	switch n := part.node; part.repr {
	case Scalar:
		return slices.ContainsFunc(unsafe.Bytes(at, int(part.size)), func(b byte) bool { return b != 0 })
	case Text:
		return *(*string)(at) != ""
	case Slice:
		return (*unsafe.Slice)(at).Len > 0
	case Pointer:
		return *(*unsafe.Pointer)(at) != nil
	case GoMap:
		return n.mapType.Len(*(*unsafe.Pointer)(at)) > 0
	case Record:
		return n.parts.anySet(at)
	case Array:
		for i := range uintptr(n.size) {
			if n.elem.parts.anySet(unsafe.Add(at, i*n.stride)) {
				return true
			}
		}
		return false
	case Time:
		return !(*time.Time)(at).IsZero()
	}
	return !reflect.ValueOf(part.node.receiver(at)).Elem().IsZero() // which keeps no address
}

// clear makes the member of the record at p zero, and absent.
func (m *member) clear(p unsafe.Pointer) {
	m.node.parts.clear(m.in(p))
	m.mark(p, false)
}

// clearOtherCases zeroes the cases of the union at p but the one that its discriminator
// selects, whose index it returns.
func (n *node) clearOtherCases(p unsafe.Pointer) int {
	discriminator := &n.members[0]
	selected := n.selected(int64(discriminator.node.target().load(discriminator.in(p)).bits))
	for i := 1; i < len(n.members); i++ {
		if i != selected {
			n.members[i].clear(p)
		}
	}
	return selected
}
