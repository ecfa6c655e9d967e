package main

import (
	"os"
	"strings"
	"testing"

	"github.com/cdr/cdr/internal/testkit"
)

func TestGen(t *testing.T) {
	t.Chdir(testkit.Tree(t, map[string]string{
		"idl/place.idl":   "module geo { struct Place { double east; }; };",
		"idl/truck.idl":   "#include \"place.idl\"\nstruct Truck { geo::Place at; };",
		"idl/depot.idl":   "#include \"place.idl\"\nstruct Depot { geo::Place gate; };",
		"ws/p/msg/A.msg":  "int8 a",
		"ws/p/msg/B.msg":  "A a",
		"bad/p/msg/A.msg": "int8",
		"bad/p/msg/B.msg": "int8 b",
		"mine.go":         "package mine",
	}))
	for _, test := range []struct {
		args, file string
		code       int
		once       []string // in the file, or else in what is printed
	}{
		{"-s idl/truck.idl -s idl/depot.idl -p fleet", "", 0, []string{"type Truck ", "type Depot ", "type Place "}},
		{"-s idl/truck.idl -s idl/depot.idl -p fleet -t Place", "", 0, []string{"\ntype "}},
		{"-s ws/p/msg/A.msg -s ws/p/msg/B.msg -p p", "", 0, []string{"type A ", "type B "}},
		{"-s idl/place.idl -p p --dialect fastdds -o new.go", "new.go", 0, []string{
			"// Flags: --dialect fastdds --package p --schema place.idl\n", "appendable,dialect=fastdds,name=geo::Place",
		}},
		{"-s idl/place.idl -p p -o mine.go", "mine.go", exitTrouble, []string{"package mine"}},
		{"ws idl --output-dir out --import-path a.b/out", "out/p/types_gen.go", 0, []string{"// Flags: --import-path a.b/out\n", "type B "}},
		{"bad --output-dir part --import-path a.b/part", "", exitTrouble, []string{"A.msg:1:", "was written to part"}},
		{"ws --output-dir out", "", exitTrouble, []string{"--import-path"}},
		{"ws --output-dir out --import-path a.b/out -t A", "", exitTrouble, []string{"--type is for one file"}},
		{"idl/place.idl", "", exitTrouble, []string{"--schema"}},
	} {
		got := command("", strings.Fields("gen "+test.args)...)
		text := got.out + got.err
		if test.file != "" {
			content, _ := os.ReadFile(test.file)
			text = string(content)
		}
		for _, want := range test.once {
			if got.code != test.code || strings.Count(text, want) != 1 {
				t.Errorf("%s: got status %d, want %d and one %q in:\n%s", test.args, got.code, test.code, want, text)
			}
		}
	}
}
