package workload

import (
	"fmt"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/ros2/diagnostic_msgs"
	"github.com/cdr/cdr/ros2/geometry_msgs"
	"github.com/cdr/cdr/ros2/nav_msgs"
	"github.com/cdr/cdr/ros2/sensor_msgs"
	"github.com/cdr/cdr/ros2/tf2_msgs"
)

// Fixed is the set in which each workload repeats one message.
var Fixed = []Workload{
	single("pod", "an int64 and 10 float32", noise[Pod]),
	single("imu", "`Imu`", imu),
	single("joints", "`JointState`, 12 joints", joints),
	single("tf", "`TFMessage`, 20 transforms", transforms),
	Path(1000),
	single("diag", "`DiagnosticArray`, 20 statuses of 8 pairs", diag),
	PointList(10_000),
	single("scan", "`LaserScan`, 1080 beams", scan),
	Cloud(2 << 20),
	single("scan-be", "scan, big endian", scan).with(cdr.BigEndian),
	single("mutable", "XCDR2, 12 mutable members, 3 optional", mutable),
}

// Pod is a small struct of numbers.
type Pod struct {
	Stamp                        int64
	A, B, C, D, E, F, G, H, I, J float32
}

// Points is a long sequence of structs without padding.
type Points struct{ Points []geometry_msgs.Point }

type sensorState struct {
	_        struct{} `cdr:"mutable"`
	ID       int32
	Stamp    int64
	Mode     uint16
	Flags    uint32
	Speed    float64
	Heading  float64
	Name     string
	Fault    cdr.Optional[int32]   `cdr:"optional"`
	Range    cdr.Optional[float64] `cdr:"optional"`
	Note     cdr.Optional[string]  `cdr:"optional"`
	Status   []byte                `cdr:"bound=32,as=octet"`
	Position position
}

type position struct{ X, Y, Z float64 }

func imu(s source) sensor_msgs.Imu {
	m := noise[sensor_msgs.Imu](s)
	m.Header = s.header("imu_link")
	return m
}

func joints(s source) sensor_msgs.JointState {
	const n = 12
	return sensor_msgs.JointState{
		Header:   s.header("base_link"),
		Name:     exactly(n, func(i int) string { return fmt.Sprintf("arm_joint_%02d_x", i) }),
		Position: noises[float64](s, n), Velocity: noises[float64](s, n), Effort: noises[float64](s, n),
	}
}

func transforms(s source) tf2_msgs.TFMessage {
	return tf2_msgs.TFMessage{Transforms: exactly(20, func(i int) geometry_msgs.TransformStamped {
		return geometry_msgs.TransformStamped{
			Header:       s.header(fmt.Sprintf("link_%02d", i)),
			ChildFrameID: fmt.Sprintf("link_%02d_child", i),
			Transform:    noise[geometry_msgs.Transform](s),
		}
	})}
}

// Path returns the workload of one nav_msgs/Path.
func Path(poses int) Workload {
	return single("path", fmt.Sprintf("`Path`, %d poses", poses), func(s source) nav_msgs.Path {
		return nav_msgs.Path{Header: s.header("map"), Poses: exactly(poses, func(int) geometry_msgs.PoseStamped {
			return geometry_msgs.PoseStamped{Header: s.header("map"), Pose: noise[geometry_msgs.Pose](s)}
		})}
	})
}

func diag(s source) diagnostic_msgs.DiagnosticArray {
	status := func(i int) diagnostic_msgs.DiagnosticStatus {
		return diagnostic_msgs.DiagnosticStatus{
			Name:       fmt.Sprintf("/robot/sensors/device_%02d", i),
			Message:    "Operating normally",
			HardwareID: fmt.Sprintf("hw-%04d", i),
			Values: exactly(8, func(k int) diagnostic_msgs.KeyValue {
				return diagnostic_msgs.KeyValue{Key: fmt.Sprintf("parameter_%d", k), Value: fmt.Sprintf("%d.%03d", i*k, k)}
			}),
		}
	}
	return diagnostic_msgs.DiagnosticArray{Header: s.header("base_link"), Status: exactly(20, status)}
}

// PointList returns the workload of one [Points].
func PointList(points int) Workload {
	return single("points", fmt.Sprintf("%d structs of 3 float64", points), func(s source) Points {
		return Points{noises[geometry_msgs.Point](s, points)}
	})
}

func scan(s source) sensor_msgs.LaserScan {
	m := noise[sensor_msgs.LaserScan](s)
	m.Header, m.Ranges, m.Intensities = s.header("laser"), noises[float32](s, 1080), noises[float32](s, 1080)
	return m
}

// Cloud returns the workload of one sensor_msgs/PointCloud2.
func Cloud(size int) Workload {
	return single("cloud", fmt.Sprintf("`PointCloud2`, %d KiB", size>>10), func(s source) sensor_msgs.PointCloud2 {
		m := noise[sensor_msgs.PointCloud2](s)
		m.Header, m.Data = s.header("lidar"), s.bytes(size)
		for i, name := range []string{"x", "y", "z", "intensity"} {
			m.Fields = append(m.Fields, sensor_msgs.PointField{Name: name, Offset: uint32(4 * i), Datatype: 7, Count: 1})
		}
		return m
	})
}

func mutable(s source) sensorState {
	m := noise[sensorState](s)
	m.Name, m.Status = "sensor_front", s.bytes(32)
	m.Fault.Valid, m.Range.Valid, m.Note.Valid = true, true, false
	return m
}
