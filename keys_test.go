package cdr_test

import (
	"crypto/md5"
	"testing"

	"golang.org/x/sys/cpu"

	"github.com/cdr/cdr"
)

type keyOf[T any] struct {
	K T `cdr:"key"`
}

// The keys, and which of them are padded, come from the code that rosidl_typesupport_fastrtps
// generates at commit 9ce1588, run on Fast-CDR.
func TestROS2Key(t *testing.T) {
	type all struct {
		A int16
		B int32
	}
	type some struct {
		A int32
		B int16 `cdr:"key"`
		C string
		D uint8 `cdr:"key"`
	}
	type aligned struct {
		A int16 `cdr:"key,id=9"`
		V float64
		B int64 `cdr:"key,id=1"`
	}
	type long struct {
		A int32
		B int64
		C int32
	}
	type nested struct {
		K all
		L [2]some
	}
	type text11 struct {
		K string `cdr:"key,bound=11"`
	}
	type text12 struct {
		K string `cdr:"key,bound=12"`
	}
	type textAndBound struct {
		K string
		L string `cdr:"bound=8"`
	}
	type sequence7 struct {
		K []int16 `cdr:"key,bound=7"`
	}
	type wide2 struct {
		_ struct{} `cdr:"name=p::msg::Wide2"`
		K string   `cdr:"key,as=wstring,bound=2"`
	}
	type wide3 struct {
		_ struct{} `cdr:"name=p::msg::Wide3"`
		K string   `cdr:"key,as=wstring,bound=3"`
	}
	if cpu.IsBigEndian {
		t.Skip("the keys are those of a little-endian machine")
	}
	for _, test := range []struct {
		value  any
		key    string
		padded bool
	}{
		{aligned{1, 0.5, 2}, "01000000 00000000 02000000 00000000", true},
		{keyOf[long]{long{1, 2, 3}}, "01000000 00000000 02000000 00000000 03000000", false},
		{keyOf[nested]{nested{all{1, 2}, [2]some{{3, 4, "c", 5}, {6, 7, "d", 8}}}}, "01000000 02000000 04000500 070008", true},
		{keyOf[string]{"dock"}, "05000000 646f636b 00", true},
		{keyOf[string]{"elevenbytes"}, "0c000000 656c6576 656e6279 74657300", true},
		{keyOf[string]{"twelve bytes"}, "0d000000 7477656c 76652062 79746573 00", false},
		{text11{"a"}, "02000000 6100", true},
		{text12{"a"}, "02000000 6100", false},
		{keyOf[textAndBound]{}, "01000000 00000000 01000000 00", false},
		{keyOf[[]int16]{[]int16{1, 2}}, "02000000 01000200", true},
		{sequence7{[]int16{1}}, "01000000 0100", false},
		{wide2{K: "a"}, "01000000 61000000", true},
		{wide3{K: "a"}, "01000000 61000000", false},
	} {
		want := bytesOf(test.key)
		wantHash := md5.Sum(want)
		if test.padded {
			wantHash = [16]byte(append(bytesOf(test.key), make([]byte, 16)...))
		}
		if key, err := cdr.Key(test.value, cdr.ROS2Key); err != nil || diff(want, key) != "" {
			t.Errorf("%+v: the key is %x, %v; want %x", test.value, key, err, want)
		}
		if hash, err := cdr.KeyHash(test.value, cdr.ROS2Key); err != nil || hash != wantHash {
			t.Errorf("%+v: the hash is %x, %v; want %x", test.value, hash, err, wantHash)
		}
	}
}

// Package interop holds both forms to Cyclone's own bytes.
func TestKeyOnly(t *testing.T) {
	type state struct {
		_    struct{} `cdr:"appendable"`
		Note string
		A, B int32 `cdr:"key"`
	}
	type reordered struct {
		A int32 `cdr:"key,id=2"`
		B int32 `cdr:"key,id=1"`
	}
	for _, test := range []struct {
		payload string
		dialect cdr.Option
	}{
		{"00090000 08000000 04000000 09000000", cdr.Cyclone},
		{"00090000 04000000 09000000", cdr.Cyclone010},
	} {
		got := state{Note: "kept"}
		unmarshal(t, bytesOf(test.payload), &got, cdr.KeyOnly, test.dialect)
		if d := diff(state{Note: "kept", A: 4, B: 9}, got); d != "" {
			t.Errorf("%s: %s", test.payload, d)
		}
	}
	// The first key passes for a DHEADER, and then fails as one.
	wantError(t, cdr.Unmarshal(bytesOf("00090000 04000000 09000000"), new(state), cdr.KeyOnly), cdr.ErrAmbiguous, "cyclone-0.10")
	wantError(t, cdr.Unmarshal(bytesOf("00090000 07000000 09000000"), new(state), cdr.KeyOnly), cdr.ErrTruncated, "cdr.Cyclone010")

	wantError(t, cdr.Unmarshal(bytesOf("00010000 01000000 02000000"), new(reordered), cdr.KeyOnly), cdr.ErrAmbiguous, "key-only-flat")
	_, err := cdr.Marshal(reordered{1, 2}, cdr.KeyOnly)
	wantError(t, err, cdr.ErrAmbiguous, "key-only-flat")
}
