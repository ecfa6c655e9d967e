package workload

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/ros2/std_msgs"
)

// source draws the parts of messages.
type source struct{ *rand.Rand }

// noise returns a T whose numbers and booleans are random. Its strings and
// sequences are empty.
func noise[T any](s source) T {
	var v T
	s.fill(reflect.ValueOf(&v).Elem())
	return v
}

func (s source) fill(v reflect.Value) {
	switch {
	case !v.CanSet():
	case v.CanInt():
		v.SetInt(s.Int64())
	case v.CanUint():
		v.SetUint(s.Uint64())
	case v.CanFloat():
		v.SetFloat(10 * s.NormFloat64())
	case v.Kind() == reflect.Bool:
		v.SetBool(s.chance(0.5))
	case v.Kind() == reflect.Array:
		for i := range v.Len() {
			s.fill(v.Index(i))
		}
	case v.Kind() == reflect.Struct:
		for i := range v.NumField() {
			s.fill(v.Field(i))
		}
	}
}

func exactly[T any](n int, element func(i int) T) []T {
	all := make([]T, n)
	for i := range all {
		all[i] = element(i)
	}
	return all
}

// some returns from least to most elements.
func some[T any](s source, least, most int, element func(source) T) []T {
	return exactly(s.between(least, most), func(int) T { return element(s) })
}

// noises returns n results of noise.
func noises[T any](s source, n int) []T { return some(s, n, n, noise[T]) }

func pick[T any](s source, choices ...T) T { return choices[s.IntN(len(choices))] }

// maybe returns v, present two times in three.
func maybe[T any](s source, v T) cdr.Optional[T] {
	if s.chance(2.0 / 3) {
		return cdr.Some(v)
	}
	return cdr.Optional[T]{}
}

func (s source) between(least, most int) int { return least + s.IntN(most-least+1) }

func (s source) chance(p float64) bool { return s.Float64() < p }

func (s source) header(frame string) std_msgs.Header {
	h := noise[std_msgs.Header](s)
	h.FrameID = frame
	return h
}

var vocabulary = strings.Fields(`
	arm base battery camera controller costmap current depth driver encoder error
	filter footprint frequency front global goal gripper id imu inflation joint
	laser left lidar limit local localization map max min motor navigation obstacle
	odom path planner pose radius range rate rear recovery right sensor server state
	status temperature threshold timeout tolerance transform velocity voltage wheel`)

func (s source) word() string { return pick(s, vocabulary...) }

func (s source) words(least, most int, separator string) string {
	return strings.Join(some(s, least, most, source.word), separator)
}

// identifier returns a name such as wheel_encoder.
func (s source) identifier() string { return s.words(1, 3, "_") }

// reading returns a value as a driver prints it.
func (s source) reading() string {
	return pick(s, fmt.Sprint(s.IntN(5000)), fmt.Sprintf("%.*f", s.between(1, 6), 100*s.Float64()),
		pick(s, "True", "False", "OK"), s.identifier())
}

func (s source) sentence() string { return s.words(2, 14, " ") + ": " + s.reading() }

// frame returns a frame of one of a few robots, as on a topic that they share.
func (s source) frame(name string) string {
	return pick(s, "", "robot1/", "robot2/", "forklift_07/") + name
}

func (s source) bytes(n int) []byte { return exactly(n, func(int) byte { return byte(s.Uint32()) }) }
