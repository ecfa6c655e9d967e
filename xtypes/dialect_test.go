package xtypes_test

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/cdr/cdr/idl"
	"github.com/cdr/cdr/internal/testkit/vectors"
	"github.com/cdr/cdr/xtypes"
)

func TestDocsHaveTheTableOfDifferences(t *testing.T) {
	tables := map[xtypes.Subject]string{}
	for _, row := range xtypes.Departures() {
		var names []string
		for _, d := range row.Dialects {
			names = append(names, d.String())
		}
		tables[row.Subject] += fmt.Sprintf("| `%s` | %s | %s | %s |\n", row.Difference, row.Standard, strings.Join(names, ", "), row.Vendor)
	}
	page := strings.ReplaceAll(string(must(os.ReadFile("../docs/compatibility.md"))(t)), "\r", "")
	for subject, rows := range tables {
		want := fmt.Sprintf("| in %s | with no dialect | but for | it is |\n| --- | --- | --- | --- |\n%s\n", subject, rows)
		if !strings.Contains(page, want) {
			t.Errorf("docs/compatibility.md lacks this table:\n%s", want)
		}
	}
}

func TestDialectNames(t *testing.T) {
	for _, d := range xtypes.Dialects() {
		equal(t, "dialect", d, must(xtypes.ParseDialect(strings.ToUpper(d.String())))(t))
	}
	_, err := xtypes.ParseDialect("")
	wantError(t, err, "use one of cyclone, cyclone-0.10, fastdds")
}

func TestCyclone010Vectors(t *testing.T) {
	checked := 0
	for _, v := range typeVectors(t) {
		if slices.Contains(v.Producers, "cyclone-0.10.2") {
			equal(t, v.Name+" TypeInformation", v.Information, must(xtypes.Cyclone010.TypeInformation(v.declared))(t))
			equal(t, v.Name+" type mapping", v.Mapping, must(xtypes.Cyclone010.TypeMapping(v.declared))(t))
			checked++
		}
	}
	equal(t, "some were checked", true, checked > 0)
}

func TestFastDDSVectors(t *testing.T) {
	schemas := map[string]*xtypes.Schema{"fastdds": must(idl.ParseFile("testdata/fastdds.idl"))(t)}
	for line := range strings.Lines(string(must(os.ReadFile("testdata/fastdds.jsonl"))(t))) {
		var v struct {
			typeVector
			Group string
		}
		if err := json.Unmarshal([]byte(line), &v); err != nil {
			t.Fatal(err)
		}
		if schemas[v.Group] == nil {
			schemas[v.Group] = must(idl.Parse(v.Group, vectors.IDL(t, v.Group)))(t)
		}
		typ := schemas[v.Group].Lookup(v.Name)
		equal(t, v.Name+" minimal identifier", v.MinimalID, must(xtypes.FastDDS.TypeIdentifier(typ, xtypes.Minimal))(t))
		equal(t, v.Name+" complete identifier", v.CompleteID, must(xtypes.FastDDS.TypeIdentifier(typ, xtypes.Complete))(t))

		received := must(xtypes.FromTypeObjects(v.CompleteID, must(xtypes.FastDDS.TypeObjects(typ, xtypes.Complete))(t)))(t)
		equal(t, v.Name+" as received", v.CompleteID, must(xtypes.FastDDS.TypeIdentifier(received, xtypes.Complete))(t))
		if v.Information != nil {
			_, complete, err := xtypes.ParseTypeInformation(v.Information)
			equal(t, v.Name+" as announced", v.CompleteID, must(complete.ID, err)(t))
		}
	}
}

func TestATypeNamesItsDialect(t *testing.T) {
	typ := parse(t, "struct P { uint8 a; }; struct T { sequence<P> v; };")
	standard := must(typ.TypeInformation())(t)
	fast := must(xtypes.FastDDS.TypeInformation(typ))(t)
	equal(t, "the dialects differ", false, slices.Equal(standard, fast))

	typ.Members[0].Type.Elem.Dialect = xtypes.FastDDS
	equal(t, "named by a part", fast, must(typ.TypeInformation())(t))
	equal(t, "named by the call", standard, must(xtypes.Cyclone.TypeInformation(typ))(t))

	typ.Dialect = xtypes.Cyclone010
	_, err := typ.TypeInformation()
	wantError(t, err, "T has the dialect cyclone-0.10 and P has fastdds")
}
