package xtypes

// Kind is the category of a [Type].
type Kind uint8

// The kinds of DDS-XTypes, and [Opaque].
const (
	Bool Kind = iota + 1
	Octet
	Int8
	Uint8
	Int16
	Uint16
	Int32
	Uint32
	Int64
	Uint64
	Float32
	Float64
	Float128
	Char
	WChar
	String
	WString
	Enum
	Bitmask
	Bitset
	Alias
	Array
	Sequence
	Map
	Struct
	Union
	// Opaque is a Go type that writes its own bytes. It has no IDL or TypeObject.
	Opaque
)

var kinds = [...]struct {
	name string
	size int
}{
	0: {"invalid", 0}, Bool: {"boolean", 1}, Octet: {"octet", 1},
	Int8: {"int8", 1}, Uint8: {"uint8", 1}, Int16: {"int16", 2}, Uint16: {"uint16", 2},
	Int32: {"int32", 4}, Uint32: {"uint32", 4}, Int64: {"int64", 8}, Uint64: {"uint64", 8},
	Float32: {"float", 4}, Float64: {"double", 8}, Float128: {"long double", 16},
	Char: {"char", 1}, WChar: {"wchar", 2}, String: {"string", 0}, WString: {"wstring", 0},
	Enum: {"enum", 0}, Bitmask: {"bitmask", 0}, Bitset: {"bitset", 0}, Alias: {"typedef", 0},
	Array: {"array", 0}, Sequence: {"sequence", 0}, Map: {"map", 0},
	Struct: {"struct", 0}, Union: {"union", 0}, Opaque: {"opaque", 0},
}

// String returns the kind's IDL keyword.
func (k Kind) String() string {
	if int(k) >= len(kinds) {
		k = 0
	}
	return kinds[k].name
}

// IsPrimitive reports whether k is a boolean, a number or a character.
func (k Kind) IsPrimitive() bool { return k >= Bool && k <= WChar }

// IsInteger reports whether k is octet or a sized integer.
func (k Kind) IsInteger() bool { return k >= Octet && k <= Uint64 }

// IsFloat reports whether k is a floating-point number.
func (k Kind) IsFloat() bool { return k >= Float32 && k <= Float128 }

// IsSigned reports whether k is held in two's complement.
func (k Kind) IsSigned() bool {
	return k == Int8 || k == Int16 || k == Int32 || k == Int64 || k == Enum
}

// Extensibility says how a type may differ between versions.
type Extensibility uint8

// The three extensibilities. Final is the default everywhere.
const (
	Final      Extensibility = iota // never changes
	Appendable                      // gains members at its end
	Mutable                         // gains, loses and reorders members
)

// String returns the word that tags and IDL annotations use.
func (e Extensibility) String() string {
	switch e {
	case Final:
		return "final"
	case Appendable:
		return "appendable"
	case Mutable:
		return "mutable"
	}
	return "invalid"
}

// TryConstruct is IDL's @try_construct. It is part of a type's identity;
// decoding always fails on a value that does not fit, as Discard asks.
type TryConstruct uint8

// The values of @try_construct.
const (
	Discard TryConstruct = iota
	UseDefault
	Trim
)
