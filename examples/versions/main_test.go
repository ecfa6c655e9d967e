package main

func Example() {
	main()
	// Output:
	// new reads old: {_:{} Speed:1.5 TimeoutMS:500}
	// old reads new: {_:{} Speed:2}
}
