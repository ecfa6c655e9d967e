package main

import (
	"testing"

	"github.com/cdr/cdr/bench/matrix/cell"
)

func TestPeerAgreesOnBytesValuesAndRefusals(t *testing.T) {
	if testing.Short() {
		t.Skip("builds and runs the generated program")
	}
	// Every kind, format and call, but not all their pairs, which take half a minute to build.
	args := []string{"-check", "-every", `\.rows/final\.x1\.le/(Marshal|Unmarshal)$|\.few/final\.x2\.be/(Marshal|Unmarshal)$|` +
		`\.one/(final\.packed|mutable\.x1)\.le/(Marshal|Unmarshal)$|\.whole/mutable\.x2\.le/(Marshal|Reuse)$|` +
		`^optional\.row/.*/(Marshal|Reuse)$|^(text-key|short-key|string-map|tree)\.whole/final\.x1\.le/`}
	flags, err := cell.ParseFlags(args)
	if err != nil {
		t.Fatal(err)
	}
	cmd, err := generate(t.TempDir(), flags, args)
	if err != nil {
		t.Fatal(err)
	}
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}
