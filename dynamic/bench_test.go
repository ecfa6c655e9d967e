package dynamic_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/dynamic"
	"github.com/cdr/cdr/ros2/diagnostic_msgs"
	"github.com/cdr/cdr/ros2/nav_msgs"
	"github.com/cdr/cdr/ros2/rcl_interfaces"
	"github.com/cdr/cdr/ros2/sensor_msgs"
	"github.com/cdr/cdr/ros2/visualization_msgs"
)

// fill gives v random content, with the given length for every sequence.
func fill(r *rand.Rand, v reflect.Value, length int) {
	switch {
	case !v.CanSet():
	case v.CanFloat():
		v.SetFloat(10 * r.NormFloat64())
	case v.CanInt():
		v.SetInt(r.Int64N(1 << 30))
	case v.CanUint():
		v.SetUint(r.Uint64N(1e9))
	case v.Kind() == reflect.String:
		v.SetString(fmt.Sprint("link_", r.Uint64()>>r.IntN(64)))
	case v.Kind() == reflect.Struct:
		for _, field := range v.Fields() {
			fill(r, field, length)
		}
	case v.Kind() == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), length, length))
		fallthrough
	case v.Kind() == reflect.Array:
		for i := range v.Len() {
			fill(r, v.Index(i), length)
		}
	}
}

func BenchmarkMessages(b *testing.B) {
	benchmarkMessage[sensor_msgs.Imu](b, 0)
	benchmarkMessage[sensor_msgs.JointState](b, 12)
	benchmarkMessage[sensor_msgs.LaserScan](b, 1080)
	benchmarkMessage[sensor_msgs.Image](b, 1<<16)
	benchmarkMessage[nav_msgs.Path](b, 1000)
	benchmarkMessage[rcl_interfaces.Log](b, 0)
	benchmarkMessage[diagnostic_msgs.DiagnosticArray](b, 12)
	benchmarkMessage[visualization_msgs.MarkerArray](b, 5)
}

func benchmarkMessage[T any](b *testing.B, length int) {
	const rotation = 16
	codec := must(dynamic.New(must(cdr.TypeFor[T]())))
	r := rand.New(rand.NewPCG(1, 2))
	var payloads, texts [rotation][]byte
	for i := range payloads {
		var message T
		fill(r, reflect.ValueOf(&message).Elem(), length)
		payloads[i] = must(cdr.Marshal(&message))
		texts[i] = must(codec.AppendJSON(nil, payloads[i]))
	}
	run := func(name string, step func(i int) error) {
		b.Run(reflect.TypeFor[T]().Name()+"/"+name, func(b *testing.B) {
			b.ReportAllocs()
			b.SetBytes(int64(len(payloads[0])))
			for i := 0; b.Loop(); i++ {
				if err := step(i % rotation); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
	var (
		message T
		value   dynamic.Value
		out     []byte
	)
	run("struct", func(i int) error { return cdr.Unmarshal(payloads[i], &message) })
	run("dynamic", func(i int) error { return codec.Unmarshal(payloads[i], &value) })
	run("toJSON", func(i int) (err error) { out, err = codec.AppendJSON(out[:0], payloads[i]); return err })
	run("fromJSON", func(i int) (err error) { out, err = codec.AppendPayload(out[:0], texts[i]); return err })
}
