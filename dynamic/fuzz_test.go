package dynamic_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/dynamic"
	"github.com/cdr/cdr/idl"
	"github.com/cdr/cdr/internal/testkit/vectors"
)

// checkStable checks that v survives a payload, and its JSON the way back. JSON is
// what is compared, since it holds no more than the value.
func checkStable(t *testing.T, codec *dynamic.Codec, v dynamic.Value) {
	t.Helper()
	text, err := v.MarshalJSON()
	if errors.Is(err, cdr.ErrLimit) {
		return
	}
	parsed, err := codec.With(cdr.MaxExpansion(1 << 20)).ParseJSON(text)
	if err != nil && strings.Contains(err.Error(), "same key twice") { // a payload's entries are kept as they come
		return
	} else if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	payload, err := codec.Marshal(parsed)
	if errors.Is(err, cdr.ErrLimit) {
		return
	} else if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	if again, err := codec.AppendJSON(nil, payload); !bytes.Equal(again, text) && !errors.Is(err, cdr.ErrLimit) {
		t.Fatalf("%s became %x and then %s, %v", text, payload, again, err)
	}
}

func checkPayload(t *testing.T, codec *dynamic.Codec, payload []byte) {
	t.Helper()
	var v dynamic.Value
	var err error
	if used := allocated(func() { v, err = codec.Decode(payload) }); used > mostForRefusal+128*uint64(len(payload)) {
		t.Fatalf("%d bytes took %d", len(payload), used)
	}
	if err == nil {
		checkStable(t, codec, v)
	}
	checkSpans(t, codec, payload)
}

// FuzzPayload varies the payloads of the conformance types.
func FuzzPayload(f *testing.F) {
	var codecs []*dynamic.Codec
	for _, group := range vectors.Groups(f) {
		schema, previous := must(idl.Parse(group, vectors.IDL(f, group))), ""
		for i, line := range vectors.Lines(f, group) {
			if line.Type != previous {
				codecs, previous = append(codecs, must(dynamic.New(schema.Lookup(line.Type)))), line.Type
			}
			if i%13 == 0 && len(line.Payload) < 1000 {
				f.Add(uint16(len(codecs)-1), !line.ForDefault(), []byte(line.Payload))
			}
		}
	}
	f.Fuzz(func(t *testing.T, which uint16, fastDDS bool, payload []byte) {
		codec := codecs[int(which)%len(codecs)]
		if fastDDS {
			codec = codec.With(cdr.FastDDS, cdr.XCDR2)
		}
		checkPayload(t, codec, payload)
	})
}

// FuzzSchema varies the type as well.
func FuzzSchema(f *testing.F) {
	f.Add(everything, must(codecT(everything).AppendPayload(nil, []byte(fullJSON))))
	f.Add(`struct E {}; struct A { E e[3]; string s; octet o; }; struct T { sequence<A> a; A b[2]; };`, counted(1, 40))
	f.Add(`union T; struct P { @external T l, r; }; union T switch (octet) { case 1: P p; case 2: map<int8, T> m; };`, unhex("00010000 010000"))
	f.Fuzz(func(t *testing.T, text string, payload []byte) {
		schema, err := idl.Parse("fuzz.idl", []byte(text), idl.MaxSize(1<<16))
		if err != nil || schema.Lookup("T") == nil {
			return
		}
		codec, err := dynamic.New(schema.Lookup("T"))
		if err != nil {
			return
		}
		checkPayload(t, codec, payload)
		if v, err := codec.NewValue(); err == nil {
			checkStable(t, codec, v)
		}
	})
}

const fullJSON = `{"flag":true,"c":"é","w":55357,"i64":-1,"f":"NaN","d":0.1,"q":1e-4000,"s":{"base64":"/w=="},"ws":"\ud83d\ude00",
"hue":"RED","data":"AQ==","names":[{"at":{"x":1}}],"grid":[[1,2],[3,4]],"pair":["a","\n"],"points":[["p",{}]],"hues":[[1,0]],
"count":null,"owner":{},"next":{"shape":{"_d":3}},"shape":{"radius":2}}`

// FuzzJSON varies JSON, and the path at which it is set.
func FuzzJSON(f *testing.F) {
	f.Add("", []byte(fullJSON))
	f.Add(`next.points["a"].x`, []byte("1"))
	f.Add(`next.points[t.poi".n]x`, []byte("1"))
	f.Add("shape._d", []byte("3"))
	f.Add("grid[1][0]", []byte("-5"))
	f.Add("names[1]", []byte(`{"name":"\u00e9"}`))
	codec := codecT(everything)
	f.Fuzz(func(t *testing.T, path string, text []byte) {
		v := must(codec.ParseJSON([]byte(fullJSON)))
		before := v.String()
		if err := v.Set(path, json.RawMessage(text)); err != nil {
			if v.String() != before {
				t.Fatalf("%v, and the value changed", err)
			}
			return
		}
		must(v.Get(path))
		checkStable(t, codec, v)
	})
}
