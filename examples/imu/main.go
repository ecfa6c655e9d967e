// Command imu shares IMU samples between processes through a variable. Start both
// sides, in either order, and stop them with Ctrl-C:
//
//	go run ./examples/imu write
//	go run ./examples/imu read
package main

import (
	"context"
	"fmt"
	"log"
	"math"
	"os"
	"os/signal"
	"time"

	"github.com/cdr/cdr/ipc"
)

// Sample is, to a C peer,
//
//	struct __attribute__((packed)) sample { uint32_t serial; float gyro[3], accel[3]; };
type Sample struct {
	Serial      uint32
	Gyro, Accel [3]float32
}

var sides = map[string]func(context.Context, *ipc.Variable[Sample]) error{"write": write, "read": read}

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 || sides[os.Args[1]] == nil {
		log.Fatal("usage: imu write|read")
	}
	imu, err := ipc.OpenVariable[Sample]("example_imu")
	if err != nil {
		log.Fatal(err)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if err := sides[os.Args[1]](ctx, imu); ctx.Err() == nil {
		log.Fatal(err)
	}
}

func write(ctx context.Context, imu *ipc.Variable[Sample]) error {
	s := Sample{Accel: [3]float32{0, 0, 9.81}}
	for tick := time.Tick(100 * time.Millisecond); ctx.Err() == nil; <-tick {
		s.Serial++
		s.Gyro[2] = float32(math.Sin(float64(s.Serial) / 10))
		if err := imu.Write(&s); err != nil {
			return err
		}
	}
	return nil
}

func read(ctx context.Context, imu *ipc.Variable[Sample]) (err error) {
	var s Sample
	var stamp ipc.Stamp
	for {
		stamp, err = imu.Wait(ctx, stamp, &s)
		if err != nil {
			return err
		}
		fmt.Printf("sample %d: gyro %.2f, accel %.2f, %v old\n", s.Serial, s.Gyro, s.Accel, stamp.Age())
	}
}
