// Command zenohkey prints the key expressions under which a Zenoh client reaches a
// topic and a service of ROS 2 nodes that run rmw_zenoh, and the attachment
// that goes with each message.
package main

import (
	"fmt"
	"log"
	"time"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/rmw"
	"github.com/cdr/cdr/ros2/std_msgs"
	"github.com/cdr/cdr/rosmsg"
	"github.com/cdr/cdr/xtypes"
)

// AddRequest is the request of a service that no standard package has.
type AddRequest struct {
	_    struct{} `cdr:"name=example_interfaces/srv/AddTwoInts_Request"`
	A, B int64
}

// AddResponse answers an AddRequest.
type AddResponse struct {
	_   struct{} `cdr:"name=example_interfaces/srv/AddTwoInts_Response"`
	Sum int64
}

func printKey(domain uint32, name string, t *xtypes.Type) {
	key, err := rmw.ZenohKey(domain, name, t)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(key)
}

func typeFor[T any]() *xtypes.Type {
	t, err := cdr.TypeFor[T]()
	if err != nil {
		log.Fatal(err)
	}
	return t
}

func main() {
	const domain = 0 // ROS_DOMAIN_ID
	printKey(domain, "/chatter", typeFor[std_msgs.String]())

	service, err := rosmsg.Service(typeFor[AddRequest](), typeFor[AddResponse]())
	if err != nil {
		log.Fatal(err)
	}
	printKey(domain, "/add_two_ints", service)

	// A real sender gives time.Now(), and a Source that is its own.
	attachment, err := rmw.Attachment{SequenceNumber: 1, Time: time.Unix(1, 0), Source: [16]byte{0xab}}.MarshalBinary()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%x\n", attachment)
}
