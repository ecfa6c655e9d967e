package randtype

import (
	"math"
	"slices"

	"github.com/cdr/cdr/xtypes"
)

// anyType returns a type that nests at most depth levels.
func (g *Generator) anyType(depth int) *xtypes.Type {
	if depth == 0 || g.oneIn(2) {
		return g.leaf()
	}
	switch n := g.rand.IntN(10); {
	case n == 0 && len(g.finished) > 0:
		return pick(g, g.finished...)
	case n == 1 && g.has(Maps):
		return &xtypes.Type{Kind: xtypes.Map, Key: g.mapKey(), Elem: g.element(depth - 1), Bound: g.bound()}
	case n == 2 && g.has(Unions):
		return g.finish(g.nested(g.union(depth - 1)))
	case n == 3 && g.has(Typedefs):
		return g.typedef(g.anyType(depth - 1))
	case n <= 5:
		return &xtypes.Type{Kind: xtypes.Sequence, Elem: g.element(depth - 1), Bound: g.bound()}
	case n <= 7:
		return g.array(g.anyType(depth - 1))
	}
	return g.finish(g.nested(g.structure(depth - 1)))
}

func (g *Generator) finish(t *xtypes.Type) *xtypes.Type {
	g.finished = append(g.finished, t)
	return t
}

func (g *Generator) nested(t *xtypes.Type) *xtypes.Type {
	t.Nested = g.sometimes(Annotations, 2)
	return t
}

func (g *Generator) typedef(of *xtypes.Type) *xtypes.Type {
	t := g.named(xtypes.Alias, "Alias")
	t.Elem = of
	return g.finish(t)
}

func (g *Generator) array(elem *xtypes.Type) *xtypes.Type {
	if elem.Kind == xtypes.Array {
		return elem
	}
	t := &xtypes.Type{Kind: xtypes.Array, Elem: elem, Dims: []uint32{uint32(g.between(1, 3))}}
	switch {
	case g.oneIn(4):
		t.Dims = append(t.Dims, uint32(g.between(1, 2)))
	case elem.Kind.IsPrimitive() && g.oneIn(2):
		t.Dims[0] = uint32(g.between(4, 17))
	}
	return t
}

// element returns what a sequence or map holds.
func (g *Generator) element(depth int) *xtypes.Type {
	if g.sometimes(Recursion, 8) {
		return pick(g, g.open...)
	}
	switch t := g.anyType(depth); {
	case t.Kind != xtypes.Array || g.has(UnnamedArrays):
		return t
	case g.has(Typedefs):
		return g.typedef(t)
	default:
		return t.Elem
	}
}

func (g *Generator) bound() uint32 { return pick[uint32](g, 0, 0, 0, 0, 1, 3, 8, 255, 256) }

func (g *Generator) leaf() *xtypes.Type {
	switch n := g.rand.IntN(16); {
	case n <= 1 && g.has(Enums):
		return g.enum()
	case n == 2 && g.has(Bitmasks):
		return g.bitmask()
	case n == 3 && g.has(Bitsets):
		return g.bitset()
	case n == 4 && g.has(WideStrings):
		return &xtypes.Type{Kind: xtypes.WString, Bound: g.bound(), ROSForm: g.has(ROSNames)}
	case n == 5 && g.sometimes(WideChars, 2):
		return &xtypes.Type{Kind: xtypes.WChar}
	case n == 5 && g.has(LongDoubles):
		return &xtypes.Type{Kind: xtypes.Float128}
	case n == 6 || n == 7:
		return &xtypes.Type{Kind: xtypes.String, Bound: g.bound()}
	case n <= 11:
		return &xtypes.Type{Kind: pick(g, xtypes.Bool, xtypes.Char, xtypes.Float32, xtypes.Float64, xtypes.Float64)}
	}
	return g.integer(true)
}

func (g *Generator) integer(wide bool) *xtypes.Type {
	kinds := []xtypes.Kind{xtypes.Octet, xtypes.Int16, xtypes.Uint16, xtypes.Int32, xtypes.Uint32}
	if g.has(Int8s) {
		kinds = append(kinds, xtypes.Int8, xtypes.Uint8)
	}
	if wide {
		kinds = append(kinds, xtypes.Int64, xtypes.Uint64)
	}
	return &xtypes.Type{Kind: pick(g, kinds...)}
}

func (g *Generator) mapKey() *xtypes.Type {
	switch {
	case g.oneIn(3):
		return &xtypes.Type{Kind: xtypes.String, Bound: g.bound()}
	case g.sometimes(Enums, 6):
		return g.enum()
	}
	return g.integer(true)
}

func (g *Generator) extensibility(mayBeMutable bool) xtypes.Extensibility {
	switch {
	case mayBeMutable && g.sometimes(Mutable, 3):
		return xtypes.Mutable
	case g.sometimes(Appendable, 2):
		return xtypes.Appendable
	}
	return xtypes.Final
}

func (g *Generator) enum() *xtypes.Type {
	t := g.named(xtypes.Enum, "Enum")
	t.Extensibility, t.BitBound = g.extensibility(false), 32
	if g.sometimes(NarrowEnums, 3) {
		t.BitBound = pick(g, 7, 8, 9, 16, 17)
	}
	value, step := 0, 1
	if g.sometimes(SparseEnums, 3) {
		value, step = g.between(0, 9), g.between(1, 9)
		if t.BitBound == 32 {
			step = pick(g, step, 70000)
		}
	}
	if g.sometimes(NegativeEnums, 5) {
		value = -g.between(1, 9)
	}
	for i := range g.between(1, 5) {
		t.Literals = append(t.Literals, xtypes.Literal{Name: g.name("E"), Value: int32(value + i*step)})
	}
	t.Literals[g.rand.IntN(len(t.Literals))].Default = g.sometimes(Defaults, 3)
	return g.finish(t)
}

func (g *Generator) bitmask() *xtypes.Type {
	t := g.named(xtypes.Bitmask, "Mask")
	t.Extensibility, t.BitBound = g.extensibility(false), pick(g, 1, 8, 9, 16, 17, 32, 32, 33, 64)
	positions := g.rand.Perm(t.BitBound)[:g.between(1, min(4, t.BitBound))]
	slices.Sort(positions)
	for _, position := range positions {
		t.Literals = append(t.Literals, xtypes.Literal{Name: g.name("F"), Value: int32(position)})
	}
	return g.finish(t)
}

func (g *Generator) bitset() *xtypes.Type {
	t := g.named(xtypes.Bitset, "Bits")
	if g.sometimes(Inheritance, 5) {
		t.Base = g.named(xtypes.Bitset, "Bits")
		t.Base.Bitfields = []xtypes.Bitfield{{Name: g.name("f"), Bits: 1, Holder: xtypes.Bool}}
	}
	for i := range g.between(1, 4) {
		f := xtypes.Bitfield{Bits: g.between(2, 15), Holder: xtypes.Uint16}
		if f.Bits <= 8 {
			f.Holder = xtypes.Uint8
		}
		if i == 0 || !g.oneIn(4) {
			f.Name, f.Holder = g.name("f"), pick(g, f.Holder, f.Holder, xtypes.Int32)
		}
		t.Bitfields = append(t.Bitfields, f)
	}
	return g.finish(t)
}

// begin opens a struct or union for recursion, and returns the function that closes it.
func (g *Generator) begin(t *xtypes.Type) (end func()) {
	g.open = append(g.open, t)
	return func() { g.open = g.open[:len(g.open)-1] }
}

func (g *Generator) structure(depth int) *xtypes.Type {
	t := g.named(xtypes.Struct, "Struct")
	t.Extensibility = g.extensibility(true)
	if depth > 0 && g.sometimes(Inheritance, 6) {
		t.Base = g.finish(g.structure(depth - 1))
		t.Extensibility = t.Base.Extensibility
	}
	t.AutoIDHash = g.sometimes(MemberIDs, 6)
	defer g.begin(t)()
	if g.sometimes(EmptyStructs, 20) {
		return t
	}
	hasKeys := t.Base == nil && g.sometimes(Keys, 4)
	for range g.between(1, 3+depth) {
		m := g.structMember(t, depth)
		m.Key = hasKeys && !m.Optional && !m.External && canBeKey(m.Type) && g.oneIn(2)
		m.MustUnderstand = t.Extensibility == xtypes.Mutable && g.oneIn(6)
		g.add(t, m)
	}
	return t
}

func (g *Generator) structMember(t *xtypes.Type, depth int) xtypes.Member {
	m := xtypes.Member{Name: g.name("m")}
	if g.sometimes(Recursion|Optionals|Externals, 40) {
		m.Type, m.Optional, m.External = t, true, true
		return m
	}
	m.Type, m.Optional, m.External = g.anyType(depth), g.sometimes(Optionals, 6), g.sometimes(Externals, 15)
	if !m.Optional && hasConstants(m.Type) && g.sometimes(Defaults, 5) {
		m.Default = new(g.constant(m.Type))
	}
	g.annotate(&m)
	return m
}

func canBeKey(t *xtypes.Type) bool {
	return t.ScalarSize() > 0 || t.Kind == xtypes.String || t.Kind == xtypes.Array && t.Elem.Kind.IsPrimitive()
}

func hasConstants(t *xtypes.Type) bool {
	t = t.Resolve()
	if t.Kind == xtypes.Array || t.Kind == xtypes.Sequence {
		return hasConstants(t.Elem)
	}
	return t.Kind <= xtypes.Bitset
}

func (g *Generator) annotate(m *xtypes.Member) {
	if !g.sometimes(Annotations, 5) {
		return
	}
	switch t := m.Type; {
	case t.Kind.IsInteger() && t.Kind != xtypes.Octet:
		m.Min, m.Max = &xtypes.Value{Int: int64(g.between(0, 9))}, &xtypes.Value{Int: int64(g.between(10, 99))}
	case t.Kind.IsFloat():
		m.Unit, m.Max = pick(g, "m", "rad/s"), &xtypes.Value{Float: 1.5}
	case t.Kind == xtypes.String && t.Bound > 0:
		m.TryConstruct = pick(g, xtypes.UseDefault, xtypes.Trim)
	}
}

// add appends a member, with an id that is free.
func (g *Generator) add(t *xtypes.Type, m xtypes.Member) {
	m.Hashed = g.sometimes(MemberIDs, 12)
	if m.Hashed && g.oneIn(2) {
		m.HashName = g.name("h")
	}
	earlier := slices.Clone(t.AllMembers())
	t.Members = append(t.Members, m)
	last := len(t.Members) - 1
	id := t.ImpliedID(last)
	for redraw := g.sometimes(MemberIDs, 8); redraw || id > xtypes.MaxMemberID ||
		slices.ContainsFunc(earlier, func(m xtypes.Member) bool { return m.ID == id }); redraw = false {
		// The middle range crosses the last id that a short XCDR1 header holds.
		id = uint32(pick(g, g.between(1, 99), g.between(0x3efe, 0x3f04), g.between(1, xtypes.MaxMemberID)))
		t.Members[last].Hashed, t.Members[last].HashName = false, ""
	}
	t.Members[last].ID = id
}

func (g *Generator) union(depth int) *xtypes.Type {
	t := g.named(xtypes.Union, "Union")
	t.Extensibility, t.Discriminator = g.extensibility(g.has(MutableUnions)), g.discriminator()
	t.AutoIDHash = g.sometimes(MemberIDs, 6)
	defer g.begin(t)()
	labels := g.labels(t.Discriminator.Resolve())
	for len(labels) > 0 && len(t.Members) < 4 {
		m := xtypes.Member{Name: g.name("m"), Type: g.anyType(depth), External: g.sometimes(Externals, 15)}
		n := g.between(1, min(2, len(labels)))
		m.Labels, labels = labels[:n:n], labels[n:]
		// The default case takes the place of a label, so some value selects it.
		if len(labels) == 0 && g.oneIn(2) {
			m.DefaultCase, m.Labels = true, append([]int64(nil), m.Labels[1:]...)
		}
		g.add(t, m)
	}
	return t
}

func (g *Generator) discriminator() *xtypes.Type {
	switch {
	case g.sometimes(Enums, 4):
		return g.enum()
	case g.oneIn(5):
		return &xtypes.Type{Kind: pick(g, xtypes.Bool, xtypes.Char)}
	case g.sometimes(Typedefs, 8):
		return g.typedef(g.integer(false))
	}
	return g.integer(g.has(WideLabels))
}

// labels returns a few different values of a discriminator.
func (g *Generator) labels(d *xtypes.Type) []int64 {
	var labels []int64
	for range g.between(1, 6) {
		label := g.constant(d).Int
		switch {
		case d.Kind == xtypes.Enum:
		case label < 0 && d.Kind.IsSigned() && !g.has(NegativeLabels):
			label = ^label
		case d.Kind == xtypes.Char && !g.has(NegativeLabels):
			label = 'a' + label%26 // C's char may be signed, and idlc does not escape a quote
		case label > math.MaxInt32 && !g.has(WideLabels):
			label &= math.MaxInt32
		}
		if !slices.Contains(labels, label) {
			labels = append(labels, label)
		}
	}
	return labels
}
