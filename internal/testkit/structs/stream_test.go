package structs

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"reflect"
	"slices"
	"testing"
	"testing/iotest"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/internal/testkit/randtype"
)

// streamWriter is the options of an Encoder, whose stream a Decoder reads with no dialect named.
type streamWriter struct {
	name    string
	dialect []cdr.Option
	format  []cdr.Option
}

var streamWriters = []streamWriter{
	{"default", nil, nil},
	{"default, padded", nil, []cdr.Option{cdr.RTPSPadding}},
	{"default, no header", nil, []cdr.Option{cdr.NoHeader}},
	{"default, big-endian", nil, []cdr.Option{cdr.BigEndian}},
	{"Cyclone, XCDR1", []cdr.Option{cdr.Cyclone}, []cdr.Option{cdr.XCDR1}},
	{"FastDDS", []cdr.Option{cdr.FastDDS}, nil},
	{"FastDDS, XCDR2", []cdr.Option{cdr.FastDDS}, []cdr.Option{cdr.XCDR2}},
	{"Connext", []cdr.Option{cdr.Connext}, nil},
}

// Nothing frames a stream's payloads, so another vendor's longer one cannot show by bytes left over.
func TestStreamsOfRandomValues(t *testing.T) {
	g := randtype.New(1, randtype.All)
	var refusals int
	for i, name := range slices.Sorted(maps.Keys(constructors)) {
		goType := Lookup(t, name)
		if goType.Kind() != reflect.Struct || goType.Size() > 1<<12 || testing.Short() && i%4 > 0 {
			continue
		}
		typ, err := cdr.TypeOf(goType)
		if err != nil {
			t.Fatal(err)
		}
		values := make([]any, 4)
		for j := range values {
			values[j] = FromJSON(t, goType, g.Value(typ))
		}
		for _, w := range streamWriters {
			refused, err := w.check(values)
			if err != nil {
				t.Errorf("%s, %s: %v", name, w.name, err)
			}
			if refused {
				refusals++
			}
		}
	}
	if refusals == 0 {
		t.Error("no stream was refused, so no type here has a difference between vendors")
	}
}

// check returns an error for a wrong value, and for a stream that was written with no dialect
// and does not read back.
func (w streamWriter) check(values []any) (refused bool, err error) {
	var stream bytes.Buffer
	encoder := cdr.NewEncoder(&stream, slices.Concat(w.dialect, w.format)...)
	for _, v := range values {
		if err := encoder.Encode(v); errors.Is(err, cdr.ErrAmbiguous) && w.dialect == nil {
			return true, nil
		} else if err != nil {
			return false, err
		}
	}
	for _, r := range []io.Reader{bytes.NewReader(stream.Bytes()), iotest.OneByteReader(bytes.NewReader(stream.Bytes()))} {
		decoder := cdr.NewDecoder(r, w.format...)
		for i, want := range values {
			got := reflect.New(reflect.TypeOf(want).Elem()).Interface()
			err := decoder.Decode(got)
			if err != nil && (w.dialect != nil || stream.Len() == 0) {
				refused = true
				break
			}
			if err := errors.Join(err, checkEqual(got, want)); err != nil {
				return false, fmt.Errorf("message %d of %.300x: %w", i, stream.Bytes(), err)
			}
		}
	}
	return refused, nil
}
