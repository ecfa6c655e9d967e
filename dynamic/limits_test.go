package dynamic_test

import (
	"encoding/binary"
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/dynamic"
	"github.com/cdr/cdr/xtypes"
)

// repeated joins count lines, each formatted with its number and the one before.
func repeated(count int, format string) string {
	var text strings.Builder
	for i := 1; i <= count; i++ {
		fmt.Fprintf(&text, format, i, i-1)
	}
	return text.String()
}

// doubling declares L0 with the given members, and L60 with 2^60 of them.
func doubling(members string) string {
	return "struct L0 {" + members + "};" + repeated(60, "struct L%[1]d { L%[2]d a, b; };")
}

// counted returns an XCDR1 payload of a count and zeros.
func counted(count uint32, zeros int) []byte {
	return append(binary.LittleEndian.AppendUint32([]byte{0, 1, 0, 0}, count), make([]byte, zeros)...)
}

func allocated(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

// mostForRefusal allows for the limits' allowances, and for slices that grew to them.
const mostForRefusal = 100 << 20

func TestAmplifyingPayloads(t *testing.T) {
	emptyAppendable := unhex("00090000 00000000")
	for name, c := range map[string]struct {
		schema  string
		payload []byte
		kind    error
		want    string
	}{
		"huge array":         {`struct T { double a[40000][50000]; };`, counted(0, 8), cdr.ErrTruncated, ""},
		"huge default":       {`@appendable struct T { string a[2000000000]; };`, emptyAppendable, cdr.ErrLimit, "cdr.MaxExpansion"},
		"huge empty array":   {`struct E {}; struct T { E a[2000000000]; };`, unhex("00010000"), cdr.ErrLimit, "cdr.Max"},
		"doubling bytes":     {doubling("octet x;") + `struct T { L60 l; };`, counted(0, 1000), cdr.ErrTruncated, ""},
		"doubling nothing":   {doubling("") + `struct T { L60 l; };`, unhex("00010000"), cdr.ErrLimit, "cdr.MaxExpansion"},
		"doubling defaults":  {doubling("string s;") + `@appendable struct T { L60 l; };`, emptyAppendable, cdr.ErrLimit, "cdr.MaxExpansion"},
		"deep defaults":      {`struct C0 { octet x; };` + repeated(120, "struct C%d { C%d a; };") + `@appendable struct T { C120 c[15000000]; };`, emptyAppendable, cdr.ErrLimit, "cdr.MaxExpansion"},
		"empty elements":     {`struct E {}; struct T { sequence<E> s; };`, counted(1<<30, 0), cdr.ErrLimit, "cdr.MaxEmptyElements"},
		"wide unused unions": {`union U switch (int16) {` + repeated(2000, "case %[1]d: string s%[2]d;") + `}; struct T { sequence<U> s; };`, counted(5000, 10000), cdr.ErrLimit, "cdr.MaxExpansion"},
	} {
		t.Run(name, func(t *testing.T) {
			if used := allocated(func() {
				codec := codecT(c.schema)
				_, err := codec.AppendJSON(nil, c.payload)
				wantError(t, err, c.kind, c.want)
				wantError(t, codec.WriteExplanation(io.Discard, c.payload, false), c.kind, c.want)
			}); used > mostForRefusal {
				t.Errorf("allocated %d bytes", used)
			}
		})
	}
}

func TestAmplifyingJSON(t *testing.T) {
	for name, c := range map[string]struct{ schema, text string }{
		"huge default":      {`struct T { double a[40000][50000]; };`, `{}`},
		"doubling defaults": {doubling("octet x;") + `struct T { L60 l; };`, `{}`},
		"large elements":    {`struct E { double a[100000]; }; struct T { sequence<E> s; };`, `{"s":[` + strings.Repeat("{},", 1000) + `{}]}`},
	} {
		t.Run(name, func(t *testing.T) {
			if used := allocated(func() {
				_, err := codecT(c.schema).ParseJSON([]byte(c.text))
				wantError(t, err, cdr.ErrLimit, "cdr.MaxExpansion")
			}); used > mostForRefusal {
				t.Errorf("allocated %d bytes", used)
			}
		})
	}
	_, err := codecT(doubling("octet x;") + `struct T { L60 l; };`).NewValue()
	wantError(t, err, cdr.ErrLimit, "cdr.MaxExpansion")
}

func TestJSONExpansion(t *testing.T) {
	codec := codecT(`struct E { octet ` + strings.Repeat("n", 5000) + `; }; struct T { sequence<E> s; };`)
	payload := counted(2500, 2500)
	_, err := codec.AppendJSON(nil, payload)
	wantError(t, err, cdr.ErrLimit, "JSONOptions.MaxExpansion")
	if text := must(codec.WithJSON(dynamic.JSONOptions{MaxExpansion: 5000}).AppendJSON(nil, payload)); len(text) < 2500*5000 {
		t.Errorf("got %d bytes", len(text))
	}

	rowsOfNothing := &xtypes.Type{Kind: xtypes.Array, Dims: []uint32{1<<32 - 1, 0}, Elem: &xtypes.Type{Kind: xtypes.Octet}}
	_, err = must(dynamic.New(rowsOfNothing)).AppendJSON(nil, unhex("00010000"))
	wantError(t, err, cdr.ErrLimit, "JSONOptions.MaxExpansion")
}

// TestJSONDepth checks that the deepest JSON written is also the deepest read.
func TestJSONDepth(t *testing.T) {
	codec := codecT(`struct T { @optional @external T n; };`, cdr.MaxDepth(50000))
	chain := func(depth int) []byte { return unhex("00070000" + strings.Repeat("01", depth-1) + "00") }
	text := must(codec.AppendJSON(nil, chain(10000)))
	must(codec.ParseJSON(text))
	_, err := codec.AppendJSON(nil, chain(10001))
	wantError(t, err, cdr.ErrLimit, "deeper than 10000")
	_, err = codec.ParseJSON([]byte(`{"n":` + string(text) + `}`))
	wantError(t, err, cdr.ErrInvalid, "max depth")
}

func TestUnusableTypes(t *testing.T) {
	for want, typ := range map[string]*xtypes.Type{
		"nil":             nil,
		"its own Go code": {Kind: xtypes.Opaque, Name: "Celsius"},
		"do not fit":      {Kind: xtypes.Sequence},
	} {
		_, err := dynamic.New(typ)
		wantError(t, err, cdr.ErrType, want)
	}
	_, err := dynamic.New(typeT(`struct T { octet a` + strings.Repeat("[1]", 65) + `; };`))
	wantError(t, err, cdr.ErrLimit, "65 dimensions")
}

func TestEverNewSchemasLeaveNothing(t *testing.T) {
	liveAfter := func(from, to int) int64 {
		for i := from; i < to; i++ {
			codec := codecT(fmt.Sprintf(`struct P%[1]d { string s%[1]d; int8 a[%[1]d]; }; struct T { sequence<P%[1]d, %[1]d> p; P%[1]d q; };`, i))
			must(codec.AppendJSON(nil, must(codec.AppendPayload(nil, []byte(`{"p":[{}]}`)))))
		}
		for range 3 { // pools take two collections to empty
			runtime.GC()
		}
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	const schemas = 1000
	before := liveAfter(2000, 2010)
	if grown := liveAfter(2010, 2010+schemas) - before; grown > 64*schemas { // less than one Go type each
		t.Errorf("%d schemas left %d bytes", schemas, grown)
	}
}

func TestBigMessageIsLetGo(t *testing.T) {
	const size = 8 << 20
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1)) // each processor has its own part of a pool
	codec := codecT("struct T { sequence<octet> data; };").WithJSON(dynamic.JSONOptions{Base64: true})
	textOf := func(payload []byte) []byte { return must(codec.AppendJSON(nil, payload)) }
	for name, use := range map[string]func(payload []byte) error{
		"Check":         codec.Check,
		"AppendJSON":    func(payload []byte) error { _, err := codec.AppendJSON(nil, payload); return err },
		"WriteJSON":     func(payload []byte) error { return codec.WriteJSON(io.Discard, payload) },
		"AppendPayload": func(payload []byte) error { _, err := codec.AppendPayload(nil, textOf(payload)); return err },
	} {
		var before, after runtime.MemStats
		runtime.GC()
		runtime.GC()
		runtime.ReadMemStats(&before)
		// A small message between collections keeps the pool from being idle.
		for _, count := range []int{size, 1, 1, 1} {
			if err := use(counted(uint32(count), count)); err != nil {
				t.Fatal(err)
			}
			runtime.GC()
		}
		runtime.ReadMemStats(&after)
		if held := int64(after.HeapAlloc - before.HeapAlloc); held > size/2 {
			t.Errorf("%s holds %d bytes", name, held)
		}
	}
}
