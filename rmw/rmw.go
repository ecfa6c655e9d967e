// Package rmw has what the middlewares of ROS 2 put around a message: the names of topics in
// DDS, the request header of rmw_cyclonedds, and the key expression and attachment of rmw_zenoh.
// It has no transport; see docs/live.md.
package rmw

import (
	"fmt"
	"regexp"
	"strings"
)

// Call is a request or a response as rmw_cyclonedds sends it, for cdr.Marshal and
// cdr.Unmarshal. A response repeats the first two fields of its request, and reaches every
// client of the service.
type Call[T any] struct {
	ClientID       uint64
	SequenceNumber int64
	Message        T
}

// Topic returns the DDS topic of a ROS 2 topic: "/chatter" is "rt/chatter". The name of its
// type is rosmsg.DDSName.
func Topic(name string) (string, error) {
	path, err := pathOf(name)
	if err != nil {
		return "", err
	}
	return "rt/" + path, nil
}

// ServiceTopics returns the two DDS topics of a ROS 2 service.
func ServiceTopics(name string) (requests, responses string, err error) {
	path, err := pathOf(name)
	if err != nil {
		return "", "", err
	}
	return "rq/" + path + "Request", "rr/" + path + "Reply", nil
}

var resolvedName = regexp.MustCompile(`^(/[A-Za-z_]\w*)+$`)

// pathOf returns a name without its first slash. One that has none is in the root namespace.
func pathOf(name string) (string, error) {
	path := strings.TrimPrefix(name, "/")
	if !resolvedName.MatchString("/" + path) {
		return "", fmt.Errorf("rmw: %q is not the full name of a ROS 2 topic or service, such as /robot/cmd_vel", name)
	}
	return path, nil
}
