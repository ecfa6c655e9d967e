package peer

import (
	"fmt"
	"os/exec"

	"github.com/cdr/cdr/idl"
	"github.com/cdr/cdr/xtypes"
)

// Cyclone builds the peer that runs Cyclone DDS's stream serializer on what its
// IDL compiler makes of the types.
func Cyclone(types []*xtypes.Type) (*Program, error) {
	if _, err := exec.LookPath("idlc"); err != nil || !hasHeader("dds/ddsi/ddsi_cdrstream.h") {
		return nil, &MissingError{"Cyclone DDS", "apt-get install g++ cyclonedds-dev cyclonedds-tools"}
	}
	schema, err := idl.FormatAll(types)
	if err != nil {
		return nil, err
	}
	source := "#include \"cyclone.hpp\"\n#include \"types.h\"\n" + mainFunction(types, func(t *xtypes.Type) string {
		return fmt.Sprintf("serve_cyclone<%[1]s, %[1]s_desc>()", flatName(t))
	})
	return build(types, map[string]string{"types.idl": schema, "main.cpp": source},
		"idlc -t types.idl",
		"gcc -O3 -c types.c",
		"g++ -std=c++17 -O3 -DNDEBUG -o peer main.cpp types.o -lddsc")
}
