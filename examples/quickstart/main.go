// Command quickstart encodes a ROS 2 sensor_msgs/Temperature and decodes it again.
package main

import (
	"fmt"
	"log"
	"time"

	"github.com/cdr/cdr"
)

// Header is std_msgs/Header.
type Header struct {
	Stamp   time.Time
	FrameID string
}

// Temperature is sensor_msgs/Temperature.
type Temperature struct {
	Header   Header
	Celsius  float64 `cdr:"name=temperature"`
	Variance float64
}

func main() {
	payload, err := cdr.Marshal(Temperature{Header{time.Unix(1_700_000_000, 0), "cpu"}, 41.5, 0.25})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d bytes: %x\n", len(payload), payload)

	var reading Temperature
	if err := cdr.Unmarshal(payload, &reading); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%+v\n", reading)

	fmt.Println(cdr.Unmarshal(payload[:17], &reading))
}
