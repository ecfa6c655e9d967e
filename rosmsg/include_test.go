package rosmsg_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/idl"
	"github.com/cdr/cdr/internal/testkit"
	"github.com/cdr/cdr/ros2/std_msgs"
	"github.com/cdr/cdr/rosmsg"
	"github.com/cdr/cdr/xtypes"
)

func TestIDLIncludesEveryStandardType(t *testing.T) {
	want := rosmsg.StandardSchema()
	var text strings.Builder
	for _, typ := range want.Types {
		text.WriteString(`#include "` + strings.ReplaceAll(typ.Name, "::", "/") + ".idl\"\n")
	}
	got, err := idl.Parse("all.idl", []byte(text.String()), rosmsg.Includes())
	if err != nil {
		t.Fatal(err)
	}
	sameType := cmp.Comparer((*xtypes.Type).SameDefinition)
	if diff := cmp.Diff(want, got, sameType); diff != "" {
		t.Error(diff)
	}
}

func TestIDLGivesTheTypesOfTheTextThatItWasMadeFrom(t *testing.T) {
	for _, test := range []struct{ name, idl, text string }{
		{"p/msg/T", "module p { module msg { struct T { std_msgs::msg::Header h; double d; }; }; };", "std_msgs/Header h\nfloat64 d"},
		{"p/srv/S", "module p { module srv { struct S_Request { int8 a; }; struct S_Response { int8 b; }; }; };", "int8 a\n---\nint8 b"},
		{"p/action/A", `module p { module action { struct A_Goal { builtin_interfaces::msg::Time a; };
			struct A_Result { int8 b; }; struct A_Feedback { int8 c; }; }; };`, "builtin_interfaces/Time a\n---\nint8 b\n---\nint8 c"},
	} {
		want, err := rosmsg.Parse(test.name, []byte(test.text))
		if err != nil {
			t.Fatal(err)
		}
		got, err := idl.Parse("test.idl", []byte(test.idl), rosmsg.Includes())
		if err == nil {
			err = rosmsg.AddDerived(got)
		}
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(want.Root, got.Lookup(test.name), testkit.IgnoreDocs); diff != "" || len(got.Types) != len(want.Types) {
			t.Errorf("%s: got %v\n%s", test.name, got.Types, diff)
		}
	}
}

func TestAnEmbeddedHeaderNeedsAName(t *testing.T) {
	type embedded struct {
		_ struct{} `cdr:"name=p/msg/T"`
		std_msgs.Header
	}
	type named struct {
		_               struct{} `cdr:"name=p/msg/T"`
		std_msgs.Header `cdr:"name=header"`
	}
	hash := func(typ *xtypes.Type, err error) string {
		if err != nil {
			t.Fatal(err)
		}
		hash, err := rosmsg.Hash(typ)
		if err != nil {
			return err.Error()
		}
		return hash
	}
	if got := hash(cdr.TypeFor[embedded]()); !strings.Contains(got, "name=header") {
		t.Errorf("got %s, want an error that shows the tag", got)
	}
	if got, want := hash(cdr.TypeFor[named]()), hash(rosmsg.ParseRecord("p/msg/T", "ros2msg", "std_msgs/Header header")); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
