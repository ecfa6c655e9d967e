// Command cdr decodes, encodes and explains CDR payloads, and turns IDL and ROS 2
// definitions into Go structs and into each other. See docs/command.md.
package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"
)

// Exit codes, as diff and grep have them.
const (
	exitRejected = 1 // a payload or JSON value is bad, or the types are not compatible
	exitTrouble  = 2 // anything else: flags, files, schemas
)

// rejection marks an error as the verdict on the input.
type rejection struct{ error }

func main() { os.Exit(run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }

func run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := &cobra.Command{
		Use:   "cdr",
		Short: "Read, write and explain CDR, the wire format of ROS 2 and DDS",
		Long: `Read, write and explain CDR, the wire format of ROS 2 and DDS.

A schema is an .idl file, or a ROS 2 .msg, .srv or .action file, alone or with its
dependencies as recordings hold them. A ROS 2 type needs none if it is standard, in
the sourced installation or under a folder given with -I.

Exit status: 0 on success; 1 for a bad payload, bad JSON or incompatible types;
2 for trouble with flags, files or schemas.`,
		Example: `  echo 0001000003000000686900 | cdr decode --type std_msgs/msg/String --hex
  cdr explain --schema vehicle.idl --type vehicle::State sample.bin
  cdr gen --schema vehicle.idl --package vehicle > vehicle.go`,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	if info, ok := debug.ReadBuildInfo(); ok {
		root.Version = info.Main.Version
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})
	root.AddCommand(decodeCommand(), encodeCommand(), explainCommand(), genCommand(), typeCommand(), compatCommand(), bagCommand())
	root.SetArgs(args)
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)

	err := root.Execute()
	if err == nil {
		return 0
	}
	report(stderr, err)
	if _, ok := errors.AsType[rejection](err); ok {
		return exitRejected
	}
	return exitTrouble
}

func report(stderr io.Writer, err error) {
	_, _ = fmt.Fprintln(stderr, "cdr:", message(err)) // there is nowhere left to report a failure
}

// asFlags rewords the options that the library's errors suggest.
var asFlags = strings.NewReplacer(
	"cdr.AllowTrailing", "--allow-trailing", "rosmsg.WithRequestHeader", "--request-header",
	"cdr.FastDDS", "--dialect fastdds", "cdr.Connext", "--dialect connext",
	"cdr.Cyclone", "--dialect cyclone",
	"cdr.RTPSPadding", "--rtps-padding", "cdr.XCDR2", "--xcdr 2",
	"cdr.MaxDepth", "--max-depth", "cdr.MaxExpansion", "--max-expansion",
	"cdr.MaxEmptyElements", "--max-empty-elements", "JSONOptions.MaxExpansion", "--max-json-expansion",
	"idl.MaxSize", "--max-schema-size", "rosmsg.MaxSize", "--max-schema-size",
	"idl.MaxDepth", "--max-schema-depth", "idl.IncludeDirs", "-I",
)

// message returns an error's text without the library's name, which is also the command's.
func message(err error) string { return asFlags.Replace(strings.TrimPrefix(err.Error(), "cdr: ")) }
