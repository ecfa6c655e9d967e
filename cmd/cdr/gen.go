package main

import (
	"cmp"
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/cdr/cdr/gen"
)

func genCommand() *cobra.Command {
	var f schemaFlags
	var pkg, output string
	cmd := &cobra.Command{
		Use:   "gen",
		Short: "Write tagged Go structs for a schema",
		Long:  "Write tagged Go structs for a schema, or with --type for one type and what it needs.",
		Example: `  cdr gen --schema vehicle.idl --package vehicle > vehicle.go
  //go:generate cdr gen --schema vehicle.idl --output vehicle.go`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if pkg = cmp.Or(pkg, os.Getenv("GOPACKAGE")); pkg == "" {
				return errors.New("give the Go package's name with --package")
			}
			schema, root, err := f.load(cmd)
			if err != nil {
				return err
			}
			if root == nil && f.typeName != "" {
				if root, err = f.lookup(schema); err != nil {
					return err
				}
				schema = schemaOf(root, schema.Constants)
			}
			source, err := gen.Source(schema, pkg)
			if err != nil {
				return err
			}
			if output != "" {
				return os.WriteFile(output, source, 0o666)
			}
			_, err = cmd.OutOrStdout().Write(source)
			return err
		},
	}
	f.add(cmd)
	cmd.Flags().StringVarP(&pkg, "package", "p", "", "the Go package's `name`; under go generate, the current one")
	cmd.Flags().StringVarP(&output, "output", "o", "", "write to this `file` instead of standard output")
	return cmd
}
