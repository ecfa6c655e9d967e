package rosmsg_test

import (
	"errors"
	"flag"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cdr/cdr/rosmsg"
	"github.com/cdr/cdr/xtypes"
)

// TestMain seeds the property tests; -rapid.seed overrides it.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

var separator = "\n" + strings.Repeat("=", 80) + "\n"

var ignoreDocs = cmp.FilterPath(func(p cmp.Path) bool { return p.Last().String() == ".Doc" }, cmp.Ignore())

func parse(t *testing.T, name, text string) *rosmsg.Schema {
	t.Helper()
	s, err := rosmsg.Parse(name, []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// outline lists the members of t with their IDL types and defaults.
func outline(t *xtypes.Type) string {
	var members []string
	for _, m := range t.Members {
		text := m.Type.String() + " " + m.Name
		if m.Default != nil {
			text += " = " + m.Type.FormatValue(*m.Default)
		}
		members = append(members, text)
	}
	return strings.Join(members, "; ")
}

var fieldTests = []struct{ text, want string }{
	{"byte a\nchar b\nbool c\nfloat32 d\nuint64 e", "octet a; uint8 b; boolean c; float d; uint64 e"},
	{"int8[] a\nint8[3] b\nint8[<=3] c", "sequence<int8> a; int8[3] b; sequence<int8, 3> c"},
	{"string<=5 a\nstring<=5[<=2] b\nwstring<=4[2] c", "string<5> a; sequence<string<5>, 2> b; wstring<4>[2] c"},
	{"\t string <= 5 [ <= 2 ]\ta\t# é", "sequence<string<5>, 2> a"},
	{"", "uint8 " + xtypes.PlaceholderName},
	{"# nothing\nint8 A=1", "uint8 " + xtypes.PlaceholderName},
	{"int8 a#b\nint8 c 1#d", "int8 a; int8 c = 1"},
	{"int8 a -128\nint8 b 010\nuint8 c 0xff\nuint8 d 0b11\nuint8 e +1", "int8 a = -128; int8 b = 10; uint8 c = 255; uint8 d = 3; uint8 e = 1"},
	{"uint64 a 18446744073709551615", "uint64 a = 18446744073709551615"},
	{"bool a True\nbool b 0\nfloat32 c .1\nfloat64 d -inf", "boolean a = true; boolean b = false; float c = 0.1; double d = -Inf"},
	{`string a "x # y = z" # c`, "string a = 'x # y = z'"},
	{`string a it's bare # c`, `string a = 'it\'s bare'`},
	{`string a "say \"\\n\""` + "\n" + `string b 'it\'s'`, `string a = 'say "\\n"'; string b = 'it\'s'`},
	{"@optional\nint8 a\n@optional string b x\n@optional # c\nint8 c", "int8 a; string b = 'x'; int8 c"},
	{`string[] d ["a,b", 'c]', bare ,]`, "sequence<string> d = ['a,b','c]','bare']"},
	{"int32[] e []\nfloat64[2] f [ 1, 2e3 ]", "sequence<int32> e = []; double[2] f = [1,2000]"},
	{"std_msgs/Empty a\nstd_msgs/msg/Empty[2] b\ntime c", "std_msgs::msg::Empty a; std_msgs::msg::Empty[2] b; builtin_interfaces::msg::Time c"},
	{"T[] children", "sequence<p::msg::T> children"},
}

func TestFields(t *testing.T) {
	for _, test := range fieldTests {
		if got := outline(parse(t, "p/msg/T", test.text).Root); got != test.want {
			t.Errorf("%q:\n got %s\nwant %s", test.text, got, test.want)
		}
	}
}

func TestConstants(t *testing.T) {
	got := map[string]xtypes.Value{}
	for _, c := range parse(t, "p/T", "string A=\"x # y = z\"\nstring B=bare\nstring C=\"\"\nstring D=\nint8 E = -3 # c").Constants {
		got[strings.TrimPrefix(c.Name, "p::msg::T_Constants::")] = c.Value
	}
	want := map[string]xtypes.Value{"A": {Text: "x # y = z"}, "B": {Text: "bare"}, "C": {}, "D": {}, "E": {Int: -3}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestWideStringsHaveTheROSForm(t *testing.T) {
	if !parse(t, "T", "wstring[] a").Root.Members[0].Type.Elem.ROSForm {
		t.Error("ROSForm is not set")
	}
}

func TestFileVariantsGiveOneResult(t *testing.T) {
	clean := "string a bare\nB b\n---\nint8 C=1" + separator + "MSG: p/B\nint8 x 1\n"
	want := parse(t, "p/srv/S", clean)
	for name, text := range map[string]string{
		"CRLF":           strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":             strings.ReplaceAll(clean, "\n", "\r"),
		"BOM":            "\uFEFF" + clean,
		"tabs":           strings.ReplaceAll(clean, " ", "\t"),
		"padding":        strings.ReplaceAll(clean, "\n", " \n\n  "),
		"comments":       "# 速度 \xe9\n" + strings.ReplaceAll(clean, "---", "--- # ответ"),
		"no last break":  strings.TrimSpace(clean),
		"headed service": separator + "SRV: p/srv/S\n" + clean,
		"glued":          strings.Replace(clean, "\n=", "=", 1),
		"glued comment":  strings.Replace(clean, "\n=", " # c =", 1),
		"repeated":       clean + separator + "MSG: p/msg/B\nint8 x",
	} {
		if diff := cmp.Diff(want, parse(t, "p/srv/S", text), ignoreDocs); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestNamesResolve(t *testing.T) {
	twoNames := separator + "MSG: p/Name\nint8 ofP" + separator + "MSG: q/Name\nint8 ofQ" + separator + "MSG: q/Holder\nName n"
	tests := []struct {
		name, text string
		path       []int // members to follow
		want       string
	}{
		{"p/T", "Name a" + twoNames, []int{0}, "int8 ofP"},
		{"p/T", "q/Name a" + twoNames, []int{0}, "int8 ofQ"},
		{"p/T", "q/msg/Holder a" + twoNames, []int{0, 0}, "int8 ofQ"},
		{"T", "Holder a" + twoNames, []int{0, 0}, "int8 ofQ"},
		{"q/Name", "Name a" + twoNames, nil, "int8 ofQ"},
		{"p/srv/S_Response", "---\nName a" + twoNames, []int{0}, "int8 ofP"},
		{"S_Request", "int8 a\n---", nil, "int8 a"},
		{"p/srv/S_Request", "int8 a", nil, "int8 a"},
		{"p/S_Event", "---", nil, "service_msgs::msg::ServiceEventInfo info; sequence<p::srv::S_Request, 1> request; sequence<p::srv::S_Response, 1> response"},
		{"p/T", "q/Name a" + separator + "MSG: fastdds/q/msg/Name\nint8 b", []int{0}, "int8 b"},
		// A given definition wins over the built-in one, at any depth.
		{"sensor_msgs/Range", "float32 range", nil, "float range"},
		{"p/T", "std_msgs/Header h" + separator + "MSG: builtin_interfaces/Time\nint64 ns", []int{0, 0}, "int64 ns"},
		{"p/T", "std_msgs/Header h", []int{0, 0}, "int32 sec; uint32 nanosec"},
	}
	for _, test := range tests {
		typ := parse(t, test.name, test.text).Root
		for _, i := range test.path {
			typ = typ.Members[i].Type
		}
		if got := outline(typ); got != test.want {
			t.Errorf("%s of %q: got %s, want %s", test.name, test.text, got, test.want)
		}
	}
}

var errorTests = []struct{ text, want string }{
	{"int8 a\nint8", "2:5: expected a name"},
	{"int8 a\nint8 a", "2:1: a is declared twice"},
	{"int8 a[3]", "1:6: brackets follow the type"},
	{"int8 a;", `1:6: "a;" is not a name`},
	{"int8[0] a", "1:6: expected a size"},
	{"int8[4294967296] a", "1:6: expected a size"},
	{"int8[3 a", `1:7: expected "]"`},
	{"int8 a 128", `1:8: "128" is not a value of int8`},
	{"uint64 a -1", `1:10: "-1" is not a value of uint64`},
	{"float64 a 1,5", `1:11: "1,5" is not a value of float64`},
	{"bool A=", `1:8: "" is not a value of bool`},
	{"int8[2] a [1]", "1:11: int8[2] needs 2 values"},
	{"int8[] a [1", "1:12: the list has no closing"},
	{"string[] a [,]", "1:13: expected a value"},
	{"int8[] A=[1]", "1:1: constant A cannot be an array"},
	{`string<=1 a "éé"`, "1:13: length 4 exceeds the bound"},
	{`string a "é"b"`, "1:13: unexpected text after the value"},
	{`string a "b`, "1:10: the text has no closing"},
	{"std_msgs/Bool a 1", "1:17: a is a message"},
	{"  Header h", "1:3: unknown type p/msg/Header; did you mean std_msgs/Header?"},
	{"int32_t a", "1:1: unknown type p/msg/int32_t; did you mean int32?"},
	{"../x/Y a", "1:1: \"../x/Y\" is not a type name"},
	{strings.Repeat("A", 513) + " a", `1:1: the name "AAA`},
	{separator + "MSG: q/A\nx/B b" + separator + "MSG: q/A\ny/B b", "6:6: q/msg/A is defined twice"},
	{"std_msgs/Header h\n  int8 a", "1:1: the lines indented below h are not the fields of std_msgs/msg/Header"},
	{"A a\n\tint8 x\nA b\n\tint8 y", "3:1: p/msg/A is defined twice"},
	{"T a", "1:1: struct p::msg::T: contains itself"},
	{"---\n---\n---", `3:1: too many "---"`},
	{"i\x00n\x00", "1:1: the text holds a NUL"},
	{separator + "int8 a", "3:1: expected a heading"},
	{separator + "MSG: q/A\nint8 a" + separator + "MSG: q/A\nint8 b", "6:6: q/msg/A is defined twice"},
	{separator + "SRV: q/srv/A\n---", "3:6: the text defines q/srv/A, not p/msg/T"},
}

func TestErrors(t *testing.T) {
	for _, test := range errorTests {
		_, err := rosmsg.Parse("p/T", []byte(test.text))
		if _, ok := errors.AsType[*rosmsg.Error](err); !ok || !strings.HasPrefix(err.Error(), "p/T:"+test.want) {
			t.Errorf("%q: got %v, want %s", test.text, err, test.want)
		}
	}
}

// chain returns a text of n messages, each with the given fields of the next.
func chain(n int, fields string) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, "%sMSG: p/T%d\n%s", separator, i, strings.ReplaceAll(fields, "Next", fmt.Sprint("T", i+1)))
	}
	return text.String() + separator + fmt.Sprintf("MSG: p/T%d\n", n)
}

func TestDepthIsLimited(t *testing.T) {
	for _, fields := range []string{"Next a", "Next[] a"} {
		_, err := rosmsg.Parse("p/T0", []byte(chain(2*xtypes.MaxDepth, fields)))
		if !errors.Is(err, xtypes.ErrLimit) || !strings.Contains(err.Error(), "limit of 1000") {
			t.Errorf("%s: got %v", fields, err)
		}
	}
}

func TestSizeIsLimited(t *testing.T) {
	text := "#" + strings.Repeat(" ", rosmsg.DefaultMaxSize)
	if _, err := rosmsg.Parse("p/T", []byte(text)); !errors.Is(err, xtypes.ErrLimit) || !strings.Contains(err.Error(), "rosmsg.MaxSize") {
		t.Errorf("Parse: got %v", err)
	}
	if _, err := rosmsg.ParseRecord("p/T", "ros2idl", text); err == nil || !strings.Contains(err.Error(), "rosmsg.MaxSize") {
		t.Errorf("ParseRecord: got %v", err)
	}
	if _, err := rosmsg.ParseRecord("p/T", "ros2msg", text, rosmsg.MaxSize(len(text))); err != nil {
		t.Error(err)
	}
	var actions []byte
	for i := range 3000 {
		actions = fmt.Appendf(actions, "===\nACTION: p/A%d\n---\n---\n", i)
	}
	if _, err := rosmsg.Parse("p/action/A0", actions); !errors.Is(err, xtypes.ErrLimit) || !strings.Contains(err.Error(), "more types than the limit") {
		t.Errorf("many actions: got %v", err)
	}
}

func TestSharedTypesAreVisitedOnce(t *testing.T) {
	root := parse(t, "p/T0", chain(200, "Next a\nNext[4294967295] b")).Root
	text, err := rosmsg.Format(root)
	if err != nil {
		t.Fatal(err)
	}
	if got, want := hash(t, parse(t, "p/T0", text).Root), hash(t, root); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestStandard(t *testing.T) {
	for name, want := range map[string]string{
		"geometry_msgs/Quaternion":       "double x = 0; double y = 0; double z = 0; double w = 1",
		"sensor_msgs::msg::NavSatStatus": "int8 status = -2; uint16 service",
		"std_srvs/srv/SetBool_Response":  "boolean success; string message",
	} {
		if typ, err := rosmsg.Standard(name); err != nil || outline(typ) != want {
			t.Errorf("%s: got %v, %v; want %s", name, typ, err, want)
		}
	}
	if _, err := rosmsg.Standard("Imu"); err == nil || !strings.Contains(err.Error(), "did you mean sensor_msgs/Imu?") {
		t.Errorf("got %v", err)
	}
}

func TestTextCannotSteerATerminal(t *testing.T) {
	const erase = "\x1b[2J"
	_, fromName := rosmsg.ParseRecord(erase, "omgidl", "broken")
	if fromName == nil || strings.Contains(fromName.Error(), erase) {
		t.Errorf("name: got %q", fromName)
	}
	text, err := rosmsg.Format(parse(t, "p/T", "string s "+erase).Root)
	if want := `string s "\x1b[2J"` + "\n"; err != nil || text != want {
		t.Errorf("default: got %q, %v; want %q", text, err, want)
	}
}
