package cdr_test

import (
	"fmt"
	"log/slog"
	"net/netip"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cdr/cdr"
)

func TestTryConstruct(t *testing.T) {
	type named struct {
		Name string `cdr:"bound=2"`
		ID   int32
	}
	type sentNamed struct {
		Name string
		ID   int32
	}
	tests := []struct {
		sent    any
		sentTag string
		want    any
		tag     string
		fault   error
	}{
		{sent: "abcdef", want: "", tag: "bound=4", fault: cdr.ErrBound},
		{sent: "abcdef", want: "", tag: "bound=4,tryconstruct=discard", fault: cdr.ErrBound},

		{sent: "abcd", want: "abcd", tag: "bound=4,tryconstruct=trim"},
		{sent: "abcdef", want: "abcd", tag: "bound=4,tryconstruct=trim"},
		{sent: "abcé", want: "abc", tag: "bound=4,tryconstruct=trim"},
		{sent: "abcdef", sentTag: "as=wstring-xtypes", want: "abcd", tag: "as=wstring-xtypes,bound=4,tryconstruct=trim"},
		{sent: "abc😀", sentTag: "as=wstring-xtypes", want: "abc", tag: "as=wstring-xtypes,bound=4,tryconstruct=trim"},
		{sent: []int16{1, 2, 3}, want: []int16{1, 2}, tag: "bound=2,tryconstruct=trim"},
		{sent: []string{"a", "b", "c"}, want: []string{"a"}, tag: "bound=1,tryconstruct=trim"},
		{sent: map[int8]string{1: "a", 2: "b"}, want: map[int8]string{1: "a"}, tag: "bound=1,tryconstruct=trim"},
		{sent: cdr.Some("abcdef"), want: cdr.Some("abcd"), tag: "bound=4,tryconstruct=trim"},
		{sent: "123456", want: serial{1234}, tag: "bound=4,tryconstruct=trim"},
		{sent: "abcdef", want: word{"abcd"}, tag: "as=text,bound=4,tryconstruct=trim"},
		{sent: []byte{10, 0, 0, 9, 1}, want: lan, tag: "as=binary,bound=4,tryconstruct=trim"},
		{sent: []string{"abcdef"}, want: []string{}, tag: "bound=1,elem.bound=4,tryconstruct=trim", fault: cdr.ErrBound},

		{sent: "abcd", want: "abcd", tag: "bound=4,tryconstruct=use_default"},
		{sent: "abcdef", want: "", tag: "bound=4,tryconstruct=use_default"},
		{sent: "abcdef", want: "none", tag: "bound=4,default=none,tryconstruct=use_default"},
		{sent: []int16{1, 2, 3}, want: []int16{}, tag: "bound=2,tryconstruct=use_default"},
		{sent: int32(9), want: gear(9), tag: "tryconstruct=use_default"},
		{sent: int32(5), want: gear(1), tag: "tryconstruct=use_default"},
		{sent: int32(5), want: gear(9), tag: "default=LOW,tryconstruct=use_default"},
		{sent: sentNamed{"abc", 7}, want: named{}, tag: "tryconstruct=use_default"},
		{sent: "10.0.0.9", want: netip.Addr{}, tag: "as=text,bound=7,tryconstruct=use_default"},
		{sent: "DEBUG+1", want: slog.LevelWarn, tag: "as=text,bound=5,default=WARN,tryconstruct=use_default"},
	}
	for _, tt := range tests {
		for _, typeWords := range []string{"final", "appendable", "mutable"} {
			t.Run(fmt.Sprintf("%v as %T %s/%s", tt.sent, tt.want, tt.tag, typeWords), func(t *testing.T) {
				for _, encoding := range options(cdr.XCDR1, cdr.XCDR2) {
					payload := marshal(t, message(typeWords, tt.sent, tt.sentTag), cdr.Cyclone, encoding)
					want := message(typeWords, tt.want, tt.tag)
					got := zeroOf(deref(want))
					if err := cdr.Unmarshal(payload, got, cdr.Cyclone); tt.fault != nil {
						wantError(t, err, tt.fault, ".Field")
					} else if d := cmp.Diff(want, got, equalValues); d != "" || err != nil {
						t.Errorf("%v: %v (-want +got):\n%s", encoding, err, d)
					}
				}
			})
		}
	}
}

func TestTryConstructExcusesNothingElse(t *testing.T) {
	for _, word := range []string{"trim", "use_default"} {
		m := message("final", "abcdef", "bound=4,tryconstruct="+word)
		_, err := cdr.Marshal(m)
		wantError(t, err, cdr.ErrBound, ".Field")
		wantError(t, cdr.Unmarshal(bytesOf("00010000 01000000 64000000 616263"), m), cdr.ErrTruncated, ".Field")
	}
}
