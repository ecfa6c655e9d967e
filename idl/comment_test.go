package idl_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cdr/cdr/xtypes"
)

// docs returns the comments of a schema by the name that each is about.
func docs(s *xtypes.Schema) map[string]string {
	found := map[string]string{}
	add := func(name, doc string) {
		if doc != "" {
			found[name] = doc
		}
	}
	for _, t := range s.Types {
		add(t.Name, t.Doc)
		for _, m := range t.Members {
			add(m.Name, m.Doc)
		}
		for _, l := range t.Literals {
			add(l.Name, l.Doc)
		}
	}
	for _, c := range s.Constants {
		add(c.Name, c.Doc)
	}
	return found
}

func TestComments(t *testing.T) {
	type byName = map[string]string
	for _, test := range []struct {
		text string
		want byName
	}{
		{"// One.\n//\n// Two.\n@final struct S {};", byName{"S": "One.\n\nTwo."}},
		{"// A licence.\n\nstruct S {};", byName{}},
		{"/**\n * One.\n * Two.\n */\n\nstruct S {};", byName{"S": "One.\nTwo."}},
		{"// Far.\n\n/* Near. */ typedef long L;", byName{"L": "Near."}},
		{"struct S { // Of nothing.\n long a; ///< First.\n long b; /* Second. */ };", byName{"a": "First.", "b": "Second."}},
		{"struct S {\nlong a; // One,\n        // two.\n// Above.\nlong b; // After.\n};", byName{"a": "One,\ntwo.", "b": "Above.\nAfter."}},
		{"struct S { long a; //@key // The id.\n};", byName{"a": "The id."}},
		{"enum E {\n// First.\n@value(1) A,\nB, // Second.\nC // Third.\n};", byName{"A": "First.", "B": "Second.", "C": "Third."}},
		{"union U switch (long) {\n// One.\ncase 1: long a;\ncase 2:\n// Two.\nlong b; };", byName{"a": "One.", "b": "Two."}},
		{"const long N = 1; // Count.\n#define X\n", byName{"N": "Count."}},
		{`@verbatim (language="comment", text=" One." "\n" " \"Two\" \x") struct S {};`, byName{"S": "One.\n\"Two\" \\x"}},
		{`@verbatim (language="c++", text="#include <x>") struct S {};`, byName{}},
		{"// C:\\\n\n// +--\\\n// Drawn.\nstruct S {};", byName{"S": "+--\\\nDrawn."}},
	} {
		for _, text := range []string{test.text, "\uFEFF" + strings.ReplaceAll(test.text, "\n", "\r\n")} {
			if diff := cmp.Diff(test.want, docs(parse(t, text))); diff != "" {
				t.Errorf("%q (-want +got):\n%s", text, diff)
			}
		}
	}
}
