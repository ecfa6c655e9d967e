package cdr_test

import (
	"bytes"
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/cdr/cdr"
)

// The tests here are of data that must never be lost in silence.

// These have one field that CDR could send, and one that only their own method does.
type (
	textMoney struct {
		Currency string
		cents    int64
	}
	binaryMoney textMoney
	jsonMoney   textMoney
	gobMoney    textMoney
	cachedMoney struct {
		Currency string
		cents    int64 `cdr:"-"`
	}
)

func (textMoney) MarshalText() ([]byte, error)      { return nil, nil }
func (*binaryMoney) MarshalBinary() ([]byte, error) { return nil, nil }
func (jsonMoney) MarshalJSON() ([]byte, error)      { return nil, nil }
func (gobMoney) GobEncode() ([]byte, error)         { return nil, nil }
func (cachedMoney) MarshalText() ([]byte, error)    { return nil, nil }

func TestHiddenStateIsRefused(t *testing.T) {
	payload := marshal(t, cachedMoney{"EUR", 5})
	for _, v := range []any{
		textMoney{"EUR", 5}, binaryMoney{}, jsonMoney{}, gobMoney{},
		[]textMoney{}, map[string]*binaryMoney{}, struct{ Price cdr.Optional[textMoney] }{},
	} {
		t.Run(reflect.TypeOf(v).String(), func(t *testing.T) {
			_, err := cdr.Marshal(v)
			wantError(t, err, cdr.ErrType, "cents")
			wantError(t, cdr.Unmarshal(payload, zeroOf(v)), cdr.ErrType, "cents")
		})
	}
}

func TestAForgottenDiscriminatorIsRefused(t *testing.T) {
	type command struct {
		_     struct{} `cdr:"union"`
		Kind  uint8    `cdr:"discriminator"`
		Stop  bool     `cdr:"case=0"`
		Speed float64  `cdr:"case=1"`
		Goal  string   `cdr:"case=2"`
		Path  []int32  `cdr:"case=3"`
		Cell  *cell    `cdr:"case=4"`
	}
	tests := []struct {
		value command
		lost  string
	}{
		{command{Speed: 2}, "Speed"},
		{command{Goal: "dock"}, "Goal"},
		{command{Kind: 1, Path: []int32{0}}, "Path"},
		{command{Kind: 2, Cell: &cell{}}, "Cell"},
		{command{Kind: 3, Stop: true}, "Stop"},
		{command{Kind: 9, Speed: 2}, "Speed"},
		{command{}, ""},
		{command{Kind: 9}, ""},
		{command{Kind: 1, Speed: 2, Goal: "left from before"}, ""},
	}
	for _, tt := range tests {
		for _, v := range []any{tt.value, []command{{}, tt.value}, map[int8]command{1: tt.value}} {
			for _, encoding := range options(cdr.XCDR1, cdr.XCDR2) {
				_, marshalErr := cdr.Marshal(v, encoding)
				_, sizeErr := cdr.Size(v, encoding)
				_, appendErr := cdr.Append(make([]byte, 0, 1000), v, encoding)
				for _, err := range []error{marshalErr, sizeErr, appendErr} {
					if tt.lost != "" {
						wantError(t, err, cdr.ErrInvalid, tt.lost)
					} else if err != nil {
						t.Errorf("%+v: %v", v, err)
					}
				}
			}
		}
	}
}

func TestTrailingBytes(t *testing.T) {
	type joints struct{ Position, Velocity, Effort []float64 }
	type caption struct {
		Text string `cdr:"as=wstring-ros"`
	}
	const oneJoint = "01000000 00000000 000000000000e03f 00000000 00000000"
	tests := []struct {
		name, hex string
		want      any
		refused   bool
	}{
		{"an int32 of 1000 as a uint8", "00010000 e8030000", uint8(0), true},
		{"one byte", "00010000 0100 01", uint16(0), true},
		{"the last of three", "00070000 01 000001", uint8(0), true},
		{"four zeros", "00010000 01000000 00000000", uint32(0), true},
		{"after text", "00010000 02000000 6100 07", "", true},
		{"before announced padding", "00010002 01 07 0000", uint8(0), true},
		{"three zeros", "00010000 e8 000000", uint8(232), false},
		{"announced padding of any value", "00010003 e8 030201", uint8(232), false},

		// rmw_serialize leaves room, which it never clears, for each empty float64[] and each wstring.
		{"surplus of zeros", "00010000" + oneJoint + "00000000 00000000", joints{Position: []float64{0.5}}, false},
		{"surplus of any value", "00010000" + oneJoint + "deadbeef deadbeef", joints{Position: []float64{0.5}}, false},
		{"surplus of a wstring", "00010000 01000000 61000000 deadbeef", caption{"a"}, false},
		{"more than the surplus", "00010000" + oneJoint + strings.Repeat("deadbeef", 3), joints{}, true},
		{"surplus with nothing empty", "00010000 01000000 00000000 000000000000e03f deadbeef", []float64{}, true},
		{"surplus after an empty float32[]", "00010000 00000000 deadbeef", []float32{}, true},
		{"surplus in XCDR2", "00070000 00000000 deadbeef", []float64{}, true},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			got := zeroOf(tt.want)
			err := cdr.Unmarshal(bytesOf(tt.hex), got)
			if tt.refused {
				wantError(t, err, cdr.ErrTrailing, "cdr.AllowTrailing")
				unmarshal(t, bytesOf(tt.hex), got, cdr.AllowTrailing)
			} else if d := diff(tt.want, deref(got)); err != nil || d != "" {
				t.Errorf("%v (-want +got):\n%s", err, d)
			}
		})
	}
}

// An integer would let XCDR2|BigEndian compile, and mean something else.
func TestOptionsCannotBeJoined(t *testing.T) {
	if v := reflect.ValueOf(cdr.XCDR2); v.CanInt() || v.CanUint() {
		t.Errorf("an Option is a %v", v.Kind())
	}
}

// oddEnum has no literal of 0.
type oddEnum int32

func (oddEnum) CDRType() cdr.Description {
	return cdr.Enum{Literals: []cdr.Literal{{Name: "ONE", Value: 1}, {Name: "THREE", Value: 3}}}
}

func TestAnAbsentMemberEncodesAgain(t *testing.T) {
	absent := bytesOf("00070000 00")
	var plain struct {
		E oddEnum `cdr:"optional"`
	}
	wantError(t, cdr.Unmarshal(absent, &plain), cdr.ErrType, "cdr.Optional")
	var wrapped struct{ E cdr.Optional[oddEnum] }
	unmarshal(t, absent, &wrapped)
	if got := marshal(t, wrapped); !bytes.Equal(got, absent) {
		t.Errorf("got %x", got)
	}
}

// journal cannot be copied, since a strings.Builder knows its own address.
type journal struct {
	text strings.Builder
	self *journal
}

func (j *journal) UnmarshalCDR(r *cdr.Reader) error {
	j.self = j
	j.text.WriteString(r.Text())
	return nil
}

func TestUnmarshalersRunOnTheValueItself(t *testing.T) {
	type shelf struct {
		Field   journal
		Array   [1]journal
		Slice   []journal
		Pointer *journal
	}
	payload := marshal(t, struct {
		Field   string
		Array   [1]string
		Slice   []string
		Pointer string
	}{"a", [1]string{"a"}, slices.Repeat([]string{"a"}, 2), "a"})
	var got shelf
	for _, want := range []string{"a", "aa"} {
		unmarshal(t, payload, &got)
		for i, j := range []*journal{&got.Field, &got.Array[0], &got.Slice[0], &got.Slice[1], got.Pointer} {
			if j.self != j || j.text.String() != want {
				t.Errorf("journal %d at %p ran at %p and has %q, want %q", i, j, j.self, j.text.String(), want)
			}
		}
	}
}

func TestAStreamsNextHeaderIsNotTakenForNewMembers(t *testing.T) {
	type older struct {
		_ struct{} `cdr:"appendable"`
		A uint8
	}
	type newer struct {
		older
		B, C, D uint8
	}
	for name, r := range readers(slices.Repeat(marshal(t, older{A: 7}, cdr.XCDR1), 3)) {
		if got, err := decodeAll[newer](r); !errors.Is(err, cdr.ErrAmbiguous) || len(got) > 0 {
			t.Errorf("%s: got %v, %v; want only ErrAmbiguous", name, got, err)
		}
	}
}

func TestFastDDSBytesThatPassForPaddingAreRefused(t *testing.T) {
	type inner struct {
		N     int32
		Level narrow
	}
	type framed struct {
		_     struct{} `cdr:"mutable"`
		Inner inner
	}
	// The standard's reading has a level of 0, and three bytes to round the member's length up.
	wantError(t, cdr.Unmarshal(marshal(t, framed{Inner: inner{1, 1}}, cdr.FastDDS, cdr.BigEndian), new(framed)), cdr.ErrAmbiguous, "cdr.FastDDS")
}

func TestAFastDDSStreamIsNotReadPastAPayloadsEnd(t *testing.T) {
	type counter struct {
		_     struct{} `cdr:"appendable"`
		Level *int32   `cdr:"optional"`
		Gap   *int32   `cdr:"optional"`
		Count int64
		Last  uint8
	}
	// One of the two has Count 4 bytes before the standard's, whose reading runs into the next header.
	for _, want := range []counter{{Level: new(int32(5)), Last: 7}, {Level: new(int32(5)), Gap: new(int32(6)), Last: 7}, {Last: 7}} {
		for name, r := range readers(slices.Repeat(marshal(t, want, cdr.FastDDS), 3)) {
			got, _ := decodeAll[counter](r)
			if d := diff(slices.Repeat([]counter{want}, len(got)), got); d != "" {
				t.Errorf("%s (-want +got):\n%s", name, d)
			}
		}
	}
}
