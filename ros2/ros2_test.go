package ros2_test

import (
	"fmt"
	"log"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/ros2"
	"github.com/cdr/cdr/ros2/geometry_msgs"
	"github.com/cdr/cdr/ros2/sensor_msgs"
	"github.com/cdr/cdr/ros2/std_msgs"
	"github.com/cdr/cdr/rosmsg"
)

func TestEveryStructHasItsStandardType(t *testing.T) {
	names := ros2.Names()
	if want := len(rosmsg.StandardSchema().Types); len(names) != want {
		t.Errorf("got %d names, want %d", len(names), want)
	}
	for _, name := range names {
		want, err := rosmsg.Standard(name)
		if err != nil {
			t.Fatal(err)
		}
		goType, _ := ros2.Lookup(name)
		got, err := cdr.TypeOf(goType)
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s (-parsed +struct):\n%s", name, diff)
		}
	}
}

func TestNew(t *testing.T) {
	for name, want := range map[string]any{
		"geometry_msgs/msg/PoseStamped":      &geometry_msgs.PoseStamped{Pose: geometry_msgs.Pose{Orientation: geometry_msgs.Quaternion{W: 1}}},
		"sensor_msgs/NavSatFix":              &sensor_msgs.NavSatFix{Status: sensor_msgs.NavSatStatus{Status: sensor_msgs.NavSatStatusStatusUnknown}},
		"std_msgs::msg::dds_::String_":       &std_msgs.String{},
		"std_msgs/msg/NoSuchMessageAnywhere": nil,
		"not a name":                         nil,
	} {
		got, ok := ros2.New(name)
		if _, found := ros2.Lookup(name); ok != (want != nil) || found != ok {
			t.Errorf("%s: New gives %v and Lookup %v", name, ok, found)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func ExampleNew() {
	payload, err := cdr.Marshal(std_msgs.String{Data: "hello"})
	if err != nil {
		log.Fatal(err)
	}
	message, ok := ros2.New("std_msgs/msg/String")
	if !ok {
		log.Fatal("not a standard type")
	}
	if err := cdr.Unmarshal(payload, message); err != nil {
		log.Fatal(err)
	}
	fmt.Println(message.(*std_msgs.String).Data)
	// Output: hello
}
