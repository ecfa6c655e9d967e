package main

import (
	"cmp"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cdr/cdr/gen"
	"github.com/cdr/cdr/idl"
	"github.com/cdr/cdr/rosmsg"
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

func typeCommand() *cobra.Command {
	var f schemaFlags
	format := "idl"
	cmd := &cobra.Command{
		Use:   "type",
		Short: "Print a type as IDL, .msg text, TypeInformation or its ROS 2 hash",
		Example: `  cdr type --type sensor_msgs/msg/Imu --format rihs01
  cdr type --schema vehicle.idl --type vehicle::State --format typeinfo`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			schema, t, err := f.loadType(cmd)
			if err != nil {
				return err
			}
			var text string
			switch format {
			case "idl":
				text, err = idl.Format(t)
			case "msg":
				text, err = rosmsg.Format(t, schema.Constants...)
			case "rihs01":
				text, err = rosmsg.Hash(t)
			case "typeinfo":
				var info []byte
				info, err = t.TypeInformation()
				text = hex.EncodeToString(info)
			}
			if err != nil {
				return err
			}
			_, err = fmt.Fprintln(cmd.OutOrStdout(), strings.TrimSuffix(text, "\n"))
			return err
		},
	}
	f.add(cmd)
	addChoice(cmd, &format, "format", "what to print", "idl", "msg", "typeinfo", "rihs01")
	return cmd
}
