package workload

import (
	"github.com/cdr/cdr"
	"github.com/cdr/cdr/ros2/builtin_interfaces"
	"github.com/cdr/cdr/ros2/geometry_msgs"
	"github.com/cdr/cdr/ros2/std_msgs"
)

// These types have the build of messages in wide use outside the standard ROS 2
// packages. They are not those messages' definitions.

type hypothesis struct {
	Class string
	Score float64
	Pose  geometry_msgs.PoseWithCovariance
}

type box struct {
	Header                     std_msgs.Header
	Results                    []hypothesis
	X, Y, Theta, Width, Height float64
	Track                      string
}

type boxList struct {
	Header std_msgs.Header
	Boxes  []box
}

type autopilotStatus struct {
	Timestamp, ArmedTime, TakeoffTime     uint64
	ArmingState, ArmReason, DisarmReason  uint8
	ModeTimestamp                         uint64
	WantedMode, Mode                      uint8
	ValidModes                            uint32
	Failures                              uint16
	VehicleType                           uint8
	Failsafe, PilotTookOver, LinkLost     bool
	LinkLosses                            uint8
	InTransition, USBConnected, SafetyOff bool
	SystemID, ComponentID                 uint8
	PowerValid, ChecksPass                bool
}

type namedValues struct {
	Names  []string
	Values []float64
}

type jointValues struct {
	Header std_msgs.Header
	Joints []string
	Values []namedValues
}

type motorState struct {
	Mode                        uint8
	Angle, Speed, Accel, Torque float32
	RawAngle, RawSpeed          float32
	Temperature                 int8
	Lost                        uint32
	Reserve                     [2]uint32
}

type bodyInertia struct {
	Quaternion            [4]float32
	Gyro, Accel, Attitude [3]float32
	Temperature           int8
}

type batteryPack struct {
	Status, Charge uint8
	Current        int32
	Cycles         uint16
	Temperatures   [4]int8
	Cells          [15]uint16
}

type quadrupedState struct {
	Head             [2]uint8
	Serial           [2]uint32
	Bandwidth        uint16
	Inertia          bodyInertia
	Motors           [20]motorState
	Battery          batteryPack
	FootForce        [4]int16
	Tick             uint32
	Remote           [40]uint8
	Voltage, Current float32
	Checksum         uint32
}

type waypoint struct {
	Time       builtin_interfaces.Time
	X, Y, Yaw  float32
	Limited    bool
	SpeedLimit float32
	Level      string
	Index      uint64
}

type fleetRobot struct {
	Name, Model, Task string
	Seq               uint64
	Mode              uint32
	Request           uint64
	Battery           float32
	Location          waypoint
	Path              []waypoint
}

type fleetState struct {
	Name   string
	Robots []fleetRobot
}

type statusChange struct {
	Stamp             builtin_interfaces.Time
	Node              string
	UID               uint16
	Previous, Current string
}

type behaviourLog struct {
	Stamp  builtin_interfaces.Time
	Events []statusChange
}

type demoShape struct {
	_          struct{} `cdr:"appendable"`
	Color      string   `cdr:"key,bound=128"`
	X, Y, Size int32
	Extra      []uint8
}

type (
	identity int32
	domain   int32
)

func enumOf(names ...string) cdr.Description {
	return cdr.Enum{Literals: exactly(len(names), func(i int) cdr.Literal { return cdr.Literal{Name: names[i], Value: int32(i)} })}
}

func (identity) CDRType() cdr.Description {
	return enumOf("PENDING", "UNKNOWN", "CARGO", "FISHING", "PLEASURE")
}

func (domain) CDRType() cdr.Description { return enumOf("AIR", "LAND", "SURFACE", "SUBSURFACE") }

type geodetic struct{ Latitude, Longitude float64 }

type contactReport struct {
	_        struct{} `cdr:"mutable"`
	Contact  [16]uint8
	Seconds  int64
	Nanos    uint32
	Identity identity
	Domain   domain
	Position geodetic
	Course   cdr.Optional[float64] `cdr:"optional"`
	Speed    cdr.Optional[float64] `cdr:"optional"`
	Altitude cdr.Optional[float64] `cdr:"optional"`
	Name     cdr.Optional[string]  `cdr:"optional"`
	CallSign cdr.Optional[string]  `cdr:"optional"`
	Quality  uint8
	History  []geodetic `cdr:"bound=16"`
}
