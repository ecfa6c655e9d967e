package cdr_test

import (
	"os"
	"syscall"
	"testing"

	"github.com/cdr/cdr/ros2/sensor_msgs"
	"github.com/cdr/cdr/ros2/std_msgs"
)

// The time cannot depend on the points if their memory faults when it is touched.
func TestForWriterLeavesACloudsPointsUntouched(t *testing.T) {
	page := os.Getpagesize()
	payload := cloudPayload(t, 64*page)
	mapped, err := syscall.Mmap(-1, 0, len(payload), syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = syscall.Munmap(mapped) })
	copy(mapped, payload)
	if err := syscall.Mprotect(mapped[page:64*page], syscall.PROT_NONE); err != nil {
		t.Fatal(err)
	}
	var got cloudHeader
	if err := forWriter[cloudHeader](t, typeOfWriter[sensor_msgs.PointCloud2](t)).Unmarshal(mapped, &got); err != nil {
		t.Fatal(err)
	}
	if d := diff(cloudHeader{std_msgs.Header{FrameID: "lidar"}, 7, true}, got); d != "" {
		t.Errorf("(-want +got):\n%s", d)
	}
}
