// Command serializers sends one reading through one generic function, and changes the
// serializer by changing nothing but the type.
package main

import (
	"errors"
	"fmt"
	"log"

	"google.golang.org/protobuf/types/known/wrapperspb"

	"github.com/cdr/cdr/codec"
)

type Plain struct{ Celsius float32 }

// SerializedType is the name that a C++ peer has for the type.
func (Plain) SerializedType() string { return "demo::Plain" }

type Tagged struct {
	_       struct{} `cdr:"name=demo/msg/Temperature"`
	Celsius float32
}

// publish is all that a transport needs: it knows none of the serializers.
func publish[T any](message T) error {
	c, err := codec.For[T]()
	if err != nil {
		return err
	}
	var memory [64]byte // stands for the transport's own
	payload, err := c.MarshalLoan(&message, func(size int) ([]byte, error) {
		if size > len(memory) {
			return nil, errors.New("message too large")
		}
		return memory[:size], nil
	})
	if err == nil {
		fmt.Printf("%-13v %-30s %x\n", c.Family(), c.TypeName(), payload)
	}
	return err
}

func main() {
	if err := errors.Join(
		publish(Plain{21.5}),
		publish(Tagged{Celsius: 21.5}),
		publish(wrapperspb.Float(21.5)),
		publish("21.5"),
	); err != nil {
		log.Fatal(err)
	}
}
