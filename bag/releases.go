package bag

import (
	"slices"

	"github.com/cdr/cdr/dynamic"
	"github.com/cdr/cdr/internal/release"
	"github.com/cdr/cdr/xtypes"
)

// maxSamples is how many messages are tried to tell releases apart. The first few
// may not show a difference, as when their sequences are empty.
const maxSamples = 1000

// recordedRelease returns the newest form of t that the recorded messages fit, or t if
// none does. The standard definitions are Jazzy's, but the recordings that lack their own are
// mostly older, and do not tell their release reliably.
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
			return codec.Check(m.Data) != nil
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
	for _, changes := range release.Earlier {
		older, isChanged := forms[len(forms)-1].Clone(), false
		for _, part := range older.Reachable() {
			for _, c := range changes {
				isChanged = part.Name == c.Type && undo(c, part) || isChanged
			}
		}
		if isChanged {
			forms = append(forms, older)
		}
	}
	return forms
}

// undo reports whether t had the change.
func undo(c release.Change, t *xtypes.Type) bool {
	before := len(t.Members)
	t.Members = slices.DeleteFunc(t.Members, func(m xtypes.Member) bool { return slices.Contains(c.Added, m.Name) })
	if c.Length == 0 || before != 1 || t.Members[0].Type.Len() == int64(c.Length) {
		return len(t.Members) < before
	}
	array := *t.Members[0].Type
	array.Dims = []uint32{c.Length}
	t.Members[0].Type = &array
	return true
}
