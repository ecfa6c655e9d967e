// Package cell lists the cells of the matrix, and writes the program that times a
// choice of them. It does not import the library, so that only that program is built
// again when the library changes.
package cell

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	g "github.com/cdr/cdr/bench/matrix/plaingen"
)

// Rotation is how many different messages a cell goes through.
const Rotation = 128

// Side is one loop to time.
type Side struct {
	Shape  Shape
	Format g.Format
	Call   Call
	Plain  bool // the peer's code, not the library
}

// Messages names the shape and the format.
func (s Side) Messages() string { return s.Shape.Name + "/" + s.Format.String() }

// String returns a name that no other Side has.
func (s Side) String() string {
	if s.Plain {
		return s.Messages() + "/" + s.Call.Name + "/plain"
	}
	return s.Messages() + "/" + s.Call.Name
}

// IsDynamic reports whether the side calls package dynamic.
func (s Side) IsDynamic() bool { return !s.Plain && strings.HasPrefix(s.Call.Name, "dynamic.") }

// Result returns what the side's loop leaves.
func (s Side) Result() Result {
	if s.Plain && s.Call.Result == DynamicValue {
		return Value
	}
	return s.Call.Result
}

func (s Side) calls(names string) bool { return slices.Contains(strings.Fields(names), s.Call.Name) }

func (s Side) isNatural() bool { return s.Format == s.Shape.natural(g.Final) }

func (s Side) isPossible() bool {
	return (s.Call.Result != Hash || s.Shape.Has(Keyed)) &&
		(s.Call.decodes() && !s.IsDynamic() || !s.Shape.Has(DecodeOnly)) &&
		(!s.IsDynamic() || !s.Shape.Has(Opaque) && s.Format.Encoding != g.Packed)
}

// isStandard chooses the cells of a default run, which vary one thing at a time.
func (s Side) isStandard() bool {
	f, basic := s.Format, s.calls("Marshal Unmarshal")
	switch {
	case s.isNatural():
		return s.Shape.isPlaced("whole") || basic || s.calls("Append Reuse") && s.Shape.isPlaced("row rows many")
	case s.Shape.isPlaced("whole"):
		return basic
	case f.BigEndian:
		f.BigEndian = false
		return basic && f == s.Shape.natural(g.Final) && s.Shape.isPlaced("row many")
	}
	return basic && s.Shape.isPlaced("row") && (f.Extensibility != g.Appendable || f.Encoding == g.XCDR2)
}

// Cell is the library against a peer: plain Go, or the library used another way.
type Cell struct {
	Ours, Peer Side
	// Versus names a comparison with the library itself, and is empty for plain Go.
	Versus   string
	standard bool
}

// String returns shape/format/call, and then /vs-what unless the peer is plain Go.
func (c Cell) String() string {
	if c.Versus == "" {
		return c.Ours.String()
	}
	return fmt.Sprint(c.Ours, "/", c.Versus)
}

// cells returns the cells in which s is our side.
func (s Side) cells() (all []Cell) {
	if s.Call.plain != "" {
		all = append(all, Cell{s, Side{s.Shape, s.Format, s.Call, true}, "", s.isStandard()})
	}
	whole := s.Shape.isPlaced("whole")
	versus := func(what string, f g.Format, call string, standard bool) {
		i := slices.IndexFunc(calls, func(c Call) bool { return c.Name == call })
		all = append(all, Cell{s, Side{Shape: s.Shape, Format: f, Call: calls[i]}, "vs-" + what, standard})
	}
	if f := s.Format; s.calls("Append Reuse") && f.Extensibility == g.Mutable && f.Encoding == g.XCDR1 {
		f.Encoding = g.XCDR2
		versus("xcdr2", f, s.Call.Name, whole && !f.BigEndian)
	}
	if f := s.Format; s.calls("Append Reuse") && f.BigEndian {
		f.BigEndian = false
		versus("little", f, s.Call.Name, whole && f == s.Shape.natural(f.Extensibility))
	}
	if call, ok := strings.CutSuffix(s.Call.Name, "-option"); ok {
		versus("none", s.Format, call, whole && s.isNatural())
	}
	if call, ok := strings.CutPrefix(s.Call.Name, "Codec."); ok {
		versus("any", s.Format, call, whole && s.isNatural())
	}
	if s.calls("dynamic.FromJSON") {
		versus("tojson", s.Format, "dynamic.ToJSON", whole && s.isNatural())
	}
	return all
}

// Select returns the cells whose names match: of the standard ones, or of every
// shape in every format through every call.
func Select(pattern *regexp.Regexp, every bool) (chosen []Cell) {
	for _, shape := range shapes() {
		for _, format := range shape.formats() {
			for _, call := range calls {
				side := Side{Shape: shape, Format: format, Call: call}
				if !side.isPossible() {
					continue
				}
				for _, c := range side.cells() {
					if (every || c.standard) && pattern.MatchString(c.String()) {
						chosen = append(chosen, c)
					}
				}
			}
		}
	}
	return chosen
}

// Reference returns the side whose payloads all others with its messages are held to:
// plain Go's Marshal.
func (s Side) Reference() Side { return Side{s.Shape, s.Format, calls[0], true} }
