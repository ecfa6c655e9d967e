package idl

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/cdr/cdr/xtypes"
)

// ParseFiles returns what a tree of files declares, each type and constant once. No file's
// macros or names change the meaning of another that does not include it. An include that no
// folder has may be the one of the files whose path ends in it.
//
// The schema is never nil. It has what the files without a fault declare, and the error
// joins the faults of the others.
func ParseFiles(paths []string, opts ...Option) (*xtypes.Schema, error) {
	t := &tree{
		byBase: map[string][]string{}, warned: map[string]bool{}, disk: newDisk(), declaring: map[source]bool{},
		types: map[string]placed[*xtypes.Type]{}, constants: map[string]placed[xtypes.Constant]{},
	}
	for _, name := range paths {
		t.byBase[filepath.Base(name)] = append(t.byBase[filepath.Base(name)], name)
	}
	opts = slices.Concat([]Option{Fallback(t.findByEnd)}, opts)
	if schema := t.newParser(opts).parseJointly(paths); schema != nil {
		return schema, nil
	}
	var faults []error
	reported := map[string]bool{} // a fault in an included file comes once for each that includes it
	for _, name := range t.includersFirst(paths) {
		if err := t.read(name, opts); err != nil && !reported[err.Error()] {
			reported[err.Error()] = true
			faults = append(faults, err)
		}
	}
	return &t.schema, errors.Join(faults...)
}

// tree joins the schemas of files that are read each on its own.
type tree struct {
	byBase    map[string][]string // the files, by their last element
	warned    map[string]bool
	disk      *disk
	declaring map[source]bool // the files that have declared a part of schema
	types     map[string]placed[*xtypes.Type]
	constants map[string]placed[xtypes.Constant]
	schema    xtypes.Schema
}

// placed is a declaration with its position.
type placed[T any] struct {
	declaration T
	pos         Position
}

var includeLine = regexp.MustCompile(`include\s*["<]([^">\n]+)`)

// includersFirst puts the files that others seem to include last, so that most of
// them need not be read on their own.
func (t *tree) includersFirst(paths []string) []string {
	included := map[string]bool{}
	for _, name := range paths {
		text, _ := t.disk.read(name, DefaultMaxSize) // reading it again reports the fault
		for _, match := range includeLine.FindAllStringSubmatch(text, -1) {
			included[path.Base(match[1])] = true
		}
	}
	isIncluded := func(name string) bool { return included[filepath.Base(name)] }
	isIncluder := func(name string) bool { return !isIncluded(name) }
	return slices.Concat(slices.DeleteFunc(slices.Clone(paths), isIncluded), slices.DeleteFunc(slices.Clone(paths), isIncluder))
}

// findByEnd is the fallback for a tree whose include folders were not given.
func (t *tree) findByEnd(included string) (file string, text []byte, err error) {
	for _, name := range t.byBase[path.Base(included)] {
		abs, err := filepath.Abs(name)
		switch {
		case err != nil:
			return "", nil, err
		case !strings.HasSuffix(filepath.ToSlash(abs), "/"+included):
		case file != "":
			return "", nil, fmt.Errorf("it may be %s or %s; add the right one's folder with idl.IncludeDirs", file, name)
		default:
			file = name
		}
	}
	return file, nil, nil
}

func (t *tree) newParser(opts []Option) *parser {
	p := newParser(opts)
	p.warned, p.disk = t.warned, t.disk
	return p
}

func (t *tree) read(name string, opts []Option) error {
	if t.declaring[t.disk.identity(name)] {
		return nil
	}
	p := t.newParser(opts)
	schema, err := p.parseFile(name)
	if err != nil {
		return err
	}
	if err := t.checkAgainstEarlier(p, schema); err != nil {
		return err
	}
	for _, typ := range schema.Types {
		if _, known := t.types[typ.Name]; !known {
			t.types[typ.Name] = placed[*xtypes.Type]{typ, p.positions[typ]}
			t.schema.Types = append(t.schema.Types, typ)
			t.declaring[t.disk.identity(p.positions[typ].File)] = true
		}
	}
	for _, typ := range schema.Types {
		if t.types[typ.Name].declaration == typ {
			t.relink(typ)
		}
	}
	for _, c := range schema.Constants {
		if _, known := t.constants[c.Name]; !known {
			c.Type = t.first(c.Type)
			t.constants[c.Name] = placed[xtypes.Constant]{c, p.constantPositions[c.Name]}
			t.schema.Constants = append(t.schema.Constants, c)
		}
	}
	return nil
}

func (t *tree) checkAgainstEarlier(p *parser, schema *xtypes.Schema) error {
	conflict := func(name string, pos, earlier Position) error {
		return &Error{pos, fmt.Errorf("%s differs from the one declared at %v", name, earlier)}
	}
	for _, typ := range schema.Types {
		if earlier, known := t.types[typ.Name]; known && !earlier.declaration.SameDefinition(typ) {
			return conflict(typ.Name, p.positions[typ], earlier.pos)
		}
	}
	for _, c := range schema.Constants {
		if earlier, known := t.constants[c.Name]; known && !earlier.declaration.SameDefinition(c) {
			return conflict(c.Name, p.constantPositions[c.Name], earlier.pos)
		}
	}
	return nil
}

// relink makes typ refer to the first reading of each named type.
func (t *tree) relink(typ *xtypes.Type) {
	typ.Base, typ.Discriminator = t.first(typ.Base), t.first(typ.Discriminator)
	typ.Key, typ.Elem = t.first(typ.Key), t.first(typ.Elem)
	for i := range typ.Members {
		typ.Members[i].Type = t.first(typ.Members[i].Type)
	}
}

func (t *tree) first(typ *xtypes.Type) *xtypes.Type {
	switch {
	case typ == nil:
		return nil
	case typ.Name != "":
		return t.types[typ.Name].declaration
	}
	t.relink(typ)
	return typ
}
