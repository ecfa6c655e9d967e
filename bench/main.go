// Command bench times the library beside its peers and prints the ratio tables.
// Run it with "go -C bench run ."; -h lists the flags.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"runtime/pprof"
	"slices"
	"strings"
	"time"

	"github.com/cdr/cdr/bench/measure"
	"github.com/cdr/cdr/bench/report"
)

// set is a group of tables, which -sets selects and -write places by its name.
type set struct {
	name     string
	tables   func(*session) ([]report.Table, error)
	onDemand bool // left out unless it is named
}

var sets = []set{
	{name: "varying", tables: varyingTables},
	{name: "fixed", tables: fixedTables},
	{name: "holdout", tables: holdoutTables, onDemand: true},
	{name: "collector", tables: collectorTables},
	{name: "calls", tables: callTables},
	{name: "encodings", tables: encodingTables},
	{name: "bulk", tables: bulkTables},
	{name: "parallel", tables: parallelTables},
	{name: "first-use", tables: firstUseTables},
	{name: "binary", tables: binaryTables},
	{name: "dynamic", tables: dynamicTables},
	{name: "json", tables: jsonTables},
	{name: "command", tables: commandTables},
	{name: "scaling", tables: scalingTables},
	{name: "ipc", tables: ipcTables},
}

// session is one run's settings and what its sets share.
type session struct {
	measure.Config
	only, columns []string // empty selects all
	noPeers       bool
	headline      map[string]summary // by set
}

// wants reports whether -only selects a row.
func (s *session) wants(name string) bool { return len(s.only) == 0 || slices.Contains(s.only, name) }

// halved is for sets whose operations are slow.
func (s *session) halved() measure.Config {
	return measure.Config{Rounds: (s.Rounds + 1) / 2, Round: s.Round}
}

func listFlag(name, usage string, list *[]string) {
	flag.Func(name, usage, func(text string) error {
		*list = strings.Split(text, ",")
		return nil
	})
}

func main() {
	log.SetFlags(0)
	if err := run(); err != nil {
		log.Fatal("bench: ", err)
	}
}

func run() (err error) {
	if name := os.Getenv(firstUseVariable); name != "" {
		return printFirstUse(name)
	}
	s := &session{headline: map[string]summary{}}
	known, chosen := []string{"all"}, []string(nil)
	for _, set := range sets {
		known = append(known, set.name)
	}
	listFlag("sets", "comma-separated `sets` to run (default all but holdout): "+strings.Join(known, ", "), &chosen)
	listFlag("only", "time only these `workloads`, named as in the tables", &s.only)
	listFlag("columns", "time only these `columns` of varying, fixed and holdout: "+strings.Join(jobs[:], ", "), &s.columns)
	flag.IntVar(&s.Rounds, "rounds", 10, "rounds of each case; the fastest counts")
	flag.DurationVar(&s.Round, "round", 5*time.Millisecond, "length of a round; one that allocates is 4 to 12 times longer")
	flag.BoolVar(&s.noPeers, "no-peers", false, "time this library alone, for a clean profile")
	profile := flag.String("cpuprofile", "", "write a CPU profile to `file`")
	write := flag.Bool("write", false, "rewrite the tables in docs/performance.md, the README's headline and the chart")
	flag.Parse()

	if err := errors.Join(checkNames("set", chosen, known), checkNames("column", s.columns, jobs[:])); err != nil {
		return err
	}
	switch {
	case flag.NArg() > 0:
		return fmt.Errorf("unexpected argument %q; choose with -sets and -only", flag.Arg(0))
	case s.Rounds < 1 || s.Round <= 0:
		return errors.New("-rounds and -round must be positive")
	case *write && (s.only != nil || s.columns != nil || s.noPeers):
		return errors.New("-write needs whole tables: leave out -only, -columns and -no-peers")
	}
	if *profile != "" {
		file, createErr := os.Create(*profile)
		if createErr != nil {
			return createErr
		}
		defer func() {
			pprof.StopCPUProfile()
			err = errors.Join(err, file.Close())
		}()
		if err := pprof.StartCPUProfile(file); err != nil {
			return err
		}
	}
	sections, err := s.runSets(chosen)
	if err != nil || !*write {
		return err
	}
	return s.write("..", sections)
}

func checkNames(what string, names, known []string) error {
	for _, name := range names {
		if !slices.Contains(known, name) {
			return fmt.Errorf("unknown %s %q; choose from %s", what, name, strings.Join(known, ", "))
		}
	}
	return nil
}

// runSets prints the tables of the chosen sets and returns them by set.
func (s *session) runSets(chosen []string) (map[string]string, error) {
	sections := map[string]string{}
	for _, set := range sets {
		if !slices.Contains(chosen, set.name) && !slices.Contains(chosen, "all") && (chosen != nil || set.onDemand) {
			continue
		}
		tables, err := set.tables(s)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", set.name, err)
		}
		for _, table := range tables {
			if len(table.Rows) > 0 {
				fmt.Println(table)
				sections[set.name] += table.String() + "\n"
			}
		}
	}
	if len(sections) == 0 {
		return nil, fmt.Errorf("these sets have no workload named %s", strings.Join(s.only, " or "))
	}
	return sections, nil
}
