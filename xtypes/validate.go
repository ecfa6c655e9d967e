package xtypes

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/cdr/cdr/internal/wire"
)

// MaxDepth is how deep types may nest, counting typedefs, collections and bases.
const MaxDepth = 1000

// MaxInherited is how many members the types of one graph may inherit in all,
// counting each base as one more. Every derived struct repeats its base, so a
// small schema could otherwise stand for a huge one.
const MaxInherited = 1 << 18

// ErrLimit is wrapped by the error for a type that is past a limit of this package.
// It is the same error as cdr.ErrLimit.
var ErrLimit = wire.ErrLimit

// Validate returns why t, or a type that it depends on, is not well formed. Other
// functions may assume that it returned nil. Its time is linear in the size of
// the type graph.
func (t *Type) Validate() error { return ValidateAll([]*Type{t}) }

// ValidateAll is [Type.Validate] for several types, visiting shared ones once.
func ValidateAll(types []*Type) error {
	v, err := checkShape(types)
	if err != nil {
		return err
	}
	return v.checkAll(v.countInherited, checkRules, v.checkValues)
}

// checkShape makes sure that following typedefs, bases and elements comes to an end.
func checkShape(types []*Type) (*validator, error) {
	if slices.Contains(types, nil) {
		return nil, errors.New("type is nil")
	}
	v := &validator{height: map[*Type]int{}, enums: enumValues{}}
	for _, t := range types {
		if _, err := v.measure(t, 1); err != nil {
			return nil, err
		}
	}
	// The first cycle would make every value endless, the second its memory.
	required := func(t *Type, m *Member) bool { return t.Kind == Struct && !m.Optional }
	inline := func(_ *Type, m *Member) bool { return !m.Optional && !m.External }
	for _, follow := range []func(*Type, *Member) bool{required, inline} {
		done := make(map[*Type]bool, len(v.all))
		for _, t := range v.all {
			if culprit := findCycle(t, follow, done); culprit != nil {
				return nil, &TypeError{culprit, errors.New(
					"contains itself: recursion needs a sequence, a map, an optional member, or a union and an external member")}
			}
		}
	}
	return v, v.checkAll(checkElements)
}

func (v *validator) checkAll(checks ...func(*Type) error) error {
	for _, check := range checks {
		for _, t := range v.all {
			if err := check(t); err != nil {
				return &TypeError{Type: t, Err: err}
			}
		}
	}
	return nil
}

// TypeError tells which type of a graph is not well formed.
type TypeError struct {
	Type *Type
	Err  error
}

func (e *TypeError) Error() string {
	if e.Type.Name == "" {
		return fmt.Sprintf("%v: %v", e.Type.Kind, e.Err)
	}
	return fmt.Sprintf("%v %s: %v", e.Type.Kind, e.Type.Name, e.Err)
}

// Unwrap returns the cause.
func (e *TypeError) Unwrap() error { return e.Err }

type validator struct {
	all       []*Type       // each after its parts, cycles aside
	height    map[*Type]int // 0 while a type is being measured
	enums     enumValues
	inherited int
}

// measure returns the longest chain of types from t down, not following cycles.
func (v *validator) measure(t *Type, depth int) (int, error) {
	height, seen := v.height[t]
	if depth+max(height, 1)-1 > MaxDepth {
		return 0, &TypeError{t, wire.Errorf(ErrLimit, "types nest deeper than the limit of %d (xtypes.MaxDepth)", MaxDepth)}
	}
	if seen {
		return height, nil
	}
	if err := checkParts(t); err != nil {
		return 0, &TypeError{t, err}
	}
	v.height[t] = 0
	for c := range t.Children() {
		below, err := v.measure(c, depth+1)
		if err != nil {
			return 0, err
		}
		height = max(height, below)
	}
	v.height[t] = height + 1
	v.all = append(v.all, t)
	return height + 1, nil
}

func checkParts(t *Type) error {
	hasElem := t.Kind >= Alias && t.Kind <= Map
	switch {
	case t.Kind < Bool || t.Kind > Opaque || t.Extensibility > Mutable:
		return errors.New("unknown kind or extensibility")
	case hasElem != (t.Elem != nil), (t.Kind == Map) != (t.Key != nil), (t.Kind == Union) != (t.Discriminator != nil),
		t.Base != nil && t.Kind != Struct && t.Kind != Bitset,
		len(t.Members) > 0 && t.Kind != Struct && t.Kind != Union:
		return errors.New("its parts do not fit its kind")
	case slices.ContainsFunc(t.Members, func(m Member) bool { return m.Type == nil }):
		return errors.New("a member has no type")
	}
	return nil
}

// findCycle returns a type that leads back to itself through bases, typedefs,
// arrays and the members to follow, or nil. done is false for a type being searched.
func findCycle(t *Type, follow func(*Type, *Member) bool, done map[*Type]bool) *Type {
	if finished, seen := done[t]; finished || t == nil || t.Kind < Bitset {
		return nil
	} else if seen {
		return t
	}
	done[t] = false
	culprit := cmp.Or(findCycle(t.Base, follow, done), findCycle(t.Discriminator, follow, done))
	if culprit == nil && (t.Kind == Alias || t.Kind == Array) {
		culprit = findCycle(t.Elem, follow, done)
	}
	for i := 0; culprit == nil && i < len(t.Members); i++ {
		if m := &t.Members[i]; follow(t, m) {
			culprit = findCycle(m.Type, follow, done)
		}
	}
	done[t] = true
	if culprit != nil && culprit.Kind == Array {
		return t // The array's holder has a name to report.
	}
	return culprit
}

// checkElements refuses a cycle that passes through no struct or union.
func checkElements(t *Type) error {
	if t.Key != nil {
		if key := t.Key.Resolve().Kind; key > Bitmask || key.IsFloat() {
			return fmt.Errorf("a key cannot be a %v; use an integer, a string or an enum", key)
		}
	}
	for elem, steps := t.Elem, 0; elem != nil; elem, steps = elem.Elem, steps+1 {
		if steps > MaxDepth {
			return errors.New("is its own element: recursion must pass through a struct or union")
		}
	}
	return nil
}

func (v *validator) countInherited(t *Type) error {
	for base := t.Base; base != nil; {
		v.inherited += 1 + len(base.Members)
		if v.inherited > MaxInherited {
			return wire.Errorf(ErrLimit, "types inherit more than the limit of %d members in all (xtypes.MaxInherited)", MaxInherited)
		}
		if base.Kind == Alias {
			base = base.Elem
		} else {
			base = base.Base
		}
	}
	return nil
}

func checkRules(t *Type) error {
	if t.Base != nil {
		base := t.Base.Resolve()
		if base.Kind != t.Kind {
			return fmt.Errorf("its base is a %v", base.Kind)
		}
		if t.Kind == Struct && base.Extensibility != t.Extensibility {
			return fmt.Errorf("is %v but its base %v is %v; they must agree", t.Extensibility, base, base.Extensibility)
		}
	}
	switch t.Kind {
	case Array:
		if len(t.Dims) == 0 || t.Len() > math.MaxUint32 {
			return fmt.Errorf("needs dimensions that hold at most %d elements", uint32(math.MaxUint32))
		}
	case Enum, Bitmask:
		return checkLiterals(t)
	case Bitset:
		if t.Bits() > 64 || slices.ContainsFunc(t.Bitfields, func(f Bitfield) bool { return f.Bits < 1 || f.Bits > 64 }) {
			return errors.New("each field needs at least 1 bit, and all together at most 64")
		}
	case Struct, Union:
		return checkMembers(t)
	}
	return nil
}

func checkLiterals(t *Type) error {
	most := 64
	if t.Kind == Enum {
		most = 32
	}
	if t.BitBound < 1 || t.BitBound > most {
		return fmt.Errorf("bit bound %d is not between 1 and %d", t.BitBound, most)
	}
	least, greatest := int64(0), uint64(t.BitBound-1)
	if t.Kind == Enum {
		if len(t.Literals) == 0 {
			return errors.New("has no enumerators")
		}
		// Peers hold narrow enums both signed and unsigned, so either range is legal.
		least, _ = t.Range()
		greatest = 1<<t.BitBound - 1
	}
	names, values := map[string]bool{}, map[int32]string{}
	for _, l := range t.Literals {
		if int64(l.Value) < least || int64(l.Value) > int64(greatest) {
			return fmt.Errorf("%s = %d does not fit bit bound %d", l.Name, l.Value, t.BitBound)
		}
		if other, taken := values[l.Value]; taken {
			return fmt.Errorf("%s and %s are both %d", other, l.Name, l.Value)
		}
		if names[l.Name] {
			return fmt.Errorf("%s is declared twice", l.Name)
		}
		names[l.Name], values[l.Value] = true, l.Name
	}
	return nil
}

func checkMembers(t *Type) error {
	names, ids := map[string]bool{}, map[uint32]string{}
	if t.Kind == Union && t.Extensibility == Mutable {
		ids[0] = "the discriminator"
	}
	for _, m := range t.AllMembers() {
		if names[m.Name] {
			return fmt.Errorf("two members are named %s", m.Name)
		}
		if other, taken := ids[m.ID]; taken {
			return fmt.Errorf("duplicate member id %d: %s and %s", m.ID, other, m.Name)
		}
		if m.ID > MaxMemberID {
			return fmt.Errorf("member %s: id %d exceeds %d", m.Name, m.ID, MaxMemberID)
		}
		names[m.Name], ids[m.ID] = true, m.Name
	}
	return nil
}

func (v *validator) checkValues(t *Type) error {
	for _, m := range t.Members {
		if m.Default == nil {
			continue
		}
		if err := m.Type.checkValue(*m.Default, v.enums); err != nil {
			return fmt.Errorf("default of %s: %w", m.Name, err)
		}
	}
	if t.Kind == Union {
		return v.checkCases(t)
	}
	return nil
}

func (v *validator) checkCases(t *Type) error {
	d := t.Discriminator.Resolve()
	if d.ScalarSize() == 0 || d.Kind.IsFloat() || d.Kind == Bitset {
		return fmt.Errorf("a discriminator cannot be a %v", d.Kind)
	}
	labels, fallback := map[int64]string{}, -1
	for i, m := range t.Members {
		switch {
		case m.Optional || m.Key:
			return fmt.Errorf("case %s cannot be optional or a key", m.Name)
		case m.DefaultCase && fallback >= 0:
			return fmt.Errorf("%s and %s are both the default case", t.Members[fallback].Name, m.Name)
		case m.DefaultCase:
			fallback = i
		case len(m.Labels) == 0:
			return fmt.Errorf("case %s has no label", m.Name)
		}
		for _, label := range m.Labels {
			if err := d.checkValue(Value{Int: label}, v.enums); err != nil {
				return fmt.Errorf("label of %s: %w", m.Name, err)
			}
			if other, taken := labels[label]; taken {
				return fmt.Errorf("duplicate label %s: %s and %s", d.FormatValue(Value{Int: label}), other, m.Name)
			}
			labels[label] = m.Name
		}
	}
	return nil
}
