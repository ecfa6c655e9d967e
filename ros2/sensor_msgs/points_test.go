package sensor_msgs_test

import (
	"encoding/binary"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cdr/cdr/ros2/sensor_msgs"
)

func field(name string, offset uint32, datatype uint8, count uint32) sensor_msgs.PointField {
	return sensor_msgs.PointField{Name: name, Offset: offset, Datatype: datatype, Count: count}
}

// lidarCloud has the 32-byte points of PCL's PointXYZI with a ring, whose gaps are not zero.
// Point i is at (i, 2i, 3i), with the intensity -i and the ring i.
func lidarCloud(width, height, rowPadding int, isBigEndian bool) *sensor_msgs.PointCloud2 {
	const step, float = 32, sensor_msgs.PointFieldFloat32
	var order binary.ByteOrder = binary.LittleEndian
	if isBigEndian {
		order = binary.BigEndian
	}
	rowStep := width*step + rowPadding
	m := &sensor_msgs.PointCloud2{
		Height: uint32(height), Width: uint32(width), PointStep: step, RowStep: uint32(rowStep), IsBigendian: isBigEndian,
		Data: []byte(strings.Repeat("\xee", height*rowStep)),
		Fields: []sensor_msgs.PointField{
			field("ring", 21, sensor_msgs.PointFieldUint16, 1), field("intensity", 16, float, 0),
			field("x", 0, float, 1), field("y", 4, float, 1), field("z", 8, float, 1),
		},
	}
	for i := range width * height {
		point := m.Data[i/width*rowStep+i%width*step:]
		for offset, factor := range [17]int{0: 1, 4: 2, 8: 3, 16: -1} {
			if factor != 0 {
				order.PutUint32(point[offset:], math.Float32bits(float32(factor*i)))
			}
		}
		order.PutUint16(point[21:], uint16(i))
	}
	return m
}

type xyz struct{ X, Y, Z float32 }

func TestPoints(t *testing.T) {
	type mixed struct {
		Ring      uint32
		Z         float64
		Intensity float32
		Time      float32 `cdr:"default=7"`
	}
	for name, m := range map[string]*sensor_msgs.PointCloud2{
		"one point":   lidarCloud(1, 1, 0, false),
		"blocks":      lidarCloud(100, 2, 0, false),
		"padded rows": lidarCloud(70, 3, 5, false),
		"big endian":  lidarCloud(70, 1, 0, true),
	} {
		want := []mixed{{Ring: 99}}
		for i := range int(m.Width * m.Height) {
			want = append(want, mixed{uint32(i), float64(3 * i), float32(-i), 7})
		}
		got, err := m.AppendPoints([]mixed{{Ring: 99}})
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v (-want +got):\n%s", name, err, diff)
		}
	}
}

func TestUnwantedFieldsMayBeOdd(t *testing.T) {
	m := lidarCloud(2, 1, 0, false)
	m.Fields = append(m.Fields, field("_", 12, 2, 4), field("_", 24, 2, 8), field("alias", 0, 7, 1), field("a b", 99, 42, 1))
	got, err := m.Points[xyz]()
	if diff := cmp.Diff([]xyz{{}, {1, 2, 3}}, got); err != nil || diff != "" {
		t.Errorf("%v (-want +got):\n%s", err, diff)
	}
}

func TestBadClouds(t *testing.T) {
	for want, spoil := range map[string]func(*sensor_msgs.PointCloud2){
		"too few for":         func(m *sensor_msgs.PointCloud2) { m.Height = 1<<32 - 1 },
		"point step is 0":     func(m *sensor_msgs.PointCloud2) { m.PointStep = 0 },
		`"z" ends past`:       func(m *sensor_msgs.PointCloud2) { m.Fields[4].Offset = 30 },
		`"z" overlaps`:        func(m *sensor_msgs.PointCloud2) { m.Fields[4].Offset = 6 },
		"unknown datatype 12": func(m *sensor_msgs.PointCloud2) { m.Fields[4].Datatype = 12 },
		"no member z":         func(m *sensor_msgs.PointCloud2) { m.Fields[4].Name = "zz" },
	} {
		m := lidarCloud(3, 1, 0, false)
		spoil(m)
		if _, err := m.Points[xyz](); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if _, err := lidarCloud(400, 1, 0, false).Points[struct{ Ring uint8 }](); err == nil || !strings.Contains(err.Error(), "point 256") {
		t.Errorf("a ring that does not fit: got %v", err)
	}
}

func TestSetPoints(t *testing.T) {
	type point struct {
		X      float32
		_      [3]byte
		Ring   uint8
		Normal [2]int16
	}
	points, data := make([]point, 130), ""
	for i := range points {
		points[i] = point{X: 1, Ring: uint8(i), Normal: [2]int16{-2, 3}}
		data += "\x00\x00\x80\x3f\x00\x00\x00" + string([]byte{byte(i)}) + "\xfe\xff\x03\x00"
	}
	for _, shape := range []struct{ given, height uint32 }{{10, 10}, {3, 1}} {
		got := sensor_msgs.PointCloud2{Height: shape.given, Width: 13}
		want := sensor_msgs.PointCloud2{
			Height: shape.height, Width: 130 / shape.height, PointStep: 12, RowStep: 130 / shape.height * 12, Data: []byte(data),
			Fields: []sensor_msgs.PointField{field("x", 0, 7, 1), field("ring", 7, 2, 1), field("normal", 8, 3, 2)},
		}
		if err := got.SetPoints(points); err != nil || !cmp.Equal(want, got) {
			t.Errorf("%v (-want +got):\n%s", err, cmp.Diff(want, got))
		}
		if back, err := got.Points[point](); err != nil || !cmp.Equal(points, back) {
			t.Errorf("reading them back: %v", err)
		}
	}
	if err := new(sensor_msgs.PointCloud2).SetPoints([]struct{ Label string }{}); err == nil {
		t.Error("a string is taken as a field")
	}
}

func ExamplePointCloud2_Points() {
	type point struct{ X, Y, Z, Intensity float32 }
	var cloud sensor_msgs.PointCloud2
	if err := cloud.SetPoints([]point{{1, 2, 3, 40}, {5, 6, 7, 80}}); err != nil {
		panic(err)
	}
	fmt.Println(cloud.Points[struct{ Intensity, Z float64 }]())
	// Output: [{40 3} {80 7}] <nil>
}

func BenchmarkPoints(b *testing.B) {
	m := lidarCloud(1024, 64, 0, false)
	var points []xyz
	b.SetBytes(int64(len(m.Data)))
	for b.Loop() {
		points, _ = m.AppendPoints(points[:0])
	}
}
