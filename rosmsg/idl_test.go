package rosmsg_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cdr/cdr/rosmsg"
)

// rosIDL is in the style of the IDL that ROS 2 generates from .msg files, where each
// file repeats the typedefs that it needs.
var rosIDL = separator[1:] + `IDL: p/msg/T
#include "q/msg/Part.idl"
#include "p/msg/Other.idl"
module p { module msg {
  typedef double double__2[2];
  typedef q::msg::Part q__msg__Part;
  typedef q__msg__Part q__msg__Part__3[3];
  module T_Constants { const uint8 ONE = 1; };
  @verbatim (language="comment", text="A" "\n" "B")
  struct T {
    @default (value="(1.0, 2.5)")
    double__2 a;
    q__msg__Part__3 b;
    sequence<wstring<4>, 2> c;
    @default (value=TRUE)
    boolean d;
    p::msg::Other e;
  };
}; };` + separator + `IDL: q/msg/Part
module q { module msg { struct Part { uint8 structure_needs_at_least_one_member; }; }; };` + separator + `IDL: p/msg/Other
#include "q/msg/Part.idl"
module p { module msg { typedef double double__2[2]; struct Other { double__2 x; octet y; }; }; };`

func TestROSIDLGivesTheTypeOfTheMsgText(t *testing.T) {
	service := separator + `IDL: p/srv/S
module p { module srv { struct S_Request { int64 a; int64 b; }; struct S_Response { int64 sum; }; }; };`
	tests := []struct{ name, idl, msg string }{
		{"p/msg/T", rosIDL, "float64[2] a [1, 2.5]\nq/Part[3] b\nwstring<=4[<=2] c\nbool d true\nOther e" +
			separator + "MSG: q/Part" + separator + "MSG: p/Other\nfloat64[2] x\nbyte y"},
		{"p/srv/S_Request", service, addTwoInts},
		{"p/srv/S_Event", service, addTwoInts},
		{"p/srv/S", service, addTwoInts},
	}
	for _, test := range tests {
		want, err := rosmsg.ParseRecord(test.name, "ros2msg", test.msg)
		if err != nil {
			t.Fatal(err)
		}
		for _, encoding := range []string{"ros2idl", "unknown"} {
			got, err := rosmsg.ParseRecord(test.name, encoding, test.idl)
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(want, got, ignoreDocs); diff != "" {
				t.Errorf("%s as %s (-msg +idl):\n%s", test.name, encoding, diff)
			}
		}
	}
}

func TestRecordErrors(t *testing.T) {
	for _, test := range []struct{ name, encoding, text, want string }{
		{"p/T", "ros1msg", "", `encoding "ros1msg"`},
		{"p/Missing", "ros2idl", rosIDL, "does not define p/msg/Missing"},
		{"p/T", "ros2idl", strings.Replace(rosIDL, "octet y", "octet", 1), "p/msg/Other.idl:2:"},
		{"Missing", "omgidl", "struct A { long a; };", `does not define "Missing"`},
		{"p/Missing", "ros2msg", rosIDL, "the text defines p/msg/T, not p/msg/Missing"},
		{"p/T", "unknown", "\n", "has no definition"},
		{"a b", "ros2msg", "", "not a type name"},
	} {
		if _, err := rosmsg.ParseRecord(test.name, test.encoding, test.text); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s as %s: got %v, want %s", test.name, test.encoding, err, test.want)
		}
	}
}
