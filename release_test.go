package cdr_test

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/cdr/cdr"
)

// The first release's own Decoder refused these streams.
var storedWithoutStream = []string{"derived/packed", "derived/packed-big", "derived/xcdr1-big"}

// These may as well be other values of Fast DDS's, so they need the step that CHANGELOG.md gives.
var storedNeedingDialect = []string{"wide-text/no-header"}

func TestPayloadsOfTheFirstRelease(t *testing.T) {
	text, err := os.ReadFile("testdata/first-release.txt")
	if err != nil {
		t.Fatal(err)
	}
	seen := map[string]bool{}
	for line := range strings.Lines(string(text)) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		fields := strings.Fields(line)
		name, payload := fields[0], bytesOf(fields[2])
		seen[name] = true
		for format := range strings.SplitSeq(fields[1], ",") {
			id, opts := name+"/"+format, storedOptions[format]
			streams := !slices.Contains(storedWithoutStream, id)
			err := opens(payload, storedValues[name], opts, streams)
			if errors.Is(err, cdr.ErrAmbiguous) && slices.Contains(storedNeedingDialect, id) {
				err = nil
			}
			if err != nil {
				t.Errorf("%s: %v", id, err)
			}
			if err := opens(payload, storedValues[name], append(options(cdr.Cyclone), opts...), streams); err != nil {
				t.Errorf("%s after cdr.Cyclone: %v", id, err)
			}
		}
	}
	if len(seen) != len(storedValues) {
		t.Errorf("found payloads of %d values, want %d", len(seen), len(storedValues))
	}
}

// opens reads a payload alone, and if it streams, several back to back.
func opens(payload []byte, want any, opts []cdr.Option, streams bool) error {
	check := func(how string, decode func(any) error) error {
		got := zeroOf(want)
		if err := decode(got); err != nil {
			return fmt.Errorf("%s: %w", how, err)
		}
		if d := diff(want, deref(got)); d != "" {
			return fmt.Errorf("%s (-want +got):\n%s", how, d)
		}
		return nil
	}
	errs := []error{check("Unmarshal", func(v any) error { return cdr.Unmarshal(payload, v, opts...) })}
	if !streams {
		return errs[0]
	}
	const count = 3
	for name, r := range readers(bytes.Repeat(payload, count)) {
		decoder := cdr.NewDecoder(r, opts...)
		for range count {
			errs = append(errs, check("Decoder, "+name, decoder.Decode))
		}
		if err := decoder.Decode(zeroOf(want)); !errors.Is(err, io.EOF) {
			errs = append(errs, fmt.Errorf("Decoder, %s: got %w after the last value", name, err))
		}
	}
	return cmp.Or(errs...)
}
