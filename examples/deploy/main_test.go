package main

func Example() {
	main()
	// Output:
	// waiting on signup/1: 1
	// welcome, early@example.com
	// waiting on signup/1: 0
	// welcome, late@example.com, to 30 free days
}
