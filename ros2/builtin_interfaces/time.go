// Package builtin_interfaces has ROS 2's Time and Duration. They are plain structs,
// so that any payload encodes back to the bytes that it came from.
package builtin_interfaces

import (
	"fmt"
	"math"
	"time"
)

// TimeOf returns t as a ROS 2 time, which reaches from December 1901 to January
// 2038. The zero time.Time gives the zero Time.
func TimeOf(t time.Time) (Time, error) {
	if t.IsZero() {
		return Time{}, nil
	}
	if sec := t.Unix(); sec < math.MinInt32 || sec > math.MaxInt32 {
		return Time{}, fmt.Errorf("time %v does not fit the 32-bit seconds of ROS 2", t)
	}
	return Time{Sec: int32(t.Unix()), Nanosec: uint32(t.Nanosecond())}, nil
}

// AsTime returns t in UTC. The zero Time is the start of 1970, where simulated clocks
// start; to test for an unset stamp, compare it with Time{}.
func (t Time) AsTime() time.Time {
	return time.Unix(int64(t.Sec), int64(t.Nanosec)).UTC()
}

// DurationOf returns d as a ROS 2 duration, which reaches 68 years either way.
// Nanosec is never negative: -1.5 s is -2 s plus 500,000,000 ns.
func DurationOf(d time.Duration) (Duration, error) {
	t, err := TimeOf(time.Unix(0, int64(d)))
	if err != nil {
		return Duration{}, fmt.Errorf("duration %v does not fit the 32-bit seconds of ROS 2", d)
	}
	return Duration{Sec: t.Sec, Nanosec: t.Nanosec}, nil
}

// AsDuration returns d as a time.Duration, which holds every value.
func (d Duration) AsDuration() time.Duration {
	return time.Duration(d.Sec)*time.Second + time.Duration(d.Nanosec)
}
