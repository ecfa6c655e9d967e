package cdr_test

import (
	jsonv1 "encoding/json"
	"encoding/json/v2"
	"fmt"
	"math/big"
	"testing"
	"time"

	"github.com/cdr/cdr"
)

func TestOptionalInJSON(t *testing.T) {
	type reading struct {
		Count cdr.Optional[int32]
		Note  cdr.Optional[string]  `json:",omitzero"`
		List  cdr.Optional[[]int8]  `json:",omitzero"`
		Big   cdr.Optional[big.Int] `json:",omitzero"`
	}
	tests := []struct {
		value reading
		text  string
	}{
		{reading{}, `{"Count":null}`},
		{reading{Count: cdr.Optional[int32]{Value: 1}, Note: cdr.Optional[string]{Value: "stale"}}, `{"Count":null}`},
		{reading{Count: cdr.Some[int32](0), Note: cdr.Some("")}, `{"Count":0,"Note":""}`},
		{reading{List: cdr.Some[[]int8](nil)}, `{"Count":null,"List":[]}`},
		{reading{Big: cdr.Some(*big.NewInt(-7))}, `{"Count":null,"Big":-7}`},
	}
	for version, options := range map[string]json.Options{"v1": jsonv1.DefaultOptionsV1(), "v2": json.DefaultOptionsV2()} {
		for _, tt := range tests {
			text, err := json.Marshal(tt.value, options)
			if err != nil || string(text) != tt.text {
				t.Errorf("%s: got %s, %v; want %s", version, text, err, tt.text)
			}
			got := reading{Count: cdr.Some[int32](9)}
			if err := json.Unmarshal([]byte(tt.text), &got, options); err != nil || fmt.Sprint(got) != fmt.Sprint(tt.value) {
				t.Errorf("%s: %s reads as %v, %v", version, tt.text, got, err)
			}
		}
	}
	if text, err := jsonv1.Marshal([]cdr.Optional[bool]{{}, cdr.Some(false)}); string(text) != "[null,false]" {
		t.Errorf("encoding/json wrote %s, %v", text, err)
	}
	if err := jsonv1.Unmarshal([]byte(`{"Count":"x"}`), new(reading)); err == nil {
		t.Error("a string was read as a number")
	}
}

func TestOptionalPassesJSONOptionsOn(t *testing.T) {
	text, err := json.Marshal(cdr.Some(cell{X: 2}), json.StringifyNumbers(true), json.OmitZeroStructFields(true))
	if want := `{"X":"2"}`; string(text) != want {
		t.Errorf("got %s, %v; want %s", text, err, want)
	}
}

func TestOptionalPrints(t *testing.T) {
	tests := []struct {
		format string
		value  any
		want   string
	}{
		{"%v", cdr.Some(3), "3"},
		{"%d", cdr.Optional[int]{Value: 3}, "<none>"},
		{"%8.1f|", cdr.Optional[float64]{}, "  <none>|"},
		{"%-8v|", cdr.Optional[float64]{}, "<none>  |"},
		{"%6.2f", cdr.Some(1.0), "  1.00"},
		{"%q", cdr.Some("a"), `"a"`},
		{"%v", cdr.Some(time.Second), "1s"},
		{"%x", cdr.Some(*big.NewInt(255)), "ff"},
		{"%+v", struct{ A, B cdr.Optional[cell] }{A: cdr.Some(cell{})}, "{A:{X:0 On:false} B:<none>}"},
		{"%#v", cdr.Some[int8](3), "cdr.Some[int8](3)"},
		{"%#v", cdr.Optional[string]{}, "cdr.Optional[string]{}"},
	}
	for _, tt := range tests {
		if got := fmt.Sprintf(tt.format, tt.value); got != tt.want {
			t.Errorf("%s: got %q, want %q", tt.format, got, tt.want)
		}
	}
}
