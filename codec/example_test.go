package codec_test

import (
	"fmt"
	"log"

	"github.com/cdr/cdr/codec"
)

func ExampleFor() {
	type Status struct {
		_    struct{} `cdr:"name=robot/msg/Status"`
		Text string
	}
	c, err := codec.For[Status]()
	if err != nil {
		log.Fatal(err)
	}
	payload, err := c.Marshal(&Status{Text: "ok"})
	fmt.Printf("%v %s %x %v\n", c.Family(), c.TypeName(), payload, err)
	// Output: CDR robot::msg::dds_::Status_ 00010000030000006f6b00 <nil>
}

func ExampleCodec_MarshalLoan() {
	c, err := codec.For[string]()
	if err != nil {
		log.Fatal(err)
	}
	var transport [8]byte
	payload, err := c.MarshalLoan(new("hello"), func(size int) ([]byte, error) { return transport[:size], nil })
	fmt.Printf("%d %q %v\n", len(payload), transport, err)
	// Output: 5 "hello\x00\x00\x00" <nil>
}
