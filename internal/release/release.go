// Package release knows how the standard types of earlier ROS 2 releases differ from
// Jazzy's, which are the ones built in.
package release

import "slices"

// Change is how one type differed before a release.
type Change struct {
	Type string
	// Added names the members that the earlier form lacks.
	Added []string
	// Length is the one that the type's only member, an array, had. It is 0 if unchanged.
	Length uint32
}

// GID is the type that had 8 more bytes up to Humble, after the 16 of a DDS GUID.
const (
	GID          = "rmw_dds_common::msg::Gid"
	OldGIDLength = 24
)

// Earlier leads back from Jazzy, one release at a time.
var Earlier = [][]Change{
	{ // Humble
		{Type: "sensor_msgs::msg::Range", Added: []string{"variance"}},
		{Type: "rosbag2_interfaces::msg::ReadSplitEvent", Added: []string{"node_name"}},
		{Type: "rosbag2_interfaces::msg::WriteSplitEvent", Added: []string{"node_name"}},
		{Type: GID, Length: OldGIDLength},
	},
	{ // Galactic
		{Type: "shape_msgs::msg::SolidPrimitive", Added: []string{"polygon"}},
		{Type: "visualization_msgs::msg::Marker", Added: []string{"texture_resource", "texture", "uv_coordinates", "mesh_file"}},
	},
	{ // Foxy, whose payloads have padding there, and so mostly fit the later form too
		{Type: "rcl_interfaces::msg::ParameterDescriptor", Added: []string{"dynamic_typing"}},
	},
}

// WasAdded reports whether an earlier release has the type without the member.
func WasAdded(typeName, member string) bool {
	return slices.ContainsFunc(slices.Concat(Earlier...), func(c Change) bool {
		return c.Type == typeName && slices.Contains(c.Added, member)
	})
}
