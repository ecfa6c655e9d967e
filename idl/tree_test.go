package idl_test

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cdr/cdr/idl"
	"github.com/cdr/cdr/internal/testkit"
)

func TestParseFiles(t *testing.T) {
	type texts = map[string]string
	for _, test := range []struct {
		name        string
		files       texts
		want, fault string
	}{
		{"a shared file", texts{
			"a.idl": "#include \"lib/c.idl\"\nstruct A { C c; };", "b.idl": "#include <lib/c.idl>\nstruct B { sequence<C> c; };",
			"far/lib/c.idl": "struct C {};",
		}, "[C A B]", ""},
		{"one guard in two files", texts{
			"a.idl": "#ifndef G\n#define G\nstruct A {};\n#endif", "b.idl": "#ifndef G\n#define G\nstruct B {};\n#endif",
			"c.idl": "#include \"a.idl\"\n#include \"b.idl\"",
		}, "[A B]", ""},
		{"a fragment", texts{"a.idl": "struct A { long a[N]; };", "b.idl": "#define N 2\nmodule m {\n#include \"a.idl\"\n};"}, "[m::A]", ""},
		{"one macro in two files", texts{
			"a.idl": "#define BIG\nstruct A {};", "b.idl": "#ifdef BIG\nstruct Big {};\n#else\nstruct Small {};\n#endif",
		}, "[A Small]", ""},
		{"a nearer name in another file", texts{
			"a.idl": "module m { const long N = 1; };",
			"b.idl": "const long N = 2; module m { typedef long T[N]; };",
		}, "[m::T[2]]", ""},
		{"a macro from an include", texts{
			"a.idl": "#define N 3", "b.idl": "#include \"a.idl\"", "c.idl": "#include \"b.idl\"\ntypedef long T[N];",
			"d.idl": "const long N = 4; typedef long U[N];",
		}, "[T[3] U[4]]", ""},
		{"a missing include", texts{"a.idl": "struct A {};", "b.idl": "struct B { A a; };"}, "[A]", "b.idl:1:12: unknown type A"},
		{"a fault among many", texts{
			"a.idl": "struct A {};", "b.idl": "struct B {};", "c.idl": "struct C {", "d.idl": "struct D {};", "e.idl": "struct E {};",
		}, "[A B D E]", "c.idl:1:"},
		{"two candidates", texts{"a.idl": "#include \"c.idl\"", "x/c.idl": "struct X {};", "y/c.idl": "struct Y {};"}, "[X Y]", "it may be"},
		{"two constants", texts{"a.idl": "const long N = 1;", "b.idl": "const long N = 2;"}, "[]", "b.idl:1:12: N differs from"},
	} {
		dir := testkit.Tree(t, test.files)
		var paths []string
		for _, name := range slices.Sorted(maps.Keys(test.files)) {
			paths = append(paths, filepath.Join(dir, name))
		}
		schema, err := idl.ParseFiles(paths)
		var names []string
		for _, typ := range schema.Types {
			name := typ.Name
			if typ.Elem != nil {
				name += fmt.Sprint(typ.Elem.Dims)
			}
			names = append(names, name)
		}
		if got := fmt.Sprint(names); got != test.want || (err == nil) != (test.fault == "") || !strings.Contains(fmt.Sprint(err), test.fault) {
			t.Errorf("%s: got %s, %v; want %s, %s", test.name, got, err, test.want, test.fault)
		}
		for _, typ := range schema.Reachable() {
			if typ.Name != "" && schema.Lookup(typ.Name) != typ {
				t.Errorf("%s: there is a second %v", test.name, typ)
			}
		}
	}
}
