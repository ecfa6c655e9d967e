// Command call serves a function in one process and calls it from another:
//
//	go run ./examples/call serve
//	go run ./examples/call 3 4
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"math"
	"os"
	"os/signal"
	"strconv"
	"time"

	"github.com/cdr/cdr/ipc"
)

const name = "example_polar"

type Point struct{ X, Y float64 }

type Polar struct{ Range, Bearing float64 }

func toPolar(_ context.Context, p *Point, result *Polar) error {
	if *p == (Point{}) {
		return errors.New("the origin has no bearing")
	}
	*result = Polar{math.Hypot(p.X, p.Y), math.Atan2(p.Y, p.X)}
	return nil
}

func main() {
	log.SetFlags(0)
	if err := run(os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

func run(args []string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	switch {
	case len(args) == 1 && args[0] == "serve":
		return ipc.Serve(ctx, name, toPolar)
	case len(args) == 2:
		x, errX := strconv.ParseFloat(args[0], 64)
		y, errY := strconv.ParseFloat(args[1], 64)
		if err := errors.Join(errX, errY); err != nil {
			return err
		}
		return call(ctx, Point{x, y})
	}
	return errors.New("usage: call serve | call X Y")
}

func call(ctx context.Context, p Point) error {
	polar, err := ipc.OpenCaller[Point, Polar](name)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	var result Polar
	err = polar.Call(ctx, &p, &result)
	if err == nil {
		fmt.Printf("range %g, bearing %.3f rad\n", result.Range, result.Bearing)
	}
	return errors.Join(err, polar.Close())
}
