package main

func Example() {
	main()
	// Output:
	// 05dcc805e85a
	// [{1500 200} {1512 90}]
}
