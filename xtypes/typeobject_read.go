package xtypes

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/cdr/cdr/internal/wire"
)

// objectReader parses type metadata that nobody vouches for. It allocates only for
// what it has read, and recurses no deeper than MaxPlainDepth.
type objectReader struct {
	wire.Input
	// lookup returns the type that an identifier stands for, perhaps still blank.
	lookup func(hashID) *Type
	// component is the one being read, and selfReferences are where its hash stands.
	component      equivalenceHash
	selfReferences []int
}

func newObjectReader(data []byte) *objectReader {
	return &objectReader{Input: wire.NewInput(data, typeObjectFormat)}
}

// failf fails at the last n bytes read.
func (r *objectReader) failf(n int, format string, args ...any) {
	r.Fail(r.Pos-n, wire.Errorf(wire.ErrInvalid, format, args...))
}

func (r *objectReader) octet() byte { return byte(r.Uint(1)) }

// delimited reads an appendable struct or union, and skips what content leaves.
func (r *objectReader) delimited(content func()) {
	outer := r.BeginLength()
	content()
	r.Leave(outer)
}

func (r *objectReader) skipDelimited() { r.Leave(r.BeginLength()) }

// counted calls element for each element of a sequence, until there is an error.
func (r *objectReader) counted(element func()) {
	for n := r.Count("sequence", 0, 1); n > 0 && r.Err == nil; n-- {
		element()
	}
}

// sequence reads a sequence of anything but primitives.
func (r *objectReader) sequence(element func()) { r.delimited(func() { r.counted(element) }) }

// appendables reads a sequence of appendable structs.
func (r *objectReader) appendables(content func()) { r.sequence(func() { r.delimited(content) }) }

func (r *objectReader) name() string {
	start := r.Pos
	name := string(r.Text(maxNameLength))
	if err := checkName(name); err != nil {
		r.failf(r.Pos-start, "%v", err)
	}
	return name
}

// hashID reads the rest of the identifier of a declared type.
func (r *objectReader) hashID(code byte) (id hashID) {
	hash := func(code byte) {
		id.equivalence = Equivalence(code)
		if id.equivalence != Minimal && id.equivalence != Complete {
			r.failf(1, "%#02x does not start the identifier of a declared type", code)
		}
		copy(id.hash[:], r.Bytes(len(id.hash)))
	}
	if code != inComponent {
		hash(code)
		return id
	}
	r.delimited(func() {
		if hash(r.octet()); id.hash == r.component {
			r.selfReferences = append(r.selfReferences, r.Pos-len(id.hash))
		}
		id.length, id.index = uint32(r.Uint(4)), uint32(r.Uint(4))
		if id.index < 1 || id.index > id.length {
			r.failf(4, "a component of %d types has no type %d", id.length, id.index)
		}
	})
	return id
}

func (r *objectReader) identifier() *Type { return r.identifierAfter(r.octet(), 0) }

func (r *objectReader) identifierAfter(code byte, depth int) *Type {
	if kind := kindOf(typeKinds[:], code); kind.IsPrimitive() {
		return &Type{Kind: kind}
	}
	t := &Type{Kind: kindOf(plainKinds[:], code&^largeBounds)}
	if t.Kind == 0 {
		id := r.hashID(code)
		if id.equivalence != Complete {
			r.failf(len(id.hash), "a minimal identifier stands where a complete one must")
		}
		return r.lookup(id)
	}
	boundSize := 1 + 3*int(code&largeBounds)
	if t.Kind == String || t.Kind == WString {
		t.Bound = uint32(r.Uint(boundSize))
		return t
	}
	if depth == MaxPlainDepth {
		r.Fail(r.Pos-1, errPlainDepth)
	}
	r.octet() // whether the element is hashed
	r.Uint(2) // its flags
	r.bounds(t, boundSize)
	t.Elem = r.identifierAfter(r.octet(), depth+1)
	if t.Kind == Map {
		r.Uint(2)
		t.Key = r.identifierAfter(r.octet(), depth+1)
	}
	return t
}

func (r *objectReader) bounds(t *Type, size int) {
	if t.Kind != Array {
		t.Bound = uint32(r.Uint(size))
		return
	}
	r.counted(func() {
		t.Dims = append(t.Dims, uint32(r.Uint(size)))
		if len(t.Dims) > MaxPlainDepth {
			r.Fail(r.Pos-size, errPlainDepth)
		}
	})
	if len(t.Dims) == 0 {
		r.failf(4, "an array has no dimensions")
	}
}

// typeObject fills in t from a complete TypeObject.
func (r *objectReader) typeObject(t *Type) {
	r.delimited(func() {
		if e := r.octet(); Equivalence(e) != Complete {
			r.failf(1, "the TypeObject is not a complete one, but of kind %#02x", e)
		}
		code := r.octet()
		switch t.Kind = kindOf(typeKinds[:], code); t.Kind {
		case Bitmask, Bitset, Array:
			r.delimited(func() { r.definition(t) })
		case Alias, Enum, Struct, Union, Sequence, Map:
			r.definition(t)
		default:
			r.failf(1, "type kind %#02x has no TypeObject that describes data", code)
		}
	})
}

func (r *objectReader) definition(t *Type) {
	r.typeFlags(t)
	r.delimited(func() { r.header(t) })
	switch t.Kind {
	case Map:
		_, t.Key = r.element()
		fallthrough
	case Alias, Sequence, Array:
		_, t.Elem = r.element()
	case Union:
		var flags uint64
		flags, t.Discriminator = r.element()
		t.DiscriminatorKey = flags&isKey != 0
		fallthrough
	case Struct:
		r.appendables(func() { t.Members = append(t.Members, r.member(t)) })
	case Enum:
		r.enumerators(t)
	case Bitmask:
		r.appendables(func() {
			position := int32(r.Uint(2))
			r.Uint(2)
			t.Literals = append(t.Literals, Literal{Name: r.name(), Value: position})
		})
	case Bitset:
		r.bitfields(t)
	}
}

func (r *objectReader) typeFlags(t *Type) {
	flags := r.Uint(2)
	extensibility := flags & extensibilityMask
	switch t.Kind {
	case Struct, Union:
		t.Nested, t.AutoIDHash = flags&isNested != 0, flags&isAutoIDHash != 0
	case Enum, Bitmask:
		// The specification calls their flags unused, and its default is appendable.
		extensibility = cmp.Or(extensibility, 1<<Appendable)
	default:
		return
	}
	if bits.OnesCount64(extensibility) != 1 {
		r.failf(2, "flags %#x do not name one extensibility", flags)
	}
	t.Extensibility = Extensibility(bits.TrailingZeros64(extensibility))
}

func (r *objectReader) header(t *Type) {
	switch t.Kind {
	case Sequence, Array, Map: // They stay anonymous.
		r.bounds(t, 4)
		return
	case Struct:
		if code := r.octet(); code != noType {
			t.Base = r.identifierAfter(code, 0)
		}
	case Enum, Bitmask:
		t.BitBound = int(r.Uint(2))
	}
	for range 2 { // built-in and custom annotations
		if r.Bool() {
			r.skipDelimited()
		}
	}
	t.Name = r.name()
}

// element reads a typedef's body, a discriminator, or a collection's element or key.
func (r *objectReader) element() (flags uint64, t *Type) {
	r.delimited(func() { flags, t = r.Uint(2), r.identifier() })
	return flags, t
}

func (r *objectReader) member(t *Type) Member {
	m := Member{ID: uint32(r.Uint(4))}
	flags := r.Uint(2)
	m.Type = r.identifier()
	// Some writers leave both bits of @try_construct clear.
	m.TryConstruct, m.External = TryConstruct(max(1, flags&tryConstructMask)-1), flags&isExternal != 0
	if t.Kind == Union {
		m.DefaultCase = flags&isDefault != 0
		r.counted(func() { m.Labels = append(m.Labels, int64(int32(r.Uint(4)))) })
	} else {
		m.Optional, m.MustUnderstand, m.Key = flags&isOptional != 0, flags&isMustUnderstand != 0, flags&isKey != 0
	}
	m.Name = r.name()
	if r.Bool() {
		r.delimited(func() { r.annotations(&m) })
	}
	return m
}

func (r *objectReader) annotations(m *Member) {
	if r.Bool() {
		m.Unit = string(r.Text(0))
	}
	if r.Bool() {
		m.Min = r.number()
	}
	if r.Bool() {
		m.Max = r.number()
	}
	m.Hashed = r.Bool()
	if m.Hashed {
		m.HashName = string(r.Text(0))
	}
}

// number reads an AnnotationParameterValue, and returns nil unless it is a number.
// The member's type is not known yet, so Float is always set, and Int for an integer.
func (r *objectReader) number() *Value {
	kind := kindOf(typeKinds[:], r.octet())
	size := kinds[kind].size
	switch {
	case kind == Float32:
		return &Value{Float: float64(math.Float32frombits(uint32(r.Uint(size))))}
	case kind == Float64:
		return &Value{Float: math.Float64frombits(r.Uint(size))}
	case kind.IsInteger() && kind.IsSigned():
		n := int64(r.Uint(size)) << (64 - 8*size) >> (64 - 8*size)
		return &Value{Int: n, Float: float64(n)}
	case kind.IsInteger():
		n := r.Uint(size)
		return &Value{Int: int64(n), Float: float64(n)}
	case kind.IsPrimitive():
		r.Align(size)
		r.Bytes(size)
	case kind == Enum:
		r.Uint(4)
	default: // A string's length counts bytes, as the DHEADER of an extension does.
		r.skipDelimited()
	}
	return nil
}

func (r *objectReader) enumerators(t *Type) {
	marked := false
	r.appendables(func() {
		var l Literal
		r.delimited(func() { l.Value, l.Default = int32(r.Uint(4)), r.Uint(2)&isDefault != 0 && !marked })
		marked = marked || l.Default
		l.Name, l.Default = r.name(), l.Default && len(t.Literals) > 0 // The first needs no mark.
		t.Literals = append(t.Literals, l)
	})
}

func (r *objectReader) bitfields(t *Type) {
	next := 0
	r.appendables(func() {
		position := int(r.Uint(2))
		if position < next {
			r.failf(2, "a bitfield at position %d overlaps or precedes the one before", position)
		}
		if gap := position - next; gap > 0 {
			holders := []Kind{Bool, Uint8, Uint16, Uint32, Uint64}
			smallest, _ := slices.BinarySearch([]int{1, 8, 16, 32}, gap)
			t.Bitfields = append(t.Bitfields, Bitfield{Bits: gap, Holder: holders[smallest]})
		}
		r.Uint(2)
		f := Bitfield{Bits: int(r.octet()), Holder: kindOf(typeKinds[:], r.octet()), Name: r.name()}
		t.Bitfields, next = append(t.Bitfields, f), position+f.Bits
	})
}
