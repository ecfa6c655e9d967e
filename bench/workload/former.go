package workload

import (
	"github.com/cdr/cdr/ros2/geometry_msgs"
	"github.com/cdr/cdr/ros2/nav_msgs"
	"github.com/cdr/cdr/ros2/rcl_interfaces"
	"github.com/cdr/cdr/ros2/rmw_dds_common"
	"github.com/cdr/cdr/ros2/sensor_msgs"
	"github.com/cdr/cdr/ros2/std_msgs"
	"github.com/cdr/cdr/ros2/trajectory_msgs"
	"github.com/cdr/cdr/ros2/visualization_msgs"
)

// FormerHoldout is the part of Tuning that the first release was not tuned to.
var FormerHoldout = []Workload{
	rotating("chatter", "`String`, changing", small, func(s source) std_msgs.String { return std_msgs.String{Data: s.sentence()} }),
	rotating("fix", "`NavSatFix` from 4 robots", small, fix),
	rotating("joy", "`Joy`, 4 to 8 axes", small, joy),
	rotating("feedback", "`InteractiveMarkerFeedback`", small, feedback),
	rotating("descriptors", "`ParameterEventDescriptors`, 1 to 10, all text changing", large, descriptors),
	rotating("graph", "`ParticipantEntitiesInfo`, 1 to 6 nodes", large, graph),
	rotating("multi-dof", "`MultiDOFJointTrajectory`, 5 to 60 points", large, multiDOF),
	rotating("echoes", "`MultiEchoLaserScan`, 271 or 541 beams of 1 to 3 echoes", large, echoes),
	rotating("polygon", "`PolygonStamped`, 4 to 32 points", small, polygon),
	rotating("grid", "`OccupancyGrid`, 60 to 200 cells a side", large, grid),
}

func fix(s source) sensor_msgs.NavSatFix {
	m := noise[sensor_msgs.NavSatFix](s)
	m.Header = s.header(s.frame("gps"))
	return m
}

func joy(s source) sensor_msgs.Joy {
	axes := pick(s, 4, 6, 8)
	return sensor_msgs.Joy{Header: s.header("joy"), Axes: noises[float32](s, axes), Buttons: noises[int32](s, axes+7)}
}

func feedback(s source) visualization_msgs.InteractiveMarkerFeedback {
	m := noise[visualization_msgs.InteractiveMarkerFeedback](s)
	m.Header, m.ClientID = s.header("world"), "/rviz/InteractiveMarkers"
	m.MarkerName, m.ControlName = s.identifier(), pick(s, "move_", "rotate_")+pick(s, "x", "y", "z")
	return m
}

func descriptors(s source) rcl_interfaces.ParameterEventDescriptors {
	return rcl_interfaces.ParameterEventDescriptors{NewParameters: some(s, 1, 10, func(s source) rcl_interfaces.ParameterDescriptor {
		d := noise[rcl_interfaces.ParameterDescriptor](s)
		d.Name, d.Description = s.identifier(), pick(s, "", s.sentence())
		d.FloatingPointRange = some(s, 0, 1, noise[rcl_interfaces.FloatingPointRange])
		d.IntegerRange = some(s, 0, 1-len(d.FloatingPointRange), noise[rcl_interfaces.IntegerRange])
		return d
	})}
}

func graph(s source) rmw_dds_common.ParticipantEntitiesInfo {
	gid := noise[rmw_dds_common.Gid]
	node := func(s source) rmw_dds_common.NodeEntitiesInfo {
		return rmw_dds_common.NodeEntitiesInfo{
			NodeNamespace: "/" + s.frame(""), NodeName: s.identifier(),
			ReaderGIDSeq: some(s, 6, 20, gid), WriterGIDSeq: some(s, 8, 24, gid),
		}
	}
	return rmw_dds_common.ParticipantEntitiesInfo{GID: gid(s), NodeEntitiesInfoSeq: some(s, 1, 6, node)}
}

func multiDOF(s source) trajectory_msgs.MultiDOFJointTrajectory {
	bodies := some(s, 1, 2, source.identifier)
	point := func(s source) trajectory_msgs.MultiDOFJointTrajectoryPoint {
		p := noise[trajectory_msgs.MultiDOFJointTrajectoryPoint](s)
		p.Transforms, p.Velocities = noises[geometry_msgs.Transform](s, len(bodies)), noises[geometry_msgs.Twist](s, len(bodies))
		return p
	}
	return trajectory_msgs.MultiDOFJointTrajectory{Header: s.header("world"), JointNames: bodies, Points: some(s, 5, 60, point)}
}

func echoes(s source) sensor_msgs.MultiEchoLaserScan {
	m := noise[sensor_msgs.MultiEchoLaserScan](s)
	m.Header = s.header("laser")
	m.Ranges = exactly(pick(s, 271, 541), func(int) sensor_msgs.LaserEcho {
		return sensor_msgs.LaserEcho{Echoes: noises[float32](s, pick(s, 1, 1, 1, 1, 2, 3))}
	})
	return m
}

func polygon(s source) geometry_msgs.PolygonStamped {
	return geometry_msgs.PolygonStamped{
		Header:  s.header(s.frame("base_link")),
		Polygon: geometry_msgs.Polygon{Points: some(s, 4, 32, noise[geometry_msgs.Point32])},
	}
}

func grid(s source) nav_msgs.OccupancyGrid {
	side := pick(s, 60, 100, 200)
	return nav_msgs.OccupancyGrid{Header: s.header("odom"), Info: noise[nav_msgs.MapMetaData](s), Data: noises[int8](s, side*side)}
}
