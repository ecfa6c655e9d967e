package cdr_test

import (
	"time"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/xtypes"
)

// The first release, commit 671111f, encoded these values into testdata/first-release.txt. So
// neither they nor their types may change.

type storedMode int32

func (storedMode) CDRType() cdr.Description {
	return cdr.Enum{Literals: []cdr.Literal{{Name: "OFF", Value: 0}, {Name: "ON", Value: 1}, {Name: "AUTO", Value: 7}}}
}

type storedLevel uint8

func (storedLevel) CDRType() cdr.Description {
	return cdr.Enum{BitBound: 8, Literals: []cdr.Literal{{Name: "LOW", Value: 0}, {Name: "HIGH", Value: 1}}}
}

type storedLamps uint16

func (storedLamps) CDRType() cdr.Description {
	return cdr.Bitmask{BitBound: 16, Flags: []cdr.Literal{{Name: "LEFT", Value: 0}, {Name: "RIGHT", Value: 9}}}
}

type storedBits uint16

func (storedBits) CDRType() cdr.Description {
	return cdr.Bitset{Fields: []cdr.Bitfield{{Name: "low", Bits: 3, Holder: xtypes.Uint16}, {Name: "high", Bits: 9, Holder: xtypes.Uint16}}}
}

type storedName string

func (storedName) CDRType() cdr.Description { return cdr.Typedef{Tag: "bound=8"} }

type storedOwn struct {
	Label string
	Value float64
}

func (s storedOwn) MarshalCDR(w *cdr.Writer) error {
	w.Float64(s.Value)
	w.String(s.Label)
	return nil
}

func (s *storedOwn) UnmarshalCDR(r *cdr.Reader) error {
	s.Value = r.Float64()
	s.Label = r.Text()
	return nil
}

type storedPoint struct {
	On bool
	X  float64
}

type storedChoice struct {
	_      struct{} `cdr:"union"`
	Kind   int16    `cdr:"discriminator"`
	Radius float64  `cdr:"case=1|2"`
	Sides  []uint8  `cdr:"case=-1"`
	Label  string   `cdr:"default"`
}

type storedBase struct {
	_  struct{} `cdr:"appendable"`
	ID uint16   `cdr:"key"`
}

type storedList struct {
	N    int16
	Next *storedList `cdr:"optional"`
	Kids []storedList
}

var storedValues = map[string]any{
	"scalars": struct {
		A bool
		B int8
		C uint16
		D int64
		E uint8
		F float32
		G float64
		H int32
		I byte `cdr:"as=char"`
	}{true, -2, 3, -4, 5, 6.5, -7.25, 8, 'x'},
	"narrowed": struct {
		A int  `cdr:"as=int16"`
		B uint `cdr:"as=uint64"`
		C rune `cdr:"as=wchar"`
	}{-1, 2, 'é'},
	"long-double": cdr.LongDoubleOf(1.5),
	"text": struct {
		Plain, Empty string
		Named        storedName
		Fixed        string `cdr:"size=5"`
	}{"größe", "", "ab", "xyz"},
	"wide-text": struct {
		Text  string `cdr:"as=wstring"`
		After uint8
	}{"añ😀", 9},
	"ros": struct {
		_      struct{} `cdr:"name=pkg::msg::Note"`
		Text   string   `cdr:"as=wstring"`
		Empty  struct{}
		Values []float64
	}{Text: "añ"},
	"times": struct {
		At, Unset time.Time
		Took      time.Duration
		Nanos     time.Time `cdr:"as=int64"`
	}{At: time.Unix(1_700_000_000, 5).UTC(), Took: -1500 * time.Millisecond, Nanos: time.Unix(1, 2).UTC()},
	"arrays": struct {
		Grid   [2][2]int16
		Points [2]storedPoint
	}{[2][2]int16{{1, 2}, {3, 4}}, [2]storedPoint{{true, 1}, {false, 2}}},
	"c-padding": struct {
		A uint8
		_ [3]byte
		B uint32
	}{A: 1, B: 2},
	"sequences": struct {
		Names  []string
		Rows   [][]int16
		Pairs  [][2]string
		Points []storedPoint
		Flags  []bool
	}{[]string{"a", ""}, [][]int16{{1}, {}}, [][2]string{{"b", "c"}}, []storedPoint{{true, 1}}, []bool{true, false, true}},
	"maps": struct {
		Counts map[string]int16
		Names  map[int8]string
	}{map[string]int16{"a": 1, "b": 2}, map[int8]string{-1: "c"}},
	"enums": struct {
		Mode  storedMode
		Modes []storedMode
		Lamps storedLamps
		Bits  storedBits
	}{7, []storedMode{1, 0}, 0x201, 0x123},
	"narrow-enum": struct {
		Level storedLevel
		After uint32
	}{1, 2},
	"unions": [3]storedChoice{{Kind: 2, Radius: 0.5}, {Kind: -1, Sides: []uint8{3}}, {Kind: 8, Label: "a"}},
	"optionals": struct {
		Pointer  *int32 `cdr:"optional"`
		Value    float64
		Absent   cdr.Optional[string]
		Present  cdr.Optional[int64]
		Plain    uint8 `cdr:"optional"`
		External *uint16
	}{new(int32(1)), 2, cdr.Optional[string]{}, cdr.Some[int64](3), 4, new(uint16(5))},
	"derived": struct {
		storedBase
		Inner storedPoint
		Name  string
	}{storedBase{ID: 0x102}, storedPoint{true, 2}, "ab"},
	"mutable": struct {
		_      struct{} `cdr:"mutable"`
		Key    uint8    `cdr:"key"`
		Far    int64    `cdr:"id=20000,mustunderstand"`
		Hashed string   `cdr:"hashid"`
		Absent *int16   `cdr:"optional,id=5"`
		List   []int32
		Nested storedBase
	}{Key: 1, Far: 2, Hashed: "a", List: []int32{3}, Nested: storedBase{ID: 4}},
	"recursive": storedList{1, &storedList{N: 2}, []storedList{{N: 3}}},
	"own-bytes": []storedOwn{{"a", 1}},
	"bytes":     []byte{1, 2, 3},
}

var storedOptions = map[string][]cdr.Option{
	"default":       nil,
	"big-endian":    {cdr.BigEndian},
	"xcdr1":         {cdr.XCDR1},
	"xcdr1-big":     {cdr.XCDR1, cdr.BigEndian},
	"xcdr2":         {cdr.XCDR2},
	"xcdr2-big":     {cdr.XCDR2, cdr.BigEndian},
	"fastdds":       {cdr.FastDDS},
	"fastdds-xcdr2": {cdr.FastDDS, cdr.XCDR2},
	"no-header":     {cdr.NoHeader},
	"padded":        {cdr.RTPSPadding},
	"packed":        {cdr.Packed, cdr.LittleEndian},
	"packed-big":    {cdr.Packed, cdr.BigEndian},
}
