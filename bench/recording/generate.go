package main

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"time"

	"github.com/cdr/cdr/bag"
	"github.com/cdr/cdr/ros2/builtin_interfaces"
	"github.com/cdr/cdr/ros2/geometry_msgs"
	"github.com/cdr/cdr/ros2/rcl_interfaces"
	"github.com/cdr/cdr/ros2/sensor_msgs"
	"github.com/cdr/cdr/ros2/std_msgs"
	"github.com/cdr/cdr/ros2/tf2_msgs"
)

// generate records a robot with an IMU at 200 Hz, four transforms at 100 Hz, a log at
// 20 Hz, a scanner at 10 Hz and a cloud of 10,000 points at 2 Hz. Values are random.
func generate(path string, seconds int) error {
	w, err := bag.Create(path)
	if err != nil {
		return err
	}
	r := robot{Rand: rand.New(rand.NewPCG(1, 2))}
	const tickRate = 200
	topics := []struct {
		name string
		rate int
		make func() any
	}{{"/imu", 200, r.imu}, {"/tf", 100, r.transforms}, {"/rosout", 20, r.log}, {"/scan", 10, r.scan}, {"/points", 2, r.cloud}}
	for tick := 0; tick < seconds*tickRate && err == nil; tick++ {
		for i, topic := range topics {
			if tick%(tickRate/topic.rate) == 0 {
				at := time.Unix(1_700_000_000, int64(tick)*1e9/tickRate+int64(i*1000+r.IntN(1000)))
				r.now = builtin_interfaces.Time{Sec: int32(at.Unix()), Nanosec: uint32(at.Nanosecond())}
				err = errors.Join(err, w.Write(topic.name, at, topic.make()))
			}
		}
	}
	return errors.Join(err, w.Close())
}

type robot struct {
	*rand.Rand
	now builtin_interfaces.Time
}

func (r *robot) header(frame string) std_msgs.Header {
	return std_msgs.Header{Stamp: r.now, FrameID: frame}
}

func (r *robot) vector() geometry_msgs.Vector3 {
	return geometry_msgs.Vector3{X: r.NormFloat64(), Y: r.NormFloat64(), Z: r.NormFloat64()}
}

func (r *robot) rotation() geometry_msgs.Quaternion {
	return geometry_msgs.Quaternion{X: r.Float64(), Y: r.Float64(), Z: r.Float64(), W: r.Float64()}
}

func (r *robot) floats(count int, scale float32) []float32 {
	values := make([]float32, count)
	for i := range values {
		values[i] = scale * r.Float32()
	}
	return values
}

func (r *robot) imu() any {
	covariance := [9]float64{0: 0.01, 4: 0.01, 8: 0.01}
	return &sensor_msgs.Imu{
		Header: r.header("imu_link"), Orientation: r.rotation(), AngularVelocity: r.vector(), LinearAcceleration: r.vector(),
		OrientationCovariance: covariance, AngularVelocityCovariance: covariance, LinearAccelerationCovariance: covariance,
	}
}

func (r *robot) transforms() any {
	var m tf2_msgs.TFMessage
	for _, child := range []string{"left_wheel", "right_wheel", "mast", "camera_link"} {
		m.Transforms = append(m.Transforms, geometry_msgs.TransformStamped{
			Header: r.header("base_link"), ChildFrameID: child, Transform: geometry_msgs.Transform{Translation: r.vector(), Rotation: r.rotation()},
		})
	}
	return &m
}

func (r *robot) log() any {
	return &rcl_interfaces.Log{
		Stamp: r.now, Level: 20, Name: "controller_server", Msg: fmt.Sprintf("Passing a path of %d poses, %.2f m long", r.IntN(500), 30*r.Float64()),
		File: "./src/controller_server.cpp", Function: "computeControl", Line: r.Uint32N(900),
	}
}

func (r *robot) scan() any {
	const beams = 720
	return &sensor_msgs.LaserScan{
		Header: r.header("laser"), AngleMin: -math.Pi, AngleMax: math.Pi, AngleIncrement: 2 * math.Pi / beams, RangeMax: 30,
		Ranges: r.floats(beams, 30), Intensities: r.floats(beams, 255),
	}
}

func (r *robot) cloud() any {
	const points, step = 10_000, 16
	m := sensor_msgs.PointCloud2{Header: r.header("lidar"), Height: 1, Width: points, PointStep: step, RowStep: points * step, IsDense: true}
	for i, name := range []string{"x", "y", "z", "intensity"} {
		m.Fields = append(m.Fields, sensor_msgs.PointField{Name: name, Offset: uint32(4 * i), Datatype: sensor_msgs.PointFieldFloat32, Count: 1})
	}
	for _, value := range r.floats(4*points, 50) {
		m.Data = binary.LittleEndian.AppendUint32(m.Data, math.Float32bits(value))
	}
	return &m
}
