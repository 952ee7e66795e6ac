package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/jarengen/jarengen/runtime/asl"
	"github.com/jarengen/jarengen/runtime/value"
)

// play prints the outcome of each of a machine's expressions for each input.
func play(expressions int, run func(context.Context, value.Value) (value.Value, error)) {
	for i := range expressions {
		for _, input := range value.MustParse(os.Args[1]).Items() {
			result, err := run(context.Background(), value.Object().With("expression", value.Int(int64(i))).With("data", input))
			failure, ok := errors.AsType[*asl.Error](err)
			switch {
			case err == nil:
				fmt.Printf("{\"value\":%s}\n", result)
			case !ok || failure.Name != "States.QueryEvaluationError":
				panic(err)
			case strings.Contains(failure.Cause, "the expression's result is undefined"):
				fmt.Println("{}")
			default:
				_ = json.NewEncoder(os.Stdout).Encode(map[string]string{"error": failure.Cause})
			}
		}
	}
}
