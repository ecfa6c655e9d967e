package rosmsg_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cdr/cdr/rosmsg"
)

func TestCommentsBecomeDocs(t *testing.T) {
	const text = `## A pump.
#
#
#   Indented.
#

# Before the mode,

# and more.
uint8 MODE=1 # after
int8 flow    # per second [l]
             # and continued
string note "# no comment"
# Left over.
---
# The answer.
bool ok
`
	s := parse(t, "p/srv/S_Request", text)
	got := map[string]string{"MODE": s.Constants[0].Doc}
	for _, name := range []string{"S_Request", "S_Response"} {
		typ := s.Lookup("p::srv::" + name)
		got[name] = typ.Doc
		for _, m := range typ.Members {
			got[m.Name] = m.Doc
		}
	}
	want := map[string]string{
		"S_Request": "A pump.\n\n  Indented.", "MODE": "Before the mode,\nand more.\nafter",
		"flow": "per second [l]\nand continued", "note": "", "S_Response": "The answer.", "ok": "",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestIndentedLinesDefineTheFieldAbove(t *testing.T) {
	const shown = "std_msgs/Header header\n\tbuiltin_interfaces/Time stamp\n\t\tint32 sec\n\t\tuint32 nanosec\n\tstring frame_id\n" +
		"q/Valve[] valves\n\t#\n\tuint8 OPEN=1\n\tSeat seat\n\t\tint8 size\n\tuint8 state 1\n\n" +
		"q/Seat spare\n\tint8 size\n---\nbool alarm\n"
	want := parse(t, "p/srv/S", "std_msgs/Header header\nq/Valve[] valves\nq/Seat spare\n---\nbool alarm"+
		separator+"MSG: q/Valve\nuint8 OPEN=1\nSeat seat\nuint8 state 1"+separator+"MSG: q/Seat\nint8 size")
	for name, text := range map[string]string{
		"tabs":     shown,
		"spaces":   strings.ReplaceAll(shown, "\t", "  "),
		"mixed":    strings.Replace(shown, "\t", "        ", 2),
		"in a doc": "    " + strings.ReplaceAll(shown, "\n", "\n    "),
	} {
		if diff := cmp.Diff(want, parse(t, "p/srv/S", text), ignoreDocs); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestEscapesInValues(t *testing.T) {
	for text, want := range map[string]string{
		`"\t"`: "\t", `"D:\\logs\\"`: `D:\logs\`, `a\nb`: "a\nb", `'\"\''`: `"'`,
		`"\101\7\x41\xe9\u901f\U0001F916"`: "A\aAé速🤖", `"\d+\.\x"`: `\d+\.\x`,
	} {
		s := parse(t, "p/T", "string a "+text+"\nstring[] b ["+text+"]\nstring C="+text)
		got := []string{s.Root.Members[0].Default.Text, s.Root.Members[1].Default.Elems[0].Text, s.Constants[0].Value.Text}
		if diff := cmp.Diff([]string{want, want, want}, got); diff != "" {
			t.Errorf("%s: %s", text, diff)
		}
		written, err := rosmsg.Format(s.Root, s.Constants...)
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(s, parse(t, "p/T", written)); diff != "" {
			t.Errorf("%s written as %s: %s", text, written, diff)
		}
	}
}
