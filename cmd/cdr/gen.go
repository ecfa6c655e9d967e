package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/cdr/cdr/gen"
	"github.com/cdr/cdr/idl"
	"github.com/cdr/cdr/xtypes"
)

type genFlags struct {
	schemaFlags
	paths                 []string
	pkg, output           string
	outputDir, importPath string
}

func genCommand() *cobra.Command {
	var f genFlags
	cmd := &cobra.Command{
		Use:   "gen [DIR...]",
		Short: "Write tagged Go structs for a schema, a ROS 2 workspace or a tree of IDL",
		Long: `Write tagged Go structs.

With --schema or --type, write one file: for the schemas, or for one type and what it needs.
With folders, write a Go package for each ROS 2 package and each top module of IDL in them.`,
		Example: `  cdr gen --schema vehicle.idl --package vehicle > vehicle.go
  cdr gen ~/robot_ws/src --output-dir msgs --import-path example.com/robot/msgs
  //go:generate cdr gen --schema vehicle.idl --output vehicle.go`,
		RunE: func(cmd *cobra.Command, dirs []string) error {
			if len(dirs) > 0 {
				return f.writePackages(cmd, dirs)
			}
			return f.writeFile(cmd)
		},
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
	}
	flags := cmd.Flags()
	flags.StringArrayVarP(&f.paths, "schema", "s", nil, "an .idl, .msg, .srv or .action `file`; repeatable")
	f.addWithoutPath(cmd)
	flags.StringVarP(&f.pkg, "package", "p", "", "the Go package's `name`; under go generate, the current one")
	flags.StringVarP(&f.output, "output", "o", "", "write to this `file` instead of standard output")
	flags.StringVar(&f.outputDir, "output-dir", "", "with folders: the `folder` to write the packages in")
	flags.StringVar(&f.importPath, "import-path", "", "with folders: the Go import `path` of --output-dir")
	cobra.CheckErr(cmd.MarkFlagDirname("output-dir"))
	return cmd
}

func (f *genFlags) writePackages(cmd *cobra.Command, dirs []string) error {
	if info, err := os.Stat(dirs[0]); err == nil && !info.IsDir() {
		return fmt.Errorf("%s is not a folder; give a file with --schema", dirs[0])
	}
	if f.outputDir == "" || f.importPath == "" {
		return errors.New("with folders, give --output-dir and its Go --import-path")
	}
	for _, name := range []string{"schema", "type", "package", "output"} {
		if cmd.Flags().Changed(name) {
			return fmt.Errorf("--%s is for one file, and does not go with folders", name)
		}
	}
	opts := append(f.genOptions(cmd), gen.ROSOptions(f.rosOptions()...), gen.IDLOptions(f.idlOptions(cmd)...), gen.IDLOptions(warnOnce(cmd)))
	packages, err := gen.Workspace(dirs, f.outputDir, f.importPath, opts...)
	if err != nil && len(packages) > 0 {
		return fmt.Errorf("%w\nwhat does not need these definitions was written to %s", err, f.outputDir)
	}
	if err == nil && len(packages) == 0 {
		report(cmd.ErrOrStderr(), errors.New("nothing was written: there are no types but the standard ones, which the packages under ros2 have"))
	}
	return err
}

// warnOnce reports a warning about a file once, however many others include it.
func warnOnce(cmd *cobra.Command) idl.Option {
	reported := map[string]bool{}
	return idl.Warn(func(warning *idl.Error) {
		if !reported[warning.Error()] {
			reported[warning.Error()] = true
			report(cmd.ErrOrStderr(), fmt.Errorf("warning: %w", warning))
		}
	})
}

func (f *genFlags) writeFile(cmd *cobra.Command) error {
	if f.outputDir != "" || f.importPath != "" {
		return errors.New("--output-dir and --import-path need the folders to read; for one file, use --output")
	}
	pkg := cmp.Or(f.pkg, os.Getenv("GOPACKAGE"))
	if pkg == "" {
		return errors.New("give the Go package's name with --package")
	}
	schema, err := f.loadAll(cmd)
	if err != nil {
		return err
	}
	source, err := gen.Source(schema, pkg, f.genOptions(cmd)...)
	if err != nil {
		return err
	}
	if f.output != "" {
		return gen.WriteFile(f.output, source)
	}
	_, err = cmd.OutOrStdout().Write(source)
	return err
}

// loadAll joins the schemas, and narrows them to the --type if there is one.
func (f *genFlags) loadAll(cmd *cobra.Command) (*xtypes.Schema, error) {
	all, each := &xtypes.Schema{}, f.schemaFlags
	paths := f.paths
	if len(paths) == 0 {
		paths = []string{""} // the type is found by its name
	} else if len(paths) > 1 {
		each.typeName = "" // it cannot be the name of them all
	}
	for _, path := range paths {
		each.path = path
		schema, root, err := each.load(cmd)
		if err != nil || root != nil && len(paths) == 1 {
			return schema, err
		}
		all.Types, all.Constants = append(all.Types, schema.Types...), append(all.Constants, schema.Constants...)
	}
	if f.typeName == "" {
		return all, nil
	}
	each.typeName = f.typeName
	return each.narrow(all)
}

// narrow returns the --type with its constants. If several files declare it, all their
// versions stay, for package gen to compare.
func (f *schemaFlags) narrow(all *xtypes.Schema) (*xtypes.Schema, error) {
	versions, distinct := map[string][]*xtypes.Type{}, &xtypes.Schema{}
	for _, t := range all.Types {
		if versions[t.Name] == nil {
			distinct.Types = append(distinct.Types, t)
		}
		versions[t.Name] = append(versions[t.Name], t)
	}
	root, err := f.lookup(distinct)
	if err != nil {
		return nil, err
	}
	return &xtypes.Schema{Types: versions[root.Name], Constants: schemaOf(root, all.Constants).Constants}, nil
}

func (f *genFlags) genOptions(cmd *cobra.Command) []gen.Option {
	return []gen.Option{gen.Dialect(f.vendor()), gen.Flags(givenFlags(cmd)...)}
}

// givenFlags lists the flags that shape the output. Paths are cut to their last element,
// so that every machine writes the same file.
func givenFlags(cmd *cobra.Command) (given []string) {
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		values := []string{flag.Value.String()}
		if list, ok := flag.Value.(pflag.SliceValue); ok {
			values = list.GetSlice()
		}
		for _, value := range values {
			switch flag.Name {
			case "output", "output-dir":
			case "schema", "include":
				given = append(given, "--"+flag.Name, filepath.Base(value))
			default:
				given = append(given, "--"+flag.Name, value)
			}
		}
	})
	return given
}
