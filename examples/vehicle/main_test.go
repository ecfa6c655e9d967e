package main

func Example() {
	main()
	// Output:
	// instance 00000000000000070000000000000000: 77 of at most 105 bytes, position &{48.1 11.6}, charge 0.8
	// instance 00000000000000070000000000000000: 41 of at most 105 bytes, position <nil>, charge <none>
}
