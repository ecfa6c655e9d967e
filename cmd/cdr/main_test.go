package main

import (
	"bufio"
	"bytes"
	"encoding/hex"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cdr/cdr/idl"
	"github.com/cdr/cdr/internal/testkit/randtype"
	"github.com/cdr/cdr/internal/testkit/vectors"
	"github.com/cdr/cdr/xtypes"
)

type result struct {
	code     int
	out, err string
}

func command(stdin string, args ...string) result {
	var out, err strings.Builder
	code := run(args, strings.NewReader(stdin), &out, &err)
	return result{code, out.String(), err.String()}
}

func writeFile(t *testing.T, path, text string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)); err != nil {
		t.Fatal(err)
	}
}

func TestCommands(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("GOPACKAGE", "")
	t.Setenv("AMENT_PREFIX_PATH", "opt")
	separator := strings.Repeat("=", 80)
	for path, text := range map[string]string{
		"v1.idl":                     "module v { @appendable struct S { int16 a; }; struct Plain { sequence<octet> b; }; };",
		"v2.idl":                     "module v { @appendable struct S { int16 a; string added; }; };",
		"v3.idl":                     "module v { @appendable struct S { string a; }; };",
		"idl.txt":                    "#include \"base.idl\"\n#ifdef WIDE\nstruct S : Base { @shiny int32 b; };\n#endif",
		"inc/base.idl":               "struct Base { int8 a; };",
		"app/up.idl":                 "#include \"../inc/base.idl\"",
		"app/near.idl":               "#include \"base.idl\"",
		"app/base.idl":               "struct Base { int8 near; };",
		"ws/robot/msg/Leg.idl":       "#include \"parts/msg/Foot.idl\"",
		"ws/parts/msg/Foot.idl":      "struct Foot { int8 toes; };",
		"recording.mcap":             strings.Repeat("\x00", idl.DefaultMaxSize+1),
		"tree.idl":                   "struct T; struct T { sequence<T> kids; sequence<octet> data; };",
		"tree.hex":                   "00010000" + strings.Repeat("01000000", 1000) + "00000000 00000100" + strings.Repeat("00", 1<<16+4000),
		"one-line":                   `struct S { @unit("m") int8 a; };`,
		"broken.idl":                 "struct S {\n  int16 a\n};",
		"ws/robot/msg/Arm.msg":       "Joint j",
		"ws/robot/msg/Joint.msg":     "uint8 id",
		"recorded":                   "Joint j # };\n" + separator + "\nMSG: robot/Joint\nuint8 id",
		"recorded.idl":               separator + "\nIDL: robot/msg/Joint\nmodule robot { module msg { struct Joint { uint8 id; }; }; };",
		"opt/share/far/msg/Gear.msg": "int8 teeth",
		"service":                    separator + "\nSRV: p/srv/S\nSpot s\n---\n" + separator + "\nIDL: p/Spot\nmodule p { module msg { struct Spot { int8 row; }; }; };",
		"hi.bin":                     "\x00\x01\x00\x00\x03\x00\x00\x00hi\x00",
	} {
		writeFile(t, path, text)
	}
	const callSetBool = "00010000 8100000000000000 0300000000000000 01"
	const hi = " -t std_msgs/msg/String"
	for _, c := range []struct {
		args, in string
		code     int
		out, err string // the whole output, or a part of it after "..."; a part of the message
	}{
		{"decode hi.bin" + hi, "", 0, `{"data":"hi"}` + "\n", ""},
		{"decode hi.bin --pretty" + hi, "", 0, "{\n  \"data\": \"hi\"\n}\n", ""},
		{"decode --hex -" + hi, "\uFEFF# two\r\n00 01 00 00  01000000 00\r \r\n0x00,0x01:0000 02000000 4A00", 0, `{"data":""}` + "\n" + `{"data":"J"}` + "\n", ""},
		{"decode --hex" + hi, "000100000100000000\n0001000009", 1, `{"data":""}` + "\n", "cdr: stdin:2: decode String.data at byte 4"},
		{"decode --hex" + hi, "0001zz", 1, "", `"z" after 2 bytes is not a hex digit`},
		{"decode --hex" + hi, "00010", 1, "", "half a byte"},
		{"decode" + hi, "000100000100000000\n", 1, "", "add --hex"},
		{"decode --hex --base64 -s v1.idl -t Plain", "0001000001000000ff", 0, `{"b":"/w=="}` + "\n", ""},
		{"decode --hex --no-header --xcdr 1 --big-endian -s v1.idl -t v/S", "0102", 0, `{"a":258}` + "\n", ""},
		{"decode --hex -s ws/robot/msg/Arm.msg", "0001000007", 0, `{"j":{"id":7}}` + "\n", ""},
		{"decode --hex -s recorded -t robot/msg/Arm", "000100000701020304", 1, "", "--allow-trailing"},
		{"decode --hex -s recorded -t robot/msg/Arm --allow-trailing", "000100000701020304", 0, `{"j":{"id":7}}` + "\n", ""},
		{"decode --hex -s recorded.idl -t robot/msg/Joint", "0001000007", 0, `{"id":7}` + "\n", ""},
		{"decode --hex -s idl.txt -I inc -D WIDE -t S", "000100000100000002000000", 0, `{"a":1,"b":2}` + "\n", "warning: idl.txt:3"},
		{"decode --hex -s app/up.idl -t Base", "0001000007", 0, `{"a":7}` + "\n", ""},
		{"decode --hex -s app/near.idl -I inc -t Base", "0001000007", 0, `{"near":7}` + "\n", ""},
		{"decode --hex -s ws/robot/msg/Leg.idl -t Foot", "0001000007", 0, `{"toes":7}` + "\n", ""},
		{"decode -s idl.txt -t S", "", 2, "", "add its folder with -I"},
		{"decode -s recording.mcap -t S", "", 2, "", "recording.mcap is larger than the limit"},
		{"decode -s v1.idl -t S --max-schema-size 9", "", 2, "", "raise --max-schema-size"},
		{"decode -s ws/robot/msg/Arm.msg --max-schema-size 7", "", 2, "", `Joint.msg" is larger than the limit of 7 bytes; raise --max-schema-size`},
		{"decode -s v1.idl -t S --max-schema-depth 1", "", 2, "", "raise --max-schema-depth"},
		{"decode --hex -s tree.idl -t T tree.hex", "", 0, `...{"kids":[{"kids":[`, ""},
		{"decode --hex -s tree.idl -t T tree.hex --pretty --max-json-expansion 1", "", 1, "...{\n", "--max-json-expansion"},
		{"decode --hex -s one-line -t S", "0001000007", 0, `{"a":7}` + "\n", ""},
		{"decode -s broken.idl -t S", "", 2, "", "broken.idl:"},
		{"decode -s v1.idl -t Nope", "", 2, "", "it declares v::S, v::Plain"},
		{"decode -t robot/msg/Arm", "", 2, "", "--schema"},
		{"decode --hex -t robot/msg/Arm -I ws", "0001000007", 0, `{"j":{"id":7}}` + "\n", ""},
		{"decode --hex -t far/Gear", "0001000007", 0, `{"teeth":7}` + "\n", ""},
		{"decode --hex -s service -t p/srv/S_Request", "0001000007", 0, `{"s":{"row":7}}` + "\n", ""},
		{"decode --hex" + hi, "00010000 0300\n0000 686900\n", 0, `{"data":"hi"}` + "\n", ""},
		{"decode --hex" + hi, "\n0000: 0001 0000\n0008: 6869 00", 1, "", "stdin:3: offset 0008"},
		{"decode --from base64" + hi, "AAEAAAMAAABoaQA=", 0, `{"data":"hi"}` + "\n", ""},
		{"decode --hex" + hi, "AAEAAAMAAABoaQA=", 1, "", "add --from base64"},
		{"decode" + hi, "[0, 1, 0, 0]", 1, "", "add --from literal"},
		{"decode" + hi, "\x89MCAP0\r\n", 1, "", "use cdr bag"},
		{"decode --hex -t std_srvs/SetBool_Request", callSetBool, 1, "", "--request-header"},
		{"decode --hex -t std_srvs/SetBool_Request --request-header", callSetBool, 0, `...3,"request":{"data":true}}`, ""},
		{"decode --request-header" + hi, "", 2, "", "has no request header"},
		{"decode missing.bin" + hi, "", 2, "", "missing.bin"},

		{"encode" + hi, "{\n\"data\": \"hi\"\n}\n", 0, "\x00\x01\x00\x00\x03\x00\x00\x00hi\x00", ""},
		{"encode --hex -s v1.idl -t S", "\uFEFF{\"a\":1}\r\n\r\n{\n}", 0, "00090000020000000100\n00090000020000000000\n", ""},
		{"encode --hex -s v1.idl -t S --xcdr 1 --big-endian --rtps-padding", `{"a":1}`, 0, "0000000200010000\n", ""},
		{"encode --hex -s v1.idl -t Plain --dialect FastDDS --xcdr 2", `{}`, 0, "000900000400000000000000\n", ""},
		{"encode --hex -s v1.idl -t S --xcdr 1", "{}\n\n{\n  \"b\": 1}", 1, "000100000000\n", `line 4, column 3: v::S has no member "b"`},
		{"encode --hex -s v1.idl -t S --xcdr 1", "{}\n{\"a\": }\n", 1, "000100000000\n", "line 2, column 7: invalid character"},
		{"encode --hex -s v1.idl -t S", `{"a":`, 1, "", "unexpected end"},
		{"encode --hex -s v1.idl -t Plain --dialect connext --xcdr 2", `{}`, 0, "000900000400000000000000\n", ""},
		{"encode --hex -s v1.idl -t Plain --dialect cyclone-0.10 --xcdr 2", `{}`, 0, "0007000000000000\n", ""},
		{"encode --hex -s v1.idl -t Plain --default-extensibility appendable", `{}`, 0, "000900000400000000000000\n", ""},
		{"encode --hex -s v1.idl -t Plain --dialect fastdds --default-extensibility final --xcdr 2", `{}`, 0, "0007000000000000\n", ""},
		{"encode --hex --from yaml" + hi, "data: hi\n---\n{data: ''}\n---\n", 0, "0001000003000000686900\n000100000100000000\n", ""},
		{"encode --from yaml" + hi, "data: [1]", 1, "", "YAML value 1: data: an array is not"},
		{"encode" + hi, "data: hi", 1, "", "--from yaml"},
		{"encode -t std_srvs/srv/SetBool", "{}", 2, "", "use std_srvs/srv/SetBool_Request"},
		{"encode --xcdr 3" + hi, "", 2, "", "use one of 1, 2"},

		{"explain hi.bin" + hi, "", 0, `...data = "hi"  string`, ""},
		{"explain hi.bin --color always" + hi, "", 0, "...\x1b[", ""},
		{"explain --hex -s v1.idl -t Plain", "0001000020000000" + strings.Repeat("07", 32), 0, "...b[16..30] (folded: 15 bytes)", ""},
		{"explain --hex -s v1.idl -t Plain --unfold", "0001000020000000" + strings.Repeat("07", 32), 0, "...b[24..31] = 7", ""},
		{"explain --hex" + hi, "0001000009000000", 1, "...(fault: ", "stdin:1"},

		{"gen -s v1.idl -p v", "", 0, "...type Plain struct", ""},
		{"gen -t sensor_msgs/msg/NavSatFix -p gps", "", 0, "...StatusNoFix", ""},
		{"gen -s v1.idl", "", 2, "", "--package"},
		{"type" + hi, "", 0, "...string data;", ""},
		{"type --format msg" + hi, "", 0, "string data\n", ""},
		{"type --format rihs01 -s v1.idl -t S", "", 2, "", "v::S"},
		{"compat v1.idl v2.idl -t v::S", "", 0, "...v::S of v1.idl can read v::S of v2.idl\n", ""},
		{"compat v1.idl v3.idl -t v::S", "", 1, "...string", "cannot read"},
		{"compat v1.idl v1.idl -t S --writer-type Plain", "", 1, "...final", "cannot read v::Plain"},
		{"__complete decode -s v1.idl --type=", "", 0, "v::S\nv::Plain\n:4\n", "Completion ended"},
	} {
		t.Run(c.args, func(t *testing.T) {
			got := command(c.in, strings.Fields(c.args)...)
			part, partial := strings.CutPrefix(c.out, "...")
			if got.code != c.code || !partial && got.out != c.out || !strings.Contains(got.out, part) ||
				!strings.Contains(got.err, c.err) || c.err == "" && got.err != "" {
				t.Errorf("got %d, %q and %q; want %d, %q and %q", got.code, got.out, got.err, c.code, c.out, c.err)
			}
		})
	}

	t.Setenv("GOPACKAGE", "v")
	command("", "gen", "-s", "v1.idl", "-t", "S", "-o", "v.go")
	if source, err := os.ReadFile("v.go"); !strings.Contains(string(source), "package v\n") || strings.Contains(string(source), "Plain") {
		t.Errorf("under go generate, wrote %s, %v", source, err)
	}
}

func TestLinesAreAnsweredAtOnce(t *testing.T) {
	for name, line := range map[string]string{"decode": "0001000007", "encode": `{"data":7}`} {
		stdin, feed := io.Pipe()
		answers, stdout := io.Pipe()
		done := make(chan int)
		go func() { done <- run([]string{name, "--hex", "-t", "std_msgs/UInt8"}, stdin, stdout, io.Discard) }()
		_, writeErr := io.WriteString(feed, line+"\n")
		answer, readErr := bufio.NewReader(answers).ReadString('\n')
		if err := errors.Join(writeErr, readErr, feed.Close()); err != nil || !strings.Contains(answer, "7") || <-done != 0 {
			t.Errorf("%s answered %q, %v", name, answer, err)
		}
	}
}

// TestVectors passes the peers' payloads through decode, and their values through encode.
func TestVectors(t *testing.T) {
	schema := filepath.Join(t.TempDir(), "vectors.idl")
	for _, group := range vectors.Groups(t) {
		writeFile(t, schema, string(vectors.IDL(t, group)))
		types, err := idl.ParseFile(schema)
		if err != nil {
			t.Fatal(err)
		}
		lines := vectors.Lines(t, group)
		for i, l := range lines {
			if (group == "random" || testing.Short()) && i%7 > 0 { // each run reads the IDL anew
				continue
			}
			args := []string{"--hex", "--schema", schema, "--type", l.Type}
			if !l.ForDefault() {
				args = append(args, "--dialect", "fastdds")
			}
			checkDecode(t, l, args)
			checkEncode(t, l, lines, slices.ContainsFunc(types.Lookup(l.Type).Reachable(), hasMemberHeaders), args)
		}
	}
}

func checkDecode(t *testing.T, l vectors.Line, args []string) {
	t.Helper()
	if l.ReaderType != "" {
		args, l.Value = append(slices.Clip(args), "--type", l.ReaderType), l.ReaderValue
	}
	got := command(hex.EncodeToString(l.Payload), append([]string{"decode"}, args...)...)
	if l.ReaderRejects != (got.code == exitRejected) || !l.ReaderRejects && !randtype.SameJSON([]byte(got.out), l.Value) {
		t.Errorf("%s: got %+v, want %s", l.Name, got, l.Value)
	}
}

// checkEncode wants the bytes of a peer. Only member headers, which the peers write
// in ways of their own, may differ, and then the value must come back.
func checkEncode(t *testing.T, l vectors.Line, group []vectors.Line, hasHeaders bool, args []string) {
	t.Helper()
	got := command(string(l.Value), append([]string{"encode", "--xcdr", l.Encoding[4:], "--big-endian=" + strconv.FormatBool(l.Endian == "be")}, args...)...)
	fromPeer := slices.ContainsFunc(group, func(peer vectors.Line) bool {
		return peer.Type == l.Type && peer.Encoding == l.Encoding && peer.Endian == l.Endian &&
			bytes.Equal(peer.Value, l.Value) && hex.EncodeToString(peer.Payload)+"\n" == got.out
	})
	if !fromPeer && (!hasHeaders || !randtype.SameJSON([]byte(command(got.out, append([]string{"decode"}, args...)...).out), l.Value)) {
		t.Errorf("%s: got %+v, want %x", l.Name, got, l.Payload)
	}
}

func hasMemberHeaders(t *xtypes.Type) bool {
	return t.Extensibility == xtypes.Mutable || slices.ContainsFunc(t.Members, func(m xtypes.Member) bool { return m.Optional })
}

func TestStandardMessages(t *testing.T) {
	schema := filepath.Join(t.TempDir(), "recorded.msg")
	for _, l := range vectors.ROSLines(t) {
		writeFile(t, schema, l.Schema)
		payload := hex.EncodeToString(l.Payload) + "\n"
		if got := command(payload, "decode", "--hex", "--schema", schema, "--type", l.Type); !randtype.SameJSON([]byte(got.out), l.Value) {
			t.Errorf("%s: got %+v, want %s", l.Type, got, l.Value)
		}
		encoded := command(string(l.Value), "encode", "--hex", "--type", l.Type, "--big-endian="+strconv.FormatBool(l.Endian == "big"))
		hash := command("", "type", "--type", l.Type, "--format", "rihs01")
		if diff := cmp.Diff(payload+l.RIHS01+"\n", encoded.out+hash.out); diff != "" {
			t.Errorf("%s: %s", l.Type, diff)
		}
	}
}
