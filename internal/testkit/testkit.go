// Package testkit and those below it serve the module's tests.
package testkit

import (
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// IgnoreDocs compares types without their comments, which only parsed ones have.
var IgnoreDocs = cmp.FilterPath(func(p cmp.Path) bool { return p.Last().String() == ".Doc" }, cmp.Ignore())

// SkipUnlessOptimized skips a test that counts allocations or needs inlining, in a build
// whose compiler flags change either.
func SkipUnlessOptimized(t testing.TB) {
	t.Helper()
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return
	}
	for _, s := range info.Settings {
		flags := strings.Fields(strings.TrimPrefix(s.Value, "all="))
		if s.Key == "-race" || s.Key == "-gcflags" && (slices.Contains(flags, "-N") || slices.Contains(flags, "-l")) {
			t.Skipf("built with %s=%s", s.Key, s.Value)
		}
	}
}
