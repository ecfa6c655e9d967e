package xtypes

import "slices"

// Difference is a point on which a vendor departs from what holds with no dialect named,
// which is DDS-XTypes 1.3 wherever that decides.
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

// The differences in defaults.
const (
	DefaultEncoding      Difference = "xcdr1-by-default"
	DefaultExtensibility Difference = "appendable-by-default"
)

// The differences in keys.
const (
	KeyElements     Difference = "key-whole-elements"
	KeyHashEncoding Difference = "key-in-sample-encoding"
	KeyHashPadding  Difference = "key-padded-if-short"
	KeyOnlyForm     Difference = "key-only-flat"
)

// The differences in TypeObjects, and so in identifiers.
const (
	ElementFlags       Difference = "element-no-flags"
	DiscriminatorFlags Difference = "discriminator-no-flag"
	EnumFlags          Difference = "enum-no-flags"
	ImpliedDefault     Difference = "literal-no-implied-default"
	DeclaredDefault    Difference = "literal-no-declared-default"
	LabelOrder         Difference = "labels-sorted"
	RangeAnnotations   Difference = "range-omitted"
	Int8Kinds          Difference = "int8-as-char"
	KeyFlags           Difference = "key-must-understand"
	CaseIDs            Difference = "case-ids-from-0"
)

// The differences in which endpoints match.
const (
	ReaderXCDR1      Difference = "reader-xcdr1-only"
	ReaderEvolving   Difference = "reader-xcdr2-if-evolving"
	ReaderNested     Difference = "reader-xcdr2-if-nested"
	EqualIdentifiers Difference = "equal-identifiers"
	ForeignTypes     Difference = "foreign-type-by-name"
	MovedKey         Difference = "key-may-move"
	KeyCount         Difference = "keys-not-counted"
	GrownKey         Difference = "key-struct-may-grow"
	MovedMember      Difference = "member-may-move"
	EnumValues       Difference = "enum-by-value"
	AddedLabel       Difference = "label-may-follow"
	AddedCase        Difference = "case-may-follow"
)

// Subject is what a [Difference] affects.
type Subject string

// The subjects.
const (
	InPayloads    Subject = "payloads"
	InDefaults    Subject = "defaults"
	InKeys        Subject = "keys"
	InTypeObjects Subject = "TypeObjects"
	InMatching    Subject = "matching"
)

// Departure is a row of the table of differences.
type Departure struct {
	Subject    Subject
	Difference Difference
	Dialects   []Dialect // those that depart
	Standard   string
	Vendor     string
}

var (
	allCyclones   = []Dialect{Cyclone, Cyclone110, Cyclone010}
	olderCyclones = []Dialect{Cyclone110, Cyclone010}
)

var departures = []Departure{
	{InPayloads, EnumWidth, []Dialect{FastDDS, Connext}, "an enum has 1, 2 or 4 bytes, by its bit bound", "4 bytes, and a bit bound of 32 in its TypeObject"},
	{InPayloads, EnumDHeader, []Dialect{FastDDS}, "XCDR2 has a DHEADER before a collection of enums or bitmasks, in keys too", "none"},
	{InPayloads, MapDHeader, []Dialect{FastDDS}, "XCDR2 has a DHEADER before a map unless key and value are primitive", "none if the value is primitive"},
	{InPayloads, CollectionDHeader, []Dialect{Connext}, "XCDR2 has a DHEADER before a collection of anything but primitives", "none"},
	{InPayloads, WStringLength, []Dialect{FastDDS}, "a wstring's length counts bytes", "it counts units"},
	{InPayloads, ParameterOrigin, []Dialect{FastDDS}, "in XCDR1, alignment counts from the outer origin again after a parameter", "it keeps counting from the parameter"},

	{InDefaults, DefaultEncoding, []Dialect{FastDDS, Connext}, "XCDR1 is written only if every type is final and no member optional", "always"},
	{InDefaults, DefaultExtensibility, []Dialect{FastDDS, Connext}, "an IDL type without an annotation is final", "appendable"},

	{InKeys, KeyElements, []Dialect{FastDDS}, "a collection of structs in a key holds the keys of its elements", "the whole elements"},
	{InKeys, KeyHashEncoding, olderCyclones, "a key is hashed in XCDR2", "in the sample's encoding"},
	{InKeys, KeyHashPadding, []Dialect{Cyclone010}, "a key is its own hash if every key of the type fits 16 bytes", "if that one key does"},
	{InKeys, KeyOnlyForm, []Dialect{Cyclone010}, "a key-only payload is the sample without its other members", "the key members in id order, with no DHEADER or EMHEADER"},

	{InTypeObjects, ElementFlags, []Dialect{FastDDS}, "an element or a map's key has try-construct flags", "none"},
	{InTypeObjects, DiscriminatorFlags, []Dialect{FastDDS}, "a discriminator is flagged must-understand", "it is not"},
	{InTypeObjects, EnumFlags, []Dialect{FastDDS}, "an enum or bitmask has its extensibility as a flag", "no flag"},
	{InTypeObjects, ImpliedDefault, []Dialect{Cyclone010, FastDDS}, "the first enumerator is flagged as the default, if none is declared", "it is not"},
	{InTypeObjects, DeclaredDefault, []Dialect{Cyclone010}, "an enumerator that is declared the default is flagged", "it is not"},
	{InTypeObjects, LabelOrder, []Dialect{FastDDS}, "a case's labels keep their order", "they are sorted"},
	{InTypeObjects, RangeAnnotations, []Dialect{FastDDS}, "a complete TypeObject has a member's minimum and maximum", "it leaves them out"},
	{InTypeObjects, Int8Kinds, []Dialect{Cyclone010}, "int8 and uint8 are kinds of their own", "they are char and octet"},
	{InTypeObjects, KeyFlags, []Dialect{Cyclone010}, "a key is flagged must-understand only if declared so", "always"},
	{InTypeObjects, CaseIDs, olderCyclones, "the ids of a union's cases start at 1", "at 0"},

	{InMatching, ReaderXCDR1, []Dialect{FastDDS, Connext}, "a reader accepts XCDR1 and XCDR2", "only XCDR1, unless its QoS says otherwise"},
	{InMatching, ReaderEvolving, []Dialect{Cyclone010}, "a reader accepts XCDR1 for any type", "only if every type is final and no member optional"},
	{InMatching, ReaderNested, []Dialect{Cyclone, Cyclone110}, "a reader accepts XCDR1 for any type", "not if an appendable type is inside, other than as an optional member"},
	{InMatching, EqualIdentifiers, []Dialect{FastDDS}, "the reader's type must be assignable from the writer's", "their minimal or complete identifiers must be equal"},
	{InMatching, ForeignTypes, []Dialect{FastDDS}, "type names do not count", "another vendor's type must have the same name"},
	{InMatching, MovedKey, allCyclones, "both types have the same keys", "the writer's keys and the reader's need only be members of both"},
	{InMatching, KeyCount, olderCyclones, "both types have as many keys", "both have some, or neither"},
	{InMatching, GrownKey, []Dialect{Cyclone010}, "a key struct without keys of its own keeps its members", "it may change as any struct does"},
	{InMatching, MovedMember, olderCyclones, "members with one name have one id", "the ids may differ"},
	{InMatching, EnumValues, allCyclones, "enums agree in size and in the value of each name, and a reader has all values of a key", "only the names of shared values count, and a key may have further values at its end"},
	{InMatching, AddedLabel, allCyclones, "the cases of final unions have the same labels", "the writer's may have more at their end"},
	{InMatching, AddedCase, olderCyclones, "final unions have the same cases", "the writer's may have more"},
}

// Departures returns the table of differences.
func Departures() []Departure {
	rows := slices.Clone(departures)
	for i := range rows {
		rows[i].Dialects = slices.Clone(rows[i].Dialects)
	}
	return rows
}

// Has reports whether d departs from the standard on this point.
func (d Dialect) Has(difference Difference) bool {
	return d != NoDialect && slices.ContainsFunc(departures, func(row Departure) bool {
		return row.Difference == difference && slices.Contains(row.Dialects, d)
	})
}
