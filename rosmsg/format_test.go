package rosmsg_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/cdr/cdr/internal/testkit/vectors"
	"github.com/cdr/cdr/rosmsg"
	"github.com/cdr/cdr/xtypes"
)

func TestFormatGivesTheRecordedText(t *testing.T) {
	// Writers order the sections differently.
	sections := func(text string) []string { return strings.Split("\n"+strings.TrimSpace(text), separator) }
	anyOrder := cmpopts.SortSlices(strings.Compare)
	for _, line := range vectors.ROSLines(t) {
		s := parse(t, line.Type, line.Schema)
		got, err := rosmsg.Format(s.Root, s.Constants...)
		if err != nil {
			t.Fatal(err)
		}
		want := strings.ReplaceAll("\n"+line.Schema, "\nchar", "\nuint8")
		if diff := cmp.Diff(sections(want), sections(got), anyOrder); diff != "" {
			t.Errorf("%s (-want +got):\n%s", line.Type, diff)
		}
	}
}

func TestFormatOfServicesAndActions(t *testing.T) {
	for name, want := range map[string]string{"p/srv/S": addTwoInts, "p/action/A": fibonacci, "p/srv/Empty": "---\n"} {
		text, err := rosmsg.Format(parse(t, name, want).Root)
		if got, _, _ := strings.Cut(text, separator[1:]); got != want {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, want)
		}
	}
}

// checkReadsBack returns an error unless the text of typ describes typ.
func checkReadsBack(typ *xtypes.Type, constants ...xtypes.Constant) error {
	text, err := rosmsg.Format(typ, constants...)
	if err != nil {
		return err
	}
	back, err := rosmsg.Parse(typ.Name, []byte(text))
	if err != nil {
		return fmt.Errorf("%w in:\n%s", err, text)
	}
	// Comparing type by type stays linear where types are shared.
	for _, want := range typ.Reachable() {
		if got := back.Lookup(want.Name); want.Name != "" && (got == nil || outline(got) != outline(want)) {
			return fmt.Errorf("%v changed in:\n%s", want, text)
		}
	}
	return nil
}

func TestRandomDefaultsReadBack(t *testing.T) {
	texts := rapid.SliceOf(rapid.StringMatching(`([ #=,"'\[\]\\aé]*[ #"'a])?`))
	rapid.Check(t, func(t *rapid.T) {
		var list xtypes.Value
		for _, text := range texts.Draw(t, "texts") {
			list.Elems = append(list.Elems, xtypes.Value{Text: text})
		}
		typ := &xtypes.Type{Kind: xtypes.Struct, Name: "p::msg::T", Members: []xtypes.Member{
			{Name: "a", ID: 0, Type: &xtypes.Type{Kind: xtypes.Sequence, Elem: &xtypes.Type{Kind: xtypes.String}}, Default: &list},
			{Name: "b", ID: 1, Type: &xtypes.Type{Kind: xtypes.Float32}, Default: &xtypes.Value{Float: float64(rapid.Float32().Draw(t, "b"))}},
			{Name: "c", ID: 2, Type: &xtypes.Type{Kind: xtypes.Uint64}, Default: &xtypes.Value{Int: rapid.Int64().Draw(t, "c")}},
		}}
		if err := checkReadsBack(typ); err != nil {
			t.Fatal(err)
		}
	})
}

func FuzzParse(f *testing.F) {
	for _, test := range append(fieldTests, errorTests...) {
		f.Add("p/msg/T", test.text)
	}
	f.Add("p/srv/S_Event", addTwoInts)
	f.Add("p/action/A", fibonacci)
	f.Add("p/T0", chain(3, "Next a\nNext[<=2] b"))
	f.Add("p/msg/T", rosIDL)
	f.Fuzz(func(t *testing.T, name, text string) {
		if typ, err := rosmsg.ParseRecord(name, "ros2idl", text); err == nil {
			if err := typ.Validate(); err != nil {
				t.Fatal(err)
			}
		}
		s, err := rosmsg.Parse(name, []byte(text))
		if err != nil {
			if e, ok := errors.AsType[*rosmsg.Error](err); ok && (e.Line < 1 || e.Column < 1) {
				t.Fatalf("no position: %v", err)
			}
			return
		}
		if err := s.Root.Validate(); err != nil {
			t.Fatal(err)
		}
		// A bare default may end in a backslash, and a type may be in no package.
		if _, err := rosmsg.Format(s.Root, s.Constants...); err != nil {
			return
		}
		if err := checkReadsBack(s.Root, s.Constants...); err != nil {
			t.Fatal(err)
		}
	})
}
