package graph

import (
	"slices"

	"github.com/cdr/cdr/xtypes"
)

// Vendors is what a format knows of other vendors' payloads.
type Vendors struct {
	// AlwaysAsk is set if such a payload could pass for the standard's even with no slack, so
	// that each must be read as the Rivals would too.
	AlwaysAsk   bool
	Dialect     xtypes.Dialect      // the one that was named, if any
	Differences []xtypes.Difference // of any vendor, that touch the type
	// Rivals are the dialects that read the type otherwise, if none was named.
	Rivals []xtypes.Dialect
	// Tie is a difference for which one payload may be two values, each exactly as its vendor
	// writes it. StreamTie is the same where nothing says where the payload ends.
	Tie, StreamTie xtypes.Difference
}

// Vendors returns how other vendors would read the payloads of g.
func (g *Graph) Vendors() Vendors {
	v := Vendors{Dialect: g.Dialect, Differences: g.differences}
	if g.Dialect != xtypes.NoDialect || g.Key != WholeSample && g.Key != KeyPayload {
		return v
	}
	for _, d := range []xtypes.Dialect{xtypes.FastDDS, xtypes.Connext} {
		if len(DifferencesOf(d, g.differences)) > 0 {
			v.Rivals = append(v.Rivals, d)
		}
	}
	if len(DifferencesOf(xtypes.FastDDS, g.differences)) > 0 {
		g.findTies(&v)
	}
	if g.Key == KeyPayload && g.Wire.IsCDR() {
		g.addFlatKeys(&v)
	}
	return v
}

// DifferencesOf picks out of all the differences on which d leaves the standard.
func DifferencesOf(d xtypes.Dialect, all []xtypes.Difference) (found []xtypes.Difference) {
	for _, difference := range all {
		if d.Has(difference) {
			found = append(found, difference)
		}
	}
	return found
}

// DifferencesIn lists the differences, of any vendor, that touch a type in the given encodings.
func DifferencesIn(root *xtypes.Type, inXCDR1, inXCDR2 bool) (found []xtypes.Difference) {
	if !inXCDR1 && !inXCDR2 {
		return nil
	}
	add := func(d xtypes.Difference, touched bool) {
		if touched && !slices.Contains(found, d) {
			found = append(found, d)
		}
	}
	var parameters, wide bool
	for _, t := range root.Reachable() {
		if inXCDR2 && t.Elem != nil && t.Kind != xtypes.Alias {
			elem, primitiveKey := t.Elem.Resolve().Kind, t.Key == nil || t.Key.Resolve().Kind.IsPrimitive()
			add(xtypes.EnumDHeader, isEnumerated(elem))
			add(xtypes.MapDHeader, !primitiveKey && (isEnumerated(elem) || elem.IsPrimitive()))
			add(xtypes.CollectionDHeader, !primitiveKey || !elem.IsPrimitive())
		}
		add(xtypes.EnumWidth, t.Kind == xtypes.Enum && t.ScalarSize() < 4)
		add(xtypes.WStringLength, t.Kind == xtypes.WString && !t.ROSForm)
		wide = wide || t.ScalarSize() >= 8 || t.Kind == xtypes.Opaque
		// The origin matters where a value without a header of its own follows a parameter.
		if t.Kind != xtypes.Alias && (!isRecordType(t) || t.Extensibility != xtypes.Mutable) {
			parameters = parameters || hasOptional(t)
			for child := range t.Children() {
				parameters = parameters || isRecordType(child.Resolve()) && child.Resolve().Extensibility == xtypes.Mutable
			}
		}
	}
	add(xtypes.ParameterOrigin, inXCDR1 && parameters && wide)
	slices.Sort(found)
	return found
}

func isRecordType(t *xtypes.Type) bool { return t.Kind == xtypes.Struct || t.Kind == xtypes.Union }

func hasOptional(t *xtypes.Type) bool {
	return slices.ContainsFunc(t.Members, func(m xtypes.Member) bool { return m.Optional })
}
