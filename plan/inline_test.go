package plan_test

import (
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// The ops are several times slower, but still right, if a helper stops being inlined.
func TestOpsMakeNoHiddenCalls(t *testing.T) {
	if testing.Short() {
		t.Skip("compiles the package")
	}
	build := exec.Command("go", "build", "-gcflags=-S", ".")
	build.Env = append(os.Environ(), "GOARCH=amd64", "GOFLAGS=")
	listing, err := build.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, listing)
	}
	var (
		function = regexp.MustCompile(`^\S*/plan\.(\S+) STEXT`)
		call     = regexp.MustCompile(`\tCALL\t(?:\S*/)?(\S+?)(?:\(SB\))?$`)
		calls    = map[string][]string{}
		name     string
	)
	for line := range strings.SplitSeq(string(listing), "\n") {
		if m := function.FindStringSubmatch(line); m != nil {
			name = m[1]
			calls[name] = []string{}
		} else if m := call.FindStringSubmatch(line); m != nil && !strings.HasPrefix(m[1], "runtime.") {
			calls[name] = append(calls[name], m[1])
		}
	}
	want := map[string][]string{"readStrings": {"plan.(*decoder).provide"}, "readNewBulk": {"plan.readBulk", "sync.(*Pool).Get"}}
	for _, op := range strings.Fields("Copy1 Copy3 Copy7 Copy16 Copy32 Copy64 CopyLoop Swap2 Swap4 Swap8 SwapRun " +
		"Enum Constant ShortBulk Optional Switch ScalarMembers") {
		want["read"+op], want["write"+op] = []string{}, []string{}
	}
	for _, name := range []string{"readBools", "writeString", "writeStamped", "writeStrings"} {
		want[name] = []string{}
	}
	for name, want := range want {
		slices.Sort(calls[name])
		if diff := cmp.Diff(want, slices.Compact(calls[name])); diff != "" {
			t.Errorf("calls in %s (-want +got):\n%s", name, diff)
		}
	}
}
