package main

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/cdr/cdr/bag"
)

func bagInfoCommand() *cobra.Command {
	var f bagFlags
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "info BAG",
		Short:   "List a recording's topics, with their types and counts",
		Example: "  cdr bag info run.mcap\n  cdr bag info my_bag/ --json",
		Args:    bagArgs(0, 0),
		RunE: func(cmd *cobra.Command, args []string) error {
			return f.withBag(cmd, args, func(b *bag.Bag, _ []bag.Filter) error {
				info, fault := b.Info()
				f.progress.clear()
				write := writeInfoTable
				if asJSON {
					write = writeInfoJSON
				}
				if err := write(cmd.OutOrStdout(), &info); err != nil || fault == nil {
					return err
				}
				return rejection{fault}
			})
		},
	}
	f.add(cmd)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func writeInfoJSON(out io.Writer, info *bag.Info) error {
	nanoseconds := func(t time.Time) jsontext.Value {
		if t.IsZero() {
			return nil
		}
		return bag.AppendTime(nil, t)
	}
	text, err := json.Marshal(struct {
		Messages uint64          `json:"messages"`
		Topics   []bag.TopicInfo `json:"topics"`
		Start    jsontext.Value  `json:"start_time"`
		End      jsontext.Value  `json:"end_time"`
		Files    []bag.FileInfo  `json:"files"`
	}{info.Messages, info.Topics, nanoseconds(info.Start), nanoseconds(info.End), info.Files}, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(out, escapeControls(string(text)))
	return err
}

func sizeText(bytes int64) string {
	size, units := float64(bytes)/1e3, "kMGT"
	for size >= 1e3 && len(units) > 1 {
		size, units = size/1e3, units[1:]
	}
	return fmt.Sprintf("%.1f %cB", size, units[0])
}

func writeInfoTable(out io.Writer, info *bag.Info) error {
	var size int64
	for _, file := range info.Files {
		size += file.Size
	}
	duration := info.End.Sub(info.Start)
	var text strings.Builder
	fmt.Fprintf(&text, "files:     %d (%s, %s)\nmessages:  %d\n", len(info.Files), info.Files[0].Format, sizeText(size), info.Messages)
	if !info.Start.IsZero() {
		fmt.Fprintf(&text, "start:     %s\nend:       %s\nduration:  %v\n",
			info.Start.UTC().Format(time.RFC3339Nano), info.End.UTC().Format(time.RFC3339Nano), duration.Round(time.Millisecond))
	}
	text.WriteString("\nTOPIC\tMESSAGES\tHZ\tTYPE\n")
	for _, topic := range info.Topics {
		rate, encoding := "-", ""
		if topic.Messages > 1 && duration > 0 {
			rate = fmt.Sprintf("%.1f", float64(topic.Messages)/duration.Seconds())
		}
		if topic.Encoding != "cdr" {
			encoding = " (" + printable(topic.Encoding) + ")"
		}
		fmt.Fprintf(&text, "%s\t%d\t%s\t%s%s\n", printable(topic.Name), topic.Messages, rate, printable(topic.Type), encoding)
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	if _, err := io.WriteString(table, text.String()); err != nil {
		return err
	}
	return table.Flush()
}
