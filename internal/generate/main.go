// Command generate writes the module's generated Go files: the ROS 2 packages, and
// the structs that the conformance tests and the generator's own tests use.
package main

import (
	"bytes"
	"errors"
	"fmt"
	"go/format"
	"log"
	"maps"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/cdr/cdr/gen"
	"github.com/cdr/cdr/idl"
	"github.com/cdr/cdr/internal/testkit/vectors"
	"github.com/cdr/cdr/rosmsg"
	"github.com/cdr/cdr/xtypes"
)

const module = "github.com/cdr/cdr/"

func main() {
	files, err := generate()
	for name, source := range files {
		err = errors.Join(err, os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, source, 0o644))
	}
	if err != nil {
		log.Fatal(err)
	}
}

// generate returns the content of every generated file by its absolute path.
func generate() (map[string][]byte, error) {
	testdata, err := vectors.Testdata()
	if err != nil {
		return nil, err
	}
	root := filepath.Dir(testdata)
	files, err := generateInto(root, "ros2", rosmsg.StandardSchema(), func(name string) string {
		pkg, _, _ := strings.Cut(name, "::")
		return pkg
	})
	if err != nil {
		return nil, err
	}
	for dir, pattern := range map[string]string{
		"internal/testkit/structs": "testdata/vectors/*.idl",
		"gen/internal/sample":      "gen/internal/sample/*.idl",
	} {
		schema, err := parseAll(root, pattern)
		if err != nil {
			return nil, err
		}
		more, err := generateInto(root, dir, schema, func(string) string { return "" })
		if err != nil {
			return nil, err
		}
		maps.Copy(files, more)
	}
	return files, nil
}

func parseAll(root, pattern string) (*xtypes.Schema, error) {
	names, err := filepath.Glob(filepath.Join(root, pattern))
	if err != nil {
		return nil, err
	}
	var all xtypes.Schema
	for _, name := range names {
		s, err := idl.ParseFile(name)
		if err != nil {
			return nil, err
		}
		all.Types, all.Constants = append(all.Types, s.Types...), append(all.Constants, s.Constants...)
	}
	return &all, nil
}

// generateInto returns a schema's packages, each in the folder of dir that subdir
// gives, and an index of their types in dir itself.
func generateInto(root, dir string, s *xtypes.Schema, subdir func(scopedName string) string) (map[string][]byte, error) {
	packages, err := gen.Packages(s, func(name string) string { return path.Join(module, dir, subdir(name)) })
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{}
	for _, p := range packages {
		files[filepath.Join(root, strings.TrimPrefix(p.Path, module), "types_gen.go")] = p.Source
	}
	files[filepath.Join(root, dir, "index_gen.go")], err = index(module+dir, packages)
	return files, err
}

func index(home string, packages []gen.Package) ([]byte, error) {
	var imports, entries bytes.Buffer
	for _, p := range packages {
		qualifier := ""
		if p.Path != home {
			qualifier = path.Base(p.Path) + "."
			fmt.Fprintf(&imports, "%q\n", p.Path)
		}
		for _, d := range p.Types {
			value := d.Name
			if d.Constructor != "" {
				value = d.Constructor + "()"
			}
			fmt.Fprintf(&entries, "%q: func() any { return new(%s%s) },\n", d.Type.Name, qualifier, value)
		}
	}
	source := gen.Header + "\npackage " + path.Base(home) + "\n"
	if imports.Len() > 0 {
		source += "import (\n" + imports.String() + ")\n"
	}
	return format.Source(fmt.Appendf(nil, "%s\n// constructors returns, by scoped name, a pointer to a default value.\nvar constructors = map[string]func() any{\n%s}\n", source, &entries))
}
