package rosmsg_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cdr/cdr/rosmsg"
	"github.com/cdr/cdr/xtypes"
)

func manifest(name string) string {
	return "<?xml version='1.0'?><package format='3'><name>" + name + "</name></package>"
}

// enterWorkspace makes a tree of packages the working directory.
func enterWorkspace(t *testing.T) {
	t.Chdir(t.TempDir())
	for path, text := range map[string]string{
		"src/robot/srv/Move.srv":           "Goal goal\narm/Joint joint\n---\nfar/Goal far\nstd_msgs/Bool ok",
		"src/robot/msg/Goal.msg":           "int8 own",
		"src/arm/msg/Joint.msg":            "int8 sibling",
		"opt/share/far/msg/Goal.msg":       "int8 installed",
		"opt/share/std_msgs/msg/Bool.msg":  "int8 overridden",
		"src/px4-main/package.xml":         "<?xml version='1.0'?><package format='3'><name>px4</name></package>",
		"src/px4-main/srv/Command.srv":     "Command request\n---",
		"src/px4-main/msg/Command.msg":     "int8 code",
		"src/no-name/srv/Command.srv":      "Command request\n---",
		"src/robot/msg/UsesIDL.msg":        "far/Gear gear\nfar/Goal goal",
		"opt/share/far/msg/Gear.idl":       "#include \"far/msg/Goal.idl\"\nmodule far { module msg { typedef Goal Two[2]; struct Gear { Two goals; }; }; };",
		"opt/share/far/msg/Goal.idl":       "module far { module msg { struct Goal { int8 installed; }; }; };",
		"loose/my-schema.txt":              "Part part",
		"loose/Part.msg":                   "\nint8 broken 300",
		"loose/service.txt":                separator + "SRV: p/srv/S\n---",
		"src/robot/msg/Wrong.msg":          "arm/Goal g",
		"src/robot/action/Dock.action":     "---\n---\nMove_Request nested",
		"src/robot/msg/ReferToService.msg": "robot/srv/Move_Request request",
		"src/robot/msg/ReferToMissing.msg": "robot/srv/Other_Request request",
		"src/arm/msg/UsesGoal.msg":         "Goal goal",
		"src/legs/left/package.xml":        manifest("leg"),
		"src/legs/left/msg/Goal.msg":       "int8 of_leg",
		"src/legs/left/msg/Leg.msg":        "Goal goal\nKnee knee",
		"src/legs/left/msg/parts/Knee.msg": "Pin pin",
		"src/legs/left/msg/small/Pin.msg":  "int8 deep",
		"src/legs/left/msg/a/Twin.msg":     "",
		"src/legs/left/msg/b/Twin.msg":     "",
		"src/robot/msg/Untidy.msg":         "Goal goal\n  int8 stray",
		"build/COLCON_IGNORE":              "",
		"build/leg/package.xml":            manifest("leg"),
		"build/leg/msg/Goal.msg":           "int8 stale",
		"opt/share/far/srv/Ask.idl":        "module far { module srv { struct Ask_Request { int8 q; }; struct Ask_Response { int8 a; }; }; };",
	} {
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
}

// memberNames lists the name of t and those of the members that it leads to.
func memberNames(t *xtypes.Type) string {
	names := t.Name + ":"
	for _, typ := range t.Reachable() {
		for _, m := range typ.Members {
			names += " " + m.Name
		}
	}
	return names
}

func outcome(s *rosmsg.Schema, err error) string {
	if err != nil {
		return fmt.Sprint(err)
	}
	return memberNames(s.Root)
}

func TestParseFileSearchesFolders(t *testing.T) {
	enterWorkspace(t)
	tests := []struct{ path, name, want string }{
		{"src/robot/srv/Move.srv", "Move_Request", "robot::srv::Move_Request: goal joint own sibling"},
		{"src/robot/srv/Move.srv", "robot/srv/Move_Response", "robot::srv::Move_Response: far ok installed overridden"},
		{"src/robot/msg/Goal.msg", "", "robot::msg::Goal: own"},
		{"src/robot/msg/Goal.msg", "other/Name", "other::msg::Name: own"},
		{"src/robot/action/Dock.action", "Dock_Feedback", "robot::action::Dock_Feedback: nested goal joint own sibling"},
		{"src/robot/msg/ReferToService.msg", "", "robot::msg::ReferToService: request goal joint own sibling"},
		{"src/robot/msg/ReferToMissing.msg", "", "unknown type robot/srv/Other_Request"},
		{"src/robot/msg/Wrong.msg", "", "Wrong.msg:1:1: unknown type arm/msg/Goal"},
		{"src/px4-main/srv/Command.srv", "Command_Request", "px4::srv::Command_Request: request code"},
		{"src/no-name/srv/Command.srv", "", "Command.srv:1:1: Command is also this service or action"},
		{"src/robot/msg/UsesIDL.msg", "", "robot::msg::UsesIDL: gear goal goals installed"},
		{"loose/my-schema.txt", "", "Part.msg:2:13: "},
		{"loose/service.txt", "", "p::srv::S: request_message"},
		{"src/legs/left/msg/Leg.msg", "", "leg::msg::Leg: goal knee of_leg pin deep"},
		{"src/legs/left/msg/parts/Knee.msg", "", "leg::msg::Knee: pin deep"},
		{"src/robot/msg/Untidy.msg", "", "remove their indentation"},
		{"src/arm/msg/UsesGoal.msg", "", "unknown type arm/msg/Goal"},
	}
	for _, test := range tests {
		got := outcome(rosmsg.ParseFile(test.path, test.name, rosmsg.SearchDirs("opt", "src/robot", "src/robot/msg")))
		if !strings.Contains(got, test.want) {
			t.Errorf("%s as %q: got %s, want %s", test.path, test.name, got, test.want)
		}
	}
}

func TestFind(t *testing.T) {
	enterWorkspace(t)
	t.Setenv("AMENT_PREFIX_PATH", "missing"+string(filepath.ListSeparator)+"opt")
	tests := []struct {
		name string
		opt  rosmsg.Option
		want string
	}{
		{"leg/Leg", rosmsg.SearchDirs("."), "leg::msg::Leg: goal knee of_leg pin deep"},
		{"leg/Goal", rosmsg.SearchDirs("src/robot", "src/legs/left/msg"), "leg::msg::Goal: of_leg"},
		{"leg/Twin", rosmsg.SearchDirs("src"), "leg/msg/Twin may be "},
		{"arm/Goal", rosmsg.SearchDirs("src/robot"), "arm/msg/Goal is neither a standard type nor in "},
		{"robot/srv/Move_Request", rosmsg.SearchDirs("src"), "robot::srv::Move_Request: goal joint own sibling"},
		{"far/srv/Ask", rosmsg.SearchInstalled(), "far::srv::Ask: request_message response_message event_message q a"},
		{"std_msgs/Bool", rosmsg.SearchInstalled(), "std_msgs::msg::Bool: overridden"},
		{"std_msgs/Bool", rosmsg.SearchDirs(), "std_msgs::msg::Bool: data"},
		{"far/Goal", rosmsg.SearchDirs(), "far/msg/Goal is not a standard type"},
	}
	for _, test := range tests {
		if got := outcome(rosmsg.Find(test.name, test.opt)); !strings.Contains(got, test.want) {
			t.Errorf("%s: got %s, want %s", test.name, got, test.want)
		}
	}
}
