package doctest_test

import (
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/cdr/cdr/idl"
)

// checks has a check for each language but text, and go and sh, which have tests of their own.
var checks = map[string]func(text string) error{
	"c": func(text string) error {
		return feed("#include <stdint.h>\n"+text, "cc", "-Werror", "-fsyntax-only", "-xc", "-")
	},
	"python": func(text string) error { return feed("import ctypes\n"+text, "python3") },
	"diff":   checkImports,
	"idl": func(text string) error {
		if !strings.Contains(text, "{") {
			text = "struct Members {" + text + "};"
		}
		_, err := idl.Parse("block.idl", []byte(text))
		return err
	},
	"json": func(text string) error { return new(jsontext.Value(text)).Compact() },
}

func TestOtherLanguages(t *testing.T) {
	for _, p := range readPages(t) {
		for _, b := range p.blocks {
			if slices.Contains([]string{"", "text", "go", "sh"}, b.language) {
				continue
			}
			t.Run(fmt.Sprintf("%s:%d", b.path, b.line), func(t *testing.T) {
				check := checks[b.language]
				if check == nil {
					t.Fatalf("add %q to checks in internal/doctest", b.language)
				}
				switch err := check(b.text); {
				case errors.Is(err, exec.ErrNotFound) && os.Getenv("CI") != "true":
					t.Skip(err)
				case err != nil:
					t.Errorf("%v\nMend the block.", err)
				}
			})
		}
	}
}

func feed(input, program string, args ...string) error {
	command := exec.Command(program, args...)
	command.Stdin = strings.NewReader(input)
	if out, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("%w\n%s", err, out)
	}
	return nil
}

var changedImport = regexp.MustCompile(`(?m)^[-+]import "(.*)"$`)

// checkImports checks a diff that swaps one import for another.
func checkImports(diff string) error {
	changes := changedImport.FindAllStringSubmatch(diff, -1)
	if len(changes) != 2 {
		return errors.New("want one import removed and one added")
	}
	return feed("", "go", "list", changes[0][1], changes[1][1])
}
