// Package gotype maps a Go type and its tags to the type model and a memory layout. It holds
// the tag grammar and every rule about Go types, and sees types only through [Type], so that
// package cdr at run time and cdrvet over source code reach the same verdict.
package gotype

import (
	"reflect"
	"strings"

	"github.com/cdr/cdr/plan/layout"
	"github.com/cdr/cdr/xtypes"
)

// Package is the import path of package cdr.
const Package = "github.com/cdr/cdr"

// Type is a Go type. Identical types are ==, and methods named as in [reflect.Type] mean the same.
type Type interface {
	// Kind is reflect.Invalid for a type that only a running program knows.
	Kind() reflect.Kind
	Name() string
	PkgPath() string
	String() string
	Elem() Type
	Key() Type
	Len() int64
	Fields() []Field
	ConvertibleTo(Type) bool
	// IsEmpty reports whether a value takes no memory.
	IsEmpty() bool
	// Origin tells how the type or its pointer comes by a method.
	Origin(Method) Origin
	// Description is the result of a declared CDRType method, which may be nil.
	Description() *Description
	// Conversion returns the type that this one was declared to travel as, or nil.
	Conversion() (Type, *layout.Conversion)
	// Reflect is nil outside a running program, where layouts then have no sizes.
	Reflect() reflect.Type
}

// Field is a field of a struct.
type Field struct {
	Name     string
	Type     Type
	Tag      reflect.StructTag
	Offset   uintptr
	Exported bool
	Embedded bool
}

// Method is the name of a method that bears on how a type travels.
type Method string

// The methods.
const (
	CDRType         Method = "CDRType"
	MarshalCDR      Method = "MarshalCDR"
	UnmarshalCDR    Method = "UnmarshalCDR"
	MarshalText     Method = "MarshalText"
	AppendText      Method = "AppendText"
	UnmarshalText   Method = "UnmarshalText"
	MarshalBinary   Method = "MarshalBinary"
	AppendBinary    Method = "AppendBinary"
	UnmarshalBinary Method = "UnmarshalBinary"
	MarshalJSON     Method = "MarshalJSON"
	MarshalJSONTo   Method = "MarshalJSONTo"
	GobEncode       Method = "GobEncode"
)

// Origin is how a type comes by a method.
type Origin uint8

// The origins.
const (
	Absent   Origin = iota
	Promoted        // from an embedded field
	Declared
)

// Description is what a CDRType method says of its type. Fields may be left out as in
// cdr.Enum and its siblings.
type Description struct {
	Kind          xtypes.Kind // Enum, Bitmask, Bitset or Alias
	Name          string
	Literals      []xtypes.Literal
	BitBound      int
	Extensibility xtypes.Extensibility
	Bitfields     []xtypes.Bitfield
	Tag           string
	Of            Type // a typedef's target or a bitset's base
}

func isTime(t Type) bool     { return t.PkgPath() == "time" && t.Name() == "Time" }
func isDuration(t Type) bool { return t.PkgPath() == "time" && t.Name() == "Duration" }

func isLongDouble(t Type) bool { return t.PkgPath() == Package && t.Name() == "LongDouble" }

func isOptional(t Type) bool {
	return t.PkgPath() == Package && strings.HasPrefix(t.Name(), "Optional[")
}

func isCustom(t Type) bool {
	return t.Origin(MarshalCDR) == Declared || t.Origin(UnmarshalCDR) == Declared
}

func isDescribed(t Type) bool { return t.Origin(CDRType) == Declared }

// hasOwnForm reports whether t maps by what it is or declares, and not by its kind.
func hasOwnForm(t Type) bool {
	return isTime(t) || isDuration(t) || isLongDouble(t) || isOptional(t) || isCustom(t) || isDescribed(t)
}

func isConverted(t Type) bool {
	wire, _ := t.Conversion()
	return wire != nil
}

func isInteger(t Type) bool { return t.Kind() >= reflect.Int && t.Kind() <= reflect.Uint64 }
