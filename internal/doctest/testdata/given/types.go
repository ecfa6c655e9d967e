package given

import v1 "github.com/cdr/cdr/ros2/lifecycle_msgs"

type State struct{ ID uint8 }

var (
	deployed, current *xtypes.Type
	announced         []byte
	objects           []xtypes.TypeObject
)
