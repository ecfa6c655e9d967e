package main

func Example() {
	main()
	// Output:
	// 68 bytes, limit 2.5 m/s
	// left 3
	// right 3.5
}
