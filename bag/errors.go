package bag

import (
	"errors"
	"fmt"

	"github.com/cdr/cdr/bag/internal/fault"
)

// The causes of errors, for [errors.Is]. Others are [cdr.ErrLimit], the causes of a
// [cdr.Error] for a bad payload, and those of the file system.
var (
	// ErrFormat is a file or folder that is no ROS 2 recording.
	ErrFormat = fault.ErrFormat
	// ErrTruncated is a recording that is cut short, as when its recorder was killed.
	ErrTruncated = fault.ErrTruncated
	// ErrCorrupt is a part of a recording that fails its CRC or makes no sense.
	ErrCorrupt = fault.ErrCorrupt
	// ErrTopic is a topic that the recording does not have.
	ErrTopic = errors.New("no such topic")
	// ErrEncoding is an attempt to decode a channel whose messages are not CDR.
	ErrEncoding = errors.New("not CDR")
	// ErrDefinition is a channel whose type has no definition, or a bad one.
	ErrDefinition = errors.New("no usable definition")
)

// inFile says which file err is about, if there is one.
func inFile(name string, err error) error {
	switch {
	case err == nil:
		return nil
	case name == "":
		return fmt.Errorf("bag: %w", err)
	}
	return fmt.Errorf("bag: %q: %w", name, err)
}

// inTopic says which topic err is about, if there is one.
func inTopic(topic string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("bag: topic %q: %w", topic, err)
}
