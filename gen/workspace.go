package gen

import (
	"cmp"
	"errors"
	"fmt"
	"go/token"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/module"

	"github.com/cdr/cdr/idl"
	"github.com/cdr/cdr/rosmsg"
	"github.com/cdr/cdr/xtypes"
)

// FileName is the name of the one file that [Workspace] writes in each package.
const FileName = "types_gen.go"

// Workspace generates a Go package for each ROS 2 package and each top module of IDL that
// it finds in dirs, which may be source trees or install prefixes. It writes them to
// folders in outputDir, whose import path is importPath, and returns them.
//
// Standard ROS 2 types are imported from the packages under ros2, unless dirs have another
// version. If some definitions are faulty, the error joins one for each, and all that does
// not depend on them is still written. If a file that was not generated is in the way,
// nothing is.
func Workspace(dirs []string, outputDir, importPath string, opts ...Option) ([]Package, error) {
	if err := module.CheckImportPath(importPath); err != nil {
		return nil, fmt.Errorf("gen: %w", err)
	}
	files, err := findDefinitions(dirs)
	if err != nil {
		return nil, fmt.Errorf("gen: %w", err)
	}
	g := newGenerator(func(name string) string { return importPath + "/" + packageName(name) }, newConfig(opts))
	g.byTopModule = true
	g.standard, err = newStandardTypes()
	if err != nil {
		return nil, fmt.Errorf("gen: %w", err)
	}
	schema, faults := g.parse(dirs, files)
	packages, err := g.run(schema)
	if err == nil {
		err = writePackages(outputDir, packages)
	}
	if err != nil {
		return nil, errors.Join(faults, err)
	}
	return packages, faults
}

// parse returns what can be read of the files, and why the rest cannot.
func (c config) parse(dirs, files []string) (*xtypes.Schema, error) {
	var rosFiles, idlFiles []string
	for _, file := range files {
		if rosmsg.IsInterface(file) {
			rosFiles = append(rosFiles, file)
		} else {
			idlFiles = append(idlFiles, file)
		}
	}
	ros, rosErr := rosmsg.ParseFiles(rosFiles, slices.Concat(c.rosOptions, []rosmsg.Option{rosmsg.IDLOptions(c.idlOptions...)})...)
	rosIncludes := rosmsg.Includes(slices.Concat([]rosmsg.Option{rosmsg.SearchDirs(dirs...)}, c.rosOptions)...)
	tree, idlErr := idl.ParseFiles(idlFiles, slices.Concat([]idl.Option{rosIncludes, idl.Existing(ros)}, c.idlOptions, []idl.Option{idl.IncludeDirs(dirs...)})...)
	derivedErr := rosmsg.AddDerived(tree)
	schema := &xtypes.Schema{Types: slices.Concat(ros.Types, tree.Types), Constants: slices.Concat(ros.Constants, tree.Constants)}
	return schema, errors.Join(rosErr, idlErr, derivedErr)
}

func writePackages(outputDir string, packages []Package) error {
	var names []string
	var obstacles []error
	for _, p := range packages {
		name := filepath.Join(outputDir, path.Base(p.Path), FileName)
		_, err := readGenerated(name)
		names, obstacles = append(names, name), append(obstacles, err)
	}
	if err := errors.Join(obstacles...); err != nil {
		return err
	}
	for i, name := range names {
		if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			return err
		}
		if err := WriteFile(name, packages[i].Source); err != nil {
			return err
		}
	}
	return nil
}

// unimportable are the names that mean something else to the go command.
var unimportable = []string{"main", "init", "internal", "vendor", "testdata", "documentation"}

// packageName returns the Go package for a scoped name.
func packageName(scopedName string) string {
	name := cmp.Or(strings.ToLower(strings.TrimLeft(topModule(scopedName), "_")), "global")
	// CheckImportPath knows the names that Windows reserves.
	if !token.IsIdentifier(name) || slices.Contains(unimportable, name) || module.CheckImportPath(name) != nil {
		return "pkg_" + name
	}
	return name
}
