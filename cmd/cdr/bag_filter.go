package main

import (
	"errors"
	"fmt"
	"math"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/cdr/cdr/bag"
)

func bagFilterCommand() *cobra.Command {
	var f bagFlags
	var output string
	var force, skipDamaged bool
	compression := string(bag.Zstd)
	cmd := &cobra.Command{
		Use:   "filter BAG --output OUT.mcap [TOPIC...]",
		Short: "Copy some or all messages to an MCAP file",
		Long: `Copy some or all messages to an MCAP file. This also converts a .db3 file, joins a
split folder and recovers a file that is cut short. The output appears whole or not at all.`,
		Example: `  cdr bag filter run.mcap --output imu.mcap /imu /tf --start 1m --end 2m
  cdr bag filter old_bag/ --output converted.mcap -I ~/ros2_ws`,
		Args: bagArgs(0, math.MaxInt),
		RunE: func(cmd *cobra.Command, args []string) error {
			if output == "-" {
				return errors.New("--output must be a file, so that it can appear whole")
			}
			opts := []bag.Option{bag.Compress(bag.Compression(compression))}
			if force {
				opts = append(opts, bag.Overwrite())
			}
			if skipDamaged {
				opts = append(opts, bag.SkipDamaged())
			}
			return f.withBag(cmd, args, func(b *bag.Bag, filters []bag.Filter) error {
				if f.count > 0 {
					filters = append(filters, bag.Limit(f.count))
				}
				// An interruption must leave no draft behind.
				ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
				defer stop()
				saved, err := b.Save(ctx, output, filters, opts...)
				for _, fault := range saved.Faults {
					f.warn(cmd, fmt.Errorf("warning: %w", fault))
				}
				if len(saved.Faults) > 0 {
					f.warn(cmd, fmt.Errorf("saved %d messages to %q", saved.Messages, output))
				}
				return err
			})
		},
	}
	f.addForRange(cmd)
	flags := cmd.Flags()
	flags.StringVarP(&output, "output", "o", "", "the MCAP `file` to write")
	flags.BoolVar(&force, "force", false, "replace the output if it exists")
	flags.BoolVar(&skipDamaged, "skip-damaged", false, "leave out damaged chunks and files instead of failing")
	addChoice(cmd, &compression, "compression", "how to compress the chunks", string(bag.Zstd), string(bag.LZ4), string(bag.Uncompressed))
	cobra.CheckErr(cmd.MarkFlagRequired("output"))
	return cmd
}
