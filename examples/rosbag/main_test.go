package main

func Example() {
	main()
	// Output:
	// May 17 12:00:00.000 9.75
	// May 17 12:00:00.010 9.875
	// May 17 12:00:00.020 10
}
