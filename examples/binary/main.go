// Command binary writes and reads a sensor's records. It was written for encoding/binary, and only
// its import has changed.
package main

import (
	"bytes"
	"fmt"
	"log"

	"github.com/cdr/cdr/binary"
)

// Echo is one return of a range sensor.
type Echo struct {
	Millimetres uint16
	Intensity   uint8
}

func main() {
	var stream bytes.Buffer
	if err := binary.Write(&stream, binary.BigEndian, []Echo{{1500, 200}, {1512, 90}}); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%x\n", stream.Bytes())

	echoes := make([]Echo, stream.Len()/binary.Size(Echo{}))
	if err := binary.Read(&stream, binary.BigEndian, echoes); err != nil {
		log.Fatal(err)
	}
	fmt.Println(echoes)
}
