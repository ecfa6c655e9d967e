package interop

import (
	"encoding/hex"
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

// cycloneSeries returns "0.10" or "11" for the idlc on the path. Their TypeObjects
// and matching rules differ, and what other versions do is not known.
func cycloneSeries(t *testing.T) string {
	t.Helper()
	require(t, "idlc")
	version := run(t, "", "", "idlc", "-v")
	found := regexp.MustCompile(`\) (0\.10|11)\.`).FindStringSubmatch(version)
	if found == nil {
		t.Skipf("no expectations for %s", version)
	}
	return found[1]
}

// describedAlike returns the features that a series describes as we do.
func describedAlike(series string) randtype.Features {
	if series == "0.10" {
		return randtype.CycloneTypeObjects | randtype.UnnamedArrays
	}
	return randtype.Cyclone | randtype.Recursion | randtype.WideChars | randtype.WideStrings |
		randtype.MutableUnions | randtype.NegativeEnums | randtype.UnnamedArrays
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

// compareWithIdlc checks the metadata of each type against what idlc makes of text.
func compareWithIdlc(t *testing.T, text string, types []*xtypes.Type) {
	t.Helper()
	source, err := os.ReadFile(filepath.Join(compileTypes(t, text), "types.c"))
	if err != nil {
		t.Fatal(err)
	}
	macros, digits := map[string]string{}, strings.NewReplacer("0x", "", ",", "", " ", "", "\\\n", "")
	for _, m := range regexp.MustCompile(`#define (TYPE_\w+) \([^)]*\)\{([^}]*)\}`).FindAllStringSubmatch(string(source), -1) {
		macros[m[1]] = digits.Replace(m[2])
	}
	for _, typ := range types {
		for macro, serialize := range map[string]func() ([]byte, error){
			"TYPE_INFO_CDR_": typ.TypeInformation, "TYPE_MAP_CDR_": typ.TypeMapping,
		} {
			got, err := serialize()
			if diff := cmp.Diff(macros[macro+nameInC(typ)], hex.EncodeToString(got)); err != nil || diff != "" {
				declaration, _ := idl.Format(typ)
				t.Fatalf("%s%v: %v (-idlc +ours):\n%s\n%s", macro, typ, err, diff, declaration)
			}
		}
	}
}

func TestTypeObjectsOfRandomTypes(t *testing.T) {
	features := describedAlike(cycloneSeries(t))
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
	cycloneSeries(t)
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
