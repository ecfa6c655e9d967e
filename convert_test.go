package cdr_test

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"log/slog"
	"maps"
	"math/big"
	"net/netip"
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/idl"
	"github.com/cdr/cdr/internal/testkit"
	"github.com/cdr/cdr/rosmsg"
)

// The types that travel as others, and the others.
type (
	wirePoint struct {
		_    struct{} `cdr:"name=geo::msg::Point"`
		X, Y int16
	}
	// serial travels as its decimal digits, which sort otherwise than it does.
	serial struct{ n uint64 }
	// negated sorts the other way on the wire, and drops its unit.
	negated struct {
		n    int32
		unit string
	}
	// twiceConverted travels as a serial.
	twiceConverted struct{ n uint8 }
	// host travels as a type that needs a tag itself.
	host struct{ addr netip.Addr }
	// figure is an interface that travels as the union shape.
	figure interface{ isFigure() }
	circle float64
	label  string
	// list is recursive only through what it travels as.
	list     struct{ rest *list }
	wireList struct {
		Rest *list `cdr:"optional"`
	}
	// album is a list whose every level takes much of the stack, and may take little input.
	album     struct{ rest *album }
	wireAlbum struct {
		Rest  *album `cdr:"optional"`
		Cover cdr.Optional[[120_000]byte]
	}
	// history holds on to the memory that it was converted from.
	history struct{ samples []int32 }
	// measured refuses to be read without its error.
	measured     struct{ value, error float64 }
	wireMeasured struct {
		Error cdr.Optional[float64]
		Value float64
	}
)

func (circle) isFigure() {}
func (label) isFigure()  {}

var errUnconvertible = errors.New("unconvertible")

func infallibly[T, W any](to func(T) W, from func(W) T) cdr.Conversion {
	return cdr.Convert(func(v T) (W, error) { return to(v), nil }, func(w W) (T, error) { return from(w), nil })
}

var (
	_ = infallibly(
		func(p image.Point) wirePoint { return wirePoint{X: int16(p.X), Y: int16(p.Y)} },
		func(w wirePoint) image.Point { return image.Pt(int(w.X), int(w.Y)) })
	_ = infallibly(func(v negated) int32 { return -v.n }, func(w int32) negated { return negated{n: -w} })
	_ = infallibly(
		func(v twiceConverted) serial { return serial{uint64(v.n)} },
		func(w serial) twiceConverted { return twiceConverted{uint8(w.n)} })
	_ = infallibly(func(v list) wireList { return wireList{v.rest} }, func(w wireList) list { return list{w.Rest} })
	_ = infallibly(func(v album) wireAlbum { return wireAlbum{Rest: v.rest} }, func(w wireAlbum) album { return album{w.Rest} })
	_ = infallibly(func(v history) []int32 { return v.samples }, func(w []int32) history { return history{w} })
	_ = infallibly(func(v host) netip.Addr { return v.addr }, func(w netip.Addr) host { return host{w} })
	_ = infallibly(netip.AddrPort.Port, func(port uint16) netip.AddrPort { return netip.AddrPortFrom(lan, port) })
	_ = cdr.Convert(
		func(v serial) (string, error) { return strconv.FormatUint(v.n, 10), nil },
		func(w string) (v serial, err error) {
			v.n, err = strconv.ParseUint(w, 10, 64)
			return v, err
		})
	_ = cdr.Convert(
		func(v measured) (wireMeasured, error) { return wireMeasured{cdr.Some(v.error), v.value}, nil },
		func(w wireMeasured) (measured, error) {
			if !w.Error.Valid {
				return measured{}, errUnconvertible
			}
			return measured{w.Value, w.Error.Value}, nil
		})
	_ = cdr.Convert(
		func(f figure) (shape, error) {
			switch f := f.(type) {
			case circle:
				return shape{Kind: 1, Radius: float64(f)}, nil
			case label:
				return shape{Kind: 7, Label: string(f)}, nil
			}
			return shape{}, errUnconvertible
		},
		func(w shape) (figure, error) {
			if w.Kind == 1 {
				return circle(w.Radius), nil
			}
			return label(w.Label), nil
		})
)

const (
	hugeDigits = "-123456789012345678901234567890"
	homeText   = "https://ada:pw@example.com/a%2Fb?q=1#top"
)

var (
	lan, loopback = netip.MustParseAddr("10.0.0.9"), netip.MustParseAddr("::1")
	huge, _       = new(big.Int).SetString(hugeDigits, 10)
	home, _       = url.Parse(homeText)
)

// equalValues compares the types of these tests by what they mean.
var equalValues = cmp.Options{
	cmpopts.EquateEmpty(),
	cmpopts.EquateComparable(netip.Addr{}, netip.AddrPort{}),
	cmp.Exporter(func(reflect.Type) bool { return true }),
}

// twins are two fields, each with a tag, that must be one and the same to a peer. The plain
// one's bytes are those that the vectors of real peers vouch for.
type twins struct {
	name     string
	value    any
	tag      string
	plain    any
	plainTag string
}

var allTwins = []twins{
	{"address", lan, "as=text", "10.0.0.9", ""},
	{"empty text", netip.Addr{}, "as=text", "", ""},
	{"text at its bound", lan, "as=text,bound=8", "10.0.0.9", "bound=8"},
	{"binary address", lan, "as=binary,bound=16", []byte{10, 0, 0, 9}, "as=octet,bound=16"},
	{"empty binary", netip.Addr{}, "as=binary", []byte{}, "as=octet"},
	{"methods on the pointer", *huge, "as=text", hugeDigits, ""},
	{"pointer", huge, "as=text", new(hugeDigits), ""},
	{"URL", *home, "as=binary", []byte(homeText), "as=octet"},
	{"integer", slog.LevelWarn + 1, "as=text", "WARN+1", ""},
	{"text in a slice", []netip.Addr{lan, loopback}, "as=text,bound=2,elem.bound=45", []string{"10.0.0.9", "::1"}, "bound=2,elem.bound=45"},
	{"text in an array", [2][1]slog.Level{{0}, {8}}, "as=text,bound=9", [2][1]string{{"INFO"}, {"ERROR"}}, "bound=9"},
	{"binary in slices", [][]url.URL{{*home}, {}}, "as=binary", [][][]byte{{[]byte(homeText)}, {}}, "as=octet"},
	{
		"text keys sort as text", map[slog.Level]netip.Addr{-4: lan, 0: loopback, 8: {}}, "as=text,key.bound=5",
		map[string]string{"DEBUG": "10.0.0.9", "INFO": "::1", "ERROR": ""}, "key.bound=5",
	},
	{
		"text keys and binary values", map[netip.Addr]netip.Addr{lan: lan, loopback: {}}, "key.as=text,elem.as=binary",
		map[string][]byte{"10.0.0.9": {10, 0, 0, 9}, "::1": {}}, "as=octet",
	},
	{"optional text", cdr.Some(lan), "as=text", cdr.Some("10.0.0.9"), ""},
	{"absent text", (*big.Int)(nil), "as=text,optional", (*string)(nil), "optional"},
	{"optional binary", home, "as=binary,optional", new([]byte(homeText)), "as=octet,optional"},
	{"short text key", lan, "as=text,bound=8,key", "10.0.0.9", "bound=8,key"},
	{"long binary key", *home, "as=binary,key", []byte(homeText), "as=octet,key"},

	{"struct", image.Pt(1, -2), "", wirePoint{X: 1, Y: -2}, ""},
	{"struct as a key", image.Pt(1, -2), "key", wirePoint{X: 1, Y: -2}, "key"},
	{"structs in a slice", []image.Point{{1, 2}, {3, 4}}, "bound=2", []wirePoint{{X: 1, Y: 2}, {X: 3, Y: 4}}, "bound=2"},
	{"words reach the wire type", serial{42}, "bound=4,as=wstring", "42", "bound=4,as=wstring"},
	{"numbers in an array", [3]negated{{n: 1}, {n: 2}}, "", [3]int32{-1, -2}, ""},
	{"number as a key", negated{n: 1}, "key", int32(-1), "key"},
	{"string keys", map[serial]image.Point{{9}: {1, 2}, {10}: {}}, "", map[string]wirePoint{"9": {X: 1, Y: 2}, "10": {}}, ""},
	{"number keys", map[negated]bool{{n: -1}: true, {n: 1}: false, {n: 2}: true}, "", map[int32]bool{1: true, -1: false, -2: true}, ""},
	{"optional number", cdr.Some(negated{n: 5}), "", cdr.Some[int32](-5), ""},
	{"optional pointer", &image.Point{1, 2}, "optional", &wirePoint{X: 1, Y: 2}, "optional"},
	{"absent pointer", (*serial)(nil), "optional", (*string)(nil), "optional"},
	{"sequence", history{[]int32{1, 2}}, "", []int32{1, 2}, ""},
	{"conversion to text", map[host]host{{lan}: {loopback}, {}: {lan}}, "as=text", map[string]string{"10.0.0.9": "::1", "": "10.0.0.9"}, ""},
	{"two conversions", twiceConverted{200}, "", "200", ""},
	{"interfaces", []figure{circle(2), label("dot")}, "", []shape{{Kind: 1, Radius: 2}, {Kind: 7, Label: "dot"}}, ""},
	{"recursion", list{&list{&list{}}}, "", wireList{&list{&list{}}}, ""},
	{"conversion of a type with text", netip.AddrPortFrom(lan, 80), "", uint16(80), ""},
	{"text wins over a conversion", netip.AddrPortFrom(loopback, 80), "as=text", "[::1]:80", ""},
}

// message returns a pointer to a struct or union with the given type words, which holds v at an
// odd offset.
func message(typeWords string, v any, tag string) any {
	field := func(name string, v any, tag string) reflect.StructField {
		return reflect.StructField{Name: name, Type: reflect.TypeOf(v), Tag: reflect.StructTag("cdr:" + strconv.Quote(tag))}
	}
	fields := []reflect.StructField{
		field("_", struct{}{}, "name=twins::msg::Message,"+typeWords), field("Before", uint8(0), ""), field("Field", v, tag), field("After", 0.0, ""),
	}
	fields[0].PkgPath = "cdr_test"
	if typeWords == "union" {
		fields[1], fields[3] = field("Before", uint8(0), "discriminator"), field("After", 0.0, "default")
		fields[2] = field("Field", v, strings.TrimPrefix(tag+",case=1", ","))
	}
	m := reflect.New(reflect.StructOf(fields))
	m.Elem().Field(1).SetUint(1)
	m.Elem().Field(2).Set(reflect.ValueOf(v))
	if typeWords != "union" {
		m.Elem().Field(3).SetFloat(0.1)
	}
	return m.Interface()
}

func eachMessage(t *testing.T, check func(t *testing.T, m, plain any)) {
	for _, tt := range allTwins {
		for _, typeWords := range []string{"final", "appendable", "mutable", "union"} {
			m, plain := message(typeWords, tt.value, tt.tag), message(typeWords, tt.plain, tt.plainTag)
			if _, err := cdr.TypeOf(reflect.TypeOf(plain)); err != nil && typeWords == "union" {
				continue // a case cannot be a key or optional
			}
			t.Run(tt.name+"/"+typeWords, func(t *testing.T) { check(t, m, plain) })
		}
	}
}

func TestTwinsHaveTheSameBytes(t *testing.T) {
	eachMessage(t, func(t *testing.T, m, plain any) {
		for _, opts := range [][]cdr.Option{
			{cdr.Cyclone}, {cdr.Cyclone, cdr.XCDR2, cdr.BigEndian}, {cdr.FastDDS, cdr.XCDR1}, {cdr.FastDDS, cdr.XCDR2, cdr.ZeroCopy},
		} {
			want := marshal(t, plain, opts...)
			if got := marshal(t, m, opts...); !bytes.Equal(got, want) {
				t.Errorf("%v:\n got %x\nwant %x", opts, got, want)
			}
			if size, err := cdr.Size(m, opts...); size != len(want) || err != nil {
				t.Errorf("%v: Size = %d, %v; want %d", opts, size, err, len(want))
			}
			got := zeroOf(deref(m))
			unmarshal(t, want, got, opts...)
			unmarshal(t, want, got, opts...) // into a value that is in use
			if d := cmp.Diff(m, got, equalValues); d != "" {
				t.Errorf("%v: (-want +got):\n%s", opts, d)
			}
			for n := range want {
				err, plainErr := cdr.Unmarshal(want[:n], zeroOf(deref(m)), opts...), cdr.Unmarshal(want[:n], zeroOf(deref(plain)), opts...)
				if (err == nil) != (plainErr == nil) {
					t.Errorf("%v: the first %d bytes give %v, and the twin %v", opts, n, err, plainErr)
				}
			}
		}
	})
}

// outline is all that a peer learns of a message beside its payload. It holds each result or error as text.
type outline struct{ TypeInformation, IDL, Hash, Key, KeyHash, KeyOnly string }

func outlineOf(t *testing.T, m any) outline {
	typ, err := cdr.TypeOf(reflect.TypeOf(m))
	if err != nil {
		t.Fatal(err)
	}
	information, err := typ.TypeInformation()
	text, idlErr := idl.Format(typ)
	if err != nil || idlErr != nil {
		t.Fatal(err, idlErr)
	}
	return outline{
		fmt.Sprintf("%x", information), text, fmt.Sprint(rosmsg.Hash(typ)),
		fmt.Sprint(cdr.Key(m)), fmt.Sprint(cdr.KeyHash(m)), fmt.Sprint(cdr.Marshal(m, cdr.KeyOnly, cdr.Cyclone)),
	}
}

func TestTwinsHaveTheSameTypeAndKey(t *testing.T) {
	eachMessage(t, func(t *testing.T, m, plain any) {
		if d := cmp.Diff(outlineOf(t, plain), outlineOf(t, m)); d != "" {
			t.Errorf("(-want +got):\n%s", d)
		}
	})
}

func TestMaxSizeThroughUserCode(t *testing.T) {
	type bounded struct {
		Host  netip.Addr   `cdr:"as=text,bound=7"`
		Raw   netip.Addr   `cdr:"as=binary,bound=4"`
		Level []slog.Level `cdr:"as=text,bound=2,elem.bound=5"`
		At    image.Point
	}
	short := netip.MustParseAddr("1.2.3.4")
	longest := marshal(t, bounded{short, short, []slog.Level{slog.LevelDebug, slog.LevelError}, image.Point{}})
	if size, err := cdr.MustFor[bounded]().MaxSize(); size != len(longest) || err != nil {
		t.Errorf("MaxSize = %d, %v; want %d", size, err, len(longest))
	}
	_, err := cdr.MustFor[struct{ Serial serial }]().MaxSize()
	wantError(t, err, cdr.ErrType, "Serial")
}

// word marshals as itself, but for "bad". Its UnmarshalText adds to what it holds.
type word struct{ text string }

func (w word) MarshalText() ([]byte, error) {
	if w.text == "bad" {
		return nil, errUnconvertible
	}
	return []byte(w.text), nil
}

func (w *word) UnmarshalText(text []byte) error {
	w.text += string(text)
	_, err := w.MarshalText()
	return err
}

func TestUserCodeThatFailsToEncode(t *testing.T) {
	tests := []struct {
		value any
		tag   string
		kind  error
		want  string
	}{
		{lan, "as=text,bound=7", cdr.ErrBound, ".Field at byte"},
		{loopback, "as=binary,bound=4", cdr.ErrBound, ".Field at byte"},
		{map[netip.Addr]bool{lan: true}, "as=text,key.bound=7", cdr.ErrBound, ".Field[0]"},
		{serial{1000}, "bound=3", cdr.ErrBound, ".Field at byte"},
		{word{"a\x00b"}, "as=text", cdr.ErrInvalid, "NUL"},
		{(*big.Int)(nil), "as=text", cdr.ErrInvalid, "nil"},
		{[]word{{"good"}, {"bad"}}, "as=text", errUnconvertible, ".Field[1]"},
		{map[word]bool{{"bad"}: true}, "as=text", errUnconvertible, ".Field"},
		{[]figure{circle(1), nil}, "", errUnconvertible, ".Field[1]"},
		{map[negated]bool{{1, "m"}: true, {1, "s"}: true}, "", cdr.ErrInvalid, "same on the wire"},
	}
	for _, tt := range tests {
		t.Run(fmt.Sprintf("%T %s", tt.value, tt.tag), func(t *testing.T) {
			m := message("final", tt.value, tt.tag)
			_, err := cdr.Marshal(m, cdr.Cyclone)
			wantError(t, err, tt.kind, tt.want)
			_, err = cdr.Size(m, cdr.Cyclone)
			wantError(t, err, tt.kind, tt.want)
		})
	}
	var ring list
	ring.rest = &ring
	_, err := cdr.Marshal(&ring)
	wantError(t, err, cdr.ErrCycle)
}

func TestUserCodeThatFailsToDecode(t *testing.T) {
	tests := []struct {
		sent, value any
		tag         string
		kind        error
		want        string
	}{
		{"10.0.0.9", lan, "as=text,bound=7", cdr.ErrBound, ".Field at byte 8"},
		{make([]byte, 16), lan, "as=binary,bound=4", cdr.ErrBound, ".Field at byte 8"},
		{[]string{"good", "bad"}, []word{}, "as=text", errUnconvertible, ".Field[1] at byte 24"},
		{"twelve", serial{}, "", strconv.ErrSyntax, ".Field at byte"},
		{map[string]bool{"INFO": true, "info": true}, map[slog.Level]bool{}, "as=text", cdr.ErrInvalid, "same key twice"},
		{map[string]bool{"1": true, "01": true}, map[serial]bool{}, "", cdr.ErrInvalid, "same key twice"},
	}
	for _, tt := range tests {
		t.Run(fmt.Sprintf("%T %s", tt.value, tt.tag), func(t *testing.T) {
			payload := marshal(t, message("final", tt.sent, ""), cdr.Cyclone)
			wantError(t, cdr.Unmarshal(payload, message("final", tt.value, tt.tag), cdr.Cyclone), tt.kind, tt.want)
		})
	}
}

// Under Fast DDS an XCDR1 parameter moves the origin of alignment for all that follows it.
func TestRefusedConversionIsBlamedOnItsFirstByte(t *testing.T) {
	for _, dialect := range options(cdr.Cyclone, cdr.FastDDS) {
		payload := marshal(t, wireMeasured{Value: 1}, cdr.XCDR1, dialect)
		wantError(t, cdr.Unmarshal(payload, new(measured), dialect), errUnconvertible, "at byte 4:")
	}
}

// The stack grows, and so moves, while each level's wire form is in use.
func TestDeepConversions(t *testing.T) {
	var deep, got list
	for range 2000 {
		deep = list{new(deep)}
	}
	payload := marshal(t, deep)
	unmarshal(t, payload, &got)
	if !reflect.DeepEqual(deep, got) { // cmp takes quadratic time over depth
		t.Error("the list has changed")
	}
	wantError(t, cdr.Unmarshal(payload, new(list), cdr.MaxDepth(50)), cdr.ErrLimit)
}

func TestLargeWireFormsCannotExhaustTheStack(t *testing.T) {
	payloadOf := func(levels int) []byte {
		return slices.Concat(bytesOf("00070000"), bytes.Repeat([]byte{1}, levels-1), make([]byte, 1+levels))
	}
	var deep album
	unmarshal(t, payloadOf(50), &deep)
	wantError(t, cdr.Unmarshal(payloadOf(4000), new(album)), cdr.ErrLimit, "MaxDepth")
	for range 4000 {
		deep = album{new(deep)}
	}
	_, err := cdr.Marshal(&deep)
	wantError(t, err, cdr.ErrLimit, "MaxDepth")
}

func TestDefaultsThroughUserCode(t *testing.T) {
	type older struct {
		_  struct{} `cdr:"appendable"`
		ID uint8
	}
	type newer struct {
		_      struct{} `cdr:"appendable"`
		ID     uint8
		Level  slog.Level `cdr:"as=text,default=WARN"`
		Host   netip.Addr `cdr:"as=binary,default=[10,0,0,9]"`
		Serial serial     `cdr:"default=42"`
		// None of these three could be read from an empty string.
		Quiet   slog.Level `cdr:"as=text"`
		Balance big.Int    `cdr:"as=text"`
		Spare   serial
		At      image.Point
	}
	want := newer{ID: 7, Level: slog.LevelWarn, Host: lan, Serial: serial{42}}
	writer, err := cdr.TypeFor[older]()
	if err != nil {
		t.Fatal(err)
	}
	got := newer{Host: loopback, Quiet: 8, Spare: serial{3}, Balance: *big.NewInt(5), At: image.Pt(1, 1)}
	unmarshal(t, marshal(t, older{ID: 7}), &got)
	if d := cmp.Diff(want, got, equalValues); d != "" {
		t.Errorf("(-want +got):\n%s", d)
	}

	type misdeclared struct {
		_      struct{} `cdr:"appendable"`
		ID     uint8
		Serial serial `cdr:"default=none"`
	}
	wantError(t, cdr.Unmarshal(marshal(t, older{}), new(misdeclared)), strconv.ErrSyntax, "Serial")

	type projected struct {
		Level  slog.Level `cdr:"as=text,default=WARN"`
		ID     negated
		Serial serial `cdr:"default=42"`
	}
	codec, err := cdr.ForWriter[projected](writer)
	if err != nil {
		t.Fatal(err)
	}
	var p projected
	if err := codec.Unmarshal(marshal(t, older{ID: 7}), &p); err != nil || p != (projected{slog.LevelWarn, negated{n: -7}, serial{42}}) {
		t.Errorf("got %+v, %v", p, err)
	}
}

// A copy of a decoded value shares what user code allocated, which the next message must leave alone.
func TestReuseThroughUserCode(t *testing.T) {
	type account struct {
		Name    word    `cdr:"as=text"`
		Balance big.Int `cdr:"as=text"`
		Home    url.URL `cdr:"as=binary"`
		History history
		Limits  map[slog.Level]big.Int `cdr:"as=text"`
	}
	accounts := rapid.Custom(func(t *rapid.T) account {
		n := rapid.Int64Min(1).Draw(t, "n")
		return account{
			word{fmt.Sprint(n)}, *big.NewInt(n), rapid.SampledFrom([]url.URL{*home, {Path: "/"}}).Draw(t, "home"),
			history{rapid.SliceOf(rapid.Int32()).Draw(t, "history")}, map[slog.Level]big.Int{slog.Level(n % 3): *big.NewInt(n)},
		}
	})
	codec := cdr.MustFor[account](cdr.Cyclone)
	rapid.Check(t, func(rt *rapid.T) {
		want := rapid.SliceOfN(accounts, 2, 4).Draw(rt, "accounts")
		var got []account
		var reused account
		for _, sent := range want {
			payload, err := codec.Marshal(&sent)
			if err := errors.Join(err, codec.Unmarshal(payload, &reused)); err != nil {
				rt.Fatal(err)
			}
			clear(payload)
			got = append(got, reused)
			got[len(got)-1].Limits = maps.Clone(reused.Limits)
		}
		if d := cmp.Diff(want, got, equalValues); d != "" {
			rt.Errorf("(-want +got):\n%s", d)
		}
	})
}

func TestAppendersAndConversionsDoNotAllocate(t *testing.T) {
	testkit.SkipUnlessOptimized(t)
	type route struct {
		Host netip.Addr `cdr:"as=text"`
		Raw  netip.Addr `cdr:"as=binary"`
		At   image.Point
	}
	codec, v, buf := cdr.MustFor[route](), &route{lan, loopback, image.Pt(1, 2)}, make([]byte, 0, 256)
	heapValue = v // a value on the stack would be copied for its methods
	if n := testing.AllocsPerRun(100, func() { _, _ = codec.Append(buf, v) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

var heapValue any

func TestConvertRefuses(t *testing.T) {
	type used struct{ N int8 }
	marshal(t, used{})
	for want, declare := range map[string]func(){
		"in use already":         func() { infallibly[used, int8](nil, nil) },
		"travels as string":      func() { infallibly[serial, int8](nil, nil) },
		"other packages rely on": func() { infallibly[celsius, int8](nil, nil) },
		"is a pointer":           func() { infallibly[*word, int8](nil, nil) },
		"a function is nil":      func() { cdr.Convert[circle, int8](nil, nil) },
	} {
		t.Run(want, func(t *testing.T) {
			defer func() {
				err, _ := recover().(error)
				wantError(t, err, cdr.ErrType, want)
			}()
			declare()
		})
	}
}
