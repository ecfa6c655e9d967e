package xtypes

import (
	"fmt"
	"slices"
	"strings"
)

// Dialect is one vendor's reading of the standard. [Departures] lists what sets each apart.
type Dialect uint8

// The dialects.
const (
	// NoDialect writes as the standard does, and refuses a payload that shows another vendor's form.
	NoDialect  Dialect = iota
	Cyclone            // DDS-XTypes 1.3, as Cyclone DDS has it since 11.1
	Cyclone010         // Cyclone DDS 0.10
	FastDDS            // Fast DDS 3 and Fast-CDR
	Connext            // RTI Connext with its default compliance mask
	Cyclone110         // Cyclone DDS 11.0: the payloads of Cyclone, but its own key hashes and TypeObjects
)

var dialectNames = []string{
	NoDialect: "", Cyclone: "cyclone", Cyclone010: "cyclone-0.10", FastDDS: "fastdds", Connext: "connext",
	Cyclone110: "cyclone-11.0",
}

// Dialects returns every dialect but [NoDialect].
func Dialects() []Dialect { return []Dialect{Cyclone, Cyclone110, Cyclone010, FastDDS, Connext} }

// String returns the dialect's name in tags and on the command line.
func (d Dialect) String() string { return dialectNames[d] }

// ParseDialect returns the dialect with the given name, in any letter case.
func ParseDialect(name string) (Dialect, error) {
	if i := slices.Index(dialectNames, strings.ToLower(name)); i > 0 {
		return Dialect(i), nil
	}
	return NoDialect, fmt.Errorf("unknown dialect %q; use one of %s", name, strings.Join(dialectNames[1:], ", "))
}

// For returns the dialect that holds for t: d, or for [NoDialect] the one that t or a
// type in it names. Two types that name different ones are an error.
func (d Dialect) For(t *Type) (Dialect, error) {
	if d != NoDialect {
		return d, nil
	}
	var first *Type
	for _, part := range t.Reachable() {
		switch {
		case part.Dialect == NoDialect || part.Dialect == d:
		case first != nil:
			return NoDialect, fmt.Errorf("%v has the dialect %v and %v has %v; name one for the call", first, d, part, part.Dialect)
		default:
			first, d = part, part.Dialect
		}
	}
	return d, nil
}

// Representation is a set of encodings, such as those that IDL's @data_representation
// allows a type. The empty set allows any.
type Representation uint8

// The encodings.
const (
	XCDR1 Representation = 1 << iota
	XCDR2
)

// Writes returns the encoding of t when a writer chooses none.
func (d Dialect) Writes(t *Type) Representation {
	switch {
	case t.Resolve().Representation == XCDR1 || t.Resolve().Representation == XCDR2:
		return t.Resolve().Representation
	case d.Has(DefaultEncoding) || !slices.ContainsFunc(t.Reachable(), evolves):
		return XCDR1
	}
	return XCDR2
}

// evolves reports whether t itself is extensible or has an optional member.
func evolves(t *Type) bool {
	return t.isAggregate() && t.Extensibility != Final || slices.ContainsFunc(t.Members, func(m Member) bool { return m.Optional })
}

func (t *Type) isAggregate() bool { return t.Kind == Struct || t.Kind == Union }
