// Package runner checks, times and profiles the generated program's cells.
package runner

import (
	"errors"
	"fmt"
	"log"
	"maps"
	"os"
	"time"

	"github.com/cdr/cdr/bench/matrix/cell"
	"github.com/cdr/cdr/bench/measure"
)

// Main is the generated program's main function.
func Main(p Program) {
	log.SetFlags(0)
	flags, err := cell.ParseFlags(os.Args[1:])
	if err == nil {
		err = p.run(flags)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func (p Program) run(flags cell.Flags) error {
	if flags.Check {
		return p.each(flags.Cells, func(_ cell.Cell, ours, peer *State) error { return checkRefusals(ours, peer) })
	}
	config := measure.Config{Rounds: flags.Rounds, Round: flags.Round, MarkNsPerByte: measure.Settle(flags.LiveMiB)}
	if flags.Profile != "" {
		return p.profile(flags)
	}
	var timings []timing
	err := p.each(flags.Cells, func(c cell.Cell, ours, peer *State) error {
		r, err := config.Compare(ours.timed(), peer.timed())
		if err == nil {
			timings = append(timings, timing{c, r[0], r[1]})
		}
		return err
	})
	printReport(timings, flags)
	return err
}

// each checks each cell and then visits it. A cell that fails does not stop the rest.
func (p Program) each(cells []cell.Cell, visit func(c cell.Cell, ours, peer *State) error) error {
	var errs []error
	loaded := map[string]*Messages{}
	for _, c := range cells {
		maps.DeleteFunc(loaded, func(name string, _ *Messages) bool { return name != c.Ours.Messages() && name != c.Peer.Messages() })
		ours, ourErr := p.prepare(c.Ours, loaded)
		peer, peerErr := p.prepare(c.Peer, loaded)
		err := errors.Join(ourErr, peerErr)
		if err == nil {
			err = check(ours, peer)
		}
		if err == nil {
			err = visit(c, ours, peer)
		}
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}

func (p Program) prepare(side cell.Side, loaded map[string]*Messages) (s *State, err error) {
	name := side.Messages()
	if loaded[name] == nil {
		loaded[name], err = p.load(side)
	}
	if err == nil {
		s, err = p.newState(side, loaded[name])
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", side, err)
	}
	return s, nil
}

// profile gives each cell an equal part of the time.
func (p Program) profile(flags cell.Flags) error {
	var states []*State
	err := p.each(flags.Cells, func(_ cell.Cell, ours, peer *State) error {
		if flags.ProfilePeer {
			ours = peer
		}
		states = append(states, ours)
		return nil
	})
	if err != nil {
		return err
	}
	return measure.Profile(flags.Profile, func() error {
		for _, s := range states {
			start, calls := time.Now(), 0
			for batch := cell.Rotation; time.Since(start) < 3*time.Second/time.Duration(len(states)); calls += batch {
				if err := s.loop(s, 0, batch); err != nil {
					return err
				}
			}
			fmt.Printf("%s: %.1f ns in the mean\n", s.side, float64(time.Since(start))/float64(calls))
		}
		return nil
	})
}
