package workload

import (
	"fmt"

	"github.com/cdr/cdr/ros2/builtin_interfaces"
	"github.com/cdr/cdr/ros2/geometry_msgs"
	"github.com/cdr/cdr/ros2/lifecycle_msgs"
	"github.com/cdr/cdr/ros2/sensor_msgs"
)

// Unseen is the held-out set, and the headline. It shows whether tuning carries over
// to other messages, for as long as nobody profiles it or tunes to it.
var Unseen = []Workload{
	rotating("sonar", "`Range` from 8 sensors", small, sonar),
	rotating("jpeg", "`CompressedImage`, 10 to 60 kB", large, jpeg),
	rotating("particles", "`PoseArray`, 50 to 500 poses", large, particles),
	rotating("lifecycle", "`TransitionEvent`", small, transitionEvent),
	rotating("boxes", "0 to 15 labelled boxes in an image", large, boxes),
	rotating("autopilot", "an autopilot's status, 24 numbers and bools", small, noise[autopilotStatus]),
	rotating("interfaces", "6 to 8 joints of named values", small, jointInterfaces),
	rotating("legs", "a quadruped's 20 motors, IMU and battery", small, noise[quadrupedState]),
	rotating("fleet", "2 to 8 robots with tasks and paths", large, fleet),
	rotating("behaviour", "1 to 10 changes in a behaviour tree", small, behaviour),
	rotating("shapes", "XCDR2, appendable, the DDS shapes demo", small, demoShapes),
	rotating("contacts", "XCDR2, mutable, enums and optionals", small, contacts),
}

func sonar(s source) sensor_msgs.Range {
	m := noise[sensor_msgs.Range](s)
	m.Header = s.header("sonar_" + pick(s, "front", "rear") + pick(s, "_left", "_right", "_center", ""))
	return m
}

func jpeg(s source) sensor_msgs.CompressedImage {
	return sensor_msgs.CompressedImage{
		Header: s.header("camera_color_optical_frame"), Format: "rgb8; jpeg compressed bgr8",
		Data: s.bytes(s.between(10_000, 60_000)),
	}
}

func particles(s source) geometry_msgs.PoseArray {
	return geometry_msgs.PoseArray{Header: s.header("map"), Poses: some(s, 50, 500, noise[geometry_msgs.Pose])}
}

func transitionEvent(s source) lifecycle_msgs.TransitionEvent {
	step := pick(s, [3]string{"configure", "unconfigured", "configuring"}, [3]string{"transition_success", "configuring", "inactive"},
		[3]string{"activate", "inactive", "activating"}, [3]string{"transition_success", "activating", "active"},
		[3]string{"deactivate", "active", "deactivating"}, [3]string{"shutdown", "inactive", "shuttingdown"})
	m := noise[lifecycle_msgs.TransitionEvent](s)
	m.Transition.Label, m.StartState.Label, m.GoalState.Label = step[0], step[1], step[2]
	return m
}

func boxes(s source) boxList {
	header := s.header(s.frame("camera"))
	guess := func(s source) hypothesis {
		h := noise[hypothesis](s)
		h.Class = pick(s, "person", "person", "car", "bicycle", "traffic light", "pallet", "forklift", "dog")
		return h
	}
	return boxList{Header: header, Boxes: some(s, 0, 15, func(s source) box {
		b := noise[box](s)
		b.Header, b.Results, b.Track = header, some(s, 1, 2, guess), fmt.Sprint(s.IntN(2000))
		return b
	})}
}

func jointInterfaces(s source) jointValues {
	m, arm := jointValues{Header: s.header("")}, pick(s, "", "left_", "right_")
	for _, joint := range []string{"shoulder_pan", "shoulder_lift", "elbow", "wrist_1", "wrist_2", "wrist_3", "finger", "rail"}[:s.between(6, 8)] {
		names := []string{"position", "velocity", "effort", "temperature"}[:2+len(joint)%3]
		m.Joints = append(m.Joints, arm+joint+"_joint")
		m.Values = append(m.Values, namedValues{Names: names, Values: noises[float64](s, len(names))})
	}
	return m
}

func fleet(s source) fleetState {
	place := func(s source) waypoint {
		w := noise[waypoint](s)
		w.Level = pick(s, "L1", "L1", "L2", "basement")
		return w
	}
	name := pick(s, "tinyRobot", "deliveryRobot", "cleanerBot")
	return fleetState{Name: name, Robots: exactly(s.between(2, 8), func(i int) fleetRobot {
		r := noise[fleetRobot](s)
		r.Name, r.Model, r.Location = fmt.Sprint(name, i+1), name, place(s)
		if s.chance(0.7) {
			r.Task, r.Path = fmt.Sprint("delivery.dispatch-", s.IntN(9000)), some(s, 1, 10, place)
		}
		return r
	})}
}

func behaviour(s source) behaviourLog {
	status := func() string { return pick(s, "IDLE", "RUNNING", "RUNNING", "SUCCESS", "FAILURE") }
	return behaviourLog{Stamp: noise[builtin_interfaces.Time](s), Events: some(s, 1, 10, func(s source) statusChange {
		c := noise[statusChange](s)
		c.Node = pick(s, "NavigateRecovery", "NavigateWithReplanning", "RateController", "ComputePathToPose",
			"FollowPath", "ClearGlobalCostmap-Context", "GoalUpdated", "Spin", "Wait", "BackUp")
		c.Previous, c.Current = status(), status()
		return c
	})}
}

func demoShapes(s source) demoShape {
	m := noise[demoShape](s)
	m.Color = pick(s, "PURPLE", "BLUE", "RED", "GREEN", "YELLOW", "CYAN", "MAGENTA", "ORANGE")
	return m
}

func contacts(s source) contactReport {
	m := noise[contactReport](s)
	m.Identity, m.Domain = identity(s.IntN(5)), domain(s.IntN(4))
	m.Name = maybe(s, s.words(1, 2, " "))
	m.CallSign = maybe(s, fmt.Sprintf("%c%c%04d", 'A'+s.IntN(26), 'A'+s.IntN(26), s.IntN(10_000)))
	m.History = some(s, 0, 6, noise[geodetic])
	return m
}
