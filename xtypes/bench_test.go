package xtypes_test

import (
	"fmt"
	"testing"

	"github.com/cdr/cdr/internal/randtype"
	"github.com/cdr/cdr/xtypes"
)

// BenchmarkMetadata runs on graphs that grow tenfold; the bytes a second should not fall.
func BenchmarkMetadata(b *testing.B) {
	for _, n := range []int{10, 100, 1000, 10000} {
		g := randtype.New(1, randtype.All&^randtype.WideLabels)
		members := make([]*xtypes.Type, n)
		for i := range members {
			members[i] = g.Type()
		}
		typ := structOf("T", members...)
		mapping := must(typ.TypeMapping())(b)
		received := must(xtypes.FromTypeMapping(mapping))(b)
		run := func(name string, call func() error) {
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
				b.SetBytes(int64(len(mapping)))
				b.ReportAllocs()
				for b.Loop() {
					if err := call(); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
		run("TypeInformation", func() error { _, err := typ.TypeInformation(); return err })
		run("FromTypeMapping", func() error { _, err := xtypes.FromTypeMapping(mapping); return err })
		run("Assignable", func() error { return xtypes.Assignable(received, received) })
	}
}
