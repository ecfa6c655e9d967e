package idl_test

import (
	"fmt"
	"log"

	"github.com/cdr/cdr/idl"
)

func ExampleParse() {
	schema, err := idl.Parse("vehicle.idl", []byte(`
		module vehicle {
		  const long CELLS = 4 * 8;
		  @mutable struct State { @key unsigned long long id; @id(10) sequence<octet, CELLS> battery; };
		};`))
	if err != nil {
		log.Fatal(err)
	}
	for _, m := range schema.Lookup("vehicle::State").Members {
		fmt.Println(m.ID, m.Name, m.Type)
	}
	// Output:
	// 0 id uint64
	// 10 battery sequence<octet, 32>
}

func ExampleParse_error() {
	_, err := idl.Parse("state.idl", []byte("struct State {\n  int32_t speed;\n};"))
	fmt.Println(err)
	// Output: state.idl:2:3: unknown type int32_t; IDL spells it int32
}

func ExampleFormat() {
	schema, err := idl.Parse("state.idl", []byte("module vehicle { enum Gear { PARK, DRIVE }; struct State { @key long id; Gear gear; }; };"))
	if err != nil {
		log.Fatal(err)
	}
	text, err := idl.Format(schema.Lookup("vehicle::State"))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(text)
	// Output:
	// module vehicle {
	//   @final
	//   enum Gear {
	//     PARK,
	//     DRIVE
	//   };
	//
	//   @final
	//   struct State {
	//     @key int32 id;
	//     ::vehicle::Gear gear;
	//   };
	// };
}
