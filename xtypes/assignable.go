package xtypes

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cdr/cdr/internal/wire"
)

// Assignable returns nil if a reader of one type matches a writer of the other, by
// the rules of XTypes 1.3, 7.2.4, for XCDR2 and the default [Consistency].
// Otherwise the error is a [*NotAssignableError] with every reason, or tells why a
// type is not well formed. No dialect counts here; [Match] decides as a vendor does.
func Assignable(reader, writer *Type) error { return Consistency{}.Assignable(reader, writer) }

// Consistency adjusts assignability, as a reader's TypeConsistencyEnforcement
// policy does. The zero value is the default of DDS, under which a reader matches
// a writer with a greater bound, and drops the samples that do not fit.
type Consistency struct {
	CheckStringBounds   bool // a reader's string must hold all that the writer's can
	CheckSequenceBounds bool // the same for sequences and maps
	IgnoreMemberNames   bool // members correspond by id alone
}

// NotAssignableError lists why a reader does not match a writer.
type NotAssignableError struct {
	Reader, Writer *Type
	// Reasons tell what is wrong inside a declared type once, at the shortest path to it.
	Reasons []Reason
	// Omitted counts the reasons after the first thousand.
	Omitted int
}

// Reason is one rule that a pair of types breaks.
type Reason struct {
	// Path leads from the root to the member, such as "poses[].header.stamp". It
	// has "[]" for an element, "[key]" for a map's key and "_d" for a discriminator.
	Path string
	Text string
	// Difference is the row of [Departures] behind the rule, if the standard has no such rule.
	Difference Difference
}

func (r Reason) String() string {
	text := r.Text
	if r.Path != "" {
		text = r.Path + ": " + text
	}
	if r.Difference != "" {
		text += " (" + string(r.Difference) + ")"
	}
	return text
}

func (e *NotAssignableError) Error() string {
	return listReasons(fmt.Sprintf("xtypes: reader %s is not assignable from writer %s:", brief(e.Reader), brief(e.Writer)),
		e.Reasons, e.Omitted)
}

func listReasons(heading string, reasons []Reason, omitted int) string {
	lines := []string{heading}
	for _, r := range reasons {
		lines = append(lines, r.String())
	}
	if omitted > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", omitted))
	}
	return strings.Join(lines, "\n\t")
}

const (
	maxReasons   = 1000
	maxPathSteps = 32
	// Two graphs can pair up in as many ways as the product of their sizes.
	// Versions of one type do not, so the work allowed grows with the sum.
	baseSteps, stepsPerPart = 1 << 16, 32
)

// Assignable is the function [Assignable] under the policy c.
func (c Consistency) Assignable(reader, writer *Type) error {
	if err := reader.Validate(); err != nil {
		return fmt.Errorf("xtypes: reader: %w", err)
	}
	if err := writer.Validate(); err != nil {
		return fmt.Errorf("xtypes: writer: %w", err)
	}
	m := newMatcher(c, Endpoint{Type: reader}, Endpoint{Type: writer})
	if err := m.compareRoots(NoDialect); err != nil {
		return err
	}
	if len(m.found) > 0 {
		return &NotAssignableError{Reader: reader, Writer: writer, Reasons: m.found, Omitted: m.omitted}
	}
	return nil
}

func countParts(root *Type) (n int64) {
	for _, t := range root.Reachable() {
		n += ownParts(t)
	}
	return n
}

// ownParts is the work of comparing t without the declared types in it.
func ownParts(t *Type) int64 {
	n := 1 + len(t.Literals)
	for _, m := range t.AllMembers() {
		n += 1 + len(m.Labels)
	}
	return int64(n)
}

// view is the aspect in which two types are compared.
type view uint8

const (
	withKeys    view = iota // as declared
	withoutKeys             // the specification's KeyErased
	asKey                   // its KeyHolder: only what a key needs beyond the other two
)

type pair struct {
	reader, writer *Type
	view           view
}

// place is a step of a path. The root is nil.
type place struct {
	parent    *place
	step      string
	explained bool // a reason lies here or below
}

func (p *place) member(name string) *place { return &place{parent: p, step: "." + name} }

func (p *place) String() string {
	var steps []string
	for ; p != nil; p = p.parent {
		if len(steps) == maxPathSteps {
			steps = append(steps, "…")
			break
		}
		steps = append(steps, p.step)
	}
	slices.Reverse(steps)
	return strings.TrimPrefix(strings.Join(steps, ""), ".")
}

type placedPair struct {
	at *place
	pair
}

// matcher compares pairs of declared types breadth first and once each, so that
// cycles end and paths are short.
type matcher struct {
	Consistency
	// readers and writers hold the types and minimal identifiers that each side announces.
	readers, writers *identities

	// The state of compareRoots.
	judge  Dialect // whose rules apply
	queue  []placedPair
	queued map[pair]bool
	steps  int64 // left
	// undelimited are the pairs that must be equivalent and are not.
	undelimited []placedPair

	found   []Reason
	told    map[Reason]bool
	omitted int
}

func newMatcher(c Consistency, reader, writer Endpoint) *matcher {
	announced := func(e, other Endpoint) *identities {
		// Across vendors, such a type counts as declared, not as its vendor describes it.
		d := e.Dialect
		if d.Has(ForeignTypes) && other.Dialect != d {
			d = NoDialect
		}
		return newCatalog(d.described(withTypedefs(e.Type, false)), nil, d).identify(Minimal)
	}
	return &matcher{
		Consistency: c, readers: announced(reader, writer), writers: announced(writer, reader), told: map[Reason]bool{},
	}
}

// compareRoots finds the reasons why judge holds the types not to be assignable.
func (m *matcher) compareRoots(judge Dialect) error {
	r, w := m.readers.root, m.writers.root
	m.judge, m.queue, m.queued, m.undelimited = judge, nil, map[pair]bool{}, nil
	m.steps = baseSteps + stepsPerPart*(countParts(r)+countParts(w))
	m.compare(nil, r, w, withKeys, false)
	for i := 0; i < len(m.queue) && m.steps >= 0; i++ {
		m.compareDeclared(m.queue[i].at, m.queue[i].pair)
	}
	if m.steps < 0 {
		return wire.Errorf(ErrLimit, "xtypes: the parts of the reader and the writer pair up in too many ways to compare")
	}
	m.failUndelimited()
	return nil
}

func (m *matcher) fail(at *place, format string, args ...any) { m.failFor("", at, format, args...) }

func (m *matcher) failFor(why Difference, at *place, format string, args ...any) {
	for p := at; p != nil && !p.explained; p = p.parent {
		p.explained = true
	}
	if len(m.found) == maxReasons {
		m.omitted++
	} else if r := (Reason{at.String(), fmt.Sprintf(format, args...), why}); !m.told[r] {
		m.told[r] = true
		m.found = append(m.found, r)
	}
}

// failUndelimited adds the undelimited pairs whose difference no other reason points at,
// innermost first.
func (m *matcher) failUndelimited() {
	for _, u := range slices.Backward(m.undelimited) {
		if u.at == nil || !u.at.explained {
			m.fail(u.at, "the reader's %s and the writer's %s differ, but a final type here must stay exactly the same",
				brief(u.reader), brief(u.writer))
		}
	}
}
