package rosmsg_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/cdr/cdr/rosmsg"
)

func TestRecordedServices(t *testing.T) {
	const spot = "IDL: p/msg/Spot\n#include \"q/msg/Row.idl\"\nmodule p { module msg { struct Spot { q::msg::Row row; @key char c; }; }; };"
	const row = "IDL: q/msg/Row\nmodule q { module msg { struct Row { int16 n; }; }; };"
	plain := separator + "SRV: p/srv/S\nint8 a\n---\nbool ok"
	mixed := separator + "SRV: p/srv/S\np/Spot spot\nq/Row row\n---" +
		separator + "MSG: p/Spot\n" + separator + spot + separator + row + separator + "MSG: q/Row\nint16 n"
	for _, test := range []struct{ encoding, text, want string }{
		{"unknown", plain, "p::srv::S_Request: a"},
		{"unknown", "int8 a\n---", "p::srv::S_Request: a"},
		{"ros2msg", mixed, "p::srv::S_Request: spot row row c n"},
		{"ros2idl", mixed, "p::srv::S_Request: spot row row c n"},
	} {
		typ, err := rosmsg.ParseRecord("p/srv/S_Request", test.encoding, test.text)
		if err != nil {
			t.Fatalf("%s: %v", test.encoding, err)
		}
		if got := memberNames(typ); got != test.want {
			t.Errorf("%s: got %s, want %s", test.encoding, got, test.want)
		}
	}
}

func TestWholeServicesDoNotTravel(t *testing.T) {
	const service, action = "---", "---\n---"
	for _, test := range []struct{ name, text, want string }{
		{"p/srv/S", service, "use p/srv/S_Request"},
		{"p/srv/S_Event", service, "<nil>"},
		{"p/action/A", action, "use p/action/A_FeedbackMessage"},
		{"p/action/A_SendGoal", action, "use p/action/A_SendGoal_Request"},
		{"p/action/A_FeedbackMessage", action, "<nil>"},
		{"p/msg/M", "int8 event_message", "<nil>"},
	} {
		if got := fmt.Sprint(rosmsg.CheckTravels(parse(t, test.name, test.text).Root)); !strings.Contains(got, test.want) {
			t.Errorf("%s: got %s, want %s", test.name, got, test.want)
		}
	}
}
