package main

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/cdr/cdr/bag"
	"github.com/cdr/cdr/rosmsg"
)

func bagCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "bag",
		Short: "Read and convert ROS 2 recordings",
		Long: `Read and convert ROS 2 recordings. BAG is an .mcap or .db3 file, or a bag folder.

A TIME is 90s or 1m30s after the first message, -10s before the last, nanoseconds
since 1970 as in log_time, seconds since 1970 with a point, or RFC 3339.`,
		Example: `  cdr bag info run.mcap
  cdr bag echo run.mcap /imu
  cdr bag filter old_bag/ --output imu.mcap /imu /tf`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(bagInfoCommand(), bagEchoCommand(), bagExplainCommand(), bagFilterCommand())
	return cmd
}

// bagFlags are the flags that open a recording and select from it.
type bagFlags struct {
	includes         []string
	start, end       string
	count, maxMemory int
	maxSchemaSize    int
	payload          payloadFlags // only the dialect, the limits and allowTrailing

	progress *progressBar
	// isIncomplete is set once a fault was reported that the work went on after.
	isIncomplete bool
}

func (f *bagFlags) add(cmd *cobra.Command) {
	cmd.Flags().IntVar(&f.maxMemory, "max-memory", bag.DefaultMaxMemory, "`bytes` allowed for a message, a chunk, or chunks that overlap")
	cmd.ValidArgsFunction = f.complete
}

func (f *bagFlags) addForSelecting(cmd *cobra.Command) {
	f.add(cmd)
	flags := cmd.Flags()
	flags.StringArrayVarP(&f.includes, "include", "I", nil, "a `folder` with the definitions that the recording lacks; repeatable")
	flags.IntVar(&f.maxSchemaSize, "max-schema-size", rosmsg.DefaultMaxSize, "`bytes` allowed for a definition")
	flags.StringVar(&f.start, "start", "", "skip the messages before this `TIME`: 90s, -10s, nanoseconds or RFC 3339")
	cobra.CheckErr(cmd.MarkFlagDirname("include"))
}

func (f *bagFlags) addForRange(cmd *cobra.Command) {
	f.addForSelecting(cmd)
	cmd.Flags().StringVar(&f.end, "end", "", "skip the messages from this `TIME` on")
	cmd.Flags().IntVarP(&f.count, "count", "n", 0, "stop after this many messages (0: all)")
}

func (f *bagFlags) addForDecoding(cmd *cobra.Command) {
	f.payload.addLimits(cmd)
	cmd.Flags().BoolVar(&f.payload.allowTrailing, "allow-trailing", false, "ignore bytes after a message's value")
	addChoice(cmd, &f.payload.dialect, "dialect", "whose messages these are, where vendors differ", dialectNames()...)
}

func (f *bagFlags) options() []bag.Option {
	return []bag.Option{
		bag.SearchDirs(f.includes...), bag.DefinitionOptions(rosmsg.SearchInstalled(), rosmsg.MaxSize(f.maxSchemaSize)),
		bag.PayloadOptions(f.payload.options()...), bag.MaxMemory(f.maxMemory), bag.Progress(f.progress.show),
	}
}

// withBag calls work with the recording that args starts with, and the filters that the
// flags and the other arguments give.
func (f *bagFlags) withBag(cmd *cobra.Command, args []string, work func(*bag.Bag, []bag.Filter) error) error {
	if f.count < 0 {
		return errors.New("--count must not be negative")
	}
	surviveClosedPipe()
	f.progress = newProgressBar(cmd.ErrOrStderr())
	defer f.progress.clear()
	b, err := bag.Open(args[0], f.options()...)
	if err != nil {
		return reworded(err)
	}
	defer func() { _ = b.Close() }() // it was only read
	filters, err := f.filters(b, args[1:])
	if err == nil {
		err = work(b, filters)
	}
	switch {
	case isClosedPipe(err):
		return nil
	case err == nil && f.isIncomplete:
		return rejection{errors.New("not all of the recording could be read")}
	}
	return reworded(err)
}

func (f *bagFlags) filters(b *bag.Bag, topics []string) ([]bag.Filter, error) {
	var start, end time.Time
	var err error
	if f.start != "" {
		start, err = b.ParseTime(f.start)
		if err != nil {
			return nil, fmt.Errorf("--start: %w", err)
		}
	}
	if f.end != "" {
		end, err = b.ParseTime(f.end)
		if err != nil {
			return nil, fmt.Errorf("--end: %w", err)
		}
		if end.Before(start) {
			return nil, fmt.Errorf("--end %s is before --start %s", f.end, f.start)
		}
	}
	return []bag.Filter{bag.Topics(topics...), bag.Start(start), bag.End(end)}, nil
}

// bagArgs accepts a recording, and from least to most topics after it.
func bagArgs(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if topics := len(args) - 1; topics < least || topics > most {
			return fmt.Errorf("usage: %s", cmd.UseLine())
		}
		return nil
	}
}

// warn reports a fault that the work goes on after.
func (f *bagFlags) warn(cmd *cobra.Command, err error) {
	f.progress.clear()
	report(cmd.ErrOrStderr(), reworded(err))
}

// complete offers files for the first argument, and then the recording's topics.
func (f *bagFlags) complete(cmd *cobra.Command, args []string, prefix string) ([]string, cobra.ShellCompDirective) {
	if len(args) == 0 {
		return nil, cobra.ShellCompDirectiveDefault
	}
	b, err := bag.Open(args[0])
	if err != nil {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	defer func() { _ = b.Close() }() // it was only read
	channels, _ := b.Channels()      // only a filter can fail
	var topics []string
	for _, c := range channels {
		isOffered := cmd.ValidateArgs(append(slices.Clip(args), c.Topic)) == nil && !slices.Contains(args[1:], c.Topic)
		if isOffered && strings.HasPrefix(c.Topic, prefix) && printable(c.Topic) == c.Topic {
			topics = append(topics, c.Topic)
		}
	}
	return slices.Compact(topics), cobra.ShellCompDirectiveNoFileComp
}

var asBagFlags = strings.NewReplacer(
	"bag.MaxMemory", "--max-memory", "bag.SearchDirs", "-I", "bag.Overwrite", "--force", "bag.SkipDamaged", "--skip-damaged",
	": bag: ", ": ", ": cdr: ", ": ", " rosmsg: ", " ",
)

// reworded returns a library's error in the terms of the command line.
func reworded(err error) error {
	if err == nil {
		return nil
	}
	text := escapeControls(strings.TrimPrefix(strings.TrimPrefix(asBagFlags.Replace(err.Error()), "bag: "), "echo: "))
	_, isRejection := errors.AsType[rejection](err)
	if isRejection || errors.Is(err, bag.ErrCorrupt) || errors.Is(err, bag.ErrTruncated) {
		return rejection{errors.New(text)}
	}
	return errors.New(text)
}

var controls = regexp.MustCompile(`[^\P{Cc}\n]`)

// escapeControls keeps a terminal from obeying lines that hold a recording's text. It leaves JSON valid.
func escapeControls(lines string) string {
	return controls.ReplaceAllStringFunc(lines, func(c string) string { return fmt.Sprintf(`\u%04x`, []rune(c)[0]) })
}

// printable quotes a recording's text if it has anything that a terminal would obey.
func printable(text string) string {
	if quoted := strconv.Quote(text); quoted != `"`+text+`"` {
		return quoted
	}
	return text
}
