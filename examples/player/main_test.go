package main

func Example() {
	main()
	// Output:
	// [off]
	// [stopped bright]
	//   backlight 80%
	// [stopped bright]
	// [playing bright]
	//   load "Prelude" for kitchen
	//   audio on
	// [paused bright]
	//   audio off
	// [paused dim]
	//   backlight off
	// [off]
	// {"active":["off"],"history":{"resume":["paused","dim"]},"timers":[],"serial":1,"time":5000}
	// [paused dim]
	//   backlight off
	// [playing bright]
	//   audio on
	//   backlight 80%
}
