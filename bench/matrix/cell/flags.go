package cell

import (
	"errors"
	"flag"
	"fmt"
	"regexp"
	"time"
)

// Flags are the command line, which the matrix command passes on to its program.
type Flags struct {
	Cells       []Cell
	List, Check bool
	Rounds, Top int
	Round       time.Duration
	LiveMiB     int
	Profile     string
	ProfilePeer bool
	Summary     bool
}

// ParseFlags reads the arguments after the command's name.
func ParseFlags(args []string) (f Flags, err error) {
	set := flag.NewFlagSet("matrix", flag.ExitOnError)
	set.Usage = func() {
		fmt.Println("usage: matrix [flags] [regular expression of shape.placement/extensibility.encoding.order/call]")
		set.PrintDefaults()
	}
	every := set.Bool("every", false, "choose from every shape in every format through every call, not from the standard cells")
	set.BoolVar(&f.List, "list", false, "print the names of the cells")
	set.BoolVar(&f.Check, "check", false, "compare bytes, values and refusals with the peer's, and time nothing")
	set.IntVar(&f.Rounds, "rounds", 0, "rounds of each side; the fastest counts (default 5 to 40, more for fewer cells)")
	set.DurationVar(&f.Round, "round", 200*time.Microsecond, "least length of a round")
	set.IntVar(&f.Top, "top", 0, "print only the `n` worst cells of each table")
	set.BoolVar(&f.Summary, "summary", false, "print only the summary")
	set.IntVar(&f.LiveMiB, "live", 64, "`MiB` of live heap")
	set.StringVar(&f.Profile, "cpuprofile", "", "run our side of the cells for 3 s in all, and write a profile to `file`")
	set.BoolVar(&f.ProfilePeer, "peer", false, "profile the peer's side")
	if err := set.Parse(args); err != nil {
		return f, err
	}
	if set.NArg() > 1 || f.Rounds < 0 || f.Top < 0 || f.LiveMiB < 0 || f.Round <= 0 {
		return f, errors.New("want flags, none negative, and then one regular expression")
	}
	pattern, err := regexp.Compile(set.Arg(0))
	if err != nil {
		return f, err
	}
	f.Cells = Select(pattern, *every)
	if f.Cells == nil {
		return f, fmt.Errorf("no cell matches %q; see -list, or try -every", pattern)
	}
	if f.Rounds == 0 {
		f.Rounds = min(max(1500/len(f.Cells), 5), 40)
	}
	return f, nil
}
