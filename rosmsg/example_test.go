package rosmsg_test

import (
	"fmt"
	"log"

	"github.com/cdr/cdr/rosmsg"
)

func ExampleParse() {
	schema, err := rosmsg.Parse("robot/msg/Scan", []byte("std_msgs/Header header\nfloat32[<=360] ranges # metres"))
	if err != nil {
		log.Fatal(err)
	}
	for _, m := range schema.Root.Members {
		fmt.Println(m.Name, m.Type)
	}
	// Output:
	// header std_msgs::msg::Header
	// ranges sequence<float, 360>
}

func ExampleHash() {
	schema, err := rosmsg.Parse("example_interfaces/srv/AddTwoInts", []byte("int64 a\nint64 b\n---\nint64 sum"))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(rosmsg.Hash(schema.Root))
	// Output: RIHS01_e118de6bf5eeb66a2491b5bda11202e7b68f198d6f67922cf30364858239c81a <nil>
}

func ExampleFormat() {
	header, err := rosmsg.Standard("std_msgs/msg/Header")
	if err != nil {
		log.Fatal(err)
	}
	text, err := rosmsg.Format(header)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(text)
	// Output:
	// builtin_interfaces/Time stamp
	// string frame_id
	// ================================================================================
	// MSG: builtin_interfaces/Time
	// int32 sec
	// uint32 nanosec
}
