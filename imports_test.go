package cdr_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// A program that only marshals must not link what recordings and the commands need.
func TestImportsOnlyLightModules(t *testing.T) {
	if testing.Short() {
		t.Skip("runs the go command")
	}
	out, err := exec.Command("go", "list", "-deps", "-f", "{{with .Module}}{{if not .Main}}{{.Path}}{{end}}{{end}}").Output()
	if err != nil {
		t.Fatal(err)
	}
	got := slices.Compact(slices.Sorted(strings.FieldsSeq(string(out))))
	if d := diff([]string{"github.com/modern-go/reflect2", "golang.org/x/exp", "golang.org/x/sys"}, got); d != "" {
		t.Errorf("(-want +got):\n%s", d)
	}
}
