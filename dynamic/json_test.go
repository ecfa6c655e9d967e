package dynamic_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/dynamic"
)

// TestJSONForms passes text through a payload, and compares the member that it sets.
func TestJSONForms(t *testing.T) {
	codec := codecT(everything)
	for _, c := range []struct{ member, in, out string }{
		{"u64", `18446744073709551615`, ""},
		{"i64", `-9223372036854775808`, ""},
		{"i8", `-3.00`, `-3`},
		{"u8", `-0`, `0`},
		{"f", `0.1`, ""},
		{"f", `16777217`, `16777216.0`},
		{"f", `"NaN"`, ""},
		{"d", `-0`, `-0.0`},
		{"d", `1E21`, `1e+21`},
		{"d", `"-Infinity"`, ""},
		{"q", `1.000000000000000000000000000001`, ""},
		{"q", `"Infinity"`, ""},
		{"c", `"\u00e9"`, `"é"`},
		{"c", `0`, `"\u0000"`},
		{"w", `55357`, ""},
		{"s", `"\u001b\"\\\u009b\n"`, ""},
		{"s", `"\\ud800"`, ""},
		{"s", `{"base64":"Yf8="}`, ""},
		{"ws", `"\ufffd\ud83d\ude00"`, "\"\uFFFD😀\""},
		{"hue", `2`, `"BLUE"`},
		{"data", `"AQL/"`, `[1,2,255]`},
		{"grid", "[ [1,2] ,\r\n\t[3,4] ]", `[[1,2],[3,4]]`},
		{"points", `[["b",{"x":1}],["a",{}]]`, `[["b",{"x":1,"y":7}],["a",{"x":0,"y":7}]]`},
		{"count", `0`, ""},
		{"count", `null`, ""},
		{"owner", `{"\u0061t":{},"name":"n"}`, `{"name":"n","at":{"x":0,"y":7}}`},
		{"shape", `{"radius":1.5,"_d":2}`, `{"_d":2,"radius":1.5}`},
		{"shape", `{"radius":1.5}`, `{"_d":1,"radius":1.5}`},
		{"shape", `{"label":"x"}`, `{"_d":0,"label":"x"}`},
		{"shape", `{"_d":3}`, `{"_d":3,"named":{"name":"","at":{"x":0,"y":7}}}`},
		{"shape", `{}`, `{"_d":0,"label":""}`},
	} {
		t.Run(c.member+"="+c.in, func(t *testing.T) {
			payload := must(codec.AppendPayload(nil, []byte("\uFEFF{\""+c.member+`":`+c.in+"}\n")))
			var members map[string]json.RawMessage
			if err := json.Unmarshal(must(codec.AppendJSON(nil, payload)), &members); err != nil {
				t.Fatal(err)
			}
			if c.out == "" {
				c.out = c.in
			}
			if diff := cmp.Diff(c.out, string(members[c.member])); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestJSONFaults(t *testing.T) {
	codec := codecT(everything)
	for in, want := range map[string]string{
		``:                                    `JSON at line 1, column 1: unexpected end`,
		`{} {}`:                               `column 4: more text follows the value`,
		"{\n \"d\": NaN}":                     `line 2, column 7: write "NaN"`,
		"{\"s\":\"é\xff\"}":                   `column 8: invalid UTF-8`,
		`[]`:                                  `an array is not a value of T`,
		`{"owner":{"at":{"z":1}}}`:            `JSON owner.at at line 1, column 17: Point has no member "z"; it has x, y`,
		`{"u8":1,"u8":1}`:                     `member u8 is given twice`,
		`{"u8":256}`:                          `JSON u8 at line 1, column 7: 256 is out of range for uint8`,
		`{"u64":-1}`:                          `-1 is out of range for uint64`,
		`{"u64":18446744073709551616}`:        `out of range for uint64`,
		`{"i64":9223372036854775808}`:         `out of range for int64`,
		`{"i64":-9223372036854775809}`:        `out of range for int64`,
		`{"i8":1.5}`:                          `int8 needs an integer, not "1.5"`,
		`{"i8":"1"}`:                          `the string "1" is not a value of int8`,
		`{"i8":null}`:                         `null is not a value of int8`,
		`{"flag":1}`:                          `a number is not a value of boolean`,
		`{"f":1e39}`:                          `1e39 is out of range for float`,
		`{"q":1e5000}`:                        `out of range for long double`,
		`{"c":"Ω"}`:                           `"Ω" is not one character up to U+00FF`,
		`{"c":""}`:                            `is not one character`,
		`{"s":"a\u0000"}`:                     `contains a NUL`,
		`{"s":"\ud83d"}`:                      `invalid surrogate pair`,
		`{"s":{"hex":"00"}}`:                  `an object other than {"base64": "..."}`,
		`{"hue":"red"}`:                       `enum Hue has no enumerator "red"`,
		`{"hue":3}`:                           `3 is out of range for Hue`,
		`{"data":"?"}`:                        `must be base64`,
		`{"data":[1,[2]]}`:                    `JSON data[1] at line 1, column 12: an array is not a value of octet`,
		`{"grid":[[1,2],[3]]}`:                `JSON grid[1] at line 1, column 18: the array needs 2 elements, not 1`,
		`{"grid":[1,2,3,4]}`:                  `needs an array here`,
		`{"pair":["a","b","c"]}`:              `more than the 2 elements`,
		`{"hues":[[1]]}`:                      `a map's entry is a [key, value] pair`,
		`{"hues":[[1,0],[2,0],[1.0,0]]}`:      `JSON hues[2] at line 1, column 23: map has the same key twice`,
		`{"points":[["a",{}],["\u0061",{}]]}`: `map has the same key twice`,
		`{"hues":{"1":"RED"}}`:                `an object is not a value of map<int32, Hue>`,
		`{"shape":{"_d":1,"label":""}}`:       `discriminator 1 does not select label`,
		`{"shape":{"radius":1,"label":""}}`:   `not both radius and label`,
	} {
		t.Run(in, func(t *testing.T) {
			out, err := codec.AppendPayload([]byte("kept"), []byte(in))
			wantError(t, err, cdr.ErrInvalid, want)
			if _, located := errors.AsType[*dynamic.JSONError](err); !located || string(out) != "kept" {
				t.Errorf("got %q and a %T", out, err)
			}
		})
	}
	for _, in := range []string{`{"s":"123456789"}`, `{"data":[1,2,3,4,5]}`, `{"data":"AAAAAAA="}`} {
		_, err := codec.ParseJSON([]byte(in))
		wantError(t, err, cdr.ErrBound, "exceeds the bound")
	}
}

func TestAnyTextSurvivesJSON(t *testing.T) {
	codec := codecT(`struct T { string s; };`)
	piece := rapid.OneOf(rapid.StringMatching(`[ -~]{0,20}`), rapid.String(), rapid.Map(rapid.Byte(), func(b byte) string { return string([]byte{b}) }))
	rapid.Check(t, func(t *rapid.T) {
		text := strings.ReplaceAll(strings.Join(rapid.SliceOf(piece).Draw(t, "text"), ""), "\x00", "")
		payload := must(cdr.Marshal(struct{ S string }{text}))
		written := must(codec.AppendJSON(nil, payload))
		if back := must(codec.AppendPayload(nil, written)); !bytes.Equal(back, payload) {
			t.Fatalf("%q came back from %s as %q", text, written, back)
		}
		var read struct{ S string }
		if err := json.Unmarshal(written, &read); err == nil && read.S != text {
			t.Fatalf("encoding/json reads %q from %s as %q", text, written, read.S)
		}
	})
}

func TestBase64(t *testing.T) {
	codec := codecT(`struct T { sequence<uint8> s; octet a[2]; int8 signed_[1]; octet rows[1][1]; };`).WithJSON(dynamic.JSONOptions{Base64: true})
	got := must(codec.AppendJSON(nil, unhex("00010000 03000000 0102ff 0304 05 06")))
	if diff := cmp.Diff(`{"s":"AQL/","a":"AwQ=","signed_":[5],"rows":[[6]]}`, string(got)); diff != "" {
		t.Error(diff)
	}
}

func TestEmptyROSMessage(t *testing.T) {
	codec := must(dynamic.ForRecord("std_msgs/msg/Empty", "ros2msg", ""))
	payload := must(codec.AppendPayload(nil, []byte("{}")))
	if text := must(codec.AppendJSON(nil, payload)); !bytes.Equal(payload, unhex("00010000 00")) || string(text) != "{}" {
		t.Errorf("got %x and %s", payload, text)
	}
}

func TestConcurrentJSON(t *testing.T) {
	codec := codecT(`struct T { sequence<string> s; };`)
	var wg sync.WaitGroup
	for i := range 4 {
		wg.Go(func() {
			want := `{"s":["` + strings.Repeat(strconv.Itoa(i)+`","`, i) + `"]}`
			for range 100 {
				if got := must(codec.AppendJSON(nil, must(codec.AppendPayload(nil, []byte(want))))); string(got) != want {
					t.Errorf("got %s, want %s", got, want)
				}
			}
		})
	}
	wg.Wait()
}
