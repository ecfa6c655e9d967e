// Command vehicle encodes a mutable DDS type with a key, an enum and optional members.
package main

import (
	"fmt"
	"log"

	"github.com/cdr/cdr"
)

// Gear is an IDL enum.
type Gear int32

// The gears.
const (
	Park Gear = iota
	Drive
)

// CDRType describes Gear.
func (Gear) CDRType() cdr.Description {
	return cdr.Enum{Name: "vehicle::Gear", Literals: []cdr.Literal{
		{Name: "PARK", Value: int32(Park)}, {Name: "DRIVE", Value: int32(Drive)},
	}}
}

// Position is a final struct.
type Position struct{ Latitude, Longitude float64 }

// State is a topic's type.
type State struct {
	_        struct{}  `cdr:"mutable,name=vehicle::State"`
	ID       uint64    `cdr:"key"`
	Position *Position `cdr:"optional"`
	Charge   cdr.Optional[float32]
	Gear     Gear
	Driver   string `cdr:"bound=32"`
}

func main() {
	codec, err := cdr.For[State]()
	if err != nil {
		log.Fatal(err)
	}
	longest, err := codec.MaxSize()
	if err != nil {
		log.Fatal(err)
	}
	var received State
	for _, state := range []State{
		{ID: 7, Position: &Position{48.1, 11.6}, Charge: cdr.Some[float32](0.8), Gear: Drive, Driver: "auto"},
		{ID: 7},
	} {
		payload, err := codec.Marshal(&state)
		if err != nil {
			log.Fatal(err)
		}
		if err := codec.Unmarshal(payload, &received); err != nil {
			log.Fatal(err)
		}
		instance, err := codec.KeyHash(&received)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("instance %x: %d of at most %d bytes, position %v, charge %+v\n",
			instance, len(payload), longest, received.Position, received.Charge)
	}
}
