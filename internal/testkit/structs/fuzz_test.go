package structs

import (
	"maps"
	"reflect"
	"slices"
	"testing"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/internal/testkit/vectors"
)

// FuzzUnmarshal decodes into the generated structs. The outcome must not depend on
// what the target held, and a value that decodes must encode and read back.
func FuzzUnmarshal(f *testing.F) {
	names := slices.Sorted(maps.Keys(constructors))
	seeded := map[string]bool{}
	for _, group := range vectors.Groups(f) {
		for _, line := range vectors.Lines(f, group) {
			name := line.Type
			if line.ReaderType != "" {
				name = line.ReaderType
			}
			if kind := name + line.Encoding + line.Endian; !seeded[kind] && len(line.Payload) < 2048 {
				seeded[kind] = true
				f.Add(uint16(slices.Index(names, name)), !line.ForDefault(), []byte(line.Payload))
			}
		}
	}
	f.Fuzz(func(t *testing.T, index uint16, fastDDS bool, payload []byte) {
		goType := Lookup(t, names[int(index)%len(names)])
		var opts []cdr.Option
		if fastDDS {
			opts = append(opts, cdr.FastDDS)
		}
		fresh, reused := reflect.New(goType).Interface(), soiled(goType)
		err, reusedErr := cdr.Unmarshal(payload, fresh, opts...), cdr.Unmarshal(payload, reused, opts...)
		if (err == nil) != (reusedErr == nil) {
			t.Fatalf("%v: a fresh value gives %v, a soiled one %v", goType, err, reusedErr)
		}
		if err != nil {
			return
		}
		if err := checkEqual(reused, fresh); err != nil {
			t.Fatalf("%v, soiled against fresh: %v", goType, err)
		}
		for _, encoding := range []cdr.Option{cdr.XCDR1, cdr.XCDR2} {
			order := [...]cdr.Option{cdr.LittleEndian, cdr.BigEndian}[len(payload)%2]
			if err := checkEncode(fresh, nil, append(slices.Clone(opts), encoding, order)); err != nil {
				t.Fatalf("%v: %v", goType, err)
			}
		}
	})
}
