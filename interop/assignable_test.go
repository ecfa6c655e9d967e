package interop

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/cdr/cdr/idl"
	"github.com/cdr/cdr/internal/testkit/randtype"
	"github.com/cdr/cdr/xtypes"
)

// matchInCyclone reports, for each reader and writer type that text declares, whether
// live endpoints match when the writer uses the given encoding.
func matchInCyclone(t *testing.T, text string, pairs [][2]*xtypes.Type, written xtypes.Representation) []bool {
	t.Helper()
	require(t, "cc")
	dir := compileTypes(t, text)
	var table strings.Builder
	for _, pair := range pairs {
		fmt.Fprintf(&table, "{&%s_desc, &%s_desc},\n", nameInC(pair[0]), nameInC(pair[1]))
	}
	if err := os.WriteFile(filepath.Join(dir, "pairs.h"), []byte(table.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	program := filepath.Join(dir, "assignable")
	run(t, "testdata", "", "cc", "-I", dir, "-o", program, "assignable.c", filepath.Join(dir, "types.c"), "-lddsc")
	var matches []bool
	for line := range strings.Lines(run(t, dir, "", program, strconv.Itoa(int(written)))) {
		matches = append(matches, line == "1\n")
	}
	if len(matches) != len(pairs) {
		t.Fatalf("%d answers for %d pairs", len(matches), len(pairs))
	}
	return matches
}

func match(d xtypes.Dialect, pair [2]*xtypes.Type, written xtypes.Representation) error {
	return xtypes.Match(xtypes.Endpoint{Type: pair[0], Dialect: d}, xtypes.Endpoint{Type: pair[1], Dialect: d, Representation: written})
}

func TestReadersOfXCDR1(t *testing.T) {
	d := installedCyclone(t)
	var types []*xtypes.Type
	var pairs [][2]*xtypes.Type
	for seed := range uint64(60) {
		typ := randtype.New(seed, compiledBy(d)&^(randtype.Recursion|randtype.Inheritance)).Type()
		types, pairs = append(types, typ), append(pairs, [2]*xtypes.Type{typ, typ})
	}
	compareMatches(t, d, types, pairs, xtypes.XCDR1)
}

// The pairs that Cyclone decides otherwise are explained in docs/types.md.
func TestAssignableAgainstLiveEndpoints(t *testing.T) {
	d := installedCyclone(t)
	type example struct {
		Name, Reader, Writer              string
		NotCompiledBy, DecidedOtherwiseBy []string
	}
	var examples []example
	data, err := os.ReadFile("../xtypes/testdata/assignable.json")
	if err == nil {
		err = json.Unmarshal(data, &examples)
	}
	if err != nil {
		t.Fatal(err)
	}
	examples = slices.DeleteFunc(examples, func(e example) bool { return slices.Contains(e.NotCompiledBy, d.String()) })
	var text strings.Builder
	for i, e := range examples {
		fmt.Fprintf(&text, "module r%d { %s };\nmodule w%[1]d { %[3]s };\n", i, e.Reader, e.Writer)
	}
	schema, err := idl.Parse("pairs.idl", []byte(text.String()))
	if err != nil {
		t.Fatal(err)
	}
	pairs := make([][2]*xtypes.Type, len(examples))
	for i := range pairs {
		pairs[i] = [2]*xtypes.Type{schema.Lookup(fmt.Sprintf("r%d::T", i)), schema.Lookup(fmt.Sprintf("w%d::T", i))}
	}
	for i, matched := range matchInCyclone(t, text.String(), pairs, xtypes.XCDR2) {
		err := match(d, pairs[i], xtypes.XCDR2)
		if differs := matched != (err == nil); differs != slices.Contains(examples[i].DecidedOtherwiseBy, d.String()) {
			t.Errorf("%s: %v matches: %t; Match: %v", examples[i].Name, d, matched, err)
		}
	}
}

func TestAssignableOfEvolvedTypes(t *testing.T) {
	// Cyclone 11 overflows its stack on two versions of a struct that is its own
	// member, and 0.10 crashes on some derived structs.
	d := installedCyclone(t)
	features := compiledBy(d) &^ randtype.Recursion
	if d == xtypes.Cyclone010 {
		features &^= randtype.Inheritance
	}
	var types []*xtypes.Type
	var pairs [][2]*xtypes.Type
	for seed := range uint64(60) {
		g := randtype.New(seed, features)
		old := g.Type()
		for _, part := range old.Reachable() {
			for _, m := range part.Members {
				slices.Sort(m.Labels) // Cyclone overlooks labels that are out of order.
			}
		}
		next := g.Evolve(old)
		if seed%2 == 0 {
			changeOnePrimitive(next)
		}
		types, pairs = append(types, old, next), append(pairs, [2]*xtypes.Type{old, next}, [2]*xtypes.Type{next, old})
	}
	compareMatches(t, d, types, pairs, xtypes.XCDR2)
}

func compareMatches(t *testing.T, d xtypes.Dialect, types []*xtypes.Type, pairs [][2]*xtypes.Type, written xtypes.Representation) {
	t.Helper()
	text, err := idl.FormatAll(types)
	if err != nil {
		t.Fatal(err)
	}
	matches := matchInCyclone(t, text, pairs, written)
	if !slices.Contains(matches, true) || !slices.Contains(matches, false) {
		t.Errorf("all pairs have one answer: %v", matches)
	}
	for i, matched := range matches {
		if err := match(d, pairs[i], written); matched != (err == nil) {
			both, _ := idl.FormatAll(slices.Compact(pairs[i][:]))
			t.Errorf("%v: Cyclone matches: %t; Match: %v\n%s", pairs[i], matched, err, both)
		}
	}
}

// changeOnePrimitive changes the type of the deepest boolean or char member, if there is one.
func changeOnePrimitive(root *xtypes.Type) {
	for _, part := range slices.Backward(root.Reachable()) {
		for i, m := range part.Members {
			if m.Type.Kind == xtypes.Bool || m.Type.Kind == xtypes.Char {
				part.Members[i].Type = &xtypes.Type{Kind: xtypes.Int16}
				return
			}
		}
	}
}
