package xtypes_test

import (
	"fmt"
	"log"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/xtypes"
)

type Reading struct {
	_       struct{} `cdr:"appendable,name=lab::Reading"`
	Sensor  string   `cdr:"key,bound=8"`
	Celsius []float32
}

func ExampleAssignable() {
	type Next struct {
		_       struct{} `cdr:"appendable,name=lab::Reading"`
		Sensor  string   `cdr:"key,bound=16"`
		Celsius []float64
		Note    string
	}
	deployed, err := cdr.TypeFor[Reading]()
	if err != nil {
		log.Fatal(err)
	}
	next, err := cdr.TypeFor[Next]()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(xtypes.Assignable(deployed, next))
	// Output:
	// xtypes: reader struct lab::Reading is not assignable from writer struct lab::Reading:
	// 	celsius[]: the reader has float and the writer has double
	// 	sensor: the reader's string<8> holds less than the writer's string<16>
}

func ExampleFromTypeObjects() {
	local, err := cdr.TypeFor[Reading]()
	if err != nil {
		log.Fatal(err)
	}
	announced, _ := local.TypeInformation()          // what discovery brings
	objects, _ := local.TypeObjects(xtypes.Complete) // what a type lookup brings

	_, complete, err := xtypes.ParseTypeInformation(announced)
	if err != nil {
		log.Fatal(err)
	}
	remote, err := xtypes.FromTypeObjects(complete.ID, objects)
	if err != nil {
		log.Fatal(err)
	}
	for _, m := range remote.Members {
		fmt.Println(m.Type, m.Name)
	}
	// Output:
	// string<8> sensor
	// sequence<float> celsius
}
