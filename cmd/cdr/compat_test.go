package main

import (
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"
)

func TestCompat(t *testing.T) {
	t.Chdir(t.TempDir())
	for path, text := range map[string]string{
		"old.idl":    "@appendable struct S { int16 a; };",
		"new.idl":    "@appendable struct S { int16 a; string added; };",
		"bare.idl":   "struct S { int16 a; };",
		"bare2.idl":  "struct S { int16 a; string added; };",
		"names.idl":  "@appendable struct S { sequence<string> v; };",
		"narrow.idl": "@final @bit_bound(8) enum E { X }; @final struct S { E e; };",
	} {
		writeFile(t, path, text)
	}
	const (
		unequal = "only the writer has added, and fastdds needs equal type identifiers (equal-identifiers)"
		refused = "xtypes: a reader of struct S does not match a writer of struct S:\n\t"
		xcdr2   = "the writer uses XCDR2 and the reader accepts only XCDR1 (reader-xcdr1-only)\n"
	)
	for _, c := range []struct {
		args string
		code int
		out  string // after the line that says "can read"
	}{
		{"old.idl old.idl", 0, ""},
		{"old.idl new.idl", 0, "but with fastdds they do not match: " + unequal + "\n"},
		{"old.idl new.idl --dialect xtypes", 0, ""},
		{"old.idl new.idl --dialect cyclone", 0, ""},
		{"old.idl new.idl --dialect fastdds", 1, refused + unequal + "\n"},
		{"old.idl old.idl --dialect fastdds --xcdr 2", 1, refused + xcdr2},
		{"old.idl new.idl --dialect fastdds --writer-dialect cyclone", 1, refused + xcdr2},
		{"old.idl new.idl --dialect fastdds --writer-dialect cyclone --reader-xcdr both", 0, ""},
		{"bare.idl bare2.idl", 1, refused + "added: only the writer has it, and the struct is final\nbut with connext they match\n"},
		{"narrow.idl narrow.idl --dialect fastdds --writer-dialect cyclone", 0,
			"but samples will be lost or misread: the vendors write this type differently (enum-32bit)\n"},
		{"names.idl names.idl --dialect connext --writer-dialect cyclone --reader-xcdr both", 0,
			"but samples will be lost or misread: the vendors write this type differently (collection-no-dheader)\n"},
	} {
		args := strings.Fields(c.args)
		if c.code == 0 {
			c.out = fmt.Sprintf("S of %s can read S of %s\n", args[0], args[1]) + c.out
		}
		if got := command("", append([]string{"compat", "-t", "S"}, args...)...); got.code != c.code || got.out != c.out {
			t.Errorf("%s: got %d, %q and %q; want %d and %q", c.args, got.code, got.out, got.err, c.code, c.out)
		}
	}
}

// As in cdr compat <(git show v1:old.idl) new.idl.
func TestCompatReadsAPipeOnce(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("needs /dev/fd")
	}
	t.Chdir(t.TempDir())
	writeFile(t, "new.idl", "@appendable struct S { int16 a; string added; };")
	r, w, err := os.Pipe()
	if err == nil {
		_, err = w.WriteString("@appendable struct S { int16 a; };")
	}
	if err != nil || w.Close() != nil {
		t.Fatal(err)
	}
	defer func() { _ = r.Close() }()
	got := command("", "compat", "-t", "S", fmt.Sprint("/dev/fd/", r.Fd()), "new.idl")
	if got.code != 0 || strings.Count(got.out, "\n") != 2 || !strings.Contains(got.out, "with fastdds they do not match") {
		t.Errorf("got %+v", got)
	}
}
