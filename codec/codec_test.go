package codec

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"flag"
	"io"
	"math/big"
	"net"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	flatbuffers "github.com/google/flatbuffers/go"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/testing/protocmp"
	"google.golang.org/protobuf/types/dynamicpb"
	"google.golang.org/protobuf/types/known/wrapperspb"
	"pgregory.net/rapid"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/codec/internal/flattest"
	"github.com/cdr/cdr/internal/testkit"
)

// TestMain seeds the property tests; -rapid.seed overrides it.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

type point struct {
	ID uint8
	X  int32
}

type taggedPoint struct {
	_  struct{} `cdr:"name=demo/msg/Point"`
	ID uint8
	X  int32
}

type derived struct {
	taggedPoint
	Y int32
}

type evolving struct {
	_    struct{} `cdr:"appendable,name=demo::Evolving"`
	Name string
}

// reversed would be Fixed but for its methods.
type reversed [2]byte

func (r reversed) MarshalBinary() ([]byte, error) { return []byte{r[1], r[0]}, nil }

func (r *reversed) UnmarshalBinary(data []byte) error {
	if len(data) != 2 {
		return io.ErrUnexpectedEOF
	}
	*r = reversed{data[1], data[0]}
	return nil
}

// sized claims the size that it holds.
type sized struct {
	reversed
	claim int
}

func (s sized) BinarySize() int                    { return s.claim }
func (s sized) MarshalBinary() ([]byte, error)     { return s.reversed.MarshalBinary() }
func (s *sized) UnmarshalBinary(data []byte) error { return s.reversed.UnmarshalBinary(data) }

type taggedBinary struct {
	_ struct{} `cdr:"final"`
	A uint8
}

func (taggedBinary) MarshalBinary() ([]byte, error) { return nil, errors.ErrUnsupported }
func (*taggedBinary) UnmarshalBinary([]byte) error  { return errors.ErrUnsupported }

type level uint8

func (level) MarshalText() ([]byte, error) { return nil, errors.ErrUnsupported }
func (*level) UnmarshalText([]byte) error  { return errors.ErrUnsupported }

// gear has no valid zero.
type gear int32

func (gear) CDRType() cdr.Description {
	return cdr.Enum{Name: "Gear", Literals: []cdr.Literal{{Name: "SECOND", Value: 2}}}
}

type writeOnly uint8

func (writeOnly) MarshalBinary() ([]byte, error) { return nil, nil }

type packOnlyT struct{}

func (*packOnlyT) Pack(*flatbuffers.Builder) flatbuffers.UOffsetT { return 0 }

// bareTable is a table that was generated without the object API.
type bareTable struct{}

func (*bareTable) Init([]byte, flatbuffers.UOffsetT) {}
func (*bareTable) Table() flatbuffers.Table          { return flatbuffers.Table{} }

type namedPoint struct{ X int32 }

func (namedPoint) SerializedType() string { return "geo::Point" }

func mustFor[T any](t testing.TB, opts ...cdr.Option) *Codec[T] {
	t.Helper()
	c, err := For[T](opts...)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func unhex(t testing.TB, text string) []byte {
	t.Helper()
	data, err := hex.DecodeString(strings.ReplaceAll(text, " ", ""))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func wantError(t *testing.T, err, is error, says string) {
	t.Helper()
	if !errors.Is(err, is) || !strings.Contains(err.Error(), says) {
		t.Errorf("got %v, want %v and %q", err, is, says)
	}
}

var alike = cmp.Options{cmpopts.EquateEmpty(), cmpopts.EquateNaNs(), protocmp.Transform(),
	cmp.Exporter(func(reflect.Type) bool { return true })}

// checkEncoding checks that every way to encode *v gives want.
func checkEncoding[T any](t *testing.T, c *Codec[T], v *T, want []byte) {
	t.Helper()
	if got, err := c.Append([]byte{0xee}, v); err != nil || !bytes.Equal(got[1:], want) {
		t.Errorf("Append gave %x, %v; want %x", got, err, want)
	}
	if hint := c.SizeHint(v); hint != 0 && hint != len(want) {
		t.Errorf("hint %d for %d bytes", hint, len(want))
	}
	memory, loans := bytes.Repeat([]byte{0xff}, len(want)+1), 0
	got, err := c.MarshalLoan(v, func(size int) ([]byte, error) {
		loans++
		return memory[:size], nil
	})
	if err != nil || loans != min(1, len(want)) || len(got) != len(want) || !bytes.Equal(memory, append(slices.Clip(want), 0xff)) {
		t.Errorf("%d loans left %x, error %v", loans, memory, err)
	}
	if len(want) > 0 {
		last := len(want) - 1
		memory[last] ^= 0xff
		_, err := c.MarshalTo(memory[:last], v)
		if wantError(t, err, io.ErrShortBuffer, ""); memory[last] == want[last] {
			t.Error("MarshalTo wrote past its buffer")
		}
	}
}

func encodes[T any](family Family, typeName string, v T, payload string) func(*testing.T) {
	return func(t *testing.T) {
		c, data := mustFor[T](t), unhex(t, payload)
		if c.Family() != family || c.TypeName() != typeName {
			t.Errorf("got %v named %q, want %v named %q", c.Family(), c.TypeName(), family, typeName)
		}
		checkEncoding(t, c, &v, data)
		var got T
		if err := c.Unmarshal(data, &got); err != nil {
			t.Fatal(err)
		}
		clear(data) // none of these may borrow
		if diff := cmp.Diff(v, got, alike); diff != "" {
			t.Error(diff)
		}
	}
}

func TestFamilies(t *testing.T) {
	type name string
	x := hex.EncodeToString(binary.NativeEndian.AppendUint32(nil, 2))
	for about, test := range map[string]func(*testing.T){
		"bytes":         encodes(Bytes, "", []byte{1, 2}, "0102"),
		"no bytes":      encodes(Bytes, "", []byte{}, ""),
		"envelope":      encodes(Envelope, "vlink::DynamicData", Dynamic{"imu", []byte{7}}, "696d75"+strings.Repeat("00", 17)+"07"),
		"ROS message":   encodes(CDR, "demo::msg::dds_::Point_", taggedPoint{ID: 1, X: 2}, "00010000 01000000 02000000"),
		"CDR pointer":   encodes(CDR, "demo::msg::dds_::Point_", &taggedPoint{ID: 1, X: 2}, "00010000 01000000 02000000"),
		"CDR base":      encodes(CDR, "derived", derived{taggedPoint{ID: 1, X: 2}, 3}, "00010000 01000000 02000000 03000000"),
		"always XCDR1":  encodes(CDR, "demo::Evolving", evolving{Name: "a"}, "00010000 02000000 6100"),
		"CDR first":     encodes(CDR, "taggedBinary", taggedBinary{A: 1}, "00010000 01"),
		"protobuf":      encodes(Protobuf, "google.protobuf.Int32Value", wrapperspb.Int32(150), "089601"),
		"zero message":  encodes(Protobuf, "google.protobuf.Int32Value", wrapperspb.Int32(0), ""),
		"object":        encodes(FlatObject, "codec.poseT", poseT{"map", 1.5, []byte{1, 2, 3}}, flatcPose),
		"binary":        encodes(Binary, "codec.reversed", reversed{1, 2}, "0201"),
		"wrapper":       encodes(Binary, "struct { codec.reversed }", struct{ reversed }{reversed{1, 2}}, "0201"),
		"string":        encodes(String, "string", name("hi\x00"), "686900"),
		"empty string":  encodes(String, "string", "", ""),
		"struct":        encodes(Fixed, "codec.point", point{1, 2}, "01000000"+x),
		"pointer":       encodes(Fixed, "codec.point", &point{1, 2}, "01000000"+x),
		"named":         encodes(Fixed, "geo::Point", namedPoint{2}, x),
		"named pointer": encodes(Fixed, "geo::Point", &namedPoint{2}, x),
		"number":        encodes(Fixed, "int32", int32(2), x),
		"enum":          encodes(Fixed, "codec.gear", gear(2), x),
		"fixed first":   encodes(Fixed, "codec.level", level(3), "03"),
		"text":          encodes(Text, "string", net.IPv4(1, 2, 3, 4), hex.EncodeToString([]byte("1.2.3.4"))),
	} {
		t.Run(about, test)
	}
}

func TestWithTypeNameLeavesTheOriginal(t *testing.T) {
	c := mustFor[int64](t)
	named := c.WithTypeName("long int")
	if named.TypeName() != "long int" || c.TypeName() != "int64" {
		t.Errorf("got %q from %q", named.TypeName(), c.TypeName())
	}
	checkEncoding(t, named, new(int64(-1)), bytes.Repeat([]byte{0xff}, 8))
}

func TestViewPointsIntoThePayload(t *testing.T) {
	c, data := mustFor[point](t), make([]byte, 32)
	view, err := c.View(data[:8])
	if err != nil {
		t.Fatal(err)
	}
	if _, err := c.MarshalTo(data, &point{1, 2}); err != nil || *view != (point{1, 2}) {
		t.Errorf("the view is %v, error %v", *view, err)
	}
	copy(data, unhex(t, "00010000 07000000 00000000"))
	binary.NativeEndian.PutUint32(data[8:], 9)
	data[1] = binary.NativeEndian.AppendUint16(nil, 1)[0] // 1 is little endian
	if tagged, err := mustFor[taggedPoint](t).View(data[:12]); err != nil || &tagged.ID != &data[4] || tagged.X != 9 {
		t.Errorf("the CDR view is %v, error %v", tagged, err)
	}

	_, err = c.View(data[:9])
	wantError(t, err, ErrInvalid, "9 bytes, and the type has 8")
	_, err = c.View(data[1:9])
	wantError(t, err, cdr.ErrNoView, "multiple of 4")
	_, err = mustFor[string](t).View(data)
	wantError(t, err, cdr.ErrNoView, "fixed layout")
	_, err = mustFor[*point](t).View(data[:8])
	wantError(t, err, cdr.ErrNoView, "no pointer")
}

func TestProtobufByValue(t *testing.T) {
	c, got := mustFor[wrapperspb.Int32Value](t), wrapperspb.Int32(1)
	checkEncoding(t, c, wrapperspb.Int32(150), unhex(t, "089601"))
	if err := c.Unmarshal(nil, got); err != nil || !proto.Equal(got, wrapperspb.Int32(0)) {
		t.Errorf("an empty payload left %v, error %v", got, err)
	}
}

func TestDynamicProtobufNeedsADescriptor(t *testing.T) {
	c, data := mustFor[*dynamicpb.Message](t), unhex(t, "089601")
	var m *dynamicpb.Message
	wantError(t, c.Unmarshal(data, &m), ErrInvalid, "descriptor")
	_, err := c.MarshalLoan(&m, nil)
	wantError(t, err, ErrInvalid, "descriptor")
	m = dynamicpb.NewMessage(new(wrapperspb.Int32Value).ProtoReflect().Descriptor())
	if err := c.Unmarshal(data, &m); err != nil {
		t.Fatal(err)
	}
	checkEncoding(t, c, &m, data)
}

func refusal[T any]() error {
	_, err := For[T]()
	return err
}

func TestUnsupportedTypesFailInFor(t *testing.T) {
	type stamped struct {
		time.Time
		X float64
	}
	type badTag struct {
		A int32 `cdr:"bonud=3"`
	}
	for says, err := range map[string]error{
		"add the field _ struct{}": refusal[struct{ Name string }](),
		"(map[string]int) has no":  refusal[map[string]int](),
		"Next (*codec.point)":      refusal[struct{ Next *point }](),
		"ProtoMessage) has no":     refusal[proto.Message](),
		"hidden is unexported":     refusal[struct{ A, hidden int32 }](),
		"stamped.Time":             refusal[stamped](),
		"Int (*big.Int)":           refusal[struct{ *big.Int }](),
		"struct.Message":           refusal[struct{ proto.Message }](),
		"struct.stamped.Time":      refusal[struct{ stamped }](),
		"use an int64":             refusal[struct{ D time.Duration }](),
		"cdr.Int64":                refusal[struct{ N int }](),
		"*codec.badTag":            refusal[*badTag](),
		"bonud":                    refusal[badTag](),
		"UnmarshalBinary":          refusal[writeOnly](),
		"--gen-object-api":         refusal[bareTable](),
		"only a table":             refusal[flattest.Cell](),
		"GetRootAspackOnly(b, 0)":  refusal[packOnlyT](),
	} {
		wantError(t, err, ErrUnsupported, says)
	}
}

func TestBadInput(t *testing.T) {
	wantError(t, mustFor[point](t).Unmarshal(make([]byte, 9), new(point)), ErrInvalid, "9 bytes, and the type has 8")
	wantError(t, mustFor[taggedPoint](t).Unmarshal([]byte{0, 1}, new(taggedPoint)), cdr.ErrTruncated, "as CDR")
	wantError(t, mustFor[reversed](t).Unmarshal(nil, new(reversed)), io.ErrUnexpectedEOF, "codec.reversed")
	envelope := mustFor[Dynamic](t)
	wantError(t, envelope.Unmarshal(make([]byte, 19), new(Dynamic)), ErrInvalid, "19 bytes")
	wantError(t, envelope.Unmarshal(bytes.Repeat([]byte("n"), 20), new(Dynamic)), ErrInvalid, "no NUL")
	var d Dynamic
	if err := envelope.Unmarshal(append(bytes.Repeat([]byte("n"), 19), 0), &d); err != nil || len(d.Name) != 19 {
		t.Errorf("got name %q, error %v", d.Name, err)
	}
	_, err := envelope.Marshal(&d)
	wantError(t, err, ErrInvalid, "18 bytes")
	_, err = mustFor[*point](t).Marshal(new(*point))
	wantError(t, err, errNil, "")
	wantError(t, envelope.Unmarshal(nil, nil), errNil, "")
}

func TestFailedLoansComeBack(t *testing.T) {
	c, memory := mustFor[sized](t), make([]byte, 8)
	for _, test := range []struct {
		claim, lent int
		want        error
	}{{2, 3, ErrLoan}, {2, 0, ErrLoan}, {3, 3, ErrInvalid}, {1, 1, io.ErrShortBuffer}} {
		buf, err := c.MarshalLoan(&sized{claim: test.claim}, func(int) ([]byte, error) { return memory[:test.lent], nil })
		if wantError(t, err, test.want, ""); len(buf) != test.lent {
			t.Errorf("lent %d bytes and got back %d", test.lent, len(buf))
		}
	}
	_, err := c.MarshalLoan(new(sized), func(int) ([]byte, error) { return nil, io.EOF })
	wantError(t, err, io.EOF, "")
}

func TestEnvelopeCarriesOtherFamilies(t *testing.T) {
	envelope, inner := mustFor[Dynamic](t), mustFor[point](t)
	var sent, received Dynamic
	rapid.Check(t, func(t *rapid.T) {
		name, want := rapid.StringMatching("[ -~]{0,18}").Draw(t, "name"), rapid.Make[point]().Draw(t, "point")
		wrapErr := inner.Wrap(&sent, name, &want)
		data, err := envelope.Marshal(&sent)
		var got point
		if err := errors.Join(wrapErr, err, envelope.Unmarshal(data, &received), inner.Unwrap(&received, &got)); err != nil ||
			received.Name != name || got != want {
			t.Fatalf("got %q %v, error %v", received.Name, got, err)
		}
	})
	wantError(t, mustFor[taggedPoint](t).Wrap(&sent, "p", new(taggedPoint)), ErrUnsupported, "cannot hold")
	wantError(t, envelope.Unwrap(&sent, &received), ErrUnsupported, "cannot hold")
	wantError(t, inner.Wrap(&sent, "a\x00b", new(point)), ErrInvalid, "NUL")
}

func steady[T any](t *testing.T, v T) {
	c, buf := mustFor[T](t), make([]byte, 64)
	loan := func(size int) ([]byte, error) { return buf[:size], nil }
	if allocs := testing.AllocsPerRun(100, func() {
		data, err := c.MarshalLoan(&v, loan)
		if err := errors.Join(err, c.Unmarshal(data, &v)); err != nil {
			t.Fatal(err)
		}
	}); allocs != 0 {
		t.Errorf("%v: %v allocations", c.Family(), allocs)
	}
}

func TestSteadyStateDoesNotAllocate(t *testing.T) {
	testkit.SkipUnlessOptimized(t)
	steady(t, []byte{1})
	steady(t, "text")
	steady(t, Dynamic{"name", []byte{1}})
	steady(t, evolving{Name: "name"})
	steady(t, point{1, 2})
}

func survives[T any](f *testing.F) func(*testing.T, []byte) {
	c := mustFor[T](f)
	return func(t *testing.T, data []byte) {
		var first, second T
		if c.Unmarshal(data, &first) != nil {
			return
		}
		again, err := c.Marshal(&first)
		if c.Family() == Envelope && data[MaxDynamicName] != 0 && err != nil {
			return // a name that is only read
		}
		if err := errors.Join(err, c.Unmarshal(again, &second)); err != nil || !cmp.Equal(first, second, alike) {
			t.Errorf("%v: %v became %v, error %v", c.Family(), first, second, err)
		}
	}
}

func FuzzUnmarshal(f *testing.F) {
	f.Add(unhex(f, flatcPose))
	f.Add(make([]byte, 8))
	checks := []func(*testing.T, []byte){survives[Dynamic](f), survives[poseT](f), survives[pose](f), survives[point](f)}
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, check := range checks {
			check(t, data)
		}
	})
}
