package doctest_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/cdr/cdr/bag"
	"github.com/cdr/cdr/ros2/nav_msgs"
	"github.com/cdr/cdr/ros2/sensor_msgs"
)

// prelude redirects what cannot run as written. A go command that fetches this module finds its
// package in the checkout. Others but vet are dry runs there: tests and benchmarks take minutes,
// and the examples have tests of their own.
const prelude = `set -e
cd() { CHECKOUT=$CHECKOUT/$1 && test -d "$CHECKOUT"; }
go() {
	case $1 in
	get | install) command go -C "$CHECKOUT" list "${2%@latest}" ;;
	vet) command go "$@" ;;
	*) GOFLAGS=-n command go -C "$CHECKOUT" "$@" ;;
	esac
}
`

// TestCommands runs the sh blocks, the go:generate lines and the transcripts of each page, in a
// folder with the files that they name.
func TestCommands(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil || testing.Short() {
		t.Skip("needs sh, and builds the commands")
	}
	t.Parallel()
	checkout, err := filepath.Abs(root)
	if err != nil {
		t.Fatal(err)
	}
	bin := t.TempDir()
	if out, err := exec.Command("go", "build", "-o", bin, module+"/cmd/...").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	environment := append(os.Environ(), "CHECKOUT="+checkout, "PATH="+bin+string(filepath.ListSeparator)+os.Getenv("PATH"))
	for _, p := range readPages(t) {
		t.Run(p.name, func(t *testing.T) {
			dir := userFolder(t)
			for _, b := range p.blocks {
				for _, c := range commandsOf(b) {
					shell := exec.Command("sh", "-c", prelude+c.script)
					shell.Dir, shell.Env = dir, environment
					if out, err := shell.CombinedOutput(); err != nil && !c.mayFail || !c.output.Match(out) {
						t.Errorf("%s:%d: %s\nended with error %v and printed:\n%s\n"+
							"Mend the block, or add the files that it reads to internal/doctest/testdata/files.", b.path, b.line, c.script, err, out)
					}
				}
			}
		})
	}
}

type command struct {
	script  string
	output  *regexp.Regexp
	mayFail bool // its output shows whether it did
}

var (
	generateLine = regexp.MustCompile(`(?m)^//go:generate (.*)`)
	jsonComment  = regexp.MustCompile(`(?m)# (\{.*\})$`)
)

func commandsOf(b block) (commands []command) {
	switch {
	case strings.HasPrefix(b.text, "$ "):
		for _, step := range strings.Split("\n"+b.text, "\n$ ")[1:] {
			script, shown, _ := strings.Cut(step, "\n")
			pattern := strings.ReplaceAll(regexp.QuoteMeta(strings.TrimSpace(shown)), `\.\.\.`, `.*`)
			commands = append(commands, command{script, regexp.MustCompile(`(?s)^\s*` + pattern + `\s*$`), shown != ""})
		}
	case b.language == "sh":
		var shown []string
		for _, match := range jsonComment.FindAllStringSubmatch(b.text, -1) {
			shown = append(shown, regexp.QuoteMeta(match[1]))
		}
		commands = append(commands, command{script: b.text, output: regexp.MustCompile("(?s)" + strings.Join(shown, ".*"))})
	case b.language == "go":
		for _, match := range generateLine.FindAllStringSubmatch(b.text, -1) {
			commands = append(commands, command{script: "GOPACKAGE=robot " + match[1], output: regexp.MustCompile("")})
		}
	}
	return commands
}

// userFolder returns a new module with testdata/files, the example workspace and a recording.
func userFolder(t *testing.T) string {
	dir := t.TempDir()
	err := errors.Join(
		os.CopyFS(dir, os.DirFS("testdata/files")),
		os.CopyFS(filepath.Join(dir, "robot_ws/src"), os.DirFS(root+"/examples/workspace/src")),
		os.WriteFile(filepath.Join(dir, "go.mod"), []byte("module example.com/robot\ngo 1.27\n"), 0o644),
		record(filepath.Join(dir, "run.mcap")),
	)
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

func record(path string) error {
	w, err := bag.Create(path)
	if err != nil {
		return err
	}
	at := time.Unix(1_700_000_000, 0)
	return errors.Join(w.Write("/imu", at, &sensor_msgs.Imu{}), w.Write("/odom", at, &nav_msgs.Odometry{}), w.Close())
}
