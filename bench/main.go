// Command bench times the library beside its peers and prints the ratio tables.
// Run it with "go -C bench run ."; -h lists the flags.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/cdr/cdr/bench/measure"
	"github.com/cdr/cdr/bench/report"
	"github.com/cdr/cdr/bench/workload"
)

// set is a group of tables, which -sets selects by its name.
type set struct {
	name     string
	tables   func(*session) ([]report.Table, error)
	onDemand bool // left out unless it is named
}

var sets = []set{
	{name: "tuning", tables: ratioSet("tuning", workload.Tuning)},
	{name: "former-holdout", tables: ratioSet("former-holdout", workload.FormerHoldout), onDemand: true},
	{name: "unseen", tables: ratioSet("unseen", workload.Unseen), onDemand: true},
	{name: "fixed", tables: ratioSet("fixed", workload.Fixed)},
	{name: "matrix", tables: matrixTables, onDemand: true},
	{name: "calls", tables: callTables},
	{name: "bulk", tables: bulkTables},
	{name: "parallel", tables: parallelTables},
	{name: "first-use", tables: firstUseTables},
	{name: "binary", tables: binaryTables},
	{name: "dynamic", tables: dynamicTables},
	{name: "json", tables: jsonTables},
	{name: "command", tables: commandTables},
	{name: "scaling", tables: scalingTables},
	{name: "ipc", tables: ipcTables},
	{name: "zero-copy", tables: zeroCopyTables}, // last, since a field that has borrowed is never reused
}

// session is one run's settings and what its sets share.
type session struct {
	measure.Config
	only    []string // empty selects all
	base    string   // a checkout to compare with
	noPeers bool

	// What -write takes from the sets.
	duels         map[string][]duel
	tables        map[string][]report.Table
	binarySummary string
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

func run() error {
	if name := os.Getenv(firstUseVariable); name != "" {
		return printFirstUse(name)
	}
	s := &session{duels: map[string][]duel{}, tables: map[string][]report.Table{}}
	known, chosen := mapped(sets, func(s set) string { return s.name }), []string(nil)
	listFlag("sets", "comma-separated `sets` to run (default all but former-holdout, unseen and matrix): "+strings.Join(known, ", "), &chosen)
	listFlag("only", "time only these `workloads`, named as in the tables", &s.only)
	flag.IntVar(&s.Rounds, "rounds", 10, "rounds of each case; the fastest counts")
	flag.DurationVar(&s.Round, "round", 3*time.Millisecond, "length of a round; one that allocates is 4 to 12 times longer")
	flag.StringVar(&s.base, "base", "", "compare with the library in this `checkout`, in place of C and C++ (default set: tuning)")
	flag.BoolVar(&s.noPeers, "no-peers", false, "leave out the peers")
	profile := flag.String("cpuprofile", "", "write a CPU profile to `file`")
	write := flag.Bool("write", false, "measure and rewrite the tables in docs/performance.md, the chart and the README's headline")
	flag.Parse()

	if err := checkNames("set", chosen, known); err != nil {
		return err
	}
	switch {
	case flag.NArg() > 0:
		return fmt.Errorf("unexpected argument %q; choose with -sets and -only", flag.Arg(0))
	case s.Rounds < 1 || s.Round <= 0:
		return errors.New("-rounds and -round must be positive")
	case *write && (chosen != nil || s.only != nil || s.base != "" || s.noPeers || *profile != ""):
		return errors.New("-write takes only -rounds and -round")
	case *write:
		if err := s.runSets(published); err != nil {
			return err
		}
		return s.write("..")
	case s.base != "" && chosen == nil:
		chosen = []string{"tuning"}
	}
	if *profile != "" {
		return measure.Profile(*profile, func() error { return s.runSets(chosen) })
	}
	return s.runSets(chosen)
}

func checkNames(what string, names, known []string) error {
	for _, name := range names {
		if !slices.Contains(known, name) {
			return fmt.Errorf("unknown %s %q; choose from %s", what, name, strings.Join(known, ", "))
		}
	}
	return nil
}

// runSets prints the tables of the chosen sets, and keeps them.
func (s *session) runSets(chosen []string) error {
	for _, set := range sets {
		if !slices.Contains(chosen, set.name) && (chosen != nil || set.onDemand) {
			continue
		}
		tables, err := set.tables(s)
		if err != nil {
			return fmt.Errorf("%s: %w", set.name, err)
		}
		for _, table := range tables {
			if len(table.Rows) > 0 {
				fmt.Println(table)
				s.tables[set.name] = append(s.tables[set.name], table)
			}
		}
	}
	if len(s.tables) == 0 {
		return fmt.Errorf("these sets have no workload named %s", strings.Join(s.only, " or "))
	}
	return nil
}
