package main

import (
	"bytes"
	"errors"
	"image/color"
	"image/png"
	"math"
	"path/filepath"
	"testing"
	"time"

	"github.com/cdr/cdr/bag"
	"github.com/cdr/cdr/ros2/nav_msgs"
	"github.com/cdr/cdr/ros2/sensor_msgs"
)

func TestPlot(t *testing.T) {
	path := filepath.Join(t.TempDir(), "run.mcap")
	w, err := bag.Create(path)
	if err != nil {
		t.Fatal(err)
	}
	// Each topic has the points (1, 0) and (0, 1).
	var cloud sensor_msgs.PointCloud2
	var from, to nav_msgs.Odometry
	from.Pose.Pose.Position.X, to.Pose.Pose.Position.Y = 1, 1
	at := time.Unix(1, 0)
	err = errors.Join(
		cloud.SetPoints([]struct{ X, Y, Z float32 }{{1, 0, 5}, {0, 1, 5}}), w.Write("/points", at, cloud),
		w.Write("/scan", at, sensor_msgs.LaserScan{AngleIncrement: math.Pi / 2, RangeMax: 2, Ranges: []float32{1, 1, 3}}),
		w.Write("/odom", at, from), w.Write("/odom", at, to), w.Close())
	if err != nil {
		t.Fatal(err)
	}
	for _, topic := range []string{"/points", "/scan", "/odom"} {
		var file bytes.Buffer
		if err := plot(&file, path, topic); err != nil {
			t.Fatal(err)
		}
		img, err := png.Decode(&file)
		if err != nil {
			t.Fatal(err)
		}
		isInked := func(x, y int) bool { return color.GrayModel.Convert(img.At(x, y)) != color.Gray{Y: 0xff} }
		if !isInked(margin, margin) || !isInked(size-margin, size-margin) || isInked(margin, size-margin) {
			t.Errorf("%s: the points are not in the upper left and the lower right", topic)
		}
	}
}
