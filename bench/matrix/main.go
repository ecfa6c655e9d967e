// Command matrix times each kind of Go type, in each format and through each call,
// beside the plain Go that a code generator would write. It generates that peer for
// the chosen cells and runs it. Run it with "go -C bench run ./matrix"; -h lists
// the flags.
package main

import (
	"fmt"
	"go/format"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/cdr/cdr/bench/matrix/cell"
)

func main() {
	log.SetFlags(0)
	if err := run(os.Args[1:]); err != nil {
		log.Fatal("matrix: ", err)
	}
}

func run(args []string) error {
	flags, err := cell.ParseFlags(args)
	if err != nil {
		return err
	}
	if flags.List {
		for _, c := range flags.Cells {
			fmt.Println(c)
		}
		return nil
	}
	if _, err := os.Stat("matrix/cell"); err != nil {
		return fmt.Errorf("run this in the bench folder: %w", err)
	}
	// The go command's patterns pass over a folder whose name starts with an underscore.
	cmd, err := generate("matrix/_generated", flags, args)
	if err != nil {
		return err
	}
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	return cmd.Run()
}

// generate writes the program into dir, and returns the command that runs it.
func generate(dir string, flags cell.Flags, args []string) (*exec.Cmd, error) {
	source := []byte(cell.Program(flags.Cells))
	var build []string
	if flags.Check {
		build = []string{"-gcflags=-N -l"} // builds in half the time
	}
	if flags.Profile != "" { // its lines may be read
		var err error
		source, err = format.Source(source)
		if err != nil {
			return nil, err
		}
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, err
	}
	path := filepath.Join(dir, "main.go")
	return exec.Command("go", slices.Concat([]string{"run"}, build, []string{path}, args)...), os.WriteFile(path, source, 0o644)
}
