package gen_test

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cdr/cdr/gen"
	"github.com/cdr/cdr/idl"
	"github.com/cdr/cdr/internal/testkit"
	"github.com/cdr/cdr/internal/testkit/randtype"
	"github.com/cdr/cdr/xtypes"
)

type texts = map[string]string

func manifest(name string) string { return "<package><name>" + name + "</name></package>" }

func rosIDL(pkg, folder, body string) string {
	return fmt.Sprintf("module %s { module %s { %s }; };", pkg, folder, body)
}

// workspaces are small trees, with the types that each generated package declares.
var workspaces = map[string]struct {
	files texts
	want  texts
}{
	"source": {texts{
		"a/arm-main/package.xml":          manifest("arm"),
		"a/arm-main/msg/joints/Joint.msg": "# One joint.\n\nstd_msgs/Header header\nbase/Wheel wheel\ngeometry_msgs/Pose pose",
		"a/arm-main/msg/Home.msg":         "uint8 FAST=1\nuint8 speed",
		"a/arm-main/srv/Home.srv":         "Joint joint\n---\nHome home",
		"base/package.xml":                manifest("base"),
		"base/msg/Wheel.idl": "#include \"arm/msg/Home.idl\"\n" + rosIDL("base", "msg", `typedef float float__2[2]; enum Side { LEFT };
			struct Wheel { float__2 size; @default(arm::msg::Home_Constants::FAST) uint8 mode; builtin_interfaces::msg::Time at; };`),
		"base/srv/Stop.idl":       rosIDL("base", "srv", "struct Stop_Request { boolean now; }; struct Stop_Response { boolean done; };"),
		"build/COLCON_IGNORE":     "",
		"build/arm/msg/Stale.msg": "?",
		".git/Hidden.msg":         "?",
	}, texts{
		"arm":  "Home Joint HomeRequest HomeResponse HomeEvent SrvHome",
		"base": "Side Wheel StopRequest StopResponse StopEvent Stop",
	}},
	"install": {texts{
		"COLCON_IGNORE":                  "",
		"include/Other.idl":              "?",
		"share/ament_index/lamp":         "",
		"share/lamp/package.xml":         manifest("lamp"),
		"share/lamp/srv/Dim.srv":         "---",
		"share/lamp/srv/Dim.idl":         "?",
		"share/lamp/srv/Dim_Request.msg": "?",
		"share/std_msgs/package.xml":     manifest("std_msgs"),
		"share/std_msgs/msg/Header.msg":  "builtin_interfaces/Time stamp # When.\nstring frame_id",
	}, texts{"lamp": "DimRequest DimResponse DimEvent Dim"}},
	"older": {texts{
		"std_msgs/msg/Header.msg": "uint32 seq",
		"std_msgs/msg/String.msg": "string data",
		"rover/package.xml":       manifest("rover"),
		"rover/msg/Fix.idl":       rosIDL("rover", "msg", "struct Fix { std_msgs::msg::Header header; };"),
		"rover/msg/Goal.msg":      "geometry_msgs/PoseStamped pose",
	}, texts{"std_msgs": "Header", "geometry_msgs": "PoseStamped", "rover": "Fix Goal"}},
	"tree": {texts{
		"idl/Fleet/Units.idl": "module Fleet { typedef double Metres; module Air { struct Unit {}; }; module Sea { struct Unit {}; }; };",
		"idl/Fleet/Ship.idl":  "#include \"Fleet/Units.idl\"\nmodule Fleet { struct Ship { Metres draft; }; };",
		"idl/Loose.idl":       "#include \"Fleet/Units.idl\"\n#include \"std_msgs/msg/Header.idl\"\nstruct Loose { Fleet::Metres m; std_msgs::msg::Header h; };",
		"idl/Words.idl": `module _type { struct T { long x; }; }; module _string { struct T { string s; }; }; module v { enum E { @value(1) ON }; };
			module main { union U switch (v::E) { case v::ON: _string::T t[2]; }; struct S { string s; }; };`,
	}, texts{"fleet": "Metres AirUnit SeaUnit Ship", "global": "Loose", "pkg_type": "T", "string": "T", "v": "E", "pkg_main": "U S"}},
	"cycle": {texts{
		"all.idl": `module p { enum E { @value(1) ON }; struct T { E e; }; const E FIRST = ON; };
			module q { struct T { p::T t; }; }; module p { struct Outer { q::T t; }; };
			module r { struct User { p::Outer o; }; }; module s { enum E { A }; }; module t { const s::E C = s::A; enum F { B }; };
			module s { const t::F D = t::B; };`,
	}, texts{"p": "", "q": "", "p_shared": "E PT Outer QT", "r": "User", "s": "", "t": "", "s_shared": "E F"}},
}

func declarations(packages []gen.Package) texts {
	found := texts{}
	for _, p := range packages {
		var names []string
		for _, d := range p.Types {
			names = append(names, d.Name)
		}
		found[path.Base(p.Path)] = strings.Join(names, " ")
	}
	return found
}

func TestWorkspaceDeclaresEachTypeOnce(t *testing.T) {
	for name, test := range workspaces {
		first, err := gen.Workspace([]string{testkit.Tree(t, test.files)}, t.TempDir(), "example.com/m")
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if diff := cmp.Diff(test.want, declarations(first)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
		saved := maps.Clone(test.files)
		for file, text := range saved {
			saved[file] = "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n")
		}
		again, err := gen.Workspace([]string{testkit.Tree(t, saved)}, t.TempDir(), "example.com/m")
		if diff := cmp.Diff(first, again); err != nil || diff != "" {
			t.Errorf("%s, as Windows saves it: %v\n%s", name, err, diff)
		}
	}
}

// user compiles only if the standard types are shared, and the aliases are complete.
const user = `package user

import (
	"example.com/m/cycle/p"
	"example.com/m/cycle/q"
	"example.com/m/older/geometry_msgs"
	older "example.com/m/older/std_msgs"
	"example.com/m/source/arm"
	"example.com/m/source/base"
	standard "github.com/cdr/cdr/ros2/geometry_msgs"
	"github.com/cdr/cdr/ros2/std_msgs"
)

var (
	_ = arm.Joint{Header: std_msgs.Header{}, Pose: standard.NewPose(), Wheel: base.Wheel{Size: [2]float32{}, Mode: arm.HomeFast}}
	_ = geometry_msgs.PoseStamped{Header: older.Header{Seq: 1}, Pose: standard.Pose{}}
	_ std_msgs.String = older.String{}
	_ = []p.Outer{{T: q.NewT()}, {T: q.T{T: p.T{E: p.EOn + p.First}}}}
)
`

// randomTree returns a folder with the IDL of seeded random types.
func randomTree(t *testing.T) string {
	t.Helper()
	g, types := randtype.New(1, randtype.All), make([]*xtypes.Type, 60)
	for i := range types {
		types[i] = g.Type()
	}
	text, err := idl.FormatAll(types)
	if err != nil {
		t.Fatal(err)
	}
	return testkit.Tree(t, texts{"random.idl": text})
}

func TestWorkspacesPassVet(t *testing.T) {
	root, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	module := testkit.Tree(t, texts{
		"go.work": fmt.Sprintf("go 1.27.0\nuse .\nuse %q\n", root), "go.mod": "module example.com/m\ngo 1.27\n", "user.go": user,
	})
	for name, test := range workspaces {
		if _, err := gen.Workspace([]string{testkit.Tree(t, test.files)}, filepath.Join(module, name), "example.com/m/"+name); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := gen.Workspace([]string{randomTree(t)}, filepath.Join(module, "random"), "example.com/m/random"); err != nil {
		t.Fatal(err)
	}
	vet := exec.CommandContext(t.Context(), "go", "vet", "./...")
	vet.Dir, vet.Env = module, append(os.Environ(), "GOWORK="+filepath.Join(module, "go.work"), "GOFLAGS=")
	if out, err := vet.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}

func TestOneFaultHidesNoOther(t *testing.T) {
	dir := testkit.Tree(t, texts{
		"p/package.xml":           manifest("p"),
		"p/msg/Broken.msg":        "int32 a\nint32",
		"p/msg/Good.msg":          "int32 a",
		"p/msg/Itself.msg":        "Itself a",
		"p/msg/Loop.msg":          "Looped[] a\nMissing b",
		"p/msg/Looped.msg":        "Loop[] a",
		"p/msg/NeedsBroken.msg":   "int32 A=1\nBroken a",
		"p/msg/NeedsHeader.msg":   "std_msgs/Header a",
		"p/msg/old/Good.msg":      "int64 a",
		"p/msg/two words.msg":     "",
		"std_msgs/msg/Header.msg": "\n\n?",
		"Stray.msg":               "",
		"a.idl":                   "module m { struct A { long a; }; };",
		"b.idl":                   "\nmodule m { struct A { short a; }; };",
		"c.idl":                   "module m { struct C { long }; };",
		"e.idl":                   "module p { module msg { struct Good { short a; }; }; };",
		"p/msg/E1.idl":            "module p { module msg { enum E { X }; struct E1 { E e; }; }; };",
		"p/msg/E2.idl":            "module p { module msg { enum E { Y }; struct E2 { E e; }; }; };",
		"d.idl":                   "#include \"c.idl\"",
	})
	packages, err := gen.Workspace([]string{dir}, t.TempDir(), "example.com/m")
	if diff := cmp.Diff(texts{"p": "E E1 Good", "m": "A"}, declarations(packages)); diff != "" || err == nil {
		t.Fatalf("%v\n%s", err, diff)
	}
	faults := strings.Split(filepath.ToSlash(err.Error()), "\n")
	wants := []string{
		"Stray.msg is in no package", "two words.msg would define", "Broken.msg:2:", "E2.idl has another p::msg::E", "old/Good.msg:1:", "Header.msg:3:",
		"Loop.msg:2:", "Itself.msg:1:", "b.idl:2:", "c.idl:1:", "e.idl:1:32: p::msg::Good differs",
	}
	if !cmp.Equal(faults, wants, cmp.Comparer(func(a, b string) bool { return strings.Contains(a, b) || strings.Contains(b, a) })) {
		t.Errorf("got\n%v\nwant %q", err, wants)
	}
}

func TestOnlyGeneratedFilesAreOverwritten(t *testing.T) {
	dir := testkit.Tree(t, texts{"all.idl": "module a { struct T {}; }; module b { struct T {}; };"})
	for old, replaced := range map[string]bool{
		"": true, gen.Header + "package old": true, strings.ReplaceAll(gen.Header, "\n", "\r\n"): true,
		"package b": false, "// Code generated by another tool. DO NOT EDIT.\n": false,
	} {
		out := testkit.Tree(t, texts{"b/" + gen.FileName: old})
		_, err := gen.Workspace([]string{dir}, out, "example.com/m")
		now, _ := os.ReadFile(filepath.Join(out, "b", gen.FileName))
		_, missing := os.Stat(filepath.Join(out, "a"))
		if (err == nil) != replaced || (string(now) != old) != replaced || (missing == nil) != replaced {
			t.Errorf("%q: got %v and %v, and the file has %q", old, err, missing, now)
		}
	}
}

func TestLinkedFoldersAreFollowedOnce(t *testing.T) {
	dir, elsewhere := t.TempDir(), testkit.Tree(t, texts{"package.xml": manifest("p"), "msg/T.msg": ""})
	for name, target := range map[string]string{"link": elsewhere, "loop": dir} {
		if err := os.Symlink(target, filepath.Join(dir, name)); err != nil {
			t.Skip(err)
		}
	}
	packages, err := gen.Workspace([]string{dir}, t.TempDir(), "example.com/m")
	if diff := cmp.Diff(texts{"p": "T"}, declarations(packages)); err != nil || diff != "" {
		t.Errorf("%v\n%s", err, diff)
	}
}

// BenchmarkWorkspace generates a thousand definitions, each of which uses an earlier one.
func BenchmarkWorkspace(b *testing.B) {
	trees := map[string]texts{"msg": {}, "idl": {}}
	for i := range 1000 {
		msg, text := "std_msgs/Header header\n", "long id;\n"
		include := ""
		if i > 0 {
			include = fmt.Sprintf("#include \"T%d.idl\"\n", i/2)
			msg, text = fmt.Sprintf("p%d/T%d part\n", i/100, i/2), fmt.Sprintf("p%d::T%d part;\n", i/100, i/2)
		}
		for j := range 10 {
			msg += fmt.Sprintf("float64 field_%d # A remark.\n", j)
			text += fmt.Sprintf("double field_%d; // A remark.\n", j)
		}
		trees["msg"][fmt.Sprintf("p%d/msg/T%d.msg", i/50, i)] = msg
		trees["idl"][fmt.Sprintf("T%d.idl", i)] = fmt.Sprintf("%smodule p%d { struct T%d {\n%s}; };", include, i/50, i, text)
	}
	for name, files := range trees {
		dir, out := testkit.Tree(b, files), b.TempDir()
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, err := gen.Workspace([]string{dir}, out, "example.com/m"); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
