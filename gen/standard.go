package gen

import (
	"maps"
	"slices"

	"github.com/cdr/cdr/rosmsg"
	"github.com/cdr/cdr/xtypes"
)

// standardTypes is what the packages under ros2 declare, by scoped name.
type standardTypes struct {
	types     map[string]*declared
	constants map[string]xtypes.Constant
}

// newStandardTypes learns the Go names by repeating the run that made those packages.
func newStandardTypes() (*standardTypes, error) {
	schema := rosmsg.StandardSchema()
	g := newGenerator(func(name string) string { return ros2Path + "/" + topModule(name) }, config{})
	if err := g.declare(schema); err != nil {
		return nil, err
	}
	s := &standardTypes{map[string]*declared{}, map[string]xtypes.Constant{}}
	for t, d := range g.declared {
		s.types[t.Name] = d
	}
	for _, c := range schema.Constants {
		s.constants[c.Name] = c
	}
	return s, nil
}

// importStandard turns the types that ros2 has into aliases, and drops the packages that
// have nothing else.
func (g *generator) importStandard() {
	differs := map[string]bool{} // by the name of the type whose constant does
	for _, f := range g.files {
		for _, c := range f.constants {
			if !g.standard.has(c) {
				differs[ownerOf(c)] = true
			}
		}
	}
	// The recursion follows the standard definitions, which have no cycle.
	var isOwn func(d *declared) bool
	isOwn = func(d *declared) bool {
		standard := g.standard.types[d.Type.Name]
		return standard == nil || differs[d.Type.Name] || !standard.Type.SameDefinition(d.Type) ||
			slices.ContainsFunc(g.uses(d.Type), isOwn)
	}
	for _, d := range g.declared {
		if !isOwn(d) {
			d.aliasOf = g.standard.types[d.Type.Name]
		}
	}
	maps.DeleteFunc(g.files, func(_ string, f *file) bool {
		return !slices.ContainsFunc(f.types, func(d *declared) bool { return d.aliasOf == nil }) &&
			!slices.ContainsFunc(f.constants, func(c xtypes.Constant) bool { return !g.standard.has(c) })
	})
	g.redirect()
}

func (s *standardTypes) has(c xtypes.Constant) bool { return s.constants[c.Name].SameDefinition(c) }
