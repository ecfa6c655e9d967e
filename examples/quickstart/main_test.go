package main

func Example() {
	main()
	// Output:
	// 36 bytes: 0001000000f153650000000004000000637075000000000000c04440000000000000d03f
	// {Header:{Stamp:2023-11-14 22:13:20 +0000 UTC FrameID:cpu} Celsius:41.5 Variance:0.25}
	// cdr: decode Temperature.Header.FrameID at byte 12: truncated: string length 4 needs at least 4 bytes, have 1
}
