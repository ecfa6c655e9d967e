package interop

import (
	"encoding/hex"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cdr/cdr/idl"
	"github.com/cdr/cdr/internal/testkit/randtype"
	"github.com/cdr/cdr/xtypes"
)

// installedCyclone returns the dialect of the idlc on the path. What follows 11.0 still
// gives that as its version, so the ids of a union's cases tell the two apart.
func installedCyclone(t *testing.T) xtypes.Dialect {
	t.Helper()
	require(t, "idlc")
	if strings.Contains(run(t, "", "", "idlc", "-v"), ") 0.10.") {
		return xtypes.Cyclone010
	}
	const text = "@final union U switch (long) { case 1: %s long a; };"
	if maps.Equal(typeMacros(t, fmt.Sprintf(text, "")), typeMacros(t, fmt.Sprintf(text, "@id(0)"))) {
		return xtypes.Cyclone110
	}
	return xtypes.Cyclone
}

// compiledBy returns the features that a dialect's idlc handles.
func compiledBy(d xtypes.Dialect) randtype.Features {
	features := randtype.Cyclone | randtype.UnnamedArrays
	if d != xtypes.Cyclone010 {
		features |= randtype.WideChars | randtype.WideStrings
	}
	if d == xtypes.Cyclone {
		features |= randtype.Recursion | randtype.MutableUnions | randtype.NegativeEnums
	}
	return features
}

// compileTypes runs idlc on text, and returns the folder that holds types.c and types.h.
func compileTypes(t *testing.T, text string) string {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "types.idl"), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	run(t, dir, "", "idlc", "types.idl")
	return dir
}

func nameInC(typ *xtypes.Type) string { return strings.ReplaceAll(typ.Name, "::", "_") }

// typeMacros returns the type metadata that idlc makes of text, in hex, by macro.
func typeMacros(t *testing.T, text string) map[string]string {
	t.Helper()
	source, err := os.ReadFile(filepath.Join(compileTypes(t, text), "types.c"))
	if err != nil {
		t.Fatal(err)
	}
	macros, digits := map[string]string{}, strings.NewReplacer("0x", "", ",", "", " ", "", "\\\n", "")
	for _, m := range regexp.MustCompile(`#define (TYPE_\w+) \([^)]*\)\{([^}]*)\}`).FindAllStringSubmatch(string(source), -1) {
		macros[m[1]] = digits.Replace(m[2])
	}
	return macros
}

// compareWithIdlc checks the metadata of each type against what idlc makes of text.
func compareWithIdlc(t *testing.T, text string, types []*xtypes.Type) {
	t.Helper()
	d, macros := installedCyclone(t), typeMacros(t, text)
	for _, typ := range types {
		for macro, serialize := range map[string]func(*xtypes.Type) ([]byte, error){
			"TYPE_INFO_CDR_": d.TypeInformation, "TYPE_MAP_CDR_": d.TypeMapping,
		} {
			got, err := serialize(typ)
			if diff := cmp.Diff(macros[macro+nameInC(typ)], hex.EncodeToString(got)); err != nil || diff != "" {
				declaration, _ := idl.Format(typ)
				t.Fatalf("%s%v: %v (-idlc +ours):\n%s\n%s", macro, typ, err, diff, declaration)
			}
		}
	}
}

func TestTypeObjectsOfRandomTypes(t *testing.T) {
	features := compiledBy(installedCyclone(t))
	var types []*xtypes.Type
	for seed := range uint64(150) {
		types = append(types, randtype.New(seed, features).Type())
	}
	text, err := idl.FormatAll(types)
	if err != nil {
		t.Fatal(err)
	}
	compareWithIdlc(t, text, types)
}

// The vectors have no annotation that only describes a member.
func TestTypeObjectsOfAnnotations(t *testing.T) {
	require(t, "idlc")
	const text = `
		@final struct Ranges {
			@range(min=-5, max=7) short small;
			@max(3000000000) unsigned long beyond_int32;
			@max(5000000000) long long beyond_uint32;
			@max(18446744073709551615) unsigned long long beyond_int64;
			@min(-0.1) @unit("m/s") float rounded;
			@max(1e300) double large;
		};
		@mutable @autoid(HASH) struct Constructs {
			@hashid("other") @try_construct(TRIM) string<4> trimmed;
			@hashid @try_construct(USE_DEFAULT) sequence<long, 300> replaced;
			@external long matrix[2][256];
		};`
	schema, err := idl.Parse("annotations.idl", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	compareWithIdlc(t, text, schema.Types)
}
