package main

import (
	"bytes"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/pprof"
	"syscall"
	"time"

	"github.com/cdr/cdr/bag"
	"github.com/cdr/cdr/bag/echo"
	"github.com/cdr/cdr/ros2/rcl_interfaces"
	"github.com/cdr/cdr/ros2/sensor_msgs"
	"github.com/cdr/cdr/ros2/tf2_msgs"
)

// A scan sums the sizes of the payloads, and a decoding the nanoseconds of the stamps.
var jobs = map[string]func(*bag.Bag, *result) error{
	"scan":   func(b *bag.Bag, r *result) error { return scan(b, r) },
	"borrow": func(b *bag.Bag, r *result) error { return scan(b, r, bag.Borrow()) },
	"decode": func(b *bag.Bag, r *result) error { return decode(b, r, false) },
	"reuse":  func(b *bag.Bag, r *result) error { return decode(b, r, true) },
	"json":   func(b *bag.Bag, r *result) error { return echo.Print(lineCounter{r}, b, echo.Options{}) },
}

func runJob(out io.Writer, name, path, profile string) error {
	if jobs[name] == nil {
		return fmt.Errorf("there is no job %q", name)
	}
	if profile != "" {
		file, err := os.Create(profile)
		if err != nil {
			return err
		}
		if err := pprof.StartCPUProfile(file); err != nil {
			return err
		}
		defer pprof.StopCPUProfile()
	}
	var r result
	start, startCPU := time.Now(), cpuSeconds()
	b, err := bag.Open(path)
	if err != nil {
		return err
	}
	if err := errors.Join(jobs[name](b, &r), b.Close()); err != nil {
		return err
	}
	r.Wall, r.CPU, r.Peak = time.Since(start).Seconds(), cpuSeconds()-startCPU, peakMemory()
	return json.MarshalWrite(out, r)
}

func cpuSeconds() float64 {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // only bad arguments fail
	return float64(usage.Utime.Nano()+usage.Stime.Nano()) / 1e9
}

// peakMemory returns 0 except on Linux. The figure of getrusage would include the parent's.
func peakMemory() float64 {
	status, _ := os.ReadFile("/proc/self/status")
	_, line, _ := bytes.Cut(status, []byte("VmHWM:"))
	var kibibytes float64
	_, _ = fmt.Sscan(string(line), &kibibytes)
	return 1024 * kibibytes
}

func scan(b *bag.Bag, r *result, filters ...bag.Filter) error {
	for m, err := range b.Messages(filters...) {
		if err != nil {
			return err
		}
		r.Messages++
		r.Sum += int64(len(m.Data))
	}
	return nil
}

// decoder returns a function that decodes a message as T, and returns its stamp's nanoseconds.
func decoder[T any](reuses bool, stamp func(*T) uint32) func(bag.Message) (uint32, error) {
	v := new(T)
	return func(m bag.Message) (uint32, error) {
		if !reuses {
			v = new(T)
		}
		if err := m.Unmarshal(v); err != nil {
			return 0, err
		}
		return stamp(v), nil
	}
}

func decode(b *bag.Bag, r *result, reuses bool) error {
	decoders := map[string]func(bag.Message) (uint32, error){
		"/imu":    decoder(reuses, func(m *sensor_msgs.Imu) uint32 { return m.Header.Stamp.Nanosec }),
		"/tf":     decoder(reuses, func(m *tf2_msgs.TFMessage) uint32 { return m.Transforms[0].Header.Stamp.Nanosec }),
		"/rosout": decoder(reuses, func(m *rcl_interfaces.Log) uint32 { return m.Stamp.Nanosec }),
		"/scan":   decoder(reuses, func(m *sensor_msgs.LaserScan) uint32 { return m.Header.Stamp.Nanosec }),
		"/points": decoder(reuses, func(m *sensor_msgs.PointCloud2) uint32 { return m.Header.Stamp.Nanosec }),
	}
	// Decoding copies what it keeps, so the payloads can be borrowed, as Bag.Read does.
	for m, err := range b.Messages(bag.Borrow()) {
		if err != nil {
			return err
		}
		nanoseconds, err := decoders[m.Topic](m)
		if err != nil {
			return err
		}
		r.Messages++
		r.Sum += int64(nanoseconds)
	}
	return nil
}

type lineCounter struct{ *result }

func (c lineCounter) Write(text []byte) (int, error) {
	c.Messages += int64(bytes.Count(text, []byte("\n")))
	return len(text), nil
}
