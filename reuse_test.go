package cdr_test

import (
	"bytes"
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/cdr/cdr"
)

// A field that has once borrowed is never reused. The parameter Mode gives the types below a
// twin that no call decodes with ZeroCopy, so that reuse is tested too.
type (
	neverBorrows struct{}
	mayBorrow    struct{}
)

type spot[Mode any] struct {
	XY    [2]float32
	Level uint32
}

type leg[Mode any] struct {
	Name   string
	Data   []byte
	Spots  []spot[Mode]
	Speeds []float32
}

type route[Mode any] struct {
	Tag    [4]byte
	Raw    []byte
	Lines  [][]byte
	Grid   [][]float32
	Names  []string
	Legs   []leg[Mode]
	Pair   [2]leg[Mode]
	Levels []uint32
	Flags  []bool
	Title  string
}

type order[Mode any] struct {
	_      struct{}     `cdr:"union"`
	Kind   uint8        `cdr:"discriminator"`
	Leg    *leg[Mode]   `cdr:"case=1"`
	Spots  []spot[Mode] `cdr:"case=2"`
	Reason string       `cdr:"case=3"`
}

type depot[Mode any] struct {
	_       struct{} `cdr:"mutable"`
	Home    spot[Mode]
	Nearest *spot[Mode]
	Level   *uint32    `cdr:"optional"`
	Current *leg[Mode] `cdr:"optional"`
	Spare   cdr.Optional[leg[Mode]]
	Orders  []order[Mode]
	Queue   []*leg[Mode]
	Blobs   map[string][]byte
	Others  map[string][]byte
	ByID    map[uint8]*leg[Mode]
	Indexes []map[uint8]string
}

type branch[Mode any] struct {
	_     struct{} `cdr:"appendable"`
	Data  []byte
	Kids  []branch[Mode]
	Next  *branch[Mode] `cdr:"optional"`
	Label string
}

var reuseScenarios = map[string]func(t *testing.T, seed uint64){
	"slices":                  decodeAndEdit[route[neverBorrows]](false),
	"pointers and maps":       decodeAndEdit[depot[neverBorrows]](false),
	"recursive":               decodeAndEdit[branch[neverBorrows]](false),
	"a bare slice":            decodeAndEdit[[]leg[neverBorrows]](false),
	"ZeroCopy, slices":        decodeAndEdit[route[mayBorrow]](true),
	"ZeroCopy, pointers, map": decodeAndEdit[depot[mayBorrow]](true),
	"ZeroCopy, recursive":     decodeAndEdit[branch[mayBorrow]](true),
}

func TestAnEditedValueDecodesLikeAFreshOne(t *testing.T) {
	seeds := uint64(40)
	if testing.Short() {
		seeds = 5
	}
	for name, run := range reuseScenarios {
		t.Run(name, func(t *testing.T) {
			for seed := range seeds {
				run(t, seed)
			}
		})
	}
}

// FuzzEditedValues carries the search on to other seeds.
func FuzzEditedValues(f *testing.F) {
	f.Add(uint64(1) << 40)
	f.Fuzz(func(t *testing.T, seed uint64) {
		for _, run := range reuseScenarios {
			run(t, seed)
		}
	})
}

// decodeAndEdit decodes messages into one T, which it edits in between.
func decodeAndEdit[T any](borrows bool) func(*testing.T, uint64) {
	return func(t *testing.T, seed uint64) {
		const steps = 16
		ways := waysToDecode[T]()
		r := rand.New(rand.NewPCG(seed, 0))
		var got, want T
		var log []string
		var packets [][]byte
		require := func(ok bool, fault string) {
			if !ok {
				t.Fatalf("%T, seed %d: %s after\n%s", got, seed, fault, strings.Join(log, "\n"))
			}
		}
		isAsSent := func() bool { return sameContents(reflect.ValueOf(want), reflect.ValueOf(got)) }
		for step := range steps {
			if step == 0 || r.IntN(3) > 0 { // a repeated message fits all that the last one left
				want = *new(T)
				fillRandomly(r, reflect.ValueOf(&want).Elem(), 4)
			}
			payload := marshal(t, &want, cdr.Cyclone, oneOf(r, cdr.XCDR1, cdr.XCDR2), oneOf(r, cdr.LittleEndian, cdr.BigEndian))
			opts, zeroCopy := options(cdr.Cyclone, cdr.ExactStream), borrows && r.IntN(2) == 0
			if zeroCopy {
				opts = append(opts, cdr.ZeroCopy)
			}
			way := oneOf(r, slices.Sorted(maps.Keys(ways))...)
			log = append(log, fmt.Sprintf("%s, ZeroCopy %v", way, zeroCopy))

			before := slices.Concat(packets...)
			err := ways[way](payload, &got, opts)
			require(err == nil, fmt.Sprint(err))
			require(bytes.Equal(before, slices.Concat(packets...)), "an earlier packet was written")
			require(isAsSent(), "the value is not the one sent")

			released := packets
			packets = append(packets, payload)
			if !zeroCopy {
				released = packets
			}
			invert(released)
			require(isAsSent(), "the value points into a packet that it must not")
			invert(released)

			log = append(log, editRandomly(r, reflect.ValueOf(&got).Elem(), r.IntN(5))...)
		}
	}
}

func waysToDecode[T any]() map[string]func(payload []byte, v *T, opts []cdr.Option) error {
	return map[string]func([]byte, *T, []cdr.Option) error{
		"Unmarshal": func(payload []byte, v *T, opts []cdr.Option) error { return cdr.Unmarshal(payload, v, opts...) },
		"Codec": func(payload []byte, v *T, opts []cdr.Option) error {
			return cdr.MustFor[T](opts...).Unmarshal(payload, v)
		},
		"Decoder": func(payload []byte, v *T, opts []cdr.Option) error {
			return cdr.NewDecoder(bytes.NewReader(payload), opts...).Decode(v)
		},
		"Decoder, by the byte": func(payload []byte, v *T, opts []cdr.Option) error {
			return cdr.NewDecoder(iotest.OneByteReader(bytes.NewReader(payload)), opts...).Decode(v)
		},
		"Unmarshal after half a payload": func(payload []byte, v *T, opts []cdr.Option) error {
			_ = cdr.Unmarshal(payload[:len(payload)/2], v, opts...) // only what it leaves in v matters
			return cdr.Unmarshal(payload, v, opts...)
		},
	}
}

func oneOf[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

func invert(packets [][]byte) {
	for _, packet := range packets {
		for i := range packet {
			packet[i] ^= 0xff
		}
	}
}

// fillRandomly makes the zero v a value that encodes, with up to depth levels of collections and optionals.
func fillRandomly(r *rand.Rand, v reflect.Value, depth int) {
	another := func(t reflect.Type) reflect.Value {
		element := reflect.New(t).Elem()
		fillRandomly(r, element, depth-2)
		return element
	}
	count := 0
	if depth > 0 {
		count = r.IntN(4)
	}
	switch v.Kind() {
	case reflect.Bool:
		v.SetBool(r.IntN(2) == 0)
	case reflect.Uint8, reflect.Uint32:
		v.SetUint(r.Uint64())
	case reflect.Float32:
		v.SetFloat(r.Float64())
	case reflect.String: // of few kinds, so that a held one is often equal, and on both sides of what is borrowed
		v.SetString(strings.Repeat(oneOf(r, "a", "b"), oneOf(r, 0, 3, 20, 40, 150)))
	case reflect.Pointer:
		v.Set(another(v.Type().Elem()).Addr())
	case reflect.Array:
		for _, element := range v.Seq2() {
			fillRandomly(r, element, depth)
		}
	case reflect.Slice:
		if v.Type().Elem().Kind() < reflect.Array {
			count = oneOf(r, 0, 1, 2, 2, 4, 9, 40)
		}
		for range count {
			v.Set(reflect.Append(v, another(v.Type().Elem())))
		}
	case reflect.Map:
		v.Set(reflect.MakeMap(v.Type()))
		for range count {
			v.SetMapIndex(another(v.Type().Key()), another(v.Type().Elem()))
		}
	case reflect.Struct:
		fillRecord(r, v, depth)
	}
}

func fillRecord(r *rand.Rand, v reflect.Value, depth int) {
	isPresent := func() bool { return depth > 0 && r.IntN(4) > 0 }
	switch first := v.Type().Field(0); {
	case first.Tag.Get("cdr") == "union": // whose labels count from 1
		label := r.IntN(v.NumField() - 1)
		v.Field(1).SetUint(uint64(label))
		if label > 0 {
			fillRandomly(r, v.Field(1+label), depth)
		}
	case first.Name == "Value": // an Optional
		if isPresent() {
			v.Field(1).SetBool(true)
			fillRandomly(r, v.Field(0), depth)
		}
	default:
		for field, value := range v.Fields() {
			if field.IsExported() && (field.Tag.Get("cdr") != "optional" || isPresent()) {
				fillRandomly(r, value, depth)
			}
		}
	}
}

// sameContents is diff(want, got) == "" in a small part of the time.
func sameContents(want, got reflect.Value) bool {
	same := true
	switch want.Kind() {
	case reflect.Pointer:
		return want.IsNil() == got.IsNil() && (want.IsNil() || sameContents(want.Elem(), got.Elem()))
	case reflect.Struct:
		for i := range want.NumField() {
			same = same && sameContents(want.Field(i), got.Field(i))
		}
	case reflect.Slice, reflect.Array:
		same = want.Len() == got.Len()
		for i := range want.Len() {
			same = same && sameContents(want.Index(i), got.Index(i))
		}
	case reflect.Map:
		same = want.Len() == got.Len()
		for key, value := range want.Seq2() {
			same = same && got.MapIndex(key).IsValid() && sameContents(value, got.MapIndex(key))
		}
	default:
		return want.Equal(got)
	}
	return same
}
