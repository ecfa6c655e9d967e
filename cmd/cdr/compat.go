package main

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/cdr/cdr/xtypes"
)

func compatCommand() *cobra.Command {
	var f schemaFlags
	var writerType string
	cmd := &cobra.Command{
		Use:   "compat READER_FILE WRITER_FILE",
		Short: "Tell whether a reader's type accepts a writer's",
		Long: `Tell whether a reader's type is assignable from a writer's, as DDS-XTypes defines it.
If not, print the reasons and exit with status 1.`,
		Example: `  cdr compat old/vehicle.idl new/vehicle.idl --type vehicle::State`,
		Args:    cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			f.path = args[0]
			_, reader, err := f.loadType(cmd)
			if err != nil {
				return err
			}
			f.path, f.typeName = args[1], cmp.Or(writerType, f.typeName)
			_, writer, err := f.loadType(cmd)
			if err != nil {
				return err
			}
			reasons := xtypes.Assignable(reader, writer)
			if reasons == nil {
				_, err = fmt.Fprintf(cmd.OutOrStdout(), "%v of %s can read %v of %s\n", reader, args[0], writer, args[1])
				return err
			}
			if _, err := fmt.Fprintln(cmd.OutOrStdout(), reasons); err != nil {
				return err
			}
			return rejection{fmt.Errorf("%v of %s cannot read %v of %s", reader, args[0], writer, args[1])}
		},
	}
	f.addWithoutPath(cmd)
	cmd.Flags().StringVar(&writerType, "writer-type", "", "the writer's type, if it has another `name`")
	return cmd
}
