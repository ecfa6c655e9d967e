package plan

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/xtypes"
)

// Difference is a point on which Cyclone DDS and Fast-CDR write bytes that the other
// cannot read.
type Difference string

// The differences. Package cdr documents them.
const (
	EnumDHeader     Difference = "enum-no-dheader"
	EnumWidth       Difference = "enum-32bit"
	WStringLength   Difference = "wstring-units"
	MapDHeader      Difference = "map-no-dheader"
	ParameterOrigin Difference = "origin-kept"
)

// Differences lists the differences that touch the valid type t, in the encoding that o
// chooses, or in either if it chooses none.
func Differences(t *xtypes.Type, o *Options) []Difference {
	encoding := Option(o.variant & encodingBits)
	return differences(t, encoding == 0 || encoding == XCDR1, encoding == 0 || encoding == XCDR2)
}

func differences(root *xtypes.Type, xcdr1, xcdr2 bool) []Difference {
	var found []Difference
	add := func(d Difference, touched bool) {
		if touched && !slices.Contains(found, d) {
			found = append(found, d)
		}
	}
	var parameters, wide bool
	for _, t := range root.Reachable() {
		if t.Kind == xtypes.Array || t.Kind == xtypes.Sequence || t.Kind == xtypes.Map {
			elem := t.Elem.Resolve().Kind
			enumerated := elem == xtypes.Enum || elem == xtypes.Bitmask
			add(EnumDHeader, xcdr2 && enumerated)
			add(MapDHeader, xcdr2 && t.Key != nil && !t.Key.Resolve().Kind.IsPrimitive() && (enumerated || elem.IsPrimitive()))
		}
		add(EnumWidth, (xcdr1 || xcdr2) && t.Kind == xtypes.Enum && t.ScalarSize() < 4)
		add(WStringLength, (xcdr1 || xcdr2) && t.Kind == xtypes.WString && !t.ROSForm)
		wide = wide || t.ScalarSize() >= 8
		// The origin matters where a value without a header of its own follows a parameter.
		if t.Kind != xtypes.Alias && (t.Kind < xtypes.Struct || t.Extensibility != xtypes.Mutable) {
			parameters = parameters || slices.ContainsFunc(t.Members, func(m xtypes.Member) bool { return m.Optional })
			for child := range t.Children() {
				child = child.Resolve()
				parameters = parameters || child.Kind >= xtypes.Struct && child.Extensibility == xtypes.Mutable
			}
		}
	}
	add(ParameterOrigin, xcdr1 && parameters && wide)
	slices.Sort(found)
	return found
}

// withDialectHint adds to a decoding error that the other dialect may be its cause.
func (p *Plan) withDialectHint(err error, f wire.Format) error {
	if !f.IsCDR() || !slices.ContainsFunc(dialectSymptoms, func(kind error) bool { return errors.Is(err, kind) }) {
		return err
	}
	found := p.differences[f.Encoding]()
	if len(found) == 0 {
		return err
	}
	advice := "if Fast DDS wrote the payload, use the option cdr.FastDDS"
	if f.FastDDS {
		advice = "if Fast DDS did not write the payload, drop the option cdr.FastDDS"
	}
	return fmt.Errorf("%w (vendors differ on this type: %s; %s)", err, strings.Trim(fmt.Sprint(found), "[]"), advice)
}

var dialectSymptoms = []error{
	wire.ErrTruncated, wire.ErrInvalid, wire.ErrBound, wire.ErrTrailing, wire.ErrMustUnderstand,
}
