package cdr

import (
	"reflect"

	"github.com/cdr/cdr/internal/gotype"
	"github.com/cdr/cdr/xtypes"
)

// Describer is a named Go type that stands for an IDL enum, bitmask, bitset or typedef.
// CDRType is called on the zero value.
type Describer interface {
	CDRType() Description
}

// Description is an [Enum], a [Bitmask], a [Bitset] or a [Typedef]. An empty Name in one
// stands for the Go type's name.
type Description interface {
	describe() *gotype.Description
}

// Literal is an enumerator with its value, or a flag with its bit position.
type Literal = xtypes.Literal

// Bitfield is a field of a [Bitset]. Its Holder may be left out.
type Bitfield = xtypes.Bitfield

// Enum describes an integer type as an enum.
type Enum struct {
	Name          string
	Literals      []Literal
	BitBound      int // 32 if left out
	Extensibility xtypes.Extensibility
}

// Bitmask describes an integer type as a set of flags.
type Bitmask struct {
	Name          string
	Flags         []Literal
	BitBound      int // 32 if left out
	Extensibility xtypes.Extensibility
}

// Bitset describes an integer type as a row of bit fields, low bits first.
type Bitset struct {
	Name          string
	Base          reflect.Type
	Fields        []Bitfield
	Extensibility xtypes.Extensibility
}

// Typedef describes a type as another name for its underlying type, or for Of.
type Typedef struct {
	Name string
	// Tag refines the underlying type with the words bound=, as= and size=.
	Tag string
	// Of is the named type that the Go type was declared from, if any.
	Of reflect.Type
}

func (d Enum) describe() *gotype.Description {
	return &gotype.Description{Kind: xtypes.Enum, Name: d.Name, Literals: d.Literals, BitBound: d.BitBound, Extensibility: d.Extensibility}
}

func (d Bitmask) describe() *gotype.Description {
	return &gotype.Description{Kind: xtypes.Bitmask, Name: d.Name, Literals: d.Flags, BitBound: d.BitBound, Extensibility: d.Extensibility}
}

func (d Bitset) describe() *gotype.Description {
	return &gotype.Description{Kind: xtypes.Bitset, Name: d.Name, Of: reflected(d.Base), Bitfields: d.Fields, Extensibility: d.Extensibility}
}

func (d Typedef) describe() *gotype.Description {
	return &gotype.Description{Kind: xtypes.Alias, Name: d.Name, Tag: d.Tag, Of: reflected(d.Of)}
}
