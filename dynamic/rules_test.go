package dynamic_test

import (
	"errors"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/dynamic"
	"github.com/cdr/cdr/rosmsg"
	"github.com/cdr/cdr/xtypes"
)

func TestKeysStayDistinct(t *testing.T) {
	v := must(codecT(`struct T { map<int8, int8> m; };`).ParseJSON([]byte(`{"m":[[1,10],[2,20]]}`)))
	entry := must(v.At("m")).Index(1)
	wantError(t, entry.Set("key", 1), cdr.ErrInvalid, "same key twice")
	wantError(t, must(entry.At("key")).Set("", 1), cdr.ErrInvalid, "same key twice")
	err := errors.Join(entry.Set("key", 2), must(entry.At("key")).Set("", 3), must(entry.At("value")).Set("", 1))
	if want := `{"m":[[1,10],[3,1]]}`; err != nil || v.String() != want {
		t.Errorf("got %v, %v; want %s", v, err, want)
	}
}

func TestUnionsStayWhole(t *testing.T) {
	v := must(must(codecT(everything).ParseJSON([]byte(`{"shape":{"radius":2}}`))).At("shape"))
	radius := must(v.At("radius"))
	err := must(v.At("_d")).Set("", 3)
	if want := `{"_d":3,"named":{"name":"","at":{"x":0,"y":7}}}`; err != nil || v.String() != want {
		t.Errorf("got %v, %v; want %s", v, err, want)
	}
	wantError(t, radius.Set("", 1.5), dynamic.ErrAbsent, "does not select radius")
}

func TestTypesHandedOutAreNotTheCodecs(t *testing.T) {
	codec := codecT(everything)
	want := must(codecT(everything).AppendPayload(nil, []byte(fullJSON)))
	handed := []*xtypes.Type{codec.Type(), must(must(codec.NewValue()).At("shape")).Type()}
	_ = codec.Explain(want, func(s dynamic.Span) { handed = append(handed, s.Type) })
	for _, typ := range append(handed, codec.Type().Reachable()...) {
		if typ != nil {
			clear(typ.Members)
			clear(typ.Dims)
			*typ = xtypes.Type{}
		}
	}
	got, err := codec.With(cdr.BigEndian).AppendPayload(nil, []byte(fullJSON))
	if diff := cmp.Diff(want, must(codec.Marshal(must(codec.Decode(got))))); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestServices(t *testing.T) {
	_, err := dynamic.New(must(rosmsg.Standard("std_srvs/srv/SetBool")))
	wantError(t, err, cdr.ErrType, "use std_srvs/srv/SetBool_Request")

	request := must(rosmsg.Standard("std_srvs/srv/SetBool_Request"))
	payload := unhex("00010000 8100000000000000 0300000000000000 01")
	_, err = must(dynamic.New(request)).Decode(payload)
	wantError(t, err, cdr.ErrInvalid, "rmw_cyclonedds")
	got := must(must(dynamic.New(must(rosmsg.WithRequestHeader(request)))).AppendJSON(nil, payload))
	if diff := cmp.Diff(`{"client_id":129,"sequence_number":3,"request":{"data":true}}`, string(got)); diff != "" {
		t.Error(diff)
	}
}
