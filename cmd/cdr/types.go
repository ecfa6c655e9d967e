package main

import (
	"encoding/hex"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cdr/cdr/idl"
	"github.com/cdr/cdr/rosmsg"
)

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
				info, err = f.vendor().TypeInformation(t)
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
