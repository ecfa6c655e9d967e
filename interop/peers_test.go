package interop

import (
	"bytes"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// loopbackOnly keeps a Cyclone participant off the network, where it would
// otherwise multicast. Pass it as CYCLONEDDS_URI to every program that makes one.
const loopbackOnly = `<CycloneDDS><Domain id="any"><General>` +
	`<Interfaces><NetworkInterface address="127.0.0.1" multicast="false"/></Interfaces>` +
	`<AllowMulticast>false</AllowMulticast></General>` +
	`<Discovery><ParticipantIndex>none</ParticipantIndex></Discovery></Domain></CycloneDDS>`

// require skips the test, or fails it in CI, unless every program and absolute
// path is there.
func require(t *testing.T, peers ...string) {
	t.Helper()
	if testing.Short() {
		t.Skip("builds and runs peer programs")
	}
	for _, peer := range peers {
		_, err := exec.LookPath(peer)
		if strings.HasPrefix(peer, "/") {
			_, err = os.Stat(peer)
		}
		switch {
		case err == nil:
		case os.Getenv("CI") != "":
			t.Fatalf("peer missing: %v", err)
		default:
			t.Skipf("peer missing: %v", err)
		}
	}
}

// run runs a program in dir with the given input and returns its output.
func run(t *testing.T, dir, input, program string, args ...string) string {
	t.Helper()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir, cmd.Stdin, cmd.Stderr = dir, strings.NewReader(input), &stderr
	cmd.Env = append(os.Environ(), "CYCLONEDDS_URI="+loopbackOnly)
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s %s: %v\n%s", program, strings.Join(args, " "), err, &stderr)
	}
	return string(out)
}
