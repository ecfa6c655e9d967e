// Package randtype makes random types and values for tests. The same seed and
// features give the same results.
package randtype

import (
	"fmt"
	"math/rand/v2"

	"github.com/cdr/cdr/xtypes"
)

// Features is a set of things that a type may have. Final structs, primitives,
// strings, arrays and sequences are always there.
type Features uint32

// The features. One that refines another has no effect without it.
const (
	Appendable Features = 1 << iota
	Mutable
	Optionals
	Externals
	Inheritance
	EmptyStructs
	Recursion
	Typedefs
	// UnnamedArrays are arrays directly inside a sequence or map, for which IDL
	// needs a typedef.
	UnnamedArrays
	// Keys are scalars, strings and arrays of primitives, never in a derived struct.
	Keys
	// MemberIDs are @id, @hashid and @autoid(HASH).
	MemberIDs
	// Annotations are @unit, @min, @max, @try_construct and @nested.
	Annotations
	Defaults
	Int8s // int8 and uint8, beside octet and char
	WideChars
	WideStrings
	// ROSNames puts types in a module pkg::msg, where wstrings have ROS 2's form.
	ROSNames
	LongDoubles
	Maps
	Bitmasks
	Bitsets
	Enums
	NarrowEnums   // a bit bound under 32
	SparseEnums   // values other than 0, 1, 2...
	NegativeEnums // values below 0
	Unions
	MutableUnions
	NegativeLabels
	// WideLabels are 64-bit discriminators, and labels beyond the range of int32.
	WideLabels

	// All is every feature but ROSNames, which takes the place of XTypes' wstring.
	All = (1<<iota - 1) &^ ROSNames
)

const (
	// Cyclone is what idlc and the serializer of Cyclone DDS 0.10.2 handle.
	Cyclone = All &^ (Recursion | WideChars | WideStrings | LongDoubles | Maps | Bitsets | EmptyStructs |
		NegativeEnums | MutableUnions | NegativeLabels | WideLabels | UnnamedArrays | Defaults)
	// CycloneTypeObjects also leaves out what Cyclone DDS 0.10.2 and 11 describe
	// differently. Enums are among them, since only 11 flags the default literal.
	CycloneTypeObjects = Cyclone &^ (Int8s | Keys | Enums | Unions)
	// FastCDR1 is what Fast-CDR 1 writes as XTypes and ROS 2 do: plain CDR.
	FastCDR1 = Inheritance | Typedefs | UnnamedArrays | Int8s | WideStrings | ROSNames | Maps | Bitmasks |
		Enums | SparseEnums | NegativeEnums | Unions | NegativeLabels | WideLabels
)

// Generator is a source of types and values. It is not safe for concurrent use.
type Generator struct {
	rand     *rand.Rand
	features Features
	module   string
	names    int
	finished []*xtypes.Type // named types of the current graph
	open     []*xtypes.Type // structs and unions that are getting their members
}

// New returns a generator. Its names are unique, also among generators with
// different seeds, so all their types can share one IDL file.
func New(seed uint64, features Features) *Generator {
	g := &Generator{rand: rand.New(rand.NewPCG(seed, 0)), features: features, module: fmt.Sprintf("r%d", seed)}
	if g.has(ROSNames) {
		g.module += "::msg"
	}
	return g
}

// Type returns a new valid struct or union, which shares no part with earlier ones.
func (g *Generator) Type() *xtypes.Type {
	const depth = 3
	g.finished = nil
	if g.sometimes(Unions, 8) {
		return g.union(depth)
	}
	return g.structure(depth)
}

func (g *Generator) has(f Features) bool { return g.features&f == f }

func (g *Generator) oneIn(n int) bool { return g.rand.IntN(n) == 0 }

func (g *Generator) sometimes(f Features, n int) bool { return g.has(f) && g.oneIn(n) }

// between returns a number from least to most, both included.
func (g *Generator) between(least, most int) int { return least + g.rand.IntN(most-least+1) }

func pick[T any](g *Generator, items ...T) T { return items[g.rand.IntN(len(items))] }

func (g *Generator) name(prefix string) string {
	g.names++
	return fmt.Sprint(prefix, g.names)
}

func (g *Generator) named(kind xtypes.Kind, prefix string) *xtypes.Type {
	return &xtypes.Type{Kind: kind, Name: g.module + "::" + g.name(prefix)}
}
