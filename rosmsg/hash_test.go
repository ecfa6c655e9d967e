package rosmsg_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cdr/cdr/internal/testkit/vectors"
	"github.com/cdr/cdr/rosmsg"
	"github.com/cdr/cdr/xtypes"
)

const (
	addTwoInts     = "int64 a\nint64 b\n---\nint64 sum\n"
	addTwoIntsHash = "RIHS01_e118de6bf5eeb66a2491b5bda11202e7b68f198d6f67922cf30364858239c81a"
	fibonacci      = "int32 order\n---\nint32[] sequence\n---\nint32[] sequence\n"
)

func hash(t *testing.T, typ *xtypes.Type) string {
	t.Helper()
	h, err := rosmsg.Hash(typ)
	if err != nil {
		t.Fatal(err)
	}
	return h
}

func TestHashOfStandardMessages(t *testing.T) {
	for _, line := range vectors.ROSLines(t) {
		builtIn, err := rosmsg.Standard(line.Type)
		if err != nil {
			t.Fatal(err)
		}
		for source, typ := range map[string]*xtypes.Type{"built in": builtIn, "parsed": parse(t, line.Type, line.Schema).Root} {
			if got := hash(t, typ); got != line.RIHS01 {
				t.Errorf("%s, %s: got %s, want %s", line.Type, source, got, line.RIHS01)
			}
		}
	}
}

func TestHashOfService(t *testing.T) {
	s := parse(t, "example_interfaces/srv/AddTwoInts", addTwoInts)
	composed, err := rosmsg.Service(s.Root.Members[0].Type, s.Root.Members[1].Type)
	if err != nil {
		t.Fatal(err)
	}
	for source, typ := range map[string]*xtypes.Type{"parsed": s.Root, "composed": composed} {
		if got := hash(t, typ); got != addTwoIntsHash {
			t.Errorf("%s: got %s, want %s", source, got, addTwoIntsHash)
		}
	}
	if _, err := rosmsg.Service(s.Root.Members[1].Type, s.Root.Members[0].Type); err == nil {
		t.Error("Service took a response for the request")
	}
}

func TestActionDerivesItsTypes(t *testing.T) {
	root := parse(t, "pkg/action/Fib", fibonacci).Root
	composed, err := rosmsg.Action(root.Members[0].Type, root.Members[1].Type, root.Members[2].Type)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(root, composed); diff != "" {
		t.Errorf("Action differs from the parsed type (-parsed +composed):\n%s", diff)
	}
	const fib, uuid = "pkg::action::Fib", "unique_identifier_msgs::msg::UUID goal_id"
	for suffix, want := range map[string]string{
		"_SendGoal_Request":   uuid + "; " + fib + "_Goal goal",
		"_SendGoal_Response":  "boolean accepted; builtin_interfaces::msg::Time stamp",
		"_GetResult_Request":  uuid,
		"_GetResult_Response": "int8 status; " + fib + "_Result result",
		"_FeedbackMessage":    uuid + "; " + fib + "_Feedback feedback",
	} {
		if got := outline(parse(t, "pkg/Fib"+suffix, fibonacci).Root); got != want {
			t.Errorf("%s: got %s, want %s", suffix, got, want)
		}
	}
}

func TestHashOfAction(t *testing.T) {
	for name, want := range map[string]string{
		"Fibonacci":          "RIHS01_9508051da1ea4658de144b09bd0690ff3de52104683d847aed764d2915906f51",
		"Fibonacci_SendGoal": "RIHS01_d1a57fb2a4afe8c21e34fb10db206f16ce6729b28531141472df92277c55b557",
	} {
		if got := hash(t, parse(t, "example_interfaces/action/"+name, fibonacci).Root); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func TestDDSName(t *testing.T) {
	for name, want := range map[string]string{
		"std_msgs/String":              "std_msgs::msg::dds_::String_",
		"std_srvs/srv/SetBool":         "std_srvs::srv::dds_::SetBool_",
		"std_srvs/srv/SetBool_Request": "std_srvs::srv::dds_::SetBool_Request_",
	} {
		typ, err := rosmsg.Standard(name)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := rosmsg.DDSName(typ); got != want {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, want)
		}
		if back, err := rosmsg.Standard(want); back != typ {
			t.Errorf("Standard(%q) = %v, %v", want, back, err)
		}
	}
	for _, typ := range []*xtypes.Type{nil, {Kind: xtypes.Struct, Name: "pkg::Name"}, {Kind: xtypes.Union, Name: "pkg::msg::U"}} {
		if got, err := rosmsg.DDSName(typ); err == nil {
			t.Errorf("%v: got %q, want an error", typ, got)
		}
	}
}

func TestWhatROSCannotSay(t *testing.T) {
	tests := []struct {
		idl, want string
		hashes    bool
	}{
		{idl: "struct T { @optional long a; };", want: `member "a": ROS 2 has no optional`},
		{idl: "@mutable struct T { long a; };", want: "no mutable types"},
		{idl: "struct T { };", want: "takes one byte"},
		{idl: "struct T { long a[2][3]; };", want: "no int32[2][3]"},
		{idl: "struct T { sequence<sequence<long>> a; };", want: "one dimension"},
		{idl: "struct T { map<long, long> a; };", want: "no map types"},
		{idl: "enum E { A }; struct T { E a; };", want: "no enum types"},
		{idl: "module sub { struct S { long a; }; }; struct T { sub::S a; };", want: `"p::msg::sub::S" has no ROS 2 name`},
		{idl: "struct T { char a; };", want: "only IDL can declare a char", hashes: true},
		{idl: "struct T { @key long a; };", want: "it is a key", hashes: true},
		{idl: "@appendable struct T { long a; };", want: "final, not appendable", hashes: true},
	}
	for _, test := range tests {
		typ, err := rosmsg.ParseRecord("p::msg::T", "omgidl", "module p { module msg { "+test.idl+" }; };")
		if err != nil {
			t.Fatal(err)
		}
		if _, err := rosmsg.Format(typ); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("Format of %s: got %v, want %q", test.idl, err, test.want)
		}
		if _, err := rosmsg.Hash(typ); (err == nil) != test.hashes {
			t.Errorf("Hash of %s: %v", test.idl, err)
		}
	}
}

func TestHashRefusesTwoTypesOfOneName(t *testing.T) {
	root := parse(t, "p/msg/T", "std_msgs/Bool a\nstd_msgs/Int8 b").Root
	root.Members[1].Type.Name = root.Members[0].Type.Name
	if _, err := rosmsg.Hash(root); err == nil || !strings.Contains(err.Error(), "two different types") {
		t.Errorf("got %v", err)
	}
}
