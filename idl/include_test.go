package idl_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/cdr/cdr/idl"
)

func writeTree(t *testing.T, files map[string]string) string {
	t.Helper()
	tree, dir := fstest.MapFS{}, t.TempDir()
	for name, text := range files {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	if err := os.CopyFS(dir, tree); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestIncludes(t *testing.T) {
	dir := writeTree(t, map[string]string{
		"app/main.idl":    "#include \"near.idl\"\n#include <far/lib.idl>\n#include \"../app/near.idl\"\n#include \"empty.idl\"\nstruct Main {};",
		"app/near.idl":    "#include \"main.idl\"\nstruct Near {};",
		"app/empty.idl":   "",
		"inc/near.idl":    "struct Hidden {};",
		"inc/far/lib.idl": "#ifndef LIB\n#define LIB\n#include \"lib.idl\"\n#ifdef EXTRA\nstruct EXTRA {};\n#endif\n#endif",
		"twice.idl":       "module a {\n#include \"inc/near.idl\"\n#include \"once.idl\"\n};\nmodule b {\n#include \"inc/near.idl\"\n#include \"once.idl\"\n};",
		"once.idl":        "#pragma once\nstruct Once {};",
		"p/msg/A.idl":     "#include \"q/msg/B.idl\"\nstruct A {};",
		"q/msg/B.idl":     "struct B {};",
	})
	for file, want := range map[string]string{
		"app/main.idl": "[Near Lib Main]",
		"twice.idl":    "[a::Hidden a::Once b::Hidden]",
		"p/msg/A.idl":  "[B A]",
	} {
		schema, err := idl.ParseFile(filepath.Join(dir, file), idl.IncludeDirs(filepath.Join(dir, "inc")), idl.Define("EXTRA", "Lib"))
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(schema.Types); got != want {
			t.Errorf("%s declares %s, want %s", file, got, want)
		}
	}
}

func TestIncludeFaults(t *testing.T) {
	dir := writeTree(t, map[string]string{
		"outside.idl":      "struct Outside {};",
		"inc/bad.idl":      "\n  oops",
		"inc/large.idl":    strings.Repeat(" ", 5000),
		"inc/folder/a.idl": "",
	})
	t.Chdir(dir)
	inc := []idl.Option{idl.IncludeDirs("inc"), idl.MaxSize(4000)}
	for _, tc := range []struct {
		path string
		opts []idl.Option
		want string
	}{
		{"outside.idl", nil, "cannot find"},
		{filepath.Join(dir, "outside.idl"), nil, "leaves the include folders"},
		{"../outside.idl", inc, "leaves the include folders"},
		{`folder\..\..\outside.idl`, inc, "leaves the include folders"},
		{"folder", inc, "not a regular file"},
		{"large.idl", inc, "idl.MaxSize"},
		{"bad.idl", inc, "bad.idl:2:3"},
	} {
		_, err := idl.Parse("test.idl", []byte(`#include "`+tc.path+`"`), tc.opts...)
		if err == nil || !strings.Contains(err.Error(), tc.want) {
			t.Errorf("%s: got %v, want %q", tc.path, err, tc.want)
		}
	}
	if _, err := idl.ParseFile("inc/large.idl", idl.MaxSize(4999)); err == nil {
		t.Error("a file over the limit was read")
	}
}
