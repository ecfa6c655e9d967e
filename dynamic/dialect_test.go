package dynamic_test

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/dynamic"
	"github.com/cdr/cdr/idl"
	"github.com/cdr/cdr/internal/testkit/randtype"
	"github.com/cdr/cdr/internal/testkit/vectors"
	"github.com/cdr/cdr/xtypes"
)

// outcome is what becomes of a value that is written, and then read with no dialect named.
type outcome string

const (
	notWritten outcome = "not written"
	refused    outcome = "refused"
	right      outcome = "right"
	// coincidence is another vendor's payload that is also the standard's, for another value.
	coincidence outcome = "coincidence"
)

func TestNoDialectGivesTheValueOrAnError(t *testing.T) {
	seeds := uint64(300)
	if testing.Short() {
		seeds = 60
	}
	seen := map[string]int{}
	for seed := range seeds {
		checkDialects(t, seed, seen)
	}
	for _, want := range []string{"none right", "cyclone right", "fastdds right", "fastdds refused", "connext right", "connext refused", "none not written"} {
		if seen[want] == 0 {
			t.Errorf("no case of %q among %v", want, seen)
		}
	}
}

// FuzzDialects carries the search on to other seeds.
func FuzzDialects(f *testing.F) {
	// Each of these gives a vendor's XCDR1 payload that the standard's reading gets to the end of.
	for _, seed := range []uint64{1075, 2007, 4024, 4435, 6787, 6952, 15444, 1<<40 - 3} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, seed uint64) { checkDialects(t, seed, map[string]int{}) })
}

// checkDialects tries values of a random type, and counts each writer's outcomes in seen.
func checkDialects(t *testing.T, seed uint64, seen map[string]int) {
	const final = randtype.All &^ (randtype.Appendable | randtype.Mutable | randtype.Optionals)
	g := randtype.New(seed, []randtype.Features{randtype.All, randtype.Cyclone, final}[seed%3])
	typ := g.Type()
	reader := must(dynamic.New(typ))
	formats := map[string][]cdr.Option{"default": nil, "XCDR2": {cdr.XCDR2}, "padded": {cdr.RTPSPadding}, "big-endian": {cdr.BigEndian}, "XCDR1": {cdr.XCDR1}}
	writers := map[string][]cdr.Option{"none": nil, "cyclone": {cdr.Cyclone}, "fastdds": {cdr.FastDDS}, "connext": {cdr.Connext}}
	if hasEmptyOptional(typ) {
		formats = map[string][]cdr.Option{"XCDR2": {cdr.XCDR2}}
	}
	for range 3 {
		value := g.Value(typ)
		for writer, dialect := range writers {
			for format, opts := range formats {
				got, err := writeAndRead(reader.With(opts...), dialect, value)
				isStandard := writer == "none" || writer == "cyclone"
				if err == nil && (got == notWritten && writer != "none" || got == refused && writer == "none" ||
					got == coincidence && (isStandard || !mayCoincide(typ, writer, format))) {
					err = errors.New(string(got))
				}
				if err != nil {
					text, _ := idl.FormatAll([]*xtypes.Type{typ})
					t.Fatalf("seed %d, dialect %s, %s: %v\n%v = %s\n%s", seed, writer, format, err, typ, value, text)
				}
				seen[writer+" "+string(got)]++
			}
		}
	}
}

// mayCoincide is the exception that docs/compatibility.md states.
func mayCoincide(t *xtypes.Type, writer, format string) bool {
	return writer == "connext" && format == "XCDR2" || slices.Contains(cdr.Differences(t), cdr.EnumWidth)
}

// writeAndRead has c write a value in a dialect, and read it in none.
func writeAndRead(c *dynamic.Codec, dialect []cdr.Option, value []byte) (outcome, error) {
	payload, err := c.With(dialect...).AppendPayload(nil, value)
	if errors.Is(err, cdr.ErrAmbiguous) {
		return notWritten, nil
	} else if err != nil {
		return "", err
	}
	got, err := c.AppendJSON(nil, payload)
	if err != nil {
		return refused, nil
	}
	if randtype.SameJSON(got, value) {
		return right, nil
	}
	for _, encoding := range []cdr.Option{cdr.XCDR1, cdr.XCDR2} {
		if standard, err := c.With(cdr.Cyclone, encoding).AppendPayload(nil, got); err == nil && bytes.Equal(standard, payload) {
			return coincidence, nil
		}
	}
	return "", fmt.Errorf("%x reads as %s", payload, got)
}

func TestNoPeersPayloadIsAWrongValue(t *testing.T) {
	for _, group := range vectors.Groups(t) {
		schema := must(idl.Parse(group+".idl", vectors.IDL(t, group)))
		for _, line := range vectors.Lines(t, group) {
			if line.ForDefault() {
				continue
			}
			c := must(dynamic.New(schema.Lookup(line.Type)))
			if got, err := c.AppendJSON(nil, line.Payload); err == nil && !randtype.SameJSON(got, line.Value) {
				t.Errorf("%s reads as %s, want %s or an error", line.Name, got, line.Value)
			}
		}
	}
}
