package main

func Example() {
	main()
	// Output:
	// order-1 charged 1800 cents for order 1
	// order-2 waits at /states/review
	// order-2 charged 60000 cents for order 2
	// order-3 waits at /states/review
	// order-3 declined order 3: not approved
	// order-4 waits at /states/review
	// order-4 declined order 4: JF2006: node 'task' failed: over the card's limit at /states/charge/work
}
