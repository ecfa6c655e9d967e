package gen

import (
	"bytes"
	"fmt"
	"go/doc"
	"go/format"
	"go/token"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/cdr/cdr/xtypes"
)

// file is a package being written.
type file struct {
	*generator
	path      string
	names     namespace
	imports   map[string]string // path to name
	types     []*declared
	constants []xtypes.Constant
	shared    bool // it has the types of several packages; see breakCycles
	body      bytes.Buffer
}

func (f *file) add(t *xtypes.Type) *declared {
	d := &declared{Type: t, file: f}
	f.types = append(f.types, d)
	return d
}

func (f *file) write() (Package, error) {
	pkg := Package{Path: f.path}
	if err := checkPackageName(path.Base(f.path)); err != nil {
		return pkg, err
	}
	owned := f.groupConstants()
	f.writeConstants("", owned[""])
	for _, d := range f.types {
		f.writeType(d)
		f.writeConstants(d.Name, owned[d.Type.Name])
		if d.Constructor != "" {
			f.printf("\n// %s returns the default %s.\nfunc %[1]s() %[2]s {\nreturn %s\n}\n", d.Constructor, d.Name, d.initial)
		}
		if d.aliasOf == nil {
			pkg.Types = append(pkg.Types, d.Declaration)
		}
	}
	source, err := format.Source(fmt.Appendf(nil, "%s\npackage %s\n%s%s", f.header(), path.Base(f.path), f.importBlock(), &f.body))
	pkg.Source = source
	return pkg, err
}

func (f *file) header() string {
	if len(f.flags) == 0 {
		return Header
	}
	return Header + comment("Flags: "+strings.Join(f.flags, " "))
}

func (f *file) importBlock() string {
	if len(f.imports) == 0 {
		return ""
	}
	var standard, others strings.Builder
	for _, p := range slices.Sorted(maps.Keys(f.imports)) {
		group, name := &standard, f.imports[p]
		if strings.Contains(p, "/") {
			group = &others
		}
		if name == path.Base(p) {
			name = ""
		}
		fmt.Fprintf(group, "%s %q\n", name, p)
	}
	return "\nimport (\n" + standard.String() + "\n" + others.String() + ")\n"
}

func (f *file) printf(format string, args ...any) { fmt.Fprintf(&f.body, format, args...) }

// localVariable matches the variables of generated functions, which would hide an import.
var localVariable = regexp.MustCompile(`^([avx]|i\d+|text|err)$`)

// qualified returns how f refers to a name of the package at importPath.
func (f *file) qualified(importPath, name string) string {
	if f.imports[importPath] == "" {
		pkg := path.Base(importPath)
		if doc.IsPredeclared(pkg) || localVariable.MatchString(pkg) {
			pkg += "_"
		}
		f.imports[importPath] = f.names.claim(pkg)
	}
	return f.imports[importPath] + "." + name
}

// refer returns how f refers to a name that was declared along with d.
func (f *file) refer(d *declared, name string) string {
	if d.file == f {
		return name
	}
	return f.qualified(d.file.path, name)
}

func checkPackageName(name string) error {
	if !token.IsIdentifier(name) || name == "_" {
		return fmt.Errorf("%q is not a Go package name", name)
	}
	return nil
}
