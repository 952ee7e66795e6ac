package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/value"
)

var expressions []func(context.Context, value.Value) (value.Value, error)

// main prints each expression's outcome for the input in its argument.
func main() {
	input := value.MustParse(os.Args[1])
	for _, evaluate := range expressions {
		ctx, cancel := context.WithTimeout(context.Background(), 20*time.Second)
		if os.Args[2] == "canceled" {
			cancel()
		}
		result, err := evaluate(ctx, input)
		cancel()
		if coded, ok := errors.AsType[*fault.Error](err); ok {
			fmt.Println(coded.Code)
		} else if result.Exists() {
			fmt.Println(result)
		} else {
			fmt.Println("undefined")
		}
	}
}
