package xtypes_test

import (
	"errors"
	"testing"

	"github.com/cdr/cdr/xtypes"
)

// The tests in interop and examples/dds put Cyclone's rules to live endpoints.
func TestMatch(t *testing.T) {
	const (
		state  = "@appendable struct T { @key long a; };"
		grown  = "@appendable struct T { @key long a; long b; };"
		choice = "@appendable union U switch (long) { case 1: long a; case 2: long b; }; @appendable struct T { U u; };"
		xcdr2  = "@data_representation(XCDR2) " + state
		ids    = ", and fastdds needs equal type identifiers (equal-identifiers)"
	)
	at := func(d xtypes.Dialect, text string) xtypes.Endpoint {
		return xtypes.Endpoint{Type: parse(t, text), Dialect: d}
	}
	fast := func(text string) xtypes.Endpoint { return at(xtypes.FastDDS, text) }
	with := func(e xtypes.Endpoint, r xtypes.Representation) xtypes.Endpoint {
		e.Representation = r
		return e
	}
	renamed := func(e xtypes.Endpoint) xtypes.Endpoint {
		e.Type.Name = "Other"
		return e
	}
	tagged := func(text string) xtypes.Endpoint {
		return xtypes.Endpoint{Type: edited(parse(t, text), func(t *xtypes.Type) { t.Dialect = xtypes.FastDDS })}
	}
	for name, test := range map[string]struct {
		reader, writer xtypes.Endpoint
		want           []string
	}{
		"standard":           {at(0, state), at(0, grown), nil},
		"same":               {fast(state), fast(state), nil},
		"same but for name":  {fast(state), renamed(fast(state)), nil},
		"grown":              {fast(state), fast(grown), []string{"only the writer has b" + ids}},
		"dialect of a type":  {tagged(grown), tagged(state), []string{"only the reader has b" + ids}},
		"key dropped":        {fast(state), fast("@appendable struct T { long a; };"), []string{"the reader's struct T is not declared as the writer's is" + ids}},
		"recursive":          {fast("struct T; struct T { sequence<T> k; };"), fast("struct T; struct T { sequence<T> k; long n; };"), []string{"k[]: only the writer has n" + ids}},
		"foreign":            {fast(state), with(at(xtypes.Cyclone, grown), xtypes.XCDR1), nil},
		"reader with QoS":    {with(fast(state), xtypes.XCDR1|xtypes.XCDR2), at(0, grown), nil},
		"annotated alike":    {at(xtypes.Connext, xcdr2), at(xtypes.Connext, xcdr2), nil},
		"two older Cyclones": {at(xtypes.Cyclone010, choice), at(xtypes.Cyclone110, choice), nil},
		"bound inside": {
			fast("struct P { string<4> s; }; struct T { sequence<P> v; };"), fast("struct P { string s; }; struct T { sequence<P> v; };"),
			[]string{"v[].s: the reader has string<4> and the writer has string" + ids},
		},
		"foreign name": {
			fast(state), renamed(at(xtypes.Connext, state)),
			[]string{"fastdds needs another vendor's type to have the same name, and Other is not T (foreign-type-by-name)"},
		},
		"default reader":   {fast(state), at(0, state), []string{"the writer uses XCDR2 and the reader accepts only XCDR1 (reader-xcdr1-only)"}},
		"annotated writer": {fast(state), fast(xcdr2), []string{"the writer uses XCDR2 and the reader accepts only XCDR1 (reader-xcdr1-only)"}},
		"default writer": {
			at(xtypes.Cyclone010, state), fast(state),
			[]string{"the writer uses XCDR1 and the reader accepts only XCDR2 (reader-xcdr2-if-evolving)"},
		},
		"keyed and not": {
			at(xtypes.Cyclone010, state), at(xtypes.Cyclone010, "@appendable struct T { long a; };"), []string{"only the reader has a key"},
		},
		"union across Cyclones": {
			at(xtypes.Cyclone110, choice), at(0, choice),
			[]string{"u.b: its id is 1 in the reader and 2 in the writer", "u.a: its id is 0 in the reader and 1 in the writer"},
		},
	} {
		var got []string
		err := xtypes.Match(test.reader, test.writer)
		if mismatch, ok := errors.AsType[*xtypes.MismatchError](err); ok {
			for _, r := range mismatch.Reasons {
				got = append(got, r.String())
			}
		} else if err != nil {
			t.Fatal(err)
		}
		equal(t, name, test.want, got)
	}
	wantError(t, xtypes.Match(fast(state), xtypes.Endpoint{}), "writer: type is nil")
}
