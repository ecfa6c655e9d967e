package dynamic_test

import (
	"fmt"
	"log"
	"os"

	"github.com/cdr/cdr/dynamic"
)

func ExampleForRecord() {
	codec, err := dynamic.ForRecord("robot/msg/Battery", "ros2msg", "string id\nfloat32[] cells")
	if err != nil {
		log.Fatal(err)
	}
	payload := []byte("\x00\x01\x00\x00\x04\x00\x00\x00aft\x00\x01\x00\x00\x00\xcd\xcc\x6c\x40")
	text, err := codec.AppendJSON(nil, payload)
	fmt.Println(string(text), err)

	value, err := codec.Decode(payload)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(dynamic.Get[float32](value, "cells[0]"))
	// Output:
	// {"id":"aft","cells":[3.7]} <nil>
	// 3.7 <nil>
}

func ExampleValue_Set() {
	codec, err := dynamic.ForRecord("robot/msg/Limit", "ros2msg", "uint8 joint\nint16 torque 100")
	if err != nil {
		log.Fatal(err)
	}
	value, err := codec.NewValue()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(value.Set("joint", 300))
	fmt.Println(value.Set("joint", 3), value)
	payload, err := codec.Marshal(value)
	fmt.Printf("%x %v\n", payload, err)
	// Output:
	// cdr: set joint: 300 is out of range for uint8
	// <nil> {"joint":3,"torque":100}
	// 0001000003006400 <nil>
}

func ExampleCodec_WriteExplanation() {
	codec, err := dynamic.ForRecord("robot/msg/Limit", "ros2msg", "uint8 joint\nint16 torque")
	if err != nil {
		log.Fatal(err)
	}
	if err := codec.WriteExplanation(os.Stdout, []byte{0, 1, 0, 0, 3, 0, 100, 0}, false); err != nil {
		log.Fatal(err)
	}
	// Output:
	//      0  00 01 00 00              (header: XCDR1, little endian)
	//      4  03                       joint = 3  uint8
	//      5  00                       (padding)
	//      6  64 00                    torque = 100  int16
}
