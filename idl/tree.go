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
	t.takeExisting(newParser(opts).existing)
	if t.read(paths, opts) == nil {
		return &t.schema, nil
	}
	faults := t.readInBatches(t.includersFirst(paths), opts)
	return &t.schema, errors.Join(faults...)
}

// Existing gives [ParseFiles] types and constants that are defined elsewhere. A file that
// declares one differently has a fault. The result refers to them, and does not list them.
func Existing(s *xtypes.Schema) Option { return func(c *config) { c.existing = *s } }

// tree joins the schemas of files that are read apart.
type tree struct {
	byBase    map[string][]string // the files, by their last element
	warned    map[string]bool
	disk      *disk
	declaring map[source]bool // the files that have declared a part of schema
	types     map[string]placed[*xtypes.Type]
	constants map[string]placed[xtypes.Constant]
	schema    xtypes.Schema
}

// placed is a declaration with its position, which is zero for an [Existing] one.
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

func (t *tree) takeExisting(s xtypes.Schema) {
	for _, typ := range s.Types {
		t.types[typ.Name] = placed[*xtypes.Type]{declaration: typ}
	}
	for _, c := range s.Constants {
		t.constants[c.Name] = placed[xtypes.Constant]{declaration: c}
	}
}

// readInBatches reads as many files at once as it can. A batch doubles after a success, and
// halves until a file that has a fault or must stand alone is the only one.
func (t *tree) readInBatches(paths []string, opts []Option) (faults []error) {
	reported := map[string]bool{} // a fault in an included file comes once for each that includes it
	for size := 1; len(paths) > 0; {
		size = min(size, len(paths))
		switch err := t.read(paths[:size], opts); {
		case err == nil:
			paths, size = paths[size:], 2*size
		case size > 1:
			size /= 2
		case reported[err.Error()]:
			paths = paths[1:]
		default:
			reported[err.Error()] = true
			paths, faults = paths[1:], append(faults, err)
		}
	}
	return faults
}

// read adds what the files declare, or after an error nothing.
func (t *tree) read(paths []string, opts []Option) (err error) {
	paths = slices.DeleteFunc(slices.Clone(paths), func(name string) bool { return t.declaring[t.disk.identity(name)] })
	p := newParser(opts)
	p.warned, p.disk = t.warned, t.disk
	var schema *xtypes.Schema
	if len(paths) == 1 {
		schema, err = p.parseFile(paths[0])
	} else {
		schema, err = p.parseJointly(paths)
	}
	if err == nil {
		err = t.checkAgainstEarlier(p, schema)
	}
	if err == nil {
		t.add(p, schema)
	}
	return err
}

func (t *tree) add(p *parser, schema *xtypes.Schema) {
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
}

func (t *tree) checkAgainstEarlier(p *parser, schema *xtypes.Schema) error {
	conflict := func(name string, pos, earlier Position) error {
		if earlier == (Position{}) {
			return &Error{pos, fmt.Errorf("%s differs from the one that is defined outside these IDL files", name)}
		}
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
