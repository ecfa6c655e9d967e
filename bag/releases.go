package bag

import (
	"slices"

	"github.com/cdr/cdr/dynamic"
	"github.com/cdr/cdr/xtypes"
)

// The standard definitions are Jazzy's, but the recordings that lack their own are
// mostly older. A change undoes one difference.
type change struct {
	typeName string
	added    []string // the members that the older release lacks
	length   uint32   // that its one member, an array, has in the older release
}

// earlierReleases leads back from Jazzy, one release at a time.
var earlierReleases = [][]change{
	{ // Humble
		{typeName: "sensor_msgs::msg::Range", added: []string{"variance"}},
		{typeName: "rosbag2_interfaces::msg::ReadSplitEvent", added: []string{"node_name"}},
		{typeName: "rosbag2_interfaces::msg::WriteSplitEvent", added: []string{"node_name"}},
		{typeName: "rmw_dds_common::msg::Gid", length: 24},
	},
	{ // Galactic and Foxy, whose ParameterDescriptor has padding where dynamic_typing now is
		{typeName: "shape_msgs::msg::SolidPrimitive", added: []string{"polygon"}},
		{typeName: "visualization_msgs::msg::Marker", added: []string{"texture_resource", "texture", "uv_coordinates", "mesh_file"}},
	},
}

// maxSamples is how many messages are tried to tell releases apart. The first few
// may not show a difference, as when their sequences are empty.
const maxSamples = 1000

// recordedRelease returns the newest form of t that the recorded messages fit, or t if
// none does. A recording does not tell its release reliably.
func (d *definition) recordedRelease(t *xtypes.Type) *xtypes.Type {
	forms := releasesOf(t)
	if len(forms) == 1 {
		return t
	}
	var candidates []*dynamic.Codec
	for _, form := range forms {
		if codec, err := dynamic.New(form, d.bag.options.cdr...); err == nil {
			candidates = append(candidates, codec)
		}
	}
	for m, err := range d.bag.Messages(Topics(d.topics...), Limit(maxSamples), Borrow(), quietly) {
		if err != nil || m.Channel.definition != d {
			continue
		}
		fitting := slices.DeleteFunc(slices.Clone(candidates), func(codec *dynamic.Codec) bool {
			_, err := codec.Decode(m.Data)
			return err != nil
		})
		if len(fitting) > 0 { // else the message is bad, and tells nothing
			candidates, t = fitting, fitting[0].Type()
		}
		if len(fitting) == 1 {
			break
		}
	}
	return t
}

// releasesOf returns t, and then each earlier form of it.
func releasesOf(t *xtypes.Type) []*xtypes.Type {
	forms := []*xtypes.Type{t}
	for _, changes := range earlierReleases {
		isChanged := false
		older := rewrite(forms[len(forms)-1], func(part *xtypes.Type) {
			for _, c := range changes {
				isChanged = part.Name == c.typeName && c.undo(part) || isChanged
			}
		})
		if isChanged {
			forms = append(forms, older)
		}
	}
	return forms
}

// undo reports whether t had the change.
func (c change) undo(t *xtypes.Type) bool {
	before := len(t.Members)
	t.Members = slices.DeleteFunc(t.Members, func(m xtypes.Member) bool { return slices.Contains(c.added, m.Name) })
	if c.length == 0 || before != 1 || t.Members[0].Type.Len() == int64(c.length) {
		return len(t.Members) < before
	}
	array := *t.Members[0].Type
	array.Dims = []uint32{c.length}
	t.Members[0].Type = &array
	return true
}

// rewrite returns a deep copy of t, in which edit has changed each type.
func rewrite(t *xtypes.Type, edit func(*xtypes.Type)) *xtypes.Type {
	copies := map[*xtypes.Type]*xtypes.Type{nil: nil}
	originals := t.Reachable()
	for _, original := range originals {
		copies[original] = new(*original)
	}
	for _, original := range originals {
		c := copies[original]
		c.Base, c.Discriminator, c.Key, c.Elem = copies[c.Base], copies[c.Discriminator], copies[c.Key], copies[c.Elem]
		c.Members = slices.Clone(c.Members)
		for i := range c.Members {
			c.Members[i].Type = copies[c.Members[i].Type]
		}
		edit(c)
	}
	return copies[t]
}
