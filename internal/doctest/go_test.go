package doctest_test

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

// foreignImports are what a block may use without an import, beside this module's public packages.
var foreignImports = []string{
	"bytes", "context", "errors", "fmt", "io", "log", "log/slog", "math/big", "net/netip", "net/url", "os", "reflect", "testing", "time",
	"golang.org/x/tools/go/analysis/multichecker", "golang.org/x/tools/go/analysis/passes/printf",
}

// imports holds packages by path.
type imports map[string]*types.Package

func (all imports) Import(path string) (*types.Package, error) {
	if all[path] == nil {
		return nil, errors.New("add it to foreignImports in internal/doctest")
	}
	return all[path], nil
}

func loadImports(t *testing.T) imports {
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedTypes, Dir: root}, append(foreignImports, "./...")...)
	if err != nil || packages.PrintErrors(loaded) > 0 {
		t.Fatal("the packages do not build:", err)
	}
	all := imports{}
	for _, pkg := range loaded {
		if pkg.Name != "main" && !strings.Contains(pkg.PkgPath, "/internal/") {
			all[pkg.PkgPath] = pkg.Types
		}
	}
	return all
}

// addCgoExample adds a package of a module that builds only where Cyclone DDS is installed.
func (all imports) addCgoExample(t *testing.T, dir string) {
	paths, err := filepath.Glob(filepath.Join(root, dir, "*.go"))
	if err != nil {
		t.Fatal(err)
	}
	var files []*ast.File
	positions := token.NewFileSet()
	for _, path := range paths {
		file, err := parser.ParseFile(positions, path, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, file)
	}
	// What it declares with C's types stays invalid, and no page can use that.
	config := types.Config{Importer: all, FakeImportC: true, IgnoreFuncBodies: true, Error: func(error) {}}
	if pkg, _ := config.Check(module+"/"+dir, positions, files, nil); pkg.Name() != "" {
		all[pkg.Path()] = pkg
	}
}

// TestGoBlocks type-checks the Go of each page as one file, in which a block sees what earlier
// ones declare. What a page takes for granted is declared in testdata/given/PAGE.go.
func TestGoBlocks(t *testing.T) {
	t.Parallel()
	all := loadImports(t)
	all.addCgoExample(t, "examples/dds/cyclone")
	for _, p := range readPages(t) {
		t.Run(p.name, func(t *testing.T) {
			givenPath := "internal/doctest/testdata/given/" + p.name + ".go"
			given, err := os.ReadFile(filepath.Join(root, givenPath))
			if err != nil && !errors.Is(err, fs.ErrNotExist) {
				t.Fatal(err)
			}
			blocks := append([]block{{path: givenPath, line: 1, text: string(given)}}, p.in("go")...)
			positions := token.NewFileSet()
			file, err := parser.ParseFile(positions, p.name, program(blocks, all), 0)
			if err != nil {
				t.Fatalf("%v\nMend the block. A body may be left out as { ... }.", err)
			}
			config := types.Config{Importer: all, Error: func(err error) {
				switch message := err.Error(); {
				case strings.Contains(message, "and not used"):
				case strings.Contains(message, "undefined: "):
					t.Errorf("%v\nMend the block, or declare the name in %s.", err, givenPath)
				default:
					t.Errorf("%v\nMend the block.", err)
				}
			}}
			_, _ = config.Check("page", positions, []*ast.File{file}, nil) // Error has had them all
		})
	}
}

// program returns Go blocks as a file that imports all: types and functions at the top, and
// the rest in a function, each block's scope inside the one before.
func program(blocks []block, all imports) string {
	var header, declarations, body strings.Builder
	for _, b := range blocks {
		b.text = strings.ReplaceAll(b.text, "{ ... }", "{ panic(0) }")
		body.WriteString("{\n")
		for _, s := range statementsOf(b) {
			to := &body
			switch s.first {
			case token.PACKAGE:
				continue
			case token.IMPORT:
				to = &header
			case token.FUNC, token.TYPE:
				to = &declarations
			}
			fmt.Fprintf(to, "//line %s:%d\n%s\n", b.path, s.line, s.text)
		}
	}
	explicit := header.String()
	for path := range all {
		if !strings.Contains(explicit, `"`+path+`"`) {
			fmt.Fprintf(&header, "import %q\n", path)
		}
	}
	return fmt.Sprintf("package page\n%s%s\nfunc _() (err error) {\n%s%s\nreturn\n}",
		&header, &declarations, &body, strings.Repeat("}\n", len(blocks)))
}

// statement is a statement or declaration that no other encloses.
type statement struct {
	first token.Token
	line  int
	text  string
}

func statementsOf(b block) (statements []statement) {
	file := token.NewFileSet().AddFile("", -1, len(b.text))
	var s scanner.Scanner
	s.Init(file, []byte(b.text), nil, 0)
	start, first, depth := token.NoPos, token.ILLEGAL, 0
	for pos, tok, literal := s.Scan(); tok != token.EOF; pos, tok, literal = s.Scan() {
		if start == token.NoPos {
			start, first = pos, tok
		}
		switch tok {
		case token.LPAREN, token.LBRACE, token.LBRACK:
			depth++
		case token.RPAREN, token.RBRACE, token.RBRACK:
			depth--
		case token.SEMICOLON:
			if depth == 0 && literal == "\n" {
				statements = append(statements, statement{first, b.line + file.Line(start) - 1, b.text[file.Offset(start):file.Offset(pos)]})
				start = token.NoPos
			}
		}
	}
	if start != token.NoPos { // unbalanced, which the parser will report
		statements = append(statements, statement{first, b.line + file.Line(start) - 1, b.text[file.Offset(start):]})
	}
	return statements
}
