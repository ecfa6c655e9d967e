package interop

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/dynamic"
	"github.com/cdr/cdr/idl"
	"github.com/cdr/cdr/internal/testkit/randtype"
	"github.com/cdr/cdr/xtypes"
)

// wireSample is a value that both sides hold. The peer gets it as source code made
// from the JSON, so its bytes owe nothing to our encoder.
type wireSample struct {
	typ   *xtypes.Type
	value []byte
	// tagged points to the same value as a Go struct, if the root package is to
	// handle it in place of package dynamic.
	tagged any
}

func taggedSample[T any](t *testing.T, v T, value string) wireSample {
	t.Helper()
	typ, err := cdr.TypeFor[T]()
	if err != nil {
		t.Fatal(err)
	}
	return wireSample{typ, []byte(value), &v}
}

func randomSamples(features randtype.Features, types, valuesEach int) []wireSample {
	var samples []wireSample
	for seed := range uint64(types) {
		g := randtype.New(seed, features)
		typ := g.Type()
		for range valuesEach {
			samples = append(samples, wireSample{typ: typ, value: g.Value(typ)})
		}
	}
	return samples
}

func (s wireSample) String() string {
	text, _ := idl.Format(s.typ)
	return fmt.Sprintf("%v = %s\n%s", s.typ, s.value, text)
}

func (s wireSample) encode(t *testing.T, opts ...cdr.Option) string {
	t.Helper()
	var payload []byte
	codec, err := dynamic.New(s.typ, append(opts, cdr.Cyclone)...)
	if s.tagged != nil {
		payload, err = cdr.Marshal(s.tagged, opts...)
	} else if err == nil {
		payload, err = codec.AppendPayload(nil, s.value)
	}
	if err != nil {
		t.Fatalf("%v\n%v", err, s)
	}
	return hex.EncodeToString(payload)
}

// decodeToJSON reads a peer's answer.
func decodeToJSON(typ *xtypes.Type, answer string) ([]byte, error) {
	payload, err := hex.DecodeString(answer)
	if err != nil {
		return nil, fmt.Errorf("the peer %s", answer)
	}
	codec, err := dynamic.New(typ, cdr.Cyclone)
	if err != nil {
		return nil, err
	}
	return codec.AppendJSON(nil, payload)
}

// checkDecodes checks that a peer's answer reads as the sample.
func (s wireSample) checkDecodes(t *testing.T, answer string) {
	t.Helper()
	if got, err := decodeToJSON(s.typ, answer); err != nil || !randtype.SameJSON(got, s.value) {
		t.Fatalf("%s reads as %s, %v\n%v", answer, got, err, s)
	}
	if s.tagged != nil {
		payload, _ := hex.DecodeString(answer)
		got := reflect.New(reflect.TypeOf(s.tagged).Elem()).Interface()
		err := cdr.Unmarshal(payload, got)
		if diff := cmp.Diff(s.tagged, got, cmpopts.EquateEmpty()); err != nil || diff != "" {
			t.Fatalf("%s: %v\n%s", answer, err, diff)
		}
	}
}

// wireForm is an encoding, with the representation id that it gives a final type.
type wireForm struct {
	id   int
	opts []cdr.Option
}

var wireForms = []wireForm{
	{0, []cdr.Option{cdr.XCDR1, cdr.BigEndian}}, {1, []cdr.Option{cdr.XCDR1, cdr.LittleEndian}},
	{6, []cdr.Option{cdr.XCDR2, cdr.BigEndian}}, {7, []cdr.Option{cdr.XCDR2, cdr.LittleEndian}},
}

// conversation gathers requests to a peer program, so that it runs once.
type conversation struct {
	requests strings.Builder
	handlers []func(answer string)
}

func (c *conversation) ask(verb string, sample int, argument any, handle func(answer string)) {
	fmt.Fprintln(&c.requests, verb, sample, argument)
	c.handlers = append(c.handlers, handle)
}

func (c *conversation) hold(t *testing.T, program string) {
	t.Helper()
	answers := strings.Fields(run(t, "", c.requests.String(), program))
	if len(answers) != len(c.handlers) || len(answers) == 0 {
		t.Fatalf("%d answers to %d requests", len(answers), len(c.handlers))
	}
	for i, answer := range answers {
		c.handlers[i](answer)
	}
}

// passBothWays checks, in each form, that we read the peer's bytes, that ours are the
// same unless the format leaves a choice, and that the peer reads ours. The peer
// shows what it read by writing it in the last form.
func (c *conversation) passBothWays(t *testing.T, n int, s wireSample, forms []wireForm) {
	var reference string
	hasChoice := hasPart(s.typ, isMutable)
	for _, form := range forms {
		c.ask("write", n, form.id, func(theirs string) {
			s.checkDecodes(t, theirs)
			if ours := s.encode(t, form.opts...); ours != theirs && !hasChoice {
				t.Fatalf("bytes differ\nours   %s\ntheirs %s\n%v", ours, theirs, s)
			}
			reference = theirs
		})
	}
	for _, form := range forms {
		ours := s.encode(t, form.opts...)
		c.ask("read", n, ours, func(answer string) {
			if answer != reference {
				t.Fatalf("the peer misreads %s\ngot  %s\nwant %s\n%v", ours, answer, reference, s)
			}
		})
	}
}

func hasPart(typ *xtypes.Type, matches func(*xtypes.Type) bool) bool {
	return slices.ContainsFunc(typ.Reachable(), matches)
}

func writeSource(t *testing.T, dir, name, text string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

// tree returns the sample's value with its numbers as they are written.
func (s wireSample) tree(t *testing.T) (value any) {
	t.Helper()
	d := json.NewDecoder(bytes.NewReader(s.value))
	d.UseNumber()
	if err := d.Decode(&value); err != nil {
		t.Fatal(err)
	}
	return value
}

// scalarInC spells a JSON value as a constant of C and C++.
func scalarInC(t *xtypes.Type, value any) string {
	text := fmt.Sprint(value)
	switch t = t.Resolve(); {
	case t.Kind == xtypes.String:
		var b strings.Builder
		for _, c := range []byte(text) {
			fmt.Fprintf(&b, `\%03o`, c)
		}
		return `"` + b.String() + `"`
	case t.Kind == xtypes.Char:
		return fmt.Sprintf("(char)%d", []rune(text)[0])
	case t.Kind == xtypes.Enum:
		return fmt.Sprint(t.Literals[slices.IndexFunc(t.Literals, func(l xtypes.Literal) bool { return l.Name == text })].Value)
	case t.Kind.IsFloat():
		f, _ := strconv.ParseFloat(text, 8*t.ScalarSize())
		return strings.NewReplacer("NaN", "NAN", "Inf", "INFINITY").Replace(strconv.FormatFloat(f, 'x', -1, 64))
	case t.Kind == xtypes.Bool:
		return text
	}
	return text + "ull" // a negative number wraps to its two's complement
}

// eachElement visits the elements of an array, with subscripts such as "[1][0]".
func eachElement(value any, dims int, subscripts string, visit func(subscripts string, element any)) {
	if dims == 0 {
		visit(subscripts, value)
		return
	}
	for i, e := range value.([]any) {
		eachElement(e, dims-1, fmt.Sprintf("%s[%d]", subscripts, i), visit)
	}
}
