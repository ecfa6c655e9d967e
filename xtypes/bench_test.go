package xtypes_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/cdr/cdr/internal/testkit/randtype"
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

// BenchmarkHostile times received types that are built to be costly for their size.
func BenchmarkHostile(b *testing.B) {
	const n = 10000
	enum := &xtypes.Type{Kind: xtypes.Enum, Name: "E", BitBound: 32}
	union := &xtypes.Type{Kind: xtypes.Union, Name: "U", Discriminator: enum, Members: structOf("", enum).Members}
	for i := range n {
		enum.Literals = append(enum.Literals, xtypes.Literal{Name: fmt.Sprint("L", i), Value: int32(i)})
		union.Members[0].Labels = append(union.Members[0].Labels, int64(i))
	}
	for name, typ := range map[string]*xtypes.Type{
		"deep":              nest(n, typedef),
		"long cycle":        ring(n),
		"heirs":             heirs(n),
		"exponential paths": nest(xtypes.MaxDepth-1, twiceInStruct),
		"typedef chain":     structOf("T", slices.Repeat([]*xtypes.Type{nest(xtypes.MaxDepth-2, typedef)}, n)...),
		"enum labels":       union,
	} {
		id, objects := xtypes.UncheckedObjects(typ)
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := xtypes.FromTypeObjects(id, objects); err != nil && !errors.Is(err, xtypes.ErrLimit) {
					b.Fatal(err)
				}
			}
		})
	}
}
