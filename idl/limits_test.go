package idl_test

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/cdr/cdr/idl"
	"github.com/cdr/cdr/xtypes"
)

// numbered repeats a text, with $i counting from 1 and $p from 0.
func numbered(n int, format string) string {
	var b strings.Builder
	for i := range n {
		b.WriteString(strings.NewReplacer("$i", fmt.Sprint(i+1), "$p", fmt.Sprint(i)).Replace(format))
	}
	return b.String()
}

type amplifier struct{ name, text, want string }

// amplifiers are short texts that ask for much time, memory or stack.
func amplifiers() []amplifier {
	const deep = 5000
	long, brackets := strings.Repeat("x", 100_000), strings.Repeat("(", 100_000)
	return []amplifier{
		{"modules", strings.Repeat("module m {", deep), "idl.MaxDepth"},
		{"structs", strings.Repeat("struct S {", deep), "idl.MaxDepth"},
		{"templates", "typedef " + strings.Repeat("sequence<", deep), "idl.MaxDepth"},
		{"parentheses", "const long N = " + strings.Repeat("(", deep), "idl.MaxDepth"},
		{"signs", "#if " + strings.Repeat("-!", deep), "idl.MaxDepth"},
		{"macro chain", numbered(deep, "#define M$p M$i\n") + "M0", "idl.MaxDepth"},
		{"include cycle", `#include "cycle.idl"`, "idl.MaxDepth"},
		{"typedef chain", "typedef long T0;" + numbered(deep, "typedef T$p T$i;"), "deeper than the limit"},
		{"base chain", "struct T0 {};" + numbered(deep, "struct T$i : T$p {};"), "deeper than the limit"},
		{"member chain", "struct T0 {};" + numbered(deep, "struct T$i { T$p a, b; };"), "deeper than the limit"},
		{"macro doubling", numbered(60, "#define M$p M$i M$i\n") + "M0", "idl.MaxSize"},
		{"empty macro doubling", numbered(60, "#define M$p M$i M$i\n") + "#define M60\nM0", "idl.MaxSize"},
		{"include doubling", `#include "0.idl"`, "idl.MaxSize"},
		{"quoted value", `struct S { @default("` + brackets + `") sequence<long> a; };`, "idl.MaxSize"},
		{"annotation", "@vendor" + brackets, "idl.MaxSize"},
		{"comment annotation", "struct S { long a; //@id(" + brackets + ")", "idl.MaxSize"},
		{"directive", "#pragma vendor " + brackets, "idl.MaxSize"},
		{"macro bodies", numbered(3, "#define M$i "+brackets[:50_000]+"\n"), "idl.MaxSize"},
		{"key lists", numbered(3, "#pragma keylist "+brackets[:50_000]+"\n"), "idl.MaxSize"},
		{"long scope", "module " + long + "{" + numbered(deep, "struct T$i {};"), "idl.MaxSize"},
		{"long constant", `const string S = "` + long + `";` + numbered(deep, "const string S$i = S;"), "idl.MaxSize"},
		{"long default", `@default("` + long + `") typedef string T; struct S { T a` + numbered(deep, ",a$i") + ";};", "idl.MaxSize"},
		{"list default", `struct S { @default("(` + strings.Repeat("1,", deep) + `)") sequence<long> a` + numbered(deep, ",a$i") + ";};", "idl.MaxSize"},
		{"wide base", "struct B {" + numbered(deep, "long m$i;") + "};" + numbered(deep, "struct T$i : B {};"), "idl.MaxSize"},
		{"typedef uses", "typedef long T0;" + numbered(990, "typedef T$p T$i;") + "struct S { T990 a" + numbered(20*deep, ",a$i") + ";};", "idl.MaxSize"},
		{"template uses", "struct S {" + strings.Repeat("sequence<", 200) + "long" + strings.Repeat(">", 200) + " a" + numbered(20*deep, ",a$i") + ";};", "idl.MaxSize"},
	}
}

func amplifierSources() idl.Option {
	sources := map[string][]byte{"cycle.idl": []byte("module m {\n#include \"cycle.idl\"\n};"), "60.idl": nil}
	for i := range 60 {
		sources[fmt.Sprint(i, ".idl")] = fmt.Appendf(nil, "module a {\n#include \"%d.idl\"\n}; module b {\n#include \"%[1]d.idl\"\n};", i+1)
	}
	return idl.Sources(sources)
}

func TestAmplifiersAreRefused(t *testing.T) {
	for _, tc := range amplifiers() {
		if _, err := idl.Parse("test.idl", []byte(tc.text), amplifierSources()); !errors.Is(err, xtypes.ErrLimit) || !strings.Contains(err.Error(), tc.want) {
			t.Errorf("%s: got %.200v, want %q", tc.name, err, tc.want)
		}
	}
}

func TestLimitsCanBeRaised(t *testing.T) {
	const levels = idl.DefaultMaxDepth + 10
	parse(t, strings.Repeat("module m {", levels)+strings.Repeat("};", levels), idl.MaxDepth(2*levels))
	parse(t, "//"+strings.Repeat(" ", idl.DefaultMaxSize), idl.MaxSize(2*idl.DefaultMaxSize))
}

func BenchmarkRefusal(b *testing.B) {
	for _, tc := range amplifiers() {
		text, sources := []byte(tc.text), amplifierSources()
		b.Run(tc.name, func(b *testing.B) {
			for b.Loop() {
				if _, err := idl.Parse("test.idl", text, sources); err == nil {
					b.Fatal("accepted")
				}
			}
		})
	}
}

func BenchmarkScaling(b *testing.B) {
	for _, n := range []int{100, 1000, 10000} {
		text := numbered(n, "module m { enum E$i { A$i, B$i }; @mutable struct S$i { @key long id; E$i e; sequence<double, 4> v; }; };\n")
		b.Run(fmt.Sprint("Parse/", n), func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			b.ReportAllocs()
			for b.Loop() {
				parse(b, text)
			}
		})
		b.Run(fmt.Sprint("Format/", n), func(b *testing.B) {
			types := parse(b, text).Types
			b.ReportAllocs()
			for b.Loop() {
				if _, err := idl.FormatAll(types); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

// FuzzParse checks that text gives a positioned error, or types whose printed form
// reads back the same.
func FuzzParse(f *testing.F) {
	f.Add(everyConstruct)
	for _, tc := range faults {
		f.Add(strings.Replace(tc.text, "§", "", 1))
	}
	for _, tc := range spellings {
		f.Add(tc.text)
	}
	for _, file := range vectorFiles(f) {
		if text, err := os.ReadFile(file); err == nil && len(text) < 1000 {
			f.Add(string(text))
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		self := idl.Sources(map[string][]byte{"x.idl": []byte(text)})
		schema, err := idl.Parse("test.idl", []byte(text), self, idl.MaxSize(1<<18), idl.Warn(func(*idl.Error) {}))
		if err != nil {
			if fault, ok := errors.AsType[*idl.Error](err); !ok || fault.Line < 1 || fault.Column < 1 {
				t.Fatalf("no position: %v", err)
			}
			return
		}
		// The reader takes some names that IDL forbids, and those are not printed.
		if printed, err := idl.FormatAll(schema.Types); err == nil {
			if diff := diffTypes(schema.Types, parse(t, printed, idl.MaxDepth(1000)).Types); diff != "" {
				t.Fatalf("%s\n%s", printed, diff)
			}
		}
	})
}
