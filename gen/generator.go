package gen

import (
	"fmt"
	"maps"
	"slices"

	"github.com/cdr/cdr/xtypes"
)

// generator spreads the types of one schema over files.
type generator struct {
	config
	importPath func(scopedName string) string
	// standard has the types of package ros2, if they are to be imported.
	standard *standardTypes
	// byTopModule says that the package tells the first part of a scoped name.
	byTopModule bool

	files    map[string]*file
	declared map[*xtypes.Type]*declared
	inPlace  map[*xtypes.Type]bool // see fitsInPlace
}

// declared is a named type with its Go names.
type declared struct {
	Declaration
	file     *file
	aliasOf  *declared        // set if another package has the declaration
	literals map[int32]string // enum, bitmask: the constants
	fields   []string         // struct, union: parallel to Members
	selector namespace        // struct, union: its fields and methods
	visited  bool             // its default has been asked for
	initial  string           // the constructor's expression
}

func newGenerator(importPath func(string) string, c config) *generator {
	return &generator{
		config: c, importPath: importPath,
		files: map[string]*file{}, declared: map[*xtypes.Type]*declared{}, inPlace: map[*xtypes.Type]bool{},
	}
}

func (g *generator) file(importPath string) *file {
	if g.files[importPath] == nil {
		g.files[importPath] = &file{generator: g, path: importPath, names: namespace{}, imports: map[string]string{}}
	}
	return g.files[importPath]
}

func (g *generator) sortedFiles() (files []*file) {
	for _, p := range slices.Sorted(maps.Keys(g.files)) {
		files = append(files, g.files[p])
	}
	return files
}

func (g *generator) run(s *xtypes.Schema) ([]Package, error) {
	if err := g.declare(s); err != nil {
		return nil, fmt.Errorf("gen: %w", err)
	}
	var packages []Package
	for _, f := range g.sortedFiles() {
		pkg, err := f.write()
		if err != nil {
			return nil, fmt.Errorf("gen: %w", err)
		}
		packages = append(packages, pkg)
	}
	return packages, nil
}

// declare gives each named type and constant of s a file, and each type its Go names.
func (g *generator) declare(s *xtypes.Schema) error {
	if err := g.collectTypes(s); err != nil {
		return err
	}
	if err := g.collectConstants(s.Constants); err != nil {
		return err
	}
	if g.standard != nil {
		g.importStandard()
	}
	g.breakCycles()
	files := g.sortedFiles()
	for _, f := range files {
		f.assignNames()
	}
	// A constructor may add imports to its file, so all precede any output.
	for _, f := range files {
		for _, d := range f.types {
			d.constructor()
		}
	}
	return nil
}

func (g *generator) collectTypes(s *xtypes.Schema) error {
	roots := slices.Clone(s.Types)
	for _, c := range s.Constants {
		roots = append(roots, c.Type)
	}
	if err := xtypes.ValidateAll(roots); err != nil {
		return err
	}
	byName := map[string]*declared{}
	for _, t := range s.Reachable() {
		if err := checkType(t); err != nil {
			return &xtypes.TypeError{Type: t, Err: err}
		}
		if !isDeclared(t) {
			continue
		}
		if first := byName[t.Name]; first == nil {
			byName[t.Name] = g.file(g.importPath(t.Name)).add(t)
		} else if !first.Type.SameDefinition(t) {
			return fmt.Errorf("two different types are named %s", t.Name)
		}
		g.declared[t] = byName[t.Name]
	}
	return nil
}

func (g *generator) collectConstants(constants []xtypes.Constant) error {
	byName := map[string]xtypes.Constant{}
	for _, c := range constants {
		err := checkName(c.Name)
		if err == nil {
			err = c.Type.CheckValue(c.Value)
		}
		if err != nil {
			return fmt.Errorf("constant %q: %w", c.Name, err)
		}
		if first, seen := byName[c.Name]; !seen {
			byName[c.Name] = c
			f := g.file(g.importPath(c.Name))
			f.constants = append(f.constants, c)
		} else if !first.SameDefinition(c) {
			return fmt.Errorf("two different constants are named %s", c.Name)
		}
	}
	return nil
}

func isDeclared(t *xtypes.Type) bool {
	return t.Kind >= xtypes.Enum && t.Kind <= xtypes.Alias || t.Kind == xtypes.Struct || t.Kind == xtypes.Union
}

// uses returns the declarations that the Go type of t refers to, or t's own declaration does.
func (g *generator) uses(t *xtypes.Type) (used []*declared) {
	for part := range t.Children() {
		if d := g.declared[part]; d != nil {
			used = append(used, d)
		} else {
			used = append(used, g.uses(part)...)
		}
	}
	return used
}

// redirect makes every use of an alias refer to the declaration behind it.
func (g *generator) redirect() {
	for t, d := range g.declared {
		if d.aliasOf != nil {
			g.declared[t] = d.aliasOf
		}
	}
}
