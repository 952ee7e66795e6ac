// Plain is a program that reads and writes JSON, and has no statechart.
package main

import (
	"encoding/json"
	"fmt"
	"os"
)

func main() {
	var state any
	fmt.Println(json.NewDecoder(os.Stdin).Decode(&state))
	fmt.Println(json.NewEncoder(os.Stdout).Encode(state))
}
