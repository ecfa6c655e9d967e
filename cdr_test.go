package cdr_test

import (
	"bytes"
	"errors"
	"io"
	"math"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"pgregory.net/rapid"

	"github.com/cdr/cdr"
)

type base struct{ A uint8 }

type promoted struct {
	celsius `cdr:"name=temperature"`
	Extra   uint8
}

type overriding struct {
	celsius
	Extra uint8
}

func (o overriding) MarshalCDR(w *cdr.Writer) error { w.Uint8(o.Extra); return nil }

func (o *overriding) UnmarshalCDR(r *cdr.Reader) error { o.Extra = r.Uint8(); return nil }

// The bytes here follow from DDS-XTypes 1.3 and ROS 2. Those of real peers are checked in
// internal/testkit/structs and interop.
func TestWire(t *testing.T) {
	type empty struct{}
	type idlEmpty struct {
		_ struct{} `cdr:"empty"`
	}
	type inner struct {
		_ struct{} `cdr:"appendable"`
		A int32
	}
	seven := int32(7)
	tests := []struct {
		name  string
		value any
		hex   string
		opts  []cdr.Option
	}{
		{"no padding after an empty sequence", struct {
			A []float64
			B uint8
		}{nil, 7}, "00010000 00000000 07", nil},
		{"alignment counts from the header's end", struct {
			A uint8
			B float64
		}{1, 1}, "00010000 01 00000000000000 000000000000f03f", nil},
		{"XCDR2 aligns to 4 at most", struct {
			A uint8
			B float64
		}{1, 1}, "00060000 01 000000 3ff0000000000000", options(cdr.XCDR2, cdr.BigEndian)},
		{"only primitives align", struct {
			A uint8
			S struct {
				B uint8
				C uint32
			}
		}{1, struct {
			B uint8
			C uint32
		}{2, 3}}, "00010000 01 02 0000 03000000", nil},
		{"no tail padding", [2]cell{{0, true}, {0, true}}, "00010000 0000000000000000 01 00000000000000 0000000000000000 01", nil},
		{"empty ROS message", empty{}, "00010000 00", nil},
		{"empty ROS messages nested", struct {
			A [2]empty
			B []empty
		}{B: []empty{{}}}, "00010000 00 00 0000 01000000 00", nil},
		{"empty IDL struct", struct {
			A []idlEmpty
			B uint8
		}{make([]idlEmpty, 3), 7}, "00010000 03000000 07", nil},
		{"empty string", "", "00010000 01000000 00", nil},
		{"string length counts bytes", "é", "00010000 03000000 c3a900", nil},
		{"char from a rune", struct {
			C rune `cdr:"as=char"`
		}{'é'}, "00010000 e9", nil},
		{"XTypes wstring", struct {
			S string `cdr:"as=wstring"`
		}{"a😀"}, "00010000 06000000 6100 3dd8 00de", nil},
		{"ROS wstring", struct {
			_ struct{} `cdr:"name=pkg/msg/Wide"`
			S string   `cdr:"as=wstring"`
		}{S: "a😀"}, "00010000 03000000 61000000 3dd80000 00de0000", nil},
		{"ROS wstring by tag", struct {
			S string `cdr:"as=wstring-ros"`
		}{"a"}, "00000000 00000001 00000061", options(cdr.BigEndian)},
		{"member of 3 bytes", struct {
			_ struct{} `cdr:"mutable"`
			A [3]uint8
		}{A: [3]uint8{1, 2, 3}}, "000b0000 0b000000 00000040 03000000 010203", nil},
		{"nested appendable", struct {
			_ struct{} `cdr:"appendable"`
			N inner
		}{N: inner{A: 1}}, "00090000 08000000 04000000 01000000", nil},
		{"optional makes XCDR2 the default", struct {
			A, B cdr.Optional[uint8]
			C    uint8 `cdr:"optional"`
		}{A: cdr.Some[uint8](5)}, "00070000 0105 00 0100", nil},
		{"number at top level", uint16(0x102), "00010000 0201", nil},
		{"no header", []int16{1}, "00000001 0001", options(cdr.NoHeader, cdr.BigEndian)},
		{"RTPS padding", uint8(7), "00010003 07000000", options(cdr.RTPSPadding)},
		{"map in key order", map[int8]bool{3: true, -1: false, 0: true}, "00010000 03000000 ff00 0001 0301", nil},
		{"struct of one pointer", struct{ P *int32 }{&seven}, "00010000 07000000", nil},
		{"int with a width", struct {
			A int  `cdr:"as=int8"`
			B uint // by option
		}{-2, 3}, "00010000 fe000000 03000000", options(cdr.Int32)},
		{"fixed strings", struct {
			A [2]string `cdr:"size=3"`
		}{[2]string{"abc", "d"}}, "00010000 616263 640000", nil},
		{"unexported base", struct {
			base
			B uint8
		}{base{1}, 2}, "00010000 0102", nil},
		{"time", time.Unix(-2, 5).UTC(), "00010000 feffffff 05000000", nil},
		{"zero time", time.Time{}, "00010000 00000000 00000000", nil},
		{"negative duration", -time.Nanosecond, "00010000 ffffffff ffc99a3b", nil},
		{"nanoseconds", struct {
			T time.Time     `cdr:"as=int64"`
			D time.Duration `cdr:"as=int64"`
		}{time.Unix(0, 1).UTC(), -1}, "00010000 0100000000000000 ffffffffffffffff", nil},
		{"enum has 32 bits", gear(9), "00010000 09000000", nil},
		{"union", []shape{{Kind: 7, Label: "x"}, {Kind: -1}}, "00010000 02000000 0700 0000 02000000 7800 ffff 00000000", nil},
		{"Marshaler aligns", struct {
			A uint8
			C celsius
			S []celsius
		}{1, 2, []celsius{3}}, "00000000 01 00 0014 00000001 001e", options(cdr.BigEndian)},
		{"promoted Marshaler does not stand in", promoted{2, 7}, "00010000 1400 07", nil},
		{"own Marshaler beside a promoted one", overriding{celsius: 0, Extra: 7}, "00010000 07", nil},
		{"long double", cdr.LongDoubleOf(-1.5), "00000000 bfff8000000000000000000000000000", options(cdr.BigEndian)},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			want, pointer := bytesOf(tt.hex), zeroOf(tt.value)
			reflect.ValueOf(pointer).Elem().Set(reflect.ValueOf(tt.value))
			for _, v := range []any{tt.value, pointer} {
				checkEncoding(t, v, want, tt.opts)
			}
			got := zeroOf(tt.value)
			unmarshal(t, want, got, tt.opts...)
			if d := diff(tt.value, deref(got)); d != "" {
				t.Errorf("Unmarshal (-want +got):\n%s", d)
			}
			got = zeroOf(tt.value)
			err := cdr.NewDecoder(iotest.OneByteReader(bytes.NewReader(want)), tt.opts...).Decode(got)
			if d := diff(tt.value, deref(got)); d != "" || err != nil {
				t.Errorf("Decode: %v (-want +got):\n%s", err, d)
			}
		})
	}
}

// checkEncoding checks each way to encode, into buffers that hold old bytes.
func checkEncoding(t interface{ Errorf(string, ...any) }, v any, want []byte, opts []cdr.Option) {
	dirty := func(n int) []byte { return bytes.Repeat([]byte{0xff}, n) }
	if got, err := cdr.Marshal(v, opts...); err != nil || !bytes.Equal(got, want) {
		t.Errorf("Marshal = %x, %v; want %x", got, err, want)
	}
	if size, err := cdr.Size(v, opts...); size != len(want) {
		t.Errorf("Size = %d, %v; want %d", size, err, len(want))
	}
	for _, room := range []int{0, len(want) / 2, len(want), len(want) + 40} {
		buf := dirty(3 + room)
		if got, err := cdr.Append(buf[:3], v, opts...); !bytes.Equal(got, append(dirty(3), want...)) {
			t.Errorf("Append with room for %d = %x, %v; want %x after the prefix", room, got, err, want)
		}
		buf = dirty(room + 8)
		n, err := cdr.MarshalTo(buf[:room], v, opts...)
		if room < len(want) && (!errors.Is(err, io.ErrShortBuffer) || !bytes.Equal(buf[room:], dirty(8))) {
			t.Errorf("MarshalTo %d bytes: %v, leaving %x", room, err, buf)
		}
		if room >= len(want) && (n != len(want) || !bytes.Equal(buf, append(want[:n:n], dirty(len(buf)-n)...))) {
			t.Errorf("MarshalTo %d bytes = %d, %v, leaving %x", room, n, err, buf)
		}
	}
}

func TestLenientReading(t *testing.T) {
	type text struct {
		_ struct{} `cdr:"mutable"`
		S string
	}
	type grown struct {
		_ struct{} `cdr:"appendable"`
		A uint8
		B uint32 `cdr:"default=9"`
	}
	tests := []struct {
		name, hex string
		want      any
		opts      []cdr.Option
	}{
		{"unannounced final padding", "00010000 07000000", base{7}, nil},
		{"announced final padding", "00010003 07000000", base{7}, nil},
		{"byte order from the header", "00000000 00000001", uint32(1), options(cdr.LittleEndian)},
		{"anything in padding", "00010000 01 ffffff 02000000", struct {
			A uint8
			B uint32
		}{1, 2}, nil},
		{"string of length 0", "00010000 00000000", "", nil},
		{"first fields only", "00010000 07 0102030405", base{7}, options(cdr.AllowTrailing)},
		{"length code 5", "000b0000 0b000000 00000050 03000000 686900", text{S: "hi"}, nil},
		{"final padding is no member", "00010000 07000000", grown{A: 7, B: 9}, nil},
		{"announced padding is no member", "00010003 07010101", struct {
			_    struct{} `cdr:"appendable"`
			A, B uint8
		}{A: 7}, nil},
		{"appendable at the end of a final type", "00010000 01 07", struct {
			P uint8
			G grown
		}{1, grown{A: 7, B: 9}}, nil},
		{"nanoseconds carry", "00010000 01000000 00ca9a3b", 2 * time.Second, nil},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			got := zeroOf(tt.want)
			unmarshal(t, bytesOf(tt.hex), got, tt.opts...)
			if d := diff(tt.want, deref(got)); d != "" {
				t.Errorf("(-want +got):\n%s", d)
			}
		})
	}
}

func TestBadInput(t *testing.T) {
	type Header struct {
		Stamp   [2]int32
		FrameID string `cdr:"bound=32"`
	}
	type Path struct{ Poses []struct{ Header Header } }
	type Wide struct {
		_ struct{} `cdr:"appendable"`
		A int64
	}
	type Mutable struct {
		_ struct{} `cdr:"mutable"`
		A int16
	}
	type Narrow struct {
		_ struct{} `cdr:"mutable"`
		E narrow
	}
	tests := []struct {
		name, hex string
		into      any
		kind      error
		text      string
	}{
		{"bound", "00010000 01000000 0000000000000000 01100000", Path{}, cdr.ErrBound,
			"cdr: decode Path.Poses[0].Header.FrameID at byte 16: string length 4096 exceeds bound 32"},
		{"no input", "", base{}, cdr.ErrTruncated, "at byte 0"},
		{"truncation", "00010000 01000000", cell{}, io.ErrUnexpectedEOF, "cell.X at byte 4"},
		{"wrong type", "00010000 07" + strings.Repeat("00", 171), base{}, cdr.ErrTrailing, "171 bytes"},
		{"unknown header", "7b226122 3a317d", uint32(0), cdr.ErrHeader, "0x7b22"},
		{"header against type", "00090000 04000000 01000000", struct{ A int32 }{}, cdr.ErrHeader, `cdr:"appendable"`},
		{"final against mutable", "00010000 0100", Mutable{}, cdr.ErrHeader, "final or appendable"},
		{"padding is not data", "00010003 07000000", uint32(0), cdr.ErrTruncated, "at byte 4"},
		{"padding that is not there", "00010003 07", base{}, cdr.ErrHeader, "3 bytes of padding"},
		{"string without its NUL", "00010000 02000000 6869", "", cdr.ErrInvalid, "NUL"},
		{"NUL inside a string", "00010000 04000000 61006200", "", cdr.ErrInvalid, "NUL at index 1"},
		{"count ffffffff", "00010000 ffffffff", []float64{}, cdr.ErrTruncated, "at byte 4"},
		{"count 80000000", "00010000 00000080", []float64{}, cdr.ErrTruncated, "at byte 4"},
		{"count 20000000", "00000000 20000000", []float64{}, cdr.ErrTruncated, "at byte 4"},
		{"short sequence", "00010000 03000000 0100 0200", []int16{}, cdr.ErrTruncated, "sequence length 3"},
		{"bool", "00010000 02", false, cdr.ErrInvalid, "bool is 2"},
		{"bool among many", "00010000 04000000 01000201", []bool{}, cdr.ErrInvalid, "[2] at byte 10"},
		{"enum", "00010000 02000000", gear(0), cdr.ErrInvalid, "2 is not a value of enum gear"},
		{"int too narrow", "00010000 00010000", struct {
			A int8 `cdr:"as=int32"`
		}{}, cdr.ErrInvalid, "256 does not fit"},
		{"body longer than its DHEADER", "00090000 04000000 0100000000000000", Wide{}, cdr.ErrTruncated, "Wide.A"},
		{"member longer than its type", "000b0000 08000000 00000020 01000000", Mutable{}, cdr.ErrInvalid, "stated length"},
		{"member longer than its parent", "000b0000 08000000 07000040 09000000 010203040506070809", Mutable{}, cdr.ErrTruncated, "member length 9"},
		{"member twice", "000b0000 0e000000 00000010 0100 0000 00000010 0200", Mutable{}, cdr.ErrInvalid, "twice"},
		{"must understand", "000b0000 05000000 07000080 01", Mutable{}, cdr.ErrMustUnderstand, "id 7"},
		{"no sentinel", "00030000 00000200 01000000", Mutable{}, cdr.ErrTruncated, "Mutable"},
		{"other dialect", "00020000 00000004 00000001 3f020000", Narrow{}, cdr.ErrInvalid, "cdr.FastDDS"},
		{"lone surrogate", "00010000 02000000 3dd8", struct {
			S string `cdr:"as=wstring"`
		}{}, cdr.ErrInvalid, "0xd83d"},
		{"one wide unit that is two in UTF-16", "00010000 01000000 00f60100", struct {
			S string `cdr:"as=wstring-ros,bound=1"`
		}{}, cdr.ErrBound, "wstring length 2 exceeds bound 1"},
		{"time past its range", "00010000 ffffff7f ffffffff", time.Time{}, cdr.ErrInvalid, "at byte 8"},
		{"map key twice", "00010000 02000000 0101 0100", map[int8]bool{}, cdr.ErrInvalid, "[1] at byte 10"},
		{"Unmarshaler's error", "00010000 00 00 0080", struct {
			A uint8
			C celsius
		}{}, errTooCold, ".C"},
		{"Unmarshaler's input", "00010000 00", celsius(0), cdr.ErrTruncated, "celsius"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			err := cdr.Unmarshal(bytesOf(tt.hex), zeroOf(tt.into))
			wantError(t, err, tt.kind, tt.text)
			if e, ok := errors.AsType[*cdr.Error](err); !ok || e.Op != "decode" {
				t.Errorf("got %#v, want a decode *cdr.Error", err)
			}
		})
	}
}

func TestBadValues(t *testing.T) {
	loop := &chain{}
	loop.Next = &chain{Next: loop}
	kids := make([]tree, 2)
	kids[1].Kids = kids
	tests := []struct {
		name  string
		value any
		kind  error
		text  string
	}{
		{"string bound", struct {
			S []string `cdr:"elem.bound=2"`
		}{[]string{"ab", "abc"}}, cdr.ErrBound, "S[1] at byte 15: string length 3 exceeds bound 2"},
		{"sequence bound", struct {
			S []byte `cdr:"bound=1"`
		}{[]byte{1, 2}}, cdr.ErrBound, "sequence length 2"},
		{"fixed string", struct {
			S string `cdr:"size=1"`
		}{"ab"}, cdr.ErrBound, "exceeds bound 1"},
		{"pointer cycle", loop, cdr.ErrCycle, "chain.Next"},
		{"slice cycle", tree{Kids: kids}, cdr.ErrCycle, "Kids[1]"},
		{"nil member", struct{ A, P *int32 }{A: new(int32)}, cdr.ErrInvalid, ".P at byte 8"},
		{"nil pointer", (*base)(nil), cdr.ErrInvalid, "nil"},
		{"nil", nil, cdr.ErrType, "nil"},
		{"enum", []gear{1, 2}, cdr.ErrInvalid, "[1]"},
		{"int range", struct {
			A int `cdr:"as=uint8"`
		}{-1}, cdr.ErrInvalid, "-1 is out of range"},
		{"uint range", struct {
			A uint64 `cdr:"as=int64"`
		}{math.MaxUint64}, cdr.ErrInvalid, "out of range"},
		{"time range", time.Unix(1<<31, 0), cdr.ErrInvalid, "out of range"},
		{"nanosecond range", struct {
			T time.Time `cdr:"as=int64"`
		}{time.Date(2300, 1, 1, 0, 0, 0, 0, time.UTC)}, cdr.ErrInvalid, "out of range"},
		{"wstring of bad UTF-8", struct {
			S string `cdr:"as=wstring"`
		}{"\xff"}, cdr.ErrInvalid, "UTF-8"},
		{"Marshaler's error", []celsius{0, -300}, errTooCold, "[1]"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			_, err := cdr.Marshal(tt.value)
			wantError(t, err, tt.kind, tt.text)
			dst := append(make([]byte, 0, 99), 1, 2)
			if got, err := cdr.Append(dst, tt.value); err == nil || len(got) != 2 || cap(got) != 99 || &got[0] != &dst[0] {
				t.Errorf("Append = %x, %v; want dst as given and an error", got, err)
			}
		})
	}
}

// Short text has its own code for each range of lengths, and for text that is already held.
func TestTextOfEveryLength(t *testing.T) {
	type message struct {
		Warm, S string
		Tail    [40]byte
	}
	for _, letter := range []string{"a", "\x01", "\xc3"} {
		for n := range 260 {
			if n > 70 && n < 250 { // all like those before, up to the longest that has a shortcut
				continue
			}
			want := message{Warm: "w", S: strings.Repeat(letter, n)}
			payload := marshal(t, &want)
			if at := 16; string(payload[at:at+n+1]) != want.S+"\x00" {
				t.Fatalf("length %d encodes as %x", n, payload)
			}
			for i := range n {
				other := message{Warm: "w", S: want.S[:i] + "z" + want.S[i+1:]}
				if unmarshal(t, payload, &other); other != want {
					t.Fatalf("length %d: held text that differs at %d gave %q", n, i, other.S)
				}
				withNUL := message{S: want.S[:i] + "\x00" + want.S[i+1:]}
				_, err := cdr.Append(make([]byte, 0, 400), &withNUL)
				wantError(t, err, cdr.ErrInvalid, "NUL")
				bad := bytes.Clone(payload)
				bad[16+i] = 0
				wantError(t, cdr.Unmarshal(bad, &withNUL), cdr.ErrInvalid, "NUL")
				wantError(t, cdr.Unmarshal(bad, new(message)), cdr.ErrInvalid, "NUL")
			}
		}
	}
}

func TestRoundTripIntoReusedValue(t *testing.T) {
	text := rapid.StringMatching(`[a-zé]{0,40}`)
	messages := rapid.Custom(func(t *rapid.T) mixed {
		return mixed{
			Sec: rapid.Int32().Draw(t, "sec"), Frame: text.Draw(t, "frame"), Flag: rapid.Bool().Draw(t, "flag"),
			Names: rapid.SliceOf(text).Draw(t, "names"), Samples: rapid.SliceOf(rapid.Float32()).Draw(t, "samples"),
			Wide: rapid.SliceOf(rapid.Float64()).Draw(t, "wide"), Cells: rapid.SliceOf(rapid.Make[cell]()).Draw(t, "cells"),
			Blob: rapid.SliceOf(rapid.Byte()).Draw(t, "blob"),
		}
	})
	var reused mixed
	rapid.Check(t, func(rt *rapid.T) {
		want := messages.Draw(rt, "message")
		opts := rapid.SliceOfN(rapid.SampledFrom(options(cdr.XCDR2, cdr.BigEndian, cdr.ZeroCopy, cdr.RTPSPadding)), 0, 3).Draw(rt, "options")
		payload := marshal(t, &want, opts...)
		checkEncoding(rt, &want, payload, opts)
		unmarshal(t, payload, &reused, opts...)
		if d := diff(want, reused); d != "" {
			rt.Fatalf("(-want +got):\n%s", d)
		}
		cut := rapid.IntRange(0, len(payload)-1).Draw(rt, "cut")
		if err := cdr.Unmarshal(payload[:cut], new(mixed), opts...); err == nil {
			rt.Fatalf("%d of %d bytes decoded", cut, len(payload))
		}
	})
}

// Size and Marshal only count what outgrows their scratch space.
func TestLargeValues(t *testing.T) {
	type inner struct {
		_     struct{} `cdr:"mutable"`
		Names []string
		Cells []cell
	}
	type large struct {
		A    uint8
		Blob []byte
		N    inner
		Z    float64
	}
	for _, size := range []int{0, 65_533, 131_001, 400_003} {
		want := large{1, make([]byte, size), inner{Names: make([]string, size/9), Cells: make([]cell, size/7)}, 2}
		for _, opts := range [][]cdr.Option{nil, {cdr.XCDR1}, {cdr.FastDDS, cdr.RTPSPadding}} {
			payload, err := cdr.Append(nil, &want, opts...)
			if err != nil {
				t.Fatal(err)
			}
			size, _ := cdr.Size(&want, opts...)
			var got large
			unmarshal(t, payload, &got, opts...)
			if size != len(payload) || !bytes.Equal(payload, marshal(t, &want, opts...)) || got.Z != 2 || len(got.N.Cells) != len(want.N.Cells) {
				t.Errorf("blob of %d, options %v: Size %d and Marshal disagree with Append's %d bytes", len(want.Blob), opts, size, len(payload))
			}
		}
	}
}

func TestLongDouble(t *testing.T) {
	for _, f := range []float64{0, math.Copysign(0, -1), 1545.3125, math.MaxFloat64, math.SmallestNonzeroFloat64, math.Inf(-1)} {
		if got := cdr.LongDoubleOf(f).Float64(); math.Float64bits(got) != math.Float64bits(f) {
			t.Errorf("%v came back as %v", f, got)
		}
	}
	if got := cdr.LongDoubleOf(math.NaN()).Float64(); !math.IsNaN(got) {
		t.Errorf("NaN came back as %v", got)
	}
}
