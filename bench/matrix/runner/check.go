package runner

import (
	"bytes"
	"errors"
	"fmt"
	"net/netip"
	"reflect"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/bench/matrix/cell"
	"github.com/cdr/cdr/bench/matrix/plaingen"
)

// check takes both sides through the rotation, and compares their results: all
// bytes, but only some values, which would take longer than the timing.
func check(ours, peer *State) error {
	stride := 1
	if result := ours.side.Result(); result == cell.Value || result == cell.JSON {
		stride = 32
	}
	for from := 0; from < cell.Rotation; from += stride {
		last := from + stride - 1
		for _, s := range []*State{peer, ours} {
			err := s.loop(s, from, last+1)
			if err == nil {
				err = s.verify(last)
			}
			if err != nil {
				return fmt.Errorf("%s: message %d: %w", s.side, last, err)
			}
		}
		if ours.Hash != peer.Hash {
			return fmt.Errorf("%s: message %d: hash %x, the peer's is %x", ours.side, last, ours.Hash, peer.Hash)
		}
	}
	return nil
}

// verify holds the last call's result to message i.
func (s *State) verify(i int) (err error) {
	got, want := s.Out, s.Payloads[i]
	switch s.side.Result() {
	case cell.Hash:
		return nil
	case cell.Size:
		if s.Size != len(want) {
			return fmt.Errorf("size %d, want %d", s.Size, len(want))
		}
		return nil
	case cell.Value:
		return sameValue(reflect.ValueOf(s.Values).Elem().Index(i).Addr().Interface(), s.Value)
	case cell.DynamicValue:
		got, err = s.Dynamic.Marshal(s.DynamicValue)
	case cell.JSON:
		got, err = s.Dynamic.AppendPayload(nil, s.Out)
	}
	if err == nil && !bytes.Equal(got, want) {
		return fmt.Errorf("wrote\n%.200x, the peer\n%.200x", got, want)
	}
	return err
}

func sameValue(want, got any) error {
	if reflect.DeepEqual(want, got) { // many times faster
		return nil
	}
	options := cmp.Options{cmpopts.EquateEmpty(), cmpopts.EquateComparable(netip.Addr{})}
	if cmp.Equal(want, got, options) {
		return nil
	}
	return fmt.Errorf("wrong value (-want +got):\n%s", cmp.Diff(want, got, options))
}

// checkRefusals damages each byte of a small payload, and demands that the peer refuse
// what the library does: it must not gain by leaving a check out. It keeps to plain
// XCDR1, since the two judge stated lengths and member headers differently.
func checkRefusals(ours, peer *State) error {
	side := ours.side
	if side.Call.Name != "Unmarshal" || side.Shape.Has(cell.PrefersXCDR2) ||
		side.Format != (plaingen.Format{Extensibility: plaingen.Final, Encoding: plaingen.XCDR1}) {
		return nil
	}
	payload := ours.Payloads[0]
	for at := 4; at < min(len(payload), 128); at++ {
		sound := payload[at]
		for _, damage := range []byte{0, 0xd8} {
			payload[at] = damage
			refusal := ours.loop(ours, 0, 1)
			if refusal != nil && !errors.Is(refusal, cdr.ErrTrailing) && peer.loop(peer, 0, 1) == nil {
				return fmt.Errorf("%s: the peer takes %.200x, despite: %w", side, payload, refusal)
			}
		}
		payload[at] = sound
	}
	return nil
}
