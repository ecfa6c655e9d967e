package workload

import (
	"fmt"

	"github.com/cdr/cdr/ros2/action_msgs"
	"github.com/cdr/cdr/ros2/diagnostic_msgs"
	"github.com/cdr/cdr/ros2/geometry_msgs"
	"github.com/cdr/cdr/ros2/nav_msgs"
	"github.com/cdr/cdr/ros2/rcl_interfaces"
	"github.com/cdr/cdr/ros2/sensor_msgs"
	"github.com/cdr/cdr/ros2/shape_msgs"
	"github.com/cdr/cdr/ros2/statistics_msgs"
	"github.com/cdr/cdr/ros2/std_msgs"
	"github.com/cdr/cdr/ros2/trajectory_msgs"
	"github.com/cdr/cdr/ros2/visualization_msgs"
)

// The lengths of a rotation. Small messages get more, since a branch predictor
// can learn a short rotation of them.
const (
	small = 1024
	large = 128
)

// Tuning is the set to profile: each workload rotates through different messages.
var Tuning = append([]Workload{
	rotating("twist", "`TwistStamped` from 4 robots", small, twist),
	rotating("odometry", "`Odometry` from 4 robots", small, odometry),
	rotating("battery", "`BatteryState`, 3 to 14 cells", small, battery),
	rotating("camera", "`CameraInfo` from 3 cameras", small, camera),
	rotating("log", "`Log`, all text changing", small, logLine),
	rotating("diagnostics", "`DiagnosticArray`, 1 to 12 statuses, all text changing", large, diagnostics),
	rotating("parameters", "`ParameterEvent`, 1 to 8 parameters of any kind", small, parameterEvent),
	rotating("goals", "`GoalStatusArray`, 1 to 24 padded structs", small, goals),
	rotating("trajectory", "`JointTrajectory`, 10 to 80 points of short sequences", large, trajectory),
	rotating("markers", "`MarkerArray`, 1 to 24 markers", large, markers),
	rotating("mesh", "`Mesh`, 50 to 500 vertices", large, mesh),
	rotating("laser", "`LaserScan`, 360 to 1440 beams", large, laser),
	rotating("padded", "sequences of 20 to 200 structs of 3 and 9 bytes", large, padded),
	rotating("detections", "10 to 200 structs with a bool", large, detections),
	rotating("appendable", "XCDR2, nested appendable structs", small, appendable),
	rotating("optionals", "XCDR2, mutable, 4 of 6 members optional", small, optionals),
	rotating("metrics", "`MetricsMessage`, 3 to 5 padded structs", small, metrics),
	rotating("unions", "XCDR2, 1 to 16 unions", small, unions),
	rotating("collections", "XCDR2, appendable, optional collections", small, collections),
}, FormerHoldout...)

func twist(s source) geometry_msgs.TwistStamped {
	return geometry_msgs.TwistStamped{Header: s.header(s.frame("base_link")), Twist: noise[geometry_msgs.Twist](s)}
}

func odometry(s source) nav_msgs.Odometry {
	m, robot := noise[nav_msgs.Odometry](s), s.frame("")
	m.Header, m.ChildFrameID = s.header(robot+"odom"), robot+"base_footprint"
	return m
}

func battery(s source) sensor_msgs.BatteryState {
	m, cells := noise[sensor_msgs.BatteryState](s), pick(s, 3, 4, 6, 14)
	m.Header = s.header(s.frame("battery"))
	m.CellVoltage, m.CellTemperature = noises[float32](s, cells), noises[float32](s, pick(s, 0, cells))
	m.Location, m.SerialNumber = fmt.Sprint("slot", cells%3), fmt.Sprintf("BAT-%08d", cells*7919)
	return m
}

func camera(s source) sensor_msgs.CameraInfo {
	m, which := noise[sensor_msgs.CameraInfo](s), s.IntN(3)
	m.Header = s.header([]string{"camera_color_optical_frame", "camera_depth_optical_frame", "fisheye"}[which])
	m.DistortionModel = []string{"plumb_bob", "rational_polynomial", "equidistant"}[which]
	m.D = noises[float64](s, []int{5, 8, 4}[which])
	return m
}

func logLine(s source) rcl_interfaces.Log {
	m := noise[rcl_interfaces.Log](s)
	m.Name, m.Msg, m.Function = s.identifier(), s.sentence(), s.identifier()
	m.File = "/opt/ws/src/" + s.words(2, 4, "/") + ".cpp"
	return m
}

func diagnostics(s source) diagnostic_msgs.DiagnosticArray {
	pair := func(s source) diagnostic_msgs.KeyValue {
		return diagnostic_msgs.KeyValue{Key: s.words(1, 3, " "), Value: s.reading()}
	}
	status := func(s source) diagnostic_msgs.DiagnosticStatus {
		return diagnostic_msgs.DiagnosticStatus{
			Level: uint8(s.IntN(4)), Name: s.identifier() + ": " + s.word(), Message: s.words(1, 5, " "),
			HardwareID: pick(s, "", "none", s.identifier()), Values: some(s, 0, 12, pair),
		}
	}
	return diagnostic_msgs.DiagnosticArray{Header: s.header(""), Status: some(s, 1, 12, status)}
}

func parameter(s source) rcl_interfaces.Parameter {
	v := rcl_interfaces.ParameterValue{Type: pick[uint8](s, 1, 1, 2, 2, 3, 3, 3, 4, 4, 5, 6, 7, 8, 9)}
	switch v.Type {
	case 1:
		v.BoolValue = s.chance(0.5)
	case 2:
		v.IntegerValue = s.Int64()
	case 3:
		v.DoubleValue = s.Float64()
	case 4:
		v.StringValue = s.identifier()
	case 5:
		v.ByteArrayValue = s.bytes(s.between(1, 16))
	case 6:
		v.BoolArrayValue = noises[bool](s, 15)
	case 7:
		v.IntegerArrayValue = some(s, 1, 6, noise[int64])
	case 8:
		v.DoubleArrayValue = some(s, 2, 9, noise[float64])
	case 9:
		v.StringArrayValue = some(s, 1, 5, source.identifier)
	}
	return rcl_interfaces.Parameter{Name: s.word() + "." + s.identifier(), Value: v}
}

func parameterEvent(s source) rcl_interfaces.ParameterEvent {
	m := noise[rcl_interfaces.ParameterEvent](s)
	m.Node = "/" + s.identifier()
	*pick(s, &m.NewParameters, &m.ChangedParameters) = some(s, 1, 8, parameter)
	return m
}

func goals(s source) action_msgs.GoalStatusArray {
	return action_msgs.GoalStatusArray{StatusList: some(s, 1, 24, noise[action_msgs.GoalStatus])}
}

func trajectory(s source) trajectory_msgs.JointTrajectory {
	axes := s.between(6, 7)
	arm, accelerations := pick(s, "left", "right"), pick(s, 0, axes)
	return trajectory_msgs.JointTrajectory{
		Header:     s.header("base_link"),
		JointNames: exactly(axes, func(i int) string { return fmt.Sprintf("%s_arm_joint%d", arm, i+1) }),
		Points: some(s, 10, 80, func(s source) trajectory_msgs.JointTrajectoryPoint {
			p := noise[trajectory_msgs.JointTrajectoryPoint](s)
			p.Positions, p.Velocities = noises[float64](s, axes), noises[float64](s, axes)
			p.Accelerations = noises[float64](s, accelerations)
			return p
		}),
	}
}

func marker(s source) visualization_msgs.Marker {
	m := noise[visualization_msgs.Marker](s)
	m.Header, m.Ns = s.header(pick(s, "map", "odom", "base_link")), pick(s, "obstacles", "labels", "planned_path", "robot")
	switch s.IntN(5) {
	case 0:
		m.Points = some(s, 2, 40, noise[geometry_msgs.Point])
		m.Colors = noises[std_msgs.ColorRGBA](s, pick(s, 0, len(m.Points)))
	case 1:
		m.Text = s.word() + " " + s.reading()
	case 2:
		m.MeshResource = "package://robot_description/meshes/" + s.identifier() + ".dae"
	}
	return m
}

func markers(s source) visualization_msgs.MarkerArray {
	return visualization_msgs.MarkerArray{Markers: some(s, 1, 24, marker)}
}

func metrics(s source) statistics_msgs.MetricsMessage {
	m := noise[statistics_msgs.MetricsMessage](s)
	m.MeasurementSourceName, m.MetricsSource, m.Unit = s.identifier(), pick(s, "message_age", "message_period"), "ms"
	m.Statistics = some(s, 3, 5, noise[statistics_msgs.StatisticDataPoint])
	return m
}

func mesh(s source) shape_msgs.Mesh {
	vertices := some(s, 50, 500, noise[geometry_msgs.Point])
	return shape_msgs.Mesh{Vertices: vertices, Triangles: noises[shape_msgs.MeshTriangle](s, 2*len(vertices)-4)}
}

func laser(s source) sensor_msgs.LaserScan {
	m, beams := noise[sensor_msgs.LaserScan](s), pick(s, 360, 720, 1081, 1440)
	m.Header = s.header(s.frame("laser"))
	m.Ranges, m.Intensities = noises[float32](s, beams), noises[float32](s, pick(s, 0, beams, beams))
	return m
}
