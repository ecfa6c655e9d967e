package cdr_test

import (
	"bytes"
	"errors"
	"io"
	"os"
	"slices"
	"testing"
	"testing/iotest"

	"github.com/cdr/cdr"
)

// readers splits data in the ways that files and connections do.
func readers(data []byte) map[string]io.Reader {
	return map[string]io.Reader{
		"whole":         bytes.NewReader(data),
		"one byte":      iotest.OneByteReader(bytes.NewReader(data)),
		"data with EOF": iotest.DataErrReader(bytes.NewReader(data)),
	}
}

func decodeAll[T any](r io.Reader, opts ...cdr.Option) (values []T, err error) {
	for d := cdr.NewDecoder(r, opts...); ; {
		var v T
		if err := d.Decode(&v); err == io.EOF { //nolint:errorlint // the end must be io.EOF itself
			return values, nil
		} else if err != nil {
			return values, err
		}
		values = append(values, v)
	}
}

func TestStreamRoundTrip(t *testing.T) {
	var want []mixed
	for i := range 25 {
		m := sampleMixed()
		m.Blob = bytes.Repeat([]byte{byte(i)}, i*7)
		want = append(want, m)
	}
	for _, opts := range [][]cdr.Option{nil, {cdr.BigEndian}, {cdr.XCDR2}, {cdr.NoHeader}, {cdr.RTPSPadding}, {cdr.NoHeader, cdr.RTPSPadding}, {cdr.ZeroCopy}} {
		var stream, joined bytes.Buffer
		e := cdr.NewEncoder(&stream, opts...)
		for _, m := range want {
			if err := e.Encode(m); err != nil {
				t.Fatal(err)
			}
			wantError(t, e.Encode("\x00"), cdr.ErrInvalid)
			joined.Write(marshal(t, m, opts...))
		}
		if !bytes.Equal(stream.Bytes(), joined.Bytes()) {
			t.Errorf("options %v: the stream is not the payloads back to back", opts)
		}
		for name, r := range readers(stream.Bytes()) {
			if got, err := decodeAll[mixed](r, opts...); err != nil || diff(want, got) != "" {
				t.Errorf("options %v, %s: %d values, %v", opts, name, len(got), err)
			}
		}
	}
}

// stalling gives its bytes one by one, and times out between them and after them.
type stalling struct {
	data  []byte
	ready bool
}

func (s *stalling) Read(b []byte) (int, error) {
	s.ready = !s.ready
	if !s.ready || len(s.data) == 0 {
		return 0, os.ErrDeadlineExceeded
	}
	b[0], s.data = s.data[0], s.data[1:]
	return 1, nil
}

func TestDecoderResumesAndNeverWaitsPastTheValue(t *testing.T) {
	type framed struct {
		_ struct{} `cdr:"mutable"`
		S string
	}
	for _, want := range []any{sampleMixed(), framed{S: "a"}, []float64{}, tree{1, []tree{{}}}, uint8(1), celsius(2)} {
		for _, opts := range [][]cdr.Option{{cdr.XCDR1}, {cdr.XCDR2, cdr.RTPSPadding}} {
			payload := marshal(t, want, opts...)
			source := &stalling{data: slices.Concat(payload, payload)}
			d := cdr.NewDecoder(source)
			for left := range slices.Values([]int{len(payload), 0}) {
				got, err := zeroOf(want), os.ErrDeadlineExceeded
				for errors.Is(err, os.ErrDeadlineExceeded) && len(source.data) > left {
					err = d.Decode(got)
				}
				if err != nil || diff(want, deref(got)) != "" || len(source.data) != left {
					t.Fatalf("%T, options %v: got %v, %v with %d bytes unread", want, opts, got, err, len(source.data))
				}
			}
		}
	}
}

func TestStreamTruncation(t *testing.T) {
	payload := marshal(t, sampleMixed(), cdr.RTPSPadding)
	for cut := 1; cut < len(payload); cut++ {
		_, err := decodeAll[mixed](bytes.NewReader(payload[:cut]))
		wantError(t, err, io.ErrUnexpectedEOF)
	}
}

func TestUnannouncedPadding(t *testing.T) {
	for size := 1; size <= 3; size++ {
		value := bytes.Repeat([]byte{7}, size)
		padded := append(marshal(t, value), make([]byte, 4-size)...)
		for name, r := range readers(slices.Repeat(padded, 2)) {
			got, err := decodeAll[[]byte](r)
			if wantError(t, err, cdr.ErrAmbiguous, "cdr.RTPSPadding"); len(got) != 1 {
				t.Errorf("size %d, %s: got %v", size, name, got)
			}
		}
		for _, order := range options(cdr.LittleEndian, cdr.BigEndian) {
			padded := append(marshal(t, value, order), make([]byte, 4-size)...)
			if got, err := decodeAll[[]byte](bytes.NewReader(slices.Repeat(padded, 2)), cdr.RTPSPadding); err != nil || diff([][]byte{value, value}, got) != "" {
				t.Errorf("size %d, declared: got %v, %v", size, got, err)
			}
			if got, err := decodeAll[[]byte](bytes.NewReader(padded)); err != nil || len(got) != 1 {
				t.Errorf("size %d, at the end: got %v, %v", size, got, err)
			}
		}
	}
}

func TestStreamOfXCDR1Appendable(t *testing.T) {
	type v1 struct {
		_ struct{} `cdr:"appendable"`
		A uint8
	}
	type v2 struct {
		v1
		B int32
	}
	for _, opts := range [][]cdr.Option{{cdr.XCDR1}, {cdr.XCDR1, cdr.BigEndian}, {cdr.XCDR1, cdr.RTPSPadding}} {
		for name, r := range readers(slices.Repeat(marshal(t, v1{A: 1}, opts...), 3)) {
			got, err := decodeAll[v2](r)
			if wantError(t, err, cdr.ErrAmbiguous, "v2.B"); len(got) > 0 {
				t.Errorf("options %v, %s: an older version gave %v", opts, name, got)
			}
		}
	}
	for want, opts := range map[v2][]cdr.Option{{v1{A: 1}, 2}: nil, {v1{A: 1}, 0}: {cdr.BigEndian, cdr.ExactStream}} {
		stream := slices.Repeat(marshal(t, want, append(opts, cdr.XCDR1)...), 2)
		if got, err := decodeAll[v2](bytes.NewReader(stream), opts...); err != nil || diff([]v2{want, want}, got) != "" {
			t.Errorf("same version: got %v, %v", got, err)
		}
	}
}

func TestFailedDecodeLosesNothing(t *testing.T) {
	d := cdr.NewDecoder(bytes.NewReader(append(marshal(t, uint32(7)), "rest"...)))
	wantError(t, d.Decode(new(bool)), cdr.ErrInvalid)
	var got uint32
	if err := d.Decode(&got); err != nil || got != 7 {
		t.Fatalf("got %d, %v", got, err)
	}
	if rest, _ := io.ReadAll(d.Buffered()); string(rest) != "rest" {
		t.Errorf("Buffered = %q", rest)
	}
}
