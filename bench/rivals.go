package main

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/bench/peer"
	"github.com/cdr/cdr/bench/workload"
	"github.com/cdr/cdr/xtypes"
)

// The compiled peers hold every set's types, so that one build serves all runs.
var (
	fastCDR = sync.OnceValues(func() (*peer.Program, error) { return buildPeer(peer.FastCDR, false) })
	cyclone = sync.OnceValues(func() (*peer.Program, error) { return buildPeer(peer.Cyclone, true) })
)

// isXCDR2 reports whether a type is written in XCDR2, which Fast-CDR 1 lacks.
// Every such workload has an appendable or mutable type at its top.
func isXCDR2(t *xtypes.Type) bool { return t.Extensibility != xtypes.Final }

func buildPeer(build func([]*xtypes.Type) (*peer.Program, error), xcdr2 bool) (*peer.Program, error) {
	var types []*xtypes.Type
	for _, w := range workload.All() {
		t, err := cdr.TypeOf(w.Go)
		if err != nil {
			return nil, err
		}
		if isXCDR2(t) == xcdr2 {
			types = append(types, t)
		}
	}
	return build(types)
}

// startRival starts the peer that a workload is held against, and checks that it
// writes back each payload that it read.
func startRival(w workload.Workload, batch workload.Batch) (*peer.Process, error) {
	t, err := cdr.TypeOf(w.Go)
	if err != nil {
		return nil, err
	}
	build := fastCDR
	if isXCDR2(t) {
		build = cyclone
	}
	program, err := build()
	if err != nil {
		return nil, err
	}
	return program.Start(t, batch.Payloads(), func(i int, answer string) error {
		theirs, err := hex.DecodeString(answer)
		if err == nil && t.Extensibility == xtypes.Mutable {
			// The writer chooses the length codes, so only the values must agree.
			theirs, err = batch.Recode(theirs)
		}
		if ours := batch.Payloads()[i]; err == nil && !bytes.Equal(theirs, ours) {
			return fmt.Errorf("we wrote %.200x, the peer %.200x", ours, theirs)
		}
		return err
	})
}

// rival is startRival, but returns nil for a peer that is missing or not wanted.
func (s *session) rival(w workload.Workload, batch workload.Batch, notes *[]string) (*peer.Process, error) {
	if s.noPeers {
		return nil, nil
	}
	rival, err := startRival(w, batch)
	return rival, noteMissing(notes, err)
}

// noteMissing turns the error of a peer that is not installed into a note.
func noteMissing(notes *[]string, err error) error {
	missing, ok := errors.AsType[*peer.MissingError](err)
	if !ok {
		return err
	}
	if note := missing.Error() + "."; !slices.Contains(*notes, note) {
		*notes = append(*notes, note)
	}
	return nil
}
