package xtypes_test

import (
	"bytes"
	"crypto/md5"
	"encoding/binary"
	"runtime/metrics"
	"slices"
	"testing"

	"github.com/cdr/cdr/idl"
	"github.com/cdr/cdr/internal/testkit/randtype"
	"github.com/cdr/cdr/xtypes"
)

// Stand-ins for hashes, which seal fills in.
var componentMark = bytes.Repeat([]byte{0xbb}, 14)

func hashMark(i int) []byte { return append(bytes.Repeat([]byte{0xaa}, 13), byte(i)) }

// seal gives TypeObjects the identifiers that they hash to, so that any bytes get
// past that check. The first cycle of them form a component, hashed with or without
// a DHEADER. The root is the first.
func seal(data [][]byte, cycle int, dheader bool) (id []byte, objects []xtypes.TypeObject) {
	objects = make([]xtypes.TypeObject, len(data))
	var fill func(i int) []byte
	fill = func(i int) []byte {
		if objects[i].Data == nil {
			objects[i] = xtypes.TypeObject{ID: make([]byte, 15), Data: slices.Clone(data[i])}
			for j := cycle; j < len(data); j++ {
				if bytes.Contains(data[i], hashMark(j)) {
					objects[i].Data = bytes.ReplaceAll(objects[i].Data, hashMark(j), fill(j))
				}
			}
			sum := md5.Sum(objects[i].Data)
			objects[i].ID = append([]byte{0xf2}, sum[:14]...)
		}
		return objects[i].ID[1:]
	}
	le := binary.LittleEndian
	sequence := le.AppendUint32(nil, uint32(cycle))
	for i := range data {
		if fill(i); i < cycle {
			sequence = append(sequence, make([]byte, -len(sequence)&3)...)
			sequence = append(sequence, bytes.ReplaceAll(objects[i].Data, componentMark, make([]byte, 14))...)
		}
	}
	if dheader {
		sequence = append(le.AppendUint32(nil, uint32(len(sequence))), sequence...)
	}
	sum := md5.Sum(sequence)
	for i := range cycle {
		id := slices.Concat([]byte{0xb0, 0, 0, 0, 24, 0, 0, 0, 0xf2}, sum[:14], []byte{0})
		objects[i].ID = le.AppendUint32(le.AppendUint32(id, uint32(cycle)), uint32(i+1))
		objects[i].Data = bytes.ReplaceAll(objects[i].Data, componentMark, sum[:14])
	}
	return objects[0].ID, objects
}

// withinMemory fails if f allocates more than is fair for an input of some size.
func withinMemory(t *testing.T, size int, f func()) {
	const slack = 4 << 20 // The runtime counts small objects late, a span at a time.
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(sample)
	before := sample[0].Value.Uint64()
	f()
	metrics.Read(sample)
	if used := sample[0].Value.Uint64() - before; used > slack+500*uint64(size) {
		t.Errorf("%d bytes allocated for %d of input", used, size)
	}
}

// checkAccepted holds for every type that comes out of untrusted bytes.
func checkAccepted(t *testing.T, typ *xtypes.Type) {
	_, _ = idl.Format(typ) // It may refuse a name, but not crash.
	again := sentAndReceived(t, typ)
	equal(t, "identifier", must(typ.TypeIdentifier(xtypes.Complete))(t), must(again.TypeIdentifier(xtypes.Complete))(t))
	wantError(t, xtypes.Assignable(typ, again), "")
}

func FuzzTypeMetadata(f *testing.F) {
	for _, v := range typeVectors(f) {
		if v.group == "recursive" {
			f.Add([]byte(v.Mapping))
			f.Add([]byte(v.Information))
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var typ *xtypes.Type
		withinMemory(t, len(data), func() {
			_, _, _ = xtypes.ParseTypeInformation(data)
			_, _ = xtypes.FromTypeObjects(data, []xtypes.TypeObject{{ID: data, Data: data}})
			typ, _ = xtypes.FromTypeMapping(data)
		})
		if typ != nil {
			checkAccepted(t, typ)
		}
	})
}

// FuzzTypeObjects reaches what lies behind the check of the hashes.
func FuzzTypeObjects(f *testing.F) {
	seeds := []*xtypes.Type{ring(1), ring(2)}
	for seed := range uint64(40) {
		seeds = append(seeds, randtype.New(seed, randtype.All&^(randtype.Recursion|randtype.WideLabels)).Type())
	}
	for _, typ := range seeds {
		objects, cycle := must(typ.TypeObjects(xtypes.Complete))(f), 0
		slices.SortStableFunc(objects, func(a, b xtypes.TypeObject) int { return bytes.Compare(a.ID[15:], b.ID[15:]) })
		var data []byte
		for _, object := range objects {
			data = append(data, object.Data...)
		}
		for i, object := range objects {
			if object.ID[0] == 0xb0 {
				data, cycle = bytes.ReplaceAll(data, object.ID[9:23], componentMark), cycle+1
			} else {
				data = bytes.ReplaceAll(data, object.ID[1:], hashMark(i))
			}
		}
		must(xtypes.FromTypeObjects(seal(splitObjects(data), cycle, false)))(f)
		f.Add(data, uint8(cycle))
	}
	f.Fuzz(func(t *testing.T, data []byte, cycle uint8) {
		parts := splitObjects(data)
		if len(parts) == 0 {
			return
		}
		id, objects := seal(parts, min(int(cycle), len(parts)), false)
		var typ *xtypes.Type
		if withinMemory(t, len(data), func() { typ, _ = xtypes.FromTypeObjects(id, objects) }); typ != nil {
			checkAccepted(t, typ)
			_ = xtypes.Assignable(typ, seeds[int(cycle)%len(seeds)])
		}
	})
}

func splitObjects(data []byte) (objects [][]byte) {
	for len(data) >= 4 && len(objects) < 256 {
		n := 4 + int(min(binary.LittleEndian.Uint32(data), uint32(len(data)-4)))
		objects, data = append(objects, data[:n]), data[n:]
	}
	return objects
}
