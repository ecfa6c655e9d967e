package vet_test

import (
	"errors"
	"fmt"
	"go/ast"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/go/analysis/analysistest"
	"golang.org/x/tools/go/analysis/checker"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/vet"
	"github.com/cdr/cdr/vet/testdata/cases"
)

// TestAnalyzer loads its packages at once, since loading takes most of its time.
func TestAnalyzer(t *testing.T) {
	root, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	actions := map[string]*checker.Action{}
	for _, result := range analysistest.Run(t, root, vet.Analyzer, "./vet/testdata/cases", "./vet/testdata/calls", "./vet/testdata/bags") {
		actions[result.Action.Package.Name] = result.Action
	}
	t.Run("same verdicts", func(t *testing.T) { compareVerdicts(t, actions["cases"]) })
	t.Run("fixes", func(t *testing.T) { checkFixes(t, actions["calls"]) })
}

func checkFixes(t *testing.T, action *checker.Action) {
	source, files := readCalls(t), action.Package.Fset
	var got []string
	for _, d := range action.Diagnostics {
		for _, fix := range d.SuggestedFixes {
			edit := fix.TextEdits[0]
			start, end := files.Position(edit.Pos), files.Position(edit.End)
			line, _, _ := strings.Cut(source[start.Offset-start.Column+1:start.Offset]+string(edit.NewText)+source[end.Offset:], "//")
			got = append(got, strings.Join(strings.Fields(line), " "))
		}
	}
	want := []string{
		"A string `json:\"optinal\" cdr:\"key,optional\"`",
		"B, C []string `cdr:\"elem.bound=3,key\"`",
		"D string `cdr:\"name=frame_id\"`",
		"F []string `cdr:\"key,elem.bound=3\"`",
		"G string `cdr:\"key,bound=3\"`",
		"cdr.Unmarshal(data, &c, cdr.Int32)",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func readCalls(t *testing.T) string {
	source, err := os.ReadFile("testdata/calls/calls.go")
	if err != nil {
		t.Fatal(err)
	}
	return string(source)
}

// compareVerdicts wants, in each statement of the table, the reason that package cdr gave or no report.
func compareVerdicts(t *testing.T, action *checker.Action) {
	pkg := action.Package
	table := pkg.Syntax[0].Decls[1].(*ast.FuncDecl).Body.List
	verdicts := cases.Verdicts()
	if len(verdicts) != len(table)-3 {
		t.Fatalf("%d verdicts for %d statements", len(verdicts), len(table))
	}
	for line, verdict := range verdicts {
		statement := table[slices.IndexFunc(table, func(s ast.Stmt) bool { return pkg.Fset.Position(s.End()).Line >= line })]
		var reports []string
		for _, d := range action.Diagnostics {
			if statement.Pos() <= d.Pos && d.Pos < statement.End() {
				reports = append(reports, d.Message)
			}
		}
		agree := verdict == nil && len(reports) == 0
		if refusal, ok := errors.AsType[*cdr.Error](verdict); ok && errors.Is(verdict, cdr.ErrType) {
			agree = slices.ContainsFunc(reports, func(report string) bool { return strings.HasSuffix(report, refusal.Err.Error()) })
		}
		if !agree {
			t.Errorf("cases.go:%d: package cdr says %v\nthe analyzer says %q", line, verdict, reports)
		}
	}
}

// Under go vet, types come from export data and facts from files.
func TestAsVetTool(t *testing.T) {
	if testing.Short() {
		t.Skip("builds the command")
	}
	tool := filepath.Join(t.TempDir(), "cdrvet.exe")
	if out, err := exec.Command("go", "build", "-o", tool, "../cmd/cdrvet").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	out, err := exec.Command("go", "vet", "-vettool", tool, "./testdata/calls").CombinedOutput()
	if err == nil {
		t.Error("go vet succeeded")
	}
	for i, line := range strings.Split(readCalls(t), "\n") {
		reported := regexp.MustCompile(fmt.Sprintf(`calls\.go:%d:\d+: \S`, i+1)).Match(out)
		if reported != strings.Contains(line, "// want") {
			t.Errorf("calls.go:%d: reported is %v:\n%s", i+1, reported, out)
		}
	}
}
