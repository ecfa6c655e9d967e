package cdr_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
)

const modulePath = "github.com/cdr/cdr"

// sourceFiles parses the module's Go files but the tests, whatever their build tags. The keys are paths.
func sourceFiles(t *testing.T) map[string]*ast.File {
	files := map[string]*ast.File{}
	err := fs.WalkDir(os.DirFS("."), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && isOutsideTheModule(name):
			return fs.SkipDir
		case strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go"):
			files[name], err = parser.ParseFile(token.NewFileSet(), name, nil, parser.ParseComments|parser.SkipObjectResolution)
		}
		return err
	})
	if err != nil || files["cdr.go"] == nil {
		t.Fatalf("found %d files: %v", len(files), err)
	}
	return files
}

func isOutsideTheModule(dir string) bool {
	_, err := os.Stat(path.Join(dir, "go.mod"))
	return err == nil || path.Base(dir) == "testdata" || strings.HasPrefix(path.Base(dir), ".")
}

// isUnder reports whether name is one of the roots, or in a folder that is.
func isUnder(name string, roots ...string) bool {
	return slices.ContainsFunc(roots, func(root string) bool { return name == root || strings.HasPrefix(name, root+"/") })
}

func importsOf(file *ast.File) (paths []string) {
	for _, spec := range file.Imports {
		paths = append(paths, strings.Trim(spec.Path.Value, `"`))
	}
	return paths
}

func TestSourceBoundaries(t *testing.T) {
	files := sourceFiles(t)
	t.Run("raw pointers", func(t *testing.T) {
		importers := map[string][]string{
			"unsafe":                        {"unsafe", "plan"},
			"github.com/modern-go/reflect2": {"unsafe"},
			modulePath + "/unsafe":          {"unsafe", "plan", "codec.go", "binary"}, // the last two hand an address to the engine
			"C":                             nil,
		}
		for name, file := range files {
			for _, imported := range importsOf(file) {
				if allowed, limited := importers[imported]; limited && !isUnder(name, allowed...) {
					t.Errorf("%s imports %s, which is for %v alone", name, imported, allowed)
				}
			}
		}
	})
	t.Run("linkname", func(t *testing.T) {
		var got []string
		for name, file := range files {
			for _, group := range file.Comments {
				for _, comment := range group.List {
					if link, ok := strings.CutPrefix(comment.Text, "//go:linkname"); ok {
						got = append(got, name+link)
					}
				}
			}
		}
		if d := diff([]string{"unsafe/shm/clock.go Monotonic runtime.nanotime"}, got); d != "" {
			t.Errorf("(-want +got):\n%s", d)
		}
	})
	t.Run("layers", func(t *testing.T) {
		// Each may import those after it, and no other package of the module. The rest may import any.
		layers := []string{".", "internal/gotype", "plan", "xtypes", "internal/wire", "unsafe", "internal/inline", "internal/method", "internal/release", "internal/spelling"}
		layerOf := func(dir string) int {
			return slices.IndexFunc(layers, func(layer string) bool { return isUnder(dir, layer) })
		}
		for name, file := range files {
			for _, imported := range importsOf(file) {
				below, isOurs := strings.CutPrefix(imported, modulePath)
				if isOurs && layerOf(path.Clean("."+below)) < layerOf(path.Dir(name)) {
					t.Errorf("%s imports %s, which is above it", name, imported)
				}
			}
		}
	})
}
