// Typeobject goes from a tagged struct to its IDL and its DDS type identity, and
// checks two later versions against readers that are already deployed.
package main

import (
	"fmt"
	"log"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/idl"
	"github.com/cdr/cdr/xtypes"
)

// State is the deployed version.
type State struct {
	_     struct{} `cdr:"appendable,name=vehicle::State"`
	ID    uint32   `cdr:"key"`
	Speed float32
}

// Extended adds a member at the end, which an appendable type may do.
type Extended struct {
	_      struct{} `cdr:"appendable,name=vehicle::State"`
	ID     uint32   `cdr:"key"`
	Speed  float32
	Driver string
}

// Reworked drops the key and widens a member.
type Reworked struct {
	_     struct{} `cdr:"appendable,name=vehicle::State"`
	ID    uint32
	Speed float64
}

func main() {
	state := must(cdr.TypeFor[State]())
	fmt.Print(must(idl.Format(state)))
	fmt.Printf("minimal identifier: %x\n", must(state.TypeIdentifier(xtypes.Minimal)))
	fmt.Printf("TypeInformation: %d bytes\n", len(must(state.TypeInformation())))

	// A peer rebuilds the type from its TypeObjects.
	id, objects := must(state.TypeIdentifier(xtypes.Complete)), must(state.TypeObjects(xtypes.Complete))
	deployed := must(xtypes.FromTypeObjects(id, objects))

	fmt.Println("extended:", xtypes.Assignable(deployed, must(cdr.TypeFor[Extended]())))
	fmt.Println("reworked:", xtypes.Assignable(deployed, must(cdr.TypeFor[Reworked]())))
}

func must[T any](v T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return v
}
