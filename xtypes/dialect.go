package xtypes

import (
	"fmt"
	"slices"
	"strings"
)

// Dialect is one vendor's reading of the standard.
type Dialect uint8

// The dialects.
const (
	// NoDialect writes as the standard does, and reads no vendor's payload as a wrong value.
	NoDialect  Dialect = iota
	Cyclone            // DDS-XTypes 1.3, as Cyclone DDS 11 has it
	Cyclone010         // Cyclone DDS 0.10
	FastDDS            // Fast DDS and Fast-CDR
	Connext            // RTI Connext with its default compliance mask
)

var dialectNames = []string{
	NoDialect: "", Cyclone: "cyclone", Cyclone010: "cyclone-0.10", FastDDS: "fastdds", Connext: "connext",
}

// String returns the dialect's name in tags and on the command line.
func (d Dialect) String() string { return dialectNames[d] }

// ParseDialect returns the dialect with the given name, in any letter case.
func ParseDialect(name string) (Dialect, error) {
	if i := slices.Index(dialectNames, strings.ToLower(name)); i > 0 {
		return Dialect(i), nil
	}
	return NoDialect, fmt.Errorf("unknown dialect %q; use one of %s", name, strings.Join(dialectNames[1:], ", "))
}

// Difference is a point on which a vendor departs from the standard.
type Difference string

// The differences in a payload's bytes.
const (
	EnumDHeader       Difference = "enum-no-dheader"
	EnumWidth         Difference = "enum-32bit"
	WStringLength     Difference = "wstring-units"
	MapDHeader        Difference = "map-no-dheader"
	ParameterOrigin   Difference = "origin-kept"
	CollectionDHeader Difference = "collection-no-dheader"
)

// Departure is a row of the table of differences.
type Departure struct {
	Difference Difference
	Dialects   []Dialect // those that depart
	Standard   string
	Vendor     string
}

var departures = []Departure{
	{EnumWidth, []Dialect{FastDDS, Connext}, "an enum has 1, 2 or 4 bytes, by its bit bound", "4 bytes"},
	{EnumDHeader, []Dialect{FastDDS}, "XCDR2 has a DHEADER before a collection of enums or bitmasks, in keys too", "none"},
	{MapDHeader, []Dialect{FastDDS}, "XCDR2 has a DHEADER before a map unless key and value are primitive", "none if the value is primitive"},
	{CollectionDHeader, []Dialect{Connext}, "XCDR2 has a DHEADER before a collection of anything but primitives", "none"},
	{WStringLength, []Dialect{FastDDS}, "a wstring's length counts bytes", "it counts units"},
	{ParameterOrigin, []Dialect{FastDDS}, "in XCDR1, alignment counts from the outer origin again after a parameter", "it keeps counting from the parameter"},
}

// Has reports whether d departs from the standard on this point.
func (d Dialect) Has(difference Difference) bool {
	return slices.ContainsFunc(departures, func(row Departure) bool {
		return row.Difference == difference && slices.Contains(row.Dialects, d)
	})
}

// Representation is the set of encodings that IDL's @data_representation allows a type.
// The empty set allows any.
type Representation uint8

// The encodings.
const (
	XCDR1 Representation = 1 << iota
	XCDR2
)
