// Command versions has two versions of one type read each other's payloads.
package main

import (
	"fmt"
	"log"

	"github.com/cdr/cdr"
)

// CommandV1 is what deployed robots have.
type CommandV1 struct {
	_     struct{} `cdr:"appendable,name=drive::Command"`
	Speed float32
}

// CommandV2 adds a member at the end, with the value to assume when it is missing.
type CommandV2 struct {
	_         struct{} `cdr:"appendable,name=drive::Command"`
	Speed     float32
	TimeoutMS uint32 `cdr:"default=500"`
}

func convert[Reader, Writer any](sent Writer) (received Reader) {
	payload, err := cdr.Marshal(sent)
	if err == nil {
		err = cdr.Unmarshal(payload, &received)
	}
	if err != nil {
		log.Fatal(err)
	}
	return received
}

func main() {
	fmt.Printf("new reads old: %+v\n", convert[CommandV2](CommandV1{Speed: 1.5}))
	fmt.Printf("old reads new: %+v\n", convert[CommandV1](CommandV2{Speed: 2, TimeoutMS: 50}))
}
