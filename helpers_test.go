package cdr_test

import (
	"encoding/hex"
	"errors"
	"flag"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/cdr/cdr"
)

// TestMain seeds the property tests; -rapid.seed overrides it.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

// bytesOf reads hex digits, ignoring spaces.
func bytesOf(digits string) []byte {
	b, err := hex.DecodeString(strings.ReplaceAll(digits, " ", ""))
	if err != nil {
		panic(err)
	}
	return b
}

func options(opts ...cdr.Option) []cdr.Option { return opts }

// diff compares values, unexported fields too, taking nil and empty as equal.
func diff(want, got any) string {
	return cmp.Diff(want, got, cmpopts.EquateEmpty(), cmp.Exporter(func(reflect.Type) bool { return true }))
}

// zeroOf returns a pointer to a zero value of v's type.
func zeroOf(v any) any { return reflect.New(reflect.TypeOf(v)).Interface() }

func deref(pointer any) any { return reflect.ValueOf(pointer).Elem().Interface() }

func marshal(t testing.TB, v any, opts ...cdr.Option) []byte {
	t.Helper()
	payload, err := cdr.Marshal(v, opts...)
	if err != nil {
		t.Fatal(err)
	}
	return payload
}

func unmarshal(t testing.TB, payload []byte, v any, opts ...cdr.Option) {
	t.Helper()
	if err := cdr.Unmarshal(payload, v, opts...); err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err, kind error, parts ...string) {
	t.Helper()
	if !errors.Is(err, kind) {
		t.Fatalf("got error %v, want one of kind %q", err, kind)
	}
	for _, part := range parts {
		if !strings.Contains(err.Error(), part) {
			t.Errorf("error %q lacks %q", err, part)
		}
	}
}

type gear int8

func (gear) CDRType() cdr.Description {
	return cdr.Enum{Literals: []cdr.Literal{{Name: "PARK", Value: 0}, {Name: "DRIVE", Value: 1, Default: true}, {Name: "LOW", Value: 9}}}
}

type narrow uint8

func (narrow) CDRType() cdr.Description {
	return cdr.Enum{BitBound: 8, Literals: []cdr.Literal{{Name: "N0", Value: 0}, {Name: "N1", Value: 1}}}
}

type shape struct {
	_      struct{} `cdr:"union"`
	Kind   int16    `cdr:"discriminator"`
	Radius float64  `cdr:"case=1|2"`
	Points []int32  `cdr:"case=-1"`
	Label  string   `cdr:"default"`
}

type tree struct {
	V    int16
	Kids []tree
}

type chain struct {
	V    int32
	Next *chain `cdr:"optional"`
}

// celsius goes on the wire as tenths of a degree.
type celsius float64

var errTooCold = errors.New("below absolute zero")

func (c celsius) MarshalCDR(w *cdr.Writer) error {
	if c < -273 {
		return errTooCold
	}
	w.Int16(int16(c * 10))
	return nil
}

func (c *celsius) UnmarshalCDR(r *cdr.Reader) error {
	*c = celsius(r.Int16()) / 10
	if *c < -273 {
		return errTooCold
	}
	return nil
}

// mixed has something for each op of the engine.
type mixed struct {
	Sec, Nanos int32
	Frame      string
	Flag       bool
	Small      uint16
	Pose       [7]float64
	Names      []string
	Samples    []float32
	Wide       []float64
	Cells      []cell
	Gear       gear
	Blob       []byte
}

type cell struct {
	X  float64
	On bool
}

func sampleMixed() mixed {
	return mixed{
		1, 2, "base_link", true, 3, [7]float64{4, 5}, []string{"a", "", "seven77", strings.Repeat("long", 20), "größe"},
		[]float32{6, 7}, []float64{8}, []cell{{1, true}, {2, false}, {3, true}}, 9, []byte("blob"),
	}
}
