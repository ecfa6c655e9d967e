// Command workspace uses the Go packages that were generated from the ROS 2 workspace in src.
package main

//go:generate go run github.com/cdr/cdr/cmd/cdr gen src --output-dir msgs --import-path github.com/cdr/cdr/examples/workspace/msgs

import (
	"fmt"
	"log"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/examples/workspace/msgs/rover_msgs"
)

func main() {
	drive := rover_msgs.NewDrive() // with the definition's defaults
	drive.Header.FrameID = "base_link"
	drive.Mode = rover_msgs.DriveMoving
	drive.Wheels = []rover_msgs.Wheel{{Name: "left", Speed: 3}, {Name: "right", Speed: 3.5}}
	payload, err := cdr.Marshal(&drive)
	if err != nil {
		log.Fatal(err)
	}

	var received rover_msgs.Drive
	if err := cdr.Unmarshal(payload, &received); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d bytes, limit %v m/s\n", len(payload), received.SpeedLimit)
	for _, wheel := range received.Wheels {
		fmt.Println(wheel.Name, wheel.Speed)
	}
}
