package rosmsg

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cdr/cdr/xtypes"
)

// CheckTravels returns an error if t is a whole service or action. No payload has
// such a type, which exists to be hashed.
func CheckTravels(t *xtypes.Type) error {
	name, err := nameOf(t)
	if err != nil || name.folder == "msg" {
		return nil //nolint:nilerr // what ROS 2 does not name is no service
	}
	ends := func(field, suffix string) bool {
		return slices.ContainsFunc(t.Members, func(m xtypes.Member) bool {
			return m.Name == field && m.Type != nil && m.Type.Name == name.with(suffix).scoped()
		})
	}
	switch {
	case ends("event_message", "_Event"):
		return fmt.Errorf("rosmsg: %v is a whole service, which never travels; use %[1]v_Request, _Response or _Event", name)
	case ends("feedback_message", "_FeedbackMessage"):
		return fmt.Errorf("rosmsg: %v is a whole action, which never travels; use %[1]v_FeedbackMessage, "+
			"or the _Request or _Response of its _SendGoal or _GetResult", name)
	}
	return nil
}

// WithRequestHeader returns the type of a request or response as rmw_cyclonedds
// sends it: a struct of the uint64 client_id, the int64 sequence_number, and t as
// the member request or response. It is an error if t is neither by its name.
func WithRequestHeader(t *xtypes.Type) (*xtypes.Type, error) {
	for _, suffix := range partSuffixes["srv"] {
		if t != nil && strings.HasSuffix(t.Name, suffix) {
			return &xtypes.Type{Kind: xtypes.Struct, Name: t.Name + "_WithHeader", Members: []xtypes.Member{
				{Name: "client_id", Type: &xtypes.Type{Kind: xtypes.Uint64}},
				{Name: "sequence_number", ID: 1, Type: &xtypes.Type{Kind: xtypes.Int64}},
				{Name: strings.ToLower(suffix[1:]), ID: 2, Type: t},
			}}, nil
		}
	}
	return nil, fmt.Errorf("rosmsg: %v is no service's _Request or _Response, so it has no request header", t)
}
