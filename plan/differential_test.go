package plan_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cdr/cdr/dynamic"
	"github.com/cdr/cdr/internal/testkit/randtype"
	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/plan"
	"github.com/cdr/cdr/xtypes"
)

var forms = [][]plan.Option{
	{plan.XCDR1},
	{plan.XCDR1, plan.BigEndian},
	{plan.XCDR1, plan.RTPSPadding},
	{plan.XCDR1, plan.FastDDS},
	{plan.XCDR2},
	{plan.XCDR2, plan.BigEndian},
	{plan.XCDR2, plan.NoHeader},
	{plan.XCDR2, plan.FastDDS},
	{plan.XCDR2, plan.ZeroCopy},
}

// readers decodes one type both by its ops and by the plain walker.
type readers struct {
	storage *plan.Storage
	// reused takes every payload, so what an earlier one left in it would show.
	reused plan.Ref
}

// compare fails unless both ways agree, and reports whether they took the payload.
func (r readers) compare(t *testing.T, payload []byte, form []plan.Option) bool {
	t.Helper()
	o, fresh := plan.Resolve(form), r.storage.New()
	walked := r.storage.Trace(payload, fresh, &o, func(plan.Span) {})
	ran := r.storage.Unmarshal(payload, r.reused, &o)
	if !sameFault(walked, ran) {
		t.Fatalf("options %v, payload %x:\nwalker:   %v\nops: %v", form, payload, walked, ran)
	}
	if walked != nil {
		return false
	}
	if diff := cmp.Diff(r.encoded(t, fresh), r.encoded(t, r.reused)); diff != "" {
		t.Fatalf("options %v, payload %x (-walker +ops):\n%s", form, payload, diff)
	}
	return true
}

// encoded returns v in XCDR2, which can carry every value.
func (r readers) encoded(t *testing.T, v plan.Ref) []byte {
	t.Helper()
	o := plan.Resolve([]plan.Option{plan.XCDR2})
	payload, err := r.storage.Marshal(v, &o)
	if err != nil {
		t.Fatalf("a decoded value does not encode: %v", err)
	}
	return payload
}

// sameFault reports whether the walker and the ops gave the same error, or none.
func sameFault(walked, ran error) bool {
	want, ok := errors.AsType[*plan.Error](walked)
	got, alsoOK := errors.AsType[*plan.Error](ran)
	if !ok || !alsoOK {
		return walked == nil && ran == nil
	}
	// A very long path loses its middle, and a flattened struct is fewer steps of it.
	shortened := strings.Contains(want.Path+got.Path, " more)")
	if errors.Is(want, wire.ErrTruncated) && errors.Is(got, wire.ErrTruncated) &&
		(shortened || strings.HasPrefix(want.Path, got.Path+"[")) {
		return true // a bulk copy blames the collection, and the walker an element
	}
	return got.Offset == want.Offset && got.Err.Error() == want.Err.Error() && (shortened || got.Path == want.Path)
}

// subject is a random type, another version of it, and the means to write the first.
type subject struct {
	generator   *randtype.Generator
	writer      *dynamic.Codec
	same, other readers
}

func newSubject(t *testing.T, seed uint64) subject {
	t.Helper()
	// Final types take the bulk paths, which the full mix seldom reaches.
	const final = randtype.All &^ (randtype.Appendable | randtype.Mutable | randtype.Optionals)
	g := randtype.New(seed, []randtype.Features{randtype.All, randtype.All | randtype.ROSNames, final, randtype.Enums}[seed%4])
	typ := g.Type()
	writer, err := dynamic.New(typ)
	if err != nil {
		t.Fatal(err)
	}
	readersOf := func(typ *xtypes.Type) readers {
		storage, err := plan.NewStorage(typ)
		if err != nil {
			t.Fatal(err)
		}
		return readers{storage, storage.New()}
	}
	return subject{g, writer, readersOf(typ), readersOf(g.Evolve(typ))}
}

// payload returns a random value in a form, or false if the form cannot carry it.
func (s subject) payload(t *testing.T, form []plan.Option) ([]byte, bool) {
	t.Helper()
	payload, err := s.writer.With(form...).AppendPayload(nil, s.generator.Value(s.writer.Type()))
	// Only XCDR1 refuses a value: one with an optional member of no bytes.
	if err != nil && form[0] != plan.XCDR1 {
		t.Fatal(err)
	}
	return payload, err == nil
}

// mutated returns a copy of payload with one change, most often to what may be a length.
func mutated(r *rand.Rand, payload []byte) []byte {
	changed := bytes.Clone(payload)
	if len(changed) < 4 {
		return append(changed, byte(r.Uint32()))
	}
	at, word := r.IntN(len(changed)), changed[r.IntN(len(changed)/4)*4:][:4]
	order := []binary.ByteOrder{binary.LittleEndian, binary.BigEndian}[r.IntN(2)]
	switch r.IntN(6) {
	case 0:
		return changed[:at]
	case 1:
		return slices.Insert(changed, at, make([]byte, 1+r.IntN(4))...)
	case 2:
		changed[at] ^= 1 << r.IntN(8)
	case 3:
		changed[at] = 0
	default:
		order.PutUint32(word, order.Uint32(word)+r.Uint32N(17)-8)
	}
	return changed
}

func TestOpsAgreeWithWalker(t *testing.T) {
	const mutations = 12
	seeds := uint64(80)
	if testing.Short() {
		seeds = 16
	}
	for seed := range seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			s, r := newSubject(t, seed), rand.New(rand.NewPCG(seed, 1))
			for _, form := range forms {
				payload, ok := s.payload(t, form)
				if !ok {
					continue
				}
				if !s.same.compare(t, payload, form) {
					t.Fatalf("options %v: the valid payload %x is refused", form, payload)
				}
				s.other.compare(t, payload, form)
				for range mutations {
					changed := mutated(r, payload)
					s.same.compare(t, changed, form)
					s.other.compare(t, changed, form)
				}
			}
		})
	}
}

// FuzzOpsAgreeWithWalker lays a patch over a valid payload, and cuts off its end.
func FuzzOpsAgreeWithWalker(f *testing.F) {
	for i := range uint8(len(forms)) {
		f.Add(uint64(i)<<32+uint64(i), i, uint16(4*i), []byte{i}, i%3)
	}
	f.Fuzz(func(t *testing.T, seed uint64, which uint8, at uint16, patch []byte, cut uint8) {
		s, form := newSubject(t, seed), forms[int(which)%len(forms)]
		payload, ok := s.payload(t, form)
		if !ok {
			t.Skip("the form cannot carry the value")
		}
		changed := bytes.Clone(payload)
		copy(changed[int(at)%(len(changed)+1):], patch)
		for _, r := range []readers{s.same, s.other} {
			r.compare(t, payload, form)
			r.compare(t, changed[:max(0, len(changed)-int(cut))], form)
		}
	})
}

// A full buffer hands an op to the walker, so each capacity mixes the two in another way.
func TestEncodingDoesNotDependOnCapacity(t *testing.T) {
	const untouched = 0xee
	for seed := range uint64(40) {
		s := newSubject(t, seed)
		storage, v := s.same.storage, s.same.reused
		for _, form := range forms {
			want, ok := s.payload(t, form)
			if !ok {
				continue
			}
			o := plan.Resolve(form)
			if err := storage.Unmarshal(want, v, &o); err != nil {
				t.Fatal(err)
			}
			for capacity := len(want) + 8; capacity >= 0; capacity -= 1 + len(want)/64 {
				prefix := capacity % 25 // of each alignment, and past the first 8 bytes
				buf := bytes.Repeat([]byte{untouched}, prefix+capacity)
				got, err := storage.Append(buf[:prefix:len(buf)], v, &o)
				if err != nil {
					t.Fatal(err)
				}
				if diff := cmp.Diff(append(bytes.Repeat([]byte{untouched}, prefix), want...), got); diff != "" {
					t.Fatalf("seed %d, options %v, capacity %d (-want +got):\n%s", seed, form, capacity, diff)
				}
				if around := slices.Delete(buf, prefix, min(len(got), len(buf))); bytes.Count(around, []byte{untouched}) != len(around) {
					t.Fatalf("seed %d, options %v, capacity %d: bytes around the payload became %x", seed, form, capacity, around)
				}
			}
		}
	}
}
