// This program has a method that only reflection could call.
package main

import (
	"fmt"

	"github.com/cdr/cdr/codec"
)

type idle struct{}

func (idle) String() string      { return "text of a live method" }
func (idle) NeverCalled() string { return "text of a dead method" }

func main() {
	c, err := codec.For[string]()
	fmt.Println(c.Family(), err, idle{})
}
