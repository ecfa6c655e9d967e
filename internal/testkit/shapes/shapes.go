// Package shapes holds Go types that no IDL generates, with values that reach the edges of the
// engine's ops.
package shapes

import (
	"errors"
	"math"
	"net/netip"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/cdr/cdr"
)

// Gear is an enum with gaps, narrower in Go than on the wire.
type Gear uint8

// CDRType describes the enum.
func (Gear) CDRType() cdr.Description {
	return cdr.Enum{Literals: []cdr.Literal{{Name: "PARK", Value: 0}, {Name: "DRIVE", Value: 1}, {Name: "LOW", Value: 9}}}
}

// Tenths writes its own bytes.
type Tenths float64

// MarshalCDR writes an int16.
func (t Tenths) MarshalCDR(w *cdr.Writer) error {
	if t < -273 {
		return errors.New("too cold")
	}
	w.Int16(int16(math.Round(float64(t) * 10)))
	return nil
}

// UnmarshalCDR reads one.
func (t *Tenths) UnmarshalCDR(r *cdr.Reader) error {
	*t = Tenths(r.Int16()) / 10
	return nil
}

type cell struct {
	X  float64
	On bool
}

type counts struct {
	A, B int  `cdr:"as=int32"`
	C    uint `cdr:"as=uint8"`
	Gear Gear
	D    int8 `cdr:"as=int64"`
}

type choice struct {
	_      struct{}  `cdr:"union"`
	Kind   int16     `cdr:"discriminator"`
	Radius float64   `cdr:"case=1|2"`
	Points []int32   `cdr:"case=-1"`
	At     time.Time `cdr:"case=3"`
	Cell   *cell     `cdr:"case=1000"`
	Label  string    `cdr:"default"`
}

type tree struct {
	V    int16
	Kids []tree
	Next *tree `cdr:"optional"`
}

type grown struct {
	_    struct{} `cdr:"appendable"`
	A    uint8
	Cell struct {
		On bool
		N  uint16
	}
	Next  *cell
	Pair  [2]string
	Inner settled
}

type settled struct {
	_ struct{} `cdr:"appendable"`
	A int32
	B uint8
}

type scalars struct {
	_    struct{} `cdr:"mutable"`
	A    int32
	B    float64
	On   bool `cdr:"mustunderstand"`
	Gear Gear
	Cell cell
}

type sparse struct {
	_      struct{} `cdr:"mutable"`
	ID     uint64   `cdr:"key"`
	Small  cdr.Optional[int16]
	Wide   cdr.Optional[float64]
	Behind *uint32 `cdr:"optional"`
	N      int     `cdr:"as=int32"`
	Name   cdr.Optional[string]
	Far    []float64 `cdr:"id=70000"`
	Where  *cell     `cdr:"optional"`
	Inner  settled
}

// Everything has a member of most kinds.
type Everything struct {
	Stamp    time.Time
	Frame    string `cdr:"key"`
	Flag     bool
	Small    uint16
	Pose     [7]float64
	Cov      [40]float64
	Names    []string
	Samples  []float32
	Wide     []float64
	Cells    []cell
	Counts   counts
	Gear     Gear
	Ratio    float32
	Blob     []byte `cdr:"bound=600"`
	Choices  []choice
	Table    map[string][]int16
	Settled  []settled
	Sparse   sparse
	Tree     tree
	Maybe    cdr.Optional[string]
	Text     string `cdr:"as=wstring-ros"`
	Duration time.Duration
	Last     uint8
}

// Excerpt reads parts of an Everything.
type Excerpt struct {
	Last    int64 `cdr:"as=int64"`
	Ratio   float64
	Samples []float64
	Cells   []struct{ On bool }
	Gear    cdr.Optional[int32]
	Sparse  struct {
		Name  string
		Added uint8 `cdr:"default=7"`
	}
	Pose    []float64
	Missing *cell `cdr:"optional"`
}

// NewEverything returns a value with something in every member.
func NewEverything() Everything {
	return Everything{
		Stamp: time.Unix(1700000000, 5).UTC(), Frame: "base_link", Flag: true, Small: 3, Pose: [7]float64{4, 5}, Cov: [40]float64{39: 1},
		Names: texts(), Samples: []float32{6, 7}, Cells: []cell{{1, true}, {2, false}, {3, true}}, Counts: counts{-1, 2, 255, 9, -3},
		Gear: 9, Ratio: 0.5, Blob: slices.Repeat([]byte("blob"), 140), Choices: choices(), Table: map[string][]int16{"a": {1}, "bb": nil},
		Settled: []settled{{A: 1, B: 2}, {A: 3}}, Sparse: sparse{ID: 1, Name: cdr.Some("name"), Far: []float64{1}},
		Tree: tree{1, []tree{{V: 2}}, &tree{V: 3}}, Maybe: cdr.Some("é"), Text: "wide", Duration: 1500 * time.Millisecond, Last: 7,
	}
}

func texts() []string {
	return []string{"a", "", "abc", "seven77", "sixteen_letters_", strings.Repeat("m", 31), strings.Repeat("long", 20), "größe", strings.Repeat("x", 300)}
}

func choices() []choice {
	return []choice{{Kind: 1, Radius: 2}, {Kind: 2}, {Kind: -1, Points: []int32{1}}, {Kind: 3, At: time.Unix(5, 0).UTC()}, {Kind: 1000, Cell: &cell{}}, {Kind: 7, Label: "x"}}
}

// Values returns a value of each shape. Some cannot be encoded.
func Values() []any {
	type clocks struct {
		Pad          uint8
		At, Zero     time.Time
		Before       time.Time
		Nanos        time.Time `cdr:"as=int64"`
		Took, Behind time.Duration
	}
	type cStruct struct {
		A    uint8
		_    [3]byte
		Name string `cdr:"size=6"`
		B    [3]uint16
		_    [2]byte
		Ints [5]int `cdr:"as=int16"`
		On   [6]bool
		Tail []cell
	}
	type sized struct {
		A [1]byte
		S string
		B [3]byte
		T string
		C [3]uint16
		U string
		D [3]uint32
		V string
		E [3]float64
		W string
		F [20]uint32
	}
	type userCode struct {
		Pad  uint8
		Heat []Tenths
		Addr map[netip.Addr]uint8 `cdr:"key.as=text"`
		Raw  netip.Addr           `cdr:"as=binary"`
	}
	type lenient struct {
		Label string  `cdr:"bound=4,tryconstruct=trim"`
		Few   []int16 `cdr:"bound=2,tryconstruct=trim"`
		Gear  Gear    `cdr:"tryconstruct=use_default"`
		After uint8
	}
	type pair struct{ Key, Value string }
	type heavy struct{ A, B, C, D, E, F Everything }
	now := time.Unix(1700000000, 999999999).UTC()
	return []any{
		NewEverything(),
		heavy{B: NewEverything()},
		clocks{1, now, time.Time{}, time.Unix(-5, 7).UTC(), now, time.Hour, -time.Millisecond},
		cStruct{A: 1, Name: "abc", Ints: [5]int{-1, 2}, On: [6]bool{true}, Tail: []cell{{1, true}, {2, true}}},
		sized{S: "a", T: "ab", U: "abc", V: "abcd", F: [20]uint32{1}},
		userCode{Heat: []Tenths{1.5, -2}, Addr: map[netip.Addr]uint8{netip.MustParseAddr("10.0.0.2"): 1, netip.MustParseAddr("9.0.0.1"): 2}, Raw: netip.IPv6Loopback()},
		lenient{"abcd", []int16{1, 2}, 1, 3},
		grown{A: 1, Next: &cell{1, true}, Pair: [2]string{"a", "b"}, Inner: settled{A: 1, B: 2}},
		scalars{A: 1, B: 2, On: true, Gear: 9, Cell: cell{1, true}},
		[]scalars{{A: 1}, {Gear: 1}},
		sparse{ID: 1, Small: cdr.Some[int16](2), Wide: cdr.Some(3.0), Behind: new(uint32(4)), N: -5, Where: &cell{}},
		sparse{Far: make([]float64, 9000)},
		[]pair{{"a", "b"}, {"größe", strings.Repeat("v", 40)}},
		slices.Repeat([]counts{{1, -2, 3, 9, -4}}, 40),
		slices.Repeat([]Gear{9, 1, 0}, 30),
		[]*cell{{1, true}, {2, false}},
		map[int8]map[uint64]bool{-1: {1 << 63: true, 2: false}, 3: nil},
		tree{1, []tree{{2, []tree{{V: 3}}, nil}, {V: 4}}, nil},

		counts{A: math.MaxInt, C: 256},
		[]counts{{}, {}, {Gear: 2}},
		[]Gear{0, 1, 5},
		sparse{N: math.MinInt},
		[]string{"a", "b\x00"},
		[]choice{{Kind: 1, Label: "forgotten"}},
		[]*cell{{}, nil},
		clocks{At: time.Unix(1<<40, 0)},
		userCode{Heat: []Tenths{-300}},
	}
}

// Equal reports whether two values are the same, taking nil and empty as equal, and floats by their bits.
func Equal(a, b any) bool { return equal(reflect.ValueOf(a), reflect.ValueOf(b)) }

func equal(a, b reflect.Value) bool {
	all := func(n int, part func(reflect.Value, int) reflect.Value) bool {
		for i := range n {
			if !equal(part(a, i), part(b, i)) {
				return false
			}
		}
		return true
	}
	switch a.Kind() {
	case reflect.Pointer:
		return a.IsNil() == b.IsNil() && (a.IsNil() || equal(a.Elem(), b.Elem()))
	case reflect.Struct:
		return all(a.NumField(), reflect.Value.Field)
	case reflect.Slice, reflect.Array:
		return a.Len() == b.Len() && all(a.Len(), reflect.Value.Index)
	case reflect.Map:
		for key, value := range a.Seq2() {
			if other := b.MapIndex(key); !other.IsValid() || !equal(value, other) {
				return false
			}
		}
		return a.Len() == b.Len()
	case reflect.Float32, reflect.Float64:
		return math.Float64bits(a.Float()) == math.Float64bits(b.Float())
	}
	return a.Equal(b)
}
