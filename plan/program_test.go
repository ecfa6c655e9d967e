package plan_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/cdr/cdr/plan"
	"github.com/cdr/cdr/xtypes"
)

func TestALongNameIsNotCopiedForEachUse(t *testing.T) {
	const uses, nameSize = 1000, 100_000
	inner := &xtypes.Type{Kind: xtypes.Struct, Name: "Inner", Members: []xtypes.Member{
		{Name: strings.Repeat("n", nameSize), Type: &xtypes.Type{Kind: xtypes.Bool}},
	}}
	outer := &xtypes.Type{Kind: xtypes.Struct, Name: "Outer"}
	for id := range uint32(uses) {
		outer.Members = append(outer.Members, xtypes.Member{Name: fmt.Sprint("m", id), ID: id, Type: inner})
	}
	storage, err := plan.NewStorage(outer)
	if err != nil {
		t.Fatal(err)
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	if _, err := storage.Marshal(storage.New(), &plan.Defaults); err != nil {
		t.Fatal(err)
	}
	runtime.ReadMemStats(&after)
	if got, limit := after.TotalAlloc-before.TotalAlloc, uint64(uses*nameSize/10); got > limit {
		t.Errorf("compiling took %d bytes, want at most %d", got, limit)
	}
}
