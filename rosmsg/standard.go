package rosmsg

import (
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/cdr/cdr/xtypes"
)

// standardFiles holds the interfaces of ROS 2 Jazzy, a package to a file.
//
//go:embed standard/*.msg
var standardFiles embed.FS

var standardMessages = sync.OnceValue(func() map[typeName]*message {
	r := newResolver(nil)
	for _, path := range must(fs.Glob(standardFiles, "standard/*.msg")) {
		sections := must(splitSections(path, string(must(standardFiles.ReadFile(path)))))
		must(r.addHeaded(sections[1:]))
	}
	return r.messages
})

var standardTypes = sync.OnceValue(func() *resolver {
	r := newResolver(nil)
	byName := func(a, b typeName) int { return strings.Compare(a.String(), b.String()) }
	for _, name := range slices.SortedFunc(maps.Keys(standardMessages()), byName) {
		must(r.build(name, standardMessages()[name], 1))
	}
	return r
})

// must is for the embedded definitions, which no input can change.
func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// Standard returns a standard type of ROS 2 Jazzy, such as "sensor_msgs/msg/Imu"
// or "std_srvs/srv/SetBool_Request". The type is shared and must not be changed.
func Standard(name string) (*xtypes.Type, error) {
	n, err := parseName(name)
	if err != nil {
		return nil, fmt.Errorf("rosmsg: %w", err)
	}
	if t := standardTypes().built[n]; t != nil {
		return t, nil
	}
	return nil, fmt.Errorf("rosmsg: %v is not a standard type%s", n, suggest(n))
}

// StandardSchema returns every standard type and constant. The types are shared
// and must not be changed.
func StandardSchema() *xtypes.Schema {
	s := &standardTypes().schema
	return &xtypes.Schema{Types: slices.Clone(s.Types), Constants: slices.Clone(s.Constants)}
}
