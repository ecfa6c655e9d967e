package rtps_test

import (
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/idl"
	"github.com/cdr/cdr/rtps"
	"github.com/cdr/cdr/xtypes"
)

// must(f())(t) is the result of f, which may not fail.
func must[T any](v T, err error) func(testing.TB) T {
	return func(tb testing.TB) T {
		tb.Helper()
		if err != nil {
			tb.Fatal(err)
		}
		return v
	}
}

func equal[T any](t *testing.T, want, got T, opts ...cmp.Option) {
	t.Helper()
	if diff := cmp.Diff(want, got, opts...); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func captured(tb testing.TB, name string) []byte {
	return must(os.ReadFile("testdata/" + name + ".bin"))(tb)
}

func unhex(tb testing.TB, spaced string) []byte {
	return must(hex.DecodeString(strings.ReplaceAll(spaced, " ", "")))(tb)
}

func decoded[T any](tb testing.TB, data []byte) *T {
	tb.Helper()
	v := new(T)
	return must(v, rtps.Unmarshal(data, v))(tb)
}

func onLoopback(ports ...uint32) (locators []rtps.Locator) {
	for _, port := range ports {
		locators = append(locators, rtps.Locator{Kind: 1, Port: port, Address: [16]byte{12: 127, 15: 1}})
	}
	return locators
}

type anyList struct {
	All []rtps.Parameter `rtps:"others"`
}

// checkCapture also holds the encoder to the peer's bytes, parameter by parameter.
func checkCapture[T any](t *testing.T, name string, want T, ignored ...string) {
	t.Run(name, func(t *testing.T) {
		data := captured(t, name)
		got := decoded[T](t, data)
		equal(t, want, *got, cmpopts.IgnoreFields(want, append(ignored, "GUID", "Others")...))
		equal(t, data, must(rtps.Marshal(decoded[anyList](t, data), binary.LittleEndian))(t))

		byID := func(data []byte) []rtps.Parameter {
			return slices.SortedStableFunc(slices.Values(decoded[anyList](t, data).All), func(a, b rtps.Parameter) int { return int(a.ID) - int(b.ID) })
		}
		equal(t, byID(data), byID(must(rtps.Marshal(got, binary.LittleEndian))(t)))
	})
}

func TestCapturedDiscoveryData(t *testing.T) {
	checkCapture(t, "cyclone-participant", rtps.Participant{
		ProtocolVersion: &[2]byte{2, 1}, Vendor: &[2]byte{1, 16}, Domain: new(uint32(48)), BuiltinEndpoints: new(uint32(0xfc3f)),
		Lease: &rtps.Duration{Seconds: 10}, Unicast: onLoopback(19413), DiscoveryUnicast: onLoopback(19412),
	})
	checkCapture(t, "fastdds-participant", rtps.Participant{
		ProtocolVersion: &[2]byte{2, 3}, Vendor: &[2]byte{1, 15}, BuiltinEndpoints: new(uint32(0x0c3f0c3f)),
		Lease: &rtps.Duration{Seconds: 20}, Unicast: onLoopback(21701, 21702), Name: new("RTPSParticipant"),
	}, "DiscoveryUnicast")

	schema := must(idl.ParseFile("testdata/demo.idl"))(t)
	announced := func(name string) rtps.Raw { return must(xtypes.Cyclone010.TypeInformation(schema.Lookup(name)))(t) }
	const rosString = "std_msgs::msg::dds_::String_"
	reliable := &rtps.Reliability{Kind: 2, MaxBlocking: rtps.Duration{Seconds: 10}}
	checkCapture(t, "cyclone-writer", rtps.Endpoint{
		Topic: "answers", Type: "demo::Reading", Reliability: reliable, Representations: &[]int16{2}, TypeInformation: announced("demo::Reading"),
	})
	checkCapture(t, "cyclone-reader", rtps.Endpoint{
		Topic: "rt/chatter", Type: rosString, Reliability: reliable, Representations: &[]int16{0, 2}, TypeInformation: announced(rosString),
	})

	fast := rtps.Endpoint{
		Topic: "answers", Type: "demo::Reading", Durability: new(uint32(0)), Unicast: onLoopback(21701, 21702),
		Reliability: &rtps.Reliability{Kind: 2, MaxBlocking: rtps.Duration{Fraction: 0x1999999a}},
		Partitions:  new([]string), UserData: new([]byte),
	}
	checkCapture(t, "fastdds-writer", fast)
	fast.Topic, fast.Type, fast.Unicast = "rt/chatter", rosString, onLoopback(21663)
	checkCapture(t, "fastdds-reader", fast)
}

func TestCapturedInlineQoS(t *testing.T) {
	type source struct {
		ID   uint32 `cdr:"key"`
		Site string `cdr:"key"`
	}
	data := captured(t, "fastdds-dispose")
	want := rtps.InlineQoS{KeyHash: new(must(cdr.KeyHash(source{7, "the yard behind the dock"}))(t)), Status: &[4]byte{3: rtps.Disposed}}
	var got rtps.InlineQoS
	equal(t, []byte("payload"), must(rtps.UnmarshalInline(append(data, "payload"...), &got, binary.LittleEndian))(t))
	equal(t, want, got)
	equal(t, data, must(rtps.AppendInline(nil, &want, binary.LittleEndian))(t))
}

type list struct {
	Topic   string         `rtps:"0x0005"`
	Lease   *rtps.Duration `rtps:"2"`
	Ports   []uint16       `rtps:"0x8001, repeated"`
	Ignored int            `rtps:"-"`
}

func TestForms(t *testing.T) {
	for name, test := range map[string]struct {
		hex  string
		want list
	}{
		"empty":                  {"00030000 01000000", list{}},
		"big endian":             {"00020000 00050008 00000002 61000000 80010004 00070000 00010000", list{Topic: "a", Ports: []uint16{7}}},
		"end mark with a length": {"00030000 0100ffff", list{}},
		"padding and strangers":  {"00030000 00000400 ffffffff 05800000 05000800 02000000 61000000 01000000 0000", list{Topic: "a"}},
		"longer value":           {"00030000 02000c00 01000000 02000000 03000000 01000000", list{Lease: &rtps.Duration{Seconds: 1, Fraction: 2}}},
		"repeated apart":         {"00030000 01800400 01000000 00000000 01800400 02000000 01000000", list{Ports: []uint16{1, 2}}},
	} {
		t.Run(name, func(t *testing.T) {
			got := list{Topic: "old", Lease: &rtps.Duration{Seconds: 9}, Ports: []uint16{9}, Ignored: 1}
			test.want.Ignored = 1
			equal(t, test.want, *must(&got, rtps.Unmarshal(unhex(t, test.hex), &got))(t))
		})
	}
	equal(t, unhex(t, "00020000 00050008 00000002 61000000 80010004 00070000 00010000"),
		must(rtps.Marshal(&list{Topic: "a", Ports: []uint16{7}}, binary.BigEndian))(t))
}

func wantError(t *testing.T, err, kind error, text string) {
	t.Helper()
	if _, ok := errors.AsType[*cdr.Error](err); !ok || !errors.Is(err, kind) || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want %q of the kind %q", err, text, kind)
	}
}

func TestBadInput(t *testing.T) {
	for _, test := range []struct {
		hex  string
		kind error
		text string
	}{
		{"0003", cdr.ErrTruncated, "list at byte 0"},
		{"00010000 01000000", cdr.ErrHeader, "0x0001 is not that of a parameter list"},
		{"000b0000 01000000", cdr.ErrHeader, "0x000b"},
		{"00030000 00000000", cdr.ErrTruncated, "list at byte 8: truncated: the parameter list has no end mark"},
		{"00030000 05000800 02000000", cdr.ErrTruncated, "at byte 4: truncated: parameter 0x0005 needs 8 bytes, have 4"},
		{"00030000 05000600 02000000 6100 0000 01000000", cdr.ErrInvalid, "length 6, not a multiple of 4"},
		{"00030000 02000400 01000000 01000000", cdr.ErrTruncated, "list.Lease.Fraction at byte 12"},
		{"00030000 05000400 09000000 01000000", cdr.ErrTruncated, "list.Topic at byte 8"},
		{"00030000 05000400 00000000 05000400 00000000 01000000", cdr.ErrInvalid, "list.Topic at byte 12: parameter 0x0005 comes twice"},
		{"00030000 14400000 01000000", cdr.ErrMustUnderstand, "0x4014"},
		{"00030000 01000000 0001", cdr.ErrTrailing, "at byte 8: 2 bytes follow"},
	} {
		wantError(t, rtps.Unmarshal(unhex(t, test.hex), new(list)), test.kind, test.text)
	}
}

func marshalError[T any](v *T) error {
	_, err := rtps.Marshal(v, binary.LittleEndian)
	return err
}

func TestBadValues(t *testing.T) {
	wantError(t, marshalError(&list{Topic: strings.Repeat("x", 65528)}), cdr.ErrBound, "list.Topic at byte 8: parameter length 65533")
	wantError(t, marshalError(&list{Topic: "\x00"}), cdr.ErrInvalid, "list.Topic")
	wantError(t, marshalError(&anyList{[]rtps.Parameter{{ID: 1}}}), cdr.ErrInvalid, "anyList.All")
	wantError(t, marshalError(&rtps.Endpoint{Others: []rtps.Parameter{{ID: 5}}}), cdr.ErrInvalid, "0x0005 is a field's")
}

func TestBadTypes(t *testing.T) {
	for text, err := range map[string]error{
		"not nil":               marshalError[list](nil),
		"a pointer to a struct": marshalError(new(int)),
		`A: the tag is ""`:      marshalError(new(struct{ A bool })),
		`the tag is "0015"`: marshalError(new(struct {
			A bool `rtps:"0015"`
		})),
		`the tag is "0x10000"`: marshalError(new(struct {
			A bool `rtps:"0x10000"`
		})),
		"pad and end": marshalError(new(struct {
			A bool `rtps:"1"`
		})),
		"A has the id 0x0002 too": marshalError(new(struct {
			A, B bool `rtps:"2"`
		})),
		"repeated needs a slice": marshalError(new(struct {
			A bool `rtps:"2,repeated"`
		})),
		"of type []rtps.Parameter": marshalError(new(struct {
			A []byte `rtps:"others"`
		})),
		"a cdr tag": marshalError(new(struct {
			A string `rtps:"2" cdr:"bound=3"`
		})),
		"not exported": marshalError(new(struct{ list })),
		"chan": marshalError(new(struct {
			A *chan bool `rtps:"2"`
		})),
	} {
		wantError(t, err, cdr.ErrType, text)
	}
}

func TestLocators(t *testing.T) {
	for want, l := range map[string]rtps.Locator{
		"127.0.0.1:7410 true":    onLoopback(7410)[0],
		"[::1]:7410 true":        {Kind: 2, Port: 7410, Address: [16]byte{15: 1}},
		"invalid AddrPort false": {Kind: 16, Port: 7410},
	} {
		equal(t, want, fmt.Sprint(l.UDP()))
	}
}

func FuzzUnmarshal(f *testing.F) {
	for _, name := range []string{"cyclone-writer", "fastdds-writer", "fastdds-participant"} {
		f.Add(captured(f, name))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var e rtps.Endpoint
		if rtps.Unmarshal(data, &e) == nil {
			equal(t, &e, decoded[rtps.Endpoint](t, must(rtps.Marshal(&e, binary.BigEndian))(t)))
		}
	})
}

func ExampleUnmarshal() {
	data, _ := hex.DecodeString("00030000" + "05000800" + "0200000061000000" + "01000000")
	var endpoint rtps.Endpoint
	err := rtps.Unmarshal(data, &endpoint)
	fmt.Println(endpoint.Topic, err)
	// Output: a <nil>
}
