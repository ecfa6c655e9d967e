package xtypes

import (
	"cmp"
	"crypto/md5"
	"math"
	"slices"
	"strconv"

	"github.com/cdr/cdr/internal/wire"
)

// objectWriter serializes type metadata. Where the specification leaves a choice, or
// its IDL and its text disagree, it writes what the idlc of Cyclone DDS does.
type objectWriter struct {
	wire.Output
	known *identities
}

func newObjectWriter(known *identities) *objectWriter {
	return &objectWriter{wire.Output{Format: typeObjectFormat}, known}
}

func (w *objectWriter) complete() bool { return w.known.equivalence == Complete }

func (w *objectWriter) has(difference Difference) bool { return w.known.dialect.Has(difference) }

func (w *objectWriter) octet(b byte) { w.Uint(1, uint64(b)) }

// delimited writes an appendable struct or union.
func (w *objectWriter) delimited(content func()) {
	start := w.BeginLength()
	content()
	w.EndLength(start)
}

// sequence writes a sequence of anything but primitives.
func (w *objectWriter) sequence(n int, element func(i int)) {
	w.delimited(func() {
		w.Uint(4, uint64(n))
		for i := range n {
			element(i)
		}
	})
}

// appendables writes a sequence of appendable structs.
func appendables[T any](w *objectWriter, items []T, content func(*T)) {
	w.sequence(len(items), func(i int) { w.delimited(func() { content(&items[i]) }) })
}

// object copies a serialized TypeObject, which is the same at every aligned offset.
func (w *objectWriter) object(data []byte) {
	w.Align(4)
	w.Bytes(data)
}

func (w *objectWriter) hashID(id hashID) {
	hash := func() {
		w.octet(byte(id.equivalence))
		w.Bytes(id.hash[:])
	}
	if id.length == 0 {
		hash()
		return
	}
	w.octet(inComponent)
	w.delimited(func() {
		hash()
		w.Uint(4, uint64(id.length))
		w.Uint(4, uint64(id.index))
	})
}

// identifier writes a reference to t, and reports whether it holds a hash. The
// elements of an array, but not of a sequence, take the member's @try_construct.
func (w *objectWriter) identifier(t *Type, member TryConstruct) (hashed bool) {
	switch {
	case t == nil:
		w.octet(noType)
	case t.isDeclared():
		w.hashID(w.known.ids[w.known.listed(t)])
		return true
	case t.Kind.IsPrimitive():
		w.octet(typeKinds[t.Kind])
	default:
		return w.plainIdentifier(t, member)
	}
	return false
}

func (w *objectWriter) plainIdentifier(t *Type, member TryConstruct) (hashed bool) {
	bounds, elements := []uint32{t.Bound}, Discard
	if t.Kind == Array {
		bounds, elements = t.Dims, member
	}
	code, boundSize := plainKinds[t.Kind], 1
	if slices.Max(bounds) > math.MaxUint8 {
		code, boundSize = code|largeBounds, 4
	}
	if w.octet(code); t.Elem == nil {
		w.Uint(boundSize, uint64(t.Bound))
		return false
	}
	equivalenceAt := w.Pos
	w.octet(bothEquivalent)
	w.elementFlags(elements)
	if t.Kind == Array {
		w.Uint(4, uint64(len(bounds)))
	}
	for _, bound := range bounds {
		w.Uint(boundSize, uint64(bound))
	}
	hashed = w.identifier(t.Elem, Discard)
	if t.Key != nil {
		w.elementFlags(Discard)
		hashed = w.identifier(t.Key, Discard) || hashed
	}
	if hashed {
		w.Buf[equivalenceAt] = byte(w.known.equivalence)
	}
	return hashed
}

func (w *objectWriter) elementFlags(try TryConstruct) {
	w.Uint(2, flagIf(!w.has(ElementFlags), tryFlags(try)))
}

func tryFlags(try TryConstruct) uint64 { return 1 + uint64(try) }

func (w *objectWriter) typeFlags(t *Type) uint64 {
	switch t.Kind {
	case Struct, Union:
		return 1<<t.Extensibility | flagIf(t.Nested, isNested) | flagIf(t.AutoIDHash, isAutoIDHash)
	case Enum, Bitmask:
		return flagIf(!w.has(EnumFlags), 1<<t.Extensibility)
	}
	return 0
}

func (w *objectWriter) typeObject(t *Type) {
	w.delimited(func() {
		w.octet(byte(w.known.equivalence))
		w.octet(typeKinds[t.Kind])
		if t.Kind == Bitmask || t.Kind == Bitset {
			w.delimited(func() { w.definition(t) })
		} else {
			w.definition(t)
		}
	})
}

func (w *objectWriter) definition(t *Type) {
	w.Uint(2, w.typeFlags(t))
	w.delimited(func() { w.header(t) })
	switch t.Kind {
	case Alias:
		w.delimited(func() {
			w.Uint(2, 0)
			w.identifier(t.Elem, Discard)
			w.noAnnotations()
		})
	case Union:
		w.delimited(func() {
			w.Uint(2, tryFlags(Discard)|flagIf(!w.has(DiscriminatorFlags), isMustUnderstand)|flagIf(t.DiscriminatorKey, isKey))
			w.identifier(t.Discriminator, Discard)
			w.noAnnotations()
		})
		fallthrough
	case Struct:
		appendables(w, t.Members, func(m *Member) { w.member(t, m) })
	case Enum, Bitmask:
		w.literals(t)
	case Bitset:
		w.bitfields(t)
	case Opaque: // never leaves Assignable, which tells such types apart by name
		w.Bytes([]byte(t.Name))
	}
}

func (w *objectWriter) header(t *Type) {
	switch t.Kind {
	case Struct:
		w.identifier(t.Base, Discard)
	case Enum, Bitmask:
		w.Uint(2, uint64(t.BitBound))
	}
	if w.noAnnotations(); w.complete() {
		w.String(t.Name, 0)
	}
}

// noAnnotations marks the built-in and the custom annotations as absent.
func (w *objectWriter) noAnnotations() {
	if w.complete() {
		w.Zeros(2)
	}
}

func (w *objectWriter) member(t *Type, m *Member) {
	flags := tryFlags(m.TryConstruct) | flagIf(m.External, isExternal)
	if t.Kind == Union {
		flags |= flagIf(m.DefaultCase, isDefault)
	} else {
		flags |= flagIf(m.Optional, isOptional) | flagIf(m.MustUnderstand, isMustUnderstand) | flagIf(m.Key, isKey)
	}
	w.Uint(4, uint64(m.ID))
	w.Uint(2, flags)
	w.identifier(m.Type, m.TryConstruct)
	if t.Kind == Union {
		w.Uint(4, uint64(len(m.Labels)))
		for _, label := range m.Labels {
			w.Uint(4, uint64(label))
		}
	}
	w.detail(m)
}

// detail writes the name and annotations of a member, enumerator, flag or field.
func (w *objectWriter) detail(m *Member) {
	if !w.complete() {
		sum := md5.Sum([]byte(m.Name))
		w.Bytes(sum[:4])
		return
	}
	w.String(m.Name, 0)
	var number Kind
	if m.Min != nil || m.Max != nil {
		number = rangeKind(m.Type)
		if m.Type.Resolve().Kind == Char && w.has(Int8Kinds) {
			number = Int8 // as it was declared
		}
	}
	w.optional(m.Unit != "" || m.Hashed || number != 0, func() {
		w.delimited(func() {
			w.optional(m.Unit != "", func() { w.String(m.Unit, 0) })
			for _, limit := range [...]*Value{m.Min, m.Max} {
				w.optional(limit != nil && number != 0, func() { w.number(number, *limit) })
			}
			w.optional(m.Hashed, func() { w.String(m.HashName, 0) })
		})
	})
	w.Bool(false) // custom annotations
}

func (w *objectWriter) optional(present bool, content func()) {
	if w.Bool(present); present {
		content()
	}
}

// rangeKind returns the kind of number that @min and @max limit in t, or 0.
func rangeKind(t *Type) Kind {
	t = t.Resolve()
	if t.Kind.IsInteger() || t.Kind.IsFloat() {
		return t.Kind
	}
	return 0
}

// number writes an AnnotationParameterValue with the type that IDL gives the literal.
func (w *objectWriter) number(of Kind, v Value) {
	if of == Float32 { // The literal is the short decimal that was rounded to v.
		v.Float, _ = strconv.ParseFloat(strconv.FormatFloat(v.Float, 'g', -1, 32), 64)
	}
	kind, bits := Int64, uint64(v.Int)
	switch {
	case of.IsFloat():
		kind, bits = Float64, math.Float64bits(v.Float)
	case of == Uint64 && v.Int < 0:
		kind = Uint64
	case v.Int == int64(int32(v.Int)):
		kind = Int32
	case v.Int == int64(uint32(v.Int)):
		kind = Uint32
	}
	w.octet(typeKinds[kind])
	w.Uint(kinds[kind].size, bits)
}

func (w *objectWriter) literals(t *Type) {
	var initial Literal
	if t.Kind == Enum {
		initial = t.DefaultLiteral()
	}
	flagged := initial.Default && !w.has(DeclaredDefault) || !initial.Default && !w.has(ImpliedDefault)
	byValue := func(a, b Literal) int { return cmp.Compare(a.Value, b.Value) }
	appendables(w, slices.SortedFunc(slices.Values(t.Literals), byValue), func(l *Literal) {
		if t.Kind == Enum {
			w.delimited(func() {
				w.Uint(4, uint64(l.Value))
				w.Uint(2, flagIf(flagged && l.Value == initial.Value, isDefault))
			})
		} else {
			w.Uint(2, uint64(l.Value))
			w.Uint(2, 0)
		}
		w.detail(&Member{Name: l.Name})
	})
}

// bitfields writes the named fields, inherited ones too: a bitset's header has no base.
func (w *objectWriter) bitfields(t *Type) {
	type placed struct {
		Bitfield
		position int
	}
	var fields []placed
	for position := t.Bits(); t != nil; t = t.Base {
		t = t.Resolve()
		for _, f := range slices.Backward(t.Bitfields) {
			position -= f.Bits
			if f.Name != "" {
				fields = append(fields, placed{f, position})
			}
		}
	}
	slices.Reverse(fields)
	appendables(w, fields, func(f *placed) {
		w.Uint(2, uint64(f.position))
		w.Uint(2, 0)
		w.octet(byte(f.Bits))
		w.octet(typeKinds[min(f.Holder, Opaque)])
		w.detail(&Member{Name: f.Name})
	})
}
