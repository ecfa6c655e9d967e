package main

func Example() {
	main()
	// Output:
	// module vehicle {
	//   @appendable
	//   struct State {
	//     @key uint32 id;
	//     float speed;
	//   };
	// };
	// minimal identifier: f1d229dddf141f24e2eb969772ac7a
	// TypeInformation: 100 bytes
	// extended: <nil>
	// reworked: xtypes: reader struct vehicle::State is not assignable from writer struct vehicle::State:
	// 	speed: the reader has float and the writer has double
	// 	id: it is part of the key only in the reader
}
