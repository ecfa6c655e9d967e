package ipc_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"time"

	"github.com/cdr/cdr/codec"
	"github.com/cdr/cdr/ipc"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func ExampleOpenVariable() {
	type Pose struct{ X, Y, Heading float32 }
	name := fmt.Sprint("pose-", os.Getpid())
	pose, err := ipc.OpenVariable[Pose](name)
	check(err)

	var p Pose
	check(pose.Write(&Pose{X: 1, Y: 2}))
	check(pose.Read(&p)) // usually in another process
	fmt.Println(p)

	check(pose.Close())
	check(ipc.RemoveVariable(name))
	// Output: {1 2 0}
}

func ExampleWithCodec() {
	text, err := codec.For[string]()
	check(err)
	name := fmt.Sprint("mode-", os.Getpid())
	mode, err := ipc.OpenVariable[string](name, ipc.WithCodec(text), ipc.Capacity(64))
	check(err)

	var m string
	check(mode.Write(new("docking")))
	_, err = mode.Wait(context.Background(), 0, &m)
	fmt.Println(m, err)

	check(mode.Close())
	check(ipc.RemoveVariable(name))
	// Output: docking <nil>
}

func ExampleServe() {
	dir, err := os.MkdirTemp("", "functions")
	check(err)
	ctx, stop := context.WithTimeout(context.Background(), time.Minute)
	served := make(chan error)
	go func() { // usually in another process
		served <- ipc.Serve(ctx, "add", func(_ context.Context, terms *[2]int32, sum *int32) error {
			*sum = terms[0] + terms[1]
			return nil
		}, ipc.Dir(dir))
	}()

	add, err := ipc.OpenCaller[[2]int32, int32]("add", ipc.Dir(dir))
	check(err)
	var sum int32
	check(add.Call(ctx, &[2]int32{2, 3}, &sum))
	fmt.Println(sum)

	stop()
	check(<-served)
	check(add.Close())
	check(os.RemoveAll(dir))
	// Output: 5
}
