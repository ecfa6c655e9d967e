// Command zenohkey prints the key expressions under which a Zenoh client reaches a
// topic and a service of ROS 2 nodes that run rmw_zenoh.
package main

import (
	"errors"
	"fmt"
	"log"
	"strings"

	"github.com/cdr/cdr"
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

func printKey(domain int, name string, t *xtypes.Type) {
	ddsName, nameErr := rosmsg.DDSName(t)
	hash, hashErr := rosmsg.Hash(t)
	if err := errors.Join(nameErr, hashErr); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d/%s/%s/%s\n", domain, strings.Trim(name, "/"), ddsName, hash)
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
}
