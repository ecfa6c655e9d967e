package main

import (
	"bufio"
	"cmp"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/cdr/cdr/bag"
)

func bagExplainCommand() *cobra.Command {
	var f bagFlags
	var index uint
	var table tableFlags
	cmd := &cobra.Command{
		Use:   "explain BAG TOPIC",
		Short: "Show what every byte of one message means",
		Long:  "Show what every byte of one message means: the topic's first, unless --start or --index picks another.",
		Example: `  cdr bag explain run.mcap /imu
  cdr bag explain run.mcap /imu --start 1700000000123456789`,
		Args: bagArgs(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return f.withBag(cmd, args, func(b *bag.Bag, filters []bag.Filter) error {
				var passed uint
				for m, err := range b.Messages(append(filters, bag.Borrow())...) {
					if err != nil {
						return err
					}
					if passed == index {
						f.progress.clear()
						return explainMessage(cmd.OutOrStdout(), &m, &table)
					}
					passed++
				}
				return fmt.Errorf("there is no message %d, counting from 0: %d are selected", index, passed)
			})
		},
	}
	f.addForSelecting(cmd)
	f.addForDecoding(cmd)
	cmd.Flags().UintVar(&index, "index", 0, "which of the messages, counting from 0")
	table.add(cmd)
	return cmd
}

func explainMessage(w io.Writer, m *bag.Message, table *tableFlags) error {
	codec, err := m.Channel.Codec()
	if err != nil {
		return err
	}
	out := bufio.NewWriter(w)
	_, _ = fmt.Fprintf(out, "%s at %s: %s\n", printable(m.Topic), bag.AppendTime(nil, m.LogTime), printable(m.Channel.Type)) // Flush tells
	err = m.Fault(table.write(out, codec, m.Data))
	if err != nil {
		err = rejection{err}
	}
	return cmp.Or(out.Flush(), err)
}
