package main

import (
	"context"
	_ "embed"
	"errors"
	"fmt"

	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/value"
)

//go:embed inputs.json
var inputs string

// main prints the result of each run, or the name of its error.
func main() {
	examples := NewExamples(ExamplesSettings{Key: "a", Odd: "it's {}.x", One: "1"})
	for i, input := range value.MustParse(inputs).Items() {
		result, err := examples.Run(context.Background(), fmt.Sprint(i), input)
		if named, ok := errors.AsType[*fault.Named](err); ok {
			fmt.Println(named.Name)
		} else if err != nil {
			fmt.Println(err)
		} else {
			fmt.Println(result.Value)
		}
	}
}
