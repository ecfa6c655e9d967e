// Package ros2 finds the standard messages of ROS 2 Jazzy by name. The types
// themselves are in its subpackages, one for each ROS package; a program that
// knows its types imports only those.
package ros2

//go:generate go run ../internal/generate

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/cdr/cdr/rosmsg"
)

// New returns a pointer to a message with its default values, ready for
// cdr.Unmarshal, or false if name is not a standard type. The name is spelled
// "sensor_msgs/msg/Imu", or in any other way that package rosmsg reads.
func New(name string) (any, bool) {
	scoped, err := rosmsg.ScopedName(name)
	if err != nil || constructors[scoped] == nil {
		return nil, false
	}
	return constructors[scoped](), true
}

// Lookup returns the struct type that [New] makes.
func Lookup(name string) (reflect.Type, bool) {
	message, ok := New(name)
	if !ok {
		return nil, false
	}
	return reflect.TypeOf(message).Elem(), true
}

// Names returns the name of every standard type, as "pkg/msg/Name", sorted.
func Names() []string {
	names := slices.Collect(maps.Keys(constructors))
	for i, name := range names {
		names[i] = strings.ReplaceAll(name, "::", "/")
	}
	slices.Sort(names)
	return names
}
