package dynamic_test

import (
	"encoding/json"
	"fmt"
	"math"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/dynamic"
	"github.com/cdr/cdr/internal/testkit"
)

// TestSetThenGet reads each part back after a trip through a payload.
func TestSetThenGet(t *testing.T) {
	codec := codecT(everything)
	point := must(codecT(`struct T { int8 y; };`).ParseJSON([]byte(`{"y":2}`)))
	for _, c := range []struct {
		path string
		set  any
		get  string // if not path
		want any
	}{
		{"flag", true, "", true},
		{"c", "é", "", byte(0xe9)},
		{"w", 'Ω', "", uint16('Ω')},
		{"i8", -128, "", int8(-128)},
		{"u64", uint64(math.MaxUint64), "", uint64(math.MaxUint64)},
		{"f", 2, "", float32(2)},
		{"d", math.Inf(-1), "", math.Inf(-1)},
		{"q", 1.5, "", cdr.LongDoubleOf(1.5)},
		{"q", cdr.LongDoubleOf(3), "", cdr.LongDoubleOf(3)},
		{"s", "a\xff", "", "a\xff"},
		{"hue", 2, "", "BLUE"},
		{"flag", false, "hue", "GREEN"},
		{"bits", 3, "", uint8(3)},
		{"data", []byte{1, 2}, "", []byte{1, 2}},
		{"data", []int{}, "", []byte{}},
		{"data[0]", 9, "data", []byte{9}},
		{"grid[1][0]", 5, "grid", []int32{0, 0, 5, 0}},
		{"grid", [4]int{1, 2, 3, 4}, "grid[0][1]", int32(2)},
		{"pair[1]", "b", "pair", []string{"", "b"}},
		{"names[0].name", "n", "names[0].at.y", int16(7)},
		{"names", json.RawMessage(`[{},{"name":"b"}]`), "names[1].name", "b"},
		{`points["a]."].x`, 4, "", int16(4)},
		{"points[a]", point, `points["a"].y`, int16(2)},
		{"hues[-1]", "RED", "", "RED"},
		{"count", 0, "", int32(0)},
		{"owner.name", "o", "owner.at.y", int16(7)},
		{"next.next.i8", 1, "", int8(1)},
		{"shape.radius", 1.5, "shape._d", int8(1)},
		{"shape._d", 3, "shape.named.at.y", int16(7)},
		{"shape._d", 9, "shape.label", ""},
	} {
		t.Run(c.path, func(t *testing.T) {
			v := must(codec.NewValue())
			if err := v.Set(c.path, c.set); err != nil {
				t.Fatal(err)
			}
			if c.get == "" {
				c.get = c.path
			}
			if diff := cmp.Diff(c.want, must(must(codec.Decode(must(codec.Marshal(v)))).Get(c.get))); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestFailedSetChangesNothing(t *testing.T) {
	v := must(codecT(everything).ParseJSON([]byte(`{"data":[1,2,3,4],"points":[["a",{}],["b",{}]],"shape":{"radius":2}}`)))
	before := v.String()
	for _, c := range []struct {
		path string
		set  any
		kind error
		want string
	}{
		{"u8", 256, cdr.ErrInvalid, "cdr: set u8: 256 is out of range for uint8"},
		{"u8", 1.0, cdr.ErrInvalid, "a Go float64 is not a value of uint8"},
		{"u8", nil, cdr.ErrInvalid, "nil is not a value"},
		{"f", 1e300, cdr.ErrInvalid, "out of range for float"},
		{"hue", uint64(math.MaxUint64), cdr.ErrInvalid, "out of range for Hue"},
		{"count", "x", cdr.ErrInvalid, "not a value of int32"},
		{"owner.at.x", 1 << 20, cdr.ErrInvalid, "out of range"},
		{"shape.label", "too long", cdr.ErrBound, "exceeds"},
		{"shape._d", 300, cdr.ErrInvalid, "out of range"},
		{"data", []int{9, -1}, cdr.ErrInvalid, "element 1: -1 is out of range"},
		{"data[4]", 1, cdr.ErrBound, "exceeds"},
		{"points[c].x", 1, cdr.ErrBound, "exceeds"},
		{"grid", []int{1}, cdr.ErrInvalid, "needs 4 elements"},
		{"", json.RawMessage(`{"u8":1,"i8":999}`), cdr.ErrInvalid, "column 14"},
		{"names[1].name", "", dynamic.ErrPath, "index 1 is past the end"},
		{"next.nope", 1, dynamic.ErrPath, `no member "nope"`},
		{"u8.x", 1, dynamic.ErrPath, `uint8 has no ".x"`},
	} {
		wantError(t, v.Set(c.path, c.set), c.kind, c.want)
		if diff := cmp.Diff(before, v.String()); diff != "" {
			t.Fatalf("set %s: %s", c.path, diff)
		}
	}
}

func TestBadPaths(t *testing.T) {
	v := must(codecT(everything).NewValue())
	for path, want := range map[string]string{
		"nope": "T has no member", "grid[0]": "needs 2 indices", "grid[0][2]": "out of range", "data[0]": "past the end",
		"data[-1]": "not an index", "data[0": "lacks its ]", "data.x": "has no", "hues[x]": "needs an integer", "s[0]": "has no",
	} {
		_, err := v.Get(path)
		wantError(t, err, dynamic.ErrPath, want)
	}
	for _, path := range []string{"count", "owner.name", "shape.radius", "hues[1]"} {
		_, err := v.Get(path)
		wantError(t, err, dynamic.ErrAbsent, "cdr: get "+path)
	}
	_, err := dynamic.Get[float64](v, "f")
	wantError(t, err, cdr.ErrType, "it is a float32, not a float64")
}

func TestSetKeepsOrClearsWhatWasThere(t *testing.T) {
	codec := codecT(`union U switch (int8) { case 1: case 2: string a; }; struct T { U u; @optional string o; map<boolean, int8> m; };`)
	v := must(codec.ParseJSON([]byte(`{"u":{"a":"kept"},"o":"gone","m":[[true,1]]}`)))
	for path, x := range map[string]any{"u._d": 2, "o": nil, "m[true]": 5} {
		if err := v.Set(path, x); err != nil {
			t.Fatal(err)
		}
	}
	if diff := cmp.Diff(`{"u":{"_d":2,"a":"kept"},"o":null,"m":[[true,5]]}`, v.String()); diff != "" {
		t.Error(diff)
	}
	var walked []string
	for name, member := range v.Members() {
		walked = append(walked, fmt.Sprintf("%s %v %d", name, member.Type(), member.Len()))
	}
	walked = append(walked, must(v.At("m")).Index(0).String())
	if diff := cmp.Diff([]string{"u U 0", "m map<boolean, int8> 1", `{"key":true,"value":5}`}, walked); diff != "" {
		t.Error(diff)
	}
}

func TestForeignValues(t *testing.T) {
	codec := codecT(everything)
	for want, v := range map[string]dynamic.Value{
		"is empty":      {},
		"another Codec": must(codecT(everything).NewValue()),
		"only a part":   must(must(codec.ParseJSON([]byte(`{"next":{}}`))).At("next")),
	} {
		_, err := codec.Marshal(v)
		wantError(t, err, cdr.ErrType, want)
	}
}

// TestReuse decodes into one value, and looks at a part of it that the payloads replace.
func TestReuse(t *testing.T) {
	codec := codecT(everything)
	full := must(codec.AppendPayload(nil, []byte(`{"s":"first","count":1,"next":{},"names":[{"name":"a"}],"shape":{"named":{"name":"n"}}}`)))
	plain := must(codec.NewValue())
	v := must(codec.Decode(full))
	text, stale := must(dynamic.Get[string](v, "s")), must(v.At("shape.named"))
	if codec.Unmarshal(full[:len(full)/2], &v) == nil || !json.Valid([]byte(v.String())) {
		t.Errorf("half a payload gave %v", v)
	}
	if err := codec.Unmarshal(must(codec.Marshal(plain)), &v); err != nil || v.String() != plain.String() || text != "first" {
		t.Errorf("got %v, %q and %v", v, text, err)
	}
	if !json.Valid([]byte(stale.String())) {
		t.Errorf("a stale part is %v", stale)
	}
	if err := v.Set("names[0].at.x", 1); err != nil || must(v.Get("names[0].name")) != "" {
		t.Errorf("a new element shows an old one: %v, %v", v, err)
	}
}

func TestSteadyStateAllocatesNothing(t *testing.T) {
	testkit.SkipUnlessOptimized(t)
	codec := codecT(`struct P { string s; double d; }; struct T { sequence<P> p; @optional P o; };`)
	payload := must(codec.AppendPayload(nil, []byte(`{"p":[{"s":"a"},{"d":0.3}],"o":{}}`)))
	var v dynamic.Value
	var out []byte
	if allocs := testing.AllocsPerRun(20, func() {
		if err := codec.Unmarshal(payload, &v); err != nil {
			t.Fatal(err)
		}
		out = must(v.AppendJSON(must(codec.Append(out[:0], v))))
	}); allocs > 0 {
		t.Errorf("%v allocations", allocs)
	}
}
