package paste_test

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/paste"
)

// checkAs returns a check for payloads of T.
func checkAs[T any]() func([]byte) error {
	return func(payload []byte) error { return cdr.Unmarshal(payload, new(struct{ Data T })) }
}

// read returns the payloads of text in hex, and then any error.
func read(text io.Reader, form paste.Form, check func([]byte) error) string {
	var all []string
	for payload, err := range paste.Payloads(text, form, check) {
		if err != nil {
			return strings.Join(append(all, err.Error()), " ")
		}
		all = append(all, hex.EncodeToString(payload.Bytes))
	}
	return strings.Join(all, " ")
}

const (
	goHex = "0001000003000000676f00"
	// dockHex is the payload of the dumps, which are those of the tools that they name.
	dockHex = "000100000f000000646f636b2023312063616665333300"
)

var textTests = []struct {
	name       string
	form       paste.Form
	text, want string
}{
	{"groups", paste.Hex, "00-01-00-00 0x0300,00:00\t676F00 # go", goHex},
	{"%#x", paste.Hex, "0, 0x1, 0, 0, 0x3,\n0, 0, 0,\n0x67, 0x6f, 0", goHex},
	{"%#v", paste.Hex, "[]byte{0x0, 0x1, 0x0, 0x0, 0x3, 0x0, 0x0, 0x0, 0x67, 0x6f, 0x0}", goHex},
	{"%x", paste.Hex, "0 1 0 0", "line 1: half a byte of hex after 0 bytes; give each byte two digits, as %02x prints it, or a 0x"},
	{"decimals", paste.Hex, "[10, 11]", `line 1: "[" after 0 bytes is not a hex digit`},
	{"{:02x?}", paste.Hex, "[00, 01, 00, 00, 03, 00, 00, 00, 67, 6f, 00]", goHex},
	{"quotes", paste.Hex, `"` + goHex + "\"\n'" + goHex + "'", goHex + " " + goHex},
	{"wrapped", paste.Hex, "00010000\n# length\n03000000\n676f00\n00\n" + goHex, goHex + " " + goHex},
	{"blank line", paste.Hex, "0001000003000000\n\n676f00", "0001000003000000 676f00"},
	{"cut short", paste.Hex, "0001000008000000\n0001000008000000\n" + goHex, "0001000008000000 0001000008000000 " + goHex},
	{"big endian", paste.Hex, "0000 0000 0000 0001 00\n00000000 00 00 00 01 00", "000000000000000100 000000000000000100"},
	{"UTF-16", paste.Hex, "\xff\xfe" + strings.Join(strings.Split(goHex, ""), "\x00") + "\x00", goHex},

	{"xxd", paste.Hex, `
00000000: 0001 0000 0f00 0000 646f 636b 2023 3120  ........dock #1 
00000010: 6361 6665 3333 00                        cafe33.`, dockHex},
	{"xxd -c 11, twice", paste.Hex, strings.Repeat(`
00000000: 0001 0000 0f00 0000 646f 63  ........doc
0000000b: 6b20 2331 2063 6166 6533 33  k #1 cafe33
00000016: 00                           .`, 2), dockHex + " " + dockHex},
	{"hexdump -C", paste.Hex, `
00000000  00 01 00 00 0f 00 00 00  64 6f 63 6b 20 23 31 20  |........dock #1 |
00000010  63 61 66 65 33 33 00                              |cafe33.|
00000017
` + goHex, dockHex + " " + goHex},
	{"od -tx1", paste.Hex, `
0000000 00 01 00 00 0f 00 00 00 64 6f 63 6b 20 23 31 20
0000020 63 61 66 65 33 33 00
0000027`, dockHex},
	{"od -Ad -tx1z -w8", paste.Hex, `
0000000 00 01 00 00 0f 00 00 00  >........<
0000008 64 6f 63 6b 20 23 31 20  >dock #1 <
0000016 63 61 66 65 33 33 00     >cafe33.<
0000023`, dockHex},
	{"repeats", paste.Hex, "000000 00 01\n000002 33 33\n*\n000008 07\n000009", "000133333333333307"},
	{"digits that are data", paste.Hex, "0000 00 01 00\n0003 33 33 33", "000100333333"},
	{"digits that are text", paste.Hex, "0000  00 01  ..\n0002  33 33  33", "00013333"},
	{"lone line", paste.Hex, "0000   00 01 00 00 03 00 00 00 67 6f 00", goHex},
	{"addresses", paste.Hex, "0x7ffe18 <buf>:\t0x00\t0x01\n0x7ffe1a <buf+2>:\t0x00", "000100"},
	{"short offsets", paste.Hex, "0: 00 01 00 00 03 00 00 00 67 6f\n10: 00", goHex},
	{"short, unmarked", paste.Hex, "00  00 01 00 00 03 00 00 00\n08  67 6f 00", goHex},
	{"wide gaps", paste.Hex, "00  01  00  00\n03  00  00  00\n67: 6f: 00", goHex},
	{"marks", paste.Hex, "0000 - 00 01 00 00 03 00 00 00-67 6f 00   ........go.\n\n0000 | 00 01 | ..", goHex + " 0001"},
	{"no gap", paste.Hex, "0000:00 01 00 00 03 00 00 00 67 6f 00", goHex},
	{"colour", paste.Hex, "0000:\u00a0\x1b[1;37m00\x1b[0m01\u00a0\u00a0..", "0001"},
	{"missing line", paste.Hex, "0000: 00 01\n0004: 00", "line 2: offset 0004 does not follow the dump's 2 bytes; a line is missing or changed"},
	{"od -x", paste.Hex, "0000000 0100 0000\n0000004", "line 1: the dump shows words, which hides the order of their bytes; use hexdump -C, od -tx1 or xxd"},
	{"xxd -e", paste.Hex, "00000000: 00000100 0000002a  ....*...", `line 1: "." after 8 bytes is not a hex digit, nor is "....*..." the text of the line's bytes`},
	{"endless repeats", paste.Hex, "00000000 00 01\n*\nfffffff0", `line 3: the "*" before offset fffffff0 stands for more than the limit of 268435456 bytes`},

	{"base64", paste.Base64, "\"AAEAAAMAAABnbwA=\"\nAAEAAAMA\nAABnbwA", goHex + " " + goHex},
	{"base64 cut in a group", paste.Base64, "AAEAAAMAAA\nBnbw\nA=", "line 2: the base64 is wrapped within a group of four digits; join its lines"},
	{"hex as decimals", paste.Literal, "[00 01 00 00 10]", `line 1: "00" after 0 bytes has a leading zero, so the list may not be decimal`},
	{"bytes", paste.Literal, `b'\x00\x01\x00\x00\x05\x00\x00\x00\t"#\'\x00'`, "00010000050000000922232700"},
	{"bytearray", paste.Literal, `bytearray(b"\x00\x01\x00\x00\x03\x00\x00\x00go\x00")`, goHex},
	{"lists", paste.Literal, "[0,\n 1, 0, 0, 3, 0, 0, 0, 103, 111, 0]\narray('B', [0, 1, 0, 0, 3, 0, 0, 0, 103, 111, 0])", goHex + " " + goHex},
	{"not a byte", paste.Literal, "[0, 256]", `line 1: "256" after 1 bytes is not a number from 0 to 255`},
}

func TestPayloads(t *testing.T) {
	for _, test := range textTests {
		for _, lineEnd := range []string{"\n", "\r\n", "\r"} {
			text := iotest.OneByteReader(strings.NewReader(strings.ReplaceAll(test.text, "\n", lineEnd)))
			if diff := cmp.Diff(test.want, read(text, test.form, checkAs[string]())); diff != "" {
				t.Errorf("%s with %q: %s", test.name, lineEnd, diff)
			}
		}
	}
}

func TestOffsetOrData(t *testing.T) {
	got := read(strings.NewReader("00000000 00 01 00 00 00 00 00 00"), paste.Hex, func([]byte) error { return nil })
	if !strings.Contains(got, "may be a dump's offset or data") {
		t.Errorf("got %s", got)
	}
}

func TestAnyPayloadInAnyLayout(t *testing.T) {
	wrapped := func(width int, format func([]byte) string) func([]byte) string {
		return func(payload []byte) string {
			var lines []string
			for line := range slices.Chunk(payload, width) {
				lines = append(lines, format(line)+"\n")
			}
			return strings.Join(lines, "")
		}
	}
	spaced := func(line []byte) string { return fmt.Sprintf("% #x", line) }
	layouts := []struct {
		form  paste.Form
		write func([]byte) string
	}{
		{paste.Hex, hex.Dump},
		{paste.Hex, func(payload []byte) string { return fmt.Sprintf("'%x'\n", payload) }},
		{paste.Base64, func(payload []byte) string { return `"` + base64.StdEncoding.EncodeToString(payload) + "\"\n" }},
		{paste.Hex, wrapped(30, hex.EncodeToString)},
		{paste.Hex, wrapped(1<<20, hex.EncodeToString)},
		{paste.Hex, wrapped(1<<20, spaced)},
		{paste.Base64, wrapped(57, base64.StdEncoding.EncodeToString)},
		{paste.Base64, wrapped(1<<20, base64.StdEncoding.EncodeToString)},
		{paste.Literal, wrapped(1<<20, func(line []byte) string { return fmt.Sprintf("%d", line) })},
	}
	r := rand.New(rand.NewPCG(1, 1))
	for i := range 200 {
		data := make([]byte, r.IntN(100))
		if i%50 == 0 {
			data = make([]byte, 70_000+i)
		}
		for j := range data {
			const hard = "\x00\x00\x01 .|#3a\xff"
			data[j] = hard[r.IntN(len(hard))]
		}
		data = bytes.ReplaceAll(data, []byte{0, 1, 0, 0}, nil) // a second line that starts so is another payload
		payload, err := cdr.Marshal(struct{ Data []byte }{data})
		if err != nil {
			t.Fatal(err)
		}
		for j, layout := range layouts {
			got := read(strings.NewReader(strings.Repeat(layout.write(payload), 2)), layout.form, checkAs[[]byte]())
			if want := fmt.Sprintf("%x %[1]x", payload); got != want {
				t.Fatalf("layout %d:\n got %.300s\nwant %.300s", j, got, want)
			}
		}
	}
}

func FuzzPayloads(f *testing.F) {
	for _, test := range textTests {
		f.Add([]byte(test.text))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		for _, form := range []paste.Form{paste.Hex, paste.Base64, paste.Literal} {
			for payload, err := range paste.Payloads(bytes.NewReader(text), form, checkAs[string]()) {
				if _, located := errors.AsType[*paste.Error](err); err != nil && !located {
					t.Fatalf("%s: %v", form, err)
				}
				if len(payload.Bytes) > 2*len(text) && !bytes.Contains(text, []byte("*")) {
					t.Fatalf("%s: %d bytes", form, len(payload.Bytes))
				}
			}
		}
	})
}

func TestIdentify(t *testing.T) {
	for text, want := range map[string]paste.Form{
		"# go\n" + goHex: paste.Hex, "00000000: 0001": paste.Hex, "\xff\xfe0\x000\x00": paste.Hex, "{0x0, 0x1}": paste.Hex,
		"AAEAAAMAAABnbwA=\n": paste.Base64, `b'\x00'`: paste.Literal, "[0, 1]": paste.Literal,
		"linear:\n  x: 1": paste.YAML, `"{data: hi}"`: paste.YAML, "\x89MCAP0\r\n": paste.MCAP, "SQLite format 3\x00": paste.SQLite,
		`{"data": 1}`: "", "\x00\x01\x00\x00": "",
	} {
		if got := paste.Identify([]byte(text)); got != want {
			t.Errorf("%q is %q, want %q", text, got, want)
		}
	}
}

func TestYAMLValues(t *testing.T) {
	for text, want := range map[string]string{
		"a:\n- .nan\n- -.inf\n- 1.0e-05\n- -0.0\n---\n{b: 18446744073709551615, c: '1', y: true}\n---\n": `{"a":["NaN","-Infinity",0.00001,-0]}{"b":18446744073709551615,"c":"1","y":true}`,
		"a: 2026-01-02":                               "put it in quotes",
		"a: " + strings.Repeat("x", 128) + "...":      `YAML at "/a": ros2 topic echo has cut`,
		"a: [" + strings.Repeat("x,", 128) + "'...']": "--full-length",
		"a: 1\na: 2":                                  "line 2",
	} {
		got := ""
		for value, err := range paste.YAMLValues(strings.NewReader(text)) {
			got += string(value)
			if err != nil {
				got += err.Error()
			}
		}
		if !strings.Contains(got, want) {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}
