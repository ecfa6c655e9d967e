package rosmsg

import (
	"fmt"

	"github.com/cdr/cdr/xtypes"
)

// definition is a message with its name.
type definition struct {
	name typeName
	*message
}

// expand names the messages of one text and adds those that ROS 2 derives from
// them. The last definition is the message, service or action itself.
func expand(name typeName, parts []*message) []definition {
	if len(parts) == 1 {
		return []definition{{name, parts[0]}}
	}
	if len(parts) == 2 {
		return service(name.asFolder("srv", serviceSuffixes), parts[0], parts[1])
	}
	name = name.asFolder("action", actionSuffixes)
	goalID := field("goal_id", typeName{"unique_identifier_msgs", "msg", "UUID"})
	goal, result, feedback := name.with("_Goal"), name.with("_Result"), name.with("_Feedback")
	sendGoal, getResult, update := name.with("_SendGoal"), name.with("_GetResult"), name.with("_FeedbackMessage")

	all := []definition{{goal, parts[0]}, {result, parts[1]}, {feedback, parts[2]}}
	all = append(all, service(sendGoal,
		fields(goalID, field("goal", goal)),
		fields(scalar("accepted", xtypes.Bool), field("stamp", ros1Types["time"])))...)
	all = append(all, service(getResult,
		fields(goalID),
		fields(scalar("status", xtypes.Int8), field("result", result)))...)
	return append(all,
		definition{update, fields(goalID, field("feedback", feedback))},
		definition{name, fields(field("goal", goal), field("result", result), field("feedback", feedback),
			field("send_goal_service", sendGoal), field("get_result_service", getResult), field("feedback_message", update))})
}

func service(name typeName, request, response *message) []definition {
	requestName, responseName, event := name.with("_Request"), name.with("_Response"), name.with("_Event")
	atMostOne := func(name string, ref typeName) declaration {
		return declaration{name: name, ref: ref, typ: &xtypes.Type{Kind: xtypes.Sequence, Bound: 1}}
	}
	return []definition{
		{requestName, request},
		{responseName, response},
		{event, fields(field("info", typeName{"service_msgs", "msg", "ServiceEventInfo"}),
			atMostOne("request", requestName), atMostOne("response", responseName))},
		{name, fields(field("request_message", requestName), field("response_message", responseName), field("event_message", event))},
	}
}

// asFolder returns the service or action that n is, or is derived from.
func (n typeName) asFolder(folder string, suffixes []string) typeName {
	if n.pkg != "" {
		n.folder = folder
	}
	return n.without(suffixes)
}

func fields(list ...declaration) *message { return &message{fields: list} }

func field(name string, ref typeName) declaration { return declaration{name: name, ref: ref} }

func scalar(name string, kind xtypes.Kind) declaration {
	return declaration{name: name, typ: &xtypes.Type{Kind: kind}}
}

// Service returns the type whose [Hash] and [DDSName] identify a service, given
// its types pkg/srv/Name_Request and pkg/srv/Name_Response. Its members are the
// request, the response and the event.
func Service(request, response *xtypes.Type) (*xtypes.Type, error) {
	return compose(request, response)
}

// Action is [Service] for the types pkg/action/Name_Goal, Name_Result and
// Name_Feedback. Its members are these three, the two services that carry them
// and the feedback message.
func Action(goal, result, feedback *xtypes.Type) (*xtypes.Type, error) {
	return compose(goal, result, feedback)
}

func compose(parts ...*xtypes.Type) (*xtypes.Type, error) {
	s, err := newResolver(nil).compose(parts)
	if err != nil {
		return nil, fmt.Errorf("rosmsg: %w", err)
	}
	return s.Root, nil
}

// compose builds a service or an action around types that already exist.
func (r *resolver) compose(parts []*xtypes.Type) (*Schema, error) {
	first, err := nameOf(parts[0])
	if err != nil {
		return nil, err
	}
	all := expand(first, make([]*message, len(parts)))
	for i, part := range parts {
		if name, err := nameOf(part); err != nil || name != all[i].name {
			return nil, fmt.Errorf("type %v must be a struct named %v", part, all[i].name)
		}
		for _, t := range part.Reachable() {
			if name, err := nameOf(t); err == nil {
				r.built[name] = t
			}
		}
	}
	for _, d := range all[len(parts):] {
		r.messages[d.name] = d.message
	}
	root := all[len(all)-1].name
	return r.finish(root, root)
}
