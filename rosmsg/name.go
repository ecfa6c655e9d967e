package rosmsg

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/xtypes"
)

// typeName is pkg/folder/base. A type outside any package has only a base.
type typeName struct{ pkg, folder, base string }

var (
	serviceSuffixes = []string{"_Request", "_Response", "_Event"}
	actionSuffixes  = []string{
		"_Goal", "_Result", "_Feedback", "_FeedbackMessage",
		"_SendGoal", "_SendGoal_Request", "_SendGoal_Response", "_SendGoal_Event",
		"_GetResult", "_GetResult_Request", "_GetResult_Response", "_GetResult_Event",
	}
	// partSuffixes names the messages that a .srv or .action file spells out.
	partSuffixes = map[string][]string{"srv": serviceSuffixes[:2], "action": actionSuffixes[:3]}
)

// ScopedName returns any spelling of a ROS 2 type's name as the type model has
// it: "std_msgs/Header" is "std_msgs::msg::Header".
func ScopedName(name string) (string, error) {
	n, err := parseName(name)
	if err != nil {
		return "", fmt.Errorf("rosmsg: %w", err)
	}
	return n.scoped(), nil
}

// DDSName returns the name that ROS 2 gives t in DDS discovery and in Zenoh key
// expressions, such as "std_msgs::msg::dds_::String_".
func DDSName(t *xtypes.Type) (string, error) {
	n, err := nameOf(t)
	if err != nil {
		return "", fmt.Errorf("rosmsg: %w", err)
	}
	return n.pkg + "::" + n.folder + "::dds_::" + n.base + "_", nil
}

// maxNameLength keeps memory linear, since each constant repeats its message's name.
const maxNameLength = 512

func parseName(text string) (typeName, error) {
	if len(text) > maxNameLength {
		return typeName{}, wire.Errorf(xtypes.ErrLimit, "the name %.80q... is longer than the limit of %d bytes", text, maxNameLength)
	}
	parts := strings.Split(strings.ReplaceAll(strings.TrimPrefix(text, "::"), "::", "/"), "/")
	if len(parts) == 4 && parts[2] == "dds_" {
		parts = []string{parts[0], parts[1], strings.TrimSuffix(parts[3], "_")}
	}
	switch {
	case slices.ContainsFunc(parts, func(p string) bool { return !isIdentifier(p) }):
	case len(parts) == 1:
		return typeName{base: parts[0]}, nil
	case len(parts) == 2:
		return typeName{base: parts[1]}.in(parts[0]), nil
	case len(parts) == 3 && isFolder(parts[1]):
		return typeName{parts[0], parts[1], parts[2]}, nil
	}
	return typeName{}, fmt.Errorf("%.80q is not a type name such as pkg/msg/Name", text)
}

// nameOf returns the full ROS 2 name of a struct.
func nameOf(t *xtypes.Type) (typeName, error) {
	if t == nil || t.Kind != xtypes.Struct {
		return typeName{}, fmt.Errorf("%v is not a struct, so it is no ROS 2 type", t)
	}
	n, err := parseName(t.Name)
	if err != nil || strings.Count(t.Name, "::") < 2 {
		return n, fmt.Errorf("type %q has no ROS 2 name; give it one such as `cdr:\"name=pkg/msg/Name\"`", t.Name)
	}
	return n, nil
}

// in places n in a package, unless it has one. ROS 2 allows an underscore only in
// the names that it derives, so the suffix tells the folder.
func (n typeName) in(pkg string) typeName {
	if pkg == "" || n.pkg != "" {
		return n
	}
	n.pkg, n.folder = pkg, "msg"
	if n.without(actionSuffixes) != n {
		n.folder = "action"
	} else if n.without(serviceSuffixes) != n {
		n.folder = "srv"
	}
	return n
}

func (n typeName) with(suffix string) typeName {
	n.base += suffix
	return n
}

func (n typeName) without(suffixes []string) typeName {
	for _, suffix := range suffixes {
		if base, ok := strings.CutSuffix(n.base, suffix); ok && base != "" {
			return typeName{n.pkg, n.folder, base}
		}
	}
	return n
}

// owner returns the message, service or action whose file defines n.
func (n typeName) owner() typeName {
	switch n.folder {
	case "srv":
		return n.without(serviceSuffixes)
	case "action":
		return n.without(actionSuffixes)
	}
	return n
}

func (n typeName) String() string {
	if n.pkg == "" {
		return n.base
	}
	return n.pkg + "/" + n.folder + "/" + n.base
}

func (n typeName) scoped() string { return strings.ReplaceAll(n.String(), "/", "::") }

var interfaceFolders = []string{"msg", "srv", "action"}

func isFolder(name string) bool { return slices.Contains(interfaceFolders, name) }

func isDigit(r rune) bool { return r >= '0' && r <= '9' }

func isWordChar(r rune) bool {
	return r == '_' || isDigit(r) || r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z'
}

func isIdentifier(text string) bool {
	return text != "" && !isDigit(rune(text[0])) && strings.TrimLeftFunc(text, isWordChar) == ""
}

// identifierFrom makes a type's name of a file's.
func identifierFrom(text string) string {
	text = strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !isWordChar(r) }), "_")
	if !isIdentifier(text) {
		return "Message" + text
	}
	return text
}
