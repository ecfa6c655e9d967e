package storage_test

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/plan"
	"github.com/cdr/cdr/plan/storage"
	"github.com/cdr/cdr/xtypes"
)

func TestALargeTypeIsNotCopiedForEachUse(t *testing.T) {
	const uses, limit = 1000, 10_000_000
	named := xtypes.Member{Name: strings.Repeat("n", 100_000), Type: &xtypes.Type{Kind: xtypes.Bool}}
	labelled := xtypes.Member{Name: "text", ID: 1, Type: &xtypes.Type{Kind: xtypes.String}}
	for label := range int64(5000) {
		labelled.Labels = append(labelled.Labels, label)
	}
	for name, inner := range map[string]*xtypes.Type{
		"long name":   {Kind: xtypes.Struct, Name: "Inner", Members: []xtypes.Member{named}},
		"many labels": {Kind: xtypes.Union, Name: "Inner", Discriminator: &xtypes.Type{Kind: xtypes.Int32}, Members: []xtypes.Member{labelled}},
	} {
		t.Run(name, func(t *testing.T) {
			outer := &xtypes.Type{Kind: xtypes.Struct, Name: "Outer"}
			for id := range uint32(uses) {
				outer.Members = append(outer.Members, xtypes.Member{Name: fmt.Sprint("m", id), ID: id, Type: inner})
			}
			store, err := storage.New(outer, func(_, _ string, _ int, cause error) error { return cause })
			if err != nil {
				t.Fatal(err)
			}
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			// Any first use compiles the whole type, and this one then does nothing.
			if err := store.Unmarshal([]byte{0, 1, 0, 0}, store.New(), new(plan.Resolve(nil))); !errors.Is(err, wire.ErrTruncated) {
				t.Fatalf("got %v, want a truncation", err)
			}
			runtime.ReadMemStats(&after)
			if got := after.TotalAlloc - before.TotalAlloc; got > limit {
				t.Errorf("compiling took %d bytes, want at most %d", got, limit)
			}
		})
	}
}
