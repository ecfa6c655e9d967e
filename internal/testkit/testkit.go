// Package testkit and those below it serve the module's tests.
package testkit

import (
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// IgnoreDocs compares types without their comments, which only parsed ones have.
var IgnoreDocs = cmp.FilterPath(func(p cmp.Path) bool { return p.Last().String() == ".Doc" }, cmp.Ignore())

// SkipUnlessOptimized skips a test that counts allocations or needs inlining, in a build
// that changes either: by its compiler flags, or by lacking the assembly that lets values stay on the stack.
func SkipUnlessOptimized(t testing.TB) {
	t.Helper()
	if runtime.GOARCH != "amd64" && runtime.GOARCH != "arm64" {
		t.Skipf("built for %s", runtime.GOARCH)
	}
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return
	}
	for _, s := range info.Settings {
		flags := strings.Fields(strings.TrimPrefix(s.Value, "all="))
		isPortable := s.Key == "-tags" && slices.Contains(strings.Split(s.Value, ","), "purego")
		if isPortable || s.Key == "-race" || s.Key == "-gcflags" && (slices.Contains(flags, "-N") || slices.Contains(flags, "-l")) {
			t.Skipf("built with %s=%s", s.Key, s.Value)
		}
	}
}
