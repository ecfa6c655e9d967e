// Cstruct exchanges a packed and a native struct with a program in another
// language, over its standard input and output. From this directory:
//
//	cc -o /tmp/motor peers/motor.c && go run . /tmp/motor
//	go run . python3 peers/motor.py
package main

import (
	"bytes"
	"fmt"
	"log"
	"os"
	"os/exec"

	"github.com/cdr/cdr"
)

// Command is a packed struct: 20 bytes, without padding.
type Command struct {
	Motor  uint8
	Speed  float64
	Enable bool
	Steps  int16
	Label  string `cdr:"size=8"` // char[8]
}

// Status is laid out as the C compiler sees fit: 32 bytes on a 64-bit machine.
type Status struct {
	Motor    uint8
	Position float64
	Moving   bool
	Currents [3]float32
}

func main() {
	log.SetFlags(0)
	if len(os.Args) < 2 {
		log.Fatal("usage: cstruct PROGRAM [ARGUMENT...]")
	}
	if err := exchange(exec.Command(os.Args[1], os.Args[2:]...)); err != nil {
		log.Fatal(err)
	}
}

// exchange sends a command and a status. The peer applies the one to the other,
// and sends both back.
func exchange(peer *exec.Cmd) error {
	command := Command{Motor: 3, Speed: 0.25, Enable: true, Steps: 10, Label: "elbow"}
	status := Status{Position: 1.5, Currents: [3]float32{0.5, 1, 2}}

	request, err := cdr.Marshal(&command, cdr.Packed)
	if err != nil {
		return err
	}
	request, err = cdr.Append(request, &status, cdr.Native)
	if err != nil {
		return err
	}

	peer.Stdin, peer.Stderr = bytes.NewReader(request), os.Stderr
	reply, err := peer.Output()
	if err != nil {
		return fmt.Errorf("%v: %w", peer, err)
	}

	size, err := cdr.Size(&command, cdr.Packed)
	if err != nil {
		return err
	}
	size = min(size, len(reply)) // Unmarshal reports a short reply
	if err := cdr.Unmarshal(reply[:size], &command, cdr.Packed); err != nil {
		return err
	}
	if err := cdr.Unmarshal(reply[size:], &status, cdr.Native); err != nil {
		return err
	}
	fmt.Printf("%+v\n%+v\n", command, status)
	return nil
}
