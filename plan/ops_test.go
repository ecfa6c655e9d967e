package plan_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/dynamic"
	"github.com/cdr/cdr/internal/testkit/randtype"
	"github.com/cdr/cdr/internal/testkit/shapes"
	"github.com/cdr/cdr/internal/testkit/structs"
	"github.com/cdr/cdr/internal/testkit/vectors"
	"github.com/cdr/cdr/plan"
	"github.com/cdr/cdr/xtypes"
)

var formats = [][]cdr.Option{
	{cdr.XCDR1, cdr.Cyclone},
	{cdr.XCDR1, cdr.Cyclone, cdr.BigEndian},
	{cdr.XCDR1, cdr.Cyclone, cdr.RTPSPadding},
	{cdr.XCDR1, cdr.FastDDS},
	{cdr.XCDR2},
	{cdr.XCDR2, cdr.Cyclone, cdr.BigEndian},
	{cdr.XCDR2, cdr.Cyclone, cdr.NoHeader},
	{cdr.XCDR2, cdr.FastDDS},
	{cdr.XCDR2, cdr.Connext},
	{cdr.XCDR2, cdr.Cyclone, cdr.KeyOnly},
	{cdr.XCDR2, cdr.Cyclone, cdr.MaxDepth(4), cdr.MaxMemory(40)},
	{cdr.Packed},
	{cdr.Native, cdr.BigEndian},
}

func byWalker(format []cdr.Option) []cdr.Option { return append(slices.Clone(format), plan.WalkerOnly) }

// sameFault reports whether the walker and the ops gave the same error, or none.
func sameFault(walked, ran error) bool {
	want, ok := errors.AsType[*cdr.Error](walked)
	got, alsoOK := errors.AsType[*cdr.Error](ran)
	if !ok || !alsoOK {
		return fmt.Sprint(walked) == fmt.Sprint(ran)
	}
	for _, kind := range []error{cdr.ErrTruncated, io.ErrShortBuffer} {
		if errors.Is(want, kind) && errors.Is(got, kind) && (strings.HasPrefix(want.Path, got.Path+"[") || strings.Contains(want.Path, " more)")) {
			return true // a bulk copy blames the collection, and the walker an element
		}
	}
	return want.Error() == got.Error()
}

// reading decodes one type both ways. The ops always get the same value, so what an earlier
// payload left in it would show.
type reading struct {
	decode func(payload []byte, format []cdr.Option, reuse bool) (any, error)
	equal  func(a, b any) bool
}

func readingOf(t reflect.Type) reading {
	soiled := reflect.New(t).Interface()
	return reading{equal: shapes.Equal, decode: func(payload []byte, format []cdr.Option, reuse bool) (any, error) {
		v := soiled
		if !reuse || slices.Contains(format, cdr.KeyOnly) {
			v = reflect.New(t).Interface()
		}
		return v, cdr.Unmarshal(payload, v, format...)
	}}
}

// readingAs reads payloads of the writer's type into T.
func readingAs[T any](tb testing.TB, writer *xtypes.Type) reading {
	soiled, codecs := new(T), map[string]*cdr.Codec[T]{}
	return reading{equal: shapes.Equal, decode: func(payload []byte, format []cdr.Option, reuse bool) (_ any, err error) {
		v, key := soiled, fmt.Sprint(format)
		if !reuse || slices.Contains(format, cdr.KeyOnly) {
			v = new(T)
		}
		if codecs[key] == nil {
			codecs[key], err = cdr.ForWriter[T](writer, format...)
			if err != nil {
				tb.Fatal(err)
			}
		}
		return v, codecs[key].Unmarshal(payload, v)
	}}
}

// check fails unless both ways agree. It returns the value, or nil if they refused the payload.
func (r reading) check(t *testing.T, payload []byte, format []cdr.Option) any {
	t.Helper()
	want, walked := r.decode(payload, byWalker(format), false)
	for _, reuse := range []bool{false, true} {
		got, ran := r.decode(payload, format, reuse)
		if reuse && errors.Is(walked, cdr.ErrLimit) { // memory that is reused does not count
			continue
		}
		if !sameFault(walked, ran) {
			t.Fatalf("options %v, payload %x:\nwalker: %v\nops:    %v", format, payload, walked, ran)
		}
		if walked == nil && !r.equal(want, got) {
			t.Fatalf("options %v, payload %x:\nwalker: %+v\nops:    %+v", format, payload, want, got)
		}
	}
	if walked != nil {
		return nil
	}
	return want
}

// damage checks the payload, and then cut off and changed at every step'th byte.
func (r reading) damage(t *testing.T, payload []byte, format []cdr.Option, step int) {
	t.Helper()
	random := rand.New(rand.NewPCG(uint64(len(payload)), 1))
	r.check(t, payload, format)
	for at := random.IntN(step); at < len(payload); at += step {
		changed := bytes.Clone(payload)
		changed[at] = []byte{0, changed[at] + 1, changed[at] - 1, changed[at] + 4, changed[at] - 4, changed[at] ^ 1<<random.IntN(8)}[random.IntN(6)]
		r.check(t, changed, format)
		r.check(t, payload[:at], format)
	}
}

// checkEncoding fails unless both ways give the same bytes or error, in buffers of every
// step'th capacity. A full buffer hands an op to the walker, so each mixes the two in another
// way. It returns the payload, if there is one.
func checkEncoding(t *testing.T, v any, format []cdr.Option, step int) []byte {
	t.Helper()
	want, walked := cdr.Marshal(v, byWalker(format)...)
	got, ran := cdr.Marshal(v, format...)
	size, sized := cdr.Size(v, format...)
	if !sameFault(walked, ran) || !sameFault(walked, sized) || !bytes.Equal(want, got) || size != len(want) {
		t.Fatalf("options %v, %+v:\nwalker: %x, %v\nops:    %x, %v\nsize %d, %v", format, v, want, walked, got, ran, size, sized)
	}
	const dirt = 0xee
	for capacity := len(want) + 8; capacity >= 0 && walked == nil; capacity -= step {
		prefix := capacity % 25 // of each alignment, and past the first 8 bytes
		buf := bytes.Repeat([]byte{dirt}, prefix+capacity)
		got, err := cdr.Append(buf[:prefix:len(buf)], v, format...)
		if err != nil || !bytes.Equal(got[prefix:], want) {
			t.Fatalf("options %v, capacity %d:\nwalker: %x\nops:    %x, %v", format, capacity, want, got[prefix:], err)
		}
		if around := slices.Delete(buf, prefix, min(len(got), len(buf))); bytes.Count(around, []byte{dirt}) != len(around) {
			t.Fatalf("options %v, capacity %d: bytes around the payload became %x", format, capacity, around)
		}
		_, walked := cdr.MarshalTo(make([]byte, capacity), v, byWalker(format)...)
		_, ran := cdr.MarshalTo(make([]byte, capacity), v, format...)
		if errors.Is(ran, io.ErrShortBuffer) != (capacity < len(want)) || (walked == nil) != (ran == nil) {
			t.Fatalf("options %v, capacity %d of %d:\nwalker: %v\nops:    %v", format, capacity, len(want), walked, ran)
		}
	}
	return want
}

// stepFor keeps the work on a payload to about so many cases.
func stepFor(size, cases int) int {
	if testing.Short() {
		cases /= 4
	}
	return 1 + size/max(cases, 1)
}

func checkValue(t *testing.T, v any, cases int, readings ...reading) {
	t.Helper()
	for _, format := range formats {
		size, _ := cdr.Size(v, format...)
		payload := checkEncoding(t, v, format, stepFor(size, cases))
		for i := 0; payload != nil && i < len(readings); i++ {
			readings[i].damage(t, payload, format, stepFor(size, cases))
		}
		if payload != nil && readings[0].check(t, payload, format) == nil && !slices.Contains(format, cdr.MaxDepth(4)) {
			t.Fatalf("options %v: the valid payload %x is refused", format, payload)
		}
	}
}

func TestOpsAgreeWithWalker(t *testing.T) {
	t.Run("shapes", func(t *testing.T) {
		for _, v := range shapes.Values() {
			t.Run(fmt.Sprintf("%T", v), func(t *testing.T) { checkValue(t, v, 200, readingOf(reflect.TypeOf(v))) })
		}
	})
	t.Run("read by name", func(t *testing.T) {
		writer, err := cdr.TypeFor[shapes.Everything]()
		if err != nil {
			t.Fatal(err)
		}
		checkValue(t, shapes.NewEverything(), 200, readingAs[shapes.Excerpt](t, writer), readingAs[struct{ Last uint8 }](t, writer))
	})
	t.Run("widened", func(t *testing.T) {
		type narrow struct {
			Pad   uint8
			Ratio float32
		}
		writer, err := cdr.TypeFor[narrow]()
		if err != nil {
			t.Fatal(err)
		}
		checkValue(t, narrow{1, 0.5}, 200, readingAs[struct{ Ratio float64 }](t, writer))
	})
	for _, group := range vectors.Groups(t) {
		t.Run(group, func(t *testing.T) {
			seen := map[string]bool{}
			for _, line := range vectors.Lines(t, group) {
				if key := line.Type + line.ReaderType; !seen[key] && len(line.Payload) < 1000 {
					seen[key] = true
					writer := structs.Lookup(t, line.Type)
					readings := []reading{readingOf(writer)}
					if line.ReaderType != "" {
						readings = append(readings, readingOf(structs.Lookup(t, line.ReaderType)))
					}
					checkValue(t, structs.FromJSON(t, writer, line.Value), 8, readings...)
				}
			}
		})
	}
	t.Run("random types", func(t *testing.T) {
		for seed := range uint64(60 / stepFor(3, 4)) {
			for _, format := range formats[:9] {
				if payload, readings := randomCase(t, seed, format); payload != nil {
					for _, r := range readings {
						r.damage(t, payload, format, stepFor(len(payload), 8))
					}
				}
			}
		}
	})
	// These never fall back, or serve only plans that read.
	want := []string{"guard: write fallback", "skip string: write", "skip string: write fallback", "call: write fallback", "call: read fallback", "array: write fallback", "array: read fallback",
		"widen: write", "widen: write fallback", "user code: write fallback", "user code: read fallback"}
	got := slices.DeleteFunc(plan.NeverRan(), func(outcome string) bool { return slices.Contains(want, outcome) })
	if len(got) > 0 && !t.Failed() {
		t.Errorf("never ran: %q", got)
	}
}

// randomCase returns a payload of a random type, if the format can carry it, and readings as
// that type and as another version of it.
func randomCase(t *testing.T, seed uint64, format []cdr.Option) (payload []byte, readings []reading) {
	// Final types take the bulk paths, which the full mix seldom reaches.
	const final = randtype.All &^ (randtype.Appendable | randtype.Mutable | randtype.Optionals)
	g := randtype.New(seed, []randtype.Features{randtype.All, randtype.All | randtype.ROSNames, final, randtype.Enums}[seed%4])
	typ := g.Type()
	for _, typ := range []*xtypes.Type{typ, g.Evolve(typ)} {
		codec, err := dynamic.New(typ)
		if err != nil {
			t.Fatal(err)
		}
		if payload == nil && readings == nil {
			text := g.Value(typ)
			payload, err = codec.With(format...).AppendPayload(nil, text)
			if walked, walkErr := codec.With(byWalker(format)...).AppendPayload(nil, text); !bytes.Equal(walked, payload) || !sameFault(walkErr, err) {
				t.Fatalf("seed %d, options %v:\nwalker: %x, %v\nops:    %x, %v", seed, format, walked, walkErr, payload, err)
			}
		}
		// A codec decodes JSON through a value that it reuses.
		readings = append(readings, reading{equal: func(a, b any) bool { return a == b }, decode: func(payload []byte, format []cdr.Option, _ bool) (any, error) {
			text, err := codec.With(format...).AppendJSON(nil, payload)
			return string(text), err
		}})
	}
	return payload, readings
}

// FuzzOpsAgreeWithWalker lays a patch over a valid payload, and cuts off its end. The payload
// is of a Go type, or of a random one.
func FuzzOpsAgreeWithWalker(f *testing.F) {
	values := shapes.Values()
	for i := range uint8(2 * len(values)) {
		f.Add(uint64(i), i, uint16(4*i), []byte{i}, i%3)
	}
	f.Fuzz(func(t *testing.T, subject uint64, which uint8, at uint16, patch []byte, cut uint8) {
		format := formats[int(which)%len(formats)]
		var payload []byte
		var readings []reading
		if subject%2 == 0 {
			v := values[subject/2%uint64(len(values))]
			payload, readings = checkEncoding(t, v, format, 1<<20), []reading{readingOf(reflect.TypeOf(v))}
		} else {
			payload, readings = randomCase(t, subject/2, format)
		}
		changed := bytes.Clone(payload)
		copy(changed[int(at)%(len(changed)+1):], patch)
		for _, r := range readings {
			r.check(t, payload, format)
			if v := r.check(t, changed[:max(0, len(changed)-int(cut))], format); v != nil && subject%2 == 0 {
				checkEncoding(t, v, format, 64)
			}
		}
	})
}

// The ops are several times slower, but still right, if a helper stops being inlined.
func TestFastOpsMakeNoCalls(t *testing.T) {
	if testing.Short() {
		t.Skip("compiles the package")
	}
	build := exec.Command("go", "build", "-gcflags=-S", ".")
	build.Env = append(os.Environ(), "GOARCH=amd64", "GOFLAGS=")
	listing, err := build.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, listing)
	}
	var (
		function = regexp.MustCompile(`^\S*/plan\.(\S+) STEXT`)
		call     = regexp.MustCompile(`\tCALL\t(?:\S*/)?(\S+?)(?:\(SB\))?$`)
		calls    = map[string][]string{}
		name     string
	)
	for line := range strings.SplitSeq(string(listing), "\n") {
		if m := function.FindStringSubmatch(line); m != nil {
			name = m[1]
			calls[name] = []string{}
		} else if m := call.FindStringSubmatch(line); m != nil && !strings.HasPrefix(m[1], "runtime.") {
			calls[name] = append(calls[name], m[1])
		}
	}
	for op := range strings.FieldsSeq("Copy1 Copy3 Copy7 Copy16 Copy32 Copy64 CopyLoop Scalar String Stamped ShortRows ShortPointer ScalarMembers") {
		for _, name := range []string{"read" + op, "write" + op} {
			if diff := cmp.Diff([]string{}, calls[name]); diff != "" {
				t.Errorf("calls in %s (-want +got):\n%s", name, diff)
			}
		}
	}
}
