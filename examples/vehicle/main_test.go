package main

func Example() {
	main()
	// Output:
	// instance 00000000000000070000000000000000: 77 of at most 105 bytes, position &{48.1 11.6}, charge {Value:0.8 Valid:true}
	// instance 00000000000000070000000000000000: 41 of at most 105 bytes, position <nil>, charge {Value:0 Valid:false}
}
