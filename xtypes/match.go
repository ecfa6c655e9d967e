package xtypes

import (
	"fmt"
	"slices"
)

// Endpoint is a DDS reader or writer, as far as its type decides whom it matches.
type Endpoint struct {
	Type *Type
	// Dialect is the endpoint's vendor. If left out, it is the one that Type names.
	Dialect Dialect
	// Representation is its DataRepresentation policy: the encodings that a reader accepts, or
	// the one that a writer uses. If left out, Type and the vendor's defaults decide.
	Representation Representation
}

// MismatchError lists why two endpoints do not match.
type MismatchError struct {
	Reader, Writer Endpoint
	Reasons        []Reason
	// Omitted counts the reasons after the first thousand.
	Omitted int
}

func (e *MismatchError) Error() string {
	return listReasons(fmt.Sprintf("xtypes: a reader of %s does not match a writer of %s:",
		brief(e.Reader.Type), brief(e.Writer.Type)), e.Reasons, e.Omitted)
}

// Match returns nil if a reader and a writer of one topic match, given the default
// [Consistency] and compatible other policies. Unlike [Assignable] it weighs their encodings,
// and decides as their vendors do. The error is a [*MismatchError], or tells why a type is not
// well formed.
func Match(reader, writer Endpoint) error { return Consistency{}.Match(reader, writer) }

// Match is the function [Match] under the policy c.
func (c Consistency) Match(reader, writer Endpoint) error {
	if err := reader.settle(); err != nil {
		return fmt.Errorf("xtypes: reader: %w", err)
	}
	if err := writer.settle(); err != nil {
		return fmt.Errorf("xtypes: writer: %w", err)
	}
	m := newMatcher(c, reader, writer)
	m.compareEncodings(reader, writer)
	if reader.Dialect.Has(EqualIdentifiers) && writer.Dialect.Has(EqualIdentifiers) {
		m.requireEqual()
	} else if err := m.compareForVendors(reader.Dialect, writer.Dialect); err != nil {
		return err
	}
	if len(m.found) > 0 {
		return &MismatchError{Reader: reader, Writer: writer, Reasons: m.found, Omitted: m.omitted}
	}
	return nil
}

func (e *Endpoint) settle() (err error) {
	if err := e.Type.Validate(); err != nil {
		return err
	}
	e.Dialect, err = e.Dialect.For(e.Type)
	return err
}

// compareForVendors applies the rules of both sides, since each decides for itself.
func (m *matcher) compareForVendors(reader, writer Dialect) error {
	r, w := m.readers.root.Resolve(), m.writers.root.Resolve()
	for _, d := range slices.Compact([]Dialect{reader, writer}) {
		if d.Has(ForeignTypes) {
			if r.Name != w.Name {
				m.failFor(ForeignTypes, nil, "%v needs another vendor's type to have the same name, and %s is not %s", d, w, r)
			}
			continue
		}
		if err := m.compareRoots(d); err != nil {
			return err
		}
	}
	if isKeyed(r) != isKeyed(w) && len(m.found) == 0 {
		m.fail(nil, "only the %s has a key", side(isKeyed(r)))
	}
	return nil
}

func isKeyed(t *Type) bool { return t.DiscriminatorKey || len(declaredKeys(t.AllMembers())) > 0 }

func (m *matcher) compareEncodings(reader, writer Endpoint) {
	written := writer.Representation
	if written != XCDR1 && written != XCDR2 {
		written = writer.Dialect.Writes(writer.Type)
	}
	if accepted, why := reader.accepts(); accepted&written == 0 {
		m.failFor(why, nil, "the writer uses XCDR%d and the reader accepts only XCDR%d", written, accepted)
	}
}

// accepts returns the encodings that a reader accepts, and the difference that limits them.
func (e Endpoint) accepts() (Representation, Difference) {
	switch t := e.Type.Resolve(); {
	case e.Dialect.Has(ReaderEvolving) && slices.ContainsFunc(t.Reachable(), evolves):
		return XCDR2, ReaderEvolving
	case e.Dialect.Has(ReaderNested) && slices.ContainsFunc(t.Reachable(), nestsAppendable):
		return XCDR2, ReaderNested
	case e.Representation != 0:
		return e.Representation, ""
	case t.Representation != 0:
		return t.Representation, ""
	case e.Dialect.Has(ReaderXCDR1):
		return XCDR1, ReaderXCDR1
	}
	return XCDR1 | XCDR2, ""
}

// nestsAppendable reports whether t holds an appendable type whose end XCDR1 does not mark.
func nestsAppendable(t *Type) bool {
	isAppendable := func(part *Type) bool {
		return part != nil && part.Resolve().isAggregate() && part.Resolve().Extensibility == Appendable
	}
	return t.Kind != Alias && isAppendable(t.Elem) ||
		slices.ContainsFunc(t.Members, func(m Member) bool { return !m.Optional && isAppendable(m.Type) })
}
