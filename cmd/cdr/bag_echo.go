package main

import (
	"errors"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cdr/cdr/bag"
	"github.com/cdr/cdr/bag/echo"
)

func bagEchoCommand() *cobra.Command {
	var f bagFlags
	var o echo.Options
	var fieldLists []string
	var full bool
	cmd := &cobra.Command{
		Use:   "echo BAG [TOPIC...]",
		Short: "Print messages as JSON lines or CSV",
		Long: `Print messages in log-time order, as JSON lines or CSV. What cannot be read is
reported and left out. On a terminal, long arrays are abridged.`,
		Example: `  cdr bag echo run.mcap /imu --start 10s --count 5
  cdr bag echo run.mcap /odom --fields 'pose.pose.position.*' --csv
  cdr bag echo run.mcap /tf --fields 'transforms[*].child_frame_id'`,
		Args: bagArgs(0, math.MaxInt),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(fieldLists) > 0 {
				o.Fields = strings.Split(strings.Join(fieldLists, ","), ",")
			}
			o.Terminal = isTerminal(cmd.OutOrStdout())
			o.Abridge, o.Count = o.Terminal && !full, f.count
			o.Report = func(err error) {
				f.warn(cmd, err)
				// Other encodings are no fault, unless they were asked for.
				f.isIncomplete = f.isIncomplete || len(args) > 1 || !errors.Is(err, bag.ErrEncoding)
			}
			return f.withBag(cmd, args, func(b *bag.Bag, filters []bag.Filter) error {
				out := cmd.OutOrStdout()
				if !isFile(out) { // the bar would get in the way of what is shown there
					f.progress.hide()
				}
				return echo.Print(out, b, o, filters...)
			})
		},
	}
	f.addForRange(cmd)
	f.addForDecoding(cmd)
	flags := cmd.Flags()
	flags.StringArrayVarP(&fieldLists, "fields", "f", nil, "print only these `paths`, such as a.b,c[0],d[*].e,f.*")
	flags.BoolVar(&o.CSV, "csv", false, "print one topic as CSV")
	flags.BoolVar(&full, "full", false, "print long arrays whole on a terminal too")
	flags.BoolVar(&o.JSON.Base64, "base64", false, "print sequences and arrays of bytes as base64")
	flags.IntVar(&o.JSON.MaxExpansion, "max-json-expansion", 0, "bytes of JSON allowed for each byte of payload (0: the default)")
	return cmd
}
