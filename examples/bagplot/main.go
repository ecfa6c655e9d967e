// Command bagplot draws a topic of a recording from above, as a PNG: the first message of
// a LaserScan or PointCloud2 topic, or the whole path of an Odometry or PoseStamped one.
//
//	go run ./examples/bagplot run.mcap /scan > scan.png
package main

import (
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io"
	"log"
	"math"
	"os"
	"slices"

	"github.com/cdr/cdr/bag"
	"github.com/cdr/cdr/ros2/sensor_msgs"
)

// Messages are read by name, so each struct has only the fields that the picture needs.
type (
	point    struct{ X, Y float64 }
	pose     struct{ Pose struct{ Position point } }
	odometry struct{ Pose pose }
	scan     struct {
		AngleMin, AngleIncrement, RangeMin, RangeMax float64
		Ranges                                       []float64
	}
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: bagplot BAG TOPIC > picture.png")
	}
	if err := plot(os.Stdout, os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func plot(out io.Writer, path, topic string) error {
	b, err := bag.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = b.Close() }() // it was only read

	var points []point
	for m, err := range b.Messages(bag.Topics(topic)) {
		if err != nil {
			return err
		}
		more, isWhole, err := pointsOf(m)
		if err != nil {
			return err
		}
		points = append(points, more...)
		if isWhole {
			break
		}
	}
	return png.Encode(out, draw(points))
}

// pointsOf returns the points of a message, and whether they are a picture on their own.
func pointsOf(m bag.Message) (points []point, isWhole bool, err error) {
	switch m.Channel.Type {
	case "geometry_msgs/msg/PoseStamped":
		var p pose
		err := m.Unmarshal(&p)
		return []point{p.Pose.Position}, false, err
	case "nav_msgs/msg/Odometry":
		var o odometry
		err := m.Unmarshal(&o)
		return []point{o.Pose.Pose.Position}, false, err
	case "sensor_msgs/msg/LaserScan":
		var s scan
		err := m.Unmarshal(&s)
		for i, r := range s.Ranges {
			if sin, cos := math.Sincos(s.AngleMin + float64(i)*s.AngleIncrement); r >= s.RangeMin && r <= s.RangeMax {
				points = append(points, point{r * cos, r * sin})
			}
		}
		return points, true, err
	case "sensor_msgs/msg/PointCloud2":
		var cloud sensor_msgs.PointCloud2
		if err := m.Unmarshal(&cloud); err != nil {
			return nil, false, err
		}
		points, err := cloud.Points[point]()
		return points, true, err
	}
	return nil, false, fmt.Errorf("cannot draw a %q", m.Channel.Type)
}

const size, margin = 800, 20

// draw fits the points into a square, with x to the right and y up.
func draw(points []point) image.Image {
	points = slices.DeleteFunc(points, func(p point) bool { return math.IsNaN(p.X+p.Y) || math.IsInf(p.X+p.Y, 0) })
	low, high := point{math.Inf(1), math.Inf(1)}, point{math.Inf(-1), math.Inf(-1)}
	for _, p := range points {
		low, high = point{min(low.X, p.X), min(low.Y, p.Y)}, point{max(high.X, p.X), max(high.Y, p.Y)}
	}
	scale := (size - 2*margin) / max(high.X-low.X, high.Y-low.Y, 1e-3)
	img := image.NewPaletted(image.Rect(0, 0, size, size), color.Palette{color.White, color.RGBA{0x10, 0x40, 0xa0, 0xff}})
	for _, p := range points {
		x, y := size/2+int((p.X-(low.X+high.X)/2)*scale), size/2-int((p.Y-(low.Y+high.Y)/2)*scale)
		for i := range 9 {
			img.SetColorIndex(x+i%3-1, y+i/3-1, 1)
		}
	}
	return img
}
