// Command rosbag records some IMU messages as ROS 2 does, and reads one field of them back.
package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"time"

	"github.com/cdr/cdr/bag"
	"github.com/cdr/cdr/ros2/sensor_msgs"
)

func main() {
	dir, err := os.MkdirTemp("", "rosbag")
	if err != nil {
		log.Fatal(err)
	}
	path := filepath.Join(dir, "run.mcap")
	if err := errors.Join(record(path), show(path), os.RemoveAll(dir)); err != nil {
		log.Fatal(err)
	}
}

func record(path string) error {
	w, err := bag.Create(path)
	if err != nil {
		return err
	}
	start := time.Date(2024, time.May, 17, 12, 0, 0, 0, time.UTC)
	for i := range 3 {
		var imu sensor_msgs.Imu
		imu.LinearAcceleration.Z = 9.75 + float64(i)/8
		err = errors.Join(err, w.Write("/imu", start.Add(time.Duration(i)*10*time.Millisecond), &imu))
	}
	return errors.Join(err, w.Close())
}

func show(path string) error {
	b, err := bag.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = b.Close() }() // it was only read

	for imu, err := range b.Read[sensor_msgs.Imu]("/imu") {
		if err != nil {
			return err
		}
		fmt.Println(imu.LogTime.UTC().Format(time.StampMilli), imu.Value.LinearAcceleration.Z)
	}
	return nil
}
